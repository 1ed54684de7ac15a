"""Does the graph say what makes red wine more than wine? Section 2 of the paper."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from fcakg import files
from fcakg.analogy.facts import Facts
from fcakg.analogy.hierarchy.measures import pair_ids
from fcakg.analogy.modelling.categories import Categoriser, Category
from fcakg.analogy.modelling.differences import Difference, Differences
from fcakg.graph.loading import as_graph
from fcakg.graph.model import Graph
from fcakg.graph.names import Names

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

    graph: Graph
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
        show = Names(labels=self.graph.labels).show

        def cell(items: Sequence[Sequence[str]]) -> str:
            first = [[item] if isinstance(item, str) else item for item in items[:_SHOWN]]
            more = [f"{len(items) - _SHOWN:,} more"] if len(items) > _SHOWN else []
            return "; ".join([": ".join(map(show, terms)) for terms in first] + more)

        return [
            [
                *(self.graph.names.show(term, "class") for term in (row.child, row.parent)),
                row.category.name,
                *map(cell, (row.qualifiers, row.statements, row.of_instances, row.siblings)),
            ]
            for row in self.compounds[:k]
        ]

    def to_csv(self, path: files.FilePath) -> None:
        """Write Table 1 for all compounds."""
        files.write(path, files.csv_text([COLUMNS, *self.table()]))


def audit(graph: Any) -> Audit:
    """The subclass pairs whose label contains the parent's, and what the graph says of them."""
    facts = Facts(held := as_graph(graph))
    differences, categorise = Differences(facts), Categoriser(facts)
    families: dict[int, tuple[str, ...]] = {}
    compounds, pairs = [], differences.pairs()
    for child, parent in pairs:
        if differences.modifier(child, parent):
            if parent not in families:
                below = held.subclasses[parent]
                terms = held.classes.take(below[below != parent])
                families[parent] = tuple(sorted(terms, key=_by_number))
            found = differences.of(child, parent)
            compounds.append(
                Compound(**vars(found), category=categorise(found), _family=families[parent])
            )
    compounds.sort(key=lambda row: _by_number(row.child))
    return Audit(held, tuple(compounds), len(pairs))


def category(graph: Any, child: str, parent: str) -> Category:
    """How a class differs from a direct parent: one of `CATEGORIES` or "unknown", and why."""
    facts = Facts(held := as_graph(graph))
    return Categoriser(facts)(Differences(facts).of(*pair_ids(held, child, parent)))


def _by_number(term: str) -> tuple[str, int, str]:
    """Sorts Q9 before Q10."""
    stem = re.sub(r"\d+$", "", term)
    return stem, len(term), term
