"""The map, its bookmarks and its keys."""

from xml.etree import ElementTree

import numpy as np
import pytest

import fcakg
from fcakg import Context
from tests.drawing.explorer.content import Content, covers
from tests.drawing.explorer.reader import (
    assert_is_a_hasse_diagram,
    boxes,
    card,
    drag,
    is_in_view,
    names,
    on_map,
    press,
    resize,
    saved,
    search,
    section,
    selected,
)

SVG = "{http://www.w3.org/2000/svg}"


def fragment(tab):
    return tab.evaluate("location.hash")


def test_it_opens_on_the_summary_and_says_what_it_holds(show, html, result):
    tab, content = show(html), Content(html)
    assert {content.extents[at] for at in on_map(tab)} == {c.members for c in result.summary()}
    assert tab.inner_text("h1 bdi") == "Clusters of eu.ttl"
    assert tab.inner_text("#status") == f"{result.status}."
    assert tab.inner_text("#holds") == f"This file holds 250 of the {len(result):,} clusters."
    assert tab.inner_text("#exact") == "Exact"
    assert_is_a_hasse_diagram(tab, content)
    assert all(is_in_view(tab, box) for box in boxes(tab).values())


def test_a_click_shows_the_description_to_copy_and_the_linked_members(show, html, result):
    tab, content, found = show(html), Content(html), result.summary()[7]
    card(tab, content.extents.index(found.members)).click()
    said = found.description
    texts = {
        "English": said.english(),
        "DL": str(said),
        "Manchester": said.manchester(),
        "SPARQL": said.sparql(result.graph),
    }
    for notation, text in texts.items():
        tab.locator(".tabs").get_by_text(notation).click()
        assert tab.text_content("#description") == text
    tab.evaluate("void (navigator.clipboard.writeText = async (text) => (window.copied = text))")
    tab.locator(".tabs").get_by_text("Copy").click()
    assert tab.evaluate("copied") == texts["SPARQL"]
    links = section(tab, "Members").locator("a").evaluate_all("links => links.map(a => a.href)")
    assert set(links) == found.members
    assert tab.inner_text("#panel code") == f"result[{result.find(found.members).index}]"


def test_parents_and_children_are_listed_and_expand(show, html):
    tab, content = show(html), Content(html)
    before = on_map(tab)
    middle, edges = before[6], content.clusters["edges"]
    parents = {upper for upper, lower in edges if lower == middle}
    children = {lower for upper, lower in edges if upper == middle}
    card(tab, middle).click()
    assert on_map(tab) == before
    for title, relatives in (("Parents", parents), ("Children", children)):
        sizes = section(tab, title).locator(".amount").all_inner_texts()
        assert sorted(map(int, sizes)) == sorted(len(content.extents[at]) for at in relatives)
        while (button := section(tab, title).locator(".action[aria-disabled=false]")).count():
            button.click()
    assert set(on_map(tab)) == {*before, *parents, *children}
    assert_is_a_hasse_diagram(tab, content)
    press(tab, "Reset")
    assert on_map(tab) == before


def test_expanding_leaves_the_card_under_the_pointer(show, html):
    tab = show(html)
    start = boxes(tab)
    for position in (max(start, key=lambda at: start[at]["left"]), on_map(tab)[3]):
        before, box = on_map(tab), boxes(tab)[position]
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        for _ in range(3):
            tab.mouse.click(x, y)
            under = f"document.elementFromPoint({x}, {y}).closest('.card').dataset.cluster"
            assert tab.evaluate(under) == str(position)
        assert len(on_map(tab)) > len(before)
        press(tab, "Reset")


def test_a_card_and_its_ancestors_describe_its_cluster(show, html, result):
    tab, content = show(html), Content(html)
    tab.locator("#notation").get_by_text("DL").click()
    shown = on_map(tab)
    for position in shown:
        lines = card(tab, position).locator(".own").all_text_contents()
        fitting = fcakg.instances(result.graph, fcakg.parse(" ⊓ ".join(lines) or "⊤", result.graph))
        extent = content.extents[position]
        above = [content.extents[at] for at in shown if content.extents[at] > extent]
        assert result.objects.intersection(fitting, *above) == extent


def test_the_selection_and_the_tools_cover_no_card(show, html):
    tab = show(html)
    before = boxes(tab)
    for name in ("Malta", "Poland", "Spain", "Latvia", "Czech", "Kingdom of the"):
        search(tab, name)
    view, bar, chosen = (tab.locator(part).bounding_box() for part in ("#map", ".bar", "#chosen"))
    assert tab.locator(".chip").count() == 6 and boxes(tab) == before
    assert chosen["x"] >= view["x"] + view["width"] and bar["y"] + bar["height"] <= view["y"]


def test_the_keyboard_does_it_all(show, html):
    tab, content = show(html), Content(html)
    key, summary = tab.keyboard.press, on_map(tab)
    key("m")
    key("Enter")
    assert selected(tab) == 0
    key("ArrowRight")
    key("ArrowRight")
    lower = selected(tab)
    key("ArrowLeft")
    assert content.extents[lower] < content.extents[selected(tab)] < content.extents[0]
    here = selected(tab)
    key("Enter")
    assert set(on_map(tab)) > set(summary)
    key("f")
    for other in map(content.extents.__getitem__, on_map(tab)):
        assert other <= content.extents[here] or other >= content.extents[here]
    key("Delete")
    assert here not in on_map(tab)
    key("s")
    assert on_map(tab) == summary
    key("/")
    tab.keyboard.type("slov")
    second = tab.locator("#matches [role=option] > span").nth(1).inner_text()
    key("ArrowDown")
    key("Enter")
    assert tab.inner_text("#panel h2") == second
    key("Escape")
    key("Escape")
    assert tab.inner_text("#panel h2") == "Who has this?"
    key("?")
    assert tab.is_visible("#keys")


def test_pan_and_zoom(show, html):
    tab = show(html)
    start = boxes(tab)[0]
    x, y = start["left"] + 20, start["top"] + 20
    drag(tab, x, y, 50, 80)
    moved = boxes(tab)[0]
    assert (moved["x"], moved["y"]) == pytest.approx((start["x"] + 50, start["y"] + 80), abs=1.5)
    assert tab.locator(".card[aria-pressed=true]").count() == 0
    tab.locator("#map").dispatch_event("wheel", {"deltaY": -120, "clientX": x, "clientY": y})
    assert boxes(tab)[0]["width"] > 1.1 * start["width"]
    tab.keyboard.press("0")
    assert boxes(tab)[0] == start


def test_the_map_is_saved_as_svg(show, html):
    tab, content = show(html), Content(html)
    card(tab, 0).dblclick()
    picture, shown = ElementTree.fromstring(saved(tab, "Save SVG")), on_map(tab)
    sizes = [int(group.find(SVG + "text").text) for group in picture.iter(SVG + "g")]
    assert sorted(sizes) == sorted(content.clusters["sizes"][at] for at in shown)
    edges = covers([content.extents[at] for at in shown])
    assert len(picture.findall(SVG + "path")) == len(edges)
    assert "is a sovereign state" in picture.itertext()


def test_a_bookmark_keeps_its_cluster_and_its_map_when_the_page_is_written_again(
    show, html, result
):
    tab, content = show(html), Content(html)
    search(tab, "Malta")
    card(tab, on_map(tab)[5]).dblclick()
    position, shown = selected(tab), {content.extents[at] for at in on_map(tab)}
    again = result.to_html(k=25, max_clusters=900)
    tab, later = show(again, fragment(tab)), Content(again)
    assert selected(tab) != position and later.extents[selected(tab)] == content.extents[position]
    assert {later.extents[at] for at in on_map(tab)} == shown
    assert tab.inner_text(".chip.picked span") == "Malta"


def test_a_bookmark_follows_its_facts_into_new_data_or_says_that_they_are_gone(show):
    def page(**rows):
        return Context.from_dict(rows).lattice().to_html()

    tab = show(page(oak=["tall"], fir=["tall", "green"], moss=["green"], ivy=["climbs"]))
    search(tab, "green")
    press(tab, "Open")
    bookmark = fragment(tab)
    tab = show(page(elm=["old", "tall"], fern=["green"], moss=["green"], oak=["old"]), bookmark)
    assert names(tab) == {"fern", "moss"}
    tab = show(page(fir=["verdant"], moss=["verdant"], oak=["tall"]), bookmark)
    assert names(tab) == {"fir", "moss"}
    for address in (bookmark, "#cluster=1&facts=%&view=constructor&map=,"):
        tab = show(page(oak=["tall"], ivy=["climbs"]), address)
        assert "does not have" in tab.inner_text(".warning")
        assert tab.locator("[data-cluster][aria-pressed=true]").count() == 0


def test_back_undoes_a_walk_with_the_arrows_at_once(show, html):
    tab = show(html)
    card(tab, 0).click()
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Escape", "Escape", "Escape"):
        tab.keyboard.press(key)
    tab.evaluate("history.back()")
    tab.wait_for_selector(".card[aria-pressed=true]")
    assert selected(tab) != 0
    tab.evaluate("history.back()")
    tab.wait_for_selector(".card[data-cluster='0'][aria-pressed=true]")


def test_the_theme_is_switched(show, html):
    tab = show(html)
    for is_dark in (False, True, False):
        colour = tab.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (max(map(int, colour[4:-1].split(","))) < 128) == is_dark
        tab.click("#theme")


def test_5000_concepts_put_little_on_the_page(show):
    tab = show(Context.from_array(~np.eye(13, dtype=bool)).lattice().to_html())
    assert tab.inner_text("#holds") == "This file holds 5,000 of the 8,192 concepts."
    search(tab, "1")
    tab.locator(".clusters button").first.click()
    tab.keyboard.press("p")
    assert 20 < len(on_map(tab)) < 30
    assert tab.locator("*").count() < 1500


def test_a_phone_opens_on_a_readable_list(show, html, result):
    tab = show(html, size=(390, 760))
    sizes = tab.locator(".entry .amount").all_inner_texts()
    assert sorted(map(int, sizes)) == sorted(found.size for found in result.summary())
    assert tab.is_hidden("#map") and tab.is_hidden("#panel")
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    for box in boxes(tab, ".entry .text").values():
        assert 0 < box["left"] < box["right"] < 390 and box["height"] >= 14
    tab.locator(".entry .head").nth(2).click()
    assert tab.inner_text("#panel h2") == f"{sizes[2]} entities"
    assert tab.locator("#panel").bounding_box()["height"] > 500
    press(tab, "Clear")
    assert tab.is_hidden("#panel")


@pytest.mark.parametrize("size", [(390, 760), (700, 360)])
def test_a_small_window_keeps_the_map_and_zooms_in_on_a_selection(show, html, size):
    tab = show(html)
    resize(tab, *size)
    assert all(is_in_view(tab, box) for box in boxes(tab).values())
    assert tab.evaluate("document.documentElement.scrollWidth") == size[0]
    card(tab, lowest := on_map(tab)[-1]).click()
    assert boxes(tab)[lowest]["width"] > 140
    for width, height in (size, (500, 700)):
        resize(tab, width, height)
        assert is_in_view(tab, boxes(tab)[lowest])
