"""The attributes of one role depth, as bit columns over a set of nodes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.el import build
from fcakg.el.shortening import cover
from fcakg.el.tree import Role, Tree

Costs = NDArray[np.float64]
_FEW_MEMBERS = 128


class OneFiller(NamedTuple):
    """`∃role.A`, for one attribute A of the level below."""

    role: Role
    attribute: int


class ClosedFiller(NamedTuple):
    """`∃role.F`, where F holds for the `inside` of `targets`: positions in the level below."""

    role: Role
    targets: Ids
    inside: Bits


#: How to make the tree of an attribute, once somebody asks for it.
Recipe = Tree | OneFiller | ClosedFiller


@dataclass(frozen=True, eq=False)
class Level:
    """Columns over `nodes`. Each is the extension of a tree.

    If the level is exact, the intersections of its columns are all the sets that a tree of its
    depth picks out of the nodes.
    """

    nodes: Ids
    columns: Bits
    #: About the length of each attribute's tree.
    costs: Costs
    recipes: Sequence[Recipe]
    below: "Level | None" = None
    exact: bool = True
    _trees: dict[int, Tree] = field(default_factory=dict, repr=False)

    @cached_property
    def rows(self) -> Bits:
        """For each node, its attributes."""
        return bits.transpose(self.columns, len(self.nodes))

    def tree(self, index: int) -> Tree:
        """The tree of one attribute."""
        if index not in self._trees:
            self._trees[index] = self.cook(self.recipes[index])
        return self._trees[index]

    def holding(self, members: Bits) -> Ids:
        """The attributes that all the members have."""
        positions = bits.ids(members)
        # A few members leave few columns to check against all of them.
        few = self.rows[positions[:: 1 + len(positions) // _FEW_MEMBERS]]
        likely = bits.ids(bits.intersection(few, len(self.columns)))
        return likely[bits.containing(self.columns[likely], members)]

    def closure(self, members: Bits) -> Bits:
        """The nodes that have all the attributes that the members share."""
        return bits.intersection(self.columns[self.holding(members)], len(self.nodes))

    def describe(self, members: Bits, outsiders: Bits) -> Tree:
        """A few attributes that the members share and that rule out the outsiders."""
        shared = self.holding(members)
        wanted, *columns = bits.numbers(np.vstack([outsiders, self.columns[shared]]))
        chosen = shared[cover(columns, self.costs[shared].tolist(), wanted)]
        return build.conjunction([self.tree(index) for index in chosen.tolist()])

    def extended(self, trees: Sequence[Tree], columns: Bits) -> "Level":
        """The level with more attributes."""
        costs = np.append(self.costs, [tree.length for tree in trees])
        recipes = [*self.recipes, *trees]
        every = np.concatenate([self.columns, columns])
        return Level(self.nodes, every, costs, recipes, self.below, self.exact, dict(self._trees))

    def cook(self, recipe: Recipe) -> Tree:
        """The tree that a recipe makes."""
        if isinstance(recipe, Tree):
            return recipe
        assert self.below is not None
        if isinstance(recipe, OneFiller):
            return build.some(recipe.role, self.below.tree(recipe.attribute))
        inside = bits.unpack(recipe.inside, len(recipe.targets))
        sides = (recipe.targets[inside], recipe.targets[~inside])
        members, outsiders = (bits.from_ids(side, len(self.below.nodes)) for side in sides)
        return build.some(recipe.role, self.below.describe(members, outsiders))
