"""Which attributes a base needs, and what follows among them without any further axiom.

Borchmann, Distel and Kriegel (Axiomatisation of general concept inclusions from finite
interpretations, 2016) take the class names, ⊥, and `∃r.mmsc(Y)` for each closed set Y of one depth
less. Here the filler is a short tree with the same instances. The axioms of lower depth make it
equivalent to the mmsc, so the base is complete as long as it is built one depth after another.

Unlike clustering, mining keeps attributes with equal extents: that they are equal is an axiom.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from fcakg.core import bits, progress
from fcakg.core.bits import Bits, Ids, Mask
from fcakg.core.budget import Meter
from fcakg.el import build
from fcakg.el.attributes.candidates import cheapest_distinct
from fcakg.el.attributes.level import Level
from fcakg.el.evaluation import Evaluator
from fcakg.el.language import Language
from fcakg.el.shortening import TOP_COST, VALUE_COST
from fcakg.el.tree import BOTTOM, TOP, Op, Role, Tree
from fcakg.errors import LimitError
from fcakg.fca.enumeration import closed_extents
from fcakg.graph.iris import BLANK
from fcakg.mining.background import background
from fcakg.mining.inventory import Inventory, least_fitting

_MOST_CELLS, _FEWEST = 1 << 30, 256
_CLOSING_WORK = 500_000_000


@dataclass(frozen=True)
class Demand:
    """Which attributes are wanted: with `whole`, all that a complete base needs, or an error.

    Without it, a filler is a single attribute, and of those the best supported `room` are kept.
    """

    min_support: int
    room: int
    whole: bool
    #: Whether ⊥ is one. It then comes first.
    bottom: bool


def inventory(evaluator: Evaluator, language: Language, demand: Demand) -> Inventory:
    """The attributes of a language, those of lower depth first, and classes by falling support."""
    builder = _Builder(evaluator, language, demand)
    builder.add_classes()
    for depth in progress.track(range(1, language.depth + 1), "Attributes, by depth"):
        if not builder.add_restrictions(depth):
            break
    return builder.finish()


def _cost(tree: Tree) -> float:
    """Its length; of two as long, the one that ends in ⊤ or a value is a little cheaper."""
    if tree.op is Op.SOME:
        return tree.length - tree.filler.length + _cost(tree.filler)
    return TOP_COST if tree is TOP else VALUE_COST if tree.op is Op.VALUE else tree.length


@dataclass
class _Builder:
    """Columns here are over all nodes, since a filler may be about literals."""

    evaluator: Evaluator
    language: Language
    demand: Demand
    trees: list[Tree] = field(default_factory=list)
    depths: list[int] = field(default_factory=list)
    #: Whatever did not fit has less support than this.
    least_support: int = 0
    _fillers: dict[Tree, Bits] = field(default_factory=dict)
    _lifted: set[bytes] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.graph, self.width = self.evaluator.graph, self.evaluator.graph.node_count
        self.columns: Bits = np.zeros((0, bits.words(self.width)), np.uint64)
        self._entities = bits.pack(np.arange(self.width) < len(self.graph.entities))
        self.room = min(self.demand.room, max(_FEWEST, _MOST_CELLS // max(1, self.width)))
        reached = (self.evaluator.edges(role)[1] for role in self.language.roles)
        self._nests = any((targets < len(self.graph.entities)).any() for targets in reached)

    def add_classes(self) -> None:
        graph = self.graph
        holders = graph.memberships(np.arange(len(graph.entities))).reversed(len(graph.classes))
        supports = np.diff(holders.offsets)
        kept = np.flatnonzero(self._fitting(supports, self.room, 0))
        # Of classes with the same members, the one that they are stated to be says most.
        stated = np.bincount(graph.types.targets, minlength=len(graph.classes))
        kept = kept[np.lexsort((-stated[kept], -supports[kept]))]
        columns = bits.from_pairs(*holders.gather(kept), len(kept), self.width)
        if self.demand.bottom:
            self._add([BOTTOM], bits.from_ids([], self.width)[None], 0)
        self._add([*map(build.named, graph.classes.take(kept))], columns, 0)

    def add_restrictions(self, depth: int) -> bool:
        """Add `∃r.F` for the fillers that are new at this depth, if there are any."""
        sets, recipes = self._new_fillers() if self._nests else (self.columns[:0], [])
        named = [TOP, *self._values(), *self._bounds()] if depth == 1 else []
        masks = [bits.pack(self.evaluator.mask(tree)) for tree in named]
        sets = np.vstack([*masks, sets])
        if not (len(sets) and self.language.roles):
            return False
        holds, universal = bits.transpose(sets, self.width), (sets == self._entities).all(axis=1)
        roles = self.language.roles
        supports = np.stack([self._supports(role, holds, universal, named) for role in roles])
        shares = 1 if self.demand.whole else self.language.depth - depth + 1
        room = (self.room + self.room // 2 - len(self.trees)) // shares
        via, chosen = np.nonzero(self._fitting(supports, room, depth))
        used = sorted(set(chosen.tolist()))
        fillers = {i: named[i] if i < len(named) else recipes[i - len(named)]() for i in used}
        self._fillers |= {tree: sets[index] for index, tree in fillers.items()}
        pairs = zip(via.tolist(), chosen.tolist(), strict=True)
        trees = [build.some(roles[role], fillers[index]) for role, index in pairs]
        columns = [bits.pack(self.evaluator.mask(tree)) for tree in trees]
        self._add(trees, np.vstack([self.columns[:0], *columns]), depth)
        return True

    def finish(self) -> Inventory:
        entities, least = len(self.graph.entities), max(self.least_support, self.demand.min_support)
        columns = self.columns[:, : bits.words(entities)]
        wanted = bits.count(columns) >= self.demand.min_support
        wanted[: self.demand.bottom] = True
        kept = np.flatnonzero(wanted)
        trees, depths = [self.trees[index] for index in kept], np.array(self.depths)[kept]
        return Inventory(
            self.graph,
            trees,
            columns[kept],
            np.array([*map(_cost, trees)], np.float64),
            depths.searchsorted(range(max(self.depths, default=0) + 1), "right").tolist(),
            background(self.graph, trees, self._fillers),
            least,
        )

    def _add(self, trees: list[Tree], columns: Bits, depth: int) -> None:
        self.trees += trees
        self.depths += [depth] * len(trees)
        self.columns = np.vstack([self.columns, columns])

    def _fitting(self, supports: Ids, room: int, depth: int) -> Mask:
        """The candidates to keep. Below the last depth, rare ones may yet serve as fillers."""
        wanted = self.demand.min_support
        wanted = wanted if depth == self.language.depth else min(wanted, 1)
        least = least_fitting(supports.ravel(), room, wanted)
        if least > wanted:
            if self.demand.whole:
                raise LimitError("there are more attributes than the budget allows")
            self.least_support = max(self.least_support, least)
        return supports >= least

    def _new_fillers(self) -> tuple[Bits, list[Callable[[], Tree]]]:
        """The sets that no filler of lower depth stands for, and how to make a tree for each."""
        costs = np.array([*map(_cost, self.trees)], np.float64)
        first = cheapest_distinct(self.columns, costs)
        trees = [self.trees[index] for index in first]
        level = Level(np.arange(self.width), self.columns[first], costs[first], trees)
        everything, sets = bits.full(self.width), level.columns
        if self.demand.whole and len(sets) > 1:
            meter = Meter(_CLOSING_WORK)
            sets = closed_extents(sets, self.width, 2 * self.room, meter, exact=True).extents
        self._lifted |= {everything.tobytes(), (everything & ~everything).tobytes()}
        new = [index for index, row in enumerate(sets) if row.tobytes() not in self._lifted]
        self._lifted.update(row.tobytes() for row in sets[new])
        if self.demand.whole:
            return sets[new], [partial(level.describe, row, everything & ~row) for row in sets[new]]
        return sets[new], [partial(level.tree, index) for index in new]

    def _values(self) -> list[Tree]:
        if not self.language.values:
            return []
        supports = np.zeros(self.width, np.int64)
        for role in self.language.roles:
            values, counts = np.unique(self.evaluator.edges(role)[1], return_counts=True)
            supports[values] = np.maximum(supports[values], counts)
        blanks = self.graph.entities.starting_with(BLANK)
        supports[blanks.start : blanks.stop] = -1
        supports[supports == 0] = -1
        kept = np.flatnonzero(self._fitting(supports, self.room, 1))
        return [build.value(self.graph.term(node)) for node in kept.tolist()]

    def _bounds(self) -> list[Tree]:
        return [
            *dict.fromkeys(b for role in self.language.roles for b in self.language.bounds(role))
        ]

    def _supports(self, role: Role, holds: Bits, universal: Mask, named: list[Tree]) -> Ids:
        """How many entities have `∃role.F`, for each filler; -1 where that is no attribute."""
        if role.inverse and role.iri in self.graph.names.data_roles:
            return np.full(len(universal), -1)
        entities = len(self.graph.entities)
        sources, targets = self.evaluator.edges(role)
        supports = np.zeros(len(universal), np.int64)
        if len(sources):
            starts = np.flatnonzero(np.diff(sources, prepend=-1))
            rows = np.bitwise_or.reduceat(holds[targets], starts, axis=0)
            supports = bits.count(bits.transpose(rows, len(universal)))
        of_classes = np.arange(len(universal)) >= len(named)
        if not (targets >= entities).any():
            # Where no literal is in reach, a filler that holds for all entities says nothing.
            supports[of_classes & universal] = -1
        elif not (targets < entities).any():
            supports[of_classes] = -1
        own = {TOP, *self.language.bounds(role)}
        for index in np.flatnonzero(~of_classes).tolist():
            tree = named[index]
            if tree not in own and (tree.op is Op.RANGE or not supports[index]):
                supports[index] = -1
        return supports
