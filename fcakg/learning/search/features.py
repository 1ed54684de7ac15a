"""Features: expressions known by their columns, and spelled out only when one is used."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from fcakg.core.bits import Bits, Ids
from fcakg.el import build
from fcakg.el.tree import Tree
from fcakg.learning.search.evidence import Floats
from fcakg.learning.search.sample import fingerprints

#: A score from which `least` takes nothing.
BARRED = 1e30

Speller = Callable[[int], Tree]


@dataclass(frozen=True, eq=False)
class Features:
    """Feature i has the column `rows[i]`, and its tree is `speller(keys[i])`."""

    rows: Bits
    prices: Floats
    #: How many ⊓ and ⊔ each has.
    joins: Floats
    #: The same number for the thresholds on one side of one path, and otherwise 0.
    families: Ids
    keys: Ids
    speller: Speller

    @classmethod
    def of(
        cls, rows: Bits, prices: Any, joins: Any, speller: Speller, families: Ids | None = None
    ) -> "Features":
        families = np.zeros(len(rows), np.int64) if families is None else families
        prices, joins = np.asarray(prices, np.float32), np.asarray(joins, np.float32)
        return cls(rows, prices, joins, families, np.arange(len(rows)), speller)

    def __len__(self) -> int:
        return len(self.keys)

    def tree(self, index: int) -> Tree:
        return self.speller(int(self.keys[index]))

    def take(self, kept: Ids) -> "Features":
        arrays: list[Any] = [self.rows, self.prices, self.joins, self.families, self.keys]
        rows, prices, joins, families, keys = (array.take(kept, axis=0) for array in arrays)
        return Features(rows, prices, joins, families, keys, self.speller)

    def negated(self, everyone: Bits, price: float) -> "Features":
        """The complement of each feature, for this much more."""

        def speller(index: int) -> Tree:
            return build.negation(self.tree(index))

        rows = self.rows ^ everyone
        return Features.of(rows, self.prices + price, self.joins, speller, -self.families)

    def distinct(self) -> "Features":
        """Of each set of equal columns the cheapest, in order of price."""
        order = np.argsort(self.prices, kind="stable")
        return self.take(order[firsts(fingerprints(self.rows)[order])])


def joined(parts: Sequence[Features]) -> Features:
    """All the features, one part after the other."""
    starts = [0, *accumulate(map(len, parts))]
    sources = [(part.speller, part.keys) for part in parts]

    def speller(key: int) -> Tree:
        which = bisect_right(starts, key) - 1
        spell, keys = sources[which]
        return spell(int(keys[key - starts[which]]))

    return Features.of(
        np.concatenate([part.rows for part in parts]),
        np.concatenate([part.prices for part in parts]),
        np.concatenate([part.joins for part in parts]),
        speller,
        np.concatenate([part.families for part in parts]),
    )


def run_starts(keys: Any) -> Ids:
    """Where each run of equal keys starts."""
    fresh = np.ones(len(keys), bool)
    fresh[1:] = keys[1:] != keys[:-1]
    return np.flatnonzero(fresh)


def firsts(keys: Any) -> Ids:
    """Where each distinct key first stands, ascending.

    >>> firsts(np.array([7, 3, 7, 1])).tolist()
    [0, 1, 3]
    """
    # `np.unique` would use a stable sort, which is several times slower on hashes.
    order = np.argsort(keys)
    return np.sort(np.minimum.reduceat(order, run_starts(keys[order])))


def least(scores: Any, count: int) -> Ids:
    """The positions of the lowest scores, in order; on a tie, the earlier first."""
    limit = np.partition(scores, count)[count] if count < len(scores) else BARRED
    near = np.flatnonzero(scores <= min(limit, BARRED / 2))
    return near[np.argsort(scores[near], kind="stable")[:count]]
