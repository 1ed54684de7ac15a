"""The canonical order of concepts: by size, descending, and then by key.

The key is a linear hash of the narrower side of a concept: of its extent if the context has no more
objects than attributes, and else of its intent. The search can add it up item by item, and for up
to 32 items it is the bitset itself.
"""

from functools import lru_cache

import numpy as np

from fcakg.core import bits, parallel
from fcakg.core.bits import Bits, Ids
from fcakg.core.parallel import thread_count

_ODD = 0x9E3779B97F4A7C15
_PIECE = 16
#: Keys for one thread at a time; fewer do not repay starting it.
_UNIT = 1 << 18


def _multiplier(width: int) -> int:
    """For one word. Mixing spreads the top bits of long keys, which makes sorting them quick."""
    return 1 if width <= 32 else _ODD


@lru_cache(maxsize=32)
def _factors(words: int) -> Bits:
    """For several words, a factor for each 16 items, from SplitMix64."""
    mixed = np.arange(1, 4 * words + 1, dtype=np.uint64) * np.uint64(_ODD)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed | np.uint64(1)


def weights(width: int) -> Bits:
    """What each item adds to a key."""
    if width <= 64:
        return np.uint64(_multiplier(width)) << np.arange(width, dtype=np.uint64)
    shifts = np.arange(_PIECE, dtype=np.uint64)
    return np.asarray(_factors(bits.words(width))[:, None] << shifts).ravel()[:width]


def of(sets: Bits, width: int) -> Bits:
    """The key of each row.

    >>> of(bits.pack([[1, 0, 1]]), 3)
    array([5], dtype=uint64)
    """
    if width <= 64:
        return sets[:, 0] * np.uint64(_multiplier(width))
    pieces = np.ascontiguousarray(sets).view(np.uint16)
    return np.asarray(np.einsum("ij,j->i", pieces, _factors(sets.shape[1]), dtype=np.uint64))


def to_sets(keys: Bits, width: int) -> Bits:
    """The sets of up to 64 items that have these keys."""
    return keys[:, None] * np.uint64(pow(_multiplier(width), -1, 1 << 64))


def order(sizes: Ids, keys: Bits) -> Ids:
    """The permutation that puts concepts in canonical order.

    Sorting plain words is several times faster than argsort. So each concept becomes one word: the
    rank of its size, the top of its key, and its index.
    """
    if not len(sizes):
        return np.zeros(0, np.int64)
    largest, key_bits = int(sizes.max()), int(keys.max()).bit_length()
    index_bits = (len(keys) - 1).bit_length()
    kept_bits = min(key_bits, 64 - (largest - int(sizes.min())).bit_length() - index_bits)
    packed, result = np.empty(len(keys), np.uint64), np.empty(len(keys), np.int64)

    def pack(part: slice) -> None:
        words = (largest - sizes[part]).astype(np.uint64) << kept_bits
        words |= keys[part] >> key_bits - kept_bits
        packed[part] = words << index_bits | np.arange(*part.indices(len(keys)), dtype=np.uint64)

    def unpack(part: slice) -> None:
        result[part] = packed[part] & (1 << index_bits) - 1
        packed[part] >>= index_bits

    parallel.in_slices(pack, len(keys), _UNIT)
    _sort(packed)
    parallel.in_slices(unpack, len(keys), _UNIT)
    if kept_bits < key_bits:
        tied = np.concatenate([[False], packed[1:] == packed[:-1], [False]])
        places = np.flatnonzero(tied[1:] | tied[:-1])
        among = result[places]
        result[places] = among[np.lexsort((keys[among], packed[places]))]
    return result


def _sort(words: Bits) -> None:
    """Sort in place. Split at the median, the halves can be sorted side by side."""
    parts = [words]
    while len(parts) < thread_count() and len(parts[0]) > _UNIT:
        parallel.run(lambda part: part.partition(len(part) // 2), parts)
        parts = [half for part in parts for half in np.split(part, [len(part) // 2])]
    parallel.run(np.ndarray.sort, parts)
