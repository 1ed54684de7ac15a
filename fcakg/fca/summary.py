"""The summary of a lattice: the concepts that the selector takes from a pool of them."""

from typing import TYPE_CHECKING

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids, Mask
from fcakg.fca.family import intents_of
from fcakg.fca.selection import OWN_CREDIT, Numbers, Selector, best, sampled

if TYPE_CHECKING:
    from fcakg.fca.context import Context
    from fcakg.fca.lattice import Lattice

#: A large lattice is sampled. These bound the cells of the sample's intents, the words of the
#: candidates' extents, the candidates, and the attribute concepts among them.
_SAMPLE_CELLS, _POOL_WORDS, _POOL, _SINGLES = 1 << 23, 1 << 20, 2000, 200
#: The most attributes that are looked at.
_ATTRIBUTES = 1000
#: What a concept keeps of its first score while it shares no object with those that are taken.
#: So the last of some disjoint groups gets its place, though the others imply it.
_APART = 0.5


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
    return extents[distinct[_chosen(context, extents[distinct], intents[distinct], count)]]


def _pool(lattice: "Lattice", worth: Numbers, count: int) -> Ids:
    """The candidates: concepts of every size, and for each attribute the best that have it."""
    height, width = len(lattice.context.objects), len(worth)
    room = max(2 * count, min(_POOL, max(100, _POOL_WORDS // bits.words(height))))
    if len(lattice) <= room:
        return np.arange(len(lattice))
    sample = _spread(len(lattice), max(room, _SAMPLE_CELLS // width))
    has, sizes = bits.unpack(lattice.intents(sample), width), lattice.sizes[sample]
    gains = sizes * (np.einsum("ij,j->i", has, worth) - np.log2(height / np.maximum(sizes, 1)))
    ranked = np.argsort(-gains, kind="stable")
    leaders = []
    for attribute in np.argsort(-has.sum(axis=0), kind="stable")[: room // 2]:
        leaders.append(sample[ranked[has[ranked, attribute]][: 1 + room // 4 // width]])
    return np.unique(np.concatenate([_spread(len(lattice), room), *leaders]))


def _spread(total: int, count: int) -> Ids:
    """Positions from 0 on, half of them evenly spaced and half crowding towards the top."""
    if count >= total:
        return np.arange(total)
    spaced = [np.linspace(0, total - 1, count // 2), np.geomspace(1, total - 1, count // 2)]
    return np.unique(np.concatenate(spaced).astype(np.int64))


def _at(sets: Bits, elements: Ids) -> Mask:
    """Which of some elements each set holds."""
    octets = np.ascontiguousarray(sets).view(np.uint8)[:, elements >> 3]
    return np.asarray(octets >> (elements & 7).astype(np.uint8) & 1, bool)


def _chosen(context: "Context", extents: Bits, intents: Bits, count: int) -> list[int]:
    """The positions of the concepts that are taken. The first is always in."""
    height, width = len(context.objects), len(context.attributes)
    rows, supports = sampled(height), bits.count(context.columns)
    kept = best(np.minimum(supports, height - supports), _ATTRIBUTES)
    cells = _at(context.columns[kept], rows).T
    selector = Selector(cells)
    members, sizes = _at(extents, rows), bits.count(extents)
    # A concept earns little for an attribute without which it would have more objects.
    own = bits.unpack(intents, width)[:, kept[selector.columns]]
    lacking = (~cells[:, selector.columns]).astype(np.float32)
    near = (own.astype(np.float32) @ lacking.T == 1).astype(np.float32)
    credit = np.where(own & (near @ lacking > 0), OWN_CREDIT, 1)
    selector.take(members[0], allowed=2)
    selector.offer(members, np.ones(len(members)), credit.astype(np.float32))
    chosen, first = [0], selector.scores()
    apart, is_open = np.ones(len(members), bool), sizes > 0
    is_open[0] = False
    while len(chosen) < count and is_open.any():
        scores = np.maximum(selector.scores(), _APART * first * apart)
        chosen.append(at := int(np.argmax(np.where(is_open, scores, -1))))
        selector.take(members[at])
        apart &= ~(extents & extents[at]).any(axis=1)
        is_open[at] = False
    return chosen
