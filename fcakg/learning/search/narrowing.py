"""What the positives tell beyond the negatives.

Say that `∃child.Grandparent` fits all examples, that half of its instances are women, and that all
fifteen positives are. No negative demands `Female`, but chance would do that once in 30,000 times.
"""

import numpy as np

from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.tree import Tree
from fcakg.learning.search.prices import SYMBOL, Prices
from fcakg.learning.search.sample import Sample

_LEAST_BITS = 10


def narrowed(tree: Tree, evaluator: Evaluator, sample: Sample, prices: Prices) -> Tree:
    """An exact fit, with a class of all the positives added if that is too much of a coincidence.

    A class that the negatives have too is only where the examples were taken from.
    """
    graph = evaluator.graph
    instances = graph.without_witnesses(evaluator.instances(tree))
    shared = np.bincount(graph.memberships(sample.positives).targets) == len(sample.positives)
    unlikely = 2 ** -(max(_LEAST_BITS, prices.of_class + SYMBOL) / len(sample.positives))
    found = []
    for name in map(build.named, graph.classes.take(np.flatnonzero(shared))):
        members = evaluator.mask(name)
        if max(kept := members[instances].mean(), members[sample.negatives].mean()) < unlikely:
            needed = [part for part in tree.conjuncts if (members & ~evaluator.mask(part)).any()]
            found.append((kept, len(needed), build.conjunction([name, *needed])))
    return min(found, key=lambda each: each[:2])[2] if found else tree
