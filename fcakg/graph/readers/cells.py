"""The terms that the cells of tables stand for."""

import re
from dataclasses import dataclass, replace

import numpy as np

from fcakg.core.bits import Ids
from fcakg.errors import InputError
from fcakg.graph.iris import COMMENT, LABEL, OWL, RDF, RDFS, SKOS, WDT, XSD
from fcakg.graph.literals import literal_term
from fcakg.graph.readers import kgtk
from fcakg.graph.readers.notation import (
    name_term,
    number_term,
    predicate_term,
    rdf_literal,
    wikidata_term,
)
from fcakg.graph.statements import Statements
from fcakg.tables.spelling import composed, keyword
from fcakg.tables.table import Column
from fcakg.tables.values import TypedValues, is_dirty, read_text, read_values

#: The role of edges that have no name.
EDGE = "edge"
#: The id of a missing value.
MISSING = -1
TEXTS = {LABEL, COMMENT, SKOS + "altLabel", SKOS + "prefLabel"}


@dataclass(frozen=True)
class Speller:
    """Turns the columns of one table into triples of ids."""

    into: Statements
    #: The predicates that the user's options name. They keep their own names, so as to be found.
    named: frozenset[str] = frozenset()
    type_predicates: frozenset[str] = frozenset()
    is_kgtk: bool = False
    is_wikidata: bool = False
    #: Whether things are named by IRIs, so that a plain word is text; and whether quotes mark text.
    has_iris: bool = False
    verbatim: bool = False

    def predicate(self, cell: str) -> str:
        """A role's name, or the predicate that a keyword such as `type` or `label` stands for."""
        name = cell.removeprefix("?") or EDGE
        predicate = predicate_term(name, self.is_wikidata)
        is_named = keyword(name) in self.named and not predicate.startswith(WDT)
        return name_term(name) if is_named else predicate

    def ids(self, column: Column, terms: list[str]) -> Ids:
        """From a term for each value, an id for each row. An empty term is missing."""
        ids = self.into.extend(terms)
        if "" in terms:
            ids[np.array(terms, object) == ""] = MISSING
        return ids[column.codes]

    def names(self, column: Column, prefix: str = "") -> Ids:
        """The entities that a column names."""
        if prefix:
            cells = (
                column.values if "".join(column.values).isascii() else map(composed, column.values)
            )
            return self.ids(column, [cell and prefix + cell for cell in cells])
        return self.ids(column, list(map(self._name, column.values)))

    def objects(self, column: Column, predicate: str, words_name: bool) -> tuple[Ids, str]:
        """The values of one predicate, and how they were read.

        If `words_name` entities, as in triples, values that can be read in two ways are refused.
        Otherwise they are text, like all words.
        """
        terms, note = self._terms(column, predicate, words_name)
        return self.ids(column, terms), note

    def add(self, subjects: Ids, predicate: str, objects: Ids) -> None:
        """Add the triples that lack neither end."""
        rows = np.column_stack([subjects, self.constant(predicate, len(subjects)), objects])
        present = (subjects != MISSING) & (objects != MISSING)
        self.into.triples.append(rows if present.all() else rows[present])

    def qualify(self, triples: Ids, column: Column) -> str:
        """Add a qualifier to each triple whose cell is not empty, and say how it was read."""
        predicate = self.predicate(column.name)
        values, note = self.objects(column, predicate, False)
        rows = np.column_stack([triples, self.constant(predicate, len(triples)), values])
        self.into.qualifiers.append(rows[(rows != MISSING).all(axis=1)])
        return note

    def constant(self, term: str, count: int) -> Ids:
        return np.repeat(self.into.extend([term]), count)

    def _terms(self, column: Column, predicate: str, words_name: bool) -> tuple[list[str], str]:
        cells, is_text = column.values, predicate in TEXTS
        if self.is_kgtk:
            terms = [cell and kgtk.value_term(cell, is_text) for cell in cells]
            if predicate.startswith(WDT):
                # What is neither an item nor an address is text, whether or not it was quoted.
                terms = [_text(t) if t and t[0] != '"' and "://" not in t else t for t in terms]
            return terms, "KGTK's values"
        if is_text:
            return [cell and (self._literal(cell) or _text(cell)) for cell in cells], "text"
        names = predicate.startswith((RDF, RDFS, OWL)) or keyword(predicate) in self.type_predicates
        if names or column.meaning in ("name", "link"):
            cells = cells if words_name else read_text(replace(column, kind="")).values
            return [cell and (self._literal(cell) or self._name(cell)) for cell in cells], "names"
        try:
            reading = read_values(column)
        except InputError as error:
            if words_name:
                raise
            reading = read_text(column, error.cause.partition("': ")[2])
        if reading.strays and not (words_name or column.kind or is_dirty(column, reading)):
            reading = read_text(column, f"not all are {reading.kind}s")
        if reading.kind != "text":
            return self._typed(column, reading, predicate, words_name)
        if column.kind:
            return [cell and _text(cell) for cell in cells], reading.note
        words_name &= not (self.has_iris or predicate.startswith(WDT))
        spell = self._name if words_name else self._word
        cells = cells if words_name else reading.values
        terms = [cell and (self._literal(cell) or spell(cell)) for cell in cells]
        are_names = not any(term[:1] == '"' for term in terms)
        return terms, "names" if are_names and any(terms) else reading.note

    def _typed(
        self, column: Column, reading: TypedValues, predicate: str, words_name: bool
    ) -> tuple[list[str], str]:
        spell = {"number": number_term, "date": _date_term}.get(reading.kind, _truth_term)
        if not reading.strays:
            return [value and spell(value) for value in reading.values], reading.note
        strays = Column.of(column.name, reading.strays)
        terms, kind = self._terms(strays, predicate, words_name)
        others = dict(zip(reading.strays, terms, strict=True))
        count = column.having(others.__contains__).sum()
        note = f"{reading.note}; {count:,} such as {reading.strays[0][:40]!r}: {kind}"
        pairs = zip(column.values, reading.values, strict=True)
        return [others[c] if c in others else it and spell(it) for c, it in pairs], note

    def _name(self, cell: str) -> str:
        if self.is_kgtk:
            return kgtk.symbol_term(cell)
        return wikidata_term(name_term(cell)) if self.is_wikidata else name_term(cell)

    def _word(self, cell: str) -> str:
        """Text, unless it is written as the name of a thing."""
        if self.verbatim and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", cell):
            return number_term(cell)
        if ":" in cell or self.is_wikidata:
            term = self._name(cell)
            is_iri = (self.has_iris or self.is_wikidata) and re.fullmatch(
                r"(\w+://|_:|urn:)\S+", term
            )
            if is_iri or (term != cell and cell.isascii() and " " not in cell and cell[0] != '"'):
                return term
        return _text(cell)

    def _literal(self, cell: str) -> str | None:
        return rdf_literal(cell, self.verbatim) if cell[0] == '"' else None


def _text(cell: str) -> str:
    return f'"{composed(cell)}"'


def _date_term(date: str) -> str:
    return literal_term(date.replace(" ", "T"), XSD + ("dateTime" if " " in date else "date"))


def _truth_term(truth: str) -> str:
    return literal_term(truth, XSD + "boolean")
