"""Candidate attributes of a level, and the choice among them when not all fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids, Mask
from fcakg.el.attributes.level import Costs, Recipe
from fcakg.graph.adjacency import Adjacency

_CELLS_AT_ONCE = 1 << 24


@dataclass(frozen=True, eq=False)
class Candidates:
    """Attributes of one kind, such as the values of one role, before their columns are spelled out.

    `keys` says which they are, in the terms of `columns` and `recipe`.
    """

    keys: Ids
    sizes: Ids
    costs: Costs
    #: Those without which the level would not be exact.
    needed: Mask
    columns: Callable[[Ids], Bits]
    recipe: Callable[[int], Recipe]

    @classmethod
    def listed(
        cls,
        holders: Adjacency,
        width: int,
        keys: Ids,
        costs: Costs,
        recipe: Callable[[int], Recipe],
    ) -> Self:
        """From the positions that hold each key."""

        def columns(chosen: Ids) -> Bits:
            return bits.from_pairs(*holders.gather(chosen), len(chosen), width)

        sizes = np.diff(holders.offsets)[keys]
        return cls(keys, sizes, costs, np.ones(len(keys), bool), columns, recipe)

    @classmethod
    def packed(
        cls,
        local: Bits,
        positions: Ids,
        width: int,
        costs: Costs,
        needed: Mask,
        recipes: Sequence[Recipe],
    ) -> Self:
        """From columns over some of the positions."""

        def columns(chosen: Ids) -> Bits:
            if len(positions) == width:
                return local[chosen]
            spread = np.empty((len(chosen), bits.words(width)), np.uint64)
            step = max(1, _CELLS_AT_ONCE // width)
            for first in range(0, len(chosen), step):
                part = bits.unpack(local[chosen[first : first + step]], len(positions))
                cells = np.zeros((len(part), width), bool)
                cells[:, positions] = part
                spread[first : first + step] = bits.pack(cells)
            return spread

        keys = np.arange(len(local))
        return cls(keys, bits.count(local), costs, needed, columns, recipes.__getitem__)

    def take(self, kept: Ids | Mask) -> Self:
        return replace(
            self,
            keys=self.keys[kept],
            sizes=self.sizes[kept],
            costs=self.costs[kept],
            needed=self.needed[kept],
        )


def merits(sizes: Ids, costs: Costs) -> Costs:
    """How much each of one kind of attribute is worth keeping.

    Large and short is good. Among those of one cost, each is worth less than the one before it,
    or the near-copies under one role would crowd out the small groups under all others.
    """
    tiers = np.round(costs)
    order = np.lexsort((-sizes, tiers))
    ranks = np.empty(len(sizes))
    ranks[order] = np.arange(len(sizes)) - tiers[order].searchsorted(tiers[order])
    return np.asarray(sizes / np.sqrt(ranks + 1) / costs**3)


def best(merit: Costs, count: int, needed: Mask | None = None) -> Mask:
    """The `count` of greatest merit, and the needed ones too."""
    kept = np.zeros(len(merit), bool) if needed is None else needed.copy()
    kept[np.argsort(-merit, kind="stable")[:count]] = True
    return kept & (merit > 0)


def choose(
    kinds: Sequence[Candidates], count: int, exact: bool
) -> tuple[Bits, Costs, list[Recipe]]:
    """The best candidates and, if exact, all needed ones; of equal columns the cheapest."""
    merit = np.concatenate([merits(kind.sizes, kind.costs) for kind in kinds])
    kept = best(merit, count, np.concatenate([kind.needed for kind in kinds]) if exact else None)
    ends = np.cumsum([len(kind.keys) for kind in kinds])
    kinds = [kind.take(own) for kind, own in zip(kinds, np.split(kept, ends[:-1]), strict=True)]
    kinds = [kind for kind in kinds if len(kind.keys)] or kinds[:1]
    columns = np.concatenate([kind.columns(kind.keys) for kind in kinds])
    costs = np.concatenate([kind.costs for kind in kinds])
    sources = [(kind, key) for kind in kinds for key in kind.keys.tolist()]
    first = cheapest_distinct(columns, costs)
    return columns[first], costs[first], [sources[i][0].recipe(sources[i][1]) for i in first]


def cheapest_distinct(columns: Bits, costs: Costs) -> Ids:
    """Of each set of equal columns the cheapest, in order of cost."""
    order = np.argsort(costs, kind="stable")
    return order[bits.distinct(columns[order])[0]]
