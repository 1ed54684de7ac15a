import bz2
import gzip
import io
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fcakg import InputError, hypernymy
from fcakg.graph import store

PAIRS = [('6" nail', "nail", 4), ("NA", "null", 3), ("café", "place", 1200), ("dog", "animal", 7)]
CLEAN = 'dog\tanimal\t5\n6" nail\tnail\t4\nNA\tnull\t3\ncafé\tplace\t1200\ndog\tanimal\t2\n'
COMMAS = CLEAN.replace("\t", ",")


@pytest.fixture
def build(tmp_path):
    def run(content, name="pairs.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(hypernymy.build(tmp_path / name, **options).pairs())

    return run


def moved(order):
    rows = (line.split("\t") for line in CLEAN.splitlines())
    return "".join("\t".join(row[column] for column in order) + "\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        COMMAS,
        CLEAN.replace("\t", " ; ").replace("1200", "1200,0"),
        "\ufeffHyponym\tHypernym\tCount\r\n" + CLEAN.replace("\n", "\r\n"),
        "Pairs of 2024\n\nword\tkind\tseen\n" + CLEAN,
        "frequency\tclass\tinstance\n" + moved([2, 1, 0]),
        "hyponym\thypernym\thits\n" + CLEAN,
        CLEAN.replace("\nNA", "\n\n \n\t\t\nNA").replace("1200", "1,200"),
        CLEAN.replace('6" nail', '"6"" nail"').replace("\t5", "\t5.0"),
        CLEAN.replace("\n", "\t\n"),
        CLEAN.replace("é", "e\u0301").replace(" ", "\xa0").replace("1200", "1.2E+03"),
        CLEAN.replace("\n", "\r\n", 1).rstrip(),
        "hyponym\thypernym\tcount\r\n" + CLEAN,
        "\r\n\nhyponym,hypernym,count\n" + COMMAS,
        '"Pairs\nof 2024"\n\n' + COMMAS,
        'hyponym,hypernym,"count\n(all)"\n' + COMMAS,
        COMMAS.replace("NA,", 'NA,  "').replace("null", 'null"'),
        COMMAS.replace("NA,", "NA,\t"),
        "0,1,2\n" + COMMAS.replace("\nNA", "\n\ufeffNA"),
        "word,kind,seen\n" + COMMAS.replace("\nNA", "\n\ufeffword,kind,seen\nNA"),
    ],
)
def test_files_as_people_save_them(build, content):
    assert build(content) == PAIRS


def test_compression_odd_names_and_stated_columns(build):
    assert build(gzip.compress(CLEAN.encode()), "it's [1]*.tsv.gz") == PAIRS
    assert build(bz2.compress(CLEAN.encode()), "pairs.tsv.bz2") == PAIRS
    assert build(moved([1, 2, 0, 2]), columns="hypernym,-,hyponym,count") == PAIRS
    assert build("word,kind\ndog,animal\n", header=True) == [("dog", "animal", 1)]
    assert build("child,parent\n", header=False) == [("child", "parent", 1)]
    assert build("1,2,3\n1,4,5\n") == [("1", "2", 3), ("1", "4", 5)]


@pytest.mark.parametrize("header", ["word,hypernym", "0,1", "child,parent\nchild,parent"])
def test_a_header_is_no_pair(build, header):
    assert build(f"{header}\ndog,animal\n") == [("dog", "animal", 1)]


@pytest.mark.parametrize("separator", "\t,")
@pytest.mark.parametrize("line", [1, 2, 601])
@pytest.mark.parametrize(
    ("row", "end"), [('"hot\ndog",food,5', "hyponym"), ('dog,"pet\n\nanimal",5', "hypernym")]
)
def test_a_quoted_line_break_in_a_term_is_refused(build, separator, line, row, end):
    content = "ox,animal,5\n" * (line - 1) + f"{row}\ncow,animal,5\nhen,bird,5\n"
    with pytest.raises(InputError, match=f"line {line}: the {end} runs over several lines"):
        build(content.replace(",", separator))


@pytest.mark.parametrize("separator", "\t,")
def test_a_quoted_line_break_elsewhere_is_harmless(build, separator):
    content = '"found\nin",hyponym,hypernym\n"a\nb",dog,animal\nc,cat,pet\n'
    assert build(content.replace(",", separator)) == [("cat", "pet", 1), ("dog", "animal", 1)]


def test_a_stray_quote_between_tabs_is_text(build):
    assert build('"weird\tword\n"big" hotel\thotel\n \n', header=False) == [
        ('"big" hotel', "hotel", 1),
        ('"weird', "word", 1),
    ]


terms = st.sampled_from(["a", "B", "é", "a b", "a,b", '"', "null", "#", "0", "\U0001f9a9", "\\"])


@settings(max_examples=10)
@given(st.lists(st.tuples(terms, terms, st.integers(0, 3), st.sampled_from(["p1", "p2;p3;"]))))
def test_filter_add_up_and_threshold(rows):
    rows = [*rows, ("a", "B", 3, "p3")]
    totals = Counter()
    for hyponym, hypernym, count, patterns in rows:
        totals[hyponym, hypernym] += count * ("p3" in patterns and hyponym != hypernym)
    expected = sorted((*pair, total) for pair, total in totals.items() if total >= 3)
    isa = hypernymy.build(rows, patterns=["P3"])
    assert list(isa.pairs()) == expected
    assert list(isa.terms) == sorted({term for row in expected for term in row[:2]})


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("cat,animal", "expected 3 cells, but this row has 2"),
        ("cat,animal,4,5", "expected 3 cells, but this row has 4"),
        (",animal,4", "the hyponym is missing"),
        ("cat, ,4", "the hypernym is missing"),
        ("cat,animal,many", "the count 'many' is not"),
        ("cat,animal,", "the count '' is not"),
        ("cat,animal,-4", "the count '-4' is not"),
        ("cat,animal,1.500", "the count '1.500' is not"),
        ('"cat,animal,4', "check the quotes"),
        ('"cat,animal,4\ncow",animal,4', "the hyponym runs over several lines"),
    ],
)
def test_a_malformed_row_is_named_by_its_line(build, row, cause):
    with pytest.raises(InputError, match=rf"pairs\.txt, line 602: {cause}"):
        build("dog,animal,5\n" * 600 + f"\n{row}\nox,animal,5\n")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "holds no pairs"),
        ("dog\ncat\n", {}, "line 1: expected a hyponym and a hypernym"),
        (b"caf\xe9,place\n", {}, "not UTF-8"),
        ("a,b,1,2\n", {}, "cannot tell what the columns hold"),
        (",b,5\n,c,5\n", {}, "cannot tell what the columns hold"),
        ("dog,is a,animal\ncat,is a,pet\n", {}, "cannot tell what the columns hold"),
        ("w1,w2,label\ndog,pet,True\ndog,cat,False\n", {}, "cannot tell what the columns hold"),
        ("a,b,N/A\nc,d,5\ne,f,5\n", {}, "line 1: the count 'N/A'"),
        ('"a\r\nb",c,5\r\nd,e,5\r\n', {}, "line 1: the hyponym runs over"),
        ("a,b,2\n", {}, "no pair reaches the minimum frequency 3; the highest is 2"),
        ("a,b,5\n", {"patterns": ["p1"]}, "no column of patterns"),
        ("a,b,5,p2\n", {"patterns": ["p1"]}, "no row has one of the patterns p1"),
        ("a,b\n", {"memory": "lots"}, "memory must be a size"),
        (gzip.compress(CLEAN.encode() * 9000)[:-40], {"name": "a.gz"}, "cannot be read"),
        (gzip.compress(CLEAN.encode() * 9000, 0).replace(b"5", b"6", 1), {"name": "a.gz"}, "CRC"),
        (bz2.compress(b"a,b,5\na,b,x\n"), {"name": "a.bz2"}, r"a\.bz2, line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(build, content, options, message):
    with pytest.raises(InputError, match=message):
        build(content, **options)


def test_a_folder_adds_up_and_the_notes_count_what_was_dropped(tmp_path):
    (tmp_path / "a.csv").write_text("dog,animal,2\ndog,dog,9\ncat,pet,1\n")
    (tmp_path / "b.tsv").write_text("dog\tanimal\t1\n")
    (tmp_path / "c.tsv").write_text("dog\tanimal\t4\n")
    isa = hypernymy.build(tmp_path)
    assert list(isa.pairs()) == [("dog", "animal", 7)]
    assert isa.notes[-2:] == (
        "dropped pairs below the minimum frequency 3: 1",
        "dropped pairs of a term with itself: 1",
    )


def test_the_top_patterns_come_from_a_table(build, tmp_path):
    table = tmp_path / "precision.csv"
    table.write_text("Pattern;ID;Precision\nsuch as;p5;0,58\nand other;p1;70 %\nlike;p8;0,2\n")
    assert hypernymy.top_patterns(table, 2) == ["p1", "p5"]
    rows = "a,x,p1\nb,x,p8\nc,x,p5\n"
    assert build(rows, patterns=table, top_patterns=2) == [("a", "x", 1), ("c", "x", 1)]
    with pytest.raises(InputError, match="say how many"):
        build(rows, patterns=table)
    with pytest.raises(InputError, match="has 3 patterns, not 20"):
        hypernymy.top_patterns(table, 20)
    table.write_text("p8\n")
    assert build(rows, patterns=table) == [("b", "x", 1)]


@pytest.mark.parametrize(
    "header", ["", "_id,instance,class,frequency,pidspread,pldspread,modifications\n"]
)
def test_webisadb_tuples_have_a_pair_for_each_modification(build, header):
    variants = (
        '[{"ipremod":"","ipostmod":"","cpremod":"","cpostmod":"","frequency":3.0,"pids":"p1;p2;"},'
        '{"ipremod":"hot","ipostmod":"","cpremod":"fast","cpostmod":"of a kind",'
        '"frequency":4.0,"pids":"p21;"}]'
    ).replace('"', '""')
    content = f'{header}7,dog,food,7,3,2,"{variants}"\n'
    assert build(content) == [("dog", "food", 3), ("hot dog", "fast food of a kind", 4)]
    assert build(content, patterns=["p2"]) == [("dog", "food", 3)]
    with pytest.raises(InputError, match=f"line {2 + bool(header)}: the modifications are not"):
        build(content + "8,cat,pet,7,3,2,[{\n")


def test_an_interrupted_build_leaves_the_old_store(tmp_path, monkeypatch):
    path = tmp_path / "isa.fcakg"
    hypernymy.build(PAIRS, store=path)

    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store, "_check_target", interrupt)
        hypernymy.build([("a", "b")], store=path)
    assert list(hypernymy.load(path).pairs()) == PAIRS
    assert list(tmp_path.iterdir()) == [path]


def test_hearst(hearst):
    assert list(vars(hearst.stats()).values())[:4] == [171_460, 294_610, 12_189, 145_274]


def test_webisadb_samples(data):
    folder = data / "lexical/webisa-samples"
    judged = hypernymy.build(folder / "webisa_1_sample_results.csv.gz", patterns=["p5"])
    assert judged.frequency("ford f150", "part") == 5
    assert judged.frequency("b1", "waveform") == 0
    assert hypernymy.build(folder / "raw_tuples_sample.csv").frequency("b1", "waveform") == 3


def test_standard_input_and_data_frames(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert list(hypernymy.build(Path("-")).pairs()) == PAIRS
    assert list(hypernymy.build(pytest.importorskip("pandas").DataFrame(PAIRS)).pairs()) == PAIRS


def test_rows_in_memory_go_by_the_names_of_their_columns():
    turned = [(count, upper, lower) for lower, upper, count in PAIRS]
    assert list(hypernymy.build(turned, columns="count,hypernym,hyponym").pairs()) == PAIRS
    frame = pytest.importorskip("pandas").DataFrame(turned, columns=["n", "Hypernym", "Hyponym"])
    assert list(hypernymy.build(frame).pairs()) == PAIRS
    frame.loc[1, "Hypernym"] = float("nan")
    with pytest.raises(InputError, match="the pairs, line 2: the hypernym is missing"):
        hypernymy.build(frame)


@pytest.mark.parametrize("source", [Counter({("a", "b"): 5}), [{"a": "b", "c": "d"}], [5], 5])
def test_other_things_are_not_taken_for_rows(source):
    with pytest.raises(InputError, match="expected files, or rows"):
        hypernymy.build(source)


INTERRUPTED = """
import pathlib, signal, sys, threading
from fcakg.tables.database import connected
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with connected(pathlib.Path(), "1GB") as database:
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        database.execute("CREATE TABLE t AS SELECT sum(hash(range)) FROM range(1e12::BIGINT)")
except KeyboardInterrupt:
    sys.exit(130)
"""


def test_ctrl_c_inside_duckdb_is_a_keyboard_interrupt(tmp_path):
    done = subprocess.run([sys.executable, "-c", INTERRUPTED], cwd=tmp_path, timeout=20)
    assert done.returncode == 130
