"""Shapes, and the report of a check, as SHACL in Turtle."""

from collections.abc import Iterable, Sequence

from fcakg.el.syntax.sparql import as_stated
from fcakg.graph.iris import BLANK, RDFS, XSD
from fcakg.graph.literals import Literal
from fcakg.mining.shapes.model import OURS, SH, Path, Shape, Test
from fcakg.mining.shapes.paths import DataGraph
from fcakg.mining.shapes.validation import Breach
from fcakg.output.intervals import with_rdflib_spellings
from fcakg.output.turtle import Turtle, blank, collection, described, string

PREFIXES = {"sh": SH, "rdfs": RDFS, "fcakg": OURS}


def shacl(shapes: Iterable[Shape], turtle: Turtle, comment: str) -> str:
    """A document that `reading` turns into the same shapes."""

    def whole(shape: Shape) -> str:
        kind = "a sh:NodeShape" if shape.path is None else "a sh:PropertyShape"
        name = "[]" if shape.name is None else turtle.term(shape.name)
        return described(name, [kind, *_statements(shape, turtle)])

    return turtle.document(map(whole, shapes), comment)


def report(breaches: Sequence[tuple[Breach, str]], nodes: DataGraph, turtle: Turtle) -> str:
    """A validation report, from breaches with their messages."""

    def node(number: int) -> str:
        term = nodes.term(number)
        return term if term.startswith(BLANK) else turtle.term(term)

    results = []
    for breach, message in breaches:
        shape, (kind, argument) = breach.shape, breach.test
        space = "fcakg" if argument is None else "sh"
        common = [
            *([] if shape.path is None else [f"sh:resultPath {_path(shape.path, turtle)}"]),
            f"sh:resultSeverity sh:{shape.severity.title()}",
            f"sh:sourceConstraintComponent {space}:{kind[0].upper()}{kind[1:]}ConstraintComponent",
            f"sh:resultMessage {string(message)}",
        ]
        if name := shape.name or (breach.root and breach.root.name):
            common.append(f"sh:sourceShape {turtle.term(name)}")
        for row, focus in enumerate(breach.foci.tolist()):
            value = [] if breach.values is None else [f"sh:value {node(breach.values[row])}"]
            statements = ["a sh:ValidationResult", f"sh:focusNode {node(focus)}", *value, *common]
            results.append(f"sh:result {blank(statements)}")
    head = ["a sh:ValidationReport", f"sh:conforms {'false' if results else 'true'}"]
    return turtle.document([described("[]", head + results)], "")


def _statements(shape: Shape, turtle: Turtle) -> list[str]:
    found = [f"rdfs:label {string(shape.label)}"] * bool(shape.label)
    found += [f"sh:{kind} {turtle.term(term)}" for kind, term in shape.targets]
    if shape.path is not None:
        found.append(f"sh:path {_path(shape.path, turtle)}")
    found += dict.fromkeys(part for test in shape.tests for part in _test(test, turtle))
    if shape.message:
        found.append(f"sh:message {string(shape.message)}")
    if shape.support or shape.severity != Shape.severity:
        found.append(f"sh:severity sh:{shape.severity.title()}")
    if shape.support:
        found.append("fcakg:support {} ; fcakg:exceptions {}".format(*shape.support))
    return found


def _test(test: Test, turtle: Turtle) -> list[str]:
    def inner(shape: Shape) -> str:
        return blank(_statements(shape, turtle))

    kind, value = test
    if kind.startswith("qualified"):
        return [f"sh:qualifiedValueShape {inner(value[1])}", f"sh:{kind} {value[0]}"]
    if kind == "closed":
        return ["sh:closed true", f"sh:ignoredProperties {collection(map(turtle.term, value))}"]
    if kind == "pattern":
        return [
            f"sh:pattern {string(value[0])}",
            *[f"sh:flags {string(value[1])}"] * bool(value[1]),
        ]
    if kind == "in":
        written = collection(as_stated(with_rdflib_spellings(value), turtle.term))
    elif isinstance(value, tuple):
        written = collection(map(string if kind == "languageIn" else inner, value))
    elif isinstance(value, Shape):
        written = inner(value)
    elif kind == "nodeKind":
        written = f"sh:{value}"
    elif isinstance(value, int) or kind == "uniqueLang":
        written = "true" if kind == "uniqueLang" else str(value)
    else:
        written = bare(value) or turtle.term(value)
    return [f"sh:{kind} {written}"]


def bare(term: str) -> str:
    """A number as Turtle and ShEx take it without quotes, or else nothing."""
    text, datatype, _ = Literal.from_term(term)
    whole, point, fraction = text.removeprefix("-").partition(".")
    fits = datatype == XSD + ("decimal" if point else "integer")
    digits = whole + fraction
    return text if fits and digits.isascii() and digits.isdigit() and not text.endswith(".") else ""


def _path(path: Path, turtle: Turtle) -> str:
    if isinstance(path, str):
        return turtle.term(path)
    parts = [_path(part, turtle) for part in path.parts]
    if path.kind == "sequence":
        return collection(parts)
    return blank(
        [f"sh:{path.kind}Path {collection(parts) if path.kind == 'alternative' else parts[0]}"]
    )
