"""The members of all classes at once, as columns of bits.

Usually each entity has few classes, and they are listed. Under a deep or tangled hierarchy it has
thousands, and columns are both smaller and quicker.
"""

from graphlib import TopologicalSorter

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.graph.adjacency import Adjacency
from fcakg.graph.index import Index

_FEW_PAIRS, _MOST_CELLS = 1 << 20, 1 << 33
#: A listed membership takes about as long as this many cells.
_CELLS_OF_A_PAIR = 256


def columns_pay(graph: Index, width: int, pairs: int) -> bool:
    """Whether columns of this width fit, and cost less than listing so many memberships."""
    cells = len(graph.classes) * width
    return cells <= _MOST_CELLS and pairs > max(_FEW_PAIRS, cells // _CELLS_OF_A_PAIR)


def class_columns(
    graph: Index, entities: Ids, width: int, reach: Bits | None = None
) -> tuple[Bits, Ids]:
    """The members of each group of equivalent classes, and the group of each class.

    With `reach`, an entity stands for the bits of its row there, and not for one of its own.
    """
    from scipy.sparse.csgraph import connected_components

    above = graph.superclasses
    count, group = connected_components(above.matrix(len(above)), connection="strong")
    narrow, wide = group[above.sources], group[above.targets]
    below = Adjacency.of(wide[wide != narrow], narrow[wide != narrow], count)
    owners, stated = graph.types.gather(entities)
    if reach is None:
        rows = bits.from_pairs(group[stated], owners, count, width)
    else:
        rows = np.zeros((count, reach.shape[1]), np.uint64)
        np.bitwise_or.at(rows, group[stated], reach[owners])
    parts = {whole: below[whole].tolist() for whole in range(count)}
    for whole in TopologicalSorter(parts).static_order():
        for part in parts[whole]:
            rows[whole] |= rows[part]
    return rows, group
