"""The edges that are the weakest of some cycle. Without them, a graph has no cycles.

Add the edges from the strongest to the weakest: an edge closes a cycle exactly if its ends are
strongly connected once it is in. The moment at which they become so is found by binary search, for
all edges at once. Each round splits every group of edges in two: those whose ends are connected
halfway, and the others, for which the components found are contracted to nodes.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from fcakg.core.bits import Ids, Mask


def closing(sources: Ids, targets: Ids) -> Mask:
    """Which edges lie on a cycle with earlier edges only.

    >>> closing(np.array([0, 1, 2, 0]), np.array([1, 2, 0, 2])).tolist()
    [False, False, True, True]
    """
    closes = np.zeros(len(sources), bool)
    if not len(sources):
        return closes
    groups = _strong(sources, targets, int(max(sources.max(), targets.max())) + 1)
    cyclic = np.flatnonzero(groups[sources] == groups[targets])
    ends = np.stack([sources[cyclic], targets[cyclic]])
    times = np.arange(len(cyclic))
    connected_at = np.zeros(len(cyclic), np.int64)
    for bit in reversed(range(len(cyclic).bit_length())):
        used = np.bincount(ends.ravel()) > 0
        ends, count = (np.cumsum(used) - 1)[ends], int(used.sum())
        present = times < connected_at + (1 << bit)
        groups = _strong(ends[0, present], ends[1, present], count)[ends]
        later = groups[0] != groups[1]
        connected_at[later] += 1 << bit
        ends = np.where(later, count + groups, ends)
    closes[cyclic] = connected_at <= times
    return closes


def _strong(sources: Ids, targets: Ids, count: int) -> Ids:
    edges = coo_array((np.ones(len(sources)), (sources, targets)), shape=(count, count))
    return connected_components(edges.tocsr(), connection="strong")[1]
