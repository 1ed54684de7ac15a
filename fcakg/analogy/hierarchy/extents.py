"""How many instances two classes share, for very many pairs of classes at once.

Instances are bits, 64 to a word, and flow up the hierarchy once its cycles are contracted.
"""

from functools import reduce
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakg.core import parallel
from fcakg.core.bits import Bits, Ids
from fcakg.graph.adjacency import Adjacency, offsets_of, paired
from fcakg.graph.index import Index

#: Up to this many words, all extents are held at once, which is sooner done than loading a kernel.
DENSE_WORDS = 1 << 24
_WORDS_OF_A_UNIT = 4096
_WORDS_IN_CACHE = 1 << 17


class Seeds(NamedTuple):
    """The stated types. Word w sets `bits[i]` in `nodes[i]`, for i in `offsets[w]:offsets[w + 1]`.

    Each bit of word w stands for `weights[w]` entities with the same types.
    """

    weights: NDArray[np.int64]
    offsets: NDArray[np.int64]
    nodes: NDArray[np.int32]
    bits: Bits


class Extents:
    """The instances of all classes. A *node* is a cycle of classes, or a class on none."""

    def __init__(self, graph: Index) -> None:
        self._node, self._count = _contracted(graph.superclasses)
        lower = self._node[graph.superclasses.sources]
        upper = self._node[graph.superclasses.targets]
        self._above = Adjacency.of(lower[lower != upper], upper[lower != upper], self._count)
        self._seeds = _seeds(graph.types, self._node, self._count)
        small = self._count * len(self._seeds.weights) <= DENSE_WORDS
        self._rows = self._all_rows() if small else None

    def shared(self, left: Ids, right: Ids) -> NDArray[np.int64]:
        """The number of instances that each class of `left` shares with its counterpart."""
        keys = paired(self._node[left], self._node[right])
        distinct, position = np.unique(keys, return_inverse=True)
        pairs = Adjacency(offsets_of(distinct >> 32, self._count), distinct.astype(np.int32))
        counts = self._swept(pairs) if self._rows is None else self._looked_up(pairs, self._rows)
        return counts[position]

    def _all_rows(self) -> Bits:
        weights, offsets, nodes, bits = self._seeds
        rows = np.zeros((self._count, len(weights)), np.uint64)
        np.bitwise_or.at(rows, (nodes, np.repeat(np.arange(len(weights)), np.diff(offsets))), bits)
        above = self._above
        for lower, upper in zip(above.sources.tolist(), above.targets.tolist(), strict=True):
            rows[upper] |= rows[lower]
        return rows

    def _looked_up(self, pairs: Adjacency, rows: Bits) -> NDArray[np.int64]:
        left, right = pairs.sources, pairs.targets
        counts = np.zeros(len(left), np.int64)
        step = 1 + _WORDS_IN_CACHE // (1 + rows.shape[1])
        for start in range(0, len(left), step):
            some = slice(start, start + step)
            common = np.bitwise_count(rows[left[some]] & rows[right[some]])
            counts[some] = common @ self._seeds.weights
        return counts

    def _swept(self, pairs: Adjacency) -> NDArray[np.int64]:
        from fcakg.analogy.hierarchy.extents_kernel import sweep

        links = self._above.offsets, self._above.targets, pairs.offsets, pairs.targets
        words = np.arange(len(self._seeds.weights))
        units = np.array_split(words, 1 + len(words) // _WORDS_OF_A_UNIT)
        parts = parallel.each(lambda _, unit: sweep(unit, *self._seeds, *links), None, units)
        return reduce(np.add, parts)


def _contracted(superclasses: Adjacency) -> tuple[NDArray[np.int32], int]:
    """Each class's node, numbered so that a node comes before all above it, and their count."""
    from scipy.sparse.csgraph import connected_components

    if not len(superclasses):
        return np.zeros(0, np.int32), 0
    matrix = superclasses.matrix(len(superclasses))
    count, labels = connected_components(matrix, connection="strong")
    node = (count - 1 - labels).astype(np.int32)
    # SciPy happens to number a component after all that it reaches, but does not promise to.
    lower, upper = node[superclasses.sources], node[superclasses.targets]
    if (lower > upper).any():
        below = Adjacency.of(upper[lower != upper], lower[lower != upper], count)
        order = TopologicalSorter({one: below[one].tolist() for one in range(count)}).static_order()
        node = np.argsort(list(order)).astype(np.int32)[node]
    return node, int(count)


def _seeds(types: Adjacency, node: NDArray[np.int32], count: int) -> Seeds:
    """Entities with one and the same type share a bit. Those with several have one each."""
    stated = Adjacency(types.offsets, node[types.targets])
    sizes, starts = np.diff(types.offsets), types.offsets[:-1]
    tally = np.bincount(stated.targets[starts[sizes == 1]], minlength=count)
    singles = np.flatnonzero(tally)
    several = np.flatnonzero(sizes > 1)
    # Entities with like types share a word, and so their way up.
    leading = paired(stated.targets[starts[several]], stated.targets[starts[several] + 1])
    owners, nodes = stated.gather(several[np.argsort(leading)])
    owners = np.concatenate([np.arange(len(singles)), len(singles) + owners])
    nodes = np.concatenate([singles, nodes]).astype(np.int32)
    weights = np.concatenate([tally[singles], np.ones(len(several), np.int64)])

    order = np.argsort(weights, kind="stable")
    distinct, firsts, lengths = np.unique(weights[order], return_index=True, return_counts=True)
    words = -(-lengths // 64)
    place = np.empty(len(order), np.int64)
    place[order] = np.arange(len(order)) + np.repeat(
        64 * (words.cumsum() - words) - firsts, lengths
    )
    places = place[owners]
    by_place = np.argsort(places, kind="stable")
    return Seeds(
        np.repeat(distinct, words).astype(np.int64),
        offsets_of(places >> 6, int(words.sum())),
        nodes[by_place],
        np.uint64(1) << (places[by_place] & 63).astype(np.uint64),
    )
