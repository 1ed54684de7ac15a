import contextlib

import pyoxigraph
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

import fcakg
from fcakg import FcakgError, Graph, InputError, LimitError, UnknownNameError, parse
from fcakg.el import build
from fcakg.el.expression import Expression
from fcakg.el.tree import BOTTOM, TOP, Role
from fcakg.graph.iris import LABEL, TYPE, XSD
from fcakg.graph.literals import Literal
from fcakg.graph.sources import index_of
from tests.el.oracle import EX, PAPER

TURTLE = r"""
@prefix : <http://example.org/> . @prefix other: <http://other.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
<http://example.org/> a owl:Ontology ; :name "the ontology" .
:A rdfs:subClassOf :B . :C owl:equivalentClass :B . :s rdfs:subPropertyOf :r .
:a a :A ; :r :b, :c ; :age 3 ; :name "x\\u0041\"y", "chat"@fr ; :born "1990-05-01"^^xsd:date .
:b wdt:P31 :C ; :s :a ; :age 7.5, 1 ; :born "1985"^^xsd:gYear .
:c a other:A ; :r :c ; :age "many"^^xsd:integer ; :born "2001-01-01T10:00:00Z"^^xsd:dateTime .
:d a owl:NamedIndividual . :e :s :f ; :age "4.0E0"^^xsd:double .
"""
ROLES = [Role(EX + name, inverse) for name in ("r", "s") for inverse in (False, True)]
DATA = [
    *(
        (Role(EX + "age"), build.bound(side, f'"{n}"^^<{XSD}integer>'))
        for side, n in [(">", 3), ("<=", 4)]
    ),
    (Role(EX + "age"), build.value(f'"3"^^<{XSD}integer>')),
    (Role(EX + "born"), build.bound(">=", f'"1990-05-01"^^<{XSD}date>')),
    (Role(EX + "born"), build.bound("<", f'"1990"^^<{XSD}gYear>')),
    (Role(EX + "name"), build.value('"x\\u0041"y"')),
    (Role(EX + "name"), build.value('"chat"@fr')),
    (Role(EX + "name"), TOP),
]
LEAVES = [
    *(TOP, BOTTOM, build.value(EX + "a"), build.value(EX + "c")),
    *map(build.named, [EX + "A", EX + "B", EX + "C", "http://other.org/A"]),
    *(build.some(*pair) for pair in DATA),
]


def _compound(below):
    role, few = st.sampled_from(ROLES), st.lists(below, min_size=2, max_size=3)
    return st.one_of(
        st.builds(build.some, role, below),
        st.builds(build.some, role.map(lambda one: one._replace(transitive=True)), below),
        st.builds(build.conjunction, few),
        st.builds(build.union, few),
        st.builds(build.negation, below),
        st.builds(build.only, role, below),
        st.builds(build.at_least, st.just(2), role, below),
        st.builds(build.at_most, st.integers(0, 1), role, below),
    )


TREES = st.recursive(st.sampled_from(LEAVES), _compound, max_leaves=6)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    path = tmp_path_factory.mktemp("syntax") / "mixed.ttl"
    path.write_text(TURTLE)
    return fcakg.load(path)


@pytest.fixture(scope="module")
def store():
    loaded = pyoxigraph.Store()
    loaded.load(TURTLE, pyoxigraph.RdfFormat.TURTLE)
    return loaded


@settings(max_examples=200)
@given(TREES)
def test_both_notations_read_back_and_sparql_finds_the_instances(graph, store, tree):
    expression = Expression(tree, index_of(graph).names)
    assert parse(str(expression), graph) is expression
    assert parse(expression.manchester(), graph) is expression
    assert expression.english()
    found = {row[0].value for row in store.query(expression.sparql(graph))}
    assert found == fcakg.instances(graph, expression)


@pytest.mark.parametrize("tree", LEAVES)
def test_a_second_engine_agrees(graph, tree):
    expression = Expression(tree, index_of(graph).names)
    # rdflib takes any literal of a numeric datatype for a number.
    rows = (
        rdflib.Graph()
        .parse(data=TURTLE.replace('"many"^^xsd:integer', '"many"'))
        .query(expression.sparql(graph))
    )
    assert {str(row[0]) for row in rows} == fcakg.instances(graph, expression)


AWKWARD = [
    "Trinidad and Tobago",
    "St. Louis",
    "Thing",
    "1984",
    "a'b\\",
    "⊓ {x}",
    "<b>",
    "some",
    "wd:Q5",
]
NAMES = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=6)


@settings(max_examples=150)
@given(st.lists(NAMES, min_size=6, max_size=6), NAMES)
def test_any_labels_read_back(labels, text):
    names = [EX + name for name in ["a", "b", "A", "B", "r", "s"]]
    a, b, first, second, r, s = names
    statements = [
        (a, TYPE, first),
        (a, TYPE, second),
        (a, r, b),
        (a, s, a),
        (a, s, Literal(text).term),
    ]
    statements += [
        (name, LABEL, Literal(label).term) for name, label in zip(names, labels, strict=True)
    ]
    graph = Graph.from_triples(statements)
    expression = fcakg.mmsc(graph, [a], 1, values=True, inverse=True)
    assert parse(str(expression), graph) is expression
    assert parse(expression.manchester(), graph) is expression


@pytest.mark.parametrize(
    ("text", "notation", "manchester", "english"),
    [
        (
            "Female AND sibling some child some owl:Thing",
            "Female ⊓ ∃sibling.∃child.⊤",
            "Female and (sibling some (child some Thing))",
            "a Female that has a sibling that has a child",
        ),
        (
            "'member of' value 'European Union' and shares border with some island",
            "∃member of.{European Union} ⊓ ∃shares border with.island",
            "('member of' value 'European Union') and ('shares border with' some island)",
            "anything that is a member of European Union and shares border with an island",
        ),
        (
            "inverse(hasChild) some (A and B) or not C",
            "¬C ⊔ ∃hasChild⁻.(A ⊓ B)",
            "(not C) or (inverse hasChild some (A and B))",
            "either anything that is not a C, or anything that is a child of (an A that is a B)",
        ),
        (
            "age some xsd:int[< 65, >= 18.0]",
            "∃age.[≥ 18, < 65]",
            "age some xsd:decimal[>= 18, < 65]",
            "anything with age: at least 18 and less than 65",
        ),
        (
            "child exactly 2",
            "≥2 child.⊤ ⊓ ≤2 child.⊤",
            "(child min 2 Thing) and (child max 2 Thing)",
            "anything that has at least 2 children and has at most 2 children",
        ),
    ],
)
def test_how_expressions_are_written(text, notation, manchester, english):
    expression = parse(text)
    assert (str(expression), expression.manchester()) == (notation, manchester)
    assert expression.english() == english


@pytest.mark.parametrize(
    "text", [f"<{EX}sibling> some <{EX}Female>", f"∃{EX}sibling.Female", "Sibling some female"]
)
def test_a_name_has_many_spellings(text):
    assert str(parse(text, PAPER.graph())) == "∃sibling.Female"


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (
            "sibbling some Female",
            UnknownNameError,
            "unknown role 'sibbling'; did you mean 'sibling'",
        ),
        ("Femal", UnknownNameError, "did you mean 'Female'"),
        ("sibling some b", UnknownNameError, "is an entity, not a class"),
        ("Female and", InputError, r"\(at the end\): expected a name"),
        ("(Female", InputError, "expected '\\)'"),
        ("Female ) x", InputError, "column 8"),
        ("'Female", InputError, "never closed"),
        ("child some [> soon]", InputError, "number or a date"),
        ("(" * 100_000, LimitError, "nested more than 150"),
        ("child some " * 1000 + "Thing", LimitError, "nested more than 150"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_expressions_are_refused(text, error, message):
    with pytest.raises(error, match=message):
        parse(text, PAPER.graph())


def test_the_deepest_expressions_can_be_written(graph):
    expression = parse("r some (B and " * 74 + "Thing" + ")" * 74, graph)
    assert parse(expression.manchester(), graph) is parse(str(expression), graph) is expression
    assert expression.english().count("a B") == 74
    assert expression.sparql(graph).count("(:r|:s)") == 74
    assert not expression <= parse("inverse r some {a}", graph)


TOKENS = [
    *"()[]{}.,∃∀≥≤⊓⊔¬⊤⊥⁻<>\"'\\ ",
    *["some", "only", "min", "value", "and", "or", "not", "inverse", "A", "r", "a", "2", "^^", "@"],
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(TOKENS), max_size=10).map(" ".join))
def test_only_our_errors_come_out_of_the_parser(graph, text):
    with contextlib.suppress(FcakgError):
        expression = parse(text, graph)
        assert parse(str(expression), graph) is expression


def test_a_huge_literal_is_cut_short_in_print_and_whole_where_it_reads_back():
    text = '"' + "word " * 20_000 + '"'
    graph = fcakg.Graph.from_triples([(x, "note", text) for x in "ab"] + [("c", "size", '"1"')])
    expression, axioms = fcakg.mmsc(graph, ["a"], values=True), fcakg.axioms(graph, values=True)
    for printed in (repr(expression), expression.english(), str(axioms), axioms._repr_html_()):
        assert "word" in printed and len(printed) < 2_000
    assert parse(str(expression), graph) == parse(expression.manchester(), graph) == expression
    assert text in axioms.to_json().replace("\\", "")


def test_a_value_that_names_no_entity_may_be_a_string():
    graph = fcakg.Graph.from_triples([("a", "colour", '"dark red"'), ("b", "colour", "blue")])
    for text in ("colour value dark red", "∃colour.{dark red}", parse("∃colour.{dark red}")):
        assert fcakg.instances(graph, text) == {"a"}
    coded = fcakg.Graph.from_triples([("a", "version", '"1.1"')])
    assert fcakg.instances(coded, "version value 1.1") == {"a"}
