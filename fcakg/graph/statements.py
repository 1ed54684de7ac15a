"""Statements as the readers collect them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

import numpy as np

from fcakg.core.bits import Ids
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.blanks import canonical_ranks
from fcakg.graph.iris import BLANK, WITNESS, numbered_blanks
from fcakg.graph.table import TripleTable, starting_with

Spell = Callable[[Any], str]


def plain_name(name: str) -> str:
    """A name as a term. A space keeps one that starts with a quote from passing as a literal."""
    return " " + name if name[:1] == '"' else name


@dataclass
class Statements:
    """What has been read so far. A term may have several ids until `table` merges them."""

    terms: list[str] = field(default_factory=list)
    #: Blocks of rows, with the columns that `TripleTable` has.
    triples: list[Ids] = field(default_factory=list)
    qualifiers: list[Ids] = field(default_factory=list)
    reifiers: list[Ids] = field(default_factory=list)
    #: Identifiers of triples. Few are ever referred to, so the rest are never interned.
    identified: list[tuple[Sequence[str], Ids]] = field(default_factory=list)
    prefixes: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: The number of the source being read, which keeps its blank nodes apart from the others'.
    source: int = 0
    #: Whether an RDF source had relative IRIs, and the files of each name that had their own.
    relative: bool = False
    documents: dict[str, list[str]] = field(default_factory=dict)
    _respellings: list[tuple[slice, str, Spell]] = field(default_factory=list)

    def intern(self, keys: Iterable[Hashable], spell: Spell = str) -> Ids:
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

    def extend(self, terms: list[str]) -> Ids:
        """An id for each of some terms that are mostly distinct already."""
        first, scope = len(self.terms), f"{BLANK}{self.source} "
        if BLANK in "".join(terms):
            terms = [scope + term if term.startswith(BLANK) else term for term in terms]
        self.terms += terms
        return np.arange(first, len(self.terms), dtype=np.int32)

    def add(self, triples: Iterable[Iterable[Hashable]], spell: Spell = str) -> None:
        """Add rows of subject, predicate and object."""
        self.triples.append(self.intern(chain.from_iterable(triples), spell).reshape(-1, 3))

    def qualify(self, rows: Iterable[Iterable[str]]) -> None:
        """Add rows of subject, predicate, object, qualifier and value."""
        self.qualifiers.append(self.intern(chain.from_iterable(rows)).reshape(-1, 5))

    def keep_witnesses(self, first: int) -> None:
        """Let the witnesses among the terms from `first` on stay so. A file's `_:w0` is none."""
        scoped = f"{BLANK}{self.source} {WITNESS}"
        own = self.terms[first:]
        self.terms[first:] = [WITNESS + term if term.startswith(scoped) else term for term in own]

    def respell(self, first: int, namespace: str, spell: Spell) -> None:
        """Spell the terms from `first` on anew, if another source turns out to use a namespace."""
        self._respellings.append((slice(first, len(self.terms)), namespace, spell))

    def table(self) -> TripleTable:
        """Hand everything over, numbered in a way that the order of the input has no part in."""
        self._join_sources()
        terms, ranks = _sorted_terms(self.terms)
        triples = ranks[_stacked(self.triples, 3)]
        qualifiers = ranks[_stacked(self.qualifiers, 5)]
        reifiers = ranks[_stacked(self.reifiers, 4)]
        self.terms, self.triples, self.qualifiers, self.reifiers = [], [], [], []
        blanks = starting_with(terms, BLANK)
        if total := blanks.stop - blanks.start:
            ends = [qualifiers[:, [0, 3, 4]], qualifiers[:, 2:]]
            ends += [reifiers[:, [1, 2, 0]], reifiers[:, [0, 2, 3]]]
            order = canonical_ranks(np.concatenate([triples, *ends]), blanks)
            # Witnesses sort after the other blank nodes, and stay there.
            plain = starting_with(terms, WITNESS).start - blanks.start
            order[plain:] += total
            ranks = np.arange(len(terms), dtype=np.int32)
            ranks[blanks.start + np.argsort(order)] = np.arange(blanks.start, blanks.stop)
            triples, qualifiers, reifiers = ranks[triples], ranks[qualifiers], ranks[reifiers]
            terms[blanks] = numbered_blanks(f"{BLANK}b", plain) + numbered_blanks(
                WITNESS, total - plain
            )
        subjects, predicates, objects = np.ascontiguousarray(triples.T)
        return TripleTable(terms, subjects, predicates, objects, qualifiers, reifiers)

    def _join_sources(self) -> None:
        """Settle what depends on sources that may come later."""
        for span, namespace, spell in self._respellings:
            others = chain(self.terms[: span.start], self.terms[span.stop :])
            if any(term.startswith(namespace) for term in others):
                self.terms[span] = map(spell, self.terms[span])
        if self.identified:
            used = sorted_set(np.concatenate([block[:, 0] for block in self.triples]))
            subjects = set(map(self.terms.__getitem__, used.tolist()))
            for names, block in self.identified:
                rows = [row for row, name in enumerate(names) if name in subjects]
                referred = self.intern(map(names.__getitem__, rows))
                self.reifiers.append(np.column_stack([referred, block[rows]]))
        self._respellings, self.identified = [], []


def _stacked(blocks: list[Ids], width: int) -> Ids:
    return np.concatenate([np.zeros((0, width), np.int32), *blocks])


def _sorted_terms(terms: list[str]) -> tuple[list[str], Ids]:
    """The distinct terms in order, and the rank of each given one."""
    order = np.array(sorted(range(len(terms)), key=terms.__getitem__), np.int32)
    ordered = np.array(terms, object)[order]
    first = np.ones(len(terms), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    ranks = np.empty(len(terms), np.int32)
    ranks[order] = np.cumsum(first) - 1
    return ordered[first].tolist(), ranks
