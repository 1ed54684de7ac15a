import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fcakg import Context, FcakgError, InputError
from tests.fca import rule_oracle as oracle

BIRDS = Context.from_dict({"duck": ["flies", "swims"], "owl": ["flies"], "cat": []})
CXT = "B\n\n3\n2\n\nduck\nowl\ncat\nflies\nswims\nXX\nX.\n..\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


@pytest.fixture(scope="module")
def read(folder):
    def read(name, text, **options):
        content = text.encode()
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return Context.read(folder / name, **options)

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cxt", CXT),
        ("a.CTX.gz", "\ufeff" + CXT.replace("\n", " \r\n") + "\r\n"),
        ("a.cxt", CXT.replace("B\n", "B\nBirds", 1).replace("X", "x")),
        ("a.cxt", CXT.replace("B\n", "B\n2024", 1)),
        ("a.cxt", CXT.replace("\n\n", "\n")),
        ("a.csv", ",flies,swims\nduck,X,x\nowl,X,\ncat,,\n"),
        ("a.csv", "Birds;;\n;;\nanimal;flies;swims\nduck;1;1\nowl;1;0\n\ncat;0;0\n"),
        ("a.tsv", "name\tflies\tswims\nduck\tTRUE\tTrue\nowl\ttrue\tFalse\ncat\tFALSE\t\n"),
        ("a.txt", "kind,flies,swims\nduck,yes,Y\nowl,Yes,n\ncat,no,N\n"),
        ("a.csv", '"flies","swims"\n"duck",TRUE,TRUE\n"owl",TRUE,FALSE\n"cat",FALSE,FALSE\n'),
        ("a.csv", "flies,,who,swims\nX,,duck,X\nX,,owl,\n,,cat,\n"),
        ("a.csv", ",flies,swims\nduck,1,1\nowl,1,0\ncat,0,0\nTotal,2,1\n"),
        ("a.csv", ",flies,swims\nduck,X,X\nowl,X,\ncat,,\nSum,2,1\n"),
        ("a.csv", "duck,flies\nduck,swims\nowl,flies\ncat,\nTotal,3\n"),
        ("a.csv", "duck,flies\nduck,swims\nowl,flies\nowl,flies\ncat,\n"),
        ("a.csv", "Attribute,Object\nflies,duck\nswims,duck\nflies,owl\n,cat\n"),
        ("a.csv", ";flies;swims\nduck;1,00;1.0E+00\nowl;1,00;0.0E+00\ncat;0,00;0.0E+00\n"),
        ("a.csv", "Animal;Feature\nduck;flies\nduck;swims\nowl;flies\ncat;\n"),
    ],
)
def test_one_context_in_many_spellings(read, name, text):
    assert read(name, text) == BIRDS


@pytest.mark.parametrize(
    "text", ["3 10\n10\n", "\ufeff10 3 3 \r\n10", "# baskets\n3\t10\n@x y\n010\n", "3,10\r10"]
)
def test_fimi(read, text):
    assert read("a.dat", text) == Context.from_dict({1: [3, 10], 2: [10]})


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,0,0\n0,1,1\n", {}, {1: [1], 2: [2, 3]}),
        ("a,b,c\n1,0,0\n0,1,1\n", {}, {1: "a", 2: ["b", "c"]}),
        ("g,X,\nh,X,X\n", {}, {"g": [2], "h": [2, 3]}),
        (",0,1\n0,1,0\n1,0,1\n", {}, {0: [0], 1: [1]}),
        ("who,1,2\ng,X,\nh,,X\n", {}, {"g": [1], "h": [2]}),
        ("who,2019,2020\ng,1,0\nh,0,1\n", {}, {"g": [2019], "h": [2020]}),
        ("who,flies\ng,X\nh,\n", {}, {"g": "flies", "h": []}),
        ("1,1\n2,0\n2,1\n", {}, {1: [1], 2: [0, 1]}),
        ("who,what\n1,7\n2,7\n", {}, {1: [7], 2: [7]}),
        ("who,what\ng,a\ng,b\n", {"header": True}, {"g": ["a", "b"]}),
        ("who,what\ng,a\nh,a\n", {"format": "table"}, {"g": "what=a", "h": "what=a"}),
        ("a,who\nX,g\n,h\n", {"names": "who"}, {"g": "a", "h": []}),
        ("who,flies\ng,X\nh,X\nTotal,2\n", {}, {"g": "flies", "h": "flies"}),
        ("g,1,0\nh,1,1\nTotal,2,1\n", {}, {"g": [2], "h": [2, 3]}),
        (",a,b\nmax,1,1\nmin,0,1\nsum,1,0\n", {}, {"max": ["a", "b"], "min": "b", "sum": "a"}),
        ("g h,a\ng\xa0h,b\n", {}, {"g h": ["a", "b"]}),
        ("1.000e+00,0.000e+00,0.000e+00\n0e+00,1e+00,1e+00\n", {}, {1: [1], 2: [2, 3]}),
        ("é,a\ne\u0301,b\n", {}, {"é": ["a", "b"]}),
        ("a,e\u0301\nX,o\u0308\n,h\n", {"names": "e\u0301"}, {"ö": "a", "h": []}),
        ("id,é\ng,o\u0308\n", {"scales": {"e\u0301": "ordinal:o\u0308"}}, {"g": "é≥o\u0308"}),
        ("g a\nh a\n", {"separator": " "}, {"g": "a", "h": "a"}),
    ],
)
def test_layouts(read, text, options, expected):
    assert read("a.csv", text, **options) == Context.from_dict(expected)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.cxt", CXT.replace("cat", "duck"), "line 8: the object 'duck' already occurs on line 6"),
        ("a.cxt", CXT.replace("swims", "flies"), "line 10: the attribute 'flies'"),
        ("a.cxt", CXT.replace("X.", "X"), "line 12: this row has 1 cell, but the file declares 2"),
        ("a.cxt", CXT.replace("X.", "X?"), "line 12: a row holds X and . only"),
        ("a.cxt", CXT[:-3], "line 12: 3 objects and 2 attributes need 8 lines"),
        ("a.cxt", CXT.replace("3", "99999999999"), "check the counts"),
        ("a.cxt", "", "line 1: a Burmeister file starts"),
        ("a.csv", "Title\n,a,a\ng,X,\n", "the column 'a' already occurs"),
        ("a.csv", ",a,b\ng,X,\nh,X\n", "line 3: this row has 2 cells"),
        ("a.csv", ",a,b\ng,X,\nh,,X\ni,Z,\n", "line 4: column 'a': 'Z' is neither"),
        ("a.csv", "who,what\ng,a\ng,b\nh,a\n", "line 1: .* may be a header or data"),
        ("a.csv", ",a,b\ng,X,\nh,X,X\nTotal,7,3\n", "line 4: the last row, 'Total', looks like"),
        ("a.csv", "\n\n", "empty"),
        ("a.dat", "1 2\n\n3 -4\n", "line 3: .* '-4' is not one"),
        ("a.dat", "1\n" + "9" * 30, "line 2"),
        ("a.xlsx", "PK", "cannot be read as a workbook"),
    ],
)
def test_faults_name_file_line_and_cause(read, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(name, text)


names = st.text('a1X";,|=+-é #', min_size=1, max_size=4).map(str.strip).filter(bool)


@settings(max_examples=150)
@given(oracle.tables(4, 4), st.data(), st.sampled_from(["a.cxt", "a.csv", "a.tsv.gz"]))
def test_what_is_written_reads_back(folder, table, data, name):
    plain = oracle.named(*table)
    sides = [data.draw(st.lists(names, min_size=n, max_size=n, unique=True)) for n in plain.shape]
    context = Context(*sides, plain.rows)
    context.write(folder / name)
    assert Context.read(folder / name) == context
    context.write(folder / "pairs.csv", "pairs")
    pairs = Context.read(folder / "pairs.csv")
    assert (pairs.shape, set(pairs.to_pairs())) == (context.shape, set(context.to_pairs()))


def test_writing_fimi(tmp_path):
    BIRDS.write(tmp_path / "a.dat")
    assert (tmp_path / "a.dat").read_text() == "1 2\n1\n\n"
    assert (Context.read(tmp_path / "a.dat").to_array() == BIRDS.to_array()).all()


def test_written_names_are_not_formulas(tmp_path):
    Context.from_dict({"=1+1": "@a"}).write(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "object,'@a\n'=1+1,X\n"


pieces = ["B\n", "\n", "\r", ",", ";", "\t", " ", '"', "X", ".", "0", "1", "2", "a", "?", "\0", "²"]
pieces += ["1,5", "1e999", "2020-01-01", "1/2/2020", "sep=", "#", "-"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(pieces), max_size=25), st.sampled_from(["a.cxt", "a.csv", "a.dat"]))
def test_only_our_own_errors_come_out(read, text, name):
    with suppress(FcakgError):
        context = read(name, "".join(text))
        assert context.to_array().shape == context.shape


@pytest.mark.parametrize("format", ["cxt", "table", "pairs"])
@pytest.mark.parametrize("twins", [("a b", "a\xa0b"), ("\xe9", "e\u0301")])
def test_names_that_differ_only_in_unicode_form_read_back_apart(tmp_path, format, twins):
    context = Context.from_dict({twins[0]: "x", twins[1]: "y"})
    for written in context, context.transpose():
        written.write(tmp_path / "a.txt", format)
        assert Context.read(tmp_path / "a.txt", format) == written
