"""Concepts in arrays, in the two forms that they come in: listed extents, and a search's chains."""

from dataclasses import dataclass, replace

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.errors import LimitError
from fcakg.fca import keys, order
from fcakg.fca.chains import Chains
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.enumeration import ARRAY_BYTES

Choice = Ids | slice
_CACHED_WORDS = 1 << 20


@dataclass(frozen=True)
class Listed:
    """Concepts given by their extents. If `by_intent`, their keys and order come from intents."""

    table: CrossTable
    rows: Bits
    sizes: Ids
    keys: Bits
    by_intent: bool

    @classmethod
    def of(cls, table: CrossTable, extents: Bits, *, by_intent: bool = False) -> "Listed":
        """These extents, in the order given."""
        marks = intents_of(table, extents) if by_intent else extents
        width = len(table.attributes if by_intent else table.objects)
        return cls(table, extents, bits.count(extents), keys.of(marks, width), by_intent)

    def take(self, chosen: Choice) -> "Listed":
        """Some of the concepts."""
        rows, sizes, keys = self.rows[chosen], self.sizes[chosen], self.keys[chosen]
        return Listed(self.table, rows, sizes, keys, self.by_intent)

    def extents(self) -> Bits:
        """A row of objects for each concept."""
        return self.rows.copy()

    def intents(self) -> Bits:
        """A row of attributes for each concept."""
        return intents_of(self.table, self.rows)


@dataclass(frozen=True)
class Searched:
    """Concepts as the search found them, along the objects if `transposed`."""

    table: CrossTable
    chains: Chains
    transposed: bool
    #: The keys, where the search went along the wider side and so has other ones.
    narrow_keys: Bits | None = None

    def keyed(self) -> "Searched":
        """The same concepts, with the keys of the canonical order."""
        if self.transposed or self.by_intent:
            return self
        height = len(self.table.objects)
        step = 1 + _CACHED_WORDS // bits.words(height)
        parts = (self.take(slice(i, i + step)) for i in range(0, len(self.chains), step))
        narrow_keys = np.concatenate([keys.of(part.extents(), height) for part in parts])
        return replace(self, narrow_keys=narrow_keys)

    @property
    def by_intent(self) -> bool:
        """Whether keys and order come from intents."""
        return narrow_intents(self.table)

    @property
    def sizes(self) -> Ids:
        """The number of objects of each concept."""
        return self.chains.sizes

    @property
    def keys(self) -> Bits:
        """The key of each concept."""
        return self.chains.keys if self.narrow_keys is None else self.narrow_keys

    def take(self, chosen: Choice) -> "Searched":
        """Some of the concepts."""
        narrow_keys = None if self.narrow_keys is None else self.narrow_keys[chosen]
        return Searched(self.table, self.chains.take(chosen), self.transposed, narrow_keys)

    def extents(self) -> Bits:
        """A row of objects for each concept."""
        height = check_room(len(self.chains), len(self.table.objects), "extents")
        if self.transposed:
            return self.chains.item_sets(height)
        return self.chains.row_sets(self.table.columns, height)

    def intents(self) -> Bits:
        """A row of attributes for each concept."""
        width = check_room(len(self.chains), len(self.table.attributes), "intents")
        if self.transposed:
            return self.chains.row_sets(self.table.rows, width)
        return self.chains.item_sets(width)


Family = Listed | Searched


def narrow_intents(table: CrossTable) -> bool:
    """Whether intents are the narrower side, by which a context's concepts are ordered."""
    return len(table.objects) > len(table.attributes)


def intents_of(table: CrossTable, extents: Bits) -> Bits:
    """What the objects of each extent have in common."""
    width = check_room(len(extents), len(table.attributes), "intents")
    if extents.size * width <= _CACHED_WORDS >> 3:
        return bits.pack(~(extents[:, None] & ~table.columns).any(axis=2))
    intents = np.empty((len(extents), bits.words(width)), np.uint64)
    for position, extent in enumerate(extents):
        intents[position] = bits.from_ids(order.supersets(table.columns, extent), width)
    return intents


def check_room(count: int, width: int, what: str) -> int:
    """The width, if that many rows of it may be put in one array."""
    size = 8 * count * bits.words(width)
    if size > ARRAY_BYTES:
        raise LimitError(
            f"the {what} of {count:,} concepts would take {size / 2**30:.1f} GiB, and the limit is "
            f"{ARRAY_BYTES >> 30} GiB; ask for some of them at a time, or raise `min_size`"
        )
    return width
