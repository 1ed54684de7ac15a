"""The page of `discover`."""

import pytest

import fcakg
from fcakg.graph.iris import LABEL, TYPE
from tests.conftest import ROOT
from tests.drawing.explorer.reader import boxes, names, press, search, section

LIBRARY = ROOT / "examples" / "health" / "library.ttl"


@pytest.fixture(scope="module")
def found():
    return fcakg.discover(LIBRARY)


@pytest.fixture(scope="module")
def report(found):
    return found.to_html()


def test_it_tells_kinds_groups_classes_and_findings_in_turn(show, report, found):
    tab = show(report)
    assert tab.inner_text("h1 bdi") == "Report on library.ttl"
    titles = tab.locator("#report h2").all_inner_texts()
    assert titles[:2] == ["Kinds", "Groups in Book"]
    assert titles[-3:] == ["Classes", "Findings", "Notes"]
    drawn = tab.locator("#report figure text").all_text_contents()
    assert {"Book", "Author", "author"} <= set(drawn)
    assert "author → Author" in tab.inner_text(".entry")
    assert tab.locator(".entry").count() == len(found) - 1
    assert tab.locator(".entry .badge").count() == sum(group.is_new for group in found)

    classes, findings = tab.locator(".tables").all()
    for own in fcakg.profile(LIBRARY):
        table = classes.locator(
            "details", has=tab.locator("summary", has_text=f"{own.name} {own.size}")
        )
        cells = table.locator("td:first-child").all_text_contents()
        assert cells == [part.name for part in own.properties]
    problems = findings.locator("td").all_text_contents()
    assert problems == [finding.problem for finding in fcakg.check(LIBRARY)]


def test_a_kind_a_group_and_a_typical_fact_lead_to_their_members(show, report, found):
    tab, graph = show(report), found.graph
    tab.locator("#report figure .node", has_text="Author").click()
    assert names(tab) == set(map(graph.names.show, fcakg.instances(graph, "Author")))
    group = next(one for one in found if one.is_new and one.typical and one.typical[0][1] < 1)
    search(tab, group.name)
    assert tab.inner_text("#panel h2") == group.name
    assert names(tab) == set(map(graph.names.show, group.members))
    assert section(tab, "Typical").locator(".row").count() == len(group.typical)
    tab.locator(".entry.selected .traits button").first.click()
    having = group.members & fcakg.instances(graph, group.typical[0][0])
    assert names(tab) == set(map(graph.names.show, having))


def test_two_of_its_groups_are_contrasted(show, report):
    tab = show(report)
    tab.locator(".entry .head", has_text="Author").first.click()
    press(tab, "Contrast")
    tab.locator(".entry .head", has_text="Book").first.click()
    for side, row in (("A", "is an Author100%0%"), ("B", "is a Book0%100%")):
        assert section(tab, f"More common in {side}").locator(".row").first.text_content() == row


def test_it_fits_a_phone(show, report):
    tab = show(report, size=(390, 760))
    assert tab.evaluate("report.scrollWidth") <= tab.evaluate("report.clientWidth")
    assert all(box["right"] <= 390 for box in boxes(tab, ".entry .head").values())


def test_labels_stay_text(show):
    label = "<img src=x onerror=alert(1)>]]>&amp;"
    triples = [(f"{kind}{at}", TYPE, kind) for kind in "AB" for at in range(20)]
    triples += [(f"A{at}", "link", f"B{at % 7}") for at in range(20)]
    triples += [(f"B{at}", "says", f'"{label}{at % 2}"') for at in range(20)]
    triples += [(term, LABEL, f'"{label}"') for term in ("A", "link", "A1")]
    tab = show(fcakg.discover(fcakg.Graph.from_triples(triples)).to_html())
    assert "<img" in tab.text_content("#report figure")
    assert (
        label in tab.text_content(".entries") and label in tab.locator(".tables").first.inner_text()
    )
    assert tab.locator("img, parsererror").count() == 0
