"""Short walks along roles, types and subclasses, in either direction."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from math import log2
from typing import NamedTuple

from fcakg.analogy.facts import HOUSEKEEPING, is_a
from fcakg.core.bits import Ids
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.assembly import NO_IDS
from fcakg.graph.index import Index
from fcakg.graph.iris import SUBCLASS, TYPE, WITNESS

Triple = tuple[str, str, str]

#: A term is compared by this many values of each role.
_MOST_VALUES = 300


class Step(NamedTuple):
    """A predicate, followed forwards or backwards."""

    iri: str
    inverse: bool
    #: Where other predicates state the types, `rdf:type` is a role like any other.
    hierarchical: bool = False


_CLASSES, _INSTANCES = Step(TYPE, False, True), Step(TYPE, True, True)
UP, DOWN = Step(SUBCLASS, False, True), Step(SUBCLASS, True, True)


class Route(NamedTuple):
    """Steps, and the terms before, between and after them."""

    steps: tuple[Step, ...]
    terms: tuple[str, ...]
    #: The chance that a walker who takes these steps from the first term takes this walk.
    chance: float

    @property
    def triples(self) -> tuple[Triple, ...]:
        links = zip(self.terms, self.steps, self.terms[1:], strict=False)
        return tuple((y, s.iri, x) if s.inverse else (x, s.iri, y) for x, s, y in links)


class Router:
    """The graph by terms, in which an IRI is one thing whether it is a class or an entity."""

    def __init__(self, graph: Index, branches: int) -> None:
        self.graph, self.is_a = graph, is_a(graph)
        #: A step may lead to this many terms. `is_cut` tells whether one would have led to more.
        self._branches, self.is_cut = branches, False
        #: What inference added stands for something unknown, so no walk goes there.
        self._added = graph.entities.starting_with(WITNESS)
        self._steps = cache(self._find_steps)
        self._shares = cache(self._find_shares)
        self._profile = cache(self._find_profile)

    def walks(self, start: str, end: str) -> Iterator[Route]:
        """All walks of one or two steps between two terms."""
        arriving = defaultdict(list)
        for step, terms in self._neighbours(end):
            back = step._replace(inverse=not step.inverse)
            for term in terms:
                arriving[term].append(back)
        for step in arriving.get(start, ()):
            yield Route((step,), (start, end), self._chance(start, step, end))
        for step, terms in self._neighbours(start):
            self.is_cut |= len(terms) > self._branches
            for middle in terms if len(terms) <= self._branches else ():
                for second in arriving.get(middle, ()) if middle not in (start, end) else ():
                    chance = self._chance(start, step, middle) * self._chance(middle, second, end)
                    yield Route((step, second), (start, middle, end), chance)

    def follow(self, start: str, steps: tuple[Step, ...]) -> dict[str, Route]:
        """The likeliest walk along these steps to each term that they lead to."""
        walks = [Route((), (start,), 1)]
        for step in steps:
            longer: list[Route] = []
            for walk in walks:
                ids = self._steps(walk.terms[-1]).get(step, NO_IDS)
                ends = self._terms(step, ids[: self._branches - len(longer)])
                for end in ends:
                    chance = walk.chance * self._chance(walk.terms[-1], step, end)
                    longer.append(Route((*walk.steps, step), (*walk.terms, end), chance))
                if len(longer) == self._branches:
                    self.is_cut = True
                    break
            walks = longer
        return {walk.terms[-1]: walk for walk in sorted(walks, key=lambda walk: walk.chance)}

    def _chance(self, start: str, step: Step, end: str) -> float:
        """Even among a step's targets, unless the source counts its edges."""
        weighted = self._shares(start, step) if len(self.graph.forward.weights) else {}
        return weighted.get(end, 1 / len(self._steps(start)[step]))

    def _find_shares(self, start: str, step: Step) -> dict[str, float]:
        graph = self.graph
        index, node = graph.roles.find(step.iri), graph.node(start)
        if index is None or node is None or step.hierarchical:
            return {}
        edges = graph.backward if step.inverse else graph.forward
        span = edges.span(index, node)
        counts = edges.weights[span].clip(1)
        shares = counts / counts.sum()
        return dict(zip(self._terms(step, edges.targets[span]), shares.tolist(), strict=True))

    def frequency(self, term: str) -> int:
        """How often an is-a graph says what a term is; at least 1, and 1 in other graphs."""
        node, edges = self.graph.node(term), self.graph.forward
        return (
            1 + int(edges.weights[edges.span(0, node)].sum())
            if self.is_a and node is not None
            else 1
        )

    def likeness(self, b: str, d: str) -> float:
        """From 0 to 1: how much two terms have in common."""
        one, other = self._profile(b), self._profile(d)
        shared = sum(weight for mark, weight in one.items() if mark in other)
        return float(shared / max(1, sum(one.values()) * sum(other.values())) ** 0.5)

    def _find_profile(self, term: str) -> dict[object, float]:
        """A term's roles, and its classes and values, each weighted by its rarity."""
        graph, steps = self.graph, self._steps(term)
        marks: dict[object, float] = dict.fromkeys(steps, 1.0)
        for step, ids in steps.items():
            if step.inverse:
                continue
            values = ids[:_MOST_VALUES]
            if step.hierarchical:
                counts = [len(graph.stated_instances[c]) + len(graph.subclasses[c]) for c in values]
            else:
                counts = graph.degrees(values, inverse=True).tolist()
            for value, holders in zip(values.tolist(), counts, strict=True):
                marks[step, value] = log2(2 + len(graph.entities) / holders)
        return marks

    def _neighbours(self, term: str) -> Iterator[tuple[Step, list[str]]]:
        return ((step, self._terms(step, ids)) for step, ids in self._steps(term).items())

    def _terms(self, step: Step, ids: Ids) -> list[str]:
        if step in (_CLASSES, UP, DOWN):
            return self.graph.classes.take(ids)
        return [self.graph.term(node) for node in ids.tolist()]

    def _find_steps(self, term: str) -> dict[Step, Ids]:
        graph, steps = self.graph, dict[Step, Ids]()
        if (node := graph.node(term)) is not None:
            for inverse in (False, True):
                roles, targets = graph.statements(node, inverse)
                stated = (targets < self._added.start) | (targets >= self._added.stop)
                for role in sorted_set(roles).tolist():
                    steps[Step(graph.roles[role], inverse)] = targets[stated & (roles == role)]
        if node is not None and node < len(graph.entities):
            steps[_CLASSES] = graph.types[node]
        if (class_id := graph.classes.find(term)) is not None:
            steps[_INSTANCES] = graph.stated_instances[class_id]
            steps[UP] = graph.superclasses[class_id]
            steps[DOWN] = graph.subclasses[class_id]
        return {s: ids for s, ids in steps.items() if len(ids) and s.iri not in HOUSEKEEPING}
