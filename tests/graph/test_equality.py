"""Spellings of one value, names of one thing, and names that only look alike."""

import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcakg
from fcakg.graph.iris import XSD
from fcakg.graph.literals import Literal, canonical
from fcakg.graph.model import graph_of
from tests.graph.helpers import EX, PREFIXES, edges, extents, short
from tests.graphs import load_index

NUMBERS = st.from_regex(r"[+-]?[01]{1,3}(\.[01]{0,2})?|1{30}[01]", fullmatch=True)


@given(NUMBERS, NUMBERS)
def test_numbers_are_one_value_exactly_if_they_are_equal(one, other):
    terms = {canonical(Literal(text, XSD + "decimal").term) for text in (one, other)}
    assert (len(terms) == 1) == (Fraction(one) == Fraction(other))


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("1", '"+01"^^xsd:int', True),
        ("100", "1e2", True),
        ("0.1", '"0.1"^^xsd:float', True),
        ("true", '"1"^^xsd:boolean', True),
        ("1", '"1"^^xsd:boolean', False),
        ("1", '"1"', False),
        ("1990", '"1990"^^xsd:gYear', False),
        ('"1990-01-01"^^xsd:date', '"1990"^^xsd:gYear', False),
        ('"1990-01-01Z"^^xsd:date', '"1990-01-01+00:00"^^xsd:date', True),
        ('"1990-01-01T00:00:00Z"^^:t', '"1989-12-31T23:00:00.00-01:00"^^:t', True),
        ('"1990-01-01T00:00:00.50Z"^^:t', '"1990-01-01T01:00:00.5+01:00"^^:t', True),
        ('"1990-01-01T00:00:00.05Z"^^:t', '"1990-01-01T00:00:00.5Z"^^:t', False),
        ('"1990-01-01T00:00:00Z"^^:t', '"1990-01-01T00:00:00"^^:t', False),
    ],
)
def test_equal_values_are_one_node(turtle, one, other, is_same):
    graph = turtle(f":a :r {one} . :b :r {other} .".replace("^^:t", "^^xsd:dateTime"))
    assert len(graph.literals) == 2 - is_same


def test_a_value_answers_to_any_spelling_and_each_role_keeps_its_own(turtle):
    graph = turtle(":a :n 1 . :b :n 01 . :c :m 1.0 . :d :n +4.0 .")
    for text in ["n value 1", "n value 1.00", 'n value "1"^^xsd:byte']:
        assert short(fcakg.instances(graph, text)) == ["a", "b"]
        assert fcakg.parse(text, graph) == fcakg.parse("n value 1", graph)
    assert short(fcakg.instances(graph, fcakg.parse(f"<{EX}n> value 4"))) == ["d"]

    def texts(role):
        return [Literal.from_term(it).text for it in graph.spellings(f'"1"^^<{XSD}int>', role)]

    assert (texts(EX + "n"), texts(EX + "m"), len(texts(None))) == (["01", "1"], ["1.0"], 3)
    assert "1.0" in map(str, graph_of(graph).to_rdflib().objects())


def test_names_that_are_the_same_are_one_entity_that_answers_to_all(turtle):
    text = """
        :b a :B ; :r :d ; rdfs:label "Bo" ; owl:sameAs :a, [ a :C ] .
        :c owl:sameAs :a ; rdfs:label "Cy" . :d :r :c . :a a :A .
    """
    graph = turtle(text, infer="owl")
    assert (extents(graph), graph.notes) == ({name: ["b"] for name in "ABC"}, ())
    assert edges(graph) == ["b r d", "d r b"]
    assert {graph.names.resolve(name) for name in ["a", ":c", EX + "a", "Bo", "Cy"]} == {EX + "b"}
    assert short(fcakg.instances(graph, fcakg.parse(f"<{EX}r> value <{EX}a>"))) == ["d"]
    assert "not applied: 3" in turtle(text).notes[0]


RDF_XML = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{EX}">
    <rdf:Description rdf:ID="me"><r rdf:resource="../you"/></rdf:Description></rdf:RDF>"""


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("ttl", f"@prefix : <#> . :me <{EX}r> <../you> ."),
        ("nt", f"<#me> <{EX}r> <../you> ."),
        ("rdf", RDF_XML),
        ("jsonld", json.dumps({"@id": "#me", EX + "r": {"@id": "../you"}})),
    ],
)
def test_each_file_has_its_own_fragments_and_no_path_is_kept(file, tmp_path, ending, text):
    (tmp_path / "more").mkdir()
    paths = [file(f"{name}.{ending}", text) for name in ["a", "b", "more/b"]]
    graph = fcakg.load(*paths, paths[0], file("empty.ttl", ""))
    own = [f"a.{ending}#me", f"b.{ending}#me", f"b.{ending}~2#me"]
    assert list(graph.entities) == ["../you", *own]
    alone = fcakg.load(paths[0]).names
    assert (alone.show(own[0]), alone.resolve("#me")) == ("me", own[0])
    graph.save(tmp_path / "a.fcakg")
    assert tmp_path.name.encode() not in (tmp_path / "a.fcakg").read_bytes()


def test_other_iris_stay_as_they_are_written(file):
    names = ["a", "a/b#c", "/d", "New York", "../../e", "http://example.org/a/../f", "urn:g"]
    text = PREFIXES + "".join(f'<{name}> :r "1"^^<unit> .' for name in names)
    graph = load_index(file("a.ttl", text))
    assert (list(graph.entities), list(graph.literals)) == (sorted(names), ['"1"^^<unit>'])
    assert graph.vocabulary.relative


def test_keys_that_a_context_does_not_map_are_left_out(file):
    context = {"r": EX + "r", "hidden": None}
    document = {"@context": context, "@id": EX + "a", "r": "x", "hidden": "y", "other": "z"}
    graph = load_index(file("a.jsonld", json.dumps(document)))
    assert edges(graph) == ['a r "x"']
    assert graph.notes[0].endswith("left out: hidden, other")
