"""Why an entity satisfies an expression: the statements that witness it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from fcakg.core.result import Listing
from fcakg.core.text import Excerpt
from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import Expression
from fcakg.el.syntax.spelling import write_literal
from fcakg.el.tree import Op, Role, Tree
from fcakg.graph.index import Index
from fcakg.graph.iris import ANY_ROLE, SUBCLASS, TYPE
from fcakg.graph.literals import is_literal

Triple = tuple[str, str, str]


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Listing[Triple]):
    """Why an entity matches an expression, or does not. It is true if it does, and lists `triples`.

    Attributes:
        entity: Its IRI.
        matches: Whether it satisfies the expression.
        triples: Statements that are enough for the match. A class is shown by a stated type and its
            way up the hierarchy. A role's triple may have been stated with a subrole.
        closed: What also has to hold of some entity, and does because nothing else is stated.
        unmet: For an entity that does not match, the conjuncts that it fails.
    """

    entity: str
    matches: bool
    triples: tuple[Triple, ...]
    closed: tuple[tuple[str, Expression], ...]
    unmet: tuple[Expression, ...]
    _graph: Index

    _columns = ("subject", "predicate", "object")

    def __bool__(self) -> bool:
        return self.matches

    def __len__(self) -> int:
        return len(self.triples)

    def _item(self, position: int) -> Triple:
        return self.triples[position]

    def _row(self, item: Triple) -> Triple:
        return item

    def to_dict(self) -> dict[str, Any]:
        """The explanation as the command prints it in JSON.

        Returns:
            Its attributes by name, with expressions as text.

        >>> import fcakg
        >>> women = fcakg.learn("examples/family/family.ttl", "Female", "Male")
        >>> women.explain("Alpha2").to_dict()["unmet"]
        ['Female']
        """
        return {
            "entity": self.entity,
            "matches": self.matches,
            "triples": [list(triple) for triple in self.triples],
            "closed": [[term, str(part)] for term, part in self.closed],
            "unmet": [str(part) for part in self.unmet],
        }

    @property
    def status(self) -> str:
        """Whether the entity matches."""
        return (
            f"{_show(self._graph, self.entity)} {'matches' if self.matches else 'does not match'}"
        )

    def __str__(self) -> str:
        lines = self._sentences()
        return "\n  ".join([self.status + ":" * bool(lines), *lines])

    def _excerpt(self, k: int | None = None) -> Excerpt:
        return Excerpt([[self.status], *([line] for line in self._sentences()[:k])])

    def _sentences(self) -> list[str]:
        lines = [sentence(self._graph, *triple) for triple in self.triples]
        lines += [
            f"{_show(self._graph, term)} is {part}, by all that is stated"
            for term, part in self.closed
        ]
        return lines + [f"it is not {part}" for part in self.unmet]


def _show(graph: Index, term: str) -> str:
    names = graph.names
    return write_literal(term, names, bare=True) if is_literal(term) else names.show(term)


def sentence(graph: Index, subject: str, predicate: str, target: str) -> str:
    """A triple, for a reader."""
    show, (typing, subclassing) = graph.names.show, _predicates(graph)
    if predicate == typing:
        return f"{_show(graph, subject)} is of class {show(target, 'class')}"
    if predicate == subclassing:
        return f"{show(subject, 'class')} is a subclass of {show(target, 'class')}"
    return f"{_show(graph, subject)} —{show(predicate, 'role')}→ {_show(graph, target)}"


def witnesses(evaluator: Evaluator, tree: Tree, node: int, most: int) -> tuple[Triple, ...]:
    """The triples that make a node satisfy a tree, if it does, by up to so many edges a step."""
    walk = _Walk(evaluator, most)
    if evaluator.mask(tree)[node]:
        walk.witness(tree, node)
    return tuple(dict.fromkeys(walk.triples))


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
    def __init__(self, evaluator: Evaluator, most: int = 1) -> None:
        self.evaluator, self.graph, self.most = evaluator, evaluator.graph, most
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
        for target in fitting if tree.op is Op.ONLY else fitting[: max(tree.count, self.most)]:
            triple = (
                self.graph.term(node),
                self._stated(tree.role, node, target),
                self.graph.term(target),
            )
            self.triples.append(triple[::-1] if tree.role.inverse else triple)
            self.witness(tree.filler, target)

    def _stated(self, role: Role, node: int, target: int) -> str:
        """The role of an edge, which for any role is the first that has it."""
        if role.iri != ANY_ROLE:
            return role.iri
        roles, targets = self.graph.statements(node, role.inverse)
        return self.graph.roles[int(roles[targets == target][0])]

    def _membership(self, name: str, node: int) -> None:
        """A stated type, and the shortest way up from it."""
        graph, (typing, subclassing) = self.graph, _predicates(self.graph)
        wanted = graph.classes.find(name)
        queue = graph.types[node].tolist()
        reached_from: dict[int, int | None] = dict.fromkeys(queue)
        for below in queue:
            if wanted in reached_from:
                break
            fresh = [
                above for above in graph.superclasses[below].tolist() if above not in reached_from
            ]
            reached_from |= dict.fromkeys(fresh, below)
            queue += fresh
        chain: list[str] = []
        while wanted is not None:
            chain.append(graph.classes[wanted])
            wanted = reached_from[wanted]
        chain.reverse()
        self.triples.append((graph.term(node), typing, chain[0]))
        self.triples += [(sub, subclassing, sup) for sub, sup in pairwise(chain)]
