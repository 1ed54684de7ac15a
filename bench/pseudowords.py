"""Pseudo-words: two words of one sense each become one term, whose hypernyms are split again."""

import zlib
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from fcakg import hypernymy
from fcakg.hypernymy.links import MOST_HYPERNYMS

LEAST_HYPERNYMS = 5


def merged(isa, unambiguous, fold):
    """The graph with pseudo-words, and for each of them which word its main hypernyms came from.

    Words fall into the folds "val" and "test" by a hash, and are paired at random. A hypernym of
    both words belongs to neither, and is not scored.
    """
    words = [w for w in sorted(unambiguous) if zlib.crc32(w.encode()) % 2 == (fold == "test")]
    above = {word: {found.term for found in isa.hypernyms(word)} for word in words if word in isa}
    words = [word for word in above if len(above[word]) >= LEAST_HYPERNYMS and word in isa.terms]
    np.random.default_rng(0).shuffle(words)
    halves = {f"pseudo{n}": pair for n, pair in enumerate(zip(words[::2], words[1::2]))}  # noqa: B905
    name = {word: pseudo for pseudo, pair in halves.items() for word in pair}
    graph = hypernymy.build([(name.get(a, a), name.get(b, b), n) for a, b, n in isa.pairs()])
    truth = {}
    for pseudo, pair in halves.items():
        one, other = ({name.get(term, term) for term in above[word]} for word in pair)
        main = (found.term for found in graph.hypernyms(pseudo, MOST_HYPERNYMS))
        truth[pseudo] = {term: term in one for term in main if (term in one) != (term in other)}
    return graph, {pseudo: own for pseudo, own in truth.items() if len(set(own.values())) == 2}


def paired_f_score(truth, groups):
    """F1 over the pairs of hypernyms that lie together. One that is in no group lies alone."""
    home = {term: number for number, group in enumerate(groups) for term in group}
    pairs = Counter(
        (truth[a] == truth[b], home.get(a, a) == home.get(b, b)) for a, b in combinations(truth, 2)
    )
    return (
        2
        * pairs[True, True]
        / max(1, 2 * pairs[True, True] + pairs[True, False] + pairs[False, True])
    )


class Neighbourhoods:
    """A term's main hypernyms, linked by the cosine of the other hyponyms that they have."""

    def __init__(self, isa):
        self.isa, edges = isa, isa._index.down.edges
        cells = np.log1p(edges.weights), (edges.sources, edges.targets)
        self.below = csr_array(cells, shape=(len(isa), len(isa)))

    def __call__(self, term, least):
        names = [found.term for found in self.isa.hypernyms(term, MOST_HYPERNYMS)]
        rows = self.below[np.array([self.isa._index.id(name) for name in names])]
        rows.data[rows.indices == self.isa._index.id(term)] = 0
        products = (rows @ rows.T).toarray()
        lengths = np.sqrt(products.diagonal()).clip(1e-9)
        graph = nx.empty_graph(names)
        for (i, a), (j, b) in combinations(enumerate(names), 2):
            if (cosine := products[i, j] / lengths[i] / lengths[j]) > least:
                graph.add_edge(a, b, weight=cosine)
        return graph


def whispered(graph, weighting):
    from chinese_whispers import aggregate_clusters, chinese_whispers

    return aggregate_clusters(chinese_whispers(graph, weighting, seed=0)).values()
