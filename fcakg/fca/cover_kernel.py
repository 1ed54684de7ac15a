"""The covers of each set in a family, from an index of which sets hold each item.

The sets are sorted as numbers, so each comes after its subsets. Invariant: going up from a set, the
next superset that contains none of the covers found so far is a cover.

Neighbours in that order share their high items. So the index also says, for each block of 64 sets,
whether any and whether all of them hold an item, and most blocks are passed over unread.
"""

from typing import NamedTuple

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.core.jit import ALL, ONE, bare_kernel, lowest_bit, signed, step, unsigned


class Holders(NamedTuple):
    """`holders[item]` has a bit for each set, `in_any[item]` and `in_all[item]` for each block.

    A block is 64 sets in a row.
    """

    sets: Bits
    holders: Bits
    in_any: Bits
    in_all: Bits


def index_of(sets: Bits) -> Holders:
    """The index of sets that are in ascending order."""
    holders = np.ascontiguousarray(bits.transpose(sets, 64 * sets.shape[1]))
    return Holders(sets, holders, bits.pack(holders != 0), bits.pack(holders == ALL))


def covers_of(index: Holders, span: range) -> Ids:
    """The pairs (set, cover) for the sets in `span`."""
    room, count = 16 * len(span) + 4 * len(index.holders), -1
    while count < 0:
        pairs = np.empty((room, 2), np.int64)
        items, starts = np.empty((2, room), np.int64)
        count = _covers(index, span.start, span.stop, pairs, items, starts)
        room *= 4
    return pairs[:count]


@step
def _having(
    table: Bits, word: int, items: Ids, first: int, last: int, among: np.uint64
) -> np.uint64:
    """Those bits that one word of the table has for all of `items[first:last]`."""
    while among and last > first:
        last -= 1
        among &= table[unsigned(items[unsigned(last)]), unsigned(word)]
    return among


@step
def _list(larger: Bits, smaller: Bits, mask: np.uint64, items: Ids, place: int) -> int:
    """Write the items of one set that the masked other lacks; returns where they end."""
    for word in range(len(larger)):
        added = larger[word] & ~(smaller[word] & mask)
        while added:
            items[place] = 64 * word + lowest_bit(added)
            added &= added - ONE
            place += 1
    return place


@bare_kernel
def _covers(index: Holders, first: int, last: int, pairs: Ids, items: Ids, starts: Ids) -> int:
    """Fill `pairs` and return their number, or -1 if there is too little room.

    `items` lists the set's own items, and from `starts[k]` on those that its cover k adds.
    """
    sets, holders, in_any, in_all = index
    count = 0
    for own in range(first, last):
        size = starts[0] = _list(sets[own], sets[own], unsigned(0), items, signed(0))
        found, zero = 0, signed(0)
        for group in range(own >> 12, in_any.shape[1]):
            blocks = ALL << unsigned(max(0, (own >> 6) - 64 * group))
            blocks &= ALL >> unsigned(max(0, 64 * group + 64 - holders.shape[1]))
            blocks, applied = _having(in_any, group, items, zero, size, blocks), 0
            while blocks:
                if applied < found:
                    begin, end = starts[applied], starts[applied + 1]
                    blocks ^= _having(in_all, group, items, begin, end, blocks)
                    applied += 1
                    continue
                block = 64 * group + lowest_bit(blocks)
                blocks &= blocks - ONE
                above = ALL >> unsigned(max(0, 64 * block + 64 - len(sets)))
                if block == own >> 6:
                    above &= ALL << unsigned(own & 63) << ONE
                above, cover = _having(holders, block, items, zero, size, above), 0
                while above:
                    if cover == found:
                        if count + 2 > len(pairs) or starts[found] + len(holders) > len(items):
                            return -1
                        other = 64 * block + lowest_bit(above)
                        pairs[count, 0], pairs[count, 1] = own, other
                        starts[found + 1] = _list(sets[other], sets[own], ALL, items, starts[found])
                        count, found = count + 1, found + 1
                    above ^= _having(holders, block, items, starts[cover], starts[cover + 1], above)
                    cover += 1
    return count
