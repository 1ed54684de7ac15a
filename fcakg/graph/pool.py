"""Millions of terms, interned and sorted in one buffer, with no Python object for any."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fcakg.core import spill
from fcakg.core.bits import Ids
from fcakg.errors import LimitError
from fcakg.graph import pool_kernel
from fcakg.graph.terms import Strings, Terms

#: The kernels read and write this far past a text.
SPARE = 8
#: Ids have 32 bits, and the readers of other sources need some too.
MOST_TERMS = 2_000_000_000


@dataclass(frozen=True, eq=False)
class Hashed(Strings):
    """Strings with their hashes, and `SPARE` bytes after their text."""

    hashes: NDArray[np.uint32]

    @classmethod
    def over(cls, text: NDArray[np.uint8], offsets: NDArray[np.int64]) -> Self:
        hashes = np.empty(len(offsets) - 1, np.uint32)
        pool_kernel.hash_all(text, offsets, hashes)
        return cls(text, offsets, hashes)

    @classmethod
    def copy_of(cls, strings: Strings) -> Self:
        return cls.over(np.pad(strings.text, (0, SPARE)), strings.offsets)


class TermPool:
    """Distinct terms, numbered as they come.

    >>> pool = TermPool()
    >>> pool.intern(Hashed.copy_of(Strings.of(["bee", "ant", "bee"]))).tolist()
    [0, 1, 0]
    >>> terms, ranks = pool.in_order()
    >>> list(terms), ranks.tolist()
    (['ant', 'bee'], [1, 0])
    """

    def __init__(self) -> None:
        self._count = 0
        self._text, self._offsets = np.zeros(SPARE, np.uint8), np.zeros(1, np.int64)
        self._slots = np.zeros(2, np.uint64)

    @property
    def terms(self) -> Strings:
        """The terms so far, by id."""
        return Strings(self._text[: self._offsets[self._count]], self._offsets[: self._count + 1])

    def intern(self, terms: Hashed) -> Ids:
        """The id of each term. New ones are added."""
        most, used = self._count + len(terms), int(self._offsets[self._count])
        if most > MOST_TERMS:
            raise LimitError(f"there are more than {MOST_TERMS:,} terms, which is the limit")
        self._text = _grown(self._text, used, used + int(terms.offsets[-1]) + SPARE)
        self._offsets = _grown(self._offsets, self._count + 1, most + 1)
        if 3 * most >= 2 * len(self._slots):
            slots = np.zeros(1 << (3 * most // 2).bit_length(), np.uint64)
            pool_kernel.rehash(self._slots, slots)
            self._slots = slots
        ids, self._count = self._ids(terms, True)
        return ids

    def find(self, terms: Hashed) -> Ids:
        """The id of each term, or -1. Threads may do this at the same time."""
        return self._ids(terms, False)[0]

    def _ids(self, terms: Hashed, adding: bool) -> tuple[Ids, int]:
        ids, own = np.empty(len(terms), np.int32), (self._slots, self._text, self._offsets)
        given = terms.text, terms.offsets, terms.hashes
        return ids, pool_kernel.intern(*given, ids, *own, self._count, adding)

    def in_order(self) -> tuple[Terms, Ids]:
        """The sorted terms, and the rank of each id. This is the last that a pool does."""
        del self._slots
        count, size = self._count, int(self._offsets[self._count])
        order = np.arange(count, dtype=np.int32)
        pool_kernel.sort(self._text, self._offsets, order, spill.empty(count, np.uint64))
        text, offsets = spill.empty(size + SPARE, np.uint8), spill.empty(count + 1, np.int64)
        pool_kernel.gather(self._text, self._offsets, order, text, offsets)
        del self._text, self._offsets
        ranks = np.empty(count, np.int32)
        ranks[order] = np.arange(count, dtype=np.int32)
        return Terms(text[:size], offsets), ranks


def _grown(array: spill.Array, used: int, needed: int) -> spill.Array:
    if needed <= len(array):
        return array
    larger = spill.empty(2 * needed, array.dtype)
    larger[:used] = array[:used]
    return larger
