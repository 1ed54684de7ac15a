"""Does the graph say what makes red wine more than wine? Section 2 of the paper."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from weakref import WeakKeyDictionary

from fcakg.analogy.hierarchy.metrics import pair_ids
from fcakg.analogy.modelling.categories import Categoriser, Category
from fcakg.analogy.modelling.differences import Difference
from fcakg.analogy.statements import Facts, Statement, opened, shown
from fcakg.core import files
from fcakg.core.progress import track
from fcakg.graph.index import Index
from fcakg.graph.sources import GraphSource

COLUMNS = ("subject", "object", "category", "qualifiers", "statements", "instances", "siblings")
_SHOWN = 4


@dataclass(frozen=True)
class Compound(Difference):
    """A subclass whose label contains its parent's: a row of the paper's Table 1."""

    category: Category
    #: All direct subclasses of the parent. Compounds of one parent share this tuple.
    _family: tuple[str, ...] = field(repr=False)

    @property
    def siblings(self) -> tuple[str, ...]:
        """The other direct subclasses of the parent."""
        return tuple(term for term in self._family if term != self.child)

    @property
    def explained(self) -> bool:
        """Whether a qualifier, or a statement about the child, sets it apart from its parent."""
        return bool(self.qualifiers or self.statements)


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """The compounds of a graph. Low identifiers come first, as a sign of being well known."""

    graph: Index
    compounds: tuple[Compound, ...]
    #: All pairs of a class and a direct parent.
    pairs: int

    def __len__(self) -> int:
        return len(self.compounds)

    def __iter__(self) -> Iterator[Compound]:
        return iter(self.compounds)

    def __getitem__(self, index: int) -> Compound:
        return self.compounds[index]

    def __repr__(self) -> str:
        return f"<Audit: {len(self):,} compounds, {self.explained:.0%} explained>"

    @property
    def explained(self) -> float:
        """The share of the compounds for which the graph says what sets the child apart."""
        return self.counts["explained"] / max(1, len(self))

    @property
    def counts(self) -> dict[str, int]:
        """How many compounds have each kind of evidence."""
        kinds = ("explained", "qualifiers", "statements", "of_instances")
        return {kind: sum(bool(getattr(row, kind)) for row in self) for kind in kinds}

    def table(self, k: int | None = None) -> list[list[str]]:
        """The first rows of Table 1 in words, under `COLUMNS`. Long cells are cut."""
        names = self.graph.names
        show = cache(lambda term: shown(term, names))

        def said(statements: tuple[Statement, ...]) -> str:
            return _cut((": ".join(map(show, terms)) for terms in statements), len(statements))

        return [
            [
                *(names.show(term, "class") for term in (row.child, row.parent)),
                row.category.name,
                *map(said, (row.qualifiers, row.statements, row.of_instances)),
                # A parent may have a million children, so `siblings` is not made for each.
                _cut((show(t) for t in row._family if t != row.child), len(row._family) - 1),
            ]
            for row in self.compounds[:k]
        ]

    def to_csv(self, path: files.FilePath) -> None:
        """Write Table 1 for all compounds."""
        files.write_csv(path, COLUMNS, self.table())


def audit(graph: GraphSource) -> Audit:
    """The subclass pairs whose label contains the parent's, and what the graph says of them."""
    categorise = Categoriser(Facts(held := opened(graph)))
    differences = categorise.differences

    @cache
    def family(parent: int) -> tuple[str, ...]:
        below = held.subclasses[parent]
        return tuple(sorted(held.classes.take(below[below != parent]), key=_by_number))

    compounds, pairs = [], differences.pairs()
    for child, parent in track(pairs, "Reading subclass pairs"):
        if differences.modifier(child, parent):
            found = differences.of(child, parent)
            compounds.append(
                Compound(**vars(found), category=categorise(found), _family=family(parent))
            )
    compounds.sort(key=lambda row: _by_number(row.child))
    return Audit(held, tuple(compounds), len(pairs))


_categorisers: WeakKeyDictionary[Index, Categoriser] = WeakKeyDictionary()


def category(graph: GraphSource, child: str, parent: str) -> Category:
    """How a class differs from a direct parent: one of `CATEGORIES` or "unknown", and why."""
    pair = pair_ids(held := opened(graph), child, parent)
    if held not in _categorisers:
        # It reads a copy, since an entry that refers to its own key is never dropped.
        _categorisers[held] = Categoriser(Facts(replace(held)))
    categorise = _categorisers[held]
    return categorise(categorise.differences.of(*pair))


def _cut(items: Iterable[str], count: int) -> str:
    """The first few of `count` items."""
    more = [f"{count - _SHOWN:,} more"] if count > _SHOWN else []
    return "; ".join([*islice(items, _SHOWN), *more])


def _by_number(term: str) -> tuple[str, int, str]:
    """Sorts Q9 before Q10."""
    stem = re.sub(r"\d+$", "", term)
    return stem, len(term), term
