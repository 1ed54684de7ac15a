from collections import Counter

import pytest

from fcakg import InputError
from fcakg.analogy import Item, Quadruple, dataset, read_quadruples
from fcakg.analogy.classification.quadruples import write_quadruples
from tests.graphs import index_from


def closeness(graph, row):
    one, other = (graph.classes.find(item.id) for item in (row.parent1, row.parent2))
    if one == other:
        return "direct"
    return "parent" if set(graph.superclasses[one]) & set(graph.superclasses[other]) else "distant"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("matched", [False, True])
def test_rows_are_as_the_paper_defines_them(culture, seed, matched):
    rows = dataset(culture, 40, seed=seed, matched=matched)
    kinds = {"direct": 5, "parent": 10, "distant": 5, "negative": 20}
    assert Counter(row.kind for row in rows) == kinds
    assert len({frozenset([row.items[:2], row.items[2:]]) for row in rows}) == 40
    for positive, negative in zip(rows[:20], rows[20:], strict=True):
        assert positive.analogous and positive.category1 == positive.category2 != "unknown"
        assert not negative.analogous and negative.category1 != negative.category2 != "unknown"
        assert (positive.items[:2], positive.group) == (negative.items[:2], negative.group)
        assert closeness(culture, positive) == positive.kind
        assert not matched or closeness(culture, negative) == positive.kind
        assert positive.labelled == negative.labelled == "automatically"


def test_the_seed_decides(culture):
    assert dataset(culture, 20) == dataset(culture, 20) != dataset(culture, 20, seed=1)


def test_a_shortage_keeps_the_balance_and_is_reported(culture):
    rows = dataset(culture, 10_000)
    assert 0 < len(rows) == 2 * sum(row.analogous for row in rows) < 10_000
    assert "ran out" in rows.notes[-1]
    assert dataset(index_from([("a", "r", "b")])) == []
    with pytest.raises(InputError, match="even"):
        dataset(culture, 7)


@pytest.mark.parametrize("name", ["rows.csv", "rows.TSV", "rows.jsonl.gz"])
def test_files_keep_everything(culture, tmp_path, name):
    odd = Quadruple(Item("=1+1", 'say "a, b"'), Item("-ism"), Item("é"), Item("", "no label"))
    rows = [*dataset(culture, 8), odd]
    write_quadruples(rows, tmp_path / name)
    assert read_quadruples(tmp_path / name) == rows


def test_a_table_as_people_save_it(tmp_path):
    text = "My analogies\n\nChild 1;Parent 1;Child 2;Parent 2;Analogous\n\na;b;c;d;TRUE\n"
    (tmp_path / "rows.csv").write_text(text, "utf-8-sig")
    assert read_quadruples(tmp_path / "rows.csv") == [Quadruple("a", "b", "c", "d", True)]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "x,y\n1,2\n", "no column child1"),
        ("a.csv", "child1,parent1,child2,parent2,analogous\na,b,c,d,maybe\n", "line 2: analogous"),
        ("a.jsonl", "\n{", "line 2: not JSON"),
        ("a.jsonl", "[1]", "expected a JSON object"),
    ],
)
def test_bad_files(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_quadruples(tmp_path / name)
