"""What a reader does on a page, and sees there."""

import re
from itertools import combinations

from tests.drawing.explorer.content import covers

_UNFOLD = "it => { let more; while (more = it.querySelector('.more:not([hidden])')) more.click() }"
_CATCH = """() => {
  HTMLAnchorElement.prototype.click = () => {};
  URL.createObjectURL = (blob) => (window.saved = blob, "");
}"""


def search(tab, text):
    """Take the first match, by keyboard."""
    tab.locator("#search").fill(text)
    tab.keyboard.press("Enter")


def matches(tab, text):
    tab.locator("#search").fill(text)
    return tab.locator("#matches [role=option] > span").all_text_contents()


def section(tab, title):
    """A section of the panel, with all of its list shown."""
    found = tab.locator("#panel section", has=tab.locator("h3", has_text=re.compile(f"^{title}")))
    found.evaluate(_UNFOLD)
    return found


def names(tab, title="(Members|Extent)"):
    return set(section(tab, title).locator("li button").all_text_contents())


def counts(tab, title):
    """The rows of a section, each with its number."""
    rows = section(tab, title).locator(".row")
    pairs = rows.evaluate_all("rows => rows.map(row => [...row.children].map(c => c.textContent))")
    return {text: int(count.replace(",", "")) for text, count in pairs}


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).first.click()


def saved(tab, button):
    """The text of the file that a button saves. Firefox's driver does not report downloads."""
    tab.evaluate(_CATCH)
    press(tab, button)
    return tab.evaluate("saved.text()")


def on_map(tab):
    numbers = tab.locator(".card").evaluate_all("cards => cards.map(c => c.dataset.cluster)")
    return sorted(map(int, numbers))


def selected(tab):
    return int(tab.locator(".card[aria-pressed=true]").get_attribute("data-cluster"))


def card(tab, position):
    return tab.locator(f".card[data-cluster='{position}']")


def boxes(tab, selector=".card"):
    pairs = tab.locator(selector).evaluate_all(
        "all => all.map(c => [c.closest('[data-cluster]').dataset.cluster,"
        " c.getBoundingClientRect().toJSON()])"
    )
    return {int(cluster): box for cluster, box in pairs}


def is_in_view(tab, box):
    view = tab.locator("#map").bounding_box()
    sideways = view["x"] <= box["left"] < box["right"] <= view["x"] + view["width"]
    return sideways and view["y"] <= box["top"] < box["bottom"] <= view["y"] + view["height"]


def drag(tab, x, y, right, down):
    tab.mouse.move(round(x), round(y))
    tab.mouse.down()
    tab.mouse.move(round(x) + right, round(y) + down, steps=3)
    tab.mouse.up()


def resize(tab, width, height):
    tab.set_viewport_size({"width": width, "height": height})
    tab.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def assert_is_a_hasse_diagram(tab, content):
    """Each cover is a line of its own, and a card's column is its depth."""
    shown, box = on_map(tab), boxes(tab)
    edges = covers([content.extents[at] for at in shown])
    drawn = tab.locator("#edges path").evaluate_all("paths => paths.map(p => p.getAttribute('d'))")
    ends = re.findall(r"M\S+ [^C]+|\S+ [-\d.]+(?=[ML]|$)", "".join(drawn))
    assert "".join(drawn).count("M") == len(edges) and len(set(ends)) == len(ends)
    columns = sorted({round(own["left"]) for own in box.values()})
    depths = [columns.index(round(box[at]["left"])) for at in shown]
    for node, depth in enumerate(depths):
        assert depth == 1 + max((depths[up] for up, low in edges if low == node), default=-1)
    for one, other in combinations(box.values(), 2):
        beside = one["right"] < other["left"] or other["right"] < one["left"]
        assert beside or one["bottom"] < other["top"] or other["bottom"] < one["top"]
