"""The Luxenburger base (1991): a rule for each cover edge of the iceberg lattice.

With the canonical base, it determines the support and confidence of every rule that reaches the
thresholds: a rule's confidence is the product of those along a path.

>>> from fcakg import Context
>>> print(Context.from_dict({"a": "x", "b": ["x", "y"], "c": ["x", "y"], "d": []}).associations())
∅ → x  [3, 75%, lift 1.00]
x → y  [2, 67%, lift 1.33]
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from fcakg.core.bits import Bits, Ids
from fcakg.errors import InputError, whole_number
from fcakg.fca.rules import RuleListing, arrow, brief_sides

if TYPE_CHECKING:
    from fcakg.fca.context import Context
    from fcakg.fca.lattice import Lattice

_BATCH = 4096
_REMEMBERED = 1 << 16


@dataclass(frozen=True)
class Association:
    """`support` objects have both sides: the share `confidence` of those with the premise.

    `lift` is how many times more common the conclusion is among those than among all objects.
    """

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    support: int
    confidence: float
    lift: float

    def __str__(self) -> str:
        # A rule with exceptions must not read as 100%.
        share = f"{self.confidence:.0%}" if self.confidence < 0.995 else ">99%"
        figures = f"{self.support:,}, {share}, lift {self.lift:.2f}"
        return f"{arrow(self.premise, self.conclusion)}  [{figures}]"


@dataclass(frozen=True, eq=False, repr=False)
class Associations(RuleListing[Association]):
    """Rules as (parent, child) edges of a lattice, the most confident first."""

    lattice: "Lattice"
    edges: Ids

    _kind = Association

    def __len__(self) -> int:
        return len(self.edges)

    @cached_property
    def _intents(self) -> Bits:
        return self.lattice.intents()

    def _readable(self) -> Iterator[Association]:
        attributes = self.lattice._table.attribute_names
        for rule, edge in zip(self, self.edges, strict=True):
            premise, both = self._intents[edge]
            given, then = brief_sides(attributes, premise, both & ~premise)
            yield replace(rule, premise=given, conclusion=then)

    def _items(self, positions: range) -> Iterator[Association]:
        return self._rules(self.edges[np.asarray(positions, np.int64)])

    def _item(self, position: int) -> Association:
        return next(self._rules(self.edges[position, None]))

    def _rules(self, edges: Ids) -> Iterator[Association]:
        context, intents, sizes = self.lattice._table, self._intents, self.lattice.sizes

        # Many rules have the same premise, and very many the same conclusion.
        @lru_cache(_REMEMBERED)
        def premise(parent: int) -> tuple[str, ...]:
            return context.attribute_names.unpack(intents[parent])

        @lru_cache(_REMEMBERED)
        def conclusion(packed: bytes) -> tuple[tuple[str, ...], float]:
            added = np.frombuffer(packed, np.uint64)
            share = int(context.supports(added[None])[0]) / len(context.objects)
            return context.attribute_names.unpack(added), share

        for start in range(0, len(edges), _BATCH):
            parents, children = edges[start : start + _BATCH].T
            figures = sizes[children].tolist(), (sizes[children] / sizes[parents]).tolist()
            rows = zip(
                parents.tolist(), intents[children] & ~intents[parents], *figures, strict=True
            )
            for parent, added, support, confidence in rows:
                names, share = conclusion(added.tobytes())
                yield Association(premise(parent), names, support, confidence, confidence / share)


def mine(context: "Context", min_support: int, min_confidence: float) -> Associations:
    """The base that `Context.associations` describes."""
    if not isinstance(min_confidence, Real) or not 0 <= float(min_confidence) <= 1:
        raise InputError(f"min_confidence must be from 0 to 1, not {min_confidence!r}")
    lattice = context.lattice(min_size=whole_number("min_support", min_support, 1))
    reach, support = lattice.sizes[lattice.edges].T
    confidence = support / reach
    kept = np.flatnonzero(confidence >= min_confidence)
    return Associations(
        lattice, lattice.edges[kept[np.lexsort((-support[kept], -confidence[kept]))]]
    )
