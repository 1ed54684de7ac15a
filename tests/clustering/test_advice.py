import pytest

import fcakg
from fcakg import Graph
from fcakg.graph.iris import LABEL, OWL, SUBCLASS, TYPE, WD, WDT

HIERARCHY = [(f"C{n}", SUBCLASS, "Top") for n in range(30)]
STATEMENTS = [(WD + "Q1", WDT + "P31", WD + "Q5"), (WD + "Q1", WDT + "P26", WD + "Q2")]


@pytest.mark.parametrize(
    ("triples", "hint"),
    [
        ([*HIERARCHY, ("C1", "source", "wiki")], "an ontology without its data"),
        ([], "has no entities"),
        ([("ann", "kind", "doctor")], "`type_predicates`"),
        (STATEMENTS, "such as P26 have no label"),
    ],
)
def test_what_a_graph_lacks_is_said(triples, hint):
    [said] = fcakg.cluster(Graph.from_triples(triples)).notes
    assert hint in said


def test_classes_alone_are_refused_with_the_option_that_groups_them():
    with pytest.raises(fcakg.InputError, match="`classes=True`"):
        fcakg.cluster(Graph.from_triples(HIERARCHY))


@pytest.mark.parametrize(
    "triples",
    [
        [*STATEMENTS, (WD + "P26", LABEL, '"spouse"')],
        [*HIERARCHY, *((f"e{n}", TYPE, "C1") for n in range(40))],
    ],
)
def test_a_whole_graph_gets_no_such_hint(triples):
    assert fcakg.cluster(Graph.from_triples(triples)).notes == ()


def test_witnesses_fill_roles_but_are_no_objects():
    owning = [("_:r", OWL + "onProperty", "owns"), ("_:r", OWL + "someValuesFrom", "Pet")]
    facts = [("Owner", SUBCLASS, "_:r"), ("bob", TYPE, "Owner"), ("rex", TYPE, "Pet")]
    graph = Graph.from_triples(owning + facts, infer="owl")
    result = fcakg.cluster(graph)
    assert len(graph.entities) == 3 and result[0].members == {"bob", "rex"}
    assert all(fcakg.instances(graph, found.description) == found.members for found in result)
    assert result.find("bob").mmsc <= "owns some Pet"
