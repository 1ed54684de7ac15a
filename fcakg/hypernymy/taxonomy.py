"""From a noisy is-a graph to a hierarchy without cycles."""

from dataclasses import replace

import numpy as np

from fcakg.core import progress
from fcakg.core.bits import Ids, Mask
from fcakg.errors import InputError
from fcakg.graph.adjacency import Adjacency, Edges, paired
from fcakg.graph.assembly import Pairs
from fcakg.graph.index import Index
from fcakg.hypernymy.feedback_arcs import closing
from fcakg.hypernymy.index import IsAIndex, isa_graph


def prune(isa: IsAIndex, max_parents: int | None, min_share: float, root: int | None) -> Index:
    """Drop reversed pairs, stray ones above general terms, surplus parents, and then cycles.

    Of equally frequent pairs, the one whose hypernym has more hyponyms is the stronger.
    """
    with progress.task("Pruning the graph"):
        edges = isa.up.edges
        breadth = np.diff(isa.down.adjacency.offsets)[edges.targets]
        kept: Ids = np.lexsort((-breadth, -edges.weights))
        counts = [len(kept)]
        kept = kept[~_contradicted(edges, kept)]
        counts.append(len(kept))
        as_hypernym = np.zeros(len(isa.terms), np.int64)
        np.maximum.at(as_hypernym, edges.targets, edges.weights)
        kept = kept[edges.weights[kept] >= min_share * as_hypernym[edges.sources[kept]]]
        counts.append(len(kept))
        if max_parents is not None:
            kept = kept[_places(edges.sources[kept]) < max_parents]
        counts.append(len(kept))
        kept = kept[~closing(edges.sources[kept], edges.targets[kept])]
        counts.append(len(kept))
        if root is not None:
            kept = kept[_below(root, edges.sources[kept], edges.targets[kept], len(isa.terms))]
            if not len(kept):
                raise InputError(f"nothing lies below {isa.terms[root]!r} in the taxonomy")
        counts.append(len(kept))
        kept.sort()
        pairs = Pairs(edges.sources[kept], edges.targets[kept], edges.weights[kept])
        graph = isa_graph(isa.terms, pairs, transitive=True)
    reasons = [
        "that are more frequent the other way round",
        "that are rare for so general a term",
        f"beyond a term's {max_parents} most frequent",
        "that are the weakest of a cycle",
        "outside the root",
    ]
    dropped = zip(reasons, -np.diff(counts), strict=True)
    notes = tuple(f"dropped pairs {reason}: {count:,}" for reason, count in dropped if count)
    return replace(graph, notes=notes)


def _contradicted(edges: Edges, order: Ids) -> Mask:
    """Which edges, in this order, come after their converse."""
    ends = edges.sources[order], edges.targets[order]
    return _places(paired(np.minimum(*ends), np.maximum(*ends))) > 0


def _places(keys: Ids) -> Ids:
    """For each key, how many equal ones come before it.

    >>> _places(np.array([7, 3, 7, 7])).tolist()
    [0, 0, 1, 2]
    """
    order = np.argsort(keys, kind="stable")
    positions, places = np.arange(len(keys)), np.empty(len(keys), np.int32)
    firsts = np.where(np.diff(keys[order], prepend=-1) != 0, positions, 0)
    places[order] = positions - np.maximum.accumulate(firsts)
    return places


def _below(root: int, sources: Ids, targets: Ids, size: int) -> Mask:
    inside = np.zeros(size, bool)
    inside[Adjacency.of(targets, sources, size).reach(np.array([root]))] = True
    return inside[targets]
