import json

import pytest

import fcakg
from tests.mining.shapes.museum import museum
from tests.mining.shapes.test_shapes import without


@pytest.fixture
def compared(tmp_path):
    def compare(old, new):
        for name, text in {"old.ttl": old, "new.ttl": new}.items():
            (tmp_path / name).write_text(text)
        return fcakg.diff(tmp_path / "old.ttl", tmp_path / "new.ttl")

    return compare


def test_a_graph_does_not_differ_from_itself_in_another_order(compared):
    head, _, body = (museum() + ":a :r [ :s 1 ], [ :s 2 ] .\n").partition(":room0")
    lines = f":room0{body}".splitlines(keepends=True)
    assert not compared(head + "".join(lines), head + "".join(reversed(lines)))


def test_what_went_is_described_and_comes_first(compared):
    prints = "|".join(f"work{n}" for n in range(2, 120, 3))
    found = compared(museum(), without(rf"(\S+ :made )?:({prints}) ", museum()))
    assert (found[0].kind, found[0].entities, len(found.removed)) == ("entities removed", 40, 40)
    assert '"print"' in found[0].subject
    assert ("size", "Work", 120, 80) in [(c.kind, c.subject, c.before, c.after) for c in found]
    assert [change.entities for change in found] == sorted(
        (c.entities for c in found), reverse=True
    )


def test_classes_properties_and_coverage(compared):
    new = without(r":work\d*[05] :height", without(r"\S+ :born")) + ":x a :Loan ; :until 3 ."
    changes = {(it.kind, it.subject): it for it in compared(museum(), new)}
    assert {
        ("class added", "Loan"),
        ("property added", "until"),
        ("property removed", "born"),
    } <= set(changes)
    coverage = changes["coverage", "Work with height"]
    assert (coverage.before, coverage.after, coverage.entities) == (1, 0.8, 24)


def test_constraints_that_break_and_that_come_to_hold(compared, command, tmp_path):
    damaged = museum() + ":work4 :height 21 ."
    [broken] = compared(museum(), damaged)
    assert broken.kind == "constraint broken" and "work4" in broken.detail
    [mended] = compared(damaged, museum())
    assert mended.kind == "constraint now holds" and "“height”" in mended.subject
    done = command("diff", tmp_path / "old.ttl", tmp_path / "new.ttl", "--json")
    assert json.loads(done.stdout)["records"][0]["kind"] == mended.kind


def test_classes_and_labels_that_are_swapped_are_changes(compared):
    head = "@prefix : <http://e.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
    text = head + ':a a :{} . :b a :{} . :c a :Cat ; rdfs:label "{}" . [] a :Dog .'
    found = compared(text.format("Cat", "Dog", "Tom"), text.format("Dog", "Cat", "Tim"))
    assert list(map(str, found)) == [
        "class changed: a: Cat → Dog, b: Dog → Cat",
        "label changed: Tom → Tim",
    ]
