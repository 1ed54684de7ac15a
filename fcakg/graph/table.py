"""All the triples of a load as columns of ids, before they are given a meaning."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids, Mask
from fcakg.graph.iris import TYPE
from fcakg.graph.rows import TermRows
from fcakg.graph.terms import Terms


def starting_with(terms: list[str], prefix: str) -> slice:
    """Where the sorted terms with a prefix lie."""
    after = prefix[:-1] + chr(ord(prefix[-1]) + 1)
    return slice(bisect_left(terms, prefix), bisect_left(terms, after))


def among(triples: Ids, others: Ids) -> Mask:
    """Which of some triples are among the others."""

    def whole(rows: Ids) -> NDArray[np.void]:
        return np.ascontiguousarray(rows, np.int32).view("V12").ravel()

    return np.isin(whole(triples), whole(others))


@dataclass(frozen=True, eq=False)
class TripleTable:
    """Triples over sorted, distinct terms. A set of terms is a mask over them."""

    terms: list[str]
    subjects: Ids
    predicates: Ids
    objects: Ids
    #: Rows of subject, predicate, object, qualifier and value.
    qualifiers: Ids
    #: Rows of a term that stands for a statement, then its subject, predicate and object.
    reifiers: Ids

    def find(self, term: str) -> int:
        """The id of a term, or -1, which no triple has."""
        rank = bisect_left(self.terms, term)
        return rank if self.terms[rank : rank + 1] == [term] else -1

    def named(self, *terms: str) -> Mask:
        """The set of those of these terms that occur."""
        return self.set_of(np.array([at for at in map(self.find, terms) if at >= 0], np.int32))

    def under(self, *prefixes: str) -> Mask:
        """The set of the terms that start with one of the prefixes."""
        found = self.set_of()
        for prefix in prefixes:
            found[starting_with(self.terms, prefix)] = True
        return found

    def set_of(self, *ids: Ids) -> Mask:
        found = np.zeros(len(self.terms), bool)
        for some in ids:
            found[some] = True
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
        ids = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return list(map(self.terms.__getitem__, ids.tolist()))

    def subset(self, chosen: Mask) -> tuple[Terms, Ids]:
        """A set's terms, and for each of them its rank there."""
        return Terms.of(self.spelled(chosen)), np.cumsum(chosen, dtype=np.int32) - np.int32(1)

    def term_rows(self, rows: Ids) -> TermRows:
        """Rows of ids, over only the terms that they use."""
        terms, rank = self.subset(self.set_of(rows))
        return TermRows.numbered(terms, rank[rows])

    @cached_property
    def literals(self) -> Mask:
        return self.under('"')

    @cached_property
    def typed_literals(self) -> Mask:
        found, span = self.set_of(), starting_with(self.terms, '"')
        found[span] = [term[-1] == ">" for term in self.terms[span]]
        return found

    @cached_property
    def used_predicates(self) -> Mask:
        return self.set_of(self.predicates)

    @cached_property
    def _declarations(self) -> tuple[Ids, Ids]:
        return self.pairs(self.named(TYPE))

    def pairs(self, predicates: Mask) -> tuple[Ids, Ids]:
        """The subjects and objects of the triples with one of these predicates."""
        some = (predicates & self.used_predicates).any()
        rows = predicates[self.predicates] if some else slice(0)
        return self.subjects[rows], self.objects[rows]

    @property
    def triples(self) -> Ids:
        return np.column_stack([self.subjects, self.predicates, self.objects])

    def where(self, rows: Mask) -> "TripleTable":
        """Only these triples."""
        return replace(
            self,
            subjects=self.subjects[rows],
            predicates=self.predicates[rows],
            objects=self.objects[rows],
        )

    def with_triples(self, triples: Ids) -> "TripleTable":
        """These rows of subject, predicate and object as well."""
        columns = np.concatenate([self.triples, triples.astype(np.int32)]).T.copy()
        return replace(self, subjects=columns[0], predicates=columns[1], objects=columns[2])

    def without_triples(self, triples: Ids) -> "TripleTable":
        """All but these rows of subject, predicate and object."""
        dropped = self.set_of(triples[:, 0])[self.subjects]
        dropped[dropped] = among(self.where(dropped).triples, triples)
        return self.where(~dropped)

    def renamed(self, ids: Ids) -> "TripleTable":
        """With each term replaced by the one that `ids` gives for it."""
        parts = self.subjects, self.predicates, self.objects, self.qualifiers, self.reifiers
        return TripleTable(self.terms, *(ids[part] for part in parts))

    def with_terms(self, terms: Iterable[str]) -> tuple["TripleTable", Ids]:
        """The same triples over more terms, and the new id of each old term."""
        place = {term: bisect_left(self.terms, term) for term in sorted(set(terms))}
        added = [term for term, at in place.items() if self.terms[at : at + 1] != [term]]
        places = np.array([place[term] for term in added], np.int32)
        old = np.arange(len(self.terms), dtype=np.int32)
        moved = old + places.searchsorted(old, "right").astype(np.int32)
        return replace(self.renamed(moved), terms=sorted(self.terms + added)), moved
