from datetime import date
from unicodedata import normalize

import networkx
import pandas
import pytest

from fcakg import InputError
from fcakg.graph.iris import WD, XSD
from tests.graph.helpers import content, edges, extents, short
from tests.graphs import load_index

ROWS = [
    ("ann", "knows", "bob"),
    ("ann", "type", "Person"),
    ("ann", "label", "Ann, 1st"),
    ("bob", "height", "1.85"),
    ("bob", "born", "1990-01-31"),
]
EDGES = [
    "ann knows bob",
    f'bob born "1990-01-31"^^<{XSD}date>',
    f'bob height "1.85"^^<{XSD}decimal>',
]


def table(header, rows=ROWS, separator="\t"):
    return "\n".join(map(separator.join, [header.split(), *rows])) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        table(""),
        table("subject predicate object"),
        table("Source Relation Target", separator=";"),
        table("?s ?p ?o"),
        table("from how to"),
        table("head tail relation", [(s, o, p) for s, p, o in ROWS]),
        "\ufeffMy friends\n\n" + table("source role target").replace("\n", "\r\n\r\n"),
        table("s p o", separator=";").replace("1.85", "1,85").replace("1990-01-31", "31.01.1990"),
        table("s p o").replace("1990-01-31", "31 Jan 1990").replace("1.85", "1.850E+00"),
        table("s p o") + "ann\theight\tn/a\n",
        table("s p o").replace("1990-01-31", "1/31/1990") + "cat\tknows\t\n",
    ],
)
def test_an_edge_list_however_it_is_saved(file, text):
    graph = load_index(file("a.csv", text))
    assert list(graph.entities) == ["ann", "bob"]
    assert (edges(graph), extents(graph)) == (EDGES, {"Person": ["ann"]})
    assert graph.labels.get("ann") == "Ann, 1st"


@pytest.mark.parametrize(
    ("text", "message", "columns"),
    [
        (table("who does what"), "may be a header", ["who", "does", "what"]),
        ("a,b,1\nb,c,2\nc,a,2\n", "second column holds entities", ["1", "2"]),
        ("a,r,b,x\nb,r,a,y\n", "4 columns", ["1", "2", "3"]),
    ],
)
def test_an_ambiguous_table_needs_its_columns_named(file, text, message, columns):
    with pytest.raises(InputError, match=message):
        load_index(file("a.csv", text))
    assert len(load_index(file("a.csv", text), columns=columns).entities) in (2, 3)


@pytest.mark.parametrize(
    ("cell", "message"), [("01/02/2024", "day and month"), ("1,234", "decimal mark")]
)
def test_an_ambiguous_value_is_named(file, cell, message):
    with pytest.raises(InputError, match=message):
        load_index(file("a.csv", f"s;p;o\na;r;{cell}\n"))


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("s,p,o\na,owes,2\nb,owes,3\nb,knows,a\n", "Total,,5"),
        ("s,p,o\na,owes,2\nb,owes,3\n", "TOTAL:,owes,5"),
        ("s,p,o\na,r,b\nb,r,c\nc,r,a\n", "Grand Total,,3"),
        ("s;p;o\na;owes;1.200,50 €\nb;owes;3,00 €\n", "Summe;;1.203,50 €"),
        ("source,target,weight\na,b,0.33\nb,c,0.33\nc,a,0.33\n", "Total,,1.00"),
        ("a,b\nb,c\nc,a\n", "Total,3"),
        ("id,share\na,33.3%\nb,33.3%\nc,33.3%\n", "Total,100.0%"),
        ("id,share\na,33%\nb,33%\nc,33%\n", "Total,100%"),
        ("id,town,n\na,Rome,2\nb,Oslo,3\n", "Total,All,5"),
        ("id,mean,n\na,7,1\nb,8,2\nc,7,3\nd,9,4\ne,7,5\n", "Total,7.6,15"),
        ("id,town,age\na,Rome,30\nb,Oslo,40\n", "Total,,70"),
    ],
)
def test_a_row_of_totals_is_left_out(file, text, total):
    graph = load_index(file("a.csv", text + total))
    assert content(graph) == content(load_index(file("b.csv", text)))
    assert any("a.csv: left out the last row as totals" in note for note in graph.notes)


@pytest.mark.parametrize(
    "text",
    [
        "s,p,o\nAral,founded,1898\nShell,founded,1907\nTotal,founded,1924\n",
        "s,p,o\nAral,in,DE\nShell,in,UK\nTotal,in,FR\n",
        "s,p,o\nTotal,in,FR\nAral,wells,2\nShell,wells,3\nTotal,wells,5\n",
        "s,p,o\nAral,in,DE\nShell,in,UK\nTotal,wells,2\n",
        "id,wells\nAral,2\nShell,3\nTotal,4\n",
        "source,target,weight\nShell,BP,1\nBP,Eni,1\nTotal,Shell,2\n",
        "id,age,city,wells\nAral,34,Oslo,1\nShell,41,Rome,1\nTotal,38,Pune,2\n",
    ],
)
def test_total_is_a_company_too(file, text):
    graph = load_index(file("a.csv", text))
    assert "Total" in graph.entities and not any("totals" in note for note in graph.notes)


@pytest.mark.parametrize(
    "text", ["s,p,o\na,owes,2\nb,owes,3\nTotal,,9\n", "id,age,n\na,34,1\nb,41,1\nTotal,38,2\n"]
)
def test_totals_that_do_not_add_up_are_refused(file, text):
    with pytest.raises(
        InputError, match=r"a\.csv, line 4: the last row, 'Total', looks like totals"
    ):
        load_index(file("a.csv", text))


@pytest.mark.parametrize(
    ("role", "cells", "message"),
    [
        ("since", "2020-01-31|43862", "'43862' looks like a spreadsheet's serial number"),
        ("since", "3 Feb 2020|43862.5|1990", "'43862.5' looks like"),
        ("birthDate", "32904|43862", "'32904' looks like"),
        ("since", "31/01/90|2020-01-31", "century of '31/01/90'"),
        ("start_date", "31.01.90|01.02.91", "century of '31.01.90'"),
        ("Date of birth", "32904|43862", "'32904' looks like"),
        ("since", "31-Jan-90", "century of '31-Jan-90'"),
        ("since", "31.01.2020|30.02.2020", "'30.02.2020' is not a valid date"),
    ],
)
@pytest.mark.parametrize("source", ["a", "7"])
def test_dates_that_a_spreadsheet_has_damaged_are_refused(file, source, role, cells, message):
    rows = [(source, role, cell) for cell in cells.split("|")]
    with pytest.raises(InputError, match=f"column '{role}': .*{message}"):
        load_index(file("a.tsv", table("s p o", rows)))


COUNTS = ["sales to date", "salesToDate", "km since service", "foreign-born", "babies born"]


@pytest.mark.parametrize(
    ("role", "cells", "texts"),
    [
        ("bornIn", "10115|20095", ["10115", "20095"]),
        ("born", "1990|2020-01-31", ["1990", "2020-01-31"]),
        ("value", "3|43862|2020-01-31", ["2020-01-31", "3", "43862"]),
        ("candidates", "32904|43862", ["32904", "43862"]),
        ("date", '"43862"^^xsd:int', ["43862"]),
        ("seen", "31.01.2020 10:30", ["2020-01-31T10:30:00"]),
        ("paid", "$1,200|$950", ["1200", "950"]),
        ("version", "22.04.01|20.04.06", []),
        *((role, "12000|25000", ["12000", "25000"]) for role in COUNTS),
    ],
)
def test_values_that_are_what_they_seem(file, role, cells, texts):
    graph = load_index(
        file("a.tsv", table("s p o", [("a", role, cell) for cell in cells.split("|")]))
    )
    assert [term.split('"')[1] for term in graph.literals] == texts


def test_names_have_one_unicode_form_and_iris_and_rdf_literals_keep_theirs(file):
    rows = [("Zoë", "aimé", "René"), ("René", "aimé", "Zoë"), ("Zoë", "label", "Zoë Müller")]
    mixed = [rows[0], *([normalize("NFD", cell) for cell in row] for row in rows[1:])]
    expected = content(load_index(file("a.tsv", table("", rows))))
    assert content(load_index(file("b.tsv", table("", mixed)))) == expected
    assert content(load_index(pandas.DataFrame(mixed))) == expected

    iri, literal = normalize("NFD", "http://a.org/é"), normalize("NFD", '"é"@fr')
    graph = load_index(file("c.tsv", table("s p o", [(iri, "r", literal)])))
    assert (list(graph.entities), list(graph.literals)) == ([iri], [literal])


def test_columns_with_one_heading_are_all_read(file):
    assert edges(load_index(file("a.csv", "id,n,n\na,b,c\n"))) == ['a n "b"', 'a n "c"']


def test_a_ragged_row_is_a_broken_line(file):
    path = file("a.csv", "s,p,o\na,r,b\na,r\na,r,c,d\nb,r,c\n")
    with pytest.raises(InputError, match="line 3: this row has 2 cells"):
        load_index(path)
    graph = load_index(path, skip_errors=True)
    assert edges(graph) == ["a r b", "b r c"]
    assert "skipped 2 broken lines" in graph.notes[0]


def test_numbers_name_entities_where_the_sources_are_numbers(file):
    assert edges(load_index(file("a.txt", "1,2\n2,3\n"))) == ["1 edge 2", "2 edge 3"]


def test_a_roles_values_are_judged_together(file):
    rows = "a;saw;1917\na;saw;Up\na;saw;Her\na;paid;1.234,5\nb;paid;3,0\n"
    rows += "a;until;9999-12-31\na;zip;01234\n"
    graph = load_index(file("a.csv", "s;p;o\n" + rows))
    assert short(graph.entities) == ["01234", "1917", "Her", "Up", "a", "b"]
    assert [term.split('"')[1] for term in graph.literals] == ["1234.5", "3", "9999-12-31"]


def test_names_stay_as_they_are(file):
    graph = load_index(file("a.tsv", 's\tp\to\n"Weird Al" Y\tr\tQ1\n<a:b>\trdf:type\twd:Q5\n'))
    assert list(map(str.strip, graph.entities)) == ['"Weird Al" Y', "Q1", "a:b"]
    assert list(graph.classes) == [WD + "Q5"]


def test_further_columns_qualify_edges_and_a_list_of_entities_describes_them(file):
    links = file("edges.csv", "id,source,target,since\n1,a,b,1990\n2,b,c,\n")
    nodes = file("nodes.csv", "id,name,type,likes\na,Ann,Person,c\nb,Bob,,\n")
    graph = load_index(links, nodes)
    assert edges(graph) == ["a edge b", "a likes c", "b edge c"]
    assert (extents(graph), graph.labels.get("b")) == ({"Person": ["a"]}, "Bob")
    assert graph.qualifiers.of("a") == [("a", "edge", "b", "since", f'"1990"^^<{XSD}integer>')]
    assert graph.qualifiers.of("b") == graph.qualifiers.of("a", "edge", "a") == []


def test_a_data_frame_reads_as_its_file_does(file):
    expected = content(load_index(file("a.tsv", table(""))))
    rows = [*ROWS[:3], ("bob", "height", 1.85), ("bob", "born", pandas.Timestamp("1990-01-31"))]
    frame = pandas.DataFrame([*rows, ("cat", "knows", None)])
    assert content(load_index(frame)) == expected
    assert load_index(frame).notes[0].endswith("left out rows without a source or a target: 1")
    named = frame.set_axis(list("xyz"), axis=1)[list("zyx")].assign(extra=None)
    assert content(load_index(named.set_index("x"), columns=list("xyz"))) == expected
    assert len(load_index(named).entities) == len(named)


def test_missing_numbers_do_not_rename_entities():
    frame = pandas.DataFrame({"source": [1, 2], "target": [2, None]})
    assert edges(load_index(frame)) == ["1 edge 2"]


def test_networkx(file):
    people = networkx.MultiDiGraph([("ann", "bob", {"relation": "knows"})])
    people.add_node("ann", type=["Person"], label="Ann, 1st")
    people.add_node("bob", height=1.85, born=date(1990, 1, 31))
    assert content(load_index(people)) == content(load_index(file("a.tsv", table(""))))

    undirected = networkx.Graph([(1, 2, {"weight": 0.5})])
    undirected.add_node((3, 4))
    graph = load_index(undirected)
    assert (edges(graph), short(graph.entities)) == (["1 edge 2", "2 edge 1"], ["(3, 4)", "1", "2"])
    assert len(graph.qualifiers) == 2
    with pytest.raises(InputError, match="same text"):
        load_index(networkx.Graph([(1, "1")]))


def test_pairs_with_counts_are_not_taken_for_triples(file):
    pairs = file(
        "isa.tsv", "cat\tpet\t5\npet\tanimal\t9\nanimal\tbeing\t2\ndog\tmammal\t3\nx\ty\t1\n"
    )
    with pytest.raises(InputError, match="hypernymy build"):
        load_index(pairs)
    assert list(load_index(pairs, columns=[1, 2]).roles) == ["edge"]
    assert list(load_index(file("ages.tsv", "ann\tage\t5\nbob\tage\t9\n")).roles) == ["age"]
