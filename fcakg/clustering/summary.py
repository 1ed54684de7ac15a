"""The few clusters that show the different kinds of objects.

An object is served by a cluster as well as it resembles the other members, and the summary is to
serve every object by its best cluster: a facility location problem, solved greedily. Resemblance is
measured twice, on what an object is (its classes, and which roles it has) and on all that is said
of it, so both broad kinds and the groups within them earn a place. An object in no cluster yet
gains most, which is what brings in small distinct groups.

Matrix products are taken of small whole numbers, so that they are the same on every machine.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fcakg import bits, progress
from fcakg.bits import Bits, Ids, Mask
from fcakg.clustering.scope import Scope
from fcakg.el import build
from fcakg.el.level import Level
from fcakg.el.tree import TOP, Op, Tree

Matrix = NDArray[np.float32]

MOST_OVERLAP = 0.8
_SAMPLE, _MOST_CANDIDATES, _REFINEMENTS = 2048, 3000, 60
_GRAIN = 1000
#: What each further name or operator in a description leaves of a cluster's worth.
_BREVITY = 0.96
#: The worth of being in any cluster, beside resemblance, which runs from 0 to 1 in each view.
_COVERAGE = 0.5
#: Resemblance is averaged as if a cluster also had so many members that resemble nobody, since
#: any two or three objects may be alike by chance.
_STRANGERS = 2
#: What a name that is a bare number, such as Q42 with no label, leaves of a cluster's worth.
_UNNAMED = 0.7


def telling_clusters(
    scope: Scope, count: int, min_size: int, among: Bits | None = None
) -> list[tuple[Bits, Tree]]:
    """Up to `count` clusters other than the top, with descriptions; from `among`, if given."""
    with progress.task("Summing up", count) as task:
        pool = _Pool.of(scope, min_size, among)
        chosen: list[tuple[Bits, Tree]] = []
        while len(chosen) < count and (best := pool.take_best()) is not None:
            extent, parts = best
            hint = build.conjunction(map(scope.level.tree, parts)) if parts else None
            chosen.append((extent, scope.describe(extent, hint=hint)))
            task.done += 1
    return chosen


@dataclass
class _Pool:
    """Candidate clusters, judged on a sample of the objects."""

    scope: Scope
    min_size: int
    #: The sample's attributes, how many objects each row stands for, and rows' resemblances.
    cells: Mask
    weights: Matrix
    views: list[Matrix]
    #: How well each row is served so far, in each view.
    served: Matrix
    refines: bool

    def __post_init__(self) -> None:
        self.taken = [bits.full(self.scope.width)]
        self.parts: list[tuple[int, ...]] = []
        self.extents: list[Bits | None] = []
        self.factors = np.zeros(0)
        self.checked: set[int] = set()
        self.known: set[bytes] = set()
        #: A row for each (candidate, member): their positions, and the service in each view.
        self.owners = self.rows = np.zeros(0, np.int64)
        self.service = np.zeros((len(self.views), 0), np.float32)

    @classmethod
    def of(cls, scope: Scope, min_size: int, among: Bits | None) -> Self:
        level = scope.level
        sample, weights = _sample(level)
        cells = bits.unpack(level.rows[sample], len(level.columns))
        views = _resemblances(level, cells)
        served = np.zeros((len(views), len(sample)), np.float32)
        pool = cls(scope, min_size, cells, weights, views, served, refines=among is None)
        if among is None:
            single = np.flatnonzero(cells.any(axis=0))[:_MOST_CANDIDATES]
            pool.offer([(index,) for index in single.tolist()], cells[:, single].T)
        else:
            pool.offer([()] * len(among), bits.unpack(among, scope.width)[:, sample], among)
        return pool

    def offer(
        self, parts: list[tuple[int, ...]], members: Mask, extents: Bits | None = None
    ) -> None:
        """Add candidates: conjunctions of attributes, or else given extents."""
        fresh = []
        for index, key in enumerate(map(bytes, np.packbits(members, axis=1))):
            if key not in self.known and any(key):
                self.known.add(key)
                fresh.append(index)
        weighted = members[fresh] * self.weights
        owners, rows = np.nonzero(weighted)
        others = (weighted.sum(axis=1) + _STRANGERS - 1)[owners] * _GRAIN
        # A member's resemblance to itself is left out, or singletons would serve best.
        means = [((weighted @ view)[owners, rows] - _GRAIN).clip(0) / others for view in self.views]
        self.service = np.hstack([self.service, np.array(means, np.float32) + _COVERAGE / 2])
        self.owners = np.append(self.owners, owners + len(self.parts))
        self.rows = np.append(self.rows, rows)
        costs = self.scope.level.costs
        lengths = [costs[list(parts[index])].sum() + len(parts[index]) for index in fresh]
        self.factors = np.append(self.factors, _BREVITY ** np.array(lengths))
        self.parts += [parts[index] for index in fresh]
        self.extents += [None if extents is None else extents[index] for index in fresh]

    def take_best(self) -> tuple[Bits, tuple[int, ...]] | None:
        """The candidate that adds most and is no near-copy of a cluster already taken."""
        gains = self._gains()
        for best in self._ranked(gains):
            self.factors[best] = 0
            extent = self._extent(best)
            if self._is_new(extent):
                own = self.owners == best
                rows = self.rows[own]
                self.served[:, rows] = np.maximum(self.served[:, rows], self.service[:, own])
                self.taken.append(extent)
                if self.refines:
                    self._refine(self.parts[best], rows)
                return extent, self.parts[best]
        return None

    def _gains(self) -> NDArray[np.float64]:
        better = (self.service - self.served[:, self.rows]).clip(0).sum(axis=0)
        # Among clusters that add nothing, the larger ones come first.
        gains = np.bincount(self.owners, (better + 1e-6) * self.weights[self.rows], len(self.parts))
        return np.asarray(gains, float)

    def _ranked(self, gains: NDArray[np.float64]) -> Iterator[int]:
        """The open candidates, best first. One whose names tell the reader nothing is put back."""
        while (scores := gains * self.factors).any():
            best = int(scores.argmax())
            if best in self.checked:
                yield best
                continue
            self.checked.add(best)
            trees = map(self.scope.level.tree, self.parts[best])
            self.factors[best] *= _UNNAMED ** sum(self._unnamed(tree) for tree in trees)

    def _unnamed(self, tree: Tree) -> int:
        """The names in a tree that are bare numbers, such as Q42 with no label."""
        own = tree.op in (Op.CLASS, Op.VALUE) and self.scope.graph.names.is_opaque(tree.name)
        return own + sum(self._unnamed(part) for part in tree.parts if part is not TOP)

    def _extent(self, candidate: int) -> Bits:
        given, level = self.extents[candidate], self.scope.level
        if given is not None:
            return given
        return bits.intersection(level.columns[list(self.parts[candidate])], self.scope.width)

    def _is_new(self, extent: Bits) -> bool:
        taken = np.stack(self.taken)
        overlap = bits.count(taken & extent) / bits.count(taken | extent)
        # Nearly all the objects may still be a kind of their own, beside a few of another.
        allowed = np.append(0.95, np.full(len(taken) - 1, MOST_OVERLAP))
        return bool(bits.count(extent) >= self.min_size and (overlap <= allowed).all())

    def _refine(self, parts: tuple[int, ...], rows: Ids) -> None:
        """Offer the parts of a cluster that one more attribute picks out."""
        inside, weights = self.cells[rows], self.weights[rows]
        sizes, total = weights @ inside, weights.sum()
        merit = np.minimum(sizes, total - sizes) / self.scope.level.costs**2
        merit[(sizes > MOST_OVERLAP * total) | (sizes == self.weights @ self.cells)] = 0
        extra = np.argsort(-merit, kind="stable")[: min(_REFINEMENTS, np.count_nonzero(merit))]
        members = np.zeros((len(extra), len(self.cells)), bool)
        members[:, rows] = inside[:, extra].T
        self.offer([(*parts, index) for index in extra.tolist()], members)


def _sample(level: Level) -> tuple[Ids, Matrix]:
    """Objects with distinct rows that stand for all, and for how many each stands."""
    spread = np.random.RandomState(0).permutation(len(level.nodes))
    for size in (4 * _SAMPLE, _SAMPLE):
        drawn = np.sort(spread[:size])
        first, kinds = bits.distinct(level.rows[drawn])
        if len(first) <= _SAMPLE:
            break
    return drawn[first], np.bincount(kinds).astype(np.float32)


def _resemblances(level: Level, cells: Mask) -> list[Matrix]:
    """The cosine of each two rows, in thousandths: on what they are, and on all attributes."""
    sizes = bits.count(level.columns)
    rarity = np.round(4 * np.log2(len(level.nodes) / np.maximum(sizes, 1))) * (sizes > 1)
    tiers = np.array([_tier(level, index) for index in range(len(sizes))])
    kind, near, far = (_cosines(cells, (rarity + 1) * (tiers == tier)) for tier in range(3))
    present = [view for view in (kind, near, near, far) if view is not None]
    broad = np.eye(len(cells), dtype=np.float32) if kind is None else kind
    fine = sum(present) / len(present) if present else broad
    views = [np.round(_GRAIN * view) for view in (broad, fine)]
    for view in views:
        np.fill_diagonal(view, _GRAIN)
    return views


def _tier(level: Level, index: int) -> int:
    """0 for a class or `∃r.⊤`, 1 for any other attribute of depth 1, and 2 for a deeper one."""
    recipe = level.recipes[index]
    if isinstance(recipe, Tree) and (recipe.depth == 0 or recipe.filler is TOP):
        return 0
    return 1 if level.costs[index] <= 4 else 2


def _cosines(cells: Mask, weights: NDArray[np.float64]) -> Matrix | None:
    used = np.flatnonzero((weights > 0) & cells.any(axis=0))
    if len(used) == 0:
        return None
    rows = cells[:, used].astype(np.float32)
    products = (rows * weights[used].astype(np.float32)) @ rows.T
    scales = 1 / np.sqrt(np.maximum(products.diagonal(), 1))
    return np.asarray(products * scales * scales[:, None], np.float32)
