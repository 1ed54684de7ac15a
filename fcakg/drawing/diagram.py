"""A picture of an ordered set, and the formats that it is saved in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.errors import InputError, LimitError

if TYPE_CHECKING:
    from fcakg.drawing.shapes import Scene

MOST_NODES = 1_000
MOST_EDGES = 4_000

_FORMATS = {
    ".svg": "svg",
    ".png": "png",
    ".pdf": "pdf",
    ".dot": "dot",
    ".gv": "dot",
    ".tex": "tikz",
    ".tikz": "tikz",
}


@dataclass(frozen=True)
class Node:
    """One element. A card shows its title, lines and footer from top to bottom. A dot has its
    lines above it, its footer below and its title beside it.

    `weight`, from 0 to 1, is drawn as a bar on a card and as the size of a dot. `tone` picks the
    colour: 0 is plain, 1 and 2 shade two groups, and 3 singles a node out.
    """

    title: str
    lines: tuple[str, ...] = ()
    footer: str = ""
    tooltip: str = ""
    weight: float = 0
    tone: int = 0


@dataclass(frozen=True)
class Diagram:
    """Nodes and (upper, lower) pairs of their positions. `legend` names the tones in use.

    >>> Diagram([Node("all"), Node("some")], [(0, 1)]).svg()[:4]
    '<svg'
    """

    nodes: Sequence[Node]
    edges: Sequence[tuple[int, int]]
    caption: str = ""
    look: Literal["cards", "dots"] = "cards"
    arrows: Literal["none", "up", "down"] = "none"
    legend: Sequence[tuple[int, str]] = ()

    @cached_property
    def _scene(self) -> "Scene":
        from fcakg.drawing.scene import compose

        if len(self.nodes) > MOST_NODES or len(self.edges) > MOST_EDGES:
            raise LimitError(
                f"a picture holds up to {MOST_NODES:,} nodes and {MOST_EDGES:,} edges, and this one"
                f" has {len(self.nodes):,} and {len(self.edges):,}; draw a summary, or write DOT"
            )
        return compose(self)

    def svg(self) -> str:
        """An SVG document, with tooltips."""
        from fcakg.drawing.svg import svg

        return svg(self._scene)

    def png(self) -> bytes:
        """A PNG image, at twice the screen's resolution unless that would be huge."""
        from fcakg.drawing.cairo import render

        return render(self._scene, "png")

    def pdf(self) -> bytes:
        """A one-page PDF document with its fonts embedded."""
        from fcakg.drawing.cairo import render

        return render(self._scene, "pdf")

    def tikz(self) -> str:
        """A `tikzpicture` environment for LaTeX."""
        from fcakg.drawing.tikz import tikz

        return tikz(self._scene)

    def dot(self) -> str:
        """Graphviz source, for those who want to lay the picture out themselves."""
        from fcakg.drawing.dot import dot

        return dot(self)

    def save(self, path: FilePath) -> None:
        """Write the picture in the format that the suffix names."""
        files.write(path, getattr(self, format_of(path))())

    def _repr_svg_(self) -> str:
        return self.svg()


def format_of(path: FilePath) -> str:
    """The picture format that a file's suffix names."""
    if files.suffix(path) not in _FORMATS:
        raise InputError(f"a picture's name must end in {', '.join(_FORMATS)}", file=path)
    return _FORMATS[files.suffix(path)]
