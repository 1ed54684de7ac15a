"""Tables: edge lists, lists of entities, KGTK edge files and WD50K's statements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, islice, pairwise, zip_longest

import numpy as np

from fcakg import tables
from fcakg.bits import Ids
from fcakg.errors import InputError
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.iris import INDIVIDUAL, TYPE, WDT, WIKIDATA, WIKIDATA_PREFIXES
from fcakg.graph.literals import Literal, is_literal
from fcakg.graph.readers import cells, kgtk
from fcakg.graph.readers.layout import Layout, Row, by_content, by_header, is_statement
from fcakg.graph.readers.source import Source
from fcakg.graph.reification import NORMAL, RANKS, best_ranked
from fcakg.graph.statements import Statements
from fcakg.progress import task

_SAMPLE_ROWS = 100_000
_BATCH_ROWS = 500

Column = Sequence[str]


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
            plain = (cell for cell, term in terms.items() if term == cell and "://" not in term)
            terms |= {cell: Literal(cell).term for cell in plain if not is_literal(cell)}
        return terms

    def add(self, sources: Column, roles: Column, targets: Column) -> Ids:
        """Add triples, and return their rows."""
        rows = np.column_stack([self.subjects(sources), *self.statements(roles, targets)])
        self.into.triples.append(rows)
        return rows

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
        self.into.qualifiers.append(np.column_stack([triples[filled], *ends]))

    def describe(self, entities: Column, name: str, values: Column) -> None:
        """Add a statement about each of the entities whose value is not empty."""
        filled = list(filter(None, values))
        self.add(list(compress(entities, values)), [name] * len(filled), filled)

    def declare(self, entities: Column) -> None:
        """Make these entities, even if nothing is said about them."""
        kind = self.into.intern([TYPE, INDIVIDUAL])
        rows = np.column_stack([self.subjects(entities), np.tile(kind, (len(entities), 1))])
        self.into.triples.append(rows)


def add_columns(into: Statements, layout: Layout, columns: list[Column]) -> None:
    """Add a table whose rows all have their source, and their target if it is an edge list."""
    first, sources = len(into.terms), columns[layout.source]
    roles = [cells.EDGE] * len(sources) if layout.role is None else columns[layout.role]
    is_wikidata = layout.is_kgtk or (
        any(cells.predicate_term(role, True).startswith(WDT) for role in set(roles))
        and all(map(cells.WIKIDATA_ID.fullmatch, sources[:_BATCH_ROWS]))
    )
    speller = Speller(into, layout.is_kgtk, is_wikidata, all(map(str.isdecimal, sources)))
    if layout.target is None:
        for name, at in layout.extras.items():
            speller.describe(sources, name, columns[at])
    else:
        _add_edges(speller, layout, columns, roles)
    if is_wikidata:
        into.prefixes |= WIKIDATA_PREFIXES
    else:
        into.respell(first, WIKIDATA, cells.wikidata_term)


def _add_edges(speller: Speller, layout: Layout, columns: list[Column], roles: Column) -> None:
    assert layout.target is not None
    into = speller.into
    triples = speller.add(columns[layout.source], roles, columns[layout.target])
    identifier, rank = layout.column("id"), layout.column("rank")
    if layout.is_kgtk and identifier is not None:
        into.identified.append((columns[identifier], triples))
    if layout.is_kgtk and rank is not None:
        ranks = np.array([RANKS.get(cell, NORMAL) for cell in columns[rank]], np.int8)
        into.triples[-1] = triples[best_ranked(triples[:, 0], triples[:, 1], ranks)]
    for name, at in layout.extras.items():
        if at != identifier and not (layout.is_kgtk and (at == rank or ";" in name)):
            speller.qualify(triples, [name] * len(triples), columns[at])
    if not layout.header and speller.is_wikidata:
        for qualifiers, values in zip(columns[3::2], columns[4::2], strict=False):
            speller.qualify(triples, qualifiers, values)


def read(source: Source, into: Statements) -> None:
    records = tables.records(source.path)
    sample = list(islice(records, _SAMPLE_ROWS if not source.options.columns else 1))
    if not sample:
        return
    try:
        layout = by_header(sample[0][1], source.options.columns)
        layout = layout or by_content([_trimmed(row) for _, row in sample])
        if layout.is_kgtk and b"\t" in source.head:
            records, sample = _unquoted(source, sample[0][0]), sample[:1]
        width = len(layout.header or _trimmed(sample[0][1]))
        body = chain(sample[bool(layout.header) :], records)
        with task(f"Reading {source.name}"):
            columns = _transposed(_complete(source, layout, width, body), width)
            add_columns(into, layout, columns)
    except InputError as error:
        raise type(error)(error.cause, file=source.name, line=error.line) from None


def _trimmed(row: Row) -> Row:
    return row[: max(at for at, cell in enumerate(row) if cell) + 1]


def _unquoted(source: Source, header: int) -> Iterator[tables.Record]:
    """KGTK's rows. Its quotes belong to the values, and tell a string from a symbol."""
    with source.open() as raw:
        for number, line in islice(enumerate(raw, 1), header, None):
            if line.strip() and not line.startswith(b"#"):
                yield number, list(map(str.strip, line.decode().split("\t")))


def _complete(
    source: Source, layout: Layout, width: int, records: Iterator[tables.Record]
) -> Iterator[Row]:
    """The rows that state something. An empty source or target is a missing value."""
    start, end = layout.source, layout.source if layout.target is None else layout.target
    least = max(start, end, layout.role or 0) + 1
    for line, row in records:
        ragged = len(row) != width and (len(row) < least or any(row[width:]))
        if ragged and (layout.header or not is_statement(row) or len(_trimmed(row)) % 2 == 0):
            source.broken(f"this row has {len(row)} cells, where {width} are expected", line)
        elif row[start] and row[end] and row != layout.header:
            yield row


def _transposed(rows: Iterator[Row], width: int) -> list[Column]:
    """Columns of equal length. Rows are let go in batches, which spares the garbage collector."""
    columns: list[list[str]] = [[] for _ in range(width)]
    height = 0
    while batch := list(islice(rows, _BATCH_ROWS)):
        for at, part in enumerate(zip_longest(*batch, fillvalue="")):
            if at == len(columns):
                columns.append([])
            columns[at] += [""] * (height - len(columns[at]))
            columns[at] += part
        height += len(batch)
    for column in columns:
        column += [""] * (height - len(column))
    return list(columns)
