"""Additive line diagrams (Ganter and Wille, 1999, section 2.3).

Each meet-irreducible element has a vector that it and all below it carry, and each join-irreducible
one a vector that all carry which are not above it. A node lies at the sum of its vectors, so edges
that add the same ones are parallel. The vectors are chosen for few crossings and few slopes.
Where no vectors keep a node off an edge, it is moved a little aside.
"""

import math
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from fcakg.core import parallel
from fcakg.core.bits import Ids, Mask
from fcakg.drawing.lines.layers import Positions, layered

#: Larger orders are drawn in layers.
MOST_NODES, MOST_EDGES = 128, 480
#: The pairs of an edge and a node or another edge that one run may test, and its most moves.
_TESTS, _MOVES = 1_200_000_000, 40_000
_RUNS = 2
#: In crossings: the first temperature for each edge, and the cost of a node on an edge.
_HEAT, _TOUCH, _CROWD = 0.08, 12.0, 40_000
#: A dot on a page needs this share of its side between itself and an edge.
_THINNEST = 1 / 150


def positions(count: int, edges: Ids) -> Positions:
    """The x and y of each node, with y upwards. An edge is (upper, lower), and upper < lower.

    >>> positions(4, np.array([[0, 1], [0, 2], [1, 3], [2, 3]]))[:, 1].tolist()
    [2.0, 1.0, 1.0, 0.0]
    """
    layers = layered(count, edges)
    if count > MOST_NODES or not 1 < len(edges) <= MOST_EDGES:
        return layers
    meets, ideals = _irreducible(count, edges)
    _, filters = _irreducible(count, count - 1 - edges[:, ::-1])
    carries = np.vstack([ideals, ~filters[:, ::-1]]).astype(np.float32)
    vectors = np.zeros((len(carries), 2), np.float32)
    vectors[: len(meets), 1] = 1
    ranks = np.argsort(np.argsort(layers[meets, 0], kind="stable"))
    vectors[: len(meets), 0] = ranks - len(meets) // 2

    tests = len(edges) * (count + len(edges) // 2)
    moves = min(_TESTS // tests, _MOVES, 100 * len(carries) ** 2)
    runs = _RUNS * min(3, max(1, _TESTS // tests // _MOVES))
    edges = np.ascontiguousarray(edges, np.int64)
    # The more crowded a diagram, the less its vectors can do to keep nodes off the edges.
    run = partial(_annealed, carries, edges, moves, min(_TOUCH, _CROWD / (count * len(edges))))
    _, vectors = min(parallel.each(run, vectors, range(runs)), key=lambda found: found[0])
    x, y = _untouched(np.ascontiguousarray(carries.T @ vectors, np.float64), edges).T
    # Labels are wider than they are high.
    stretch = min(max(1, round(2 * np.ptp(y) / max(1, np.ptp(x))) / 2), 2)
    return np.column_stack([stretch * (x - x[0]), y.max() - y])


def _irreducible(count: int, edges: Ids) -> tuple[Ids, Mask]:
    """The nodes that are not the meet of their parents, and all that lies at or below each."""
    below = np.eye(count, dtype=bool)
    for upper, lower in sorted(edges.tolist(), reverse=True):
        below[upper] |= below[lower]
    meets = np.array([below[edges[edges[:, 1] == node, 0]].all(axis=0) for node in range(count)])
    found = np.flatnonzero((meets != below).any(axis=1))
    return found, below[found]


def _untouched(points: Positions, edges: Ids) -> Positions:
    """The points, where those that have to have stepped a little aside from an edge."""
    from fcakg.drawing.lines.annealing import CLEARANCE, nudge

    steps = sorted(product(range(-6, 7), repeat=2), key=lambda step: math.hypot(*step))
    clearance = max(CLEARANCE, np.ptp(points, axis=0).max() * _THINNEST)
    offsets = np.array(steps) * clearance / 1.2
    for sweep in range(1, 100):
        if not nudge(points, edges, offsets, clearance):
            break
        clearance *= 1 if sweep % 3 else 0.85
    return points


def _annealed(
    carries: Any, edges: Ids, count: int, touch: float, start: Any, seed: int
) -> tuple[float, Any]:
    """The cost and the vectors after so many moves."""
    from fcakg.drawing.lines.annealing import Sketch, anneal

    random = np.random.default_rng(seed)
    steps = random.integers(-1, 2, (count, 2))
    steps[:, 0] *= random.geometric(0.6, count)
    steps[~steps.any(axis=1), 0] = 1
    chosen = random.integers(len(carries), size=(count, 2))
    moves = np.column_stack([random.integers(7, size=count), chosen, steps])
    cooling = np.linspace(1, 0.1, count) ** 2 * _HEAT * len(edges)
    scratch = np.zeros((2, carries.shape[1]), np.float32), np.zeros((4, len(edges)), np.float32)
    best, sketch = start.copy(), Sketch(carries, edges, start.copy(), *scratch)
    return anneal(sketch, moves, cooling * random.exponential(size=count), touch, best), best
