"""Laws about roles by id: what the schema states, and which laws follow from others.

A step is as in `web`: 2r is the role r, and 2r + 1 its inverse.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from fcakg.graph.index import Index
from fcakg.graph.iris import OWL, RDF, RDFS, TYPE

EVERYTHING = -1


class RoleLaw(NamedTuple):
    """`support` pairs bear it out, and `misses` do not.

    A chain of one or more steps implies the step `head`. A domain of one step is the class `head`.
    A key of some steps tells apart the members of the class `head`, or `EVERYTHING`. So the range
    of a role is the domain of its inverse, and a role is functional if its inverse is a key.
    """

    form: Literal["chain", "domain", "key"]
    steps: tuple[int, ...]
    head: int
    support: int = 0
    misses: int = 0


def stated_laws(graph: Index) -> Iterator[RoleLaw]:
    """What the graph's own schema says of the roles and classes that it has."""
    pairs, classes = graph.axioms.pairs, graph.classes
    ways = {iri: 2 * role for role, iri in enumerate(graph.roles)}
    firsts, rests = dict(pairs(RDF + "first")), dict(pairs(RDF + "rest"))

    def listed(cell: str) -> tuple[int, ...]:
        items: dict[str, int | None] = {}
        while cell in firsts and cell not in items:
            items[cell], cell = ways.get(firsts[cell]), rests.get(cell, "")
        known = tuple(way for way in items.values() if way is not None)
        return known if len(known) == len(items) else ()

    for sub, sup in zip(graph.superroles.sources, graph.superroles.targets, strict=True):
        yield RoleLaw("chain", (2 * int(sub),), 2 * int(sup))
    for one, other in pairs(OWL + "inverseOf"):
        if one in ways and other in ways:
            yield RoleLaw("chain", (ways[one],), ways[other] + 1)
            yield RoleLaw("chain", (ways[other],), ways[one] + 1)
    for role, cell in pairs(OWL + "propertyChainAxiom"):
        if role in ways and (steps := listed(cell)):
            yield RoleLaw("chain", steps, ways[role])
    for backwards, predicate in enumerate([RDFS + "domain", RDFS + "range"]):
        for role, name in pairs(predicate):
            if role in ways and (class_id := classes.find(name)) is not None:
                yield RoleLaw("domain", (ways[role] + backwards,), class_id)
    for name, cell in pairs(OWL + "hasKey"):
        class_id = EVERYTHING if name == OWL + "Thing" else classes.find(name)
        if class_id is not None and (steps := listed(cell)):
            yield RoleLaw("key", steps, class_id)
    for role, kind in pairs(TYPE):
        if (way := ways.get(role)) is not None:
            yield from {
                OWL + "SymmetricProperty": [RoleLaw("chain", (way,), way + 1)],
                OWL + "TransitiveProperty": [RoleLaw("chain", (way, way), way)],
                OWL + "FunctionalProperty": [RoleLaw("key", (way + 1,), EVERYTHING)],
                OWL + "InverseFunctionalProperty": [RoleLaw("key", (way,), EVERYTHING)],
            }.get(kind, [])


class RoleTheory:
    """Decides what follows, by applying the laws to the one path that a premise describes."""

    def __init__(self, graph: Index) -> None:
        self._graph, self._above = graph, cache(self._superclasses)
        self._heads: dict[tuple[str, tuple[int, ...]], list[int]] = defaultdict(list)

    def add(self, law: RoleLaw) -> None:
        for key, head in _readings(law):
            self._heads[key].append(head)

    def remove(self, law: RoleLaw) -> None:
        for key, head in _readings(law):
            self._heads[key].remove(head)

    def entails(self, law: RoleLaw) -> bool:
        if law.form == "key":
            parts = {law.steps, *((way,) for _, way, _ in self._leaving(law.steps))}
            wider = {EVERYTHING, *(() if law.head == EVERYTHING else self._above(law.head))}
            return any(wider.intersection(self._heads.get(("key", part), ())) for part in parts)
        if law.form == "chain":
            return (0, law.head, len(law.steps)) in self._saturated(law.steps)
        ways = [way for start, way, _ in self._saturated(law.steps) if start == 0]
        classes = (head for way in ways for head in self._heads.get(("domain", (way,)), ()))
        return any(law.head in self._above(class_id) for class_id in classes)

    def _leaving(self, steps: tuple[int, ...]) -> list[tuple[int, int, int]]:
        """The steps that include one of these."""
        edges = (edge for way in steps for edge in self._saturated((way,)))
        return [edge for edge in edges if edge[::2] == (0, 1)]

    def _saturated(self, steps: tuple[int, ...]) -> set[tuple[int, int, int]]:
        """The edges that follow among the nodes 0, 1, … of a path."""
        edges: set[tuple[int, int, int]] = set()
        waiting = [(at, way, at + 1) for at, way in enumerate(steps)]
        while waiting:
            start, way, end = waiting.pop()
            new = {(start, way, end), (end, way ^ 1, start)} - edges
            edges |= new
            # Each chain is held both ways round, so it is enough to go on from the new edges.
            for start, way, end in new:
                paths = [((way,), end), *(((way, on), far) for at, on, far in edges if at == end)]
                for chain, far in paths:
                    waiting += [
                        (start, head, far) for head in self._heads.get(("chain", chain), ())
                    ]
        return edges

    def _superclasses(self, class_id: int) -> frozenset[int]:
        return frozenset(self._graph.superclasses.reach(np.array([class_id])).tolist())


def _readings(law: RoleLaw) -> Iterator[tuple[tuple[str, tuple[int, ...]], int]]:
    yield (law.form, tuple(sorted(law.steps)) if law.form == "key" else law.steps), law.head
    if law.form == "chain":
        yield (law.form, tuple(way ^ 1 for way in reversed(law.steps))), law.head ^ 1


def irredundant(graph: Index, laws: Iterable[RoleLaw]) -> list[RoleLaw]:
    """Those that follow neither from the schema nor from the others, the best supported first.

    A law without exceptions only gives way to others without. Of two that follow from each other,
    the one with fewer inverses stays.
    """
    theory, kept = RoleTheory(graph), []
    for law in stated_laws(graph):
        theory.add(law)
    stated = np.diff(graph.stated_instances.offsets)

    def plainness(law: RoleLaw) -> tuple[object, ...]:
        said = stated[law.head] if law.form == "domain" else 0
        # A functional role is plainer than an inverse functional one.
        inverses = sum(way % 2 != (law.form == "key") for way in law.steps)
        return -len(law.steps), -inverses, law.support, said, law

    ordered = sorted(laws, key=plainness)
    for is_exact in (True, False):
        own = [law for law in ordered if (not law.misses) == is_exact and not theory.entails(law)]
        for law in own:
            theory.add(law)
        for law in own:
            theory.remove(law)
            if not theory.entails(law):
                theory.add(law)
                kept.append(law)
    return sorted(kept, key=lambda law: (-law.support, law.misses, law))
