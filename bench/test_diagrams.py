"""Line diagrams beside the DimDraw of odis: crossings, distinct slopes and nodes on edges."""

import math
from itertools import combinations

import numpy as np
import pytest

from fcakg import Context

PUBLIC = [
    "animal_movement.csv",
    "california.ctx",
    "digits.cxt",
    "driveconcepts_de.cxt",
    "eu_countries_burmeister.cxt",
    "livingbeings_en.cxt",
    "myctx.cxt",
    "planets_en.cxt",
    "relations.csv",
    "tealady.cxt",
    "vowels.csv",
]


def grid(*lengths):
    """The product of chains of these lengths; with all of length 2, a Boolean lattice."""
    steps = [(axis, rank) for axis, length in enumerate(lengths) for rank in range(length - 1)]
    return Context.from_array([[a != b or r < s for b, s in steps] for a, r in steps])


def shapes():
    sides = [(2,) * 3, (2,) * 4, (2,) * 5, (2,) * 6, (4, 4), (3, 7), (3, 3, 3)]
    return {"×".join(map(str, lengths)): grid(*lengths) for lengths in sides}


def random_contexts():
    shapes = [(8, 7, 0.4), (10, 8, 0.4), (14, 9, 0.35), (20, 10, 0.25), (9, 9, 0.55), (25, 7, 0.4)]
    draw = np.random.default_rng(2027).random
    return {f"{g}×{m}": Context.from_array(draw((g, m)) < share) for g, m, share in shapes}


def figures(points, edges):
    """Crossings, slopes to within a millionth of a radian, and nodes that lie on an edge."""
    points = [complex(x, y) for x, y in points]

    def side(a, b, c):
        area = ((points[b] - points[a]).conjugate() * (points[c] - points[a])).imag
        return 0 if abs(area) < 1e-9 else math.copysign(1, area)

    crossings = sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b), (c, d) in combinations(edges, 2)
    )
    slopes = {round(np.angle(points[a] - points[b]) % math.pi, 6) for a, b in edges}
    touches = sum(
        not side(a, b, c)
        and (points[c].imag - points[a].imag) * (points[c].imag - points[b].imag) < 0
        for a, b in edges
        for c in range(len(points))
    )
    return np.array([crossings, len(slopes), touches])


def dimdraw(context, folder):
    odis = pytest.importorskip("odis")
    context.write(folder / "context.cxt")
    drawing = odis.FormalContext.from_file(str(folder / "context.cxt")).draw("dimdraw")
    return figures(drawing.coordinates, drawing.edges)


@pytest.mark.parametrize("kind", ["public", "shapes", "random"])
def test_beside_dimdraw(benchmark, data_folder, tmp_path, kind):
    if kind == "public" and not data_folder:
        pytest.skip("needs the public contexts")
    if kind == "public":
        contexts = {name: Context.read(data_folder / "contexts" / name) for name in PUBLIC}
    else:
        contexts = shapes() if kind == "shapes" else random_contexts()

    def draw_all():
        return [
            (lattice.layout(), lattice.edges.tolist())
            for lattice in map(Context.lattice, contexts.values())
        ]

    ours = [figures(*drawn) for drawn in benchmark.pedantic(draw_all, rounds=1, warmup_rounds=1)]
    theirs = [dimdraw(context, tmp_path) for context in contexts.values()]
    for name, our, their in [
        *zip(contexts, ours, theirs, strict=True),
        ("sum", sum(ours), sum(theirs)),
    ]:
        benchmark.extra_info[name] = {"fcakg": our.tolist(), "DimDraw": their.tolist()}
    assert sum(ours)[2] == 0


def test_a_picture_of_100_concepts(benchmark):
    context = Context.from_array(np.random.default_rng(15).random((16, 11)) < 0.47)
    benchmark.extra_info["concepts"] = len(context.lattice())
    assert benchmark.pedantic(
        lambda: context.lattice().to_svg(max_concepts=128), rounds=3, warmup_rounds=1
    )
