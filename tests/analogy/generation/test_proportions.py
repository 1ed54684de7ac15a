import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcakg
from fcakg import Graph, UnknownNameError
from fcakg.analogy import solve
from fcakg.graph.iris import LABEL, SUBCLASS, TYPE, XSD

names = st.sampled_from("abcdef")
triples = st.lists(st.tuples(names, st.sampled_from(["r", "s", TYPE, SUBCLASS]), names), min_size=3)


@pytest.mark.parametrize(
    ("a", "b", "c", "answer"),
    [
        ("France", "Paris", "Japan", "Tokyo"),
        ("Antoni Gaudí", "Spain", "Frank Lloyd Wright", "United States"),
        ("Fallingwater", "Unity Temple", "Casa Milà", "Sagrada Família"),
        ("Rome", "Italy", "Venice", "Italy"),
        ("Tosca", "Italian opera", "Amélie", "French film"),
        ("iron bridge", "bridge", "French novel", "novel"),
        ("bridge", "iron bridge", "tower", "iron tower"),
        ("film", "French film", "novel", "French novel"),
    ],
)
def test_answers(culture, a, b, c, answer):
    assert solve(culture, a, b, c)[0].name == answer


def test_the_reason(culture):
    assert str(solve(culture, "France", "Paris", "Japan", k=1)[0]) == (
        "France has capital Paris, as Japan has capital Tokyo."
    )


@given(triples, st.data())
def test_reasons_are_statements_of_the_graph(stated, data):
    graph = Graph.from_triples(stated)
    terms = st.sampled_from(sorted({*graph.entities, *graph.classes}))
    a, b, c = data.draw(st.tuples(terms, terms, terms))
    for solution in solve(graph, a, b, c, k=10):
        assert set(solution.given + solution.found) <= set(stated)
        assert a in solution.given[0] and b in solution.given[-1]
        assert c in solution.found[0] and solution.answer in solution.found[-1]


def test_no_answer_says_why(culture):
    assert "link Watson to Tokyo" in solve(culture, "Watson", "Tokyo", "Paris").notes[0]
    assert "Tosca has no such link" in solve(culture, "Watson", "IBM", "Tosca").notes[0]
    with pytest.raises(UnknownNameError, match="did you mean 'France'"):
        solve(culture, "Frnace", "Paris", "Japan")


def test_the_analogy_decides_between_namesakes():
    stated = [("x1", LABEL, '"Georgia"'), ("x2", LABEL, '"Georgia"'), ("x1", "performer", "Ray")]
    stated += [("x2", "capital", "Tbilisi"), ("Peru", "capital", "Lima")]
    found = solve(Graph.from_triples(stated), "Peru", "Lima", "Georgia")
    assert found[0].answer == "Tbilisi" and "read as <x2>" in found.notes[0]


def test_frequent_pairs_of_an_is_a_graph_win():
    isa = fcakg.hypernymy.build([("dog", "animal", 9), ("oak", "tree", 90), ("oak", "colour", 3)])
    assert [solution.name for solution in solve(isa, "dog", "animal", "oak")] == ["tree", "colour"]


def test_what_inference_adds_is_no_answer(inferred):
    assert [solution.name for solution in solve(inferred, "Car", "a", "Wheel")] == ["v", "w"]
    assert [solution.name for solution in solve(inferred, "a", "b", "w")] == ["v"]


def test_rdf_type_may_be_a_role():
    stated = [("a", TYPE, "X"), ("c", TYPE, "Y"), ("a", "job", "J"), ("c", "job", "K")]
    graph = Graph.from_triples(stated, type_predicates=["job"])
    assert [solve(graph, "a", b, "c")[0].answer for b in "XJ"] == ["Y", "K"]


def test_a_literal_answer_is_named_by_its_text():
    graph = Graph.from_triples([("a", "r", "b"), ("c", "r", f'"7"^^<{XSD}integer>')])
    assert solve(graph, "a", "b", "c")[0].name == "7"


def test_a_bare_hierarchy_suggests_its_classes():
    graph = Graph.from_triples([("oak", SUBCLASS, "tree"), ("salmon", SUBCLASS, "fish")])
    with pytest.raises(UnknownNameError, match="did you mean 'salmon'"):
        solve(graph, "oak", "tree", "salmno")


def test_a_way_that_is_cut_short_says_so():
    graph = Graph.from_triples([("a", "r", "b"), *(("c", "r", f"d{n}") for n in range(30))])
    few, whole = (solve(graph, "a", "b", "c", 99, effort=effort) for effort in (0.01, 1))
    assert (len(few), len(whole), whole.notes) == (20, 30, ())
    assert "raise `effort`" in few.notes[0]


def test_a_guess_is_no_answer():
    graph = Graph.from_triples([(f"p{n}", "lives in", f"land{n % 2}") for n in range(400)])
    found = solve(graph, "p0", "p2", "p1")
    assert not found
    assert found.notes[0].endswith("but that singles out no answer for p1")
    assert solve(graph, "p0", "land0", "p1")[0].name == "land1"
