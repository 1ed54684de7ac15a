"""What it costs, in bits, to write an expression down.

Each symbol has a price, and a name also costs the choice among its kind. So one value among
thousands needs more evidence than one class among ten.
"""

from functools import cache, lru_cache
from math import log2
from weakref import WeakKeyDictionary

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.el.structure import position
from fcakg.el.tree import RESTRICTIONS, Op, Tree
from fcakg.graph.adjacency import Edges, paired
from fcakg.graph.index import Index
from fcakg.graph.iris import BLANK
from fcakg.graph.literals import UNORDERED

SYMBOL = 2.0
#: Neighbouring numbers tend to behave alike, so to single one out costs extra.
EXACT_NUMBER = 8.0
_COUNT = 2.0


class Values:
    """What the roles of a graph lead to. A *step* is `2 * role`, plus 1 for the inverse."""

    def __init__(self, graph: Index) -> None:
        keys = np.concatenate([_keys(graph.backward, 0), _keys(graph.forward, 1)])
        keys.sort(kind="stable")
        repeated = np.append(False, keys[1:] == keys[:-1])[: len(keys)]
        self._shared = np.append(keys[repeated], np.iinfo(np.int64).max)
        self._blanks = graph.entities.starting_with(BLANK)
        choices = np.bincount(keys[~repeated] >> 32, minlength=2 * len(graph.roles))
        bits = np.log2(np.maximum(choices, 1))
        #: For each step, the price of a value and of a threshold. Near thresholds say the same.
        self.value_prices, self.bound_prices = SYMBOL + bits, SYMBOL + 1 + bits / 2

    def nameable(self, steps: Ids, nodes: Ids) -> Mask:
        """A value that one entity alone has would only name that entity, so it is no attribute."""
        keys = paired(steps, nodes)
        blank = (nodes >= self._blanks.start) & (nodes < self._blanks.stop)
        return np.asarray((self._shared[self._shared.searchsorted(keys)] == keys) & ~blank)


def _keys(edges: Edges, inverse: int) -> Ids:
    steps = 2 * np.arange(len(edges.offsets) - 1, dtype=np.int64) + inverse
    return np.repeat(steps << 32, np.diff(edges.offsets)) | edges.sources


_values: WeakKeyDictionary[Index, Values] = WeakKeyDictionary()


@lru_cache(maxsize=1 << 12)
def joins(tree: Tree) -> int:
    """How many ⊓ and ⊔ it takes to write a tree."""
    return max(0, len(tree.parts) - 1) + sum(map(joins, tree.parts))


class Prices:
    """The prices in one graph."""

    def __init__(self, graph: Index, role_count: int) -> None:
        if graph not in _values:
            _values[graph] = Values(graph)
        self.values = _values[graph]
        self.of_class = SYMBOL + log2(max(2, len(graph.classes)))
        self.of_role = 2 * SYMBOL + log2(max(1, role_count))
        self._role_id = cache(graph.roles.find)
        self._known: dict[tuple[Tree, int], float] = {}

    def step(self, restriction: Tree) -> int:
        return 2 * (self._role_id(restriction.name) or 0) + restriction.role.inverse

    def of(self, tree: Tree, step: int = 0) -> float:
        """The price of a tree, as the filler of a step if it names values."""
        if (tree, step) not in self._known:
            self._known[tree, step] = self._sum(tree, step)
        return self._known[tree, step]

    def _sum(self, tree: Tree, step: int) -> float:
        if tree.op is Op.CLASS:
            return self.of_class
        if tree.op is Op.VALUE:
            ordered = position(tree.name)[0] != UNORDERED
            return float(self.values.value_prices[step]) + ordered * EXACT_NUMBER
        if tree.op is Op.RANGE:
            return float(self.values.bound_prices[step])
        if tree.op in RESTRICTIONS:
            extra = {Op.SOME: 0.0, Op.ONLY: SYMBOL}.get(tree.op, SYMBOL + _COUNT)
            own = self.of_role + extra + SYMBOL * tree.role.inverse
            return own + self.of(tree.filler, self.step(tree))
        return SYMBOL * max(1, len(tree.parts) - 1) + sum([self.of(p, step) for p in tree.parts])
