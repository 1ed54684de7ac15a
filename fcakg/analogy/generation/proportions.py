"""Solving `a : b :: c : ?`: find how a leads to b, and go the same way from c."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, fields
from functools import partial
from itertools import product
from math import prod

from fcakg.analogy.facts import Statement, is_a, opened, shown
from fcakg.analogy.generation.explanation import kind_of, restriction, spoken, stopped
from fcakg.analogy.generation.walks import DOWN, UP, Route, Router, Step, Triple
from fcakg.core.budget import Meter
from fcakg.core.result import SHOWN, Rows
from fcakg.core.text import Excerpt
from fcakg.el import build
from fcakg.el.syntax.english import English, english
from fcakg.errors import whole_number
from fcakg.graph.index import Index
from fcakg.graph.iris import SUBCLASS, TYPE
from fcakg.graph.names import Names
from fcakg.graph.senses import senses_of
from fcakg.graph.sources import GraphSource

#: Of the ways, and of their ends, the best are tried.
_MOST_WAYS = 40
_MOST_ENDS = 300
_MOST_READINGS = 8
#: The work of following a way to one term.
_BRANCH = 5_000
_LONGER_WAY = 0.3
_LABEL_BONUS = 30
#: Below this score an answer is a guess: unrelated terms get as much by chance.
_LEAST_SCORE = 0.01


@dataclass(frozen=True)
class Solution:
    """An answer d to `a : b :: c : ?`.

    Attributes:
        answer: Its term.
        name: Its label.
        score: How surely the ways single it out, and how much it is like b.
        given: The triples that lead from a to b, with `rdf:type` and `rdfs:subClassOf` for classes.
        found: Those that lead likewise from c to d.
        sentence: Both in English.
    """

    answer: str
    name: str
    score: float = field(repr=False)
    given: tuple[Triple, ...] = field(repr=False)
    found: tuple[Triple, ...] = field(repr=False)
    sentence: str = field(repr=False)

    def __str__(self) -> str:
        return self.sentence


@dataclass(frozen=True, eq=False, repr=False)
class Solutions(Rows[Solution]):
    """The answers to `a : b :: c : ?`, best first."""

    _noun, _columns = "answer", tuple(part.name for part in fields(Solution))

    def _excerpt(self, k: int | None = SHOWN) -> Excerpt:
        rows = [[one.name, f"{one.score:.3f}", one.sentence] for one in self[:k]]
        return Excerpt([["answer", "score", "reason"], *rows] if rows else [], self.status)


def solve(
    graph: GraphSource, a: str, b: str, c: str, k: int = 5, *, effort: float = 1
) -> Solutions:
    """Answer "a is to b as c is to what?".

    It finds the ways of one or two steps from a to b, along roles, types or subclasses in either
    direction, and follows them from c.

    Args:
        graph: The graph.
        a: An entity or a class.
        b: What it leads to.
        c: Where to start again.
        k: The most answers to give.
        effort: How many terms a way is followed to, as a multiple of the usual 2,000.

    Returns:
        The answers that score 0.01 or more. If there is none, the `notes` say why.

    >>> from fcakg import analogy
    >>> analogy.solve("examples/analogy/culture.ttl", "France", "Paris", "Japan")[0].name
    'Tokyo'
    """
    k, held = whole_number("k", k), opened(graph)
    branches = max(1, Meter.of("proportions", effort).allowance // (_MOST_WAYS * _BRANCH))
    router, given = Router(held, branches), (a, b, c)
    readings = list(product(*(_readings(held, name) for name in given)))
    attempts = {terms: _solutions(router, terms, max(1, k)) for terms in readings}
    best = {terms: max((s.score for s in own), default=0) for terms, own in attempts.items()}
    # A rare sense has few pairs, which makes each of its ways look sure.
    terms = max(best, key=lambda terms: best[terms] * prod(map(router.frequency, terms)) ** 0.5)
    choices = [
        f"{name!r} has several meanings and is read as {held.names.abbreviate(term)}"
        for name, term, others in zip(given, terms, zip(*readings, strict=True), strict=True)
        if len(set(others)) > 1
    ]
    cut = [f"some ways were followed to only {branches:,} terms; raise `effort`"] * router.is_cut
    return Solutions(attempts[terms][:k], (*choices, *attempts[terms].notes, *cut))


def _readings(graph: Index, name: str) -> list[str]:
    """The entities and classes that a name may stand for."""
    names = graph.names
    if (term := names.expand(str(name))) in graph.entities or term in graph.classes:
        return senses_of(graph, term) if is_a(graph) else [term]
    found = sorted({*names.matches(str(name), "entity"), *names.matches(str(name), "class")})
    exact = [term for term in found if name in (term, names.plain(term))] or found
    if 0 < len(exact) <= _MOST_READINGS:
        return exact
    # The error then suggests names of the kind that the graph has most of.
    return [names.resolve(name, "class" if len(graph.classes) > len(graph.entities) else "entity")]


def _solutions(router: Router, terms: tuple[str, ...], k: int) -> Solutions:
    (a, b, c), show = terms, partial(shown, names=router.graph.names)
    walks = sorted(router.walks(a, b), key=lambda walk: -_strength(walk))
    if not walks:
        return Solutions([], (f"no one or two statements link {show(a)} to {show(b)}",))
    ways: dict[tuple[Step, ...], Route] = {}
    for walk in walks:
        for steps in [walk.steps, *_same_hierarchy(walk.steps)]:
            ways.setdefault(steps, walk)
    support: dict[str, list[tuple[float, Route, Route]]] = defaultdict(list)
    for steps, given in list(ways.items())[:_MOST_WAYS]:
        strength = _strength(given) * (1 if len(steps) <= len(given.steps) else _LONGER_WAY)
        for end, found in router.follow(c, steps).items():
            # A long way back to b shows only that a and c are near each other.
            if end != c and (end not in (a, b) or len(steps) == 1):
                support[end].append((strength * found.chance**0.5, given, found))
    if not support:
        return Solutions([], (f"{_told(walks[0], router)}, but {show(c)} has no such link",))

    votes = {}
    for end, own in support.items():
        own.sort(key=lambda vote: -vote[0])
        # Many weak ways must not outvote one sure way.
        votes[end] = sum(vote / 2**rank for rank, (vote, _, _) in enumerate(own))
        votes[end] *= 1 + _LABEL_BONUS * _label_fit(*map(show, (a, b, c, end))) ** 2
    finalists = sorted(votes, key=lambda end: (-votes[end], end))[: max(k, _MOST_ENDS)]
    scores = {end: votes[end] * (0.1 + router.likeness(b, end)) for end in finalists}
    sure = [end for end in scores if scores[end] >= _LEAST_SCORE]
    if not sure:
        return Solutions(
            [], (f"{_told(walks[0], router)}, but that singles out no answer for {show(c)}",)
        )
    solutions = []
    for end in sorted(sure, key=lambda end: -scores[end])[:k]:
        _, given, found = support[end][0]
        sentence = stopped(f"{_told(given, router)}, as {_told(found, router)}")
        solutions.append(
            Solution(end, show(end), scores[end], given.triples, found.triples, sentence)
        )
    return Solutions(solutions)


def _same_hierarchy(steps: tuple[Step, ...]) -> list[tuple[Step, ...]]:
    """One subclass step or two make the same relation."""
    if set(steps) in ({UP}, {DOWN}):
        return [steps[:1], steps[:1] * 2]
    return []


def _label_fit(*labels: str) -> float:
    """How far d's words are c's, changed as a's change into b's; 0 if a and b share no word."""
    a, b, c, d = (set(re.findall(r"[^\W_]+", label.lower())) for label in labels)
    expected = (c - (a - b)) | (b - a)
    return len(expected & d) / max(1, len(expected | d)) if a & b else 0


def _strength(walk: Route) -> float:
    return float(walk.chance**0.5 * _LONGER_WAY ** (len(walk.steps) - 1))


def _told(walk: Route, router: Router) -> str:
    clauses, prose = [], Names(labels=router.graph.labels)
    for subject, predicate, value in walk.triples:
        if router.is_a:
            verb = f"is {kind_of(spoken(prose.show(value), True))}"
        elif predicate == SUBCLASS:
            verb = f"is a kind of {prose.show(value)}"
        elif predicate == TYPE:
            verb = f"is {english(build.named(value), prose)}"
        else:
            verb = English(prose).clause(restriction(Statement(predicate, value)))
        clauses.append(f"{spoken(prose.show(subject), router.is_a)} {verb}")
    return " and ".join(clauses)
