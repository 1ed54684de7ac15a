import math
import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fcakg import Context
from fcakg.drawing.diagram import Diagram, Node
from fcakg.drawing.lines import additive
from tests.fca import lattice_oracle as oracle


def distance(point, start, end):
    """From a segment. Points are complex numbers."""
    along = min(1, max(0, ((point - start) / (end - start)).real))
    return abs(start + along * (end - start) - point)


def cross(a, b, c, d):
    def side(start, end, point):
        return np.sign(round(((end - start).conjugate() * (point - start)).imag, 9))

    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0


def figures(lattice):
    """Crossings and slopes."""
    segments = (lattice.layout() @ [1, 1j])[lattice.edges].tolist()
    crossings = sum(cross(*one, *other) for one, other in combinations(segments, 2))
    return crossings, len({round(np.angle(a - b), 6) for a, b in segments})


def grid(*lengths):
    steps = [(axis, rank) for axis, length in enumerate(lengths) for rank in range(length - 1)]
    return Context.from_array([[a != b or r < s for b, s in steps] for a, r in steps]).lattice()


@settings(max_examples=25)
@given(oracle.contexts(14, 9), st.sampled_from(["whole", "iceberg", "AOC-poset"]))
def test_edges_descend_and_keep_clear_of_dots_and_labels(context, part):
    lattice = context.aoc_poset() if part == "AOC-poset" else context.lattice(2 * (part != "whole"))
    if len(lattice) > 70:
        return
    figure = lattice.diagram()._figure
    dots = (figure.dots @ [1, 1j]).tolist()
    for upper, lower in lattice.edges.tolist():
        assert dots[upper].imag < dots[lower].imag
        for node in set(range(len(dots))) - {upper, lower}:
            assert distance(dots[node], dots[upper], dots[lower]) > figure.radii[node] + 1
    for a, b in combinations(range(len(dots)), 2):
        assert abs(dots[a] - dots[b]) > figure.radii[a] + figure.radii[b]
    boxes = [
        (dots[a.node] + complex(a.x, a.y), complex(a.width, a.height) / 2) for a in figure.labels
    ]
    for middle, half in boxes:
        assert half.real < middle.real < figure.width - half.real
        for upper, lower in lattice.edges.tolist():
            for corner in half, half.conjugate():
                assert not cross(middle - corner, middle + corner, dots[upper], dots[lower])
    for (a, p), (b, q) in combinations(boxes, 2):
        assert abs((a - b).real) > (p + q).real or abs((a - b).imag) > (p + q).imag


@pytest.mark.parametrize(
    ("lengths", "expected"), [((4, 5), (0, 2)), ((2, 2, 2), (2, 3)), ((2, 2, 2, 2), (20, 4))]
)
def test_a_product_of_chains_has_a_slope_for_each(lengths, expected):
    assert figures(grid(*lengths)) == expected


def test_a_square_grid_is_a_diamond():
    x, y = grid(4, 4).layout().T
    assert x[0] == x[-1] and np.ptp(x) == np.ptp(y)


def test_irregular_lattices_are_drawn_with_few_slopes_and_fewer_crossings_than_in_layers(
    monkeypatch,
):
    contexts = [oracle.random_context(seed, 9, 8, 0.4) for seed in range(4)]
    ours = np.sum([figures(context.lattice()) for context in contexts], axis=0)
    monkeypatch.setattr(additive, "MOST_NODES", 0)
    layers = np.sum([figures(context.lattice()) for context in contexts], axis=0)
    assert ours[0] < 0.8 * layers[0] and ours[1] < 0.5 * layers[1]


def test_a_layout_does_not_depend_on_threads(monkeypatch):
    layouts = []
    for threads in "1", "3":
        monkeypatch.setenv("FCAKG_THREADS", threads)
        layouts.append(oracle.random_context(0, 9, 8, 0.4).lattice().layout().tolist())
    assert layouts[0] == layouts[1]


def test_a_large_lattice_is_drawn_in_layers():
    lattice = oracle.random_context(0, 40, 12, 0.5).lattice()
    points = lattice.layout()
    assert len(lattice) > additive.MOST_NODES
    assert (np.diff(points[lattice.edges, 1]) < 0).all()
    assert min(math.dist(a, b) for a, b in combinations(points.tolist(), 2)) > 0.99
    assert lattice.to_svg(max_concepts=1000).count('class="node"') == len(lattice)


def test_tikz_names_its_nodes_and_hangs_all_else_on_them():
    nodes = [Node("", ("[5%]", "*")), Node("", (), "a_b")]
    tikz = Diagram(nodes, [(0, 1)], look="dots").tikz()
    assert re.findall(r"\\node\[[a-z ]*concept\] \((\w+)\)", tikz) == ["c0", "c1"]
    assert r"\draw[cover] (c0) -- (c1);" in tikz
    assert r"c0.center) {{[5\%]}\\{*}};" in tikz and r"c1.center) {{a\_b}};" in tikz
