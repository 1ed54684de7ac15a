from dataclasses import astuple
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.sparse.csgraph import connected_components

import fcakg
from fcakg import Graph, InputError
from fcakg.analogy import Filters, metrics
from fcakg.analogy.hierarchy import extents
from fcakg.graph.iris import SUBCLASS, TYPE
from tests.analogy import oracle

ENGINES = pytest.mark.parametrize("dense_words", [1 << 24, -1], ids=["dense", "kernel"])


def assert_as_defined(triples, dense_words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(extents, "DENSE_WORDS", dense_words)
        patch.setattr(extents, "_WORDS_OF_A_UNIT", 2)
        table = metrics(Graph.from_triples(triples))
    found = {(row.child, row.parent): astuple(row)[2:] for row in table}
    expected = oracle.all_metrics(triples)
    assert found.keys() == expected.keys()
    for pair, values in expected.items():
        assert found[pair] == pytest.approx(values)


@ENGINES
@settings(max_examples=100)
@given(oracle.hierarchies)
def test_metrics_equal_the_oracle(dense_words, triples):
    assert_as_defined(triples, dense_words)


@ENGINES
def test_metrics_equal_the_oracle_over_many_words(dense_words):
    random = np.random.default_rng(0)
    triples = [(f"C{a}", SUBCLASS, f"C{b}") for a, b in random.integers(150, size=(190, 2))]
    triples += [(f"e{e}", TYPE, f"C{c}") for e, c in random.integers([600, 150], size=(900, 2))]
    assert_as_defined(triples, dense_words)


@ENGINES
@given(oracle.hierarchies)
def test_components_may_be_numbered_in_any_order(dense_words, triples):
    def shuffled(matrix, connection):
        count, labels = connected_components(matrix, connection=connection)
        return count, np.random.default_rng(0).permutation(count)[labels]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("scipy.sparse.csgraph.connected_components", shuffled)
        assert_as_defined(triples, dense_words)


def test_a_long_chain_is_counted(monkeypatch):
    monkeypatch.setattr(extents, "DENSE_WORDS", -1)
    order = np.random.default_rng(0).permutation(9000)
    triples = [(f"C{a}", SUBCLASS, f"C{b}") for a, b in pairwise(order)]
    table = metrics(Graph.from_triples(triples + [(f"e{c}", TYPE, f"C{c}") for c in order]))
    assert [row.instance_count for row in table] == list(range(8999, 0, -1))


def test_one_pair_by_its_labels(culture):
    found = metrics(culture, "residential building", "building")
    assert astuple(found)[2:6] == pytest.approx((3, 0.5, 0, 1.459148))
    assert found.sibling.endswith("/religious_building")


def test_a_pair_must_be_direct(culture):
    with pytest.raises(InputError, match="its parents are 'artwork'"):
        metrics(culture, "film", "work")
    with pytest.raises(InputError, match="both a child and its parent"):
        metrics(culture, "film")


def test_filters_say_what_they_removed(culture):
    table = metrics(culture)
    assert len(table.passing()) == 0
    assert f"instance count > 1,000 removed {len(table)}" in table.passing().notes[0]
    kept = table.passing(Filters(min_instances=2))
    assert list(kept) == [
        row
        for row in table
        if row.instance_count > 2 and row.reduction_ratio < 0.85 and row.entropy > 1
    ]
    assert len(table.passing(Filters(None, None, None, None))) == len(table)


def test_bounds_are_strict(culture):
    assert metrics(culture, "city", "place").entropy == 1
    assert not [row for row in metrics(culture).passing(Filters(0)) if row.child.endswith("city")]


@pytest.mark.parametrize("bound", ["many", float("nan")])
def test_a_bound_is_a_number(bound):
    with pytest.raises(InputError, match="`min_instances` must be a number"):
        Filters(bound)


def test_table_as_a_frame(culture):
    frame = metrics(culture).to_dataframe().set_index("child_label")
    assert frame.loc["residential building", "instance_count"] == 3


def test_what_inference_adds_is_no_instance(inferred):
    assert metrics(inferred, "Wheel", "Part").instance_count == 2
    assert fcakg.instances(inferred, "Wheel") == {"http://e/v", "http://e/w"}


def test_bounds_are_checked_and_spelled_out(culture):
    assert "> 2,000,000 removed" in metrics(culture).passing(Filters(2e6)).notes[0]
    with pytest.raises(InputError, match="`filters` must be"):
        metrics(culture).passing(5)
