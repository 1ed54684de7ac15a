import json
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


def test_a_picture_takes_positions_back(tmp_path):
    lattice = Context.from_array(1 - np.eye(3)).lattice()
    points = lattice.layout()
    assert lattice.to_svg(positions=points) == lattice.to_svg()
    points[0] += 1.5, 2
    dots = lattice.diagram(positions=points)._figure.dots
    moved, drawn = (points - points[-1]) * [1, -1], dots - dots[-1]
    assert drawn == pytest.approx(moved * drawn[0, 1] / moved[0, 1])
    assert not np.array_equal(points, lattice.layout())

    places = [
        {"intent": c.intent[::-1], "x": x, "y": y}
        for c, (x, y) in zip(lattice, points.tolist(), strict=True)
    ]
    path = tmp_path / "positions.json"
    path.write_text(
        json.dumps({"format": "fcakg positions", "version": 1, "concepts": places[::-1]})
    )
    assert lattice.to_tikz(positions=path) == lattice.to_tikz(positions=points)
    with pytest.raises(InputError, match="no position for"):
        Context.from_array(1 - np.eye(4)).lattice().to_svg(positions=path)
    for wrong, message in (
        (points[1:], "each of the 8"),
        (-points, "greater y"),
        (__file__, "not a file"),
    ):
        with pytest.raises(InputError, match=message):
            lattice.to_svg(positions=wrong)


def test_whole_lists_and_the_legend():
    rows = {f"object {g}": [f"m{m}" for m in range(20)] for g in range(400)}
    lattice = Context.from_dict(rows).lattice()
    assert "and 396 more" in lattice.to_svg()
    words = " ".join(
        text.text
        for text in ElementTree.fromstring(lattice.to_svg(max_names=0)).findall(".//{*}text")
    )
    assert ", ".join(rows) in words and "m19" in words and "more" not in words
    assert "An attribute holds" in words and "A number" not in words
    assert "An attribute holds" not in lattice.to_svg(legend=False) + lattice.to_svg(labels="full")


@given(oracle.tables(6, 5))
def test_the_arrows_of_the_latex_table(table):
    (rows, width), context = table, oracle.named(*table)
    columns = [{g for g, row in enumerate(rows) if m in row} for m in range(width)]
    lines = context.to_latex().splitlines()[2:-1]
    assert len(lines) == len(rows)
    for g, (row, line) in enumerate(zip(rows, lines, strict=True)):
        for m, (column, cell) in enumerate(zip(columns, line.split(" & ")[1:], strict=True)):
            down = m not in row and all(m in other for other in rows if other > row)
            up = m not in row and all(g in other for other in columns if other > column)
            assert ("times" in cell, "swarrow" in cell, "nearrow" in cell) == (m in row, down, up)
    assert "arrow" not in context.to_latex(arrows=False)


def test_names_stay_text_in_latex():
    latex = Context.from_dict({"[a] & b": [r"\input{x}%"]}).to_latex()
    assert r"{[a] \& b} &" in latex and r"\textbackslash{}input\{x\}\%" in latex
