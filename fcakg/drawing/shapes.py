"""The three shapes that every format paints. Lengths are in points, and y grows downwards."""

from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]

WHITE = "#ffffff"


@dataclass(frozen=True)
class Box:
    """A rectangle with round corners; a circle when the radius is half of both sides."""

    left: float
    top: float
    width: float
    height: float
    radius: float
    fill: str
    stroke: str | None = None


@dataclass(frozen=True)
class Curve:
    """A start point, then three points for each cubic Bézier segment."""

    points: tuple[Point, ...]
    stroke: str
    fill: str | None = None


@dataclass(frozen=True)
class Text:
    """One line, placed by its baseline."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    anchor: Literal["start", "middle"] = "start"
    bold: bool = False
    italic: bool = False


Shape = Box | Curve | Text


@dataclass(frozen=True)
class Group:
    """The shapes of one node, or of the edges or the caption."""

    kind: str
    shapes: list[Shape]
    x: float = 0
    y: float = 0
    tooltip: str = ""


@dataclass(frozen=True)
class Scene:
    """A finished picture. Later groups cover earlier ones."""

    width: float
    height: float
    groups: list[Group]


def straight(*corners: Point) -> tuple[Point, ...]:
    """The points of a `Curve` that runs straight from corner to corner."""
    points = [corners[0]]
    for corner in corners[1:]:
        points += [points[-1], corner, corner]
    return tuple(points)


def number(length: float) -> str:
    """A length as every format writes it."""
    return f"{length + 0.0:.2f}".rstrip("0").rstrip(".")
