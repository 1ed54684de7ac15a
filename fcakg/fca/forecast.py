"""How large a lattice is, estimated in a moment, so that a hopeless job can be refused early.

This is Knuth's estimate of the size of a search tree (1975), with many probes that advance together
and are drawn afresh at each level. The tree is that of Close-by-One. The draws are seeded, so a
table always gets the same estimate.
"""

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits
from fcakg.fca.order import supersets

_PROBES = 300


def estimated_size(columns: Bits, height: int, min_size: int) -> tuple[float, float]:
    """About how many concepts have `min_size` objects, and how many words their extents fill.

    >>> concepts, _ = estimated_size(bits.pack(~np.eye(20, dtype=bool)), 20, 0)
    >>> 0.5 < concepts / 2**20 < 2
    True
    """
    random, top = np.random.default_rng(0), bits.full(height)
    # Rare attributes first make the tree shallow and even.
    columns = columns[np.argsort(bits.count(columns), kind="stable")]
    # A probe is an extent, its intent, and the first attribute that it may still add.
    probes, weight = [(top, supersets(columns, top), 0)], 1.0
    concepts, words = 0.0, 0.0
    while probes:
        concepts += weight * len(probes)
        words += weight * sum(np.count_nonzero(extent) for extent, _, _ in probes)
        ends = np.cumsum([len(columns) - first for _, _, first in probes])
        draws = random.choice(ends[-1], min(_PROBES, ends[-1]), replace=False)
        weight *= ends[-1] / max(1, len(draws))
        parents, probes = probes, []
        for draw, parent in zip(draws, ends.searchsorted(draws, "right"), strict=True):
            (extent, intent, _), added = parents[parent], len(columns) - ends[parent] + draw
            extent = extent & columns[added]
            if bits.count(extent) >= max(1, min_size):
                closed = supersets(columns, extent)
                is_child = closed.searchsorted(added) == intent.searchsorted(added)
                if is_child and len(closed) > len(intent):
                    probes.append((extent, closed, added + 1))
    return float(concepts), float(words)
