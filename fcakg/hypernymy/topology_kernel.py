"""The size of a union of stars, without the one term that lies in all of them.

A star is a centre and its members. G−+ of a term is induced on the stars of its hypernyms, G+− on
those of its hyponyms. A term's *chain* lists its centres, largest star first, so terms that follow
each other share a prefix, and a hub's star is scanned once for all of them.

Invariant: the union holds the stars at the first *levels* of the current chain, counted from 1.
`level[v]` is the first of them that holds v, or 0. A star is connected through its centre, so
components are counted among levels. The term lies at level 1 and has to be taken out again: links
to level 1 are therefore counted, and the others merged in a union-find that can be undone.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakg.core.jit import bare_kernel, inline, kernel, prefetch

Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]

# The columns of `totals`, which has a row for each number of levels in the union.
_NODES, _EDGES, _WAITING, _MERGES = range(4)
# The columns of `waiting`: edges from one level to one node outside the union.
_TARGET, _LEVEL, _COUNT, _PREVIOUS = range(4)
#: Steps between asking memory for something and using it.
_AHEAD = 8


class Lists(NamedTuple):
    """An `Adjacency`, as kernels take it."""

    offsets: Int64s
    targets: Int32s


class _Union(NamedTuple):
    level: Int32s
    nodes: Int32s
    totals: Int64s
    waiting: Int32s
    last_waiting: Int32s
    links_to_first: Int64s
    parent: Int64s
    size: Int64s
    merged: Int64s


@kernel
def measure(terms: Int32s, chains: Lists, members: Lists, edges: Lists) -> Int64s:
    """Components, nodes and edges for each term. `edges` has each edge at one of its ends."""
    count = len(members.offsets) - 1
    levels = 2
    for row in range(len(terms)):
        levels = max(levels, len(_row(chains, row)) + 2)
    union = _Union(
        np.zeros(count, np.int32),
        np.empty(count, np.int32),
        np.zeros((levels, 4), np.int64),
        np.empty((len(edges.targets) + 1, 4), np.int32),
        np.zeros(count, np.int32),
        np.zeros(levels, np.int64),
        np.zeros(levels, np.int64),
        np.zeros(levels, np.int64),
        np.zeros(levels, np.int64),
    )
    found = np.zeros((len(terms), 3), np.int64)
    held = 0
    for row in range(len(terms)):
        chain = _row(chains, row)
        if not len(chain):
            continue
        shared = _common(chain, _row(chains, row + 1)) if row + 1 < len(terms) else 0
        while held < len(chain):
            # What the next term shares is added star by star, so that it can stay.
            lasting = held < shared
            goal = held + 1 if lasting else len(chain)
            _add(union, chain, held, goal, lasting, members, edges)
            held = goal
        _count_without(union, chain, _row(members, terms[row]), found[row])
        _undo(union, held, shared)
        held = shared
    return found


@inline
def _row(lists: Lists, index: int) -> Int32s:
    return lists.targets[lists.offsets[index] : lists.offsets[index + 1]]


@inline
def _common(chain: Int32s, other: Int32s) -> int:
    length = 0
    while length < min(len(chain), len(other)) and chain[length] == other[length]:
        length += 1
    return length


@bare_kernel
def _add(
    union: _Union, chain: Int32s, held: int, goal: int, lasting: bool, members: Lists, edges: Lists
) -> None:
    """Grow the union from `held` levels to `goal`. Lasting nodes leave word at their neighbours."""
    level, waiting, last_waiting = union.level, union.waiting, union.last_waiting
    totals = union.totals[goal]
    for column in range(4):
        totals[column] = union.totals[held, column]
    for star in range(held + 1, goal + 1):
        union.parent[star], union.size[star], union.links_to_first[star] = star, 1, 0
        around = _row(members, chain[star - 1])
        for position in range(-1, len(around)):
            prefetch(level, _clipped(around, position + 2 * _AHEAD))
            node = around[position] if position >= 0 else chain[star - 1]
            if level[node]:
                _link(union, totals, star, level[node], 1)
            else:
                level[node] = star
                union.nodes[totals[_NODES]] = node
                totals[_NODES] += 1

    added = union.nodes[union.totals[held, _NODES] : totals[_NODES]]
    for index, node in enumerate(added):
        _fetch_ahead(union, edges, added, index)
        star = level[node]
        entry = last_waiting[node]
        while entry:
            totals[_EDGES] += waiting[entry, _COUNT]
            _link(union, totals, star, waiting[entry, _LEVEL], waiting[entry, _COUNT])
            entry = waiting[entry, _PREVIOUS]
        for position in range(edges.offsets[node], edges.offsets[node + 1]):
            other = edges.targets[position]
            if level[other]:
                totals[_EDGES] += 1
                _link(union, totals, star, level[other], 1)
            elif lasting:
                entry = last_waiting[other]
                if not entry or waiting[entry, _LEVEL] != star:
                    totals[_WAITING] += 1
                    new = totals[_WAITING]
                    waiting[new, _TARGET], waiting[new, _LEVEL] = other, star
                    waiting[new, _COUNT], waiting[new, _PREVIOUS] = 0, entry
                    last_waiting[other] = new
                waiting[last_waiting[other], _COUNT] += 1


@inline
def _clipped(values: Int32s, index: int) -> Any:
    return values[min(index, len(values) - 1)]


@inline
def _fetch_ahead(union: _Union, edges: Lists, nodes: Int32s, index: int) -> None:
    """In a large graph each read misses the cache, so each is asked for a stage before the next."""
    far, near = _clipped(nodes, index + 3 * _AHEAD), _clipped(nodes, index + 2 * _AHEAD)
    prefetch(edges.offsets, far)
    prefetch(union.last_waiting, far)
    prefetch(edges.targets, edges.offsets[near])
    prefetch(union.waiting, 4 * union.last_waiting[near])
    first = edges.offsets[_clipped(nodes, index + _AHEAD)]
    for position in range(first, first + 3):
        prefetch(union.level, _clipped(edges.targets, position))


@inline
def _link(union: _Union, totals: Int64s, one: int, other: int, count: int) -> None:
    """Note that two levels share a node, or are joined by `count` edges."""
    if min(one, other) == 1:
        union.links_to_first[max(one, other)] += count
    else:
        small, large = _root(union.parent, one), _root(union.parent, other)
        if small != large:
            if union.size[small] > union.size[large]:
                small, large = large, small
            union.parent[small] = large
            union.size[large] += union.size[small]
            union.merged[totals[_MERGES]] = small
            totals[_MERGES] += 1


@inline
def _root(parent: Int64s, star: int) -> int:
    root = np.int64(star)
    while parent[root] != root:
        root = parent[root]
    return root  # type: ignore[return-value]


@kernel
def _count_without(union: _Union, chain: Int32s, others: Int32s, found: Int64s) -> None:
    """The three counts, less the term whose neighbours are its `chain` and the `others`."""
    held = len(chain)
    own_links = np.zeros(held + 1, np.int64)
    for neighbours in (chain, others):
        for node in neighbours:
            own_links[union.level[node]] += 1
    own_edges = len(chain) + len(others) - own_links[0]

    components = held - union.totals[held, _MERGES]
    joined = np.zeros(held + 1, np.int64)
    for star in range(2, held + 1):
        root = _root(union.parent, star)
        # One more link is the term itself, which every star shares with the first.
        if union.links_to_first[star] > own_links[star] + 1 and not joined[root]:
            joined[root] = 1
            components -= 1
    found[0] = components
    found[1] = union.totals[held, _NODES] - 1
    found[2] = union.totals[held, _EDGES] - own_edges


@kernel
def _undo(union: _Union, held: int, goal: int) -> None:
    """Shrink the union from `held` levels to `goal`."""
    now, then = union.totals[held], union.totals[goal]
    for node in union.nodes[then[_NODES] : now[_NODES]]:
        union.level[node] = 0
    for entry in range(now[_WAITING], then[_WAITING], -1):
        union.last_waiting[union.waiting[entry, _TARGET]] = union.waiting[entry, _PREVIOUS]
    for merge in range(now[_MERGES] - 1, then[_MERGES] - 1, -1):
        small = union.merged[merge]
        union.size[union.parent[small]] -= union.size[small]
        union.parent[small] = small
