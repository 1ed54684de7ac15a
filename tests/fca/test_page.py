from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fcakg import Context, InputError
from fcakg.fca.views import page
from tests.conftest import ROOT
from tests.drawing.explorer.content import Content, covers


def random_context(seed, objects=70, attributes=7):
    return Context.from_array(np.random.default_rng(seed).random((objects, attributes)) < 0.4)


@given(st.integers(0, 99), st.integers(1, 130), st.sampled_from([0, 4]), st.sampled_from([1, 3]))
def test_a_page_holds_true_concepts_in_their_order(seed, most, min_size, tolerance):
    context = random_context(seed)
    lattice = context.lattice(min_size, tolerance=tolerance)
    with mock.patch.object(page, "MOST_DOTS", 0):
        content = Content(lattice.to_html(k=6, max_concepts=most))
    clusters, [names] = content.clusters, content.attributes["names"].values()
    assert len(set(content.extents)) == len(content.extents)
    assert clusters["sizes"] == sorted(map(len, content.extents), reverse=True)
    assert clusters["sizes"][-1] >= min_size
    assert clusters["edges"] == covers(content.extents)
    for extent, intent in zip(content.extents, clusters["attributes"], strict=True):
        assert context.intent(extent) == tuple(names[at] for at in intent)
    held = {
        i: e for i, e in zip(clusters["indices"], content.extents, strict=True) if i is not None
    }
    assert len(held) == min(most, len(lattice))
    assert all(set(lattice[index].extent) == extent for index, extent in held.items())
    summary = {frozenset(concept.extent) for concept in lattice.summary(min(6, most))}
    assert {content.extents[at] for at in clusters["summary"]} == summary
    assert content.exact == (tolerance == 1)
    assert content.whole == (tolerance == 1 and most >= len(lattice))


def test_a_cut_lattice_keeps_something_below_each_concept_of_the_summary():
    content = Content(random_context(0, 200, 20).lattice().to_html(k=8, max_concepts=40))
    assert set(content.clusters["summary"]) <= {upper for upper, _ in content.clusters["edges"]}


def test_a_part_of_a_lattice_says_which():
    content = Content(random_context(0).aoc_poset().to_html())
    assert content.wording["status"].endswith("a part of the lattice: AOC-poset")
    assert not content.whole


def test_with_too_many_objects_each_concept_keeps_some_and_its_true_size(monkeypatch):
    monkeypatch.setattr(page, "MOST_OBJECTS", 150)
    lattice = random_context(0, 2000, 5).lattice()
    content = Content(lattice.to_html())
    assert len(content.names) == 150
    assert content.clusters["sizes"] == lattice.sizes.tolist()
    assert content.clusters["edges"] == lattice.edges.tolist()
    for concept, named in zip(lattice, content.extents, strict=True):
        assert named == set(concept.extent) & set(content.names)
        assert len(named) >= min(3, concept.size)


@pytest.mark.parametrize("option", ["k", "max_concepts"])
def test_a_count_below_one_is_refused(option):
    with pytest.raises(InputError, match=option):
        random_context(0).lattice().to_html(**{option: 0})


def test_the_command_writes_the_page(command, tmp_path):
    table, file = ROOT / "examples" / "tables" / "vehicles.csv", tmp_path / "out.html"
    assert command("lattice", table, "--html", file).returncode == 0
    assert file.read_text("utf-8") == Context.read(table).lattice().to_html(title="vehicles.csv")


def test_top_0_opens_on_all_that_the_file_holds(command, tmp_path):
    context, table, file = random_context(0), tmp_path / "table.cxt", tmp_path / "out.html"
    context.write(table)
    assert command("lattice", table, "--top", 0, "--html", file).returncode == 0
    lattice, content = context.lattice(), Content(file.read_text("utf-8"))
    assert len(content.clusters["summary"]) == len(lattice) > 20
    assert content.opening == "diagram"
    cut = Content(lattice.to_html(k=len(lattice), max_concepts=30))
    assert cut.clusters["summary"] == list(range(30)) and cut.diagram is None
    with pytest.raises(InputError, match="positions"):
        lattice.to_html(max_concepts=30, positions=lattice.layout())


def test_thresholds_that_others_imply_are_not_listed():
    lattice = Context.read(ROOT / "examples" / "tables" / "rentals.csv").lattice()
    content = Content(lattice.to_html())
    [names] = content.attributes["names"].values()
    for extent, intent in zip(content.extents, content.clusters["attributes"], strict=True):
        listed = [names[at] for at in intent]
        assert sum(name.startswith("rooms<") for name in listed) <= 1
        assert set(lattice.context.extent(listed)) == extent
