"""The columns of a table as statements, whether they come from a file or from memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, compress, pairwise
from typing import Any

import numpy as np

from fcakg.core.bits import Ids
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.iris import INDIVIDUAL, TYPE, WDT, WIKIDATA, WIKIDATA_PREFIXES
from fcakg.graph.literals import Literal, is_literal
from fcakg.graph.readers import cells, kgtk
from fcakg.graph.readers.layout import Layout
from fcakg.graph.reification import NORMAL, RANKS, best_ranked
from fcakg.graph.statements import Statements
from fcakg.tables import composed
from fcakg.totals import is_total

_SAMPLE_ROWS = 500

Column = Sequence[str]
#: What follows the third cell in WD50K: a row's number, a qualifier and its value.
Tails = Sequence[tuple[Any, ...]]


@dataclass(frozen=True)
class Speller:
    """Turns the columns of one table into triples of ids."""

    into: Statements
    is_kgtk: bool = False
    is_wikidata: bool = False
    #: Whether the table's entities are named by numbers.
    is_numbered: bool = False

    def subjects(self, column: Column) -> Ids:
        spell = kgtk.symbol_term if self.is_kgtk else cells.name_term
        if self.is_wikidata and not self.is_kgtk:
            return self.into.intern(column, lambda cell: cells.wikidata_term(spell(cell)))
        return self.into.intern(column, spell)

    def statements(self, roles: Column, values: Column) -> tuple[Ids, Ids]:
        """The ids of predicates and their values. A role's values are judged together."""
        spell = partial(cells.predicate_term, wikidata=self.is_wikidata)
        predicates = self.into.intern(roles, spell)
        order = np.argsort(predicates, kind="stable")
        starts = predicates[order].searchsorted(sorted_set(predicates)).tolist()
        ordered, objects = np.array(values, object)[order], np.empty_like(predicates)
        for start, end in pairwise([*starts, len(order)]):
            own = ordered[start:end].tolist()
            terms = self._values(dict.fromkeys(own), self.into.terms[predicates[order[start]]])
            objects[order[start:end]] = self.into.intern(own, terms.__getitem__)
        return predicates, objects

    def _values(self, distinct: dict[str, None], predicate: str) -> dict[str, str]:
        if self.is_kgtk:
            terms = {cell: kgtk.value_term(cell) for cell in distinct}
        else:
            terms = cells.value_terms(distinct, predicate, self.is_numbered)
            if self.is_wikidata:
                terms = {cell: cells.wikidata_term(term) for cell, term in terms.items()}
        if predicate.startswith(WDT) or predicate in cells.TEXTS:
            # What is neither an item nor an address is text, whether or not it was quoted.
            plain = (cell for cell, term in terms.items() if term == composed(cell))
            texts = (cell for cell in plain if "://" not in cell and not is_literal(cell))
            terms |= {cell: Literal(terms[cell]).term for cell in texts}
        return terms

    def add(self, sources: Column, roles: Column, targets: Column) -> Ids:
        """Add triples, and return their rows."""
        rows = np.column_stack([self.subjects(sources), *self.statements(roles, targets)])
        self.into.triples.append(self._present(rows))
        return rows

    def _present(self, rows: Ids) -> Ids:
        """The rows whose last term is not a missing value."""
        terms, used = self.into.terms, sorted_set(rows[:, -1]).tolist()
        return rows[~np.isin(rows[:, -1], [at for at in used if terms[at] == cells.MISSING])]

    def link(self, sources: Column, roles: Column, targets: Column) -> Ids:
        """The same for targets that are all entities."""
        predicates = self.into.intern(roles, cells.predicate_term)
        rows = np.column_stack([self.subjects(sources), predicates, self.subjects(targets)])
        self.into.triples.append(rows)
        return rows

    def qualify(self, triples: Ids, qualifiers: Column, values: Column) -> None:
        """Add a qualifier to each of the triples whose value is not empty."""
        filled = np.fromiter(map(bool, values), bool, len(values))
        ends = self.statements(list(compress(qualifiers, values)), list(filter(None, values)))
        self.into.qualifiers.append(self._present(np.column_stack([triples[filled], *ends])))

    def describe(self, entities: Column, name: str, values: Column) -> None:
        """Add a statement about each of the entities whose value is not empty."""
        filled = list(filter(None, values))
        self.add(list(compress(entities, values)), [name] * len(filled), filled)

    def declare(self, entities: Column) -> None:
        """Make these entities, even if nothing is said about them."""
        kind = self.into.intern([TYPE, INDIVIDUAL])
        rows = np.column_stack([self.subjects(entities), np.tile(kind, (len(entities), 1))])
        self.into.triples.append(rows)


def add_columns(
    into: Statements, name: str, layout: Layout, columns: list[Column], tails: Tails = ()
) -> None:
    """Add a table that has no header. `name` is what notes call it."""
    if is_total(columns):
        columns = [column[:-1] for column in columns]
        into.notes.append(f"{name}: the last row holds totals, and was left out")
    ends = [columns[at] for at in (layout.source, layout.target) if at is not None]
    if not all(map(all, ends)):
        complete = list(map(all, zip(*ends, strict=True)))
        columns = [list(compress(column, complete)) for column in columns]
        places = list(accumulate(complete, initial=0))
        tails = [(places[row], *tail) for row, *tail in tails if complete[row]]
        into.notes.append(f"{name}: rows left out for an empty cell: {complete.count(False):,}")
    _add_complete(into, layout, columns, tails)


def _add_complete(into: Statements, layout: Layout, columns: list[Column], tails: Tails) -> None:
    first, sources = len(into.terms), columns[layout.source]
    roles = [cells.EDGE] * len(sources) if layout.role is None else columns[layout.role]
    is_wikidata = layout.is_kgtk or (
        any(cells.predicate_term(role, True).startswith(WDT) for role in set(roles))
        and all(map(cells.WIKIDATA_ID.fullmatch, sources[:_SAMPLE_ROWS]))
    )
    speller = Speller(into, layout.is_kgtk, is_wikidata, all(map(str.isdecimal, sources)))
    if layout.target is None:
        for name, at in layout.extras:
            speller.describe(sources, name, columns[at])
    else:
        _add_edges(speller, layout, columns, roles, tails)
    if is_wikidata:
        into.prefixes |= WIKIDATA_PREFIXES
    else:
        into.respell(first, WIKIDATA, cells.wikidata_term)


def _add_edges(
    speller: Speller, layout: Layout, columns: list[Column], roles: Column, tails: Tails
) -> None:
    assert layout.target is not None
    into = speller.into
    triples = speller.add(columns[layout.source], roles, columns[layout.target])
    identifier, rank = layout.column("id"), layout.column("rank")
    if layout.is_kgtk and identifier is not None:
        into.identified.append((columns[identifier], triples))
    if layout.is_kgtk and rank is not None:
        ranks = np.array([RANKS.get(cell, NORMAL) for cell in columns[rank]], np.int8)
        into.triples[-1] = triples[best_ranked(triples[:, 0], triples[:, 1], ranks)]
    for name, at in layout.extras:
        if at != identifier and not (layout.is_kgtk and (at == rank or ";" in name)):
            speller.qualify(triples, [name] * len(triples), columns[at])
    if tails:
        rows, qualifiers, values = ([tail[at] for tail in tails] for at in range(3))
        speller.qualify(triples[rows], qualifiers, values)
