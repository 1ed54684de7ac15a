"""The four metrics of a class hierarchy, and the filters on them.

Ilievski, Pujara and Shenoy, Does Wikidata Support Analogical Reasoning? (2022), section 4.2.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from math import inf, isnan
from numbers import Real
from typing import TYPE_CHECKING, Any, overload
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from fcakg.analogy.hierarchy.extents import Extents
from fcakg.analogy.statements import opened
from fcakg.core import files
from fcakg.core.bits import Ids, Mask
from fcakg.core.progress import task
from fcakg.errors import InputError, require
from fcakg.graph.index import Index
from fcakg.graph.sources import GraphSource

if TYPE_CHECKING:
    import pandas

NONE = -1
NO_HIERARCHY = "the graph states no subclass (rdfs:subClassOf or wdt:P279)"


@dataclass(frozen=True)
class Metrics:
    """The metrics of a class under one of its direct parents."""

    child: str
    parent: str
    #: The distinct instances of the child, those of its subclasses included.
    instance_count: int
    #: The share of the parent's instances that the child lacks.
    reduction_ratio: float
    #: The Jaccard index of the child and `sibling`.
    class_overlap: float
    #: Of the parent over its direct subclasses, in bits.
    entropy: float
    #: The largest other direct subclass of the parent; of equals, the first by IRI.
    sibling: str | None


@dataclass(frozen=True)
class Filters:
    """Strict bounds on the metrics, by default the paper's. None lifts a bound."""

    min_instances: float | None = 1000
    max_reduction: float | None = 0.85
    max_overlap: float | None = 0.5
    min_entropy: float | None = 1

    def __post_init__(self) -> None:
        for name, bound in vars(self).items():
            if bound is not None and (not isinstance(bound, Real) or isnan(bound)):
                raise InputError(f"{name} must be a number or None, not {bound!r}")


@dataclass(frozen=True, eq=False, repr=False)
class Columns:
    """One row for each child and direct parent: class ids, and the metrics as arrays."""

    child: Ids
    parent: Ids
    instance_count: Ids
    reduction_ratio: NDArray[np.float64]
    class_overlap: NDArray[np.float64]
    entropy: NDArray[np.float64]
    sibling: Ids

    def take(self, rows: Ids | Mask | slice) -> "Columns":
        return Columns(*(column[rows] for column in vars(self).values()))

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
class MetricsTable(Sequence[Metrics]):
    """The metrics of many pairs, those with the most instances first."""

    graph: Index
    columns: Columns
    #: The instance count of every class, in the order of `graph.classes`.
    instance_counts: Ids
    #: What the filters removed, in sentences for the user.
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns.child)

    @overload
    def __getitem__(self, index: int) -> Metrics: ...
    @overload
    def __getitem__(self, index: slice) -> list[Metrics]: ...
    def __getitem__(self, index: int | slice) -> Metrics | list[Metrics]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        child, parent, *values, sibling = (c[index].item() for c in vars(self.columns).values())
        classes = self.graph.classes
        values.append(None if sibling == NONE else classes[sibling])
        return Metrics(classes[child], classes[parent], *values)

    def __repr__(self) -> str:
        return f"<MetricsTable: {len(self):,} subclass pairs>"

    def passing(self, filters: Filters | None = None) -> "MetricsTable":
        """The pairs within all bounds. `notes` says what each bound removed."""
        if not isinstance(filters, Filters | None):
            raise InputError(f"filters must be fcakg.analogy.Filters(...), not {filters!r}")
        if not len(self):
            return self
        kept, steps = np.ones(len(self), bool), list[str]()
        for bound, passes in self.columns.tests(filters or Filters()).items():
            removed, failing = (kept & ~passes).sum(), (~passes).sum()
            alone = f" more ({failing:,} fail it)" if failing > removed else ""
            steps.append(f"{bound} removed {removed:,}{alone}")
            kept &= passes
        outcome = f"{kept.sum():,} of {len(self):,} subclass pairs pass the filters"
        notes = (f"{outcome}: {'; '.join(steps)}",) if steps else ()
        return replace(self, columns=self.columns.take(kept), notes=self.notes + notes)

    def to_csv(self, path: files.FilePath) -> None:
        """Write the rows, with labels beside the IRIs."""
        table = self._by_name()
        files.write_csv(path, list(table), zip(*table.values(), strict=True))

    def to_dataframe(self) -> "pandas.DataFrame":
        """The rows, with labels beside the IRIs."""
        frame: pandas.DataFrame = require("pandas", "pandas").DataFrame(self._by_name())
        return frame

    def _by_name(self) -> dict[str, list[Any]]:
        table = {part.name: getattr(self.columns, part.name).tolist() for part in fields(Metrics)}
        term = cache(lambda index: None if index == NONE else self.graph.classes[index])
        label = cache(lambda term: term and self.graph.labels.get(term))
        for name in ("child", "parent", "sibling"):
            table[name] = list(map(term, table[name]))
            table[f"{name}_label"] = list(map(label, table[name]))
        return table


@overload
def metrics(graph: GraphSource) -> MetricsTable: ...
@overload
def metrics(graph: GraphSource, child: str, parent: str) -> Metrics: ...
def metrics(
    graph: GraphSource, child: str | None = None, parent: str | None = None
) -> Metrics | MetricsTable:
    """The metrics of a class under a direct parent or, without them, of all such pairs."""
    if child is None and parent is None:
        return _table(opened(graph))
    return pair_table(graph, child, parent)[0]


def pair_table(source: Any, child: str | None, parent: str | None) -> MetricsTable:
    """The table of one pair."""
    graph = opened(source)
    lower, upper = pair_ids(graph, child, parent)
    table = _table(graph)
    found = (table.columns.child == lower) & (table.columns.parent == upper)
    return replace(table, columns=table.columns.take(found))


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


def steps_up(graph: Index, classes: tuple[int, ...], limit: float = inf) -> dict[int, int]:
    """These classes and those up to `limit` steps above them, with the fewest steps to each."""
    steps = dict.fromkeys(classes, 0)
    queue = list(classes)
    for lower in queue:
        for upper in graph.superclasses[lower].tolist() if steps[lower] < limit else ():
            if upper not in steps:
                steps[upper] = steps[lower] + 1
                queue.append(upper)
    return steps


_measured: WeakKeyDictionary[Index, tuple[Columns, Ids]] = WeakKeyDictionary()


def _table(graph: Index) -> MetricsTable:
    if graph not in _measured:
        with task("Measuring the hierarchy"):
            _measured[graph] = _measure(graph)
    columns, counts = _measured[graph]
    return MetricsTable(graph, columns, counts, () if len(columns.child) else (NO_HIERARCHY,))


def _measure(graph: Index) -> tuple[Columns, Ids]:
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
    columns = Columns(child, parent, counts[child], reduction, overlap, entropy, sibling)
    return columns.take(np.argsort(-counts[child], kind="stable")), counts


def _largest_siblings(child: Ids, parent: Ids, counts: Ids) -> Ids:
    """The parent's largest child or, for that child itself, the second largest."""
    order = np.lexsort((child, -counts[child], parent))
    children, parents = np.append(child[order], NONE), np.append(parent[order], NONE)
    first = parents[:-1].searchsorted(parent)
    second = np.where(parents[first + 1] == parent, children[first + 1], NONE)
    return np.where(children[first] == child, second, children[first])
