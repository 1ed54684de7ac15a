"""Inclusion among the sets of a family: subsets, supersets and the cover relation."""

from collections.abc import Callable, Iterable

import numpy as np

from fcakg.core import parallel, progress
from fcakg.core.bits import Bits, Ids

#: Up to this many sets, NumPy finds all covers sooner than a kernel can be loaded.
_FEW = 300
_UNIT_SETS = 4096
_CACHED_WORDS = 1 << 14

Comparison = Callable[[Bits, Bits, Ids | None], Ids]


def supersets(sets: Bits, row: Bits, among: Ids | None = None) -> Ids:
    """The positions of the sets that contain `row`.

    >>> from fcakg.core import bits
    >>> supersets(bits.pack([[1, 1], [0, 1], [1, 0]]), bits.pack([1, 0]))
    array([0, 2])
    """
    return _agreeing(sets, row, row, among)


def subsets(sets: Bits, row: Bits, among: Ids | None = None) -> Ids:
    """The positions of the sets that `row` contains."""
    return _agreeing(sets, ~row, np.zeros_like(row), among)


def nearest(sets: Bits, candidates: Ids, beyond: Comparison) -> Ids:
    """The candidates, given nearest first, that do not lie `beyond` another one."""
    found = []
    while len(candidates):
        found.append(candidates[0])
        hidden = beyond(sets, sets[candidates[0]], candidates)
        candidates = candidates[~np.isin(candidates, hidden, kind="table")]
    return np.sort(np.array(found, np.int64))


def covers(sets: Bits) -> Ids:
    """The pairs (subset, superset) of distinct sets with no third one between them.

    >>> from fcakg.core import bits
    >>> covers(bits.pack([[1, 1], [0, 1], [0, 0]]))
    array([[1, 0],
           [2, 1]])
    """
    if len(sets) <= _FEW:
        inside = np.zeros((len(sets), len(sets)), np.float32)
        for position, row in enumerate(sets):
            inside[position, supersets(sets, row)] = 1
        # Only the two ends lie between the sets of a cover.
        return np.argwhere(inside @ inside == 2)
    from fcakg.fca import cover_kernel

    order = np.argsort(sets[:, 0]) if sets.shape[1] == 1 else np.lexsort(sets.T)
    index = cover_kernel.index_of(sets[order])
    units = [range(i, min(i + _UNIT_SETS, len(sets))) for i in range(0, len(sets), _UNIT_SETS)]
    order, parts = order.astype(np.int32), []
    with progress.task("Cover edges of concepts", len(sets)) as task:
        for pairs in parallel.each(cover_kernel.covers_of, index, units):
            parts.append(order[pairs])
            task.done = min(task.done + _UNIT_SETS, len(sets))
    return np.concatenate(parts)


def minimal(sets: Iterable[int]) -> list[int]:
    """The sets, written as Python integers, that contain no other; smallest first.

    >>> minimal([0b110, 0b111, 0b010, 0b101])
    [2, 5]
    """
    kept: list[int] = []
    for candidate in sorted(sorted(set(sets)), key=int.bit_count):
        if all(other & candidate != other for other in kept):
            kept.append(candidate)
    return kept


def _agreeing(sets: Bits, mask: Bits, wanted: Bits, among: Ids | None) -> Ids:
    """The sets with the `wanted` bits under the mask. Each word is tried on those still left."""
    words = np.flatnonzero(mask)
    if among is None and len(sets) > _CACHED_WORDS and len(words):
        word, words = words[0], words[1:]
        among = np.flatnonzero(sets[:, word] & mask[word] == wanted[word])
    left = np.arange(len(sets)) if among is None else among
    while len(words) and len(left):
        some, words = np.split(words, [1 + _CACHED_WORDS // len(left)])
        left = left[(sets[left[:, None], some] & mask[some] == wanted[some]).all(axis=1)]
    return left
