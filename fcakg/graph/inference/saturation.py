"""Applying rules to sets of nodes and of edges until nothing more follows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from fcakg.core.bits import Ids
from fcakg.errors import LimitError
from fcakg.graph.adjacency import ends, offsets_of, paired, sorted_set, within

#: One role may gain this many edges. A symmetric, transitive one gains the square of its size.
MOST_EDGES = 50_000_000
_BLOCK_PRODUCTS = 10_000_000

#: A class or a role, by its term. One term may be both.
Key = tuple[str, int]
_EMPTY: Ids = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Rule:
    """What `derive` makes of the sets of the premises belongs to the set of the conclusion."""

    premises: Sequence[Key]
    conclusion: Key
    derive: Callable[..., Ids]


class Facts:
    """The members of each class and the `paired` edges of each role, as sorted sets."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.sets: dict[Key, Ids] = {}
        self._users: dict[Key, list[Rule]] = defaultdict(list)
        self._grown: list[Key] = []
        for rule in rules:
            for premise in rule.premises:
                self._users[premise].append(rule)

    def __getitem__(self, key: Key) -> Ids:
        return self.sets.get(key, _EMPTY)

    def add(self, key: Key, found: Ids) -> None:
        known = self[key]
        new = sorted_set(found[~within(found, known)])
        if len(new):
            self.sets[key] = np.sort(np.concatenate([known, new]), kind="stable")
            self._grown.append(key)

    def saturate(self) -> None:
        """Apply each rule whose premises have grown, until none has."""
        while self._grown:
            grown, self._grown = dict.fromkeys(self._grown), []
            for rule in dict.fromkeys(rule for key in grown for rule in self._users.get(key, ())):
                premises = [self[premise] for premise in rule.premises]
                if all(map(len, premises)):
                    self.add(rule.conclusion, rule.derive(*premises))


def common(*sets: Ids) -> Ids:
    return reduce(lambda found, other: found[within(found, other)], sets)


def swapped(edges: Ids) -> Ids:
    sources, targets = ends(edges)
    return paired(targets, sources)


def leading_to(edges: Ids, fillers: Ids, inverse: bool = False) -> Ids:
    """∃role.fillers, or ∃role⁻.fillers."""
    sources, targets = ends(edges)[:: -1 if inverse else 1]
    return sources[within(targets, fillers)]


def composed(first: Ids, second: Ids, name: str) -> Ids:
    """The edges that stand for a step along `first` and then one along `second`."""
    from scipy.sparse import csr_array

    if not len(first):
        return first
    size = 1 + max(int(side.max()) for edges in (first, second) for side in ends(edges))

    def matrix(edges: Ids) -> Any:
        sources, targets = ends(edges)
        cells = np.ones(len(edges), bool), targets, offsets_of(sources, size)
        return csr_array(cells, shape=(size, size))

    left, right = matrix(first), matrix(second)
    # A block of rows at a time, so that the limit is seen before memory runs out.
    products = np.append(0, np.cumsum(np.diff(right.indptr)[left.indices]))[left.indptr]
    cuts = np.flatnonzero(np.diff(products // _BLOCK_PRODUCTS)) + 1
    found, total = [], 0
    for start, end in pairwise([0, *cuts.tolist(), size]):
        block = (left[start:end] @ right).tocoo()
        found.append(paired(block.row + start, block.col))
        if (total := total + block.nnz) > MOST_EDGES:
            raise LimitError(
                f"inference gives {name} more than {MOST_EDGES:,} edges, which is the limit; "
                "leave it out with `exclude_roles`"
            )
    return np.sort(np.concatenate(found))
