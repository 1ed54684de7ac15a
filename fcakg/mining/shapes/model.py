"""Shapes of SHACL Core (W3C, 2017) as plain values. Terms are spelled as a graph interns them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from fcakg.graph.iris import SUBCLASS, TYPE
from fcakg.output.shacl import SH as SH

#: The namespace of our annotations, and of the findings that no SHACL component describes.
OURS = "urn:fcakg:"
#: From the gravest down.
SEVERITIES = ("violation", "warning", "info")


class ComplexPath(NamedTuple):
    """A path of several steps. `kind` is "sequence", or SHACL's word without its `Path`."""

    kind: str
    parts: tuple["Path", ...]


#: A predicate, or a route.
Path: TypeAlias = str | ComplexPath


class Test(NamedTuple):
    """A constraint component, by the name of its parameter, and that parameter's value.

    The value is a number, a term, a shape, or a tuple of terms or of shapes. That of `pattern` is
    with its flags, that of a qualified count is with its shape, and that of `closed` lists all the
    predicates that are allowed.
    """

    kind: str
    value: Any


class Support(NamedTuple):
    """How many entities of the graph that a shape was mined from keep it, and break it."""

    kept: int
    broken: int

    @property
    def odds(self) -> float:
        return (self.kept + 1) / (self.broken + 1)


@dataclass(frozen=True)
class Shape:
    """A node shape, or with a `path` a property shape. A target is a test such as `targetClass`."""

    tests: tuple[Test, ...] = ()
    path: Path | None = None
    targets: tuple[Test, ...] = ()
    name: str | None = None
    label: str = ""
    message: str = ""
    severity: str = SEVERITIES[0]
    support: Support | None = None

    def constraints(self) -> Iterator[tuple["Shape", Test]]:
        """Each test that can be reported, with the shape that states it."""
        for test in self.tests:
            yield from test.value.constraints() if test.kind == "property" else [(self, test)]

    def inner_shapes(self) -> Iterator["Shape"]:
        for _, value in self.tests:
            parts = value if isinstance(value, tuple) else [value]
            yield from (part for part in parts if isinstance(part, Shape))

    def excepted(self) -> "Shape":
        """Only the mined rules that are known to have exceptions."""
        if self.support:
            return self if self.support.broken else Shape()
        inner = (Test(kind, shape.excepted()) for kind, shape in self.tests)
        return replace(self, tests=tuple(test for test in inner if test.value.tests))


def inverse(path: Path) -> Path:
    """The way back, with the inversions moved in to the predicates.

    >>> text_of(inverse(CLASS_PATH), lambda iri: iri.rpartition("#")[2])
    '(^subClassOf*/^type)'
    """
    if isinstance(path, str):
        return ComplexPath("inverse", (path,))
    if path.kind == "inverse":
        return path.parts[0]
    return ComplexPath(
        path.kind, tuple(map(inverse, path.parts[:: -1 if path.kind == "sequence" else 1]))
    )


def any_of(*paths: Path) -> Path:
    """One path, or the choice among several."""
    return paths[0] if len(paths) == 1 else ComplexPath("alternative", paths)


def text_of(path: Path, name: Any = "<{}>".format) -> str:
    """A path as SPARQL writes it."""
    if isinstance(path, str):
        return str(name(path))
    parts = [text_of(part, name) for part in path.parts]
    if path.kind in ("sequence", "alternative"):
        return f"({('/' if path.kind == 'sequence' else '|').join(parts)})"
    marks = {"inverse": "^{}", "zeroOrMore": "{}*", "oneOrMore": "{}+", "zeroOrOne": "{}?"}
    return marks[path.kind].format(*parts)


#: From a node to its classes, as SHACL understands them.
CLASS_PATH = ComplexPath("sequence", (TYPE, ComplexPath("zeroOrMore", (SUBCLASS,))))
