import pandas as pd
import pytest

from fcakg import Context, InputError
from fcakg.fca.scaling import Scale


def extents(context):
    return {name: "".join(context.extent(name)) for name in context.attributes}


@pytest.fixture
def scaled(tmp_path):
    """Scale one column `v`, whose objects are named a, b, c and so on."""

    def scaled(cells, scale=None):
        rows = [f"{name};{cell}" for name, cell in zip("abcdefgh", cells.split("|"), strict=False)]
        (tmp_path / "a.csv").write_text("\n".join([";v", *rows]))
        return extents(Context.read(tmp_path / "a.csv", scales=scale and {"v": scale}))

    return scaled


@pytest.mark.parametrize(
    ("cells", "scale", "expected"),
    [
        ("red|blue||?|red|NA", None, {"v=blue": "b", "v=red": "ae"}),
        ("DE|NA|?", None, {"v=DE": "a", "v=NA": "b"}),
        ("mWh|MWh", None, {"v=MWh": "b", "v=mWh": "a"}),
        ("y|n|?", None, {"v=n": "b", "v=y": "a"}),
        ("y|n|?", "boolean", {"v": "a"}),
        ("F|F", None, {"v=F": "ab"}),
        ("10|9|9.0|NA", None, {"v=9": "bc", "v=10": "a"}),
        ("007|008|010", None, {"v=007": "a", "v=008": "b", "v=010": "c"}),
        ("2|30|4|", None, {"v<4": "a", "v<30": "ac", "v≥4": "bc", "v≥30": "b"}),
        ("2|30|4|n/a", "ordinal", {"v≥2": "abc", "v≥4": "bc", "v≥30": "b"}),
        ("2|30|4", "ordinal:4,10", {"v≥4": "bc", "v≥10": "b"}),
        ("2|30|4|10", Scale("binned", [10, 3]), {"v<3": "a", "3≤v<10": "c", "v≥10": "bd"}),
        ("1|2|3|4|5|6", "binned/3", {"v<3": "ab", "3≤v<5": "cd", "v≥5": "ef"}),
        ("0|0|0|0|0|7|9", "binned/2", {"v<7": "abcde", "v≥7": "fg"}),
        ("M|S|?|L", "ordinal:S,M,L", {"v≥S": "abd", "v≥M": "ad", "v≥L": "d"}),
        ("M|S|L", "interordinal:S,M,L", {"v<M": "b", "v<L": "ab", "v≥M": "ac", "v≥L": "c"}),
        ("1|2|more", "ordinal:1,2,more", {"v≥1": "abc", "v≥2": "bc", "v≥more": "c"}),
        ("1,5|1.000,25|3", "ordinal", {"v≥1.5": "abc", "v≥3": "bc", "v≥1000.25": "b"}),
        ("1,500.5|3", "ordinal", {"v≥3": "ab", "v≥1500.5": "a"}),
        ("1,500|2,500", "nominal", {"v=1,500": "a", "v=2,500": "b"}),
        ("2020-03-01|2019-12-31", "ordinal:2020-01-01", {"v≥2020-01-01": "a"}),
        ("1.3.2020|2.1.2020", "ordinal", {"v≥2020-01-02": "ab", "v≥2020-03-01": "a"}),
        ("3/1/2020|1/20/2020", "ordinal", {"v≥2020-01-20": "ab", "v≥2020-03-01": "a"}),
        ("red|Red |red|Aa|aa", None, {"v=Aa": "d", "v=aa": "e", "v=red": "abc"}),
        ("caf\u00e9|cafe\u0301", None, {"v=café": "ab"}),
        ("1 500|７|−2|#DIV/0!", "ordinal", {"v≥-2": "abc", "v≥7": "ab", "v≥1500": "a"}),
        ("1|ınf", None, {"v=1": "a", "v=ınf": "b"}),
        ("Mar 1, 2020|2-Jan-2020", "ordinal", {"v≥2020-01-02": "ab", "v≥2020-03-01": "a"}),
        ("a|b", "drop", {}),
    ],
)
def test_scales(scaled, cells, scale, expected):
    assert list(scaled(cells, scale).items()) == list(expected.items())


@pytest.mark.parametrize(
    ("cells", "scale", "message"),
    [
        ("S|M", "ordinal", "line 2: column 'v': .* give their order"),
        ("S|XL", "ordinal:S,M", "line 3: column 'v': 'XL' is not among"),
        ("1|2", "binned:low", "'low' is not a number"),
        ("3|1,500|2,500", None, "line 3: .* decimal mark"),
        ("1/2/2020|3/4/2020", None, "day and month"),
        ("780|1.650|2.100", None, "line 3: .* decimal mark"),
        ("1|2|3|4|5|6|about 7", None, "line 8: .* among numbers"),
        ("2020-01-31|43862|2020-02-02", None, "line 3: .* serial number"),
        ("1.1.2020|2.1.2020|3.1.2020|soon|1.1.2020|2.1.2020|3.1.2020", None, "line 5: .* dates"),
        ("y|maybe", "boolean", "line 3: .* not a truth value"),
        ("1|2", "linear", "one of boolean, nominal"),
        ("1|2", "binned/0", "1 or more"),
        ("1|2", "nominal/2", "takes no levels"),
    ],
)
def test_faults(scaled, cells, scale, message):
    with pytest.raises(InputError, match=message):
        scaled(cells, scale)


def test_dataframe_types_choose_the_scales():
    frame = pd.DataFrame(
        {
            "ok": pd.array([True, None, False], "boolean"),
            "size": pd.Categorical(["L", "S", None], ["S", "L"], ordered=True),
            "kg": [1.5, float("nan"), 2.0],
            "born": pd.to_datetime(["2020-01-01", None, "2020-01-01"]),
            7: ["u", None, "u"],
        },
        index=list("abc"),
    )
    assert extents(Context.from_dataframe(frame)) == {
        "ok": "a",
        "size≥S": "ab",
        "size≥L": "a",
        "kg=1.5": "a",
        "kg=2": "c",
        "born=2020-01-01": "ac",
        "7=u": "ac",
    }
    assert Context.from_dataframe(frame, {"*": "drop", 7: "nominal"}).attributes == ("7=u",)
    with pytest.raises(InputError, match="did you mean 'size'"):
        Context.from_dataframe(frame, {"sizes": "drop"})


@pytest.mark.parametrize(
    ("formatted", "plain"),
    [
        ("$1,200.50|($45.00)|-$3.00|$7.00|n/a", "1200.5|-45|-3|7|"),
        ("1.200,50\u00a0€|900,00 €|-3,00 €|1\u202f000,00 €", "1200.5|900|-3|1000"),
        ("12%|7.5%|100%|#DIV/0!", "12|7.5|100|"),
        (
            "4/13/2021 9:05|4/13/2021 1:15 PM|4/14/2021 12:00 AM",
            "2021-04-13 09:05|2021-04-13 13:15|2021-04-14",
        ),
    ],
)
def test_a_spreadsheets_number_formats_change_nothing(scaled, formatted, plain):
    assert scaled(formatted) == scaled(plain)


def test_amounts_in_several_currencies_are_not_compared(scaled):
    assert scaled("$1|€2|£3") == {"v=$1": "a", "v=£3": "c", "v=€2": "b"}


def test_dates_without_a_century_are_refused(scaled):
    with pytest.raises(InputError, match="century"):
        scaled("4/13/21|5/1/99|1/1/05")


def test_levels_as_users_give_them(scaled):
    assert scaled("Low|HIGH", "ordinal:low,high") == {"v≥low": "ab", "v≥high": "b"}
    assert scaled("1|5", Scale("ordinal", pd.Series([3]))) == {"v≥3": "b"}
    assert Context.from_dataframe(pd.DataFrame({"v": [1, 2, 3]}), "nominal").shape == (3, 3)
    with pytest.raises(InputError, match="not a number"):
        scaled("1|5", "binned:nan")


def test_one_word_among_small_numbers_is_a_typing_error(scaled):
    with pytest.raises(InputError, match="'about 2' stands among numbers"):
        scaled("1|2|3|about 2|1|2|3|1")
    assert "v=more" in scaled("1|2|3|more|1|2|3|more")
