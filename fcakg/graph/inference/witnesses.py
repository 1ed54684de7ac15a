"""Entities for the values that an axiom B ⊑ ∃r.A says exist, where the data names none.

In ℰℒ nothing flows from an entity to its value, so one witness serves all of B: this is the
canonical model, which is finite and gives every entailment. Where something can flow, as along an
inverse or under `only`, a shared witness would pass one entity's facts on to the others. There
each entity gets its own, and since those may need witnesses in turn, they stop at a fixed depth.
"""

from dataclasses import dataclass, field

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.graph.adjacency import Adjacency, paired, within
from fcakg.graph.inference.ontology import THING, Ontology, Some
from fcakg.graph.inference.rules import NODES, edges, fillers, members
from fcakg.graph.inference.saturation import Facts, leading_to

DEEPEST_WITNESS = 4
MOST_WITNESSES = 1_000_000


def flowing_roles(ontology: Ontology, above: Adjacency) -> Mask:
    """The roles along whose edges something may be learnt about the target."""
    below = above.reversed(len(above))
    ranged = [some.role for some in ontology.sufficient if some.inverse]
    is_ranged = np.zeros(len(above), bool)
    is_ranged[below.reach(np.array(ranged, np.int32))] = True

    flowing = [role for role, _ in ontology.inverses]
    flowing += [some.role for some in ontology.sufficient if some.inverse and some.filler != THING]
    flowing += [
        value.role for value in ontology.values if value.value is None and value.name != THING
    ]
    # A chain hands its last target to a role whose range may say something new of it.
    flowing += [
        chain[-1] for chain, role in ontology.chains if role != chain[-1] and is_ranged[role]
    ]
    parts = [(role, part) for chain, role in ontology.chains for part in chain]
    wholes, steps = np.array(parts, np.int32).reshape(-1, 2).T
    feeding = Adjacency.of(
        np.append(below.sources, wholes), np.append(below.targets, steps), len(above)
    )
    found = np.zeros(len(above), bool)
    found[feeding.reach(np.array(flowing, np.int32))] = True
    return found


@dataclass
class Witnesses:
    """Adds witnesses to the facts. Their ids count up from `first`."""

    facts: Facts
    first: int
    flowing: Mask
    count: int = 0
    #: Whether some were left out for the limits.
    cut: bool = False
    _shared: dict[tuple[int, int], Ids] = field(default_factory=dict)
    _depths: Ids = field(default_factory=lambda: np.zeros(1, np.int8))

    def supply(self, needs: list[Some]) -> None:
        """Saturate the facts and add witnesses, until no more are needed or allowed."""
        added = True
        while added:
            self.facts.saturate()
            added = self.cut = False
            for some in needs:
                added |= self._supply(some)

    def _supply(self, some: Some) -> bool:
        facts = self.facts
        lacking = facts[members(some.name)]
        if len(lacking):
            served = np.sort(leading_to(facts[edges(some.role)], facts[fillers(some)]))
            lacking = lacking[within(lacking, facts[members(THING)]) & ~within(lacking, served)]
        if not len(lacking):
            return False
        if self.flowing[some.role]:
            # Entry 0 of the depths stands for every entity of the data.
            depths = self._depths[np.maximum(lacking - self.first + 1, 0)]
            allowed = (depths < DEEPEST_WITNESS) & (self.count + len(lacking) <= MOST_WITNESSES)
            self.cut |= not allowed.all()
            lacking, values = lacking[allowed], self._new(some, depths[allowed] + 1)
        else:
            if (some.role, some.filler) not in self._shared:
                self._shared[some.role, some.filler] = self._new(some, np.zeros(1, np.int8))
            values = self._shared[some.role, some.filler]
        facts.add(edges(some.role), paired(lacking, values))
        return bool(len(lacking))

    def _new(self, some: Some, depths: Ids) -> Ids:
        ids = self.first + self.count + np.arange(len(depths))
        self.count += len(depths)
        self._depths = np.append(self._depths, depths)
        for key in (NODES, members(THING), members(some.filler)):
            self.facts.add(key, ids)
        return ids
