"""Positions in layers, for an ordered set of any size."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids

Positions = NDArray[np.float64]

_SWEEPS = 12
_GOLDEN = 0.618034


def layered(count: int, edges: Ids) -> Positions:
    """The x and y of each node, with y upwards. An edge is (upper, lower), and upper < lower.

    >>> layered(3, np.array([[0, 1], [1, 2]]))[:, 1].tolist()
    [2.0, 1.0, 0.0]
    """
    uppers, lowers = edges.T
    depth = np.zeros(count, np.int64)
    for _ in range(count):
        before = depth.copy()
        np.maximum.at(depth, lowers, before[uppers] + 1)
        if np.array_equal(depth, before):
            break
    widths = np.bincount(depth)
    middles = widths.cumsum() - (widths + 1) / 2

    def spread(wanted: Any) -> Positions:
        x = np.empty(count)
        x[np.lexsort((wanted, depth))] = np.arange(count)
        return np.asarray(x - middles[depth])

    # Each node moves towards the middle of its neighbours, as a share of the layer's width.
    x, degrees = spread(np.arange(count)), 1 + np.bincount(edges.ravel(), minlength=count)
    for _ in range(_SWEEPS):
        share = x / widths[depth]
        x = spread(
            (share + np.bincount(edges.ravel(), share[edges[:, ::-1]].ravel(), count)) / degrees
        )
    x *= np.sqrt(widths.max(initial=1) / widths[depth])
    if (depth[lowers] - depth[uppers] > 1).any():
        # Layers that are out of step let fewer long edges run through a node.
        x += depth * _GOLDEN % 1 - 0.5
    gap = max(1, widths.max(initial=0) / (2 * max(1, len(widths))))
    return np.column_stack([x, (len(widths) - 1 - depth) * gap])
