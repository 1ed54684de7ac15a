"""Who has this? Picking facts, finding entities, and contrasting them."""

import csv
import io

import numpy as np
import pytest

import fcakg
from fcakg import Context, Graph
from fcakg.fca.views import page
from fcakg.graph.iris import LABEL, TYPE
from tests.drawing.explorer.content import Content
from tests.drawing.explorer.reader import (
    card,
    counts,
    matches,
    names,
    on_map,
    press,
    saved,
    search,
    section,
)

EX = "http://example.org/"
MARKUP = [
    "</script><script>document.title = 'run'</script>",
    "<img src=missing.png onerror=\"document.title = 'run'\">",
    "\"quoted\" 'twice' & &amp; <!-- $title ${data} \\u0041",
]
POND = {
    "Newt": ["can move around", "lives in water", "lives on land"],
    "Perch": ["can move around", "lives in water", "black and white"],
    "Snail": ["can move around", "lives in water"],
    "Badger": ["can move around", "lives on land", "black and white"],
    "Rush": ["lives in water", "lives on land"],
}


def labelled(labels):
    return [(EX + name, LABEL, f'"{label}"') for name, label in labels.items()]


@pytest.fixture(scope="module")
def musicians():
    """65 of 200 play jazz, and the page holds no cluster but the top."""
    triples = labelled({"m0": "Ada Horn", "Q1": "jazz", "Q2": "folk"})
    for at in range(200):
        triples += [(f"{EX}m{at}", EX + "genre", EX + ("Q1" if at < 65 else "Q2"))]
        triples += [(f"{EX}m{at}", EX + "instrument", f"{EX}instrument{at % 12}")]
        triples += [(f"{EX}m{at}", TYPE, EX + ("Singer" if at % 2 else "Player"))]
    return fcakg.cluster(Graph.from_triples(triples), 1, values=True).to_html(k=1, max_clusters=1)


def test_a_value_finds_who_has_it_whichever_fact_fits_the_same_entities(show, html):
    tab = show(html)
    for typed, members in {
        "Turkey": {"Bulgaria", "Greece"},
        "G20": {"France", "Germany", "Italy"},
        "Q159": {"Estonia", "Finland", "Latvia", "Lithuania", "Poland"},
        "<http://www.wikidata.org/entity/Q43>": {"Bulgaria", "Greece"},
        "wd:Q159, eurozone and NATO": {"Estonia", "Finland", "Latvia", "Lithuania"},
    }.items():
        search(tab, typed)
        assert names(tab) == members
        press(tab, "Clear")
    search(tab, "Spain")
    assert section(tab, "Its facts").locator(".note").inner_text().startswith("Exact")
    assert counts(tab, "Its facts")["shares border with Portugal"] == 1


def test_an_entitys_fact_leads_to_all_who_have_it(show, musicians):
    tab = show(musicians)
    search(tab, "ada horn")
    assert counts(tab, "Its facts")["has genre jazz"] == 65
    section(tab, "Its facts").get_by_text("has genre jazz").click()
    assert names(tab) == {"Ada Horn", *(f"m{at}" for at in range(1, 65))}
    press(tab, "Clear")
    search(tab, "jazz")
    assert counts(tab, "Who has it") == {"has genre jazz": 65}


def test_each_next_step_is_counted_and_can_be_taken_back(show, musicians):
    tab, content = show(musicians), Content(musicians)
    columns = dict(zip(content.attributes["names"]["English"], content.columns, strict=True))
    left = set(content.names)
    for title, fact in [("Facts", "has genre jazz"), ("Narrow down", "is a Singer")]:
        sizes = {name: len(column & left) for name, column in columns.items()}
        assert counts(tab, title) == {name: n for name, n in sizes.items() if 0 < n < len(left)}
        section(tab, title).get_by_text(fact, exact=True).click()
        left &= columns[fact]
    assert tab.inner_text("#panel h2") == "32 entities"
    search(tab, "genre folk")
    assert tab.inner_text("#panel h2") == "0 entities"
    tab.get_by_label("Deselect has genre jazz").click()
    assert tab.inner_text("#panel h2") == "68 entities"


def test_every_match_can_be_reached(show, musicians):
    tab = show(musicians)
    assert len(matches(tab, "has instrument instrument")) == 6
    while (more := tab.locator("#matches .more")).count():
        more.click()
    found = set(tab.locator("#matches [role=option] > span").all_text_contents())
    assert found >= {f"has instrument instrument{at}" for at in range(12)}


def test_and_joins_facts_unless_it_is_part_of_a_name(show):
    tab = show(Context.from_dict(POND).lattice().to_html())
    for typed, members in {
        "can move around and lives in water": {"Newt", "Perch", "Snail"},
        "black and white": {"Perch", "Badger"},
        "black and white and land": {"Badger"},
        "water land": {"Newt", "Rush"},
        "land and ": {"Newt", "Badger", "Rush"},
    }.items():
        search(tab, typed)
        assert names(tab) == members
        press(tab, "Clear")
    assert matches(tab, "and") == ["black and white"]
    assert matches(tab, "water and flies") == []
    assert tab.inner_text("#matches").startswith("Nothing in this file matches")


def test_members_are_filtered_and_saved(show):
    labels = {"a": "=1+1", "b": 'Ørsted, \\"Hans\\"', "c": "Orm"}
    labels |= {f"p{at}": f"Person {at}" for at in range(30)}
    typed = [(EX + name, TYPE, EX + "Person") for name in labels]
    result = fcakg.cluster(Graph.from_triples(labelled(labels) + typed))
    tab, plain = show(result.to_html()), result.graph.names.show

    def rows():
        header, *body = csv.reader(io.StringIO(saved(tab, "Save CSV").removeprefix("\ufeff")))
        assert header == ["name", "iri"]
        return {iri: name for name, iri in body}

    card(tab, 0).click()
    assert rows() == {iri: plain(iri) for iri in result.objects} | {EX + "a": "'=1+1"}
    section(tab, "Members").locator("input").fill("or")
    assert names(tab) == {plain(EX + "b"), "Orm"}
    assert rows() == {EX + "b": plain(EX + "b"), EX + "c": "Orm"}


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


def test_two_entities_are_contrasted_though_their_cluster_is_left_out(show, result):
    html, graph, pair = result.to_html(max_clusters=20), result.graph, ("Latvia", "Spain")
    smallest = result.find(pair).members
    assert smallest not in Content(html).extents
    tab = show(html)
    tab.locator("#notation").get_by_text("DL").click()
    for name in pair:
        search(tab, name)

    def holders(title):
        facts = counts(tab, title)
        found = [fcakg.instances(graph, fcakg.parse(t, graph)) & result.objects for t in facts]
        assert facts and list(facts.values()) == list(map(len, found))
        return found

    assert frozenset.intersection(*holders("Shared facts")) == smallest
    assert set(map(graph.names.resolve, [*pair, *names(tab, "Others with")])) == smallest
    both = set(map(graph.names.resolve, pair))
    for name in pair:
        assert all(own & both == {graph.names.resolve(name)} for own in holders(f"Only {name}"))


def test_two_groups_are_contrasted(show):
    tab = show(Context.from_dict(POND).lattice().to_html(k=30))

    def shares(side):
        return section(tab, f"More common in {side}").locator(".row").all_text_contents()

    search(tab, "water")
    press(tab, "Contrast")
    search(tab, "black")
    assert shares("A") == ["lives in water100%50%"]
    assert shares("B") == ["black and white25%100%", "can move around75%100%"]
    assert "In both: 1 object." in tab.inner_text("#panel")
    search(tab, "land")
    assert shares("A") == ["lives in water100%0%"]
    for name in ("black and white", "lives on land"):
        tab.get_by_label(f"Deselect {name}").click()
    tab.locator("#panel .row", has_text="everything").click()
    assert shares("A") == ["lives in water100%80%"]


def test_labels_stay_text_and_only_web_addresses_are_linked(show):
    entities = ["javascript:alert(1)", "data:text/html,x", "http://example.org/a'b"]
    triples = []
    for number, (entity, label) in enumerate(zip(entities, MARKUP, strict=True)):
        kind, text = f"{EX}Class{number}", f'"{label}"'
        triples += [(entity, TYPE, kind), (entity, LABEL, text), (kind, LABEL, text)]
    tab = show(fcakg.cluster(Graph.from_triples(triples)).to_html(title=MARKUP[0]))
    for label in MARKUP:
        search(tab, label)
        assert label in tab.inner_text("#chosen")
        tab.locator(".card", has=tab.locator(".own", has_text=label)).click()
        assert label in tab.text_content("#description")
        assert names(tab) == {label}
    card(tab, 0).click()
    assert tab.locator("a").evaluate_all("links => links.map(a => a.href)") == entities[2:]
    assert "<script" not in saved(tab, "Save SVG")
    assert tab.title() == MARKUP[0]
    assert (tab.locator("img").count(), tab.locator("script").count()) == (0, 3)


def test_namesakes_are_told_apart_and_names_keep_their_direction(show):
    hebrew = "שלום!"
    labels = {"fr/town": "Paris", "tx/town": "Paris", "Q7": "Paris", "he": hebrew}
    triples = [(EX + name, EX + "twin", EX + "he") for name in labels]
    result = fcakg.cluster(Graph.from_triples(labelled(labels) + triples), 1, values=True)
    tab = show(result.to_html())
    assert sorted(matches(tab, "paris")) == ["Paris (Q7)", "Paris (fr)", "Paris (tx)"]
    search(tab, hebrew)
    # The last character of each is drawn to the left of the one before it.
    ends = tab.evaluate(
        """(name) => {
          const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
          for (let text; (text = walker.nextNode()); ) {
            const left = (at) => {
              const range = new Range();
              range.setStart(text, at);
              range.setEnd(text, at + 1);
              return range.getBoundingClientRect().left;
            };
            const end = text.data.indexOf(name) + name.length;
            const isShown = text.data.includes(name) && text.parentElement.checkVisibility();
            if (isShown) found.push(left(end - 1) < left(end - 2));
          }
          return found;
        }""",
        hebrew,
    )
    assert len(ends) >= 4 and all(ends)


def test_a_code_is_found_by_what_it_stands_for(show):
    triples = [("OSL", "name", '"Oslo Airport"'), ("BGO", "route", "OSL"), ("TRD", "route", "BGO")]
    tab = show(fcakg.cluster(Graph.from_triples(triples), 1, values=True).to_html())
    assert {"OSL (Oslo Airport)", "has route OSL (Oslo Airport)"} <= set(matches(tab, "oslo"))


def test_search_takes_plain_letters_for_any(show):
    typed = {
        "Łódź": "lodz",
        "Tromsø": "tromso",
        "Gießen": "GIESSEN",
        "Κοσμάς": "ΚΟΣ",
        "東京都": "京都",
    }
    tab = show(Context.from_dict({name: ["a"] for name in typed}).lattice().to_html())
    for name, text in typed.items():
        assert matches(tab, text) == [name]


def test_it_says_what_is_left_out(show, monkeypatch):
    monkeypatch.setattr(page, "MOST_OBJECTS", 100)
    monkeypatch.setattr(page, "MOST_ATTRIBUTES", 5)
    context = Context.from_array(np.random.default_rng(0).random((300, 40)) < 0.2)
    tab = show(context.lattice(tolerance=5).to_html(max_concepts=4))
    assert tab.inner_text("#exact") == "Not exact"
    card(tab, on_map(tab)[1]).click()
    section(tab, "Narrow down").locator(".row").first.click()
    assert tab.inner_text("#panel h2").startswith("At least")
    card(tab, 0).click()
    assert tab.inner_text("#panel h2") == "300 objects"
    assert "This file names 100 of them" in tab.inner_text("#panel")
    tab.locator(".members button").first.click()
    assert "there may be more" in section(tab, "Its attributes").inner_text()
    assert "names 100 of the 300 objects" in section(tab, "Others with").inner_text()
