"""From a diagram to shapes: nodes in their places, edges between them, legend and caption."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from fcakg.drawing import looks, text
from fcakg.drawing.layout import Arrangement, Size, arrange
from fcakg.drawing.network import LABEL_SIZE, NetworkLayout
from fcakg.drawing.shapes import Box, Curve, Group, Point, Scene, Shape, Text, straight

if TYPE_CHECKING:
    from fcakg.drawing.diagram import Diagram

MARGIN = 12
CAPTION_SIZE = 9.5
CAPTION_ROOM = 380
#: How near an edge may pass to a dot that it does not end in.
CLEARANCE = 10
#: How far an edge runs straight on before it turns.
STUB = 3


def compose(diagram: "Diagram") -> Scene:
    """Lay the diagram out."""
    if diagram.look == "network":
        return _network(diagram)
    cards = diagram.look == "cards"
    figures = [(looks.card if cards else looks.dot)(node) for node in diagram.nodes]
    edges = list(dict.fromkeys((int(a), int(b)) for a, b in diagram.edges if a != b))
    sizes = [figure.size for figure in figures]
    layout = arrange(sizes, edges, bundled=cards)
    centres = [layout.centre(node) for node in range(len(sizes))]
    if cards:
        routes = _between_cards(layout, sizes)
    else:
        routes = [_past_dots(centres[path[0]], centres[path[-1]], centres) for path in layout.paths]

    lines: list[Shape] = [Curve(route, looks.EDGE) for route in routes]
    if diagram.arrows != "none":
        for (upper, _), path, route in zip(edges, layout.paths, routes, strict=True):
            at_start = (diagram.arrows == "up") == (path[0] == upper)
            lines.append(_arrowhead(route if at_start else route[::-1]))

    return _framed(diagram, layout.width, layout.height, lines, figures, centres)


def _network(diagram: "Diagram") -> Scene:
    figures = [looks.card(node) for node in diagram.nodes]
    network = NetworkLayout([figure.size for figure in figures], diagram.edges, diagram.labels)
    lines: list[Shape] = [Curve(route, looks.EDGE) for route in network.routes]
    lines += [_arrowhead(route[::-1]) for route in network.routes]
    for (x, y), label in zip(network.label_middles, network.lines, strict=True):
        for row, line in enumerate(label):
            baseline = y + looks.LEADING * LABEL_SIZE * (row + 0.75 - len(label) / 2)
            lines.append(Text(x, baseline, line, LABEL_SIZE, looks.ACCENT, "middle"))
    tops = [(x, y - it.size.below / 2) for (x, y), it in zip(network.middles, figures, strict=True)]
    return _framed(diagram, network.width, network.height, lines, figures, tops)


def _framed(
    diagram: "Diagram",
    inner_width: float,
    height: float,
    lines: list[Shape],
    figures: Sequence[looks.Figure],
    origins: Sequence[Point],
) -> Scene:
    """The edges and the nodes within margins, above the legend and the caption."""
    notes, notes_width, notes_height = _notes(diagram, max(inner_width, CAPTION_ROOM))
    width = max(inner_width, notes_width) + 2 * MARGIN
    left = (width - inner_width) / 2
    groups = [Group("edges", lines, left, MARGIN)]
    for node, figure, (x, y) in zip(diagram.nodes, figures, origins, strict=True):
        groups.append(Group("node", figure.shapes, left + x, MARGIN + y, node.tooltip))
    groups.append(Group("caption", notes, width / 2, MARGIN + height))
    return Scene(math.ceil(width), math.ceil(height + notes_height + 2 * MARGIN), groups)


def _between_cards(layout: Arrangement, sizes: Sequence[Size]) -> list[tuple[Point, ...]]:
    """Edges that run straight down through the rows, and sideways only in the gaps between."""
    neighbours: dict[tuple[int, bool], set[int]] = defaultdict(set)
    for path in layout.paths:
        neighbours[path[0], True].add(path[1])
        neighbours[path[-1], False].add(path[-2])

    def port(place: int, towards: int) -> float:
        """Edges meet a card side by side, in the order of the places that they come from."""
        if place >= len(sizes):
            return layout.x[place]
        side = neighbours[place, layout.row[towards] > layout.row[place]]
        rank = sum(layout.x[other] < layout.x[towards] for other in side)
        pitch = min(12, 0.8 * sizes[place].width / len(side))
        return layout.x[place] + pitch * (rank - (len(side) - 1) / 2)

    routes = []
    for path in layout.paths:
        first, last = path[0], path[-1]
        points = [(port(first, path[1]), layout.centre(first)[1] + sizes[first].below)]
        for upper, lower in pairwise(path):
            x0, y0 = port(upper, lower), layout.bands[layout.row[upper]][2] + STUB
            x1, y1 = port(lower, upper), layout.bands[layout.row[lower]][0] - STUB
            points += straight(points[-1], (x0, y0))[1:]
            points += [(x0, (y0 + y1) / 2), (x1, (y0 + y1) / 2), (x1, y1)]
        end = (points[-1][0], layout.centre(last)[1] - sizes[last].above)
        routes.append((*points, *straight(points[-1], end)[1:]))
    return routes


def _past_dots(start: Point, end: Point, dots: Sequence[Point]) -> tuple[Point, ...]:
    """A straight edge, or the flattest bow that cannot be taken to end in a dot on its way."""
    (x0, y0), (x1, y1) = start, end
    slant = abs(y1 - y0) / (math.dist(start, end) or 1)
    passed = [((y - y0) / (y1 - y0), x) for x, y in dots if min(y0, y1) + 1 < y < max(y0, y1) - 1]

    passed = [(t, x) for t, x in passed if abs(x0 + t * (x1 - x0) - x) < 40 + CLEARANCE / slant]

    def clearance(bow: float) -> float:
        gaps = (abs(x0 + t * (x1 - x0) + 3 * t * (1 - t) * bow - x) * slant for t, x in passed)
        return min([CLEARANCE, *gaps])

    bow = max((0, 10, -10, 20, -20, 32, -32, 48, -48), key=clearance)
    first, second = ((x0 + t * (x1 - x0) + bow, y0 + t * (y1 - y0)) for t in (1 / 3, 2 / 3))
    return start, first, second, end


def _arrowhead(route: Sequence[Point]) -> Curve:
    """A head at the start of the route."""
    tip = route[0]
    behind = next((point for point in route if math.dist(point, tip) > 2), route[-1])
    angle = math.atan2(behind[1] - tip[1], behind[0] - tip[0])
    barbs = [
        (tip[0] + 7 * math.cos(angle + turn), tip[1] + 7 * math.sin(angle + turn))
        for turn in (-0.35, 0.35)
    ]
    return Curve(straight(tip, *barbs, tip), looks.MUTED, looks.MUTED)


def _notes(diagram: "Diagram", room: float) -> tuple[list[Shape], float, float]:
    """The legend and the caption, centred below the origin, with their width and height."""
    shapes: list[Shape] = []
    step = 1.45 * CAPTION_SIZE
    y = 8.0 if diagram.legend or diagram.caption else 0.0
    names = [(tone, text.printable(name, 100)) for tone, name in diagram.legend]
    width = max((16 + text.width(name, CAPTION_SIZE) for _, name in names), default=0)
    for tone, name in names:
        y += step
        shapes.append(Box(-width / 2, y - 8.5, 10, 10, 2, *looks.tone(tone)))
        shapes.append(Text(16 - width / 2, y, name, CAPTION_SIZE, looks.MUTED))
    for line in text.wrap(diagram.caption, CAPTION_SIZE, room, 6):
        y += step
        shapes.append(Text(0, y, line, CAPTION_SIZE, looks.MUTED, "middle"))
        width = max(width, text.width(line, CAPTION_SIZE))
    return shapes, width, y
