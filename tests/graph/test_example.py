"""The EU example, which is model-compiled, against itself and against extracts of Wikidata."""

import pyoxigraph
import pytest

from fcakg.graph.export import triples
from fcakg.graph.iris import TYPE, WD, WDT
from tests.conftest import ROOT
from tests.graphs import load_index

FOLDER = ROOT / "examples" / "wikidata_eu"
MEMBERS = (FOLDER / "members.txt").read_text().split()


@pytest.fixture(scope="module")
def example():
    return load_index(FOLDER / "eu.ttl")


def pairs(graph, predicate):
    return {(s, o) for s, p, o in triples(graph) if p == predicate and s in MEMBERS}


def test_the_members_are_the_27_states_in_the_union(example):
    assert len(MEMBERS) == 27
    assert {s for s, o in pairs(example, WDT + "P463") if o == WD + "Q458"} == set(MEMBERS)
    assert len({o for _, o in pairs(example, WDT + "P463")}) >= 30


def test_everything_has_a_label_and_every_entity_a_type(example):
    assert all(map(example.labels.get, [*example.entities, *example.classes, *example.roles]))
    assert all(len(example.types[entity]) for entity in range(len(example.entities)))


def test_borders_between_members_are_mutual(example):
    borders = {(s, o) for s, o in pairs(example, WDT + "P47") if o in MEMBERS}
    assert borders == {(o, s) for s, o in borders}


def test_the_query_extracts_the_same_shape(example):
    store = pyoxigraph.Store()
    store.load(path=FOLDER / "eu.ttl")
    assert set(store.query((FOLDER / "extract.rq").read_text())) == {q.triple for q in store}


def test_the_query_takes_mul_labels_and_leaves_ended_memberships_out():
    query, store = (FOLDER / "extract.rq").read_text(), pyoxigraph.Store()
    ended = "p:P463 [ ps:P463 wd:{} ; pq:P582 2020 ]".format
    data = f"""
        wd:Q1 wdt:P463 wd:Q458 ; {ended("Q458")} .
        wd:Q2 wdt:P463 wd:Q458, wd:Q3, wd:Q4 ; {ended("Q3")} ; {ended("Q4")} ;
            p:P463 [ ps:P463 wd:Q4 ] ; rdfs:label "two"@mul, "zwei"@de ."""
    store.load(query.partition("CONSTRUCT")[0] + data, pyoxigraph.RdfFormat.TURTLE)
    found = {(t.subject.value, t.object.value) for t in store.query(query)}
    assert found == {(WD + "Q2", value) for value in (WD + "Q458", WD + "Q4", "two")}


@pytest.mark.parametrize(
    ("predicate", "least"), [(WDT + "P47", 0.95), (WDT + "P463", 0.85), (TYPE, 0.65)]
)
def test_wikidata_confirms_the_statements(example, data, predicate, least):
    folder = data / "kg" / "eu-members"
    assert set(MEMBERS) == set((folder / "members.txt").read_text().split())
    extracts = load_index(folder / "eu-members.ttl")
    stated, known = pairs(example, predicate), pairs(extracts, predicate)
    assert len(stated & known) >= least * len(stated)


def test_identifiers_mean_what_they_do_in_wikidata(example, data):
    folder = data / "kg" / "eu-members"
    labels = load_index(folder / "eu-members.ttl", folder / "context.ttl").labels
    both = [(own, labels.get(term)) for term, own in example.labels.items() if labels.get(term)]
    differing = {own for own, theirs in both if own.lower() != theirs.lower()}
    assert len(both) > 80
    assert differing <= {"island country", "Organisation for Economic Co-operation and Development"}
