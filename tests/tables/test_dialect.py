import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fcakg.errors import InputError
from fcakg.tables import reading
from fcakg.tables.dialect import dialect_of, records
from fcakg.tables.schema import Choices, Schema

ROWS = [["", "a", "b"], ["g", "X", ""], ["h", "", "X"]]


def rows_of(path):
    columns = reading.read_table(path, Choices(Schema(), header=False)).columns
    return [list(row) for row in zip(*(column.cells() for column in columns), strict=True)]


def saved(folder, text):
    path = folder / "table.csv"
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\ng,X,\nh,,X",
        "\ufeff;a;b\r\ng;X;\r\nh;;X\r\n",
        "\ta\tb\rg\tX\t\rh\t\tX\r",
        "|a|b\ng|X|\nh||X\n",
        "sep=;\n;a;b\ng;X;\nh;;X\n",
        "Animals\n,a,b\ng,X,\nh,,X\n",
        "Animals,,\n,,\n,a,b\ng,X,\n,,\n\nh,,X\n",
        "Animals\nExported on 3 March, 2024\n\n,a,b\ng,X,\nh,,X\n",
        "# animals, by hand\n,a,b\ng,X,\nh,,X\n",
        ",a,b,,\ng,X,,,\nh,,X,,\n",
        ",,a,b\n,g,X,\n,h,,X\n",
        '"", "a", "b"\n g , X ,\nh,, X\n',
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(text, tmp_path):
    assert rows_of(saved(tmp_path, text)) == ROWS


def test_decimal_commas_do_not_split(tmp_path):
    assert rows_of(saved(tmp_path, "a;1,5\nb;2,5\n")) == [["a", "1,5"], ["b", "2,5"]]


def test_a_stray_quote_in_a_tab_separated_file_is_text(tmp_path):
    path = saved(tmp_path, '"Low" (album)\t"a ""b"""\n"open\t12"\nc\td\n')
    assert rows_of(path) == [['"Low" (album)', 'a "b"'], ['"open', '12"'], ["c", "d"]]


def test_a_quoted_line_break_in_a_tab_separated_file(tmp_path):
    text = '"a\n\n""b"""\t"c\r\nd"\ne\t"open\n"big" f\t12"\ng\t"open\n'
    rows = [(1, ['a\n\n"b"', "c\r\nd"]), (5, ["e", '"open']), (6, ['"big" f', '12"'])]
    assert list(records(dialect_of(saved(tmp_path, text)).batches())) == [
        *rows,
        (7, ["g", '"open']),
    ]


def test_lines_count_titles_gaps_and_broken_cells(tmp_path):
    path = saved(tmp_path, 'Title\n\na;b\n"c\nd";e\n\nf;g\n')
    assert dialect_of(path).separator == ";"
    assert list(records(dialect_of(path).batches()))[1:] == [
        (3, ["a", "b"]),
        (4, ["c\nd", "e"]),
        (7, ["f", "g"]),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\ng,X,\n\nh,X\n", "line 4: this row has 2 cells, but line 1 has 3"),
        (",a,b\ng,X,,X\nh,,X\n", "line 2: this row has 4 cells"),
        (',a,b\ng,X,\n"h,,X\ni,,\n', "line 3: check the quotes"),
    ],
)
def test_faults_name_their_line(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        rows_of(saved(tmp_path, text))


cells = st.text('ab ,;"\n', min_size=1).map(lambda cell: f"x{cell}x")


@given(st.lists(st.lists(cells, min_size=3, max_size=3), max_size=5), st.sampled_from(",;|\t"))
def test_what_the_csv_module_writes_comes_back(tmp_path_factory, rows, separator):
    rows = [["a", "b", "c"], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    assert rows_of(saved(tmp_path_factory.mktemp("t"), text.getvalue())) == rows


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "row",
    ["c,d", '"c,""",d', 'c, "d"', '"c\nc",d', "", " c ,", ",", 'c"c,d', "c", "c,d,e", "a,b\r"],
)
def test_duckdb_reads_a_large_file_as_python_does(tmp_path, monkeypatch, separator, row):
    path = saved(tmp_path, f"Title\n\na,b\ne,f\n{row}\ne,b".replace(",", separator))

    def read():
        try:
            columns = reading.read_table(path, Choices(Schema(), header=True)).columns
        except InputError as error:
            return str(error)
        return [(column.values, column.cells(), column.lines.tolist()) for column in columns]

    expected = read()
    monkeypatch.setattr(reading, "_LARGE_BYTES", 0)
    assert read() == expected
