"""A cross table in the form that the search reads.

Where many rows are equal, each kind is kept once for every power of two in its number: 5 equal rows
become one of weight 1 and one of weight 4. The rows of one weight, a *plane*, fill whole words, so
a count is still a sum of popcounts, each shifted as its word says.
"""

from dataclasses import dataclass

import numpy as np

from fcakg.core import bits, parallel
from fcakg.core.bits import Bits, Ids
from fcakg.fca import keys
from fcakg.fca.chains import writable
from fcakg.fca.search.state import Matrix
from fcakg.fca.set_kernels import list_items, set_columns

_UNIT_WORDS = 1 << 18
_UNIT_ITEMS = 1 << 18
_FEWEST_TO_MERGE = 1024


@dataclass(frozen=True)
class SearchTable:
    """`height` rows of `width` items; if `transposed`, the items are the objects."""

    height: int
    width: int
    transposed: bool
    #: The rows with each item, and with all items.
    supports: Ids
    full_rows: int
    #: Items with no more rows than this have no column.
    negligible: int
    matrix: Matrix
    #: For each word of a column: the rows that exist, and the logarithm of their weight.
    extent: Bits
    shifts: Bits

    @classmethod
    def of(
        cls, rows: Bits, width: int, *, transposed: bool = False, negligible: int = 0
    ) -> "SearchTable":
        """The table with these packed rows."""
        height = len(rows)
        items, lengths, hashes, supports = _listed(rows, width)
        full_rows = int(np.count_nonzero(lengths == width))
        extent, shifts, planes = bits.full(height), np.zeros(bits.words(height), np.uint64), 1
        if merged := _merged(rows, hashes):
            rows, extent, shifts = merged
            items, lengths, _, _ = _listed(rows, width)
            planes = len(np.unique(shifts))
        starts = np.concatenate([[0], lengths.cumsum()])
        kept = np.flatnonzero(supports > negligible)
        offsets = np.full(width, -1)
        offsets[kept] = len(extent) * np.arange(len(kept))
        columns = np.zeros(len(extent) * len(kept), np.uint64)
        # Bands of rows share no word of a column, so threads can fill them side by side.
        parallel.in_slices(
            lambda band: set_columns(starts, items, offsets, band.start, band.stop, columns),
            len(rows),
            64 * (1 + _UNIT_ITEMS * len(extent) // (len(items) + 1)),
        )
        entries = np.sort(supports[kept] << 32 | kept)
        row_cost = 8 + 2 * len(items) // max(1, len(rows))
        matrix = Matrix(
            columns, offsets, entries, starts, items, keys.weights(width), row_cost, planes
        )
        return cls(
            height, width, transposed, supports, full_rows, negligible, matrix, extent, shifts
        )


def _listed(rows: Bits, width: int) -> tuple[Ids, Ids, Bits, Ids]:
    """The items of all rows end to end, the length and a hash of each row, and each item's rows."""
    lengths, hashes = np.empty(len(rows), np.int64), np.empty(len(rows), np.uint64)

    def list_band(_: None, band: slice) -> tuple[Ids, Ids]:
        some, counts = writable(rows[band]), np.zeros(width, np.int64)
        items = np.empty(len(some) * width, np.int32)
        count = list_items(some, items, lengths[band], hashes[band], counts)
        return items[:count].copy(), counts

    step = 1 + _UNIT_WORDS // rows.shape[1]
    bands = [slice(first, first + step) for first in range(0, len(rows), step)]
    parts, supports = [np.zeros(0, np.int32)], np.zeros(width, np.int64)
    for items, counts in parallel.each(list_band, None, bands):
        parts.append(items)
        supports += counts
    return np.concatenate(parts), lengths, hashes, supports


def _merged(rows: Bits, hashes: Bits) -> tuple[Bits, Bits, Bits] | None:
    """The rows in planes, with their extent and shifts, unless that saves too little."""
    if len(rows) < _FEWEST_TO_MERGE or 2 * np.count_nonzero(np.diff(np.sort(hashes))) > len(rows):
        return None
    # Rows of one kind become neighbours. Comparing them makes a clash of hashes harmless.
    rows = rows[np.argsort(hashes)]
    firsts = np.flatnonzero(np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)]))
    numbers = np.diff(firsts, append=len(rows))
    planes = [firsts[numbers >> shift & 1 == 1] for shift in range(int(numbers.max()).bit_length())]
    chosen = np.concatenate([np.pad(p, (0, -len(p) % 64), constant_values=-1) for p in planes])
    if 2 * len(chosen) > len(rows):
        return None
    shifts = np.repeat(np.arange(len(planes), dtype=np.uint64), [-(-len(p) // 64) for p in planes])
    return rows[chosen] * (chosen >= 0)[:, None], bits.pack(chosen >= 0), shifts
