"""An order of blank nodes that depends on what is said about them, not on their labels.

Colour refinement: a node's colour is hashed with those of its statements until no colour class
splits. Ties that remain are symmetries, so any choice among them gives the same graph. That is
exact wherever blank nodes form trees, as nested Turtle, RDF/XML and JSON-LD do. Regular meshes of
blank nodes, and chains of thousands that look alike, fall back on the order of the input.
"""

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids
from fcakg.graph.adjacency import components, sorted_rows

Colours = NDArray[np.uint64]

#: Refinement stops after this many rounds, or after looking at this many links in all.
_MOST_ROUNDS = 2_000
_MOST_WORK = 100_000_000


def canonical_ranks(triples: Ids, blanks: slice) -> Ids:
    """The rank of each blank node, where `blanks` is the range of their ids."""
    total = blanks.stop - blanks.start
    colours, links = _first_colours(triples, blanks)
    tied, classes, work = np.arange(total), 0, 0
    for _ in range(_MOST_ROUNDS):
        _, kind, sizes = np.unique(colours[tied], return_inverse=True, return_counts=True)
        stable = len(sizes) == classes
        tied, classes = tied[sizes[kind] > 1], int((sizes > 1).sum())
        work += len(links) + len(tied)
        if not len(tied) or work > _MOST_WORK:
            break
        links = links[np.isin(links[:, 0], tied, kind="table")]
        if stable:
            _break_ties(colours, tied, links)
            classes = 0
        else:
            heard = mix(colours[links[:, 2]], links[:, 1])
            colours[tied] = mix(colours[tied], 1)
            np.add.at(colours, links[:, 0], heard)
    return np.argsort(np.argsort(colours, kind="stable"))


def _first_colours(triples: Ids, blanks: slice) -> tuple[Colours, Ids]:
    """Colours from the named neighbours, and the links between blank nodes, in both directions."""
    is_blank = (triples >= blanks.start) & (triples < blanks.stop)
    rows = sorted_rows(triples[is_blank[:, 0] | is_blank[:, 2]]).astype(np.int64)
    links = np.concatenate([rows * [1, 2, 1], rows[:, ::-1] * [1, 2, 1] + [0, 1, 0]])
    links -= [blanks.start, 0, blanks.start]
    is_blank = (links >= 0) & (links < blanks.stop - blanks.start)
    named = links[is_blank[:, 0] & ~is_blank[:, 2]]
    colours = np.zeros(blanks.stop - blanks.start, np.uint64)
    np.add.at(colours, named[:, 0], mix(mix(named[:, 2].astype(np.uint64), 0), named[:, 1]))
    return colours, links[is_blank[:, 0] & is_blank[:, 2]]


def _break_ties(colours: Colours, tied: Ids, links: Ids) -> None:
    """Number the connected groups of tied nodes that look alike, and single out a node in each."""
    inner = links[np.isin(links[:, 2], tied, kind="table")]
    roots = components(len(tied), tied.searchsorted(inner[:, 0]), tied.searchsorted(inner[:, 2]))
    by_colour = np.argsort(colours[tied], kind="stable")
    _, first, group, sizes = np.unique(roots[by_colour], True, True, True)
    nodes = tied[by_colour]
    ranks = np.argsort(np.lexsort([sizes, colours[nodes[first]]]))
    marks = 2 * ranks[group]
    marks[first] += 1
    colours[nodes] = mix(colours[nodes], marks)


def mix(colours: Colours, salt: Ids | int) -> Colours:
    """A hash of each colour and its salt: one step of SplitMix64."""
    mixed: Colours = colours + np.array(salt + 1, np.uint64, ndmin=1) * 0x9E3779B97F4A7C15
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB
    mixed ^= mixed >> 31
    return mixed
