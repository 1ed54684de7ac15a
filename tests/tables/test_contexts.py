"""Baskets, lists in cells, long tables and the notes of contexts."""

import pandas
import pytest

from fcakg import Context, InputError
from tests.graph.helpers import written

BASKETS = [["egg"], ["ham", "egg", "oil"], ["oil", "ham"], ["egg", "fig", "ham", "oil"]]


@pytest.fixture
def read(tmp_path):
    return lambda text, name="a.csv", **options: Context.read(
        written(tmp_path, name, text), **options
    )


def intents(context):
    return [sorted(context.intent(name)) for name in context.objects]


def lines(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


PADDED = [[*row, "", "", ""][:4] for row in BASKETS]


@pytest.mark.parametrize(
    "text",
    [
        lines(BASKETS),
        lines(BASKETS, " "),
        lines(PADDED, ";"),
        "Item 1,Item 2,Item 3,Item 4\n" + lines(PADDED),
        "0,1,2,3\n" + lines(PADDED),
        "Monday's sales\n\n" + lines(BASKETS),
        lines([f"T{at}", *row] for at, row in enumerate(BASKETS)),
        lines([str(len(row)), *row] for row in BASKETS),
        "@CONVERTED_FROM_TEXT\n@ITEM=1=egg\n@ITEM=2=ham\n"
        "@ITEM=3=oil\n@ITEM=4=fig\n1\n1 2 3\n2 3\n1 2 3 4",
        "id,items\n" + lines([f"T{at}", "|".join(row)] for at, row in enumerate(BASKETS)),
        "id,items\n" + lines([f"T{at}", f'"{row}"'] for at, row in enumerate(BASKETS)),
        "id,items\n" + lines([f"T{at}", f'"{", ".join(row)}"'] for at, row in enumerate(BASKETS)),
    ],
)
def test_baskets_however_they_are_saved(read, text):
    assert intents(read(text)) == list(map(sorted, BASKETS))


def test_baskets_from_a_padded_frame():
    rows = pandas.DataFrame([dict(enumerate(basket)) for basket in BASKETS]).to_numpy().tolist()
    assert intents(Context.from_dict(dict(enumerate(rows)))) == list(map(sorted, BASKETS))


def test_a_table_whose_columns_share_values_is_no_basket(read):
    context = read("who,first,second\nAl,fire,ice\nBo,ice,\nCy,rock,fire\n")
    assert context.intent("Al") == ("first=fire", "second=ice")


def test_a_long_table(read):
    context = read("day,bill,dish\n1,7,soup\n1,7,tea\n2,8,tea\n", columns="bill,dish")
    assert context == Context.from_dict({7: ["soup", "tea"], 8: "tea"})
    assert "day: left out" in context.notes[0]


def test_lists_beside_other_columns_do_not_exclude_each_other(read):
    context = read("name,kg,diet\nfox,6,mice;eggs\nrat,1,eggs\nowl,2,mice\n")
    assert context.extent(["diet=mice", "diet=eggs"]) == ("fox",)
    assert "⊥" not in str(context.lattice()).split("fox")[0]


def test_identifiers_are_left_out_unless_asked_for(read):
    text = "name,mail,team\n" + "".join(f"n{i},{i}@example.org,t{i % 2}\n" for i in range(30))
    assert read(text).attributes == ("team=t0", "team=t1")
    assert "mail: left out: identifiers" in read(text).notes[1]
    assert read(text, columns="mail=text").shape == read(text, scales="nominal").shape == (30, 32)


def test_a_stray_cell_is_named_and_the_option_leaves_it_out(read):
    text = "name,kg\na,1.5\nb,2.5\nc,~3\nd,4.5\n"
    with pytest.raises(InputError, match=r"line 4: .*'~3' stands among numbers.*kg=number"):
        read(text)
    context = read(text, columns="kg=number")
    assert context.intent("c") == () and "left out: '~3'" in context.notes[-1]


def test_rows_with_one_name_stay_apart(read):
    context = read("name,a,b\ng,X,\ng,,X\nh,X,X\n")
    assert tuple(context.objects) == ("g (row 1)", "g (row 2)", "h")


def test_a_last_row_like_the_others_is_data(read):
    text = "name,a,b\nEni,1,0\nOMV,0,1\nTotal,1,1\n"
    assert (read(text).shape, read(text, columns="totals").shape) == ((3, 2), (2, 2))


def test_a_comment_after_the_counts_of_a_burmeister_file(read):
    context = read("B\n\n1\n2\nour pets\ndog\nbarks\nflies\nX.\n", "a.cxt")
    assert context.to_pairs() == [("dog", "barks")] and "comment on line 5" in context.notes[0]


CEX = """<?xml version="1.0" encoding="UTF-8"?><ConceptualSystem><Contexts><Context>
<Attributes><Attribute Identifier="4"><Name>wet</Name></Attribute>
<Attribute Identifier="2"><Name>hot &amp; dry</Name></Attribute></Attributes>
<Objects><Object><Name>sand</Name><Intent><HasAttribute AttributeIdentifier="2"/></Intent></Object>
<Object><Name>air</Name><Intent/></Object></Objects></Context></Contexts></ConceptualSystem>"""


def test_conexp(read):
    expected = Context.from_dict({"sand": "hot & dry", "air": []}, ["wet"])
    assert read(CEX, "a.cex") == read(CEX, "a.xml") == expected
    with pytest.raises(InputError, match="not valid XML"):
        read(CEX[:-9], "a.cex")
    with pytest.raises(InputError, match="not declared"):
        read(CEX.replace('Identifier="2"/', 'Identifier="3"/'), "a.cex")


def test_names_beside_counts_are_scaled(read):
    assert read("name,legs\nant,6\ncat,4\nhen,2\n").intent("ant") == ("legs≥4", "legs≥6")


def test_a_long_cell_is_cut_short_in_print(read):
    context = read(f"name,text,n\na,{'x' * 9000},1\nb,y,0\n")
    assert len(str(context.lattice())) + len(str(context.implications())) < 5000
