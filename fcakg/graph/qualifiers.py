"""Statements about statements, such as Wikidata's qualifiers."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fcakg.graph.terms import Terms


class Qualified(NamedTuple):
    """One qualifier of one statement, as interned terms."""

    subject: str
    predicate: str
    object: str
    qualifier: str
    value: str


@dataclass(frozen=True, eq=False)
class Qualifiers:
    """Distinct, sorted rows with the five columns of `Qualified`, as ids in `terms`.

    They have terms of their own, because a qualifier is no role and its value no entity, and
    because type and subclass statements have qualifiers too.
    """

    terms: Terms
    rows: NDArray[np.int32]

    @classmethod
    def none(cls) -> Self:
        return cls(Terms.of([]), np.zeros((0, 5), np.int32))

    def __len__(self) -> int:
        return len(self.rows)

    def of(self, *statement: str) -> list[Qualified]:
        """The qualifiers of the statements that start with a subject, predicate and object.

        Give all three, or fewer for more statements, or none for all.
        """
        rows = self.rows
        for column, term in enumerate(statement):
            index = self.terms.find(term)
            if index is None:
                return []
            keys = rows[:, column]
            rows = rows[bisect_left(keys, index) : bisect_right(keys, index)]
        return [Qualified(*self.terms.take(row)) for row in rows]
