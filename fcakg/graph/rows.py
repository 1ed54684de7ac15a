"""Statements that are no edges, such as qualifiers and axioms, with terms of their own."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids
from fcakg.graph.adjacency import sorted_rows
from fcakg.graph.terms import Terms


@dataclass(frozen=True, eq=False)
class TermRows:
    """Distinct, sorted rows of ids in `terms`.

    >>> rows = TermRows.of([("b", "r", "c"), ("a", "r", "b"), ("a", "s", "c")], 3)
    >>> rows.starting_with("a", "s"), rows.pairs("r")
    ([['a', 's', 'c']], [('a', 'b'), ('b', 'c')])
    """

    terms: Terms
    rows: NDArray[np.int32]

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], width: int) -> Self:
        ranks = {term: rank for rank, term in enumerate(sorted(set(chain.from_iterable(rows))))}
        ids = np.fromiter(map(ranks.__getitem__, chain.from_iterable(rows)), np.int32)
        return cls.numbered(Terms.of(ranks), ids.reshape(-1, width))

    @classmethod
    def numbered(cls, terms: Terms, rows: Ids) -> Self:
        """From rows of ids in any order."""
        return cls(terms, sorted_rows(rows).astype(np.int32, copy=False))

    def __len__(self) -> int:
        return len(self.rows)

    def starting_with(self, *terms: str) -> list[list[str]]:
        """The rows whose first columns hold these terms."""
        rows = self.rows
        for column, term in enumerate(terms):
            index = self.terms.find(term)
            if index is None:
                return []
            keys = rows[:, column]
            rows = rows[bisect_left(keys, index) : bisect_right(keys, index)]
        return [self.terms.take(row) for row in rows]

    def pairs(self, middle: str) -> list[tuple[str, str]]:
        """The first and last terms of the rows that have this one second."""
        rows = self.rows[self.rows[:, 1] == self.terms.find(middle)]
        return list(zip(self.terms.take(rows[:, 0]), self.terms.take(rows[:, -1]), strict=True))
