"""Simulated annealing of the vectors of an additive diagram.

A node lies at the sum of the vectors that it carries. All lengths are small whole numbers, held as
floats, so every test is exact and every machine finds the same diagram. Here y grows downwards.
"""

from typing import Any, NamedTuple

import numpy as np

from fcakg.core.bits import Ids
from fcakg.core.jit import bare_kernel, step

#: In crossings: of a further slope, of long and of flat edges, and of a leaning top or end.
SLOPE, LENGTH, FLAT, LEAN = 1.0, 0.015, 0.05, 10.0
#: A node touches an edge if it is nearer than this.
CLEARANCE = 0.3
_NEAR, _ZERO = np.float32(CLEARANCE**2), np.float32(0)


class Sketch(NamedTuple):
    """`carries[vector, node]` is 0 or 1. The rows of `places` and `segments` are scratch."""

    carries: Any
    edges: Ids
    vectors: Any
    places: Any
    segments: Any


@step
def _shape(sketch: Sketch) -> float:
    """Place the nodes and edges. Gives the cost of their lengths; infinity unless all descend."""
    xs, ys, segments, cost = sketch.places[0], sketch.places[1], sketch.segments, 0.0
    for node in range(len(xs)):
        xs[node] = ys[node] = 0
    for vector in range(len(sketch.vectors)):
        x, y, carried = sketch.vectors[vector, 0], sketch.vectors[vector, 1], sketch.carries[vector]
        if y < 0:
            return np.inf
        for node in range(len(xs)):
            xs[node] += x * carried[node]
            ys[node] += y * carried[node]
    for edge in range(len(sketch.edges)):
        upper, lower = sketch.edges[edge, 0], sketch.edges[edge, 1]
        dx, dy = xs[lower] - xs[upper], ys[lower] - ys[upper]
        if dy <= 0:
            return np.inf
        segments[0, edge], segments[1, edge] = xs[upper], ys[upper]
        segments[2, edge], segments[3, edge] = dx, dy
        cost += LENGTH * max(dx * dx, dy * dy) + FLAT * max(0, dx * dx / (dy * dy) - 1)
    middle = 0.0
    for node in range(len(xs)):
        middle += xs[node] / len(xs)
    lean = (middle - xs[0]) ** 2 + (middle - xs[-1]) ** 2
    return float(cost + LEAN * lean / (1 + (ys[-1] - ys[0]) ** 2))


@step
def _touches(sketch: Sketch) -> int:
    xs, ys, segments, found = sketch.places[0], sketch.places[1], sketch.segments, 0
    for edge in range(len(sketch.edges)):
        x, y, dx, dy = segments[0, edge], segments[1, edge], segments[2, edge], segments[3, edge]
        length, near = dx * dx + dy * dy, np.int32(0)
        for node in range(len(xs)):
            aside = dx * (ys[node] - y) - dy * (xs[node] - x)
            along = dx * (xs[node] - x) + dy * (ys[node] - y)
            beside = (along >= _ZERO) & (along <= length)
            near = np.int32(near + ((aside * aside < _NEAR * length) & beside))
        # Its own two ends do not count.
        found += int(near) - 2
    return found


@step
def _tangle(sketch: Sketch) -> float:
    """The cost of crossings and slopes."""
    segments, cost = sketch.segments, 0.0
    xs, ys, dxs, dys = segments[0], segments[1], segments[2], segments[3]
    for edge in range(len(xs)):
        x, y, dx, dy = xs[edge], ys[edge], dxs[edge], dys[edge]
        crossed = parallel = np.int32(0)
        for other in range(edge):
            turn = dx * dys[other] - dy * dxs[other]
            theirs = dx * (ys[other] - y) - dy * (xs[other] - x)
            ours = dxs[other] * (y - ys[other]) - dys[other] * (x - xs[other])
            crosses = (theirs * (theirs + turn) < _ZERO) & (ours * (ours - turn) < _ZERO)
            crossed = np.int32(crossed + crosses)
            parallel = np.int32(parallel + (turn == _ZERO))
        cost += crossed + SLOPE * (parallel == 0)
    return cost


@bare_kernel
def anneal(sketch: Sketch, moves: Ids, slacks: Any, touch: float, best: Any) -> float:
    """Try each move, and keep it unless it costs more than its slack. `best` gets the best vectors.

    A move is a kind, two vectors and a step, and `touch` is the cost of a node on an edge.
    Gives the least cost.
    """
    vectors = sketch.vectors
    current = least = tangle = np.inf
    for move in range(len(moves)):
        kind, one, other = moves[move, 0], moves[move, 1], moves[move, 2]
        x, y, u, v = vectors[one, 0], vectors[one, 1], vectors[other, 0], vectors[other, 1]
        if move and kind == 0:
            vectors[one, 0], vectors[other, 0] = u, x
        elif move and kind == 1:
            vectors[one, 0] = -x
        elif move:
            vectors[one, 0] += moves[move, 3]
            vectors[one, 1] += moves[move, 4]
            if kind == 2 and one != other:
                vectors[other, 0] -= moves[move, 3]
                vectors[other, 1] -= moves[move, 4]
        # A move seldom undoes more than a small part of the tangle, which is the slowest to count.
        allowed, cost, tangled = current + slacks[move], _shape(sketch), 0.0
        hope = 0.8 * tangle - 8 if move else 0.0
        if cost < np.inf and cost + hope <= allowed:
            cost += touch * _touches(sketch)
        if cost < np.inf and cost + hope <= allowed:
            tangled = _tangle(sketch)
            cost += tangled
        else:
            cost = np.inf
        if cost > allowed:
            vectors[other, 0], vectors[other, 1], vectors[one, 0], vectors[one, 1] = u, v, x, y
            continue
        current, tangle = cost, tangled
        if cost < least:
            least = cost
            for vector in range(len(vectors)):
                best[vector, 0], best[vector, 1] = vectors[vector, 0], vectors[vector, 1]
    return least


@step
def _is_near(points: Any, edges: Ids, edge: int, node: int, clearance: float) -> bool:
    upper, lower = edges[edge, 0], edges[edge, 1]
    dx, dy = points[lower, 0] - points[upper, 0], points[lower, 1] - points[upper, 1]
    x, y = points[node, 0] - points[upper, 0], points[node, 1] - points[upper, 1]
    length, aside, along = dx * dx + dy * dy, dx * y - dy * x, dx * x + dy * y
    is_end = node in (upper, lower)
    return bool(aside * aside < clearance**2 * length and 0 <= along <= length and not is_end)


@step
def _troubles(points: Any, edges: Ids, node: int, clearance: float, enough: int) -> int:
    """The touches of a node and of its edges, counted up to `enough`."""
    found = 0
    for other in range(len(points)):
        x, y = points[other, 0] - points[node, 0], points[other, 1] - points[node, 1]
        found += other != node and x * x + y * y < 6 * clearance**2
    for edge in range(len(edges)):
        if found >= enough:
            break
        if edges[edge, 0] != node and edges[edge, 1] != node:
            found += _is_near(points, edges, edge, node, clearance)
        elif points[edges[edge, 1], 1] - points[edges[edge, 0], 1] < 2 * clearance:
            return enough
        else:
            for other in range(len(points)):
                found += _is_near(points, edges, edge, other, clearance)
    return found


@bare_kernel
def nudge(points: Any, edges: Ids, offsets: Any, clearance: float) -> int:
    """Move each node that has a touch by the first offset that helps most. Counts those left."""
    left = 0
    for node in range(len(points)):
        x, y = points[node, 0], points[node, 1]
        fewest, best = 1 << 30, 0
        for offset in range(len(offsets)):
            points[node, 0], points[node, 1] = x + offsets[offset, 0], y + offsets[offset, 1]
            found = _troubles(points, edges, node, clearance, fewest)
            if found < fewest:
                fewest, best = found, offset
            if not fewest:
                break
        points[node, 0], points[node, 1] = x + offsets[best, 0], y + offsets[best, 1]
        left += fewest
    return left
