import pytest

import fcakg
from fcakg import Graph
from fcakg.clustering.advice import hints
from fcakg.graph.iris import LABEL, OWL, SUBCLASS, TYPE, WD, WDT

HIERARCHY = [(f"C{n}", SUBCLASS, "Top") for n in range(30)]
STATEMENTS = [(WD + "Q1", WDT + "P31", WD + "Q5"), (WD + "Q1", WDT + "P26", WD + "Q2")]


@pytest.mark.parametrize(
    ("triples", "hint"),
    [
        (HIERARCHY, "none of its 31 classes has instances"),
        ([*HIERARCHY, ("C1", "source", "wiki")], "an ontology without its data"),
        ([], "has no entities"),
        ([("ann", "kind", "doctor")], "`type_predicates`"),
        (STATEMENTS, "such as P26 have no label"),
    ],
)
def test_what_a_graph_lacks_is_said(triples, hint):
    [said] = hints(fcakg.cluster(Graph.from_triples(triples)))
    assert hint in said


@pytest.mark.parametrize(
    "triples",
    [
        [*STATEMENTS, (WD + "P26", LABEL, '"spouse"')],
        [*HIERARCHY, *((f"e{n}", TYPE, "C1") for n in range(40))],
    ],
)
def test_a_whole_graph_gets_no_such_hint(triples):
    assert hints(fcakg.cluster(Graph.from_triples(triples))) == []


def test_witnesses_fill_roles_but_are_no_objects():
    owning = [("_:r", OWL + "onProperty", "owns"), ("_:r", OWL + "someValuesFrom", "Pet")]
    facts = [("Owner", SUBCLASS, "_:r"), ("bob", TYPE, "Owner"), ("rex", TYPE, "Pet")]
    graph = Graph.from_triples(owning + facts, infer="owl")
    result = fcakg.cluster(graph)
    assert len(graph.entities) == 3 and result[0].members == {"bob", "rex"}
    assert all(fcakg.instances(graph, found.description) == found.members for found in result)
    assert result.find("bob").mmsc <= "owns some Pet"


def test_a_summary_that_leaves_many_entities_out_says_why():
    kinds = [(f"e{n}", TYPE, f"C{n % 10}") for n in range(40)]
    [said] = hints(fcakg.cluster(Graph.from_triples(kinds)).summary(4))
    assert said.startswith("70% of the entities") and "raise `top`" in said
    pointed_at = [("e0", "cites", f"x{n}") for n in range(120)]
    said, *_ = hints(fcakg.cluster(Graph.from_triples(kinds + pointed_at)).summary(11))
    assert said.startswith("75% of the entities") and "no class or role" in said
