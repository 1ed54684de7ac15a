import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fcakg.core import bits
from fcakg.fca.lattice import build
from tests.fca import lattice_oracle as oracle


@given(oracle.contexts(), st.integers(1, 8), st.integers(0, 3), st.integers(1, 3))
def test_a_summary_is_the_top_and_a_few_concepts(context, k, min_size, tolerance):
    lattice = build(context, min_size=min_size, tolerance=tolerance)
    summary = lattice.summary(k)
    extents = oracle.numbers(summary.extents())
    assert min(k, len(lattice) - 1) <= len(summary) <= k
    assert summary[0].size == len(context.objects)
    assert set(extents) <= oracle.extents(context, min_size)
    assert len(summary.summary(2)) <= 2


def test_a_summary_finds_planted_groups_small_ones_included():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(5), [600, 250, 100, 40, 10])
    planted = np.repeat(groups[:, None] == np.arange(5), 3, axis=1)
    context = oracle.context_of(np.hstack([planted, random.random((1000, 14)) < 0.5]))
    for tolerance in 1, 30:
        summary = build(context, tolerance=tolerance).summary(6)
        assert [summary.index(bits.pack(groups == group)) for group in range(5)] == [1, 2, 3, 4, 5]
        assert not summary.exact


@given(oracle.contexts())
def test_the_aoc_poset_holds_the_object_and_attribute_concepts(context):
    lattice = build(context)
    expected = {lattice.object_concept(name).extent for name in context.objects}
    expected |= {lattice.attribute_concept(name).extent for name in context.attributes}
    poset = lattice.aoc_poset()
    assert {concept.extent for concept in poset} == expected
    assert list(map(tuple, poset.edges.tolist())) == oracle.edges(oracle.numbers(poset.extents()))
