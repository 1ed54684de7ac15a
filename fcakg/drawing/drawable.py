"""The picture methods that every drawable result shares.

A result declares its options once, on `diagram`, and the methods take them from there:

    class Lattice(Drawable):
        def diagram(self, labels: str = "reduced") -> Diagram: ...

        to_svg, to_png, to_pdf, to_dot, to_tikz = picture_methods(diagram)
"""

import inspect
import re
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.drawing.diagram import Diagram

Options = ParamSpec("Options")
Content = TypeVar("Content", covariant=True)


class Drawable:
    """A result with a picture, which is how a notebook shows it."""

    def diagram(self) -> Diagram:
        """What to draw. A subclass may add options, each with a default."""
        raise NotImplementedError

    def _repr_svg_(self) -> str:
        return self.diagram().svg()


class _Method(Protocol[Options, Content]):
    def __call__(
        self, path: FilePath | None = None, *none: Options.args, **options: Options.kwargs
    ) -> Content | None: ...


def picture_methods(
    diagram: Callable[Concatenate[Any, Options], Diagram],
) -> tuple[
    _Method[Options, str],
    _Method[Options, bytes],
    _Method[Options, bytes],
    _Method[Options, str],
    _Method[Options, str],
]:
    """`to_svg`, `to_png`, `to_pdf`, `to_dot` and `to_tikz`: a path, then `diagram`'s keywords.

    Their docstrings take its `Args:`, and its example up to the call `name.diagram(...)`.
    """
    return (
        _method(diagram, "svg", "svg", str, "SVG, with tooltips"),
        _method(diagram, "png", "png", bytes, "PNG"),
        _method(diagram, "pdf", "pdf", bytes, "a one-page PDF"),
        _method(diagram, "dot", "dot", str, "Graphviz source"),
        _method(diagram, "tikz", "tex", str, "a `tikzpicture` for LaTeX"),
    )


def _method(diagram: Callable[..., Diagram], form: str, suffix: str, kind: type, title: str) -> Any:
    def method(self: Any, path: FilePath | None = None, **options: Any) -> Any:
        return files.deliver(getattr(self.diagram(**options), form)(), path)

    this, path, _ = inspect.signature(method).parameters.values()
    _, *options = inspect.signature(diagram).parameters.values()
    keywords = [option.replace(kind=option.KEYWORD_ONLY) for option in options]
    method.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [this.replace(annotation=this.empty), path, *keywords], return_annotation=kind | None
    )
    method.__name__, method.__module__ = f"to_{form}", diagram.__module__
    method.__qualname__ = diagram.__qualname__.removesuffix(diagram.__name__) + method.__name__

    text = inspect.getdoc(diagram) or ""
    arguments = re.search(r"^Args:((?:\n +.*)+)", text, re.MULTILINE)
    method.__doc__ = (
        f"The `diagram` as {title}.\n\n"
        f"Args:\n    path: The file to write.{arguments[1] if arguments else ''}\n\n"
        f"Returns:\n    The {'text' if kind is str else 'bytes'}, if there is no path.\n"
    )
    if example := re.search(r"((?:>>> .*\n)*?)>>> .*?(\w+)\.diagram\((.*?)\)", text):
        before, name, given = example.groups()
        call = ", ".join(filter(None, [f'"picture.{suffix}"', given]))
        method.__doc__ += f"\n{before}>>> {name}.to_{form}({call})\n"
    return method
