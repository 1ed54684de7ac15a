"""The picture methods that every drawable result shares."""

from typing import Any

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.drawing.diagram import Diagram


class Drawable:
    """Given `diagram(**options)`, supplies each picture format and the notebook display.

    Each method returns the content, or with a path writes it atomically and returns None.
    """

    def diagram(self, *arguments: Any, **options: Any) -> Diagram:
        """What to draw."""
        raise NotImplementedError

    def to_svg(self, path: FilePath | None = None, **options: Any) -> str | None:
        """The picture as SVG."""
        return files.deliver(self.diagram(**options).svg(), path)

    def to_png(self, path: FilePath | None = None, **options: Any) -> bytes | None:
        """The picture as PNG."""
        return files.deliver(self.diagram(**options).png(), path)

    def to_pdf(self, path: FilePath | None = None, **options: Any) -> bytes | None:
        """The picture as PDF."""
        return files.deliver(self.diagram(**options).pdf(), path)

    def to_dot(self, path: FilePath | None = None, **options: Any) -> str | None:
        """The picture as Graphviz source."""
        return files.deliver(self.diagram(**options).dot(), path)

    def to_tikz(self, path: FilePath | None = None, **options: Any) -> str | None:
        """The picture as a `tikzpicture` for LaTeX."""
        return files.deliver(self.diagram(**options).tikz(), path)

    def _repr_svg_(self) -> str:
        return self.diagram().svg()
