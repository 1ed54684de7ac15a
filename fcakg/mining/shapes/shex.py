"""Shapes in the compact syntax of ShEx 2.1. What ShEx cannot say stays as a comment."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from fcakg.graph.index import Index
from fcakg.graph.iris import TYPE
from fcakg.mining.shapes.model import ComplexPath, Path, Shape, Test, text_of
from fcakg.mining.shapes.writing import bare
from fcakg.output.turtle import Turtle

_NODE_KINDS = {
    "IRI": "IRI",
    "BlankNode": "BNODE",
    "Literal": "LITERAL",
    "BlankNodeOrIRI": "NONLITERAL",
}
_FACETS = ("minInclusive", "maxInclusive", "minExclusive", "maxExclusive")


def shex(shapes: Iterable[Shape], graph: Index, turtle: Turtle, comment: str) -> str:
    """A schema with a shape of the same name for each named node shape."""
    writer = _Writer(graph, turtle)
    parts = (writer.whole(shape) for shape in shapes if shape.name and shape.path is None)
    return turtle.document(parts, comment, "PREFIX {}: <{}>")


class _Writer:
    def __init__(self, graph: Index, turtle: Turtle) -> None:
        self.graph, self.term = graph, turtle.term

    def whole(self, shape: Shape) -> str:
        """ShEx shares a predicate's triples out among its constraints, so each path has one."""
        by_path: dict[Path | None, list[Test]] = defaultdict(list)
        remarks = [f"{kind} {self.term(term)}" for kind, term in shape.targets]
        for owner, test in shape.constraints():
            is_count = test.kind in ("minCount", "maxCount")
            if self._steps(owner.path) is not None and (is_count or self._value(test)):
                by_path[owner.path].append(test)
            else:
                path = "" if owner.path is None else text_of(owner.path, self.term)
                remarks.append(f"not in ShEx: {owner.message or f'{path} {test.kind}'}")
        own = [self._value(test) or "" for test in by_path.pop(None, [])]
        body = "".join(f"  {self._triples(path, tests)} ;\n" for path, tests in by_path.items())
        head = "".join(f"# {' '.join(remark.split())}\n" for remark in dict.fromkeys(remarks))
        parts = [*own, *["{\n" + body + "}"] * bool(body or not own)]
        return f"{head}{self.term(shape.name or '')} {' AND '.join(parts)}\n"

    def _steps(self, path: Path | None) -> list[str] | None:
        """The predicates of a path of one step, each marked if it is followed backwards."""
        if path is None:
            return []
        if isinstance(path, str):
            return [self.term(path)]
        if path.kind == "inverse" and isinstance(path.parts[0], str):
            return ["^" + self.term(path.parts[0])]
        found = [self._steps(part) for part in path.parts]
        is_choice = path.kind == "alternative" and all(found)
        return [step for steps in found for step in steps or ()] if is_choice else None

    def _triples(self, path: Path | None, tests: list[Test]) -> str:
        counts = {kind: value for kind, value in tests if kind.endswith("Count")}
        value = " AND ".join(filter(None, map(self._value, tests))) or "."
        least, most = counts.get("minCount", 0), counts.get("maxCount", "")
        marks = {(0, ""): " *", (1, ""): " +", (0, 1): " ?", (1, 1): ""}
        ways = [f"{step} {value}" for step in self._steps(path) or ()]
        either = ways[0] if len(ways) == 1 else f"( {' | '.join(ways)} )"
        return either + marks.get((least, most), f" {{{least},{most}}}")

    def _value(self, test: Test) -> str | None:
        """What one node must be, if ShEx can say it."""
        kind, value = test
        if kind == "datatype":
            return self.term(value)
        if kind == "nodeKind":
            return _NODE_KINDS.get(value)
        if kind == "in":
            return f"[{' '.join(map(self.term, value))}]"
        if kind in _FACETS:
            return bare(value) and f"{kind.upper()} {bare(value)}"
        if kind == "class":
            return self._instance(value)
        if kind == "property":
            return self._having(value)
        if kind not in ("node", "not", "or", "and"):
            return None
        inner = [self._shape(shape) for shape in (value if isinstance(value, tuple) else [value])]
        if not inner or not all(inner):
            return None
        joined = f" {kind.upper()} ".join(filter(None, inner))
        return joined if kind == "node" else f"({'NOT ' * (kind == 'not')}{joined})"

    def _shape(self, shape: Shape) -> str | None:
        parts = list(map(self._value, shape.tests))
        if shape.path is not None or not parts or not all(parts):
            return None
        return parts[0] if len(parts) == 1 else f"({' AND '.join(filter(None, parts))})"

    def _having(self, shape: Shape) -> str | None:
        """The property shapes that ask for one value: any, a given one, or a class."""
        if len(shape.tests) != 1:
            return None
        [(kind, value)], path = shape.tests, shape.path
        types = self.graph.vocabulary.types
        if kind == "hasValue" and isinstance(path, ComplexPath) and path.parts[0] in types:
            return self._instance(value)
        wanted = None
        if (kind, value) == ("minCount", 1):
            wanted = "."
        elif kind == "hasValue":
            wanted = f"[{self.term(value)}]"
        elif kind == "qualifiedMinCount" and value[0] == 1:
            wanted = self._shape(value[1])
        steps = self._steps(path)
        return _some(steps, wanted) if steps and wanted and "^" not in "".join(steps) else None

    def _instance(self, iri: str) -> str:
        """ShEx knows no hierarchy, so the subclasses that have instances are listed."""
        graph, classes = self.graph, {iri}
        if (class_id := graph.classes.find(iri)) is not None:
            below = graph.subclasses.reach(np.array([class_id]))
            classes.update(graph.classes[at] for at in below if len(graph.stated_instances[at]))
        types = list(map(self.term, graph.vocabulary.types or [TYPE]))
        return _some(types, f"[{' '.join(map(self.term, sorted(classes)))}]")


def _some(predicates: list[str], value: str) -> str:
    ways = [f"EXTRA {predicate} {{ {predicate} {value} + }}" for predicate in predicates]
    return ways[0] if len(ways) == 1 else f"({' OR '.join(ways)})"
