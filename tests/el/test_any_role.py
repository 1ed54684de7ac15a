"""The reserved superrole of all roles between entities."""

import pytest
import rdflib

import fcakg
from fcakg.graph.iris import ANY_ROLE
from fcakg.graph.sources import index_of
from fcakg.output.owl import OwlWriter

TRIPLES = [("a", "r", "b"), ("a", "s", "b"), ("c", "s", "b"), ("c", "r", "a"), ("d", "age", '"3"')]
GRAPH = fcakg.Graph.from_triples(
    tuple(term if term[0] == '"' else f"http://x.org/{term}" for term in row) for row in TRIPLES
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("∃any role.⊤", "ac"), ("∃any role⁻.{c}", "ab"), ("≥2 any role.⊤", "c")],
)
def test_it_means_the_same_in_every_syntax(text, expected):
    expression, members = fcakg.parse(text, GRAPH), {f"http://x.org/{x}" for x in expected}
    assert str(expression) == text
    assert fcakg.instances(GRAPH, expression.manchester()) == members
    assert {str(x) for (x,) in GRAPH.to_rdflib().query(expression.sparql(GRAPH))} == members
    assert "is linked" in expression.english()


def test_owl_states_its_subroles():
    writer = OwlWriter(index_of(GRAPH))
    writer.define("Linked", fcakg.parse("∃any role.⊤", GRAPH).tree)
    stated = rdflib.Graph().parse(data=writer.ontology().text(), format="xml")
    below = stated.subjects(rdflib.RDFS.subPropertyOf, rdflib.URIRef(ANY_ROLE))
    assert sorted(map(str, below)) == ["http://x.org/r", "http://x.org/s"]


def test_a_role_of_that_name_comes_first():
    graph = fcakg.Graph.from_triples([("a", "any role", "b"), ("b", "r", "a")])
    assert fcakg.instances(graph, "∃any role.⊤") == {"a"}
    reserved = fcakg.parse(f"∃<{ANY_ROLE}>.⊤", graph)
    assert fcakg.instances(graph, str(reserved)) == {"a", "b"}


def test_it_is_no_role_to_choose():
    with pytest.raises(fcakg.UnknownNameError, match="only in expressions"):
        fcakg.cluster(GRAPH, roles=["any role"])
