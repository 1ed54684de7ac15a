import json
import re

import pytest

import fcakg
from fcakg import InputError
from fcakg.graph.iris import WD, WDT, XSD
from fcakg.graph.literals import Literal
from fcakg.graph.readers.wikidata import time_term
from tests.graph.helpers import PREFIXES, content, edges, extents, short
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
        ("10m/s", f'"10"^^<{XSD}decimal>'),
        ("10th", '"10th"'),
        (r'"caf\u00e9 \ud83d\ude00"', '"café 😀"'),
        ("^1990-05-12T00:00:00Z/9", f'"1990-01-01T00:00:00Z"^^<{XSD}dateTime>'),
        ("^1990-05-12T10:00:00Z/10", f'"1990-05-01T00:00:00Z"^^<{XSD}dateTime>'),
        ("^2014-02-31T00:00:00Z/11", f'"2014-02-28T00:00:00Z"^^<{XSD}dateTime>'),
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


HEIGHTS = [("+2.1", "Q11573"), ("+1.5", "Q11573"), ("+150", "Q174728"), ("+70", "Q11570")]


def heights_as_json():
    def claims(amount, unit):
        value = {"type": "quantity", "value": {"amount": amount, "unit": WD + unit}}
        return {"P2048": [{"mainsnak": {"snaktype": "value", "datavalue": value}}]}

    return json.dumps([{"id": f"Q{n}", "claims": claims(*it)} for n, it in enumerate(HEIGHTS, 1)])


def heights_as_kgtk():
    rows = (f"Q{n}\tP2048\t{amount}{unit}\n" for n, (amount, unit) in enumerate(HEIGHTS, 1))
    return "node1\tlabel\tnode2\n" + "".join(rows)


def heights_as_rdf():
    statement = """wd:Q{0} wdt:P2048 {1} ; p:P2048 [ ps:P2048 {1} ;
        <http://www.wikidata.org/prop/statement/value/P2048> <http://www.wikidata.org/value/{0}> ] .
        <http://www.wikidata.org/value/{0}> w:quantityAmount {1} ; w:quantityUnit wd:{2} ."""
    rows = (statement.format(n, f'"{a}"^^xsd:decimal', u) for n, (a, u) in enumerate(HEIGHTS, 1))
    return PREFIXES + FULL[: FULL.index("wd:Q1")] + "\n".join(rows)


@pytest.mark.parametrize("text", [heights_as_json, heights_as_kgtk, heights_as_rdf])
def test_quantities_are_converted_or_never_compared(file, text):
    graph = fcakg.load(file("heights", text()))
    for expression, members in [
        ("P2048 some [> 2]", ["Q1"]),
        ("P2048 value 1.5", ["Q2", "Q3"]),
        ("P2048 some Thing", ["Q1", "Q2", "Q3", "Q4"]),
    ]:
        assert short(fcakg.instances(graph, expression)) == members
    assert [note.partition(": ")[2] for note in graph.notes[-2:]] == ["P2048 in m", "P2048 (1)"]
    more = file("more.tsv", "node1\tlabel\tnode2\nQ5\tP2048\t250Q174728\n")
    assert short(fcakg.instances([graph, more], "P2048 some [> 2, < 3]")) == ["Q1", "Q5"]
    with pytest.raises(InputError, match="different units"):
        fcakg.load(graph, fcakg.load(more))


def test_a_lexeme_has_its_category_language_senses_and_forms(file):
    sense = {"id": "L1-S1", "glosses": {}, "claims": {"P5137": [{"mainsnak": item(7)}]}}
    form = {"id": "L1-F1", "representations": {"en": {"value": "ran"}}}
    lexeme = {"id": "L1", "lemmas": {}, "lexicalCategory": "Q2", "language": "Q3"}
    lexeme |= {"senses": [sense], "forms": [form | {"grammaticalFeatures": ["Q4"]}]}
    graph = load_index(file("a.json", json.dumps(lexeme)))
    assert edges(graph) == [
        "L1 language Q3",
        "L1 lexicalCategory Q2",
        "L1 lexicalForm L1-F1",
        "L1 sense L1-S1",
        "L1-F1 grammaticalFeature Q4",
        "L1-S1 P5137 Q7",
    ]
    assert graph.labels.get(WD + "L1-F1") == "ran"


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
