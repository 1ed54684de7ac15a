from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given

from fcakg import Context, InputError
from tests.fca import rule_oracle as oracle


@given(oracle.tables(5, 5))
def test_reduced_labels_put_each_name_at_its_own_concept(table):
    context = oracle.named(*table)
    lattice = context.lattice()
    nodes = lattice.diagram().nodes
    attributes = [(name, at) for at, node in enumerate(nodes) for name in node.lines]
    objects = [(n, at) for at, node in enumerate(nodes) for n in node.footer.split(", ") if n]
    assert sorted(attributes) == [
        (m, lattice.attribute_concept(m).index) for m in context.attributes
    ]
    assert sorted(objects) == [(g, lattice.object_concept(g).index) for g in context.objects]


@given(oracle.tables())
def test_full_labels_are_intent_and_extent(table):
    lattice = oracle.named(*table).lattice()
    diagram = lattice.diagram(labels="full")
    labels = [(node.lines, node.footer) for node in diagram.nodes]
    assert labels == [(concept.intent, ", ".join(concept.extent)) for concept in lattice]
    assert diagram.edges == lattice.edges.tolist()


def test_a_part_says_what_it_is():
    context = Context.from_array(1 - np.eye(9))
    lattice = context.lattice()
    assert "of 512 concepts" in lattice.diagram().caption
    assert len(lattice.diagram().nodes) <= 21
    assert len(lattice.diagram(max_concepts=512).nodes) == 512
    assert context.lattice(8).diagram().caption == "10 concepts with at least 8 objects."


def test_a_wrong_option():
    with pytest.raises(InputError, match="reduced, full, none"):
        Context.from_array([[1]]).lattice().to_svg(labels="all")


def test_a_large_public_lattice_fits_a_page(data):
    svg = Context.read(data / "contexts" / "bob-ross.cxt").lattice().to_svg()
    assert "of 3,463 concepts" in svg
    assert max(float(ElementTree.fromstring(svg).get(side)) for side in ("width", "height")) < 1200
