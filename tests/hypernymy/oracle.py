"""The definitions, on NetworkX graphs whose edges lead from hyponym to hypernym."""

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from fcakg.graph.assembly import Pairs
from fcakg.graph.terms import Terms
from fcakg.hypernymy import IsAGraph
from fcakg.hypernymy.index import isa_graph

FIGURE_1 = {
    "machine": ["device", "group"],
    "keyboard": ["device"],
    "clan": ["group"],
    "party": ["group"],
    "computer": ["machine", "system"],
    "ship": ["machine", "vehicle"],
    "car": ["machine", "vehicle"],
    "floppy disk": ["memory", "data storage"],
    "RAM": ["memory", "data storage"],
    "ROM": ["memory"],
    "zip disk": ["floppy disk", "abandoned hardware"],
}


@st.composite
def weighted_pairs(draw, letters="abcdefghijkl"):
    terms = st.sampled_from(letters[: draw(st.integers(2, len(letters)))])
    pairs = st.tuples(terms, terms).filter(lambda pair: pair[0] != pair[1])
    return draw(st.dictionaries(pairs, st.integers(1, 6), min_size=1, max_size=30))


def skewed_pairs(seed, terms, count):
    """Hubs on both sides, so that many terms share their largest stars."""
    ends = (terms * np.random.default_rng(seed).random((count, 2)) ** [1.5, 4]).astype(int)
    return {(f"t{a}", f"t{b}"): 1 for a, b in ends.tolist() if a != b}


def both(pairs):
    """The same graph for fcakg, without the time that DuckDB takes, and for NetworkX."""
    names = sorted({term for pair in pairs for term in pair})
    rank = {name: index for index, name in enumerate(names)}
    edges = np.array([(rank[a], rank[b], weight) for (a, b), weight in pairs.items()])
    graph = nx.DiGraph([(a, b, {"weight": weight}) for (a, b), weight in pairs.items()])
    return IsAGraph(isa_graph(Terms.of(names), Pairs(*edges.T))), graph


def topology(graph, term):
    features = []
    for out, back in ((graph.succ, graph.pred), (graph.pred, graph.succ)):
        part = graph.subgraph(set(out[term]).union(*(back[near] for near in out[term])) - {term})
        features += [nx.number_weakly_connected_components(part), len(part), part.size()]
    return features


def weakest(graph, path):
    return min(graph.edges[edge]["weight"] for edge in nx.utils.pairwise(path))


def ranked(graph, paths):
    found = [(tuple(path), weakest(graph, path)) for path in paths]
    return sorted(found, key=lambda path: (len(path[0]), -path[1], path[0]))


def ancestors(graph, term, depth):
    found = [
        (other, steps, max(weakest(graph, p) for p in nx.all_shortest_paths(graph, term, other)))
        for other, steps in nx.single_source_shortest_path_length(graph, term, depth).items()
        if steps
    ]
    return sorted(found, key=lambda row: (row[1], -row[2], row[0]))
