"""Features: expressions known by their columns, and spelled out only when one is used."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from fcakg.bits import Bits, Ids
from fcakg.el.tree import Tree
from fcakg.learning.evidence import Floats
from fcakg.learning.sample import fingerprints

Speller = Callable[[int], Tree]


@dataclass(frozen=True, eq=False)
class Features:
    """Feature i has the column `rows[i]`, and its tree is `speller(keys[i])`."""

    rows: Bits
    prices: Floats
    #: The same number for the thresholds on one side of one path, and otherwise 0.
    families: Ids
    keys: Ids
    speller: Speller

    @classmethod
    def of(
        cls, rows: Bits, prices: Any, speller: Speller, families: Ids | None = None
    ) -> "Features":
        families = np.zeros(len(rows), np.int64) if families is None else families
        return cls(rows, np.asarray(prices, np.float32), families, np.arange(len(rows)), speller)

    def __len__(self) -> int:
        return len(self.keys)

    def tree(self, index: int) -> Tree:
        return self.speller(int(self.keys[index]))

    def take(self, kept: Ids) -> "Features":
        rows = self.rows.take(kept, axis=0)
        return Features(rows, self.prices[kept], self.families[kept], self.keys[kept], self.speller)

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
    order = np.argsort(keys)
    return np.sort(np.minimum.reduceat(order, run_starts(keys[order])))


def least(scores: Any, count: int) -> Ids:
    """The positions of the lowest finite scores, in order; on a tie, the earlier first."""
    limit = np.partition(scores, count)[count] if count < len(scores) else np.inf
    near = np.flatnonzero(scores <= limit if limit < np.inf else scores < limit)
    return near[np.argsort(scores[near], kind="stable")[:count]]
