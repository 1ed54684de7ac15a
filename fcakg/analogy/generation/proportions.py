"""Solving `a : b :: c : ?`: find how a leads to b, and go the same way from c."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from math import log2
from typing import Any, NamedTuple

from fcakg.analogy.facts import HOUSEKEEPING, is_a
from fcakg.analogy.generation.explanation import kind_of, stopped
from fcakg.analogy.listing import Listing
from fcakg.bits import Ids
from fcakg.el import build
from fcakg.el.english import english
from fcakg.el.tree import Role
from fcakg.errors import whole_number
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.assembly import NO_IDS
from fcakg.graph.iris import SUBCLASS, TYPE
from fcakg.graph.loading import as_graph
from fcakg.graph.model import Graph
from fcakg.graph.names import Names

Triple = tuple[str, str, str]

#: A step may lead to this many terms. Of the ways, and of each way's ends, the best are tried.
_MOST_BRANCHES = 2_000
_MOST_WAYS = 40
_MOST_ENDS = 300
_MOST_READINGS = 8
_LONGER_WAY = 0.3
_LABEL_BONUS = 30


@dataclass(frozen=True)
class Solution:
    """An answer d, with the statements that lead from a to b and likewise from c to d.

    Types and subclasses are spelled `rdf:type` and `rdfs:subClassOf`.
    """

    answer: str
    name: str
    score: float = field(repr=False)
    given: tuple[Triple, ...] = field(repr=False)
    found: tuple[Triple, ...] = field(repr=False)
    sentence: str = field(repr=False)

    def __str__(self) -> str:
        return self.sentence


class _Walk(NamedTuple):
    """Roles, and the terms before, between and after them."""

    roles: tuple[Role, ...]
    terms: tuple[str, ...]
    #: The chance that a walker who takes these roles from the first term takes this walk.
    chance: float

    @property
    def triples(self) -> tuple[Triple, ...]:
        steps = zip(self.terms, self.roles, self.terms[1:], strict=False)
        return tuple((y, r.iri, x) if r.inverse else (x, r.iri, y) for x, r, y in steps)


def solve(graph: Any, a: str, b: str, c: str, k: int = 5) -> Listing[Solution]:
    """The best `k` answers to "a is to b as c is to what?". Each term is an entity or a class.

    A way is one or two steps along roles, types or subclasses, in either direction. An answer
    scores by how surely the ways single out b and itself, and by how much it is like b.
    """
    k, held = whole_number("k", k), as_graph(graph)
    web, given = _Web(held), (a, b, c)
    readings = list(product(*(_readings(held, name) for name in given)))
    attempts = {terms: _solutions(web, terms, max(1, k)) for terms in readings}
    terms = max(attempts, key=lambda terms: max((s.score for s in attempts[terms]), default=0))
    choices = [
        f"{name!r} has several meanings and is read as {held.names.abbreviate(term)}"
        for name, term, others in zip(given, terms, zip(*readings, strict=True), strict=True)
        if len(set(others)) > 1
    ]
    return Listing(attempts[terms][:k], [*choices, *attempts[terms].notes])


def _readings(graph: Graph, name: str) -> list[str]:
    """The entities and classes that a name may stand for."""
    names = graph.names
    if (term := names.expand(str(name))) in graph.entities or term in graph.classes:
        return [term]
    found = sorted({*names.matches(str(name), "entity"), *names.matches(str(name), "class")})
    exact = [term for term in found if name in (term, names.plain(term))] or found
    return exact if 0 < len(exact) <= _MOST_READINGS else [names.resolve(name)]


def _solutions(web: "_Web", terms: tuple[str, ...], k: int) -> Listing[Solution]:
    (a, b, c), prose = terms, web.prose
    walks = sorted(web.walks(a, b), key=lambda walk: -_strength(walk))
    if not walks:
        return Listing(notes=[f"no one or two statements link {prose.show(a)} to {prose.show(b)}"])
    ways: dict[tuple[Role, ...], _Walk] = {}
    for walk in walks:
        for roles in [walk.roles, *_same_hierarchy(walk.roles)]:
            ways.setdefault(roles, walk)
    support: dict[str, list[tuple[float, _Walk, _Walk]]] = defaultdict(list)
    for roles, given in list(ways.items())[:_MOST_WAYS]:
        strength = _strength(given) * (1 if len(roles) <= len(given.roles) else _LONGER_WAY)
        for end, found in web.follow(c, roles).items():
            # A long way back to b shows only that a and c are near each other.
            if end != c and (end not in (a, b) or len(roles) == 1):
                support[end].append((strength * found.chance**0.5, given, found))
    if not support:
        return Listing(notes=[f"{_told(walks[0], web)}, but {prose.show(c)} has no such link"])

    votes = {}
    for end, own in support.items():
        own.sort(key=lambda vote: -vote[0])
        # Many weak ways must not outvote one sure way.
        votes[end] = sum(vote / 2**rank for rank, (vote, _, _) in enumerate(own))
        votes[end] *= 1 + _LABEL_BONUS * _label_fit(*map(prose.show, (a, b, c, end))) ** 2
    finalists = sorted(votes, key=lambda end: (-votes[end], end))[: max(k, _MOST_ENDS)]
    scores = {end: votes[end] * (0.1 + web.likeness(b, end)) for end in finalists}
    solutions = Listing[Solution]()
    for end in sorted(scores, key=lambda end: -scores[end])[:k]:
        _, given, found = support[end][0]
        sentence = stopped(f"{_told(given, web)}, as {_told(found, web)}")
        solutions.append(
            Solution(end, prose.show(end), scores[end], given.triples, found.triples, sentence)
        )
    return solutions


def _same_hierarchy(roles: tuple[Role, ...]) -> list[tuple[Role, ...]]:
    """One subclass step or two make the same relation."""
    if len(set(roles)) == 1 and roles[0].iri == SUBCLASS:
        return [roles[:1], roles[:1] * 2]
    return []


def _label_fit(*labels: str) -> float:
    """How far d's words are c's, changed as a's change into b's; 0 if a and b share no word."""
    a, b, c, d = (set(re.findall(r"[^\W_]+", label.lower())) for label in labels)
    expected = (c - (a - b)) | (b - a)
    return len(expected & d) / max(1, len(expected | d)) if a & b else 0


def _strength(walk: _Walk) -> float:
    return float(walk.chance**0.5 * _LONGER_WAY ** (len(walk.roles) - 1))


def _told(walk: _Walk, web: "_Web") -> str:
    clauses, prose = [], web.prose
    for subject, predicate, value in walk.triples:
        if web.is_a:
            verb = f"is {kind_of(prose.show(value))}"
        elif predicate == SUBCLASS:
            verb = f"is a kind of {prose.show(value)}"
        elif predicate == TYPE:
            verb = f"is {english(build.named(value), prose)}"
        else:
            tree = build.some(Role(predicate), build.value(value))
            verb = english(tree, prose).removeprefix("anything that ")
        clauses.append(f"{prose.show(subject)} {verb}")
    return " and ".join(clauses)


class _Web:
    """The graph by terms, in which an IRI is one thing whether it is a class or an entity."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self.is_a = graph, is_a(graph)
        self.prose = Names(labels=graph.labels)
        self._steps = cache(self._find_steps)
        self._shares = cache(self._find_shares)
        self._profile = cache(self._find_profile)

    def walks(self, start: str, end: str) -> Iterator[_Walk]:
        """All walks of one or two steps between two terms."""
        arriving = defaultdict(list)
        for role, terms in self._neighbours(end):
            for term in terms:
                arriving[term].append(Role(role.iri, not role.inverse))
        for role in arriving.get(start, ()):
            yield _Walk((role,), (start, end), self._chance(start, role, end))
        for role, terms in self._neighbours(start):
            for middle in terms if len(terms) <= _MOST_BRANCHES else ():
                for second in arriving.get(middle, ()) if middle not in (start, end) else ():
                    chance = self._chance(start, role, middle) * self._chance(middle, second, end)
                    yield _Walk((role, second), (start, middle, end), chance)

    def follow(self, start: str, roles: tuple[Role, ...]) -> dict[str, _Walk]:
        """The likeliest walk along these roles to each term that they lead to."""
        walks = [_Walk((), (start,), 1)]
        for role in roles:
            longer: list[_Walk] = []
            for walk in walks:
                ids = self._steps(walk.terms[-1]).get(role, NO_IDS)
                ends = self._terms(role, ids[: _MOST_BRANCHES - len(longer)])
                for end in ends:
                    chance = walk.chance * self._chance(walk.terms[-1], role, end)
                    longer.append(_Walk((*walk.roles, role), (*walk.terms, end), chance))
                if len(longer) == _MOST_BRANCHES:
                    break
            walks = longer
        return {walk.terms[-1]: walk for walk in sorted(walks, key=lambda walk: walk.chance)}

    def _chance(self, start: str, role: Role, end: str) -> float:
        """Even among a role's targets, unless the source counts its edges."""
        weighted = self._shares(start, role) if len(self._graph.forward.weights) else {}
        return weighted.get(end, 1 / len(self._steps(start)[role]))

    def _find_shares(self, start: str, role: Role) -> dict[str, float]:
        graph = self._graph
        index, node = graph.roles.find(role.iri), graph.node(start)
        if index is None or node is None:
            return {}
        edges = graph.backward if role.inverse else graph.forward
        span = edges.span(index, node)
        shares = edges.weights[span] / max(1, int(edges.weights[span].sum()))
        return dict(zip(self._terms(role, edges.targets[span]), shares.tolist(), strict=True))

    def likeness(self, b: str, d: str) -> float:
        """From 0 to 1: how much two terms have in common."""
        one, other = self._profile(b), self._profile(d)
        shared = sum(weight for mark, weight in one.items() if mark in other)
        return float(shared / max(1, sum(one.values()) * sum(other.values())) ** 0.5)

    def _find_profile(self, term: str) -> dict[object, float]:
        """A term's roles, and its classes and values, each weighted by its rarity."""
        graph, steps = self._graph, self._steps(term)
        marks: dict[object, float] = dict.fromkeys(steps, 1.0)
        for role, ids in steps.items():
            for index in [] if role.inverse else ids[:_MOST_ENDS].tolist():
                if role.iri in (TYPE, SUBCLASS):
                    holders = len(graph.stated_instances[index]) + len(graph.subclasses[index])
                else:
                    holders = len(graph.statements(index, inverse=True)[0])
                marks[role, index] = log2(2 + len(graph.entities) / holders)
        return marks

    def _neighbours(self, term: str) -> Iterator[tuple[Role, list[str]]]:
        return ((role, self._terms(role, ids)) for role, ids in self._steps(term).items())

    def _terms(self, role: Role, ids: Ids) -> list[str]:
        if role.iri == SUBCLASS or role == Role(TYPE):
            return self._graph.classes.take(ids)
        return [self._graph.term(node) for node in ids.tolist()]

    def _find_steps(self, term: str) -> dict[Role, Ids]:
        graph, steps = self._graph, dict[Role, Ids]()
        if (node := graph.node(term)) is not None:
            for inverse in (False, True):
                roles, targets = graph.statements(node, inverse)
                for role in sorted_set(roles).tolist():
                    steps[Role(graph.roles[role], inverse)] = targets[roles == role]
        if node is not None and node < len(graph.entities):
            steps[Role(TYPE)] = graph.types[node]
        if (class_id := graph.classes.find(term)) is not None:
            steps[Role(TYPE, True)] = graph.stated_instances[class_id]
            steps[Role(SUBCLASS)] = graph.superclasses[class_id]
            steps[Role(SUBCLASS, True)] = graph.subclasses[class_id]
        return {r: ids for r, ids in steps.items() if len(ids) and r.iri not in HOUSEKEEPING}
