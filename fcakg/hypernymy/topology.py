"""The six topological features of Faralli, Finocchi, Ponzetto and Velardi (2019), section 3.

G−+ is induced on a term's hypernyms and their hyponyms, G+− on its hyponyms and their hypernyms,
both without the term. Each gives its weakly connected components, its nodes and its edges.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fcakg.core import parallel, progress
from fcakg.core.bits import Ids
from fcakg.core.parallel import thread_count
from fcakg.graph.adjacency import Adjacency, offsets_of, paired, spans
from fcakg.hypernymy.links import Links

NAMES = ("cc−+", "v−+", "e−+", "cc+−", "v+−", "e+−")

#: The nodes that a unit visits: from some 20 ms of work, up to 8 times that if threads are few.
_UNIT_VISITS = 1 << 18
_UNITS_PER_THREAD = 16
#: Terms are sorted by this many of their largest stars.
_SORTED_STARS = 4


@dataclass(frozen=True, eq=False)
class _Shared:
    """What every unit reads: the members of the stars on each side, and each edge at one end."""

    members: tuple[Adjacency, Adjacency]
    edges: Adjacency


@dataclass(frozen=True, eq=False)
class _Unit:
    """Some terms, their chains of centres on one side, and their rows in the result."""

    side: int
    rows: Ids
    terms: NDArray[np.int32]
    chains: Adjacency


def topology(up: Links, down: Links, terms: Ids, client: Any = None) -> NDArray[np.int64]:
    """A row of the six features for each term."""
    found = np.zeros((len(terms), 2, 3), np.int64)
    threads = sum(client.nthreads().values()) if hasattr(client, "nthreads") else thread_count()
    with progress.task("Measuring neighbourhoods") as work:
        shared, units = plan(up, down, terms, threads)
        work.total = len(units)
        for counts, unit in zip(parallel.each(measure, shared, units, client), units, strict=True):
            found[unit.rows, unit.side] = counts
            work.done += 1
    return found.reshape(-1, len(NAMES))


def plan(up: Links, down: Links, terms: Ids, threads: int) -> tuple[_Shared, list[_Unit]]:
    """The job, cut into units of about equal work."""
    units = [*_units(0, up, down, terms, threads), *_units(1, down, up, terms, threads)]
    # Turning the edges takes a pass over the graph, which a small job does not repay.
    edges = _from_lesser_end(up, down) if len(units) > 8 else up.adjacency
    return _Shared((down.adjacency, up.adjacency), edges), units


def measure(shared: _Shared, unit: _Unit) -> NDArray[np.int64]:
    """Components, nodes and edges for each term of a unit."""
    from fcakg.hypernymy import topology_kernel

    # Dask may deliver read-only arrays, for which Numba would compile the kernels again.
    lists = (
        topology_kernel.Lists(_read_only(part.offsets), _read_only(part.targets))
        for part in (unit.chains, shared.members[unit.side], shared.edges)
    )
    return topology_kernel.measure(_read_only(unit.terms), *lists)


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


def _from_lesser_end(up: Links, down: Links) -> Adjacency:
    """Each edge at its end of lower degree, so that a hub in a neighbourhood costs little."""
    degrees = np.diff(up.adjacency.offsets + down.adjacency.offsets).astype(np.int32)
    lower, upper = up.edges.sources, up.edges.targets
    turned = degrees[upper] < degrees[lower]
    # Not `Adjacency.of`: the two edges between a pair of terms must stay two.
    keys = paired(np.where(turned, upper, lower), np.where(turned, lower, upper))
    keys.sort()
    return Adjacency(offsets_of(keys >> 32, up.size), keys.astype(np.int32))


def _units(side: int, centres: Links, members: Links, terms: Ids, threads: int) -> list[_Unit]:
    rows = np.flatnonzero(centres.degrees(terms))
    if not len(rows):
        return []
    order, chains, visits = _chains(centres, members, terms[rows])
    rows = rows[order]
    even = int(visits.sum()) // (_UNITS_PER_THREAD * max(1, threads))
    # Each unit sets up arrays as long as the graph, which its work must outweigh.
    size = max(_UNIT_VISITS, min(even, 8 * _UNIT_VISITS), centres.size // 2)
    share = np.cumsum(visits) // size
    cuts = [0, *(np.flatnonzero(np.diff(share)) + 1).tolist(), len(rows)]
    units = []
    for start, end in pairwise(cuts):
        offsets = chains.offsets[start : end + 1]
        own = Adjacency(offsets - offsets[0], chains.targets[offsets[0] : offsets[-1]])
        units.append(_Unit(side, rows[start:end], terms[rows[start:end]].astype(np.int32), own))
    return units


def _chains(centres: Links, members: Links, terms: Ids) -> tuple[Ids, Adjacency, Ids]:
    """An order that brings similar chains together, the chains in it, and the work of each."""
    owners, found = centres.adjacency.gather(terms)
    used = np.flatnonzero(np.bincount(found))
    sizes = members.degrees(used) + 1
    by_size = np.argsort(-sizes, kind="stable")
    used, sizes = used[by_size], sizes[by_size]
    rank = np.zeros(centres.size, np.int32)
    rank[used] = np.arange(len(used))
    ranks = np.sort(paired(owners, rank[found])).astype(np.int32)
    lengths = centres.degrees(terms)
    starts = np.cumsum(lengths) - lengths

    heads = [
        np.where(lengths > star, ranks.take(starts + star, mode="clip"), -1)
        for star in range(_SORTED_STARS)
    ]
    order = np.lexsort(heads[::-1])
    lengths = lengths[order]
    ranks = ranks[spans(starts[order], starts[order] + lengths)]
    offsets = np.append(0, np.cumsum(lengths))

    visits = np.add.reduceat(sizes[ranks], offsets[:-1])
    same = np.ones(len(terms), bool)
    for head in heads:
        head = head[order]
        same &= (np.diff(head, prepend=-1) == 0) & (head >= 0)
        visits[same] -= sizes[head[same]] - 1
    return order, Adjacency(offsets, used[ranks].astype(np.int32)), visits
