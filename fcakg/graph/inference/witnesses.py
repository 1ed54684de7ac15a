"""Entities for the values that an axiom B ⊑ ∃r.A says exist, where the data names none.

In ℰℒ nothing flows from an entity to its value, so one witness can serve all of B. That is finite
and gives every entailment, but the way back from such a witness would lead to the wrong entities,
so `Index` closes it. To keep it open near the data, entities get witnesses of their own first.

Where something can flow, as along an inverse or under `only`, a shared witness would pass one
entity's facts on to the others. There each gets its own, and these stop at a fixed depth.
"""

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.graph.adjacency import Adjacency, ends, paired, sorted_set
from fcakg.graph.inference.ontology import NormalForm, matrix, rows_of
from fcakg.graph.inference.rules import Rulebook
from fcakg.graph.inference.saturation import Saturation
from fcakg.graph.inference.saturation_kernel import COMPOSED, DERIVED
from fcakg.graph.iris import OWL

#: The depth and number up to which witnesses are not shared, though they could be.
DEEPEST_UNSHARED, MOST_UNSHARED = 2, 50_000
#: The same for those that cannot be shared.
DEEPEST_WITNESS, MOST_WITNESSES = 4, 1_000_000
_SHARED = 0


def _flowing_roles(axioms: NormalForm) -> Mask:
    """The roles along whose edges something may be learnt about the target."""
    table, above = axioms.table, axioms.predicates.superroles
    below = above.reversed(len(above))
    is_ranged = table.set_of(below.reach(np.append(axioms.ranges[:, 0], axioms.universal[:, 1])))
    # A chain hands its last target to a role whose range may say something new of it.
    last = [chain[-1] for role, chain in axioms.chains if role != chain[-1] and is_ranged[role]]
    selves = axioms.selves[axioms.selves[:, 0] != axioms.thing, 1]
    flowing = [axioms.inverses[:, 0], axioms.universal[:, 1], selves, np.array(last, np.int32)]
    wholes, steps = matrix([(r, part) for r, chain in axioms.chains for part in chain], 2).T
    feeding = Adjacency.of(
        np.append(below.sources, wholes), np.append(below.targets, steps), len(above)
    )
    return table.set_of(feeding.reach(np.concatenate(flowing)))


class Witnesses:
    """Supplies the witnesses that a saturation lacks. Their nodes count up from `first`."""

    def __init__(self, rules: Rulebook, is_entity: Mask) -> None:
        axioms, self._rules, self._is_entity = rules.axioms, rules, is_entity
        self.first = len(axioms.table.terms)
        #: For each witness, its steps from the data or from a shared one. Those have depth 0.
        self._depths = np.zeros(0, np.int8)
        #: Whether some were left out for the limits.
        self.cut = False
        names, roles, fillers = axioms.necessary.T
        of_entities = (
            ~axioms.table.declared(OWL + "DatatypeProperty")[roles] & ~axioms.datatypes[fillers]
        )
        kinds, which = np.unique(paired(roles, fillers)[of_entities], return_inverse=True)
        self._needs = Adjacency.of(names[of_entities], which, self.first)
        self._roles, self._fillers = ends(kinds)
        self._is_flowing = _flowing_roles(axioms)[self._roles]
        self._shared = np.full(len(kinds), -1)
        rules.watch(names[of_entities], fillers)

    @property
    def is_shared(self) -> Mask:
        return np.asarray(self._depths == _SHARED)

    def supply(self, facts: Saturation) -> None:
        """Add witnesses, a level at a time, until no more are needed or allowed."""
        done, thing = 0, self._rules.axioms.thing
        while len(rows := facts.log[done:]):
            done += len(rows)
            rows = rows[(rows[:, 1] < 0) & (rows[:, 1] != COMPOSED) & (rows[:, 2] < self.first)]
            rows = rows[self._is_entity[rows[:, 0] % self.first] | (rows[:, 0] >= self.first)]
            which, kinds = self._needs.gather(rows[:, 2])
            nodes, kinds = ends(sorted_set(paired(rows[which, 0], kinds)))
            fillers = np.where(self._fillers[kinds] == thing, -1, self._fillers[kinds])
            lacking = ~facts.holds(rows_of(nodes, self._roles[kinds], fillers))
            facts.add(*self._served(nodes[lacking], kinds[lacking]))

    def _served(self, nodes: Ids, kinds: Ids) -> list[Ids]:
        """The facts that give each node a witness of one kind."""
        is_witness, flowing = nodes >= self.first, self._is_flowing[kinds]
        depths = np.zeros(len(nodes), np.int8)
        depths[is_witness] = self._depths[nodes[is_witness] - self.first]
        count = len(self._depths)
        forced = flowing & (depths < DEEPEST_WITNESS) & (count + flowing.sum() <= MOST_WITNESSES)
        self.cut |= bool((flowing & ~forced).any())
        near = ~flowing & (depths < DEEPEST_UNSHARED) & ~(is_witness & (depths == _SHARED))
        own = forced | near & (count + near.sum() <= MOST_UNSHARED)
        sharing = ~flowing & ~own

        opened = sorted_set(kinds[sharing & (self._shared[kinds] < 0)])
        new = self.first + count + np.arange(own.sum() + len(opened))
        self._depths = np.concatenate([self._depths, depths[own] + 1, np.zeros(len(opened), "i1")])
        self._shared[opened] = new[own.sum() :]
        targets = self._shared[kinds]
        targets[own] = new[: own.sum()]
        return [
            rows_of(new, DERIVED, self._rules.axioms.thing),
            rows_of(new, DERIVED, self._fillers[np.append(kinds[own], opened)]),
            rows_of(nodes, self._rules.step(self._roles[kinds]), targets)[own | sharing],
        ]
