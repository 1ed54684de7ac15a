"""Why an entity satisfies an expression: the statements that witness it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import Expression
from fcakg.el.syntax.spelling import write_literal
from fcakg.el.tree import Op, Tree
from fcakg.graph.index import Index
from fcakg.graph.iris import SUBCLASS, TYPE
from fcakg.graph.literals import is_literal

Triple = tuple[str, str, str]


@dataclass(frozen=True)
class Explanation:
    """True if the entity matches. Iterating over it gives the triples."""

    entity: str
    matches: bool
    #: Statements of the graph that are enough for the match.
    triples: tuple[Triple, ...]
    #: What also has to hold of an entity, and does because the graph states nothing else.
    closed: tuple[tuple[str, Expression], ...]
    #: For an entity that does not match, the conjuncts that it fails.
    unmet: tuple[Expression, ...]
    graph: Index = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.matches

    def __iter__(self) -> Iterator[Triple]:
        return iter(self.triples)

    def __len__(self) -> int:
        return len(self.triples)

    def to_dict(self) -> dict[str, Any]:
        """As plain data, ready for JSON."""
        return {
            "entity": self.entity,
            "matches": self.matches,
            "triples": [list(triple) for triple in self.triples],
            "closed": [[term, str(part)] for term, part in self.closed],
            "unmet": [str(part) for part in self.unmet],
        }

    def __str__(self) -> str:
        verdict = "matches" if self.matches else "does not match"
        lines = [self._sentence(*triple) for triple in self.triples]
        lines += [
            f"{self._show(term)} is {part}, by all that is stated" for term, part in self.closed
        ]
        lines += [f"it is not {part}" for part in self.unmet]
        return "\n  ".join([f"{self._show(self.entity)} {verdict}{':' * bool(lines)}", *lines])

    def _show(self, term: str) -> str:
        names = self.graph.names
        return write_literal(term, names, bare=True) if is_literal(term) else names.show(term)

    def _sentence(self, subject: str, predicate: str, target: str) -> str:
        show, (typing, subclassing) = self.graph.names.show, _predicates(self.graph)
        if predicate == typing:
            return f"{self._show(subject)} is of class {show(target, 'class')}"
        if predicate == subclassing:
            return f"{show(subject, 'class')} is a subclass of {show(target, 'class')}"
        return f"{self._show(subject)} —{show(predicate, 'role')}→ {self._show(target)}"


def explain(evaluator: Evaluator, tree: Tree, node: int) -> Explanation:
    """The witnesses of a match, or the parts that fail."""
    graph, walk = evaluator.graph, _Walk(evaluator)
    unmet = [part for part in tree.conjuncts if not evaluator.mask(part)[node]]
    if not unmet:
        walk.witness(tree, node)
    return Explanation(
        graph.term(node),
        not unmet,
        tuple(dict.fromkeys(walk.triples)),
        tuple((term, Expression(part, graph.names)) for term, part in walk.closed),
        tuple(Expression(part, graph.names) for part in unmet),
        graph,
    )


def _predicates(graph: Index) -> tuple[str, str]:
    """How the graph states types and subclasses."""
    words = graph.vocabulary
    return (*words.types, TYPE)[0], (*words.subclasses, SUBCLASS)[0]


class _Walk:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.graph = evaluator, evaluator.graph
        self.triples: list[Triple] = []
        self.closed: list[tuple[str, Tree]] = []
        self._seen: set[tuple[Tree, int]] = set()

    def witness(self, tree: Tree, node: int) -> None:
        """Note why a node satisfies a tree, which it does."""
        if (tree, node) in self._seen:
            return
        self._seen.add((tree, node))
        if tree.op is Op.AND:
            for part in tree.parts:
                self.witness(part, node)
        elif tree.op is Op.OR:
            holding = (part for part in tree.parts if self.evaluator.mask(part)[node])
            self.witness(min(holding, key=lambda part: part.length), node)
        elif tree.op is Op.CLASS:
            self._membership(tree.name, node)
        elif tree.op in (Op.SOME, Op.AT_LEAST, Op.ONLY):
            self._successors(tree, node)
        if tree.op in (Op.NOT, Op.ONLY, Op.AT_MOST):
            self.closed.append((self.graph.term(node), tree))

    def _successors(self, tree: Tree, node: int) -> None:
        sources, targets = self.evaluator.edges(tree.role)
        own = targets[sources == node]
        fitting = own[self.evaluator.mask(tree.filler)[own]].tolist()
        for target in fitting if tree.op is Op.ONLY else fitting[: tree.count]:
            triple = self.graph.term(node), tree.name, self.graph.term(target)
            self.triples.append(triple[::-1] if tree.role.inverse else triple)
            self.witness(tree.filler, target)

    def _membership(self, name: str, node: int) -> None:
        """A stated type, and the shortest way up from it."""
        graph, (typing, subclassing) = self.graph, _predicates(self.graph)
        wanted = graph.classes.find(name)
        ways = {start: [start] for start in graph.types[node].tolist()}
        while wanted not in ways:
            for way in list(ways.values()):
                for above in graph.superclasses[way[-1]].tolist():
                    ways.setdefault(above, [*way, above])
        chain = graph.classes.take(np.array(ways[wanted]))
        self.triples.append((graph.term(node), typing, chain[0]))
        self.triples += [(sub, subclassing, sup) for sub, sup in pairwise(chain)]
