"""The policy of mining: the attributes with enough support, also where their extents are equal.

That two extents are equal is an axiom. Borchmann, Distel and Kriegel (Axiomatisation of general
concept inclusions from finite interpretations, 2016) take the class names, ⊥, and `∃r.mmsc(Y)` for
each closed set Y of one depth less. Here the filler is a short tree with the same instances. The
axioms of lower depth make it equivalent to the mmsc, so a base is complete as long as it is built
one depth after another.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.core.budget import Meter
from fcakg.el import build
from fcakg.el.attributes.candidates import (
    Candidates,
    cheapest_distinct,
    fitting_count,
    least_fitting,
)
from fcakg.el.attributes.generator import Offer, lift
from fcakg.el.attributes.level import Level, OneFiller, Recipe
from fcakg.el.evaluation import Evaluator
from fcakg.el.language import Language
from fcakg.el.shortening import TOP_COST, VALUE_COST
from fcakg.el.tree import BOTTOM, TOP, Op, Tree
from fcakg.errors import LimitError
from fcakg.fca.enumeration import closed_extents

#: The share of the work that the closed sets of one depth may take.
_CLOSING_SHARE = 1 / 60


@dataclass
class Supported:
    """With `whole`, keeps all that a complete base needs, or raises `LimitError`.

    Without it, a filler is a single attribute, and the best supported fill the `room`. Each level
    starts with the one below, and covers all nodes, since a filler may be about literals.
    """

    meter: Meter
    min_support: int
    room: int
    whole: bool
    #: Whether ⊥ is an attribute. It then comes first.
    bottom: bool
    #: The entities that axioms are about, if not all. Fillers are still about every node.
    objects: Ids | None = None

    #: The depth at which each attribute came in.
    depths: list[int] = field(default_factory=list)
    #: Whatever did not fit has less support than this.
    least_support: int = 0
    #: The nodes that satisfy each filler that was made from other attributes.
    fillers: dict[Tree, Bits] = field(default_factory=dict)
    _lifted: set[bytes] = field(default_factory=set)

    def below(self, evaluator: Evaluator, language: Language, nodes: Ids) -> Ids | None:
        return nodes if language.roles else None

    def keep(self, offer: Offer) -> Level:
        room, below = fitting_count(self.room, len(offer.nodes)), offer.below
        if below is None:
            classes = offer.classes()
            kinds = [classes.take(np.argsort(-classes.sizes, kind="stable"))]
            least = self._least(classes.sizes, room + room // 2 * self.whole, self._wanted(offer))
            nothing = np.zeros((int(self.bottom), bits.words(len(offer.nodes))), np.uint64)
            below = Level(offer.nodes, nothing, np.ones(len(nothing)), [BOTTOM] * self.bottom)
            self.depths += [0] * self.bottom
            return self._grown(offer, below, kinds, least, lambda _: TOP)
        if offer.depth == offer.language.depth:
            offer = replace(offer, subjects=self.objects)
        sets, filler = self._new_fillers(offer, below, room)
        if not len(sets) and offer.depth > 1:
            return below
        shares = 1 if self.whole else offer.language.depth - offer.depth + 1
        room = (room + room // 2 - len(below.columns)) // shares
        kinds, sizes, least = [], np.zeros(0, np.int64), self._wanted(offer)
        for offered, cut in self._restrictions(offer, sets):
            sizes = np.append(sizes[sizes >= least], offered)
            least = self._least(sizes, room, least)
            kinds.append(cut(np.flatnonzero(offered >= least)))
        return self._grown(offer, below, kinds, least, filler)

    def _wanted(self, offer: Offer) -> int:
        """Below the last depth, rare attributes may yet serve as fillers."""
        last = offer.depth == offer.language.depth
        return self.min_support if last else min(self.min_support, 1)

    def _least(self, supports: Ids, room: int, wanted: int) -> int:
        least = least_fitting(supports, room, wanted)
        if least > wanted:
            if self.whole:
                raise LimitError("there are more attributes than the budget allows")
            self.least_support = max(self.least_support, least)
        return least

    def _new_fillers(
        self, offer: Offer, below: Level, room: int
    ) -> tuple[Bits, Callable[[int], Tree]]:
        """The sets that no filler of lower depth stands for, and how to make a tree for each."""
        entities, width = len(offer.evaluator.graph.entities), len(below.nodes)
        nests = any((edges.targets < entities).any() for edges in offer.edges)
        first = cheapest_distinct(below.columns, below.costs)[: None if nests else 0]
        trees = [below.tree(index) for index in first.tolist()]
        level = Level(below.nodes, below.columns[first], below.costs[first], trees)
        everything, sets = bits.full(width), level.columns
        if self.whole and len(sets) > 1:
            meter = self.meter.part(_CLOSING_SHARE)
            sets = closed_extents(sets, width, 2 * room, meter, exact=True).extents
        self._lifted |= {everything.tobytes(), (everything & ~everything).tobytes()}
        new = [index for index, row in enumerate(sets) if row.tobytes() not in self._lifted]
        self._lifted.update(row.tobytes() for row in sets[new])

        @cache
        def filler(index: int) -> Tree:
            row = sets[new[index]]
            tree = level.describe(row, everything & ~row) if self.whole else trees[new[index]]
            self.fillers[tree] = row
            return tree

        return sets[new], filler

    def _restrictions(
        self, offer: Offer, sets: Bits
    ) -> Iterator[tuple[Ids, Callable[[Ids], Candidates]]]:
        """Kinds of attribute: the support of each, and how to take some. -1 is no attribute."""
        graph, width = offer.evaluator.graph, len(offer.nodes)
        holds, costs = bits.transpose(sets, width), np.zeros(len(sets))
        universal = np.append(False, bits.count(sets) == len(graph.entities))
        for edges in offer.edges:
            if edges.role.inverse and edges.role.iri in graph.names.data_roles:
                continue
            lifted = lift(edges, edges.targets, holds, costs, partial(OneFiller, edges.role))
            supports, cut = bits.count(lifted.local), partial(lifted.candidates, width=width)
            if offer.depth == 1:
                yield supports[:1].copy(), cut
                yield from ((kind.sizes, kind.take) for kind in offer.named(edges, intervals=False))
            to_literals = edges.targets >= len(graph.entities)
            if not to_literals.any():
                # Where no literal is in reach, a filler that holds for all entities says nothing.
                supports[universal] = -1
            elif to_literals.all():
                continue
            supports[0] = -1
            yield supports, cut

    def _grown(
        self,
        offer: Offer,
        below: Level,
        kinds: list[Candidates],
        least: int,
        filler: Callable[[int], Tree],
    ) -> Level:
        def cooked(recipe: Recipe) -> Tree:
            if isinstance(recipe, OneFiller):
                return build.some(recipe.role, filler(recipe.attribute))
            assert isinstance(recipe, Tree)
            return recipe

        kinds = [kind.take(kind.sizes >= least) for kind in kinds]
        trees = [cooked(kind.recipe(key)) for kind in kinds for key in kind.keys.tolist()]
        columns = np.concatenate([below.columns, *(kind.columns(kind.keys) for kind in kinds)])
        self.depths += [offer.depth] * len(trees)
        costs = np.append(below.costs, [*map(_cost, trees)])
        return Level(below.nodes, columns, costs, [*below.recipes, *trees], exact=self.whole)


def _cost(tree: Tree) -> float:
    """Its length; of two as long, the one that ends in ⊤ or a value is a little cheaper."""
    if tree.op is Op.SOME:
        return tree.length - tree.filler.length + _cost(tree.filler)
    return TOP_COST if tree is TOP else VALUE_COST if tree.op is Op.VALUE else tree.length
