"""The canonical order of concepts: by size, descending, and then by key.

The key is a linear hash of the narrower side of a concept: of its extent if the context has no more
objects than attributes, and else of its intent. The search can add it up item by item, and for up
to 64 items it is the bitset itself.
"""

from functools import lru_cache

import numpy as np

from fcakg import bits
from fcakg.bits import Bits, Ids

_PIECE = 16


@lru_cache(maxsize=32)
def _factors(words: int) -> Bits:
    """A factor for each 16 items, from SplitMix64. The first four leave one word as it is."""
    mixed = np.arange(4 * words, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    mixed |= np.uint64(1)
    mixed[:4] = 1, 1 << 16, 1 << 32, 1 << 48
    return mixed


def weights(width: int) -> Bits:
    """What each item adds to a key."""
    shifts = np.arange(_PIECE, dtype=np.uint64)
    return np.asarray(_factors(bits.words(width))[:, None] << shifts).ravel()[:width]


def of(sets: Bits) -> Bits:
    """The key of each row.

    >>> of(bits.pack([[1, 0, 1]]))
    array([5], dtype=uint64)
    """
    if sets.shape[1] == 1:
        return sets[:, 0]
    pieces = np.ascontiguousarray(sets).view(np.uint16)
    return np.asarray(np.einsum("ij,j->i", pieces, _factors(sets.shape[1]), dtype=np.uint64))


def order(sizes: Ids, keys: Bits) -> Ids:
    """The permutation that puts concepts in canonical order."""
    if not len(sizes):
        return np.zeros(0, np.int64)
    ranks = (sizes.max() - sizes).astype(np.uint64)
    rank_bits, key_bits = int(ranks.max()).bit_length(), int(keys.max()).bit_length()
    index_bits = (len(keys) - 1).bit_length()
    # Sorting plain words is several times faster than argsort. Each holds a rank, the top of a key
    # and an index; the few concepts that tie on the first two are then put right.
    kept_bits = min(key_bits, 64 - rank_bits - index_bits)
    packed = ranks << np.uint64(kept_bits)
    packed |= keys >> np.uint64(key_bits - kept_bits)
    packed <<= np.uint64(index_bits)
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    result: Ids = (packed & np.uint64((1 << index_bits) - 1)).view(np.int64)
    if kept_bits < key_bits:
        packed >>= np.uint64(index_bits)
        same = np.flatnonzero(packed[1:] == packed[:-1])
        tied = np.zeros(len(keys), bool)
        tied[same] = tied[same + 1] = True
        among = result[tied]
        among = among[np.argsort(keys[among])]
        narrow = np.min_scalar_type(1 << rank_bits)
        result[tied] = among[np.argsort(ranks[among].astype(narrow), kind="stable")]
    return result
