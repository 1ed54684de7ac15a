"""From axioms to the rules that the kernel applies."""

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.graph import adjacency
from fcakg.graph.adjacency import Adjacency, offsets_of, sorted_set
from fcakg.graph.inference import saturation_kernel as kernel
from fcakg.graph.inference.ontology import NormalForm, matrix, rows_of
from fcakg.graph.inference.saturation import WAY_OUT
from fcakg.graph.inference.saturation_kernel import COMPOSED, DERIVED, INHERITED, Program


class Rulebook:
    """The rules of an ontology's ℰℒ part, but for B ⊑ ∃r.A and ranges. Callers add to them.

    A transitive role r has a role of its own for single steps, s ⊑ r and r ∘ s ⊑ r, so that a path
    is found once and not once for each way to split it. Whatever gives r gives `step(r)`.
    """

    def __init__(self, axioms: NormalForm, named: Mask) -> None:
        self.axioms, self._named = axioms, named
        self._rows, self._logged, self._asked = list[Ids](), list[Ids](), list[Ids]()
        transitive = np.array([r for r, chain in axioms.chains if chain == [r, r]], np.int32)
        inverses = Adjacency.of(axioms.inverses[:, 0], axioms.inverses[:, 1], axioms.count)
        self._transitive = inverses.reach(transitive)
        self._steps = axioms.fresh(len(self._transitive))
        self._step_of = np.arange(axioms.count, dtype=np.int32)
        self._step_of[self._transitive] = self._steps
        self._read_roles()

        self.conjunctions(axioms.conjunctions)
        self.on_roles(kernel.DOMAIN, *axioms.domains.T)
        names, roles, fillers = axioms.sufficient.T
        self.restrictions(names, roles, fillers, way=COMPOSED)
        names, roles, values = axioms.values.T
        distinct = sorted_set(values)
        singletons = axioms.fresh(len(distinct))
        self.restrictions(names, roles, singletons[distinct.searchsorted(values)], way=COMPOSED)
        self.edges(names, roles, values)
        self.edges(axioms.selves[:, 0], axioms.selves[:, 1], -1)
        #: What holds whatever the data says.
        self.facts = rows_of(distinct, DERIVED, singletons)

    def step(self, roles: Ids) -> Ids:
        return self._step_of[roles]

    def _add(self, ids: Ids, section: int, kind: Ids | int, a: Ids, b: Ids | int = 0) -> None:
        self._rows.append(rows_of(4 * ids + section, kind, a, b))

    def subclasses(self, rows: Ids) -> None:
        """A ⊑ B"""
        self._add(rows[:, 0], kernel.OF_CLASS, DERIVED, rows[:, 1])

    def conjunctions(self, rows: Ids) -> None:
        """A ⊓ B ⊑ C"""
        for one, other in [(0, 1), (1, 0)]:
            self._add(rows[:, one], kernel.WITH_OTHER, DERIVED, rows[:, other], rows[:, 2])

    def restrictions(self, names: Ids, roles: Ids, fillers: Ids, way: int = DERIVED) -> None:
        """∃r.A ⊑ B. Here ⊤ is any node, a literal too."""
        is_any = fillers == self.axioms.thing
        self.on_roles(kernel.DOMAIN, roles[is_any], names[is_any])
        self._add(fillers[~is_any], kernel.AS_FILLER, way, roles[~is_any], names[~is_any])

    def edges(self, names: Ids, roles: Ids, targets: Ids | int) -> None:
        """Each instance of a class has an edge to one node, or for -1 to itself."""
        self._add(names, kernel.OF_CLASS, kernel.EDGE, self.step(roles), targets)

    def on_roles(self, kind: int, roles: Ids, others: Ids) -> None:
        """Rules of one of the kernel's kinds that have one role as their premise."""
        self._add(roles, kernel.OF_ROLE, kind, others)

    def between_roles(self, kind: int, roles: Ids, others: Ids) -> None:
        """r ⊑ s, or r⁻ ⊑ s. A transitive s needs only the steps of r."""
        steps = self.step(others)
        self.on_roles(kind, np.where(steps == others, roles, self.step(roles)), steps)

    def watch(self, logged: Ids, asked: Ids) -> None:
        """Have some classes logged, unless they are COMPOSED, and others known to `holds`."""
        self._logged.append(logged)
        self._asked += [logged, asked]

    def _read_roles(self) -> None:
        axioms, above, links = self.axioms, self.axioms.predicates.superroles, []
        for role, (first, *others) in axioms.chains:
            if [first, *others] != [role, role]:
                for second in others[:-1]:
                    links.append((first, second, first := int(axioms.fresh()[0])))
                if others:
                    links.append((first, others[-1], int(self._step_of[role])))
                else:
                    self.between_roles(kernel.SUPER, np.array([first]), np.array([role]))
        closing = rows_of(self._transitive, self._steps, self._transitive)
        firsts, seconds, results = np.concatenate([matrix(links, 3), closing]).T
        self._add(firsts, kernel.OF_ROLE, kernel.FIRST, seconds, results)
        self._add(seconds, kernel.OF_ROLE, kernel.SECOND, firsts, results)
        self.on_roles(kernel.SUPER, self._steps, self._transitive)

        # The graph applies the role hierarchy itself, so only what leads to a premise is needed.
        restrictions = axioms.necessary, axioms.universal, axioms.values, axioms.selves
        used = [rows[:, 1] for rows in restrictions] + [axioms.domains[:, 0], axioms.ranges[:, 0]]
        used += [axioms.inverses[:, 0], *(np.array([r, *chain]) for r, chain in axioms.chains)]
        is_used = axioms.table.set_of(*used)
        is_used[above.reach(np.flatnonzero(is_used & ~axioms.predicates.roles))] = True
        self._below = above.reversed(len(above))
        self._needed_roles = axioms.table.set_of(self._below.reach(np.flatnonzero(is_used)))
        kept = self._needed_roles[above.targets]
        self.between_roles(kernel.SUPER, above.sources[kept], above.targets[kept])

    def stated_edges(self, triples: Ids) -> Ids:
        """The facts for those of the data's edges that the rules have a use for."""
        rows = triples[self._needed_roles[triples[:, 1]]]
        self._check_hubs(rows)
        for role in self._transitive.tolist() * (4 * len(rows) ** 2 > adjacency.MOST_PAIRS):
            sources, targets = self._stated_pairs(rows, role)
            if len(sources) ** 2 > adjacency.MOST_PAIRS:
                # Counting the paths takes a small part of the time that deriving them would.
                steps = Adjacency.of(sources, targets, len(self._below))
                most = adjacency.MOST_PAIRS + len(sources) + 1
                count = len(steps.walked(steps.sources, steps.targets, None, most)) - len(sources)
                adjacency.check_pairs(
                    count, f"the transitive {self.axioms.table.terms[role]}", WAY_OUT
                )
        return rows_of(rows[:, 0], self.step(rows[:, 1]), rows[:, 2])

    def _stated_pairs(self, rows: Ids, role: int) -> Ids:
        """The sources and targets of a role's edges, with those of its subroles and inverses."""
        below, inverses = self._below.reach(np.array([role])), self.axioms.inverses
        turned = self._below.reach(inverses[np.isin(inverses[:, 1], below), 0])
        back = rows[np.isin(rows[:, 1], turned) & ~self.axioms.table.literals[rows[:, 2]], ::-1]
        return np.concatenate([rows[np.isin(rows[:, 1], below)], back]).T[::2]

    def _check_hubs(self, rows: Ids) -> None:
        """Refuse a chain of two roles whose paths through one node alone are too many."""
        chains = [(role, chain) for role, chain in self.axioms.chains if len(chain) == 2]
        if chains and np.bincount(rows[:, ::2].ravel()).max(initial=0) ** 2 > adjacency.MOST_PAIRS:
            for role, chain in chains:
                pairs = (adjacency.paired(*self._stated_pairs(rows, step)) for step in chain)
                (_, arriving), (leaving, _) = (adjacency.ends(sorted_set(it)) for it in pairs)
                into, out = (
                    np.bincount(n, minlength=len(self._below)) for n in (arriving, leaving)
                )
                cause = f"the chain of {self.axioms.table.terms[role]}"
                adjacency.check_pairs(int((into * out).max()) - len(rows), cause, WAY_OUT)

    def program(self) -> Program:
        axioms, named = self.axioms, np.zeros(self.axioms.count, bool)
        named[: len(self._named)] = self._named
        self.subclasses(axioms.implied)
        self._add_hierarchy(named)
        rows = np.concatenate(self._rows)
        rows = rows[np.argsort(adjacency.paired(rows[:, 0], rows[:, 2]))]
        ids, sections, kinds = rows[:, 0] >> 2, rows[:, 0] & 3, rows[:, 1]
        marks = named * np.uint8(1 << -DERIVED | 1 << -COMPOSED)
        for logged in self._logged:
            marks[logged] |= 1 << -DERIVED | 1 << -INHERITED
        is_restriction, is_role = sections == kernel.AS_FILLER, sections == kernel.OF_ROLE
        marks[ids[is_restriction]] |= kernel.FILLER
        marks[rows[is_restriction, 2]] |= kernel.ARRIVES
        marks[ids[is_role & (kinds == kernel.FIRST)]] |= kernel.ARRIVES
        marks[ids[is_role & (kinds == kernel.SECOND)]] |= kernel.LEAVES
        offsets = offsets_of(rows[:, 0], 4 * axioms.count).astype(np.int32)
        literals = axioms.table.terms.starting_with('"')
        return Program(offsets, rows[:, 1:].copy(), marks, literals.start, literals.stop)

    def _add_hierarchy(self, named: Mask) -> None:
        """The graph applies the named hierarchy itself, so rules go from premise to premise."""
        stated = self.axioms.stated
        self.subclasses(stated[~named[stated[:, 0]]])
        lower, upper = stated[named[stated[:, 0]]].T
        is_premise = ~named
        for ids in [*(rows[:, 0] >> 2 for rows in self._rows), *self._asked]:
            is_premise[ids] = True
        is_needed = np.zeros(len(named), bool)
        is_needed[Adjacency.of(upper, lower, len(named)).reach(upper[is_premise[upper]])] = True
        lower, upper = lower[is_needed[upper]], upper[is_needed[upper]]
        # A chain of classes that are no premises is one step, however long it is.
        passed = ~is_premise[lower] & (np.bincount(lower)[lower] == 1)
        nearest = np.arange(len(named), dtype=np.int32)
        nearest[lower[passed]] = upper[passed]
        while (nearest[nearest] != nearest).any():
            nearest = nearest[nearest]
        self._add(lower, kernel.OF_CLASS, INHERITED, nearest[upper])
