"""All the triples of a load as columns of ids, before they are given a meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fcakg.core import spill
from fcakg.core.bits import Ids, Mask
from fcakg.graph.iris import TYPE
from fcakg.graph.rows import TermRows
from fcakg.graph.terms import Terms


def among(triples: Ids, others: Ids) -> Mask:
    """Which of some triples are among the others."""

    def whole(rows: Ids) -> NDArray[np.void]:
        return np.ascontiguousarray(rows, np.int32).view("V12").ravel()

    return np.isin(whole(triples), whole(others))


@dataclass(frozen=True, eq=False)
class TripleTable:
    """Triples over sorted, distinct terms. A set of terms is a mask over them."""

    terms: Terms
    subjects: Ids
    predicates: Ids
    objects: Ids
    #: Rows of subject, predicate, object, qualifier and value.
    qualifiers: Ids
    #: Rows of a term that stands for a statement, then its subject, predicate and object.
    reifiers: Ids

    def find(self, term: str) -> int:
        """The id of a term, or -1, which no triple has."""
        return -1 if (found := self.terms.find(term)) is None else found

    def ids(self, terms: Sequence[str]) -> Ids:
        """`find` for each of many terms."""
        found = map(self.terms.finder(len(terms)), terms)
        return np.array([-1 if at is None else at for at in found], np.int32)

    def named(self, *terms: str) -> Mask:
        """The set of those of these terms that occur."""
        return self.set_of(np.array([at for at in map(self.find, terms) if at >= 0], np.int32))

    def under(self, *prefixes: str) -> Mask:
        """The set of the terms that start with one of the prefixes."""
        found = self.set_of()
        for prefix in prefixes:
            span = self.terms.starting_with(prefix)
            found[span.start : span.stop] = True
        return found

    def set_of(self, *ids: Ids) -> Mask:
        found = np.zeros(len(self.terms), bool)
        for some in ids:
            found[some] = True
        return found

    def set_in(self, rows: Mask, *columns: Ids) -> Mask:
        """The terms that some of the triples have in these columns."""
        found = self.set_of()
        for block, column in product(spill.blocks(len(rows)), columns):
            found[column[block][rows[block]]] = True
        return found

    def having(self, predicates: Mask) -> Mask:
        """Which triples have one of these predicates."""
        if not (predicates & self.used_predicates).any():
            return np.zeros(len(self.predicates), bool)
        return spill.looked_up(predicates, self.predicates)

    def narrowed(self, rows: Mask, column: Ids, terms: Mask) -> Mask:
        """Those of some triples that have one of the terms in a column."""
        found = np.zeros(len(rows), bool)
        for block in spill.blocks(len(rows) * bool(terms.any())):
            if rows[block].any():
                found[block] = rows[block] & terms.take(column[block])
        return found

    def declared(self, *classes: str) -> Mask:
        """The terms that `rdf:type` puts directly in one of these classes."""
        wanted = self.named(*classes)
        if not wanted.any():
            return wanted
        typed, stated = self._declarations
        return self.set_of(typed[wanted[stated]])

    def spelled(self, chosen: Mask | Ids) -> list[str]:
        """The terms of a set, or of some ids."""
        ids: Any = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return self.terms.take(ids)

    def subset(self, chosen: Mask) -> tuple[Terms, Ids]:
        """A set's terms, and for each of them its rank there."""
        ranks = np.cumsum(chosen, dtype=np.int32, out=spill.empty(len(chosen), np.int32))
        ranks -= 1
        return self.terms.subset(chosen), ranks

    def term_rows(self, rows: Ids) -> TermRows:
        """Rows of ids, over only the terms that they use."""
        if not len(rows):
            return TermRows.of([], rows.shape[1])
        terms, rank = self.subset(self.set_of(rows))
        return TermRows.numbered(terms, rank[rows])

    @cached_property
    def literals(self) -> Mask:
        return self.under('"')

    @cached_property
    def typed_literals(self) -> Mask:
        span = self.terms.starting_with('"')
        return self.set_of(span.start + self.terms.part(span.start, span.stop).ending_with(">"))

    @cached_property
    def used_predicates(self) -> Mask:
        return self.set_of(self.predicates)

    @cached_property
    def _declarations(self) -> tuple[Ids, Ids]:
        return self.pairs(self.named(TYPE))

    def pairs(self, predicates: Mask) -> tuple[Ids, Ids]:
        """The subjects and objects of the triples with one of these predicates."""
        if not (predicates & self.used_predicates).any():
            return self.subjects[:0].copy(), self.objects[:0].copy()
        rows = self.having(predicates)
        return spill.chosen(self.subjects, rows), spill.chosen(self.objects, rows)

    @property
    def columns(self) -> tuple[Ids, Ids, Ids]:
        return self.subjects, self.predicates, self.objects

    def _with_columns(self, columns: Iterable[Ids]) -> "TripleTable":
        subjects, predicates, objects = columns
        return replace(self, subjects=subjects, predicates=predicates, objects=objects)

    @property
    def triples(self) -> Ids:
        return np.column_stack(self.columns)

    def where(self, rows: Mask) -> "TripleTable":
        """Only these triples."""
        return self._with_columns(spill.chosen(column, rows) for column in self.columns)

    def with_triples(self, triples: Ids) -> "TripleTable":
        """These rows of subject, predicate and object as well."""
        parts = zip(self.columns, triples.T, strict=True)
        return self._with_columns(spill.joined(both, np.int32) for both in parts)

    def without_triples(self, triples: Ids) -> "TripleTable":
        """All but these rows of subject, predicate and object."""
        dropped = self.set_of(triples[:, 0])[self.subjects]
        dropped[dropped] = among(self.where(dropped).triples, triples)
        return self.where(~dropped)

    def renamed(self, ids: Ids) -> "TripleTable":
        """With each term replaced by the one that `ids` gives for it."""
        table = self._with_columns(spill.looked_up(ids, column) for column in self.columns)
        return replace(table, qualifiers=ids[self.qualifiers], reifiers=ids[self.reifiers])

    def with_terms(self, terms: Iterable[str]) -> tuple["TripleTable", Ids]:
        """The same triples over more terms, and the new id of each old term."""
        more, moved, _ = self.terms.merged(sorted(set(terms)))
        return self if more is self.terms else replace(self.renamed(moved), terms=more), moved
