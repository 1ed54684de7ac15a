"""A lattice's page, and its line diagram."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

from fcakg import Context
from tests.drawing.explorer.reader import (
    boxes,
    counts,
    drag,
    names,
    on_map,
    press,
    saved,
    search,
)

BIRDS = {
    "duck": ["flies", "swims", "<b>quacks</b>"],
    "swan": ["flies", "swims"],
    "owl": ["flies"],
    "carp": ["swims"],
}


def middles(tab):
    grips = boxes(tab, ".grip")
    return np.array(
        [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in grips.values()]
    )[np.argsort(list(grips))]


def assert_alike(on_screen, positions):
    """The same figure, but for its place and size."""
    one, other = ((points - points[0]) for points in (on_screen, np.array(positions) * [1, -1]))
    assert one == pytest.approx(other * np.ptp(one) / np.ptp(other), abs=1)


def test_a_small_lattice_opens_on_its_line_diagram(show):
    lattice = Context.from_dict(BIRDS).lattice()
    tab = show(lattice.to_html())
    assert tab.inner_text("#holds") == "This file holds all 5 concepts."
    assert tab.is_hidden("#map")
    assert_alike(middles(tab), lattice.layout())
    tab.locator(".node text", has_text="<b>quacks</b>").click()
    assert set(counts(tab, "Intent")) == set(BIRDS["duck"]) and names(tab) == {"duck"}
    search(tab, "duck")
    search(tab, "owl")
    assert counts(tab, "Shared attributes") == {"flies": 3}
    assert names(tab, "Others with") == {"swan"}
    assert tab.locator(".node.holding").count() == 2


def test_dots_are_dragged_and_a_picture_takes_their_positions_back(show, tmp_path):
    lattice, file = Context.from_dict(BIRDS).lattice(), tmp_path / "positions.json"
    tab = show(lattice.to_html())
    before = middles(tab)
    drag(tab, *before[1], 150, 25)
    assert middles(tab) - before == pytest.approx(np.eye(5)[1][:, None] * [150, 25], abs=1)
    assert tab.locator(".node[aria-pressed=true]").count() == 0
    # A concept cannot be dragged above its parents.
    drag(tab, *before[3], 40, -round(before[3, 1] - before[0, 1]))
    tab.locator(".node[data-cluster='4']").focus()
    tab.keyboard.press("ArrowLeft")
    after = middles(tab)
    assert after[[1, 2], 1].max() < after[3, 1] < before[3, 1] and after[4, 0] < before[4, 0]

    file.write_text(saved(tab, "Save positions"), "utf-8")
    assert json.loads(file.read_text("utf-8"))["version"] == 1
    assert_alike(after, lattice.diagram(positions=file).positions)
    assert "<b>quacks</b>" in ElementTree.fromstring(saved(tab, "Save SVG")).itertext()
    press(tab, "Reset")
    assert middles(tab) == pytest.approx(before, abs=1)
    assert_alike(middles(show(lattice.to_html(positions=file))), after * [1, -1])


def test_all_concepts_are_shown_if_asked_for(show):
    lattice = Context.from_array(~np.eye(6, dtype=bool)).lattice()
    assert len(on_map(show(lattice.to_html()))) == 20
    tab = show(lattice.to_html(k=len(lattice)))
    assert len(on_map(tab)) == tab.locator(".node:visible").count() == 64


@pytest.mark.parametrize("shape", [(0, 0), (0, 2), (2, 0)])
def test_a_lattice_of_next_to_nothing_opens(show, shape):
    tab = show(Context.from_array(np.ones(shape, bool)).lattice().to_html())
    tab.mouse.click(*map(round, middles(tab)[0]))
    assert tab.inner_text("#panel h2") == f"{shape[0]} objects"
    press(tab, "Map")
    tab.locator(".card").dblclick()
