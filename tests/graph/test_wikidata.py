import json
import re

import pytest

from fcakg import InputError
from fcakg.graph.iris import WD, WDT, XSD
from fcakg.graph.literals import Literal
from fcakg.graph.readers.wikidata import time_term
from tests.graph.helpers import content, edges, extents
from tests.graphs import load_index


def item(number):
    value = {"type": "wikibase-entityid", "value": {"entity-type": "item", "numeric-id": number}}
    return {"snaktype": "value", "datavalue": value}


TIME = {"type": "time", "value": {"time": "+1958-00-00T00:00:00Z", "precision": 9}}
ENTITY = {
    "type": "item",
    "id": "Q1",
    "labels": {"de": {"value": "Eins"}, "en": {"value": "One's"}},
    "descriptions": [],
    "claims": {
        "P31": [{"mainsnak": item(5), "rank": "normal", "qualifiers": {"P642": [item(9)]}}],
        "P463": [
            {"mainsnak": item(2), "rank": "normal", "qualifiers": {"P642": [item(8)]}},
            {
                "mainsnak": item(3),
                "rank": "preferred",
                "qualifiers": {"P580": [{"snaktype": "value", "datavalue": TIME}]},
            },
        ],
        "P47": [{"mainsnak": item(4), "rank": "deprecated"}],
        "P40": [{"mainsnak": {"snaktype": "novalue"}, "rank": "normal"}],
    },
}
FULL = """
@prefix p: <http://www.wikidata.org/prop/> . @prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> . @prefix w: <http://wikiba.se/ontology#> .
wd:Q1 a w:Item, <http://www.wikidata.org/prop/novalue/P40> ; rdfs:label "One's"@en, "Eins"@de ;
    wdt:P31 wd:Q5 ;
    p:P31 [ ps:P31 wd:Q5 ; w:rank w:NormalRank ; pq:P642 wd:Q9 ; :wasDerivedFrom :reference ] ;
    p:P463 [ ps:P463 wd:Q2 ; w:rank w:NormalRank ; pq:P642 wd:Q8 ],
        [ ps:P463 wd:Q3 ; w:rank w:PreferredRank ; pq:P580 "1958-01-01T00:00:00Z"^^xsd:dateTime ] ;
    p:P47 [ ps:P47 wd:Q4 ; w:rank w:DeprecatedRank ] .
:page a <http://schema.org/Article> ; <http://schema.org/about> wd:Q1 .
"""
CLAIMS = r"""id node1 label node2 rank
a Q1 P31 Q5 normal
b Q1 P463 Q2 normal
# a comment
c Q1 P463 Q3 preferred
d Q1 P47 Q4 deprecated
e Q1 label 'One\'s'@en
""".replace(" ", "\t")
QUALIFIERS = "node1\tnode2\tlabel\na\tQ9\tP642\nb\tQ8\tP642\nc\t^1958-00-00T00:00:00Z/9\tP580\n"


def test_best_rank_statements_and_their_qualifiers(file):
    graph = load_index(file("a.json", json.dumps(ENTITY)))
    assert (edges(graph), extents(graph)) == (["Q1 P463 Q3"], {"Q5": ["Q1"]})
    assert [row[1:] for row in graph.qualifiers.of(WD + "Q1")] == [
        (WDT + "P31", WD + "Q5", WDT + "P642", WD + "Q9"),
        (WDT + "P463", WD + "Q3", WDT + "P580", f'"1958-01-01T00:00:00Z"^^<{XSD}dateTime>'),
    ]
    assert (
        load_index(file("a.json", json.dumps(ENTITY)), language="de").labels.get(WD + "Q1")
        == "Eins"
    )


def test_every_form_of_wikidata_gives_the_same_graph(file, turtle):
    line = json.dumps(ENTITY)
    expected = content(load_index(file("a.json", line)))
    for text in [
        json.dumps({"entities": {"Q1": ENTITY, "Q0": {"missing": ""}}}, indent=1),
        json.dumps([ENTITY], indent=1),
        json.dumps([ENTITY]),
        f"[\n{line},\n{line}\n]\n",
        f"{line}\r\n\r\n{line}\r\n",
    ]:
        assert content(load_index(file("b.json", text))) == expected
    assert content(turtle(FULL)) == expected
    assert content(load_index(file("q.tsv", QUALIFIERS), file("c.tsv", CLAIMS))) == expected
    for text in (
        CLAIMS.replace("\n", "\r"),
        re.sub(r"[^\t\n]+", r'"\g<0>"', CLAIMS),
        CLAIMS.replace("\t", ","),
    ):
        text = re.sub(r'"?#.*?[\r\n]', "", text)
        assert content(load_index(file("q.tsv", QUALIFIERS), file("c.tsv", text))) == expected


@pytest.mark.parametrize("broken", ['{"id": "Q2"', '{"id": "Q2", "claims": {"P1": [{}]}}'])
def test_a_broken_entity_of_a_dump(file, broken):
    path = file("a.json", f"[\n{json.dumps(ENTITY)},\n{broken}\n]")
    with pytest.raises(InputError, match="line 3"):
        load_index(path)
    assert edges(load_index(path, skip_errors=True)) == ["Q1 P463 Q3"]


def test_an_unknown_value_is_a_blank_node(file):
    entity = {"id": "Q1", "claims": {"P22": [{"mainsnak": {"snaktype": "somevalue"}}]}}
    assert edges(load_index(file("a.json", json.dumps(entity)))) == ["Q1 P22 _:b0"]


@pytest.mark.parametrize(
    ("julian", "gregorian"),
    [("1582-10-05", "1582-10-15"), ("1700-02-29", "1700-03-11"), ("1917-10-25", "1917-11-07")],
)
def test_julian_days_become_gregorian(julian, gregorian):
    assert Literal.from_term(time_term(julian, julian=True)).text == gregorian + "T00:00:00Z"


@pytest.mark.parametrize(
    ("cell", "term"),
    [
        ('"12"', '"12"'),
        ("12", f'"12"^^<{XSD}integer>'),
        ("+1.96[+1.9,+2]Q11573", f'"+1.96"^^<{XSD}decimal>'),
        ("1759-1763", '"1759-1763"'),
        ("D. Rosa", '"D. Rosa"'),
        (r'"a\|\"b\""', '"a|"b""'),
        ("^-0044-01-01T00:00:00Z/9", f'"-0043-01-01T00:00:00Z"^^<{XSD}dateTime>'),
    ],
)
def test_kgtk_values(file, cell, term):
    assert list(load_index(file("a.tsv", f"node1\tlabel\tnode2\nQ1\tP1\t{cell}\n")).literals) == [
        term
    ]


def test_wd50k_rows_and_a_table_of_labels(file):
    rows = file("statements.txt", "Q1,P279,Q2,P642,Q3,P642,Q4\nQ5,P47,Q6\n")
    graph = load_index(file("labels.tsv", "id\tlabel\tdescription\nQ5\tFive\ta number\n"), rows)
    assert edges(graph) == ["Q5 P47 Q6"]
    assert [row.value for row in graph.qualifiers.of(WD + "Q1")] == [WD + "Q3", WD + "Q4"]
    assert (graph.labels.get(WD + "Q5"), graph.descriptions.get(WD + "Q5")) == ("Five", "a number")


def test_values_in_json_are_spelled_as_in_wikidatas_rdf(data):
    older, newer = (load_index(data / f"kg/wikidata-entities/Q42.{it}") for it in ["json", "ttl"])
    common = set(edges(older)) & set(edges(newer))
    assert {"P26", "P569", "P2048", "P856", "P1559"} <= {edge.split()[1] for edge in common}
    assert all(role.startswith(WDT) for role in newer.roles)
    assert list(older.classes) == list(newer.classes) == [WD + "Q5"]


def test_the_counts_of_a_public_kgtk_file(data):
    graph = load_index(data / "lexical/wikidata-fragment/derived.P279.tsv.gz")
    assert (len(graph.classes), len(graph.superclasses.targets)) == (14_598, 22_053)
