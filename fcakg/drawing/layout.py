"""Where nodes and edges go.

We choose the rows, because Graphviz would put all children of a node side by side, however many.
An edge that skips rows passes a waypoint in each, which it shares with the other long edges of
one of its ends. Graphviz orders and aligns the rows. It sees only widths, never text or fonts.
"""

import json
import math
import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import fmean
from typing import Any

Edge = tuple[int, int]

POINTS_PER_INCH = 72
GAP = 14
#: A row this wide is never split: it fills a landscape page.
PAGE_WIDTH = 860
#: Past this many links between rows, Graphviz takes from seconds to hours and ignores Ctrl-C.
GRAPHVIZ_STEPS = 700
#: Graphviz keeps global state.
_graphviz = threading.Lock()


@dataclass(frozen=True)
class Size:
    """The room that a node needs around its origin."""

    width: float
    above: float
    below: float


@dataclass(frozen=True)
class Arrangement:
    """Places are the nodes, then the waypoints. A path lists an edge's places from the top down.

    A band is the top, the line of origins and the bottom of a row.
    """

    width: float
    x: list[float]
    row: list[int]
    bands: list[tuple[float, float, float]]
    paths: list[list[int]]

    @property
    def height(self) -> float:
        return self.bands[-1][2] if self.bands else 0

    def centre(self, place: int) -> tuple[float, float]:
        return self.x[place], self.bands[self.row[place]][1]


def arrange(sizes: Sequence[Size], edges: Sequence[Edge], bundled: bool) -> Arrangement:
    """Lay out the nodes. Unless `bundled`, each edge of a small picture has its own waypoints."""
    if not sizes:
        return Arrangement(0, [], [], [], [])
    area = sum((size.width + GAP) * (size.above + size.below + 2 * GAP) for size in sizes)
    room = max(PAGE_WIDTH, 1.4 * math.sqrt(area))
    row = rows(sizes, edges, room)
    paths = _add_waypoints(row, edges, bundled or len(edges) > GRAPHVIZ_STEPS / 2)
    steps = _steps(paths, len(sizes))
    widths = [size.width for size in sizes] + [0.0] * (len(row) - len(sizes))
    few = len(steps) <= GRAPHVIZ_STEPS
    wanted = _aligned(widths, steps) if few else _swept(row, steps, room)
    x, width = _squeezed(wanted, widths, row, room)

    if row.count(0) == 1:
        x[row.index(0)] = width / 2

    longest = [0.0] * (max(row) + 1)
    for upper, lower in steps:
        longest[row[lower]] = max(longest[row[lower]], abs(x[upper] - x[lower]))
    bands: list[tuple[float, float, float]] = []
    for level, run in enumerate(longest):
        members = [size for size, at in zip(sizes, row, strict=False) if at == level]
        # Edges that run far sideways need height to be told apart.
        top = bands[-1][2] + min(70, 22 + run / 12) if bands else 0
        middle = top + max(size.above for size in members)
        bands.append((top, middle, middle + max(size.below for size in members)))
    return Arrangement(width, x, row, bands, paths)


def _add_waypoints(row: list[int], edges: Sequence[Edge], bundled: bool) -> list[list[int]]:
    """The path of each edge. The rows of the new waypoints are appended to `row`."""
    downward = [sorted(ends, key=row.__getitem__) for ends in edges]
    long = [(upper, lower) for upper, lower in downward if row[lower] > row[upper] + 1]
    leaving, arriving = Counter(upper for upper, _ in long), Counter(lower for _, lower in long)
    waypoints: dict[tuple[int, int, int], int] = {}
    paths = []
    for upper, lower in downward:
        trunk = (upper, lower)
        if bundled:
            trunk = (upper, -1) if leaving[upper] >= arriving[lower] else (-1, lower)
        path = [upper]
        for level in range(row[upper] + 1, row[lower]):
            path.append(waypoints.setdefault((*trunk, level), len(row)))
            if path[-1] == len(row):
                row.append(level)
        paths.append([*path, lower])
    return paths


def _steps(paths: list[list[int]], nodes: int) -> list[Edge]:
    """The links between rows. Graphviz breaks ties by this order, so trunks go in the middle."""
    following: dict[int, list[int]] = defaultdict(list)
    for upper, lower in dict.fromkeys(step for path in paths for step in pairwise(path)):
        following[upper].append(lower)
    steps = []
    for upper, lowers in following.items():
        ordered = [lower for lower in lowers if lower < nodes]
        middle = (len(ordered) + 1) // 2
        ordered[middle:middle] = [lower for lower in lowers if lower >= nodes]
        steps += [(upper, lower) for lower in ordered]
    return steps


def placed_by_graphviz(source: str) -> Any:
    """A graph in DOT, laid out in rows, as Graphviz's JSON."""
    from pygraphviz import AGraph

    with _graphviz:
        return json.loads(AGraph(string=source).draw(format="json0", prog="dot"))


def _aligned(widths: list[float], steps: list[Edge]) -> list[float]:
    """The x of each place, with few crossings and short edges."""
    source = [
        f"digraph {{ nodesep={GAP / POINTS_PER_INCH:.3f} splines=none mclimit=2",
        'node [shape=box fixedsize=true label=""]',
        *(f"{a} -> {b} [weight={1 if widths[a] or widths[b] else 4}]" for a, b in steps),
        *(f"{place} [width={width / POINTS_PER_INCH:.3f}]" for place, width in enumerate(widths)),
        "}",
    ]
    placed = placed_by_graphviz("\n".join(source))["objects"]
    x = {int(node["name"]): float(node["pos"].split(",")[0]) for node in placed}
    return [x[place] for place in range(len(widths))]


def _swept(row: list[int], steps: list[Edge], room: float) -> list[float]:
    """A rougher x for each place: rows are sorted by their neighbours' mean, down and up again."""
    lines: list[list[int]] = [[] for _ in range(max(row) + 1)]
    for place, level in enumerate(row):
        lines[level].append(place)
    uppers: list[list[int]] = [[] for _ in row]
    lowers: list[list[int]] = [[] for _ in row]
    for upper, lower in steps:
        uppers[lower].append(upper)
        lowers[upper].append(lower)
    x = [room / 2] * len(row)
    for neighbours, direction in [(uppers, 1), (lowers, -1)] * 4:
        for line in lines[::direction]:
            means = {p: fmean([x[other] for other in neighbours[p] or [p]]) for p in line}
            for rank, place in enumerate(sorted(line, key=means.__getitem__)):
                x[place] = room * (rank + 0.5) / len(line)
    return x


def _squeezed(
    wanted: list[float], widths: list[float], row: list[int], room: float
) -> tuple[list[float], float]:
    """Places near the wanted ones, in the same order, within the room or else the widest row."""
    lines: list[list[int]] = [[] for _ in range(max(row) + 1)]
    for place in sorted(range(len(row)), key=wanted.__getitem__):
        lines[row[place]].append(place)
    start = min(x - width / 2 for x, width in zip(wanted, widths, strict=True))
    span = max(x + width / 2 for x, width in zip(wanted, widths, strict=True)) - start
    needs = [sum(widths[place] + GAP for place in line) - GAP for line in lines]
    total = max(min(span, room), *needs)
    x = [0.0] * len(row)
    for line, need in zip(lines, needs, strict=True):
        # A place lies at its position in the packed row plus some slack, which never decreases.
        ends = accumulate(widths[place] + GAP for place in line)
        packed = [end - GAP - widths[place] / 2 for place, end in zip(line, ends, strict=True)]
        slack = [
            (wanted[p] - start) * total / span - at for p, at in zip(line, packed, strict=True)
        ]
        rising, falling = accumulate(slack, max), list(accumulate(slack[::-1], min))[::-1]
        for place, at, high, low in zip(line, packed, rising, falling, strict=True):
            x[place] = at + min(max((high + low) / 2, 0), total - need)
    return x, total


def rows(sizes: Sequence[Size], edges: Sequence[Edge], room: float) -> list[int]:
    """A row for each node, below those of its uppers, such that no row is much wider than `room`.

    Nodes with more lowers go first, then those just below an upper.
    A cycle is cut at its node with the fewest uppers.

    >>> rows([Size(400, 9, 9)] * 5, [(0, 1), (0, 2), (0, 3), (0, 4)], room=900)
    [0, 1, 1, 2, 2]
    """
    lowers: list[list[int]] = [[] for _ in sizes]
    waiting = dict.fromkeys(range(len(sizes)), 0)
    for upper, lower in edges:
        lowers[upper].append(lower)
        waiting[lower] += 1

    row_of = [0] * len(sizes)
    row = 0
    while waiting:
        ready = [node for node, uppers in waiting.items() if not uppers]
        ready = ready or [min(waiting, key=waiting.__getitem__)]
        ready.sort(key=lambda node: (-len(lowers[node]), -row_of[node]))
        needed = sum(sizes[node].width + GAP for node in ready)
        share, used = needed / math.ceil(needed / room), 0.0
        for node in ready:
            if used and used + sizes[node].width / 2 > share:
                break
            used += sizes[node].width + GAP
            row_of[node] = row
            del waiting[node]
            for lower in lowers[node]:
                if lower in waiting:
                    waiting[lower] -= 1
                    row_of[lower] = row + 1
        row += 1
    return row_of
