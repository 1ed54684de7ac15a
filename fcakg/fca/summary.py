"""Small parts of a lattice that stand for the whole.

A summary compresses the table. A cross is worth the information in its attribute, -log2 of the
share of objects that have it. A concept gains the crosses that it is the first to explain, and
costs the naming of its objects and attributes. Concepts are taken greedily, so a near copy of one
that is already in gains little, and objects that are in none yet count twice.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.fca.family import intents_of

if TYPE_CHECKING:
    from fcakg.fca.lattice import Lattice

#: A large lattice is sampled. These bound the cells of the sample's intents, the words of the
#: candidates' extents, the candidates, and the attribute concepts among them.
_SAMPLE_CELLS, _POOL_WORDS, _POOL, _SINGLES = 1 << 23, 1 << 20, 3000, 200
#: Once no concept pays for itself, they go by the crosses that they explain.
_UNPAID = 1e-3


def summary_extents(lattice: "Lattice", count: int) -> Bits:
    """The first extent of the lattice and up to `count - 1` varied others."""
    context, height = lattice.context, len(lattice.context.objects)
    supports = bits.count(context.columns)
    worth = np.log2(height / np.maximum(supports, 1))
    pool = _pool(lattice, worth, count)
    extents, intents = lattice.extents(pool), lattice.intents(pool)
    if not lattice.part and len(pool) < len(lattice) + (lattice.tolerance > 1):
        # Sampling or a tolerance may have dropped small distinct groups; their attributes remain.
        useful = np.flatnonzero(supports >= max(1, lattice.min_size))
        singles = context.columns[useful[np.argsort(-supports[useful], kind="stable")[:_SINGLES]]]
        extents = np.concatenate([extents, singles])
        intents = np.concatenate([intents, intents_of(context._table, singles)])
    distinct = bits.distinct(extents)[0]
    return extents[distinct[_greedy(extents[distinct], intents[distinct], height, worth, count)]]


def _pool(lattice: "Lattice", worth: NDArray[np.float64], count: int) -> Ids:
    """The candidates: concepts of every size, and for each attribute the best that have it."""
    height, width = len(lattice.context.objects), len(worth)
    room = max(2 * count, min(_POOL, max(100, _POOL_WORDS // bits.words(height))))
    if len(lattice) <= room:
        return np.arange(len(lattice))
    sample = _spread(len(lattice), max(room, _SAMPLE_CELLS // width))
    has, sizes = bits.unpack(lattice.intents(sample), width), lattice.sizes[sample]
    gains = sizes * np.einsum("ij,j->i", has, worth) - _naming_cost(sizes, height)
    ranked = np.argsort(-gains, kind="stable")
    best = []
    for attribute in np.argsort(-has.sum(axis=0), kind="stable")[: room // 2]:
        best.append(sample[ranked[has[ranked, attribute]][: 1 + room // 4 // width]])
    return np.unique(np.concatenate([_spread(len(lattice), room), *best]))


def _spread(total: int, count: int) -> Ids:
    """Positions from 0 on, half of them evenly spaced and half crowding towards the top."""
    if count >= total:
        return np.arange(total)
    spaced = [np.linspace(0, total - 1, count // 2), np.geomspace(1, total - 1, count // 2)]
    return np.unique(np.concatenate(spaced).astype(np.int64))


def _naming_cost(sizes: Ids, height: int) -> NDArray[np.float64]:
    return np.asarray(sizes * np.log2(height / np.maximum(sizes, 1)))


def _greedy(
    extents: Bits, intents: Bits, height: int, worth: NDArray[np.float64], count: int
) -> list[int]:
    """The positions of the chosen concepts. The first one is always in, and explains nothing."""
    has, sizes = bits.unpack(intents & ~intents[0], len(worth)), bits.count(extents)
    per_object, cost = np.einsum("ij,j->i", has, worth), _naming_cost(sizes, height)
    cost += has.sum(axis=1) * np.log2(max(1, len(worth)))
    unexplained, outside = sizes * per_object, sizes.copy()
    covered = np.zeros_like(extents[0])
    explained: dict[int, Bits] = {}
    chosen, available = [0], sizes > 0
    available[0] = False
    while len(chosen) < count and available.any():
        # One object shows what the attributes are; only those after it are explained by them.
        gains = (unexplained + outside * per_object) * (1 - 1 / np.maximum(sizes, 1))
        best = int(np.argmax(np.where(available, np.maximum(gains - cost, _UNPAID * gains), -1)))
        chosen.append(best)
        available[best] = False
        outside -= bits.count(extents & (extents[best] & ~covered))
        covered |= extents[best]
        for attribute in np.flatnonzero(has[best]).tolist():
            before = explained.setdefault(attribute, np.zeros_like(covered))
            sharing = np.flatnonzero(has[:, attribute])
            newly = bits.count(extents[sharing] & (extents[best] & ~before))
            unexplained[sharing] -= worth[attribute] * newly
            before |= extents[best]
    return chosen
