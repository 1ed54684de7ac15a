"""The few clusters that show the different kinds of objects.

An object is served by a cluster as well as it resembles the other members, and the summary is to
serve every object by its best cluster: a facility location problem, solved greedily. Resemblance is
measured twice, on what an object is and on what is said of it, so both broad kinds and the groups
within them earn a place. An object in no cluster yet gains most, which brings in small distinct
groups. The candidates are single attributes, and each chosen cluster with one attribute more.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from fcakg.clustering.resemblance import FAR, Sample
from fcakg.clustering.scope import Scope
from fcakg.core import bits, progress
from fcakg.core.bits import Bits, Ids, Mask
from fcakg.el import build
from fcakg.el.tree import Op, Tree, subtrees

#: The most that two clusters may overlap (Jaccard), and that a cluster and the top may.
MOST_OVERLAP, MOST_OF_ALL = 0.8, 0.95
_SINGLES, _REFINEMENTS = 3000, 60
#: The worth of being in any cluster, in each view. Resemblance runs from 0 to 1.
_COVERAGE = 0.25
#: What is left of a cluster's worth for each name or operator in its description, for each
#: attribute deeper than one role, and for each name that is a bare number, such as Q42.
_BREVITY, _INDIRECT, _UNNAMED = 0.92, 0.7, 0.7


def telling_clusters(
    scope: Scope, count: int, min_size: int, among: Bits | None = None
) -> list[tuple[Bits, Tree]]:
    """Up to `count` clusters other than the top, with descriptions; from `among`, if given."""
    chosen: list[tuple[Bits, Tree]] = []
    with progress.task("Summing up", count) as task:
        pool = _Pool(scope, min_size, among)
        while len(chosen) < count and (best := pool.take_best()) is not None:
            extent, parts = best
            hint = build.conjunction(map(scope.level.tree, parts)) if parts else None
            chosen.append((extent, scope.describe(extent, hint=hint)))
            task.done += 1
    return chosen


@dataclass
class _Candidate:
    """The intersection of some attributes, or else a given extent; `members` are sample rows."""

    parts: tuple[int, ...]
    members: Mask
    extent: Bits | None = None
    names_checked: bool = False


class _Pool:
    def __init__(self, scope: Scope, min_size: int, among: Bits | None) -> None:
        self.scope, self.min_size = scope, min_size
        self.sample = sample = Sample.of(scope.level)
        self.taken = [bits.full(scope.width)]
        self.candidates: list[_Candidate] = []
        self.known: set[bytes] = set()
        #: For each candidate, its size and what its description leaves of its worth; 0 once taken.
        self.sizes = self.factors = np.zeros(0)
        #: The sample's members of each candidate, and of each cluster taken, packed.
        self.packed = self.packed_taken = np.zeros((0, bits.words(len(sample.cells))), np.uint64)
        #: How well each row is served so far, in each view.
        self.served = np.zeros((2, len(sample.cells)), np.float32)
        #: Each (candidate, row) that would serve the row better, and how well in each view.
        self.owners = self.rows = np.zeros(0, np.int64)
        self.service = np.zeros((2, 0), np.float32)
        if among is None:
            singles = np.flatnonzero(sample.cells.any(axis=0))[:_SINGLES].tolist()
            first = [_Candidate((index,), sample.cells[:, index]) for index in singles]
        else:
            first = [
                _Candidate((), bits.unpack(e, scope.width)[sample.positions], e) for e in among
            ]
        self._offer(first, np.arange(len(sample.cells)))

    def take_best(self) -> tuple[Bits, tuple[int, ...]] | None:
        """The candidate that adds most and is no near-copy of a cluster already taken."""
        for best in self._ranked(self._gains() * self._novelty()):
            self.factors[best] = 0
            candidate = self.candidates[best]
            extent = self._extent(candidate)
            if self._is_new(extent):
                own = self.owners == best
                rows = self.rows[own]
                self.served[:, rows] = np.maximum(self.served[:, rows], self.service[:, own])
                self.taken.append(extent)
                self.packed_taken = np.vstack([self.packed_taken, self.packed[best]])
                if candidate.parts:
                    self._refine(candidate)
                return extent, candidate.parts
        return None

    def _offer(self, candidates: list[_Candidate], rows: Ids) -> None:
        """Add the new ones among some candidates, whose members are all in these rows."""
        fresh = {}
        for candidate in candidates:
            key = np.packbits(candidate.members).tobytes()
            if key not in self.known and any(key):
                self.known.add(key)
                fresh[key] = candidate
        if not fresh:
            return
        members = np.stack([candidate.members[rows] for candidate in fresh.values()])
        owners, served, cohesion = self.sample.cohesion(members, rows)
        self.owners = np.append(self.owners, owners + len(self.candidates))
        self.rows = np.append(self.rows, served)
        self.service = np.hstack([self.service, cohesion + _COVERAGE])
        self.sizes = np.append(self.sizes, members @ self.sample.weights[rows])
        self.factors = np.append(self.factors, [self._factor(c.parts) for c in fresh.values()])
        self.packed = np.vstack([self.packed, bits.pack([c.members for c in fresh.values()])])
        self.candidates += fresh.values()

    def _factor(self, parts: tuple[int, ...]) -> float:
        length = sum(self.scope.level.costs[index] + 1 for index in parts)
        indirect = sum(self.sample.tiers[index] == FAR for index in parts)
        return round(float(_BREVITY**length * _INDIRECT**indirect), 9)

    def _gains(self) -> NDArray[np.float64]:
        better = (self.service - self.served[:, self.rows]).clip(0).sum(axis=0)
        # Rows are only ever served better, so a pair that gains nothing now never will.
        useful = np.flatnonzero(better)
        self.owners, self.rows = self.owners[useful], self.rows[useful]
        self.service = self.service[:, useful]
        worth = better[useful] * self.sample.weights[self.rows]
        # Of the clusters that add nothing, the larger come first, and a single object never.
        return np.bincount(self.owners, worth, len(self.candidates)) + 1e-6 * (self.sizes - 1)

    def _novelty(self) -> NDArray[np.float64]:
        """For each candidate, how little it overlaps the clusters that are taken."""
        overlaps = (_jaccard(self.packed, taken) for taken in self.packed_taken)
        return 1 - 0.99 * reduce(np.maximum, overlaps, np.zeros(len(self.packed)))

    def _ranked(self, gains: NDArray[np.float64]) -> Iterator[int]:
        """The open candidates, best first. Their names are looked at only when they lead."""
        is_opaque = self.scope.graph.names.is_opaque
        while (scores := gains * self.factors).any():
            best = int(scores.argmax())
            candidate = self.candidates[best]
            if candidate.names_checked:
                yield best
            else:
                candidate.names_checked = True
                trees = subtrees(*map(self.scope.level.tree, candidate.parts))
                names = (tree.name for tree in trees if tree.op in (Op.CLASS, Op.VALUE))
                self.factors[best] *= _UNNAMED ** sum(map(is_opaque, names))

    def _extent(self, candidate: _Candidate) -> Bits:
        if candidate.extent is not None:
            return candidate.extent
        return bits.intersection(self.scope.level.columns[list(candidate.parts)], self.scope.width)

    def _is_new(self, extent: Bits) -> bool:
        overlap = _jaccard(np.stack(self.taken), extent)
        distinct = overlap[0] <= MOST_OF_ALL and (overlap[1:] <= MOST_OVERLAP).all()
        return bool(distinct and bits.count(extent) >= self.min_size)

    def _refine(self, parent: _Candidate) -> None:
        """Offer the parts of a cluster that one more attribute splits off most evenly."""
        cells, rows = self.sample.cells, np.flatnonzero(parent.members)
        weights = self.sample.weights[rows]
        sizes, total = weights @ cells[rows], weights.sum()
        merit = np.minimum(sizes, total - sizes) / self.scope.level.costs**2
        merit[sizes > MOST_OVERLAP * total] = 0
        extra = np.argsort(-merit, kind="stable")[: min(_REFINEMENTS, np.count_nonzero(merit))]
        parts = [
            _Candidate((*parent.parts, i), parent.members & cells[:, i]) for i in extra.tolist()
        ]
        self._offer(parts, rows)


def _jaccard(sets: Bits, other: Bits) -> NDArray[np.float64]:
    return np.asarray(bits.count(sets & other) / bits.count(sets | other))
