"""Every reader gets each sample, and all must find the same rows in it."""

import gzip
import re
import sqlite3

import duckdb
import openpyxl
import pytest

from fcakg import Context, InputError, hypernymy
from fcakg.analogy import read_quadruples
from fcakg.graph.readers.lists import listed_entities
from fcakg.hypernymy.polysemy.truth import _entries
from tests.graph.helpers import edges
from tests.graphs import index_from, load_index

PAIRS = [("fir", "tree"), ("hen", "bird"), ("owl", "bird"), ("trout", "fish")]


def graph_pairs(path, **options):
    return [tuple(edge.split(" edge ")) for edge in edges(load_index(path, **options))]


def context_pairs(path, **options):
    return sorted(Context.read(path, **options).to_pairs())


def isa_pairs(path, **options):
    return [pair[:2] for pair in hypernymy.build(path, **options).pairs()]


def listed(path):
    return listed_entities(path, index_from([(a, "r", b) for a, b in PAIRS]).names)


def quadruples(path):
    return [tuple(item.label for item in row.items) for row in read_quadruples(path)]


SENSES = [("bass", 3), ("fir", 1), ("crane", 2)]
QUADRUPLES = [PAIRS[0] + PAIRS[1], PAIRS[2] + PAIRS[3]]
#: Each reader, with a header and rows for it, and what it must find.
READERS = {
    "graph": (graph_pairs, "source target", PAIRS, PAIRS),
    "context": (context_pairs, "source target", PAIRS, PAIRS),
    "is-a": (isa_pairs, "source target", PAIRS, PAIRS),
    "list": (listed, "item kind", PAIRS, [name for name, _ in PAIRS]),
    "labels": (lambda path: list(_entries(path)), "term senses", SENSES, SENSES),
    "quadruples": (quadruples, "child1 parent1 child2 parent2", QUADRUPLES, QUADRUPLES),
}
readers = pytest.mark.parametrize("reader", READERS)
pair_readers = pytest.mark.parametrize("read", [graph_pairs, context_pairs, isa_pairs])


def text(rows, separator=",", end="\n", cell="{}"):
    return "".join(separator.join(map(cell.format, row)) + end for row in rows)


def workbook(path, rows):
    book = openpyxl.Workbook()
    for row in [["A title"], [], *rows]:
        book.active.append(row)
    book.save(path)


def filled(connection, rows):
    kinds = ["INTEGER" if isinstance(cell, int) else "TEXT" for cell in rows[1]]
    connection.execute(f"CREATE TABLE t ({', '.join(map('{} {}'.format, rows[0], kinds))})")
    connection.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(kinds))})", rows[1:])
    connection.commit()
    return connection


TEXTS = {
    "plain": text,
    "tabs": lambda rows: text(rows, "\t"),
    "semicolons": lambda rows: "\ufeff" + text(rows, ";", "\r\n"),
    "bars": lambda rows: text(rows, " | "),
    "quoted": lambda rows: text(rows, cell='"{}"'),
    "title": lambda rows: "Living things\n\n" + text(rows),
    "gaps": lambda rows: text(rows, end="\n\n,\n"),
    "margins": lambda rows: text([["", *row, ""] for row in rows]),
    "capitals": lambda rows: text([map(str.upper, rows[0]), *rows[1:]]),
    "joined": lambda rows: text([*rows[:2], rows[0], *rows[2:]]),
}
FILES = {
    "a.csv.gz": lambda path, rows: path.write_bytes(gzip.compress(text(rows).encode())),
    "a.xlsx": workbook,
    "a.sqlite": lambda path, rows: filled(sqlite3.connect(path), rows).close(),
    "a.duckdb": lambda path, rows: filled(duckdb.connect(path), rows).close(),
    "a.parquet": lambda path, rows: filled(duckdb.connect(), rows).execute(f"COPY t TO '{path}'"),
}


def saved(folder, content):
    (folder / "a.csv").write_bytes(content.encode())
    return folder / "a.csv"


@readers
@pytest.mark.parametrize("way", TEXTS)
def test_however_the_text_is_saved(tmp_path, reader, way):
    read, header, rows, expected = READERS[reader]
    assert read(saved(tmp_path, TEXTS[way]([header.split(), *rows]))) == expected


@readers
@pytest.mark.parametrize("name", FILES)
def test_whatever_file_holds_the_table(tmp_path, reader, name):
    read, header, rows, expected = READERS[reader]
    FILES[name](tmp_path / name, [header.split(), *rows])
    assert read(tmp_path / name) == expected


@pair_readers
@pytest.mark.parametrize("header", ["child,parent", "From,To", "head,tail", "0,1", "V1,V2"])
def test_a_header_is_a_header_to_all(tmp_path, read, header):
    assert read(saved(tmp_path, f"{header}\n{text(PAIRS)}")) == PAIRS


@pair_readers
def test_a_first_row_like_the_others_is_data_to_all(tmp_path, read):
    assert read(saved(tmp_path, text(PAIRS[1:]))) == PAIRS[1:]


@pair_readers
def test_a_first_row_that_may_be_either_is_refused_until_the_option_tells(tmp_path, read):
    path = saved(tmp_path, text(PAIRS))
    with pytest.raises(InputError, match=r'may be a header.*`columns="no-header"`'):
        read(path)
    assert read(path, columns="no-header") == PAIRS
    assert read(path, columns=["fir", "tree"]) == PAIRS[1:]


@pair_readers
@pytest.mark.parametrize(
    "columns",
    ["lower=source,upper=target,note=skip", {"a.lower": "source", 1: "target", "*": "skip"}],
)
def test_one_option_says_what_columns_mean(tmp_path, read, columns):
    rows = [("upper", "note", "lower"), *((b, "seen", a) for a, b in PAIRS)]
    assert read(saved(tmp_path, text(rows)), columns=columns) == PAIRS


@pair_readers
def test_an_option_that_fits_nothing_is_refused(tmp_path, read):
    path = saved(tmp_path, "source,target\n" + text(PAIRS))
    with pytest.raises(InputError, match="unknown column 'sorce'; did you mean 'source'"):
        read(path, columns="sorce=source")
    with pytest.raises(InputError, match="unknown meaning 'sorce'"):
        read(path, columns="source=sorce")


@pytest.mark.parametrize("reader", ["graph", "context", "is-a", "quadruples"])
@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ('<?xml version="1.0"?>\n<a>b,c</a>\n', "XML"),
        ("<zoo><cat>a,b</cat></zoo>\n", "XML"),
        ('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]\n', "JSON"),
        ("format-version: 1.2\n\n[Term]\nid: X:1\n", "OBO"),
        ("Birds such as owls, hens and rooks lay eggs.\nMost of them fly, but not all.\n", "prose"),
    ],
)
def test_what_is_no_table_is_never_read_as_one(tmp_path, reader, content, kind):
    with pytest.raises(InputError, match=kind):
        READERS[reader][0](saved(tmp_path, content))


@pytest.mark.parametrize("reader", ["list", "labels", "quadruples"])
def test_readers_without_notes_or_options_log_and_name_none(tmp_path, caplog, reader):
    read, header, rows, expected = READERS[reader]
    rows = [[*header.split(), "remark"], *([*row, "seen"] for row in rows)]
    assert read(saved(tmp_path, TEXTS["title"](rows))) == expected
    assert "left out the title" in caplog.text
    assert reader == "quadruples" or re.search("left out the columns .*remark", caplog.text)
    connection = filled(sqlite3.connect(tmp_path / "a.db"), rows)
    connection.execute("CREATE TABLE other (a)")
    connection.close()
    with pytest.raises(InputError, match="holds the tables other, t; save only the table"):
        read(tmp_path / "a.db")


@pair_readers
@pytest.mark.parametrize("rows", ["name,kg\nfir,3,a\nowl,4,b\n", "x,y\nfir,3,a,c\nowl,4,b,c\n"])
def test_a_header_that_is_too_short_shifts_no_column(tmp_path, read, rows):
    with pytest.raises(InputError, match=r"line 1: this row has 2 cells.*a heading"):
        read(saved(tmp_path, rows))


WEIGHTS = "fox,6,70\nowl,2,40\nrat,1,20\n"


@pytest.mark.parametrize("read", [lambda path: edges(load_index(path)), context_pairs])
def test_rows_around_the_data_are_no_data(tmp_path, read):
    plain = read(saved(tmp_path, "name,mass,length\n" + WEIGHTS))
    for rows in [
        ",kg,cm\n" + WEIGHTS,
        ",-,cm\n" + WEIGHTS,
        "---,---,---\n" + WEIGHTS,
        WEIGHTS + "Total,9,130\n,,\n* roughly,,\nSource: a book,,\n",
    ]:
        assert read(saved(tmp_path, "name,mass,length\n" + rows)) == plain
    with pytest.raises(InputError, match="line 6: a second table"):
        read(saved(tmp_path, f"name,mass,length\n{WEIGHTS}\ntown,people,km\nUlm,120,7\n"))
