import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from fcakg import Context, InputError, LimitError, UnknownNameError
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.naming import Numbered
from tests.fca import rule_oracle as oracle
from tests.fca.rule_oracle import named, numbers

BIRDS = Context.from_dict({"duck": ["flies", "swims"], "owl": ["flies"], "cat": []})


@given(oracle.tables(), st.sets(st.integers(0, 7)))
def test_derivation_follows_the_definition(table, picked):
    (rows, width), context = table, named(*table)
    attributes = frozenset(m for m in picked if m < width)
    objects = [g for g in picked if g < len(rows)]
    shared = frozenset(range(width)).intersection(*(rows[g] for g in objects))
    assert numbers(context.intent(objects)) == shared
    assert numbers(context.extent(attributes)) == {g for g, r in enumerate(rows) if attributes <= r}
    assert numbers(context.closure(attributes)) == oracle.closure(rows, width, attributes)
    assert context.object_closure(objects) == context.transpose().closure(objects)


@given(oracle.tables(7, 5))
def test_reduction_keeps_the_lattice_and_nothing_spare(table):
    context = named(*table)
    clarified, reduced = context.clarify(), context.reduce()
    size = len(context.lattice())
    assert len(clarified.objects) == len(set(table[0]))
    assert len(clarified.lattice()) == len(reduced.lattice()) == size
    for side in (reduced, reduced.transpose()):
        for name in side.objects:
            assert len(side.subcontext(set(side.objects) - {name}).lattice()) < size


@given(oracle.tables())
def test_library_types_go_there_and_back(table):
    context = named(*table)
    names = context.objects, context.attributes
    assert Context.from_array(context.to_array(), *names) == context
    assert Context.from_array(context.to_array().astype(int).tolist(), *names) == context
    assert Context.from_array(context.to_sparse(), *names) == context
    assert Context.from_dataframe(context.to_dataframe()) == context
    assert Context.from_pairs(context.to_pairs(), *names) == context
    assert pickle.loads(pickle.dumps(context)) == context == context.complement().complement()


def test_the_constructor_takes_truth_values_or_packed_rows():
    names = ["duck", "owl", "cat"], ["flies", "swims"]
    assert Context(*names, [(True, True), (True, False), (False, False)]) == BIRDS
    assert Context(*names, BIRDS.to_array().astype(np.uint64)) == BIRDS
    assert Context(*names, BIRDS.rows) == BIRDS
    with pytest.raises(AttributeError):
        BIRDS.objects = ()


def test_a_missing_value_in_a_pair_is_no_name():
    context = Context.from_pairs([("a", np.nan), (None, "x"), ("b", "y"), (pd.NA, None)])
    assert context == Context(["a", "b"], ["x", "y"], [[0, 0], [0, 1]])


def test_wide_rows_keep_their_cells():
    table = np.random.default_rng(0).random((70, 200)) < 0.1
    context = Context.from_array(sparse.csc_matrix(table))
    assert (context.to_array() == table).all()
    assert (context.to_sparse().toarray() == table).all()


def test_the_concepts_library():
    assert BIRDS.to_concepts().extension(["flies"]) == ("duck", "owl")
    assert Context.from_concepts(BIRDS.to_concepts()) == BIRDS
    assert len(Context.from_dict({"a": "a", "b": []}).to_concepts().lattice) == 2


def test_a_subcontext_keeps_the_order():
    assert BIRDS.subcontext(["cat", "duck"], "swims") == Context.from_dict(
        {"duck": "swims", "cat": []}
    )


def test_results_serve_as_arguments():
    concept = BIRDS.lattice().attribute_concept("swims")
    assert BIRDS.intent(concept.extent) == concept.intent == BIRDS.closure(concept.intent)
    part = BIRDS.subcontext(concept.extent, concept.intent)
    assert part.clarify().reduce().lattice().to_svg().startswith("<svg")
    assert len(BIRDS.implications(background=BIRDS.implications())) == 0
    assert set(BIRDS.iter_concepts()) == {(c.extent, c.intent) for c in BIRDS.lattice()}
    assert BIRDS.counterexamples("flies", "swims") == ("owl",)


@pytest.mark.parametrize("shape", [(0, 0), (0, 2), (2, 0), (1, 1)])
@pytest.mark.parametrize("cross", [False, True])
def test_the_smallest_contexts(shape, cross):
    context = Context.from_array(np.full(shape, cross))
    assert len(context.lattice()) == (2 if shape == (1, 1) and not cross else 1)
    assert len(context.implications()) == (shape == (0, 2) or (shape == (1, 1) and cross))
    assert str(context.associations()) == "0 associations"
    assert context.reduce().lattice().to_png().startswith(b"\x89PNG")
    assert context.aoc_poset().to_svg().startswith("<svg")
    assert str(context).count("X") == context.to_array().sum()


def test_printing():
    assert repr(BIRDS) == "<Context of 3 objects and 2 attributes>"
    assert str(BIRDS).splitlines()[:2] == ["      flies  swims", "duck  X      X"]
    assert str(Context.from_array(np.eye(99))).endswith("(30 × 20 of 99 × 99)")
    assert "<b>" not in Context.from_dict({"<b>": "<b>"})._repr_html_()


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Context.from_array([[1, 0], [1]]), "differ in length"),
        (lambda: Context.from_array([1, 0]), "two dimensions"),
        (lambda: Context.from_array([[0.5]]), "only 0 and 1"),
        (lambda: Context.from_array([[np.nan]]), "only 0 and 1"),
        (lambda: Context.from_array([["X"]]), "only 0 and 1"),
        (lambda: Context.from_array([[1]], ["a", "b"]), "1 object, but 2 names"),
        (lambda: Context.from_array([[1], [0]], [1, "1"]), "'1' already occurs"),
        (lambda: Context.from_pairs(["ab"]), "pair"),
        (lambda: Context.from_pairs([1]), "pair"),
        (lambda: Context(["a"], ["b"], [[True, False]]), "2 attributes, but 1 name"),
    ],
)
def test_bad_input(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(UnknownNameError, match="did you mean 'swims'"):
        BIRDS.extent("swim")


def test_a_huge_table_is_refused_before_it_is_made():
    with pytest.raises(LimitError, match="cells"):
        CrossTable.from_cells(Numbered(10**6), Numbered(10**6), np.zeros(0, int), np.zeros(0, int))


def test_rows_of_truth_values_give_only_their_crosses():
    context = Context.from_dict({"a": {"x": True, "y": False}, "b": None})
    assert (context.attributes, context.to_pairs()) == (("x", "y"), [("a", "x")])
    with pytest.raises(InputError, match="values to scale"):
        Context.from_dict({"a": {"colour": "red"}})


def test_bitsets_and_masks_are_not_taken_for_numeric_names():
    context = Context.from_dict({"a": [0, 1], "b": [2]})
    concept = context.lattice().object_concept("b")
    assert context.extent(concept.intent_bits) == ("b",)
    assert context.intent(np.array([False, True])) == ("2",)


def test_data_frames_keep_their_names():
    frame = pd.DataFrame({"name": ["p", "q"], "x": [1, 0]})
    expected = Context.from_dict({"p": "x", "q": []})
    assert Context.from_dataframe(frame) == Context.from_array(frame.set_index("name")) == expected
    assert Context.from_pairs(frame).to_pairs() == [("p", "1"), ("q", "0")]
    with pytest.raises(InputError):
        Context.from_array(pd.DataFrame({"x": pd.array([True, None], dtype="boolean")}))


def test_a_name_is_found_in_either_encoding_of_its_accents():
    whole, apart = "caf\u00e9", "cafe\u0301"
    assert Context.from_dict({"a": [whole], "b": []}).extent(apart) == ("a",)
    assert Context.from_dict({"a": [apart], "b": []}).extent(whole) == ("a",)
    both = Context.from_dict({"a": [whole], "b": [apart]})
    assert (both.extent(whole), both.extent(apart)) == (("a",), ("b",))
