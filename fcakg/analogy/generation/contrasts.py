"""Which analogies of an is-a graph are well attested, and have two sides that really differ.

Terms that share a rare hypernym are mostly siblings, and their classes near-synonyms, as in
"judo : sport :: karate : art". Their pairs give that away: karate is a sport too.
"""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids, Mask
from fcakg.graph.adjacency import ends, paired, within
from fcakg.graph.index import Index

#: A term's class needs this share of its frequency, and the shared hypernym that of the class's.
_LEAST_CLASS, _LEAST_SHARE = 0.2, 0.1
#: Only a graph of so many pairs has the evidence for the tests that follow.
_LARGE = 1_000
#: Two classes are alike if their hypernyms have a cosine above this, or their hyponyms above that.
_ALIKE_ABOVE, _ALIKE_BELOW = 0.5, 0.06
#: A pair is firm at this frequency, or at that of this quantile of all pairs.
_FIRM, _FIRM_QUANTILE = 15, 0.9
#: A class needs so many hyponyms. So many must have the shared hypernym too, or it may be a pun.
_HYPONYMS, _LIKEWISE = 12, 3
#: Terms share nothing of interest in a hypernym broader than this quantile, such as "activity".
_BROAD_QUANTILE = 0.997


class Contrasts:
    """Compares the terms of an is-a graph, which it takes as entity ids."""

    def __init__(self, graph: Index) -> None:
        from scipy.sparse import csr_array

        self._graph, edges, size = graph, graph.forward, len(graph.entities)
        self._pairs = paired(edges.sources, edges.targets)
        self._above = csr_array((edges.weights, (edges.sources, edges.targets)), (size, size))
        self._below = self._above.T.tocsr()
        self._class, self._breadth = self._above.argmax(axis=1), np.diff(self._below.indptr)
        self._is_large = len(self._pairs) >= _LARGE
        least = min(_FIRM, np.quantile(edges.weights, _FIRM_QUANTILE)) if self._is_large else 0
        self._firm = self._pairs[edges.weights >= least]

    def terms(self, classes: Ids) -> Ids:
        """The terms that some classes are."""
        return self._graph.names.ids(self._graph.classes.take(classes))

    def firm(self, terms: Ids, hypernyms: Ids) -> Mask:
        """Which pairs are frequent enough to rely on."""
        return within(paired(terms, hypernyms), self._firm)

    def main(self, terms: Ids, hypernyms: Ids) -> Mask:
        """Which pairs are firm, and their term's most frequent."""
        return np.asarray(self.firm(terms, hypernyms) & (self._class[terms] == hypernyms))

    def differ(self, ones: Ids, others: Ids) -> Mask:
        """Which classes are well known, and share neither a pair, a word nor many neighbours."""
        distinct, back = np.unique(paired(ones, others), return_inverse=True)
        ones, others = ends(distinct)
        apart = ~self._linked(ones, others) & ~self._echoes(ones, others)
        if self._is_large:
            apart &= np.minimum(self._breadth[ones], self._breadth[others]) >= _HYPONYMS
            for counts, most in [(self._above, _ALIKE_ABOVE), (self._below, _ALIKE_BELOW)]:
                apart[apart] = _cosines(counts, ones[apart], others[apart]) <= most
        return np.asarray(apart[back])

    def telling(self, first: Ids, second: Ids, shared: Ids) -> Mask:
        """For which two terms the classes differ, and a shared hypernym is firm and is news."""
        kept = ~self._linked(first, second)
        if self._is_large:
            breadths = self._breadth[self._breadth > 0]
            kept &= self._breadth[shared] <= np.quantile(breadths, _BROAD_QUANTILE, method="higher")
            # Terms that a pun joins have nothing else in common.
            kept[kept] = _common(self._above, first[kept], second[kept]) > 1
        for these, those in [(first, second), (second, first)]:
            kept &= self.firm(these, shared) & ~self._linked(those, self._class[these])
            if kept.any():
                kept[kept] = self._is_news(these[kept], shared[kept])
        kept[kept] = self.differ(self._class[first[kept]], self._class[second[kept]])
        return kept

    def _is_news(self, terms: Ids, shared: Ids) -> Mask:
        classes = self._class[terms]
        totals: Ids = self._above.sum(axis=1)[terms]
        most, seen = self._above[terms, classes], self._above[terms, shared]
        good = (most >= _LEAST_CLASS * totals) & (seen >= _LEAST_SHARE * most)
        for one, other in [(terms, classes), (terms, shared), (classes, shared)]:
            good[good] = ~self._echoes(one[good], other[good])
        if self._is_large:
            good[good] = _common(self._below, classes[good], shared[good]) >= _LIKEWISE
        return np.asarray(good)

    def _linked(self, ones: Ids, others: Ids) -> Mask:
        found = within(paired(ones, others), self._pairs) | (ones == others)
        return np.asarray(found | within(paired(others, ones), self._pairs))

    def _echoes(self, ones: Ids, others: Ids) -> Mask:
        """Which names have a word in common, but for what tells senses apart."""
        terms = np.union1d(ones, others)
        words = {
            term: set(re.findall(r"[^\W_]{2,}", name.partition(" (")[0].lower()))
            for term, name in zip(terms.tolist(), self._graph.entities.take(terms), strict=True)
        }
        pairs = zip(ones.tolist(), others.tolist(), strict=True)
        return np.array([not words[one].isdisjoint(words[other]) for one, other in pairs], bool)


def _shared(counts: Any, ones: Ids, others: Ids) -> tuple[Any, Ids]:
    """The cell products of each two rows, once for each distinct two, and where those went."""
    distinct, back = np.unique(paired(ones, others), return_inverse=True)
    ones, others = ends(distinct)
    return counts[ones] * counts[others], back


def _common(counts: Any, ones: Ids, others: Ids) -> Ids:
    cells, back = _shared(counts, ones, others)
    return np.asarray(np.diff(cells.indptr)[back])


def _cosines(counts: Any, ones: Ids, others: Ids) -> NDArray[np.float64]:
    """Of the square roots of some rows."""
    (cells, back), totals = _shared(counts, ones, others), counts.sum(axis=1).clip(1)
    return np.asarray(cells.sqrt().sum(axis=1)[back] / np.sqrt(totals[ones] * totals[others]))
