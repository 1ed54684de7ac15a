"""Places in expressions where a conjunct may be added.

For each node that can stand at such a *site*, its *reach* is the column of the examples that then
satisfy the expression. The column of the expression with a class added is the union of the reach of
that class's nodes, so one pass over the sites of a depth evaluates every refinement at once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fcakg.core.bits import Bits, Ids
from fcakg.el.tree import Tree
from fcakg.learning.search.evidence import Floats
from fcakg.learning.search.features import Features, Speller, run_starts

_WORDS_AT_ONCE = 1 << 21


@dataclass(frozen=True, eq=False)
class Frontier:
    """Some sites, as entries (site, node, reach) sorted by site. Every site has an entry."""

    sites: Ids
    nodes: Ids
    reach: Bits
    #: For each site: the price and the joins of what surrounds it, its role depth, and the step
    #: that led there.
    prices: Floats
    joins: Ids
    depths: Ids
    steps: Ids
    #: The whole expression, with a conjunct added at a site.
    place: Callable[[int, Tree], Tree]

    def features(
        self, sites: Ids, rows: Bits, prices: Any, end: Speller, families: Ids | None = None
    ) -> Features:
        """Feature i has `end(i)` at `sites[i]`, for `prices[i]` on top."""
        place, whole = self.place, self.prices[sites] + prices
        return Features.of(
            rows, whole, self.joins[sites], lambda i: place(sites[i], end(i)), families
        )


def unions(keys: Ids, reach: Bits, entries: Ids) -> tuple[Ids, Bits]:
    """The distinct keys, ascending, and for each the union of the reach of its entries."""
    order = np.argsort(keys)
    keys, entries = keys[order], entries[order]
    starts = run_starts(keys)
    rows = np.empty((len(starts), reach.shape[1]), np.uint64)
    band = max(1, _WORDS_AT_ONCE // max(1, len(keys)))
    for first in range(0, reach.shape[1], band):
        words = reach[:, first : first + band].take(entries, axis=0)
        rows[:, first : first + band] = np.bitwise_or.reduceat(words, starts, axis=0)
    return keys[starts], rows
