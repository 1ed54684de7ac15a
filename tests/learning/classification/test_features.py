"""The sparse features, against walks that are followed one by one."""

from statistics import fmean

import numpy as np
import pytest

import fcakg
from fcakg.core.budget import Meter
from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import Expression
from fcakg.el.language import Language
from fcakg.el.tree import Op
from fcakg.graph.literals import Literal, is_literal, magnitude
from fcakg.graph.sources import index_of
from fcakg.learning.classification.features import PathFeatures
from tests.learning import planted

GRAPH = index_of(planted.graph(60))


def walk_ends(evaluator, tree, node):
    """The last node of each walk along the tree's path, and whether it fits the tree's end."""
    if tree.op is not Op.SOME:
        return [(node, evaluator.mask(tree)[node])]
    sources, targets = evaluator.edges(tree.role)
    return [end for x in targets[sources == node] for end in walk_ends(evaluator, tree.filler, x)]


def expected(kind, ends):
    fitting = sum(fits for _, fits in ends)
    if kind < 3:
        return [min(1, fitting), fitting, fitting / max(1, len(ends))][kind]
    terms = [GRAPH.term(node) for node, _ in ends]
    numbers = [magnitude(Literal.from_term(term))[1] for term in terms if is_literal(term)]
    return [min, max, fmean][kind - 3](numbers) if numbers else 0


def test_values_of_seen_and_unseen_entities_are_those_of_their_walks():
    features = PathFeatures(GRAPH, Language.of(GRAPH, 3, inverse=True))
    seen = np.arange(4, 44)
    fitted = features.fit(seen, Meter.of("classifier"))
    assert (fitted != features.scaled(features.values(seen))).nnz == 0
    assert fitted.min() >= 0 and fitted.max() <= 1.01
    nodes, evaluator = np.array([50, 5, 61, 50, 0]), Evaluator(GRAPH)
    values = features.values(nodes).toarray()
    for kind in range(6):
        chosen = np.flatnonzero(features.kinds == kind)
        assert len(chosen)
        for feature in chosen[:: 1 + len(chosen) // 60]:
            tree = features.tree(feature)
            wanted = [expected(kind, walk_ends(evaluator, tree, node)) for node in nodes]
            assert values[:, feature] == pytest.approx(wanted), Expression(tree)


def test_paths_through_a_hub_stop_at_the_allowance():
    size = 300
    triples = [(f"x{i}", role, f"hub{i % 2}") for i in range(size) for role in ("r", "s")]
    graph = index_of(fcakg.Graph.from_triples(triples))
    language, entities = Language.of(graph, 2, inverse=True), np.arange(2, size + 2)
    features = PathFeatures(graph, language)
    features.fit(entities, Meter(10**7))
    assert len(features._ways) == 3
