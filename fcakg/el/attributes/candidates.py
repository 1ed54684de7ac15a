"""Candidate attributes of a level, and how many of them fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids, Mask
from fcakg.el.attributes.level import Costs, Recipe
from fcakg.graph.adjacency import Adjacency

_CELLS_AT_ONCE, _KEPT_CELLS, _FEWEST_ATTRIBUTES = 1 << 24, 1 << 30, 256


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

        keys, needed = np.arange(len(local)), np.ones(len(local), bool)
        return cls(keys, bits.count(local), costs, needed, columns, recipes.__getitem__)

    def take(self, kept: Ids | Mask) -> Self:
        return replace(
            self,
            keys=self.keys[kept],
            sizes=self.sizes[kept],
            costs=self.costs[kept],
            needed=self.needed[kept],
        )


def fitting_count(count: int, width: int) -> int:
    """So many attributes, or fewer where their columns would take too much memory."""
    return min(count, max(_FEWEST_ATTRIBUTES, _KEPT_CELLS // max(1, width)))


def least_fitting(supports: Ids, room: int, least: int) -> int:
    """The smallest threshold, from `least` up, that no more than `room` of the supports reach.

    >>> least_fitting(np.array([9, 4, 4, 1]), room=2, least=1)
    5
    """
    room = max(0, room)
    if len(supports) <= room:
        return least
    return max(least, int(np.partition(supports, -room - 1)[-room - 1]) + 1)


def cheapest_distinct(columns: Bits, costs: Costs) -> Ids:
    """Of each set of equal columns the cheapest, in order of cost."""
    order = np.argsort(costs, kind="stable")
    return order[bits.distinct(columns[order])[0]]
