"""Statements as readers collect them, and the one table that they become."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np

from fcakg.bits import Ids, Mask
from fcakg.graph.blanks import canonical_ranks
from fcakg.graph.iris import BLANK
from fcakg.graph.terms import Terms


@dataclass(frozen=True, eq=False)
class Table:
    """Triples over sorted, distinct terms. A set of terms is a mask over them."""

    terms: list[str]
    subjects: Ids
    predicates: Ids
    objects: Ids
    #: Rows of subject, predicate, object, qualifier and value.
    qualifiers: Ids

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
            found[_starting_with(self.terms, prefix)] = True
        return found

    def set_of(self, *ids: Ids) -> Mask:
        found = np.zeros(len(self.terms), bool)
        for some in ids:
            found[some] = True
        return found

    def spelled(self, chosen: Mask | Ids) -> list[str]:
        """The terms of a set, or of some ids."""
        ids = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return list(map(self.terms.__getitem__, ids.tolist()))

    def subset(self, chosen: Mask) -> tuple[Terms, Ids]:
        """A set's terms, and for each of them its rank there."""
        return Terms.of(self.spelled(chosen)), np.cumsum(chosen, dtype=np.int32) - np.int32(1)

    @cached_property
    def literals(self) -> Mask:
        return self.under('"')

    @cached_property
    def used_predicates(self) -> Mask:
        return self.set_of(self.predicates)

    def pairs(self, predicates: Mask) -> tuple[Ids, Ids]:
        """The subjects and objects of the triples with one of these predicates."""
        some = (predicates & self.used_predicates).any()
        rows = predicates[self.predicates] if some else slice(0)
        return self.subjects[rows], self.objects[rows]

    def where(self, rows: Mask) -> "Table":
        """Only these triples."""
        columns = self.subjects[rows], self.predicates[rows], self.objects[rows]
        return Table(self.terms, *columns, self.qualifiers)


@dataclass
class Statements:
    """What has been read so far. A term may have several ids until `table` merges them."""

    terms: list[str] = field(default_factory=list)
    triples: list[Ids] = field(default_factory=list)
    qualifiers: list[Ids] = field(default_factory=list)
    prefixes: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: The number of the source being read, which keeps its blank nodes apart from the others'.
    source: int = 0

    def intern(self, keys: Iterable[Hashable], spell: Callable[[Any], str] = str) -> Ids:
        """An id for each key. `spell` gives a key's term, and sees each distinct key once."""
        known: dict[Hashable, int] = defaultdict(count(len(self.terms)).__next__)
        ids = np.fromiter(map(known.__getitem__, keys), np.int32)
        # Each key is let go as its term is made, so that both are never in memory in full.
        pending = list(reversed(known))
        del known
        terms = (spell(pending.pop()) for _ in range(len(pending)))
        scope = f"{BLANK}{self.source} "
        self.terms += [scope + term if term[:2] == BLANK else term for term in terms]
        return ids

    def add(self, triples: Iterable[Iterable[Hashable]], spell: Callable[[Any], str] = str) -> None:
        """Add rows of subject, predicate and object."""
        self.triples.append(self.intern(chain.from_iterable(triples), spell).reshape(-1, 3))

    def qualify(self, rows: Iterable[Iterable[str]]) -> None:
        """Add rows of subject, predicate, object, qualifier and value."""
        self.qualifiers.append(self.intern(chain.from_iterable(rows)).reshape(-1, 5))

    def table(self) -> Table:
        """Hand everything over, numbered in a way that the order of the input has no part in."""
        terms, ranks = _sorted_terms(self.terms)
        triples = ranks[np.concatenate([np.zeros((0, 3), np.int32), *self.triples])]
        qualifiers = ranks[np.concatenate([np.zeros((0, 5), np.int32), *self.qualifiers])]
        self.terms, self.triples, self.qualifiers = [], [], []
        blanks = _starting_with(terms, BLANK)
        if total := blanks.stop - blanks.start:
            ranks = np.arange(len(terms), dtype=np.int32)
            about = np.concatenate([triples, qualifiers[:, 2:]])
            ranks[blanks] = blanks.start + canonical_ranks(about, blanks)
            triples, qualifiers = ranks[triples], ranks[qualifiers]
            width = len(str(total - 1))
            terms[blanks] = [f"{BLANK}b{rank:0{width}}" for rank in range(total)]
        subjects, predicates, objects = np.ascontiguousarray(triples.T)
        return Table(terms, subjects, predicates, objects, qualifiers)


def _sorted_terms(terms: list[str]) -> tuple[list[str], Ids]:
    """The distinct terms in order, and the rank of each given one."""
    order = np.array(sorted(range(len(terms)), key=terms.__getitem__), np.int32)
    ordered = np.array(terms, object)[order]
    first = np.ones(len(terms), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    ranks = np.empty(len(terms), np.int32)
    ranks[order] = np.cumsum(first) - 1
    return ordered[first].tolist(), ranks


def _starting_with(terms: list[str], prefix: str) -> slice:
    after = prefix[:-1] + chr(ord(prefix[-1]) + 1)
    return slice(bisect_left(terms, prefix), bisect_left(terms, after))
