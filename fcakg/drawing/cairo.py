"""Scenes as PNG and PDF, painted by the Cairo and Pango that come with Graphviz.

The whole scene is the background of a graph with two invisible corner nodes,
written in xdot operations (https://graphviz.org/docs/outputs/canon/#xdot).
Graphviz's y grows upwards.
"""

import math
import re
from functools import cache

from fcakg.drawing.engine import run_graphviz
from fcakg.drawing.shapes import Box, Curve, Group, Point, Scene, Text, number, straight
from fcakg.drawing.text import FONTS
from fcakg.errors import OutputError

DOTS_PER_POINT = 2
MOST_PIXELS = 40_000_000
LONGEST_SIDE = 30_000
_CLEAR = "#ffffff00"
#: The control points of a quarter circle lie this share of the radius from the corner.
_ROUNDING = 0.448


def render(scene: Scene, output: str) -> bytes:
    """The scene as "png" or "pdf"."""
    if not _has_font():
        raise OutputError(
            "PNG and PDF need a font, and this machine has none; install one (Debian:"
            " fonts-dejavu-core), or draw SVG"
        )
    return _render(scene, output)


@cache
def _has_font() -> bool:
    """With no font, every letter comes out as the same empty box."""
    letters = (Group("probe", [Text(2, 12, letter, 10, "#000000")]) for letter in "im")
    first, second = (_render(Scene(16, 16, [letter]), "png") for letter in letters)
    return first != second


def _render(scene: Scene, output: str) -> bytes:
    operations = ["S 17 -setlinewidth(0.8)"]
    for group in scene.groups:
        for shape in group.shapes:
            if isinstance(shape, Text):
                operations.append(_write(shape, group, scene))
            else:
                operations.append(_paint(shape, group, scene))
    scale = min(
        DOTS_PER_POINT,
        math.sqrt(MOST_PIXELS / (scene.width * scene.height)),
        LONGEST_SIDE / max(scene.width, scene.height),
    )
    source = [
        f'graph {{ bb="0,0,{scene.width},{scene.height}" pad=0 margin=0 notranslate=true',
        f"dpi={72 * scale if output == 'png' else 72:.2f}",
        'node [shape=none label="" fixedsize=true width=0.02 height=0.02]',
        f'low [pos="0.72,0.72"] high [pos="{scene.width - 0.72},{scene.height - 0.72}"] }}',
    ]
    content = run_graphviz("\n".join(source), "nop2", output, _background=" ".join(operations))
    # Spaces of the same length keep the PDF's byte offsets valid.
    return re.sub(rb"/CreationDate \(D:[^)]*\)", lambda date: b" " * len(date[0]), content)


def _place(point: Point, group: Group, scene: Scene) -> str:
    return f"{number(group.x + point[0])} {number(scene.height - group.y - point[1])}"


def _paint(shape: Box | Curve, group: Group, scene: Scene) -> str:
    points = _outline(shape) if isinstance(shape, Box) else shape.points
    stroke, fill = shape.stroke or _CLEAR, shape.fill or _CLEAR
    curve = f"{len(points)} {' '.join(_place(point, group, scene) for point in points)}"
    return f"c {len(stroke)} -{stroke} C {len(fill)} -{fill} {'b' if shape.fill else 'B'} {curve}"


def _outline(box: Box) -> tuple[Point, ...]:
    right, bottom = box.left + box.width, box.top + box.height
    points: list[Point] = [(box.left + box.radius, box.top)]
    # Each corner, clockwise, with the direction in which the outline reaches it.
    for x, y, dx, dy in (
        (right, box.top, 1, 0),
        (right, bottom, 0, 1),
        (box.left, bottom, -1, 0),
        (box.left, box.top, 0, -1),
    ):
        far, near = box.radius, box.radius * _ROUNDING
        points += straight(points[-1], (x - far * dx, y - far * dy))[1:]
        points += [(x - near * dx, y - near * dy), (x - near * dy, y + near * dx)]
        points.append((x - far * dy, y + far * dx))
    return tuple(points)


def _write(line: Text, group: Group, scene: Scene) -> str:
    font = ",".join(FONTS) + "," + " Bold" * line.bold + " Italic" * line.italic
    place = _place((line.x, line.y), group, scene)
    # xdot counts bytes but no lone backslash, and would lose one at the end without a joiner.
    words = line.text.replace("\\", "\\\u2060")
    length = len(words.encode()) - words.count("\\")
    return (
        f"c 7 -{line.colour} F {line.size} {len(font)} -{font}"
        f" T {place} {-1 if line.anchor == 'start' else 0} 0 {length} -{words}"
    )
