"""One constraint, as users hold it."""

from dataclasses import dataclass
from typing import Self

from fcakg.graph.literals import is_literal
from fcakg.graph.names import Names, local_name
from fcakg.mining.shapes.model import Shape, Test, text_of
from fcakg.mining.wording import value_text


@dataclass(frozen=True)
class Constraint:
    """One thing that a shape asks of its entities.

    Attributes:
        shape: The IRI of the node shape, if it has one.
        property: The IRI of the property, a longer path as SPARQL writes it, or None.
        kind: SHACL's parameter, such as "maxCount", "datatype" or "class".
        value: What that is set to, as text.
        message: The rule in English.
        severity: "violation", "warning" or "info".
        support: How many entities kept it in the graph that it was mined from, if it was.
        exceptions: How many broke it there.
    """

    shape: str | None
    property: str | None
    kind: str
    value: str
    message: str
    severity: str
    support: int | None
    exceptions: int | None

    @classmethod
    def _of(cls, root: Shape | None, owner: Shape, test: Test, names: Names) -> Self:
        path, value = owner.path, _text(test.value)
        said = owner.message
        if not said:
            subject = (root.label or local_name(root.name or "")) if root else ""
            along = "" if path is None else text_of(path, names.plain)
            said = f"{subject}: " * bool(subject) + f"{along} sh:{test.kind} {value}".strip()
        return cls(
            root.name if root else None,
            path if path is None or isinstance(path, str) else text_of(path),
            test.kind,
            value,
            said,
            owner.severity,
            *owner.support or (None, None),
        )

    def __str__(self) -> str:
        return self.message


def _text(value: object) -> str:
    if isinstance(value, Shape):
        path = [] if value.path is None else [text_of(value.path, local_name)]
        tests = (f"{kind} {_text(inner)}" for kind, inner in value.tests)
        return f"[{', '.join([*path, *tests])}]"
    if isinstance(value, tuple):
        return " ".join(_text(part) for part in value).strip()
    if isinstance(value, str) and (is_literal(value) or "://" in value):
        return value_text(value, Names())
    return "" if value is None else str(value)
