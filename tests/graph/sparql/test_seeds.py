import pytest

from fcakg import Endpoint
from tests.graph.helpers import EX, content, edges, extents
from tests.graphs import load_index

CHAIN = """
    wd:Q1 wdt:P47 wd:Q2 ; wdt:P31 wd:Q10 ; <http://www.wikidata.org/prop/P47> :statement .
    wd:Q2 wdt:P47 wd:Q3 ; wdt:P31 wd:Q11 ; rdfs:label "two"@en, "zwei"@de .
    wd:Q3 wdt:P47 wd:Q4 . wd:Q11 wdt:P279 wd:Q12 . wd:Q12 wdt:P279 wd:Q11, wd:Q13 .
    wd:P47 rdfs:label "borders"@en .
"""
AS_SERVED = """
    @prefix schema: <http://schema.org/> .
    wd:Q1 wdt:P31 wd:Q5 ; a <http://www.wikidata.org/prop/novalue/P26> ; rdfs:label "Ada"@mul ;
        schema:version 7 ; <http://wikiba.se/ontology#statements> 4 ; wdt:P1559 "Ада"@ru ;
        wdt:P19 <http://www.wikidata.org/.well-known/genid/ab12> ; wdt:P27 wd:Q2, wd:Q3 .
    wd:Q2 rdfs:label "Grey Land"@en-GB, "Grauland"@de-CH ; schema:description "un pays"@fr .
    wd:Q3 rdfs:label "Zemlja"@hr . wd:Q5 rdfs:label "human"@en, "Mensch"@de .
"""


def test_seeds_bring_their_surroundings_with_types_and_labels(serve):
    url = serve(CHAIN).url
    graph = load_index(Endpoint(url, seeds=["Q1", "wd:Q99"]))
    assert edges(graph) == ["Q1 P47 Q2"]
    assert extents(graph) == {"Q10": ["Q1"], "Q11": ["Q2"], "Q12": ["Q2"], "Q13": ["Q2"]}
    assert set(graph.labels.texts) == {"borders", "two"}
    assert "nothing is said of <http://www.wikidata.org/entity/Q99>" in graph.notes[0]
    assert len(edges(load_index(Endpoint(url, seeds="Q1", depth=2)))) == 2


@pytest.mark.parametrize("language", [None, "de", "de-AT"])
def test_wikidata_s_service_gives_what_a_file_gives(serve, turtle, language):
    graph = load_index(Endpoint(serve(AS_SERVED).url, seeds="Q1"), language=language)
    assert content(graph) == content(turtle(AS_SERVED, language=language))
    assert {"Ada", "Zemlja"} < set(graph.labels.texts)


def test_blank_nodes_are_followed_and_stay_shared(serve, turtle):
    data = ":a :r :b ; :at _:x . :b :at _:x . _:x :in [ :is :rome ] . :rome a :City ."
    server = serve(data)
    server.label = lambda _, number: f"b{number}"
    assert content(load_index(Endpoint(server.url, seeds=EX + "a", depth=2))) == content(
        turtle(data)
    )


def test_a_seed_stays_an_iri_in_the_query(serve):
    graph = load_index(Endpoint(serve(CHAIN).url, seeds='http://example.org/> "} ?s ?p ?o { <a:'))
    assert len(graph.entities) == 0
