"""The four metrics of a class hierarchy, and the filters on them.

Ilievski, Pujara and Shenoy, Does Wikidata Support Analogical Reasoning? (2022), section 4.2.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import isnan
from numbers import Real
from typing import overload
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from fcakg.analogy.facts import opened
from fcakg.analogy.hierarchy.extents import Extents
from fcakg.core.bits import Ids, Mask
from fcakg.core.progress import task
from fcakg.core.result import Listing
from fcakg.core.text import counted
from fcakg.errors import InputError
from fcakg.graph.index import Index
from fcakg.graph.sources import GraphSource

NONE = -1
_MOST_ANCESTORS = 1_000
NO_HIERARCHY = "the graph states no subclass (rdfs:subClassOf or wdt:P279)"


@dataclass(frozen=True)
class Metrics:
    """The metrics of a class under one of its direct parents.

    Attributes:
        child: The class.
        parent: The parent.
        instance_count: The distinct instances of the child, those of its subclasses included.
        reduction_ratio: The share of the parent's instances that the child lacks.
        class_overlap: The Jaccard index of the child and `sibling`.
        entropy: Of the parent over its direct subclasses, in bits.
        sibling: The largest other direct subclass of the parent; of equals, the first by IRI.
    """

    child: str
    parent: str
    instance_count: int
    reduction_ratio: float
    class_overlap: float
    entropy: float
    sibling: str | None


@dataclass(frozen=True)
class Filters:
    """Strict bounds on the metrics, by default the paper's. None lifts a bound.

    Attributes:
        min_instances: On `instance_count`.
        max_reduction: On `reduction_ratio`.
        max_overlap: On `class_overlap`.
        min_entropy: On `entropy`.
    """

    min_instances: float | None = 1000
    max_reduction: float | None = 0.85
    max_overlap: float | None = 0.5
    min_entropy: float | None = 1

    def __post_init__(self) -> None:
        for name, bound in vars(self).items():
            if bound is not None and (not isinstance(bound, Real) or isnan(bound)):
                raise InputError(f"`{name}` must be a number or None, not {bound!r}")


@dataclass(frozen=True, eq=False, repr=False)
class MetricColumns:
    """One row for each child and direct parent: class ids, and the metrics as arrays."""

    child: Ids
    parent: Ids
    instance_count: Ids
    reduction_ratio: NDArray[np.float64]
    class_overlap: NDArray[np.float64]
    entropy: NDArray[np.float64]
    sibling: Ids

    def take(self, rows: Ids | Mask | slice) -> "MetricColumns":
        return MetricColumns(*(column[rows] for column in vars(self).values()))

    def tests(self, filters: Filters) -> dict[str, Mask]:
        """Each bound in words, and the rows that keep it."""
        bounds = [
            ("instance count >", np.greater, self.instance_count, filters.min_instances),
            ("reduction ratio <", np.less, self.reduction_ratio, filters.max_reduction),
            ("class overlap <", np.less, self.class_overlap, filters.max_overlap),
            ("entropy >", np.greater, self.entropy, filters.min_entropy),
        ]
        # Rounding keeps a value that equals its bound from passing by an error in the last digit.
        return {
            f"{words} {bound:,.12g}": compare(values.round(12), bound)
            for words, compare, values, bound in bounds
            if bound is not None
        }


@dataclass(frozen=True, eq=False, repr=False)
class MetricsTable(Listing[Metrics]):
    """The metrics of many pairs, those with the most instances first.

    Attributes:
        notes: What the filters removed.
    """

    _graph: Index
    _pairs: MetricColumns
    notes: tuple[str, ...] = ()

    _columns = (*Metrics.__annotations__, "child_label", "parent_label", "sibling_label")

    @property
    def status(self) -> str:
        """How many pairs there are."""
        return f"MetricsTable: {counted(len(self), 'subclass pair')}"

    def __len__(self) -> int:
        return len(self._pairs.child)

    def _item(self, position: int) -> Metrics:
        return next(self._items(range(position, position + 1)))

    def _items(self, positions: range) -> Iterator[Metrics]:
        term = cache(lambda index: None if index == NONE else self._graph.classes[index])
        chosen = self._pairs.take(np.arange(positions.start, positions.stop, positions.step))
        child, parent, *values, sibling = (column.tolist() for column in vars(chosen).values())
        return map(Metrics, map(term, child), map(term, parent), *values, map(term, sibling))

    def _row(self, item: Metrics) -> list[object]:
        return [*vars(item).values(), *map(self._label, (item.child, item.parent, item.sibling))]

    @cached_property
    def _label(self) -> Callable[[str | None], str | None]:
        labels = self._graph.labels
        return cache(lambda term: term and labels.get(term))

    def passing(self, filters: Filters | None = None) -> "MetricsTable":
        """The pairs within all bounds.

        Args:
            filters: The bounds. By default, the paper's.

        Returns:
            A table whose `notes` say what each bound removed.

        >>> from fcakg import analogy
        >>> analogy.metrics("examples/analogy/culture.ttl").passing(analogy.Filters(5))
        <MetricsTable: 3 subclass pairs>
        """
        if not isinstance(filters, Filters | None):
            raise InputError(f"`filters` must be fcakg.analogy.Filters(...), not {filters!r}")
        if not len(self):
            return self
        kept, steps = np.ones(len(self), bool), list[str]()
        for bound, passes in self._pairs.tests(filters or Filters()).items():
            removed, failing = (kept & ~passes).sum(), (~passes).sum()
            alone = f" more ({failing:,} fail it)" if failing > removed else ""
            steps.append(f"{bound} removed {removed:,}{alone}")
            kept &= passes
        outcome = f"{kept.sum():,} of {len(self):,} subclass pairs pass the filters"
        notes = (f"{outcome}: {'; '.join(steps)}",) if steps else ()
        return replace(self, _pairs=self._pairs.take(kept), notes=self.notes + notes)


@overload
def metrics(graph: GraphSource) -> MetricsTable: ...
@overload
def metrics(graph: GraphSource, child: str, parent: str) -> Metrics: ...
def metrics(
    graph: GraphSource, child: str | None = None, parent: str | None = None
) -> Metrics | MetricsTable:
    """The paper's four metrics of a class under a direct parent.

    Args:
        graph: The graph.
        child: The class. Without it, all subclass pairs are measured.
        parent: One of its direct parents.

    Returns:
        The metrics of the one pair, or a table of all.

    >>> from fcakg import analogy
    >>> analogy.metrics("examples/analogy/culture.ttl", "film", "artwork").reduction_ratio
    0.7
    """
    if child is None and parent is None:
        return _table(opened(graph))
    return pair_table(graph, child, parent)[0]


def pair_table(source: GraphSource, child: str | None, parent: str | None) -> MetricsTable:
    """The table of one pair."""
    lower, upper = pair_ids(graph := opened(source), child, parent)
    pairs, _ = _measured(graph)
    return MetricsTable(graph, pairs.take((pairs.child == lower) & (pairs.parent == upper)))


def instance_counts(graph: Index) -> Ids:
    """For each class, its distinct instances and those of its subclasses."""
    return _measured(graph)[1]


def pair_ids(graph: Index, child: str | None, parent: str | None) -> tuple[int, int]:
    """The ids of a class and a direct parent, from their names."""
    if child is None or parent is None:
        raise InputError("give both a child and its parent, or neither")
    lower = int(graph.names.ids([child], "class")[0])
    stated = graph.superclasses[lower]
    parents = graph.classes.take(stated[stated != lower])
    # Of several classes with the parent's name, the child's own parent is meant.
    meant = [term for term in graph.names.matches(str(parent), "class") if term in parents]
    upper = meant[0] if len(meant) == 1 else graph.names.resolve(parent, "class")
    if upper not in parents:
        names = ", ".join(repr(graph.names.show(term, "class")) for term in parents[:10])
        hint = f"its parents are {names}" if names else "it has no parent"
        raise InputError(f"{child!r} is no direct subclass of {parent!r}; {hint}")
    return lower, int(graph.names.ids([upper], "class")[0])


def subclass_pairs(graph: Index) -> tuple[Ids, Ids]:
    """Each class and each of its stated parents, other than itself."""
    child, parent = graph.superclasses.sources, graph.superclasses.targets
    return child[child != parent], parent[child != parent]


def steps_up(graph: Index, classes: tuple[int, ...], limit: int) -> dict[int, int]:
    """These classes and those up to `limit` steps above them, with the fewest steps to each.

    In a noisy hierarchy nearly all classes lie above each other, so only the nearest are given.
    """
    steps = dict.fromkeys(classes, 0)
    queue = list(classes)
    for lower in queue:
        if steps[lower] == limit or len(steps) >= _MOST_ANCESTORS:
            break
        for upper in graph.superclasses[lower].tolist():
            if upper not in steps:
                steps[upper] = steps[lower] + 1
                queue.append(upper)
    return steps


_known: WeakKeyDictionary[Index, tuple[MetricColumns, Ids]] = WeakKeyDictionary()


def _measured(graph: Index) -> tuple[MetricColumns, Ids]:
    if graph not in _known:
        with task("Measuring the hierarchy"):
            _known[graph] = _measure(graph)
    return _known[graph]


def _table(graph: Index) -> MetricsTable:
    pairs, _ = _measured(graph)
    return MetricsTable(graph, pairs, () if len(pairs.child) else (NO_HIERARCHY,))


def _measure(graph: Index) -> tuple[MetricColumns, Ids]:
    child, parent = subclass_pairs(graph)
    extents, everyone = Extents(graph), np.arange(len(graph.classes))
    counts = extents.shared(everyone, everyone)

    sibling = _largest_siblings(child, parent, counts)
    has = sibling != NONE
    shared = extents.shared(child[has], sibling[has])
    overlap = np.zeros(len(child))
    overlap[has] = shared / np.maximum(1, counts[child[has]] + counts[sibling[has]] - shared)

    whole = np.maximum(1, counts[parent])
    share = counts[child] / whole
    bits = share * np.log2(whole / np.maximum(1, counts[child]))
    entropy = np.bincount(parent, bits, len(counts))[parent].astype(float)
    reduction = (counts[parent] - counts[child]) / whole
    columns = MetricColumns(child, parent, counts[child], reduction, overlap, entropy, sibling)
    return columns.take(np.argsort(-counts[child], kind="stable")), counts


def _largest_siblings(child: Ids, parent: Ids, counts: Ids) -> Ids:
    """The parent's largest child or, for that child itself, the second largest."""
    order = np.lexsort((child, -counts[child], parent))
    children, parents = np.append(child[order], NONE), np.append(parent[order], NONE)
    first = parents[:-1].searchsorted(parent)
    second = np.where(parents[first + 1] == parent, children[first + 1], NONE)
    return np.where(children[first] == child, second, children[first])
