from itertools import combinations

import numpy as np
import pytest
import rdflib

import fcakg
from fcakg import Graph
from fcakg.clustering import page
from fcakg.graph.iris import TYPE
from tests.clustering.conftest import EU
from tests.conftest import ROOT
from tests.drawing.explorer.content import Content, covers


def assert_says_the_truth(content, result):
    def fitting(text):
        return fcakg.instances(result.graph, fcakg.parse(text, result.graph)) & result.objects

    assert list(map(fitting, content.attributes["names"]["DL"])) == content.columns
    for notation in ("DL", "Manchester"):
        assert list(map(fitting, content.clusters["descriptions"][notation])) == content.extents
    for index, extent in zip(content.clusters["indices"], content.extents, strict=True):
        assert index is None or result[index].members == extent
    assert content.clusters["sizes"] == list(map(len, content.extents))
    assert content.clusters["edges"] == covers(content.extents)
    assert content.wording["status"] == result.status


@pytest.mark.parametrize(
    "options",
    [{}, {"min_size": 6}, {"max_clusters": 30, "values": True, "inverse": True}, {"depth": 0}],
)
def test_a_page_holds_true_clusters(eu, options):
    result = fcakg.cluster(eu, **options)
    content = Content(result.to_html(k=6, max_clusters=60))
    assert_says_the_truth(content, result)
    assert content.exact == result.exact
    opening = {content.extents[at] for at in content.clusters["summary"]}
    assert opening == {found.members for found in result.summary(6)}


def test_the_attributes_give_the_smallest_cluster_of_any_pair(result):
    content = Content(result.to_html(max_clusters=1))
    assert content.attributes["complete"]
    for pair in combinations(sorted(result.objects), 2):
        assert content.closure(pair) == result.find(pair).members


def test_attributes_that_the_search_cut_short_are_not_called_complete():
    ends = np.random.default_rng(0).integers(300, size=(3000, 3)).tolist()
    triples = [(f"e{a}", "r", f"e{b}") for a, b, _ in ends]
    triples += [(f"e{a}", TYPE, f"C{kind % 40}") for a, _, kind in ends]
    result = fcakg.cluster(Graph.from_triples(triples), max_clusters=10)
    content = Content(result.to_html(k=3))
    assert not content.attributes["complete"]
    assert not content.exact
    assert "that the tolerance left out" in content.wording["holds"]


def test_queries_find_the_members_if_an_expression_chose_the_objects(eu):
    result = fcakg.cluster(eu, objects=fcakg.parse("republic", eu))
    content, store = Content(result.to_html(max_clusters=5)), rdflib.Graph().parse(EU / "eu.ttl")
    queries = content.clusters["descriptions"]["SPARQL"]
    assert [{str(x) for (x,) in store.query(query)} for query in queries] == content.extents
    assert "SPARQL" not in content.wording["remarks"]


def test_a_cluster_that_sparql_cannot_name_says_so():
    graph = Graph.from_triples([("a", "r", "_:x"), ("b", "r", "c")])
    blank = graph.entities[0]
    result = fcakg.cluster(graph, objects=fcakg.parse(f"∃r.{{'{blank}'}}", graph))
    queries = Content(result.to_html()).clusters["descriptions"]["SPARQL"]
    assert queries[0] == f"# SPARQL cannot name the blank node {blank}"


def test_a_summary_and_a_saved_result_have_pages(result, tmp_path):
    result.summary(8).to_json(tmp_path / "saved.json")
    for summary in (result.summary(8), fcakg.load_clustering(tmp_path / "saved.json")):
        content = Content(summary.to_html())
        assert_says_the_truth(content, summary)
        assert content.wording["holds"] == "This file holds 8 clusters of the summary."
        assert not content.whole


def test_the_command_writes_the_page(command, eu, tmp_path):
    file = tmp_path / "out.html"
    assert command("cluster", EU / "eu.ttl", "--depth", 0, "-k", 5, "--html", file).returncode == 0
    assert file.read_text("utf-8") == fcakg.cluster(eu, 0).to_html(k=5)


def test_every_statement_is_a_fact_though_others_fit_the_same_entities(eu, states):
    result = fcakg.cluster(eu, objects=states, values=True, inverse=True, ranges=True)
    content = Content(result.to_html(max_clusters=1))
    assert_says_the_truth(content, result)
    stated = {
        (str(role), str(value))
        for triple in rdflib.Graph().parse(EU / "eu.ttl")
        for own, role, value in (triple, triple[::-1])
        if str(own) in result.objects and str(role) in eu.roles and str(value) in eu.entities
    }
    assert {frozenset(pair) for pair in stated} <= set(
        map(frozenset, content.attributes["identifiers"])
    )


def test_where_not_all_facts_fit_the_commonest_stay(eu, monkeypatch):
    result = fcakg.cluster(eu, values=True, max_clusters=50)
    monkeypatch.setattr(page, "MOST_ATTRIBUTES", 120)
    content = Content(result.to_html(k=1, max_clusters=1))
    assert_says_the_truth(content, result)
    assert len(content.columns) <= 121 and not content.attributes["complete"]
    assert "is a member of European Union" in content.attributes["names"]["English"]


def test_the_heading_names_the_sources_and_not_their_folders(eu, tmp_path):
    def title(*sources):
        return Content(fcakg.cluster(fcakg.load(*sources), 0).to_html()).wording["title"]

    eu.save(tmp_path / "kept.fcakg")
    assert title(tmp_path / "kept.fcakg") == "Clusters of kept.fcakg"
    assert title(eu, ROOT / "examples/family/family.ttl") == "Clusters of eu.ttl, family.ttl"
    assert title(Graph.from_triples([("a", "r", "b")])) == "Clusters of a graph"


def test_a_discovery_has_a_report_of_all_its_clusters(command, eu, tmp_path):
    found, file = fcakg.discover(eu, 12), tmp_path / "out.html"
    assert command("discover", EU / "eu.ttl", "-k", 12, "--html", file).returncode == 0
    assert file.read_text("utf-8") == found.to_html()
    found.to_json(tmp_path / "saved.json")
    for result, appendices in ((found, 2), (fcakg.load_clustering(tmp_path / "saved.json"), 0)):
        content = Content(result.to_html(k=3))
        assert_says_the_truth(content, result)
        entries = [entry for chapter in content.report["chapters"] for entry in chapter["entries"]]
        told = {content.extents[entry["cluster"]]: entry["name"] for entry in entries}
        assert told.items() >= {one.members: one.name for one in result[1:]}.items()
        assert len(content.report["appendices"]) == appendices
    assert len(Content(found.to_html(max_clusters=4)).extents) == 4
