"""The classes of some nodes, as candidate attributes.

Usually each entity has few classes, and they are listed. Under a deep or tangled hierarchy it has
thousands, and a column of bits for each class is both smaller and quicker.
"""

from graphlib import TopologicalSorter

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.el import build
from fcakg.el.attributes.candidates import Candidates
from fcakg.el.shortening import CLASS_COST
from fcakg.el.tree import Tree
from fcakg.graph.adjacency import Adjacency
from fcakg.graph.index import Index

_FEW_PAIRS, _MOST_CELLS, _SAMPLE = 1 << 21, 1 << 33, 32
#: A listed membership takes about as long as this many cells.
_CELLS_OF_A_PAIR = 256


def class_candidates(graph: Index, nodes: Ids) -> Candidates:
    """Every class. Of those with the same members, the one that they are stated to be is first."""
    entities = nodes[: nodes.searchsorted(len(graph.entities))]
    stated = np.bincount(graph.types.gather(entities)[1], minlength=len(graph.classes))
    keys, costs = np.argsort(-stated, kind="stable"), np.full(len(stated), CLASS_COST)

    def recipe(key: int) -> Tree:
        return build.named(graph.classes[key])

    if not _is_dense(graph, entities, len(nodes)):
        holders = graph.memberships(entities).reversed(len(graph.classes))
        return Candidates.listed(holders, len(nodes), keys, costs, recipe)
    rows, row_of = _extents(graph, entities, len(nodes))
    sizes, needed = bits.count(rows)[row_of[keys]], np.ones(len(keys), bool)
    return Candidates(keys, sizes, costs, needed, lambda chosen: rows[row_of[chosen]], recipe)


def _is_dense(graph: Index, entities: Ids, width: int) -> bool:
    cells = len(graph.classes) * width
    if not _FEW_PAIRS < cells <= _MOST_CELLS:
        return False
    step = 1 + len(entities) // _SAMPLE
    pairs = step * len(graph.memberships(entities[::step]).targets)
    return pairs > max(_FEW_PAIRS, cells // _CELLS_OF_A_PAIR)


def _extents(graph: Index, entities: Ids, width: int) -> tuple[Bits, Ids]:
    """The members of each group of equivalent classes, and the group of each class."""
    from scipy.sparse.csgraph import connected_components

    above = graph.superclasses
    count, group = connected_components(above.matrix(len(above)), connection="strong")
    narrow, wide = group[above.sources], group[above.targets]
    below = Adjacency.of(wide[wide != narrow], narrow[wide != narrow], count)
    owners, stated = graph.types.gather(entities)
    rows = bits.from_pairs(group[stated], owners, count, width)
    parts = {whole: below[whole].tolist() for whole in range(count)}
    for whole in TopologicalSorter(parts).static_order():
        for part in parts[whole]:
            rows[whole] |= rows[part]
    return rows, group
