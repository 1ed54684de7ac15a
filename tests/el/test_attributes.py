"""The columns of classes, whether they are listed or handed up the hierarchy."""

import numpy as np
import pytest
from hypothesis import given

import fcakg
from fcakg.core import bits
from fcakg.el import evaluation
from fcakg.el.attributes import classes
from fcakg.graph.iris import SUBCLASS, TYPE
from tests.el.oracle import EX, worlds
from tests.graphs import index_from


@pytest.mark.parametrize("dense", [False, True])
@given(worlds(most=7, extras=True))
def test_a_class_has_the_members_of_all_below_it(dense, world):
    graph = world.graph()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(classes, "is_dense", lambda *_: dense)
        found = classes.class_candidates(graph, np.arange(graph.node_count))
        patch.setattr(evaluation, "columns_pay", lambda *_: dense)
        evaluator = evaluation.Evaluator(graph)
        masks = {key: evaluator.mask(found.recipe(key)) for key in found.keys}
    for key, size, column in zip(found.keys, found.sizes, found.columns(found.keys), strict=True):
        name = found.recipe(key).name.removeprefix(EX)
        expected = {EX + x for x in world.entities if name in world.classes(x)}
        assert (graph.iris(bits.ids(column)), size) == (expected, len(expected))
        assert (bits.pack(masks[key]) == column).all()


def test_the_memberships_of_a_deep_chain_are_never_listed(monkeypatch):
    chain = [(f"C{n}", SUBCLASS, f"C{n + 1}") for n in range(2_500)]
    graph = index_from(chain + [(f"e{n}", TYPE, f"C{n}") for n in range(2_500)])
    monkeypatch.delattr(classes.Candidates, "listed")
    assert len(fcakg.attributes(graph, depth=0)) == 2_501 + 2
