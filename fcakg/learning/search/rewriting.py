"""Trees made from a given one: with one place changed, factored, or narrowed by a class."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np

from fcakg.core.bits import Ids
from fcakg.el import build
from fcakg.el.attributes.classes import class_candidates
from fcakg.el.evaluation import Evaluator
from fcakg.el.tree import RESTRICTIONS, TOP, Op, Role, Tree
from fcakg.graph.adjacency import paired, within
from fcakg.learning.options import LearningOptions
from fcakg.learning.search.mdl import SYMBOL, Prices
from fcakg.learning.search.sample import TrainingSample

_MOST_COUNTS = 8

#: The coincidence that `narrowed` asks for, and how many classes it looks at.
_LEAST_BITS, _MOST_CLASSES = 10, 100


def rewrites(tree: Tree, change: Callable[[Tree], Iterator[Tree]]) -> Iterator[Tree]:
    """The tree with one of its conjuncts, at any depth, changed."""
    for part in tree.conjuncts:
        others = [other for other in tree.conjuncts if other is not part]
        for changed in change(part):
            yield build.conjunction([*others, changed])
        for one in part.parts if part.op is Op.OR else ():
            rest = [other for other in part.parts if other is not one]
            for changed in rewrites(one, change):
                yield build.conjunction([*others, build.union([*rest, changed])])
        if part.op in RESTRICTIONS:
            for filler in rewrites(part.filler, change):
                yield build.conjunction([*others, _with_filler(part, filler)])


def _with_filler(tree: Tree, filler: Tree) -> Tree:
    if tree.op is Op.ONLY:
        return build.only(tree.role, filler)
    counted = build.at_most if tree.op is Op.AT_MOST else build.at_least
    return counted(tree.count, tree.role, filler)


def generalisations(tree: Tree) -> Iterator[Tree]:
    """The tree without one of its conjuncts."""
    return rewrites(tree, lambda _: iter([TOP]))


def echoes(tree: Tree) -> Iterator[Tree]:
    """The tree with one class replaced by another that it names."""
    names = sorted(class_names(tree), key=lambda name: name.name)
    return rewrites(tree, lambda part: (n for n in names if part.op is Op.CLASS and n is not part))


@lru_cache(maxsize=1 << 12)
def class_names(tree: Tree) -> frozenset[Tree]:
    """The classes that a tree names."""
    own = frozenset([tree] if tree.op is Op.CLASS else [])
    return own.union(*map(class_names, tree.parts))


def mergers(trees: list[Tree]) -> Iterator[Tree]:
    """`∃r.(C ⊔ D)` for each two restrictions on one role, to be requantified."""
    for one, other in combinations([tree for tree in trees if tree.op in RESTRICTIONS], 2):
        if one.role == other.role:
            yield build.some(one.role, build.union([one.filler, other.filler]))


def requantified(tree: Tree, evaluator: Evaluator, options: LearningOptions) -> Iterator[Tree]:
    """The tree with a negation, an `only` or a count in one place, as the options allow."""

    def change(part: Tree) -> Iterator[Tree]:
        if options.negation and part.op in (Op.CLASS, Op.SOME):
            yield build.negation(part)
        if part.op is not Op.SOME:
            return
        role, filler = part.role, part.filler
        if options.only and filler is not TOP:
            yield build.only(role, filler)
        if options.only and (filler is TOP or (options.negation and filler.op is Op.CLASS)):
            yield build.only(role, build.negation(filler))
        if options.counts:
            sources, targets = evaluator.edges(role)
            degrees = np.bincount(sources[evaluator.mask(filler)[targets]])
            for count in usual_counts(degrees[degrees > 0]):
                yield build.at_least(count, role, filler)
                yield build.at_most(count - 1, role, filler)

    return rewrites(tree, change)


def usual_counts(degrees: Ids) -> list[int]:
    """The counts worth asking for: those that occur, or else some that split them evenly."""
    occurring = np.flatnonzero(np.bincount(degrees))
    if len(occurring) > 2 * _MOST_COUNTS:
        shares = np.linspace(0, 1, _MOST_COUNTS + 2)[1:-1]
        occurring = np.r_[occurring[:_MOST_COUNTS], np.quantile(degrees, shares, method="lower")]
    return sorted({1, *occurring.tolist()})


@lru_cache(maxsize=1 << 12)
def factored(tree: Tree) -> Tree:
    """An equivalent tree that is no longer.

    >>> from fcakg import Expression, parse
    >>> print(Expression(factored(parse("(A and r some B) or (A and r some C)").tree)))
    A ⊓ ∃r.(B ⊔ C)
    """
    if tree.conjunctive or tree.op not in (Op.AND, Op.OR):
        return tree
    if tree.op is Op.AND:
        return build.conjunction(map(factored, tree.parts))
    tally = Counter(conjunct for part in tree.parts for conjunct in part.conjuncts)
    common = max(tally, key=lambda conjunct: (tally[conjunct] - 1) * (conjunct.length + 1))
    if tally[common] > 1:
        having = [part for part in tree.parts if common in part.conjuncts]
        rests = (build.conjunction(c for c in part.conjuncts if c is not common) for part in having)
        merged = build.conjunction([common, build.union(rests)])
        return factored(build.union([merged, *(p for p in tree.parts if p not in having)]))
    fillers: dict[Role, list[Tree]] = defaultdict(list)
    parts: list[Tree] = []
    for part in map(factored, tree.parts):
        (fillers[part.role] if part.op is Op.SOME else parts).append(part)
    for role, same in fillers.items():
        parts.append(build.some(role, factored(build.union(part.filler for part in same))))
    return build.union(parts)


def narrowed(tree: Tree, evaluator: Evaluator, sample: TrainingSample, prices: Prices) -> Tree:
    """An exact fit, with a class of all the positives added if that is too much of a coincidence.

    Say that `∃child.Grandparent` fits, that half of its instances are women, and that all fifteen
    positives are. No negative demands `Female`, but chance would do that once in 30,000 times. A
    class that the negatives have too is only where the examples were taken from.
    """
    graph = evaluator.graph
    instances = graph.without_witnesses(evaluator.instances(tree))
    unlikely = 2 ** -(max(_LEAST_BITS, prices.of_class + SYMBOL) / len(sample.positives))
    classes, shared = class_candidates(graph, sample.positives), np.zeros(len(graph.classes), bool)
    shared[classes.keys[classes.sizes == len(sample.positives)]] = True
    # A class above another of them is a lesser coincidence, unless the two are equivalent.
    below, above = graph.superclasses.sources, graph.superclasses.targets
    mutual = within(paired(above, below), paired(below, above))
    shared[above[shared[below] & ~mutual]] = False
    found = []
    for name in map(build.named, graph.classes.take(np.flatnonzero(shared)[:_MOST_CLASSES])):
        members = evaluator.mask(name)
        if max(kept := members[instances].mean(), members[sample.negatives].mean()) < unlikely:
            needed = [part for part in tree.conjuncts if (members & ~evaluator.mask(part)).any()]
            found.append((kept, len(needed), build.conjunction([name, *needed])))
    return min(found, key=lambda each: each[:2])[2] if found else tree
