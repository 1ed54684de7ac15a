"""The classes that stand for C in a premise `∃r.C`."""

import numpy as np

from fcakg.errors import LimitError
from fcakg.graph.adjacency import Adjacency, sorted_set
from fcakg.graph.index import Index

#: An edge gives its source a fact for each filler of its target. There is room for so many for
#: each edge, and so many more.
_FOR_AN_EDGE, _SPARE = 4, 1 << 20


def fillers_of(graph: Index) -> Adjacency:
    """For each class, the fillers that its instances have. The most used come first for room."""
    edges, types, count = graph.forward, graph.types, len(graph.classes)
    stated = sorted_set(types.targets)
    try:
        below, above = graph.superclasses.extended(stated, stated)
    except LimitError:
        below = above = stated
    degrees = np.bincount(np.append(edges.sources, edges.targets), minlength=graph.node_count)
    uses = np.bincount(types.targets, 1 + degrees[types.sources], count)
    uses = np.bincount(above, uses[below], count)
    order = np.argsort(-uses, kind="stable")
    fits = np.empty(count, bool)
    fits[order] = np.cumsum(uses[order]) <= _FOR_AN_EDGE * len(edges.targets) + _SPARE
    return Adjacency.of(below[fits[above]], above[fits[above]], count)
