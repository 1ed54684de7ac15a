"""The extents with the greatest sum of weights: the very best, or a varied few.

With each object's distance from the mean of the target as its weight, an extent's sum over the
number of all objects is its weighted relative accuracy.
"""

import heapq
import math
from typing import Any, NamedTuple

import numpy as np

from fcakg.core import bits, progress
from fcakg.core.bits import Bits, Ids
from fcakg.core.budget import Meter
from fcakg.fca.chains import writable
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.order import minimal
from fcakg.fca.subgroups.kernel import Best, Descent, Weighted, descend, tally
from fcakg.fca.targets import Values

_BEAM = 10
_SLICE = 20_000_000
#: A sum below this share of all positive weight is rounding.
_ROUNDING = 1e-9


class _Weighed(NamedTuple):
    total: float
    extent: Bits


def best_extents(
    table: CrossTable, weights: Values, k: int, meter: Meter
) -> tuple[list[Bits], bool]:
    """The k heaviest extents of positive weight, and whether the meter allowed to prove that."""
    least = _ROUNDING * weights[weights > 0].sum()
    found = _beam(table, weights, 0)
    threshold = max(least, found[k - 1].total if len(found) >= k else 0)
    relevant, exact = _relevant(table, weights, k, threshold, meter)

    # An extent that is not relevant lies above one that is, with nothing lighter in between.
    waiting: list[tuple[float, int, bytes]] = []
    seen: set[bytes] = set()

    def offer(extent: Bits) -> None:
        if (key := extent.tobytes()) not in seen:
            seen.add(key)
            members = bits.ids(extent)
            heapq.heappush(waiting, (-weights[members].sum(), -len(members), key))

    for extent in [*relevant, *(one.extent for one in found[:k])]:
        offer(extent)
    chosen: list[Bits] = []
    while waiting and len(chosen) < k and -waiting[0][0] > least:
        chosen.append(np.frombuffer(heapq.heappop(waiting)[2], np.uint64))
        for extent in _upper_neighbours(table, chosen[-1]):
            offer(extent)
    return chosen, exact


def varied_extents(table: CrossTable, weights: Values, k: int) -> list[Bits]:
    """Up to k extents, each the heaviest once what the earlier ones explain is taken away.

    An attribute is used only if it splits better than the luckiest of as many random ones would.
    """
    luck = math.sqrt(2 * math.log(max(2, len(table.attributes))))
    left, chosen = weights.copy(), dict[bytes, Bits]()

    def stands_out(extent: Bits) -> bool:
        members = weights[bits.ids(extent)]
        return bool(members.sum() > luck * weights.std() * _spread(len(members), len(weights)))

    while len(chosen) < k and left.std() > _ROUNDING * weights.std():
        found = _beam(table, left, luck * left.std())
        new = (one.extent for one in found if one.extent.tobytes() not in chosen)
        extent = next(filter(stands_out, new), None)
        if extent is None:
            break
        chosen[extent.tobytes()] = extent
        inside = bits.unpack(extent, len(left))
        for side in inside, ~inside:
            left[side] -= left[side].mean()
    return list(chosen.values())


def _spread(drawn: Any, total: int) -> Any:
    """The standard deviation of a sum of so many weights, in units of that of one."""
    return np.sqrt(drawn * (1 - drawn / total))


def _tallied(table: CrossTable, extent: Bits, weights: Values) -> tuple[Values, Ids]:
    sums, sizes = np.zeros(len(table.attributes)), np.zeros(len(table.attributes), np.int64)
    tally(writable(table.rows), writable(extent), weights, sums, sizes)
    return sums, sizes


def _beam(table: CrossTable, weights: Values, noise: float) -> list[_Weighed]:
    """Heavy extents, heaviest first. Each attribute must split its extent by more than `noise`."""
    height = len(weights)
    beam, found = [_Weighed(0, bits.full(height))], dict[bytes, _Weighed]()
    while beam:
        steps = []
        for total, extent in beam:
            sums, sizes = _tallied(table, extent, weights)
            size = bits.count(extent)
            splits = sums - total * sizes / size > noise * _spread(sizes, size)
            gaining = np.flatnonzero((sizes > 0) & (sizes < size) & splits & (sums > total))
            for attribute in gaining[np.argsort(-sums[gaining], kind="stable")[:_BEAM]]:
                steps.append(_Weighed(sums[attribute], extent & table.columns[attribute]))
        beam = []
        for one in sorted(steps, key=lambda one: -one.total):
            if len(beam) < _BEAM and found.setdefault(one.extent.tobytes(), one) is one:
                beam.append(one)
    return sorted(found.values(), key=lambda one: -one.total)


def _relevant(
    table: CrossTable, weights: Values, k: int, threshold: float, meter: Meter
) -> tuple[list[Bits], bool]:
    """The k heaviest relevant extents above the threshold, and whether the search was finished."""
    height = len(weights)
    bounds, _ = _tallied(table, bits.full(height), np.maximum(weights, 0))
    useful = np.flatnonzero(bounds > threshold)
    useful = useful[np.argsort(bounds[useful], kind="stable")]
    by_weight = np.argsort(-weights, kind="stable")
    sides = np.split(by_weight, [np.count_nonzero(weights > 0)])
    # Each side fills whole words. The places to spare repeat its last object, and are in no extent.
    places = np.concatenate([np.pad(side, (0, -len(side) % 64), "edge") for side in sides])
    top = np.concatenate([bits.full(len(side)) for side in sides])
    rows = bits.transpose(table.columns[useful], height)[places]
    # The first step adds an attribute that all objects have, and so opens the root like any other.
    columns = np.vstack([bits.transpose(rows, len(useful)), top])
    by_word = weights[places].reshape(-1, 64)
    extremes = by_word.max(axis=1), by_word.min(axis=1)
    weighted = Weighted(columns, by_word.ravel(), *extremes, bits.words(len(sides[0])))

    levels = min(int(bits.count(rows).max()), len(sides[0])) + 3
    stack = Descent(
        extents=np.zeros((levels, len(top)), np.uint64),
        listed=np.zeros((levels, len(columns)), np.int32),
        length=np.full(levels, len(columns)),
        next=np.zeros(levels, np.int64),
        bounds=np.zeros(len(columns)),
    )
    stack.extents[0], stack.listed[0] = top, np.roll(np.arange(len(columns)), 1)
    best, level = Best(np.full(k, threshold), np.zeros((k, len(top)), np.uint64)), 0
    with progress.task("Searching subgroups"):
        while level >= 0 and meter.left:
            level, work = descend(weighted, stack, level, best, min(_SLICE, meter.left))
            meter.spend(work)
    found = best.extents[best.sums > threshold]
    return [bits.from_ids(places[bits.ids(extent)], height) for extent in found], level < 0


def _upper_neighbours(table: CrossTable, extent: Bits) -> list[Bits]:
    intent = bits.ids(table.shared(bits.ids(extent)))
    lacked = bits.pack(~bits.unpack(table.columns[intent], len(table.objects)).T)
    kinds = np.unique(lacked) if len(intent) <= 64 else lacked[bits.distinct(lacked)[0]]
    faces = minimal(filter(None, bits.numbers(kinds)))
    dropped = bits.unpack(bits.from_numbers(faces, len(intent)), len(intent))
    return [table.having(intent[~face]) for face in dropped]
