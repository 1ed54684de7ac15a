"""The classes of some nodes, as candidate attributes."""

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Ids
from fcakg.el import build
from fcakg.el.attributes.candidates import Candidates
from fcakg.el.hierarchy import class_columns, columns_pay
from fcakg.el.shortening import CLASS_COST
from fcakg.el.tree import Tree
from fcakg.graph.index import Index

_SAMPLE = 32


def class_candidates(graph: Index, nodes: Ids) -> Candidates:
    """Every class. Of those with the same members, the one that they are stated to be is first."""
    entities = nodes[: nodes.searchsorted(len(graph.entities))]
    stated = np.bincount(graph.types.gather(entities)[1], minlength=len(graph.classes))
    keys, costs = np.argsort(-stated, kind="stable"), np.full(len(stated), CLASS_COST)

    def recipe(key: int) -> Tree:
        return build.named(graph.classes[key])

    if not is_dense(graph, entities, len(nodes)):
        holders = graph.memberships(entities).reversed(len(graph.classes))
        return Candidates.listed(holders, len(nodes), keys, costs, recipe)
    rows, row_of = class_columns(graph, entities, len(nodes))
    sizes, needed = bits.count(rows)[row_of[keys]], np.ones(len(keys), bool)
    return Candidates(keys, sizes, costs, needed, lambda chosen: rows[row_of[chosen]], recipe)


def is_dense(graph: Index, entities: Ids, width: int) -> bool:
    if not columns_pay(graph, width, pairs=len(graph.classes) * width):
        return False
    step = 1 + len(entities) // _SAMPLE
    return columns_pay(graph, width, step * len(graph.memberships(entities[::step]).targets))
