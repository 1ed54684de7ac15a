"""The attributes that axioms are made of, and rules among them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.el import build
from fcakg.el.expression import Expression
from fcakg.el.tree import Tree
from fcakg.graph.index import Index


class Rule(NamedTuple):
    """Attributes by position. `support` entities have both sides, `misses` only the first."""

    premise: tuple[int, ...]
    conclusion: tuple[int, ...]
    support: int = 0
    misses: int = 0


@dataclass(frozen=True, eq=False)
class Inventory:
    """Attributes as columns over the entities. Those up to depth d are the first `widths[d]`."""

    graph: Index
    trees: list[Tree]
    columns: Bits
    costs: NDArray[np.float64]
    widths: list[int]
    #: What the hierarchies say, and `∃r.F ⊑ ∃r.G` wherever F ⊑ G holds at a lower depth.
    background: list[Rule]
    #: No attribute with this much support was left out.
    least_support: int

    @cached_property
    def supports(self) -> Ids:
        return np.asarray(bits.count(self.columns))

    @cached_property
    def information(self) -> NDArray[np.float64]:
        """How much it says of an entity that it has each attribute, in bits."""
        return np.log2((len(self.graph.entities) + 1) / (self.supports + 0.5))

    def extent(self, attributes: tuple[int, ...]) -> Bits:
        """The entities that have all of these attributes."""
        return bits.intersection(self.columns[list(attributes)], len(self.graph.entities))

    def exceptions(self, rule: Rule) -> Bits:
        return self.extent(rule.premise) & ~self.extent(rule.conclusion)

    def expression(self, attributes: tuple[int, ...]) -> Expression:
        tree = build.conjunction([self.trees[attribute] for attribute in attributes])
        return Expression(tree, self.graph.names)

    def cost(self, attributes: tuple[int, ...]) -> float:
        """About the length of their conjunction."""
        return sum([self._costs[attribute] + 1 for attribute in attributes])

    @cached_property
    def _costs(self) -> list[float]:
        return list(self.costs.tolist())


def least_fitting(supports: Ids, room: int, least: int) -> int:
    """The smallest threshold, from `least` up, that no more than `room` of the supports reach.

    >>> least_fitting(np.array([9, 4, 4, 1]), room=2, least=1)
    5
    """
    room = max(0, room)
    if len(supports) <= room:
        return least
    return max(least, int(np.partition(supports, -room - 1)[-room - 1]) + 1)
