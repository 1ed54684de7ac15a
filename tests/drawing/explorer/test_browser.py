"""The explorer as a reader uses it."""

import re
from itertools import combinations

import numpy as np
import pytest

import fcakg
from fcakg import Context, Graph
from fcakg.fca.views import page
from fcakg.graph.iris import LABEL, TYPE
from tests.conftest import ROOT
from tests.drawing.explorer.browser import chromium, loaded, search
from tests.drawing.explorer.content import Content, covers

EU = ROOT / "examples" / "wikidata_eu"
MARKUP = [
    "</script><script>document.title = 'run'</script>",
    "<img src=missing.png onerror=\"document.title = 'run'\">",
    "\"quoted\" 'twice' & &amp; <!-- $title ${data} \\u0041",
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def result():
    states = fcakg.core.files.read_lines(EU / "members.txt")
    return fcakg.cluster(EU / "eu.ttl", objects=states, values=True)


@pytest.fixture(scope="module")
def html(result):
    return result.to_html(max_clusters=250)


@pytest.fixture(scope="module")
def window(browser):
    return browser.new_context(
        viewport={"width": 1400, "height": 900},
        reduced_motion="reduce",
        permissions=["clipboard-read", "clipboard-write"],
        offline=True,
    )


@pytest.fixture
def show(window, tmp_path):
    """Open a page. It must raise no error, and ask for nothing but itself."""
    tab, file, faults = window.new_page(), tmp_path / "explorer.html", []
    tab.on("pageerror", faults.append)
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("request", lambda asked: asked.url.startswith(file.as_uri()) or faults.append(asked.url))

    def show(html, fragment=""):
        file.write_text(html, "utf-8")
        return loaded(tab, file.as_uri() + fragment)

    yield show
    tab.close()
    assert faults == []


def on_map(tab):
    numbers = tab.locator(".card").evaluate_all("cards => cards.map(c => c.dataset.cluster)")
    return sorted(map(int, numbers))


def selected(tab):
    return int(tab.locator(".card[aria-pressed=true]").get_attribute("data-cluster"))


def card(tab, position):
    return tab.locator(f".card[data-cluster='{position}']")


def section(tab, title):
    """A section of the panel, with all of its list shown."""
    found = tab.locator("#panel section", has=tab.locator("h3", has_text=re.compile(f"^{title}")))
    found.evaluate(
        "it => { let more; while (more = it.querySelector('.more:not([hidden])')) more.click() }"
    )
    return found


def boxes(tab):
    return tab.locator(".card").evaluate_all(
        "all => Object.fromEntries(all.map(c => [c.dataset.cluster, c.getBoundingClientRect()]))"
    )


def assert_is_a_hasse_diagram(tab, content):
    shown, box = on_map(tab), boxes(tab)
    edges = covers([content.extents[at] for at in shown])
    drawn = tab.locator("#edges path").evaluate_all("paths => paths.map(p => p.getAttribute('d'))")
    assert "".join(drawn).count("M") == len(edges)
    for upper, lower in edges:
        assert box[str(shown[upper])]["bottom"] < box[str(shown[lower])]["top"]
    for one, other in combinations(box.values(), 2):
        beside = one["right"] < other["left"] or other["right"] < one["left"]
        assert beside or one["bottom"] < other["top"] or other["bottom"] < one["top"]


def test_it_opens_on_the_summary_and_says_what_it_holds(show, html, result):
    tab, content = show(html), Content(html)
    assert {content.extents[at] for at in on_map(tab)} == {c.members for c in result.summary()}
    assert tab.inner_text("#status") == f"{result.status}."
    assert tab.inner_text("#holds") == f"This file holds 250 of the {len(result):,} clusters."
    assert tab.inner_text("#exact") == "Exact"
    assert_is_a_hasse_diagram(tab, content)
    view = tab.locator("#map").bounding_box()
    for box in boxes(tab).values():
        assert 0 < box["left"] < box["right"] < view["width"]
        assert view["y"] < box["top"] < box["bottom"] < view["y"] + view["height"]


def test_a_click_shows_the_description_to_copy_and_the_linked_members(show, html, result):
    tab = show(html)
    tab.locator(".card", has_text="Nordic Council").click()
    [nordic] = [found for found in result.summary() if "Nordic" in str(found.description)]
    said = nordic.description
    texts = {
        "English": said.english(),
        "DL": str(said),
        "Manchester": said.manchester(),
        "SPARQL": said.sparql(result.graph),
    }
    for notation, text in texts.items():
        tab.locator(".tabs").get_by_text(notation).click()
        assert tab.text_content("#description") == text
    tab.locator(".tabs").get_by_text("Copy").click()
    tab.get_by_text("Copied").wait_for()
    assert tab.evaluate("navigator.clipboard.readText()") == texts["SPARQL"]
    links = section(tab, "Members").locator("a").evaluate_all("links => links.map(a => a.href)")
    assert set(links) == nordic.members
    assert tab.inner_text("#panel code") == f"result[{result.find(nordic.members).index}]"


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
    card(tab, middle).click()
    assert set(on_map(tab)) > set(before)
    for title in ("Parents", "Children"):
        while (button := section(tab, title).locator(".action[aria-disabled=false]")).count():
            button.click()
    assert set(on_map(tab)) == {*before, *parents, *children}
    assert_is_a_hasse_diagram(tab, content)
    tab.get_by_role("button", name="Summary").click()
    assert on_map(tab) == before


def test_a_card_and_those_above_it_describe_its_cluster(show, html, result):
    tab, content = show(html), Content(html)
    tab.locator("#notation").get_by_text("DL").click()
    shown = on_map(tab)
    for position in shown:
        lines = card(tab, position).locator(".own").all_text_contents()
        fitting = fcakg.instances(result.graph, fcakg.parse(" ⊓ ".join(lines) or "⊤", result.graph))
        extent = content.extents[position]
        above = [content.extents[at] for at in shown if content.extents[at] > extent]
        assert result.objects.intersection(fitting, *above) == extent


def test_search_finds_the_clusters_of_an_entity(show, html, result):
    tab, content = show(html), Content(html)
    germany = result.graph.names.resolve("Germany")
    for query in ("GÉRM", "q183", germany):
        search(tab, query)
        assert tab.inner_text("#panel h2") == "Germany"
        sizes = section(tab, "Its clusters").locator(".amount").all_inner_texts()
        assert list(map(int, sizes)) == sorted(len(e) for e in content.extents if germany in e)
        lit = tab.locator(".card.holding").count()
        assert lit == sum(germany in found.members for found in result.summary())
        tab.get_by_label("Deselect Germany").click()
    search(tab, "nordic council")
    assert tab.text_content("#description") == "anything that is a member of Nordic Council"
    tab.locator("#search").fill("atlantis")
    assert tab.inner_text("#matches") == "Nothing in this file matches"


@pytest.mark.parametrize("pair", [("Malta", "Poland"), ("Latvia", "Spain")])
def test_what_two_entities_share_is_exact_though_their_cluster_is_left_out(show, result, pair):
    html, graph = result.to_html(max_clusters=20), result.graph
    smallest = result.find(pair).members
    assert smallest not in Content(html).extents
    tab = show(html)
    tab.locator("#notation").get_by_text("DL").click()
    for name in pair:
        search(tab, name)
    shared = section(tab, "Shared attributes")
    assert shared.locator(".note").inner_text().startswith("Exact")
    facts = [fcakg.parse(text, graph) for text in shared.locator(".text").all_text_contents()]
    holders = [fcakg.instances(graph, fact) & result.objects for fact in facts]
    assert list(map(int, shared.locator(".amount").all_inner_texts())) == list(map(len, holders))
    assert frozenset.intersection(*holders) == smallest
    others = section(tab, "Others with").locator("li button").all_inner_texts()
    assert set(map(graph.names.resolve, [*pair, *others])) == smallest


def test_the_keyboard_does_it_all(show, html):
    tab, content = show(html), Content(html)
    press, summary = tab.keyboard.press, on_map(tab)
    for _ in range(4):
        press("Tab")
    press("Enter")
    assert selected(tab) == 0
    press("ArrowDown")
    press("ArrowDown")
    lower = selected(tab)
    press("ArrowUp")
    assert content.extents[lower] < content.extents[selected(tab)] < content.extents[0]
    here = selected(tab)
    press("Enter")
    assert set(on_map(tab)) > set(summary)
    press("f")
    for other in map(content.extents.__getitem__, on_map(tab)):
        assert other <= content.extents[here] or other >= content.extents[here]
    press("Delete")
    assert here not in on_map(tab)
    press("s")
    assert on_map(tab) == summary
    press("/")
    tab.keyboard.type("slov")
    second = tab.locator("#matches [role=option] span").nth(1).inner_text()
    press("ArrowDown")
    press("Enter")
    assert tab.inner_text("#panel h2") == second
    press("Escape")
    press("Escape")
    assert tab.inner_text("#panel h2") == "Overview"
    press("?")
    assert tab.is_visible("#keys")


def test_pan_and_zoom(show, html):
    tab = show(html)
    start = boxes(tab)["0"]
    x, y = start["left"] + 20, start["top"] + 20
    tab.mouse.move(x, y)
    tab.mouse.down()
    tab.mouse.move(x + 50, y + 80, steps=3)
    tab.mouse.up()
    moved = boxes(tab)["0"]
    assert (moved["x"], moved["y"]) == pytest.approx((start["x"] + 50, start["y"] + 80), abs=1.5)
    assert tab.locator(".card[aria-pressed=true]").count() == 0
    tab.locator("#map").dispatch_event("wheel", {"deltaY": -120, "clientX": x, "clientY": y})
    assert boxes(tab)["0"]["width"] > 1.1 * start["width"]
    tab.keyboard.press("0")
    assert boxes(tab)["0"] == start


def test_the_address_keeps_the_selection(show, html):
    tab = show(html, "#cluster=200&entities=1,99999")
    assert selected(tab) == 200
    assert tab.locator(".chip").count() == 1
    section(tab, "Parents").locator("li button").first.click()
    assert selected(tab) < 200
    tab.go_back()
    tab.wait_for_selector(".card[data-cluster='200'][aria-pressed=true]")


def test_the_theme_follows_the_system_until_it_is_switched(show, html):
    tab = show(html)

    def is_dark():
        colour = tab.evaluate("getComputedStyle(document.body).backgroundColor")
        return max(map(int, colour[4:-1].split(","))) < 128

    assert not is_dark()
    tab.emulate_media(color_scheme="dark")
    assert is_dark()
    tab.click("#theme")
    assert not is_dark()


def test_labels_stay_text_and_only_web_addresses_are_linked(show):
    entities = ["javascript:alert(1)", "data:text/html,x", "http://example.org/a'b"]
    triples = []
    for number, (entity, label) in enumerate(zip(entities, MARKUP, strict=True)):
        kind = f"http://example.org/Class{number}"
        triples += [
            (entity, TYPE, kind),
            (entity, LABEL, f'"{label}"'),
            (kind, LABEL, f'"{label}"'),
        ]
    result = fcakg.cluster(Graph.from_triples(triples))
    tab = show(result.to_html(title=MARKUP[0]))
    for label in MARKUP:
        search(tab, label)
        assert label in tab.inner_text("#chosen")
        tab.locator(".card", has=tab.locator(".own", has_text=label)).click()
        assert label in tab.text_content("#description")
        assert tab.locator(".members button").all_text_contents() == [label]
    tab.locator(".card").get_by_text("everything").click()
    assert tab.locator("a").evaluate_all("links => links.map(a => a.href)") == entities[2:]
    assert tab.title() == MARKUP[0]
    assert (tab.locator("img").count(), tab.locator("script").count()) == (0, 3)


def test_a_lattice_shows_intents_and_extents(show):
    rows = {"duck": ["flies", "swims", MARKUP[1]], "swan": ["flies", "swims"], "owl": ["flies"]}
    tab = show(Context.from_dict(rows | {"carp": ["swims"]}).lattice().to_html())
    assert tab.inner_text("#holds") == "This file holds all 5 concepts."
    tab.locator(".card", has_text="onerror").click()
    assert set(section(tab, "Intent").locator(".text").all_inner_texts()) == set(rows["duck"])
    assert section(tab, "Extent").locator("li").all_inner_texts() == ["duck"]
    search(tab, "duck")
    search(tab, "owl")
    assert section(tab, "Shared attributes").locator(".text").all_inner_texts() == ["flies"]
    assert section(tab, "Others with").locator("li").all_inner_texts() == ["swan"]


@pytest.mark.parametrize("shape", [(0, 0), (0, 2), (2, 0), (1, 1)])
def test_a_lattice_of_next_to_nothing_opens(show, shape):
    tab = show(Context.from_array(np.ones(shape, bool)).lattice().to_html())
    tab.locator(".card").dblclick()
    assert tab.inner_text("#panel h2").startswith(f"{shape[0]} object")


def test_it_says_what_is_left_out(show, monkeypatch):
    monkeypatch.setattr(page, "MOST_OBJECTS", 100)
    monkeypatch.setattr(page, "MOST_ATTRIBUTES", 5)
    context = Context.from_array(np.random.default_rng(0).random((300, 40)) < 0.2)
    tab = show(context.lattice(tolerance=5).to_html(max_concepts=4))
    assert tab.inner_text("#exact") == "Not exact"
    card(tab, 0).click()
    assert tab.inner_text("#panel h2") == "300 objects"
    assert "This file names 100 of them." in tab.inner_text("#panel")
    tab.locator(".members button").first.click()
    assert "there may be more" in section(tab, "Its attributes").inner_text()
    assert "names 100 of the 300 objects" in section(tab, "Others with").inner_text()


def test_5000_concepts_put_little_on_the_page(show):
    tab = show(Context.from_array(~np.eye(13, dtype=bool)).lattice().to_html())
    assert tab.inner_text("#holds") == "This file holds 5,000 of the 8,192 concepts."
    search(tab, "1")
    tab.locator(".clusters button").first.click()
    tab.keyboard.press("p")
    assert 20 < len(on_map(tab)) < 30
    assert tab.locator("*").count() < 1000


def is_in_view(tab, box):
    view = tab.locator("#map").bounding_box()
    sideways = view["x"] <= box["left"] < box["right"] <= view["x"] + view["width"]
    return sideways and view["y"] <= box["top"] < box["bottom"] <= view["y"] + view["height"]


def resize(tab, width, height):
    tab.set_viewport_size({"width": width, "height": height})
    tab.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


@pytest.mark.parametrize("size", [(360, 700), (700, 360)])
def test_a_small_window_keeps_the_map_and_zooms_in_on_a_selection(show, html, size):
    tab = show(html)
    resize(tab, *size)
    assert all(is_in_view(tab, box) for box in boxes(tab).values())
    assert tab.evaluate("document.documentElement.scrollWidth") == size[0]
    assert tab.locator("#map").bounding_box()["height"] > 250
    card(tab, lowest := on_map(tab)[-1]).click()
    assert boxes(tab)[str(lowest)]["width"] > 140
    for width, height in (size, (500, 500)):
        resize(tab, width, height)
        assert is_in_view(tab, boxes(tab)[str(lowest)])


def test_back_undoes_a_walk_with_the_arrows_at_once(show, html):
    tab = show(html)
    card(tab, 0).click()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Escape", "Escape", "Escape"):
        tab.keyboard.press(key)
    tab.go_back()
    tab.wait_for_selector(".card[aria-pressed=true]")
    assert selected(tab) != 0
    tab.go_back()
    tab.wait_for_selector(".card[data-cluster='0'][aria-pressed=true]")


def test_search_takes_plain_letters_for_any(show):
    typed = {"Łódź": "lodz", "Tromsø": "tromso", "Gießen": "GIESSEN", "Κοσμάς": "ΚΟΣ"}
    tab = show(Context.from_dict({name: ["a"] for name in typed}).lattice().to_html())
    for name, text in typed.items():
        tab.locator("#search").fill(text)
        assert tab.locator("#matches [role=option] span").all_inner_texts() == [name]
