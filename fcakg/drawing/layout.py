"""Where cards and edges go: from left to right, so that many siblings make one readable column.

A card's column is its depth in the order. Each edge has a line of its own, which passes the columns
that it skips through waypoints. Graphviz orders and aligns the columns, and sees only heights.
"""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import fmean
from typing import Any

Edge = tuple[int, int]

POINTS_PER_INCH = 72
GAP = 8
#: A column is spread out up to this height, to bring cards nearer to their neighbours.
PAGE_HEIGHT = 560
#: Past this many links between columns, Graphviz takes from seconds to hours and ignores Ctrl-C.
GRAPHVIZ_STEPS = 700
#: Graphviz keeps global state.
_graphviz = threading.Lock()


@dataclass(frozen=True)
class Size:
    """The room that a card needs."""

    width: float
    height: float


@dataclass(frozen=True)
class Arrangement:
    """Places are the nodes, then the waypoints. A path lists an edge's places from left to right.

    `y` is the middle of a place, and `sides` has the left and the right of each column.
    """

    height: float
    y: list[float]
    column: list[int]
    sides: list[tuple[float, float]]
    paths: list[list[int]]

    @property
    def width(self) -> float:
        return self.sides[-1][1] if self.sides else 0


def arrange(sizes: Sequence[Size], edges: Sequence[Edge]) -> Arrangement:
    """Lay out the nodes."""
    if not sizes:
        return Arrangement(0, [], [], [], [])
    column = depths(len(sizes), edges)
    paths = [_path(column, *sorted(ends, key=column.__getitem__)) for ends in edges]
    steps = [step for path in paths for step in pairwise(path)]
    heights = [size.height for size in sizes] + [0.0] * (len(column) - len(sizes))
    wanted = _aligned(heights, steps) if len(steps) <= GRAPHVIZ_STEPS else _swept(column, steps)
    y, height = _squeezed(wanted, heights, column)
    if column.count(0) == 1:
        y[column.index(0)] = height / 2

    runs: list[list[float]] = [[0] for _ in range(max(column) + 1)]
    for upper, lower in steps:
        runs[column[lower]].append(abs(y[upper] - y[lower]))
    sides: list[tuple[float, float]] = []
    for depth, own in enumerate(runs):
        # Edges that are many, or run far up or down, need width to be told apart.
        left = sides[-1][1] + min(200, 30 + max(own) / 8 + 2 * len(own)) if sides else 0
        widths = (size.width for size, at in zip(sizes, column, strict=False) if at == depth)
        sides.append((left, left + max(widths)))
    return Arrangement(height, y, column, sides, paths)


def _path(column: list[int], upper: int, lower: int) -> list[int]:
    """The places of an edge. The columns of its waypoints are appended to `column`."""
    first = len(column)
    column.extend(range(column[upper] + 1, column[lower]))
    return [upper, *range(first, len(column)), lower]


def placed_by_graphviz(source: str) -> Any:
    """A graph in DOT, laid out in rows, as Graphviz's JSON."""
    from pygraphviz import AGraph

    with _graphviz:
        return json.loads(AGraph(string=source).draw(format="json0", prog="dot"))


def _aligned(heights: list[float], steps: list[Edge]) -> list[float]:
    """The y of each place, with few crossings and short edges. Graphviz takes columns for rows."""
    source = [
        f"digraph {{ nodesep={GAP / POINTS_PER_INCH:.3f} splines=none mclimit=2",
        'node [shape=box fixedsize=true label=""]',
        *(f"{a} -> {b} [weight={1 if heights[a] or heights[b] else 4}]" for a, b in steps),
        *(
            f"{place} [width={height / POINTS_PER_INCH:.3f}]"
            for place, height in enumerate(heights)
        ),
        "}",
    ]
    placed = placed_by_graphviz("\n".join(source))["objects"]
    y = {int(node["name"]): float(node["pos"].split(",")[0]) for node in placed}
    return [y[place] for place in range(len(heights))]


def _swept(column: list[int], steps: list[Edge]) -> list[float]:
    """A rougher y for each place: columns are sorted by their neighbours' mean, to and fro."""
    lines: list[list[int]] = [[] for _ in range(max(column) + 1)]
    for place, level in enumerate(column):
        lines[level].append(place)
    uppers: list[list[int]] = [[] for _ in column]
    lowers: list[list[int]] = [[] for _ in column]
    for upper, lower in steps:
        uppers[lower].append(upper)
        lowers[upper].append(lower)
    y = [PAGE_HEIGHT / 2] * len(column)
    for neighbours, direction in [(uppers, 1), (lowers, -1)] * 4:
        for line in lines[::direction]:
            means = {p: fmean([y[other] for other in neighbours[p] or [p]]) for p in line}
            for rank, place in enumerate(sorted(line, key=means.__getitem__)):
                y[place] = PAGE_HEIGHT * (rank + 0.5) / len(line)
    return y


def _squeezed(
    wanted: list[float], heights: list[float], column: list[int]
) -> tuple[list[float], float]:
    """Places near the wanted ones, in the same order, within a page or else the tallest column."""
    lines: list[list[int]] = [[] for _ in range(max(column) + 1)]
    for place in sorted(range(len(column)), key=wanted.__getitem__):
        lines[column[place]].append(place)
    start = min(y - height / 2 for y, height in zip(wanted, heights, strict=True))
    span = max(y + height / 2 for y, height in zip(wanted, heights, strict=True)) - start
    needs = [sum(heights[place] + GAP for place in line) - GAP for line in lines]
    total = max(min(span, PAGE_HEIGHT), *needs)
    y = [0.0] * len(column)
    for line, need in zip(lines, needs, strict=True):
        # A place lies at its position in the packed column plus some slack, which never decreases.
        ends = accumulate(heights[place] + GAP for place in line)
        packed = [end - GAP - heights[place] / 2 for place, end in zip(line, ends, strict=True)]
        slack = [
            (wanted[p] - start) * total / span - at for p, at in zip(line, packed, strict=True)
        ]
        rising, falling = accumulate(slack, max), list(accumulate(slack[::-1], min))[::-1]
        for place, at, high, low in zip(line, packed, rising, falling, strict=True):
            y[place] = at + min(max((high + low) / 2, 0), total - need)
    return y, total


def depths(count: int, edges: Sequence[Edge]) -> list[int]:
    """The longest way down to each node. A cycle is cut at its node with the fewest uppers.

    >>> depths(4, [(0, 1), (1, 2), (0, 2), (0, 3)])
    [0, 1, 2, 1]
    """
    lowers: list[list[int]] = [[] for _ in range(count)]
    waiting = dict.fromkeys(range(count), 0)
    for upper, lower in edges:
        lowers[upper].append(lower)
        waiting[lower] += 1
    found, depth = [0] * count, 0
    while waiting:
        ready = [node for node, uppers in waiting.items() if not uppers]
        for node in ready or [min(waiting, key=waiting.__getitem__)]:
            found[node] = depth
            del waiting[node]
            for lower in filter(waiting.__contains__, lowers[node]):
                waiting[lower] -= 1
        depth += 1
    return found
