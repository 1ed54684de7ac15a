import re

import pytest

import fcakg
from fcakg import Graph
from fcakg.graph.iris import LABEL, TYPE


def shown(diagram):
    return [text for node in diagram.nodes for text in (node.title, *node.lines, node.footer)]


@pytest.mark.parametrize("syntax", ["dl", "english", "manchester"])
def test_names_are_never_iris_or_escapes(syntax):
    triples = []
    for town in ("S%C3%A3o%20Paulo", "Le%20Mans"):
        base = f"http://example.org/{town}/"
        for street in ("High%20Street", "Mill%20Lane"):
            triples += [(base + street, TYPE, base + "Street")]
            triples += [(base + street, base + "leads%20to", base + "station")]
        triples += [(base + "station", LABEL, f'"{base}station"')]
    diagram = fcakg.cluster(Graph.from_triples(triples), 1, values=True).diagram(syntax=syntax)
    text = "\n".join(shown(diagram) + [node.tooltip for node in diagram.nodes])
    assert not re.search("://|%", text)
    assert "(São Paulo)" in text and "(Le Mans)" in text and "High Street" in text


def test_a_card_that_adds_nothing_to_its_parents_is_still_described():
    classes = {"a": "AB", "b": "A", "c": "B"}
    triples = [(name, TYPE, kind) for name, own in classes.items() for kind in own]
    nodes = fcakg.cluster(Graph.from_triples(triples), 0).diagram().nodes
    assert [node.lines for node in nodes[:4]] in (
        [("⊤",), (one,), (other,), ("A", "B")] for one, other in ("AB", "BA")
    )


def test_a_discovery_is_drawn_with_names_and_in_english(eu):
    found = fcakg.discover(eu)
    nodes = found.diagram().nodes
    assert [node.title.startswith("+") for node in nodes] == [one.is_new for one in found]
    assert all(node.lines for node in nodes) and "∃" not in "".join(shown(found.diagram()))
    assert "∃" in "".join(shown(found.diagram(syntax="dl")))


def test_names_from_right_to_left_stay_apart_in_a_list():
    graph = Graph.from_triples([("שלום", TYPE, "A"), ("עיר", TYPE, "A")])
    footer = fcakg.cluster(graph, 0).diagram().nodes[0].footer
    assert sorted(footer.split(", ")) == ["\u2068עיר\u2069", "\u2068שלום\u2069"]
