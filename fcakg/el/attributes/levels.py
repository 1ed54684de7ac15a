"""The attributes of the clustering paper, computed on extents, one role depth after another.

Hodo, Pranav and Sertkaya (Clustering Knowledge Graphs Using Concept Lattices, 2023) take
`∃r.mmsc(S)` for every set S. The mmsc of S depends only on the closure of S, so the columns at
depth d are the classes and, for each role r and closed set Y of its targets at depth d − 1, the
nodes with an r-successor in Y. Each depth is computed once, for all the nodes that need it.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fcakg.core import bits, progress
from fcakg.core.bits import Bits, Ids
from fcakg.core.budget import Meter
from fcakg.el import build
from fcakg.el.attributes.candidates import Candidates, best, cheapest_distinct, choose, merits
from fcakg.el.attributes.level import ClosedFiller, Level, OneFiller, Recipe
from fcakg.el.evaluation import Evaluator
from fcakg.el.language import Language
from fcakg.el.shortening import (
    AND_COST,
    CLASS_COST,
    INVERSE_COST,
    ROLE_COST,
    TOP_COST,
    VALUE_COST,
)
from fcakg.el.tree import Role, Tree
from fcakg.errors import LimitError
from fcakg.fca.enumeration import closed_extents, irreducible
from fcakg.graph.adjacency import Adjacency, sorted_set
from fcakg.graph.iris import BLANK

#: The attributes kept where not all fit: so many, if their cells stay under the second number.
KEPT_ATTRIBUTES, KEPT_CELLS = 3_000, 1 << 30
_FEWEST_ATTRIBUTES = 256
_WORDS_AT_ONCE = 1 << 21
_WORK_OF_A_WORD = 8
#: What the tolerant fillers of one level get: a share of the kept attributes, and of the work.
_CLOSED_SHARE, _WORK_SHARE = 4, 8


@dataclass(frozen=True)
class Allowance:
    """What the attributes may cost. With `exact`, going past it is an error."""

    concepts: int
    work: int
    #: The most cells of an exact level.
    cells: int = 1 << 28
    exact: bool = False


class _Links(NamedTuple):
    """The edges of one role from a level's nodes, sorted by source."""

    role: Role
    #: Positions in the level that have edges, and where the edges of each start.
    subjects: Ids
    starts: Ids
    #: The node that each edge leads to.
    targets: Ids

    @property
    def sources(self) -> Ids:
        return np.repeat(self.subjects, np.diff(self.starts, append=len(self.targets)))

    @property
    def cost(self) -> float:
        return ROLE_COST + INVERSE_COST * self.role.inverse


def attribute_level(
    evaluator: Evaluator, language: Language, nodes: Ids, allowance: Allowance
) -> Level:
    """The attributes of the language over these nodes: all that matter, or the best that fit."""
    universes = [nodes]
    while len(universes) <= language.depth and len(universes[-1]):
        universes.append(_entity_successors(evaluator, language, universes[-1]))
    builder = _Builder(evaluator, language, allowance, allowance.work)
    level = None
    for depth, universe in enumerate(reversed(universes)):
        with progress.task(f"Attributes of depth {depth}"):
            level = builder.level(universe, level, depth)
    assert level is not None
    return level


def _entity_successors(evaluator: Evaluator, language: Language, nodes: Ids) -> Ids:
    inside, reached = evaluator.mask_of(nodes), evaluator.mask_of(nodes[:0])
    for role in language.roles:
        sources, targets = evaluator.edges(role)
        reached[targets[inside[sources]]] = True
    return np.flatnonzero(reached[: len(evaluator.graph.entities)])


@dataclass
class _Builder:
    evaluator: Evaluator
    language: Language
    allowance: Allowance
    work_left: int

    def level(self, nodes: Ids, below: Level | None, depth: int) -> Level:
        links = self._links(nodes) if below else []
        plain = [self._classes(nodes)]
        for link in links:
            plain += [self._values(link, len(nodes))] if self.language.values else []
            plain += [self._ranges(link, nodes)] if self.language.bounds(link.role) else []
        count = min(KEPT_ATTRIBUTES, max(_FEWEST_ATTRIBUTES, KEPT_CELLS // max(1, len(nodes))))
        lifter = None
        if below is not None:
            lifter = _Lifter(below, self._positions(below.nodes), len(nodes), depth, count)
        if below is None or below.exact:
            try:
                lifted = self._exact(plain, links, lifter, len(nodes), count)
                return Level(nodes, *choose(plain + lifted, count, exact=True), below)
            except LimitError:
                if self.allowance.exact:
                    raise
        lifted = self._tolerant(links, lifter) if lifter else []
        return Level(nodes, *choose(plain + lifted, count, exact=False), below, exact=False)

    def _exact(
        self,
        plain: list[Candidates],
        links: list[_Links],
        lifter: "_Lifter | None",
        width: int,
        count: int,
    ) -> list[Candidates]:
        room = max(count, self.allowance.cells // max(1, width))
        room -= sum(len(kind.keys) for kind in plain)
        lifted = []
        # The largest role is the likeliest not to fit, so trying it first wastes least.
        for link in sorted(links, key=lambda link: -len(link.targets)):
            if lifter is None or room < 0:
                break
            meter = Meter(max(0, self.work_left))
            kind, work = lifter.exact(link, self.allowance.concepts, meter)
            lifted.append((link.role, kind))
            self.work_left -= work
            room -= int(kind.needed.sum())
        if room < 0:
            raise LimitError("there are more attributes than the budget allows")
        by_role = dict(lifted)
        return [by_role[link.role] for link in links]

    def _tolerant(self, links: list[_Links], lifter: "_Lifter") -> list[Candidates]:
        edges = sum(len(link.targets) for link in links)
        lifted = []
        for link in progress.track(links, "Roles"):
            share = len(link.targets) / edges
            work = int(share * self.allowance.work / _WORK_SHARE)
            most, meter = 2 + int(share * lifter.count / _CLOSED_SHARE), Meter(work)
            lifted.append(lifter.tolerant(link, most, meter, 32 + int(8 * share * lifter.count)))
        return lifted

    def _positions(self, nodes: Ids) -> Ids:
        """Each node's position among these, or -1."""
        positions = np.full(self.evaluator.graph.node_count, -1, np.int32)
        positions[nodes] = np.arange(len(nodes))
        return positions

    def _links(self, nodes: Ids) -> list[_Links]:
        positions, links = self._positions(nodes), []
        for role in self.language.roles:
            sources, targets = self.evaluator.edges(role)
            inside = positions[sources] >= 0
            sources = positions[sources[inside]]
            if len(sources):
                starts = np.flatnonzero(np.diff(sources, prepend=-1))
                links.append(_Links(role, sources[starts], starts, targets[inside]))
        return links

    def _classes(self, nodes: Ids) -> Candidates:
        graph = self.evaluator.graph
        holders = graph.memberships(nodes).reversed(len(graph.classes))
        present = np.flatnonzero(np.diff(holders.offsets))
        # Of classes with the same members, the one that they are stated to be says most.
        stated = np.bincount(graph.types.gather(nodes)[1], minlength=len(graph.classes))
        keys = present[np.argsort(-stated[present], kind="stable")]
        costs = np.full(len(keys), CLASS_COST)
        return Candidates.listed(
            holders, len(nodes), keys, costs, lambda key: build.named(graph.classes[key])
        )

    def _values(self, link: _Links, width: int) -> Candidates:
        graph = self.evaluator.graph
        values = sorted_set(link.targets)
        holders = Adjacency.of(values.searchsorted(link.targets), link.sources, len(values))
        blanks = graph.entities.starting_with(BLANK)
        keys = np.flatnonzero((values < blanks.start) | (values >= blanks.stop))

        def recipe(key: int) -> Tree:
            return build.some(link.role, build.value(graph.term(int(values[key]))))

        costs = np.full(len(keys), link.cost + VALUE_COST)
        return Candidates.listed(holders, width, keys, costs, recipe)

    def _ranges(self, link: _Links, nodes: Ids) -> Candidates:
        fillers = self.language.bounds(link.role)
        if len(link.subjects) < len(link.targets):
            # With several values, one between two bounds is more than one beyond each.
            pairs = combinations(range(0, len(fillers), 2), 2)
            fillers += [build.conjunction([fillers[low], fillers[high + 1]]) for low, high in pairs]
        trees = [build.some(link.role, filler) for filler in fillers]
        subjects = nodes[link.subjects]
        local = np.stack([bits.pack(self.evaluator.mask(tree)[subjects]) for tree in trees])
        costs = np.array([float(tree.length) for tree in trees])
        needed = np.ones(len(trees), bool)
        return Candidates.packed(local, link.subjects, len(nodes), costs, needed, trees)


@dataclass(frozen=True)
class _Lifter:
    """Turns sets of a role's targets, in the level below, into attributes of its subjects."""

    below: Level
    positions: Ids
    width: int
    depth: int
    count: int

    def exact(self, link: _Links, most: int, meter: Meter) -> tuple[Candidates, int]:
        """The attributes from all closed sets of the targets, and the work that they took."""
        targets, slots = self._targets(link)
        first, kinds = bits.distinct(self.below.rows[targets])
        targets, slots = targets[first], np.append(kinds, len(first))[slots]
        single, fillers = self._single_fillers(targets)
        closed, work = fillers[:0], 0
        if self._branches(link, fillers):
            each = _WORK_OF_A_WORD * (len(link.targets) + 10 * len(link.subjects)) / 64 + 100
            most = min(most, 2 + int(meter.left / each))
            base = fillers[irreducible(fillers, len(targets))]
            found = closed_extents(base, len(targets), most, meter, exact=True)
            closed, work = found.extents, meter.spent + int(each * len(found.extents))
        return self._lift(link, targets, slots, single, fillers, closed, self.count, True), work

    def tolerant(self, link: _Links, most: int, meter: Meter, count: int) -> Candidates:
        """The best attributes from single fillers and from the strongly closed sets that fit."""
        targets, slots = self._targets(link)
        single, fillers = self._single_fillers(targets)
        closed = fillers[:0]
        if self._branches(link, fillers) and most > 2:
            closed = closed_extents(fillers, len(targets), most, meter).extents
        return self._lift(link, targets, slots, single, fillers, closed, count, False)

    @staticmethod
    def _branches(link: _Links, fillers: Bits) -> bool:
        """With one successor each, `∃r.(A ⊓ B)` is `∃r.A ⊓ ∃r.B`, so single fillers say it all."""
        return len(fillers) > 1 and len(link.subjects) < len(link.targets)

    def _targets(self, link: _Links) -> tuple[Ids, Ids]:
        """The entities that a role leads to, and each edge's slot among them; literals last."""
        reached = self.positions[link.targets]
        targets = sorted_set(reached[reached >= 0])
        return targets, np.where(reached >= 0, targets.searchsorted(reached), len(targets))

    def _single_fillers(self, targets: Ids) -> tuple[Ids, Bits]:
        """The attributes below that differ on the targets, and their columns there."""
        rows = self.below.rows[targets]
        present = bits.ids(np.bitwise_or.reduce(rows, axis=0))
        columns = bits.transpose(rows, len(self.below.columns))[present]
        first, _ = bits.distinct(columns)
        return present[first], columns[first]

    def _lift(
        self,
        link: _Links,
        targets: Ids,
        slots: Ids,
        single: Ids,
        fillers: Bits,
        closed: Bits,
        count: int,
        exact: bool,
    ) -> Candidates:
        subjects = len(link.subjects)
        # The set of all the targets has the filler ⊤, which also takes in the role's literals.
        closed = closed[bits.count(closed) < len(targets)]
        parts = [_preimages(link, slots, sets, len(targets)) for sets in (fillers, closed)]
        local = np.concatenate([bits.full(subjects)[None], *parts])
        closed_cost = 2 * (ROLE_COST * (self.depth - 1) + CLASS_COST) + AND_COST + 0.5
        costs = (
            link.cost + np.r_[TOP_COST, self.below.costs[single], np.full(len(closed), closed_cost)]
        )
        kept = cheapest_distinct(local, costs)
        needed = np.zeros(len(kept), bool)
        if exact:
            needed[0] = True
            needed[irreducible(local[kept], subjects) if len(closed) else slice(None)] = True
        merit = merits(bits.count(local[kept]), costs[kept])
        # A closed filler that other columns imply would add nothing but length.
        chosen = best(merit * (needed | (kept <= len(single)) | (not exact)), count, needed)

        def recipe(index: int) -> Recipe:
            if index > len(single):
                return ClosedFiller(link.role, targets, closed[index - len(single) - 1].copy())
            return OneFiller(link.role, int(single[index - 1])) if index else build.some(link.role)

        kept, needed = kept[chosen], needed[chosen]
        recipes = [recipe(index) for index in kept.tolist()]
        return Candidates.packed(
            local[kept], link.subjects, self.width, costs[kept], needed, recipes
        )


def _preimages(link: _Links, slots: Ids, sets: Bits, width: int) -> Bits:
    """For each set of targets, the subjects that have an edge into it."""
    parts = [np.zeros((0, bits.words(len(link.subjects))), np.uint64)]
    step = 64 * max(1, _WORDS_AT_ONCE // len(slots))
    for first in range(0, len(sets), step):
        some = sets[first : first + step]
        holds = np.zeros((width + 1, bits.words(len(some))), np.uint64)
        holds[:width] = bits.transpose(some, width)
        rows = holds[slots]
        if len(link.subjects) < len(slots):
            rows = np.bitwise_or.reduceat(rows, link.starts, axis=0)
        parts.append(bits.transpose(rows, len(some)))
    return np.concatenate(parts)
