"""Statements as the readers collect them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import TYPE_CHECKING, Any

import numpy as np

from fcakg.core import parallel, spill
from fcakg.core.bits import Ids
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.blanks import canonical_ranks
from fcakg.graph.iris import BLANK, WITNESS, numbered_blanks
from fcakg.graph.table import TripleTable
from fcakg.graph.terms import Strings, Terms

if TYPE_CHECKING:
    from fcakg.graph.pool import Hashed, TermPool

Spell = Callable[[Any], str]

_SLAB = 9 << 20


def plain_name(name: str) -> str:
    """A name as a term. A space keeps one that starts with a quote from passing as a literal."""
    return " " + name if name[:1] == '"' else name


def blank_scope(source: int) -> str:
    """What the blank nodes of a source start with, which keeps them apart from the others'."""
    return f"{BLANK}{source} "


@dataclass
class Pooled:
    """The triples of large files, whose terms are never Python objects."""

    pool: "TermPool"
    #: Subject, predicate and object in turn. The last slab has room left after `used` of them.
    slabs: list[Ids] = field(default_factory=list)
    used: int = 0

    def add(self, terms: "Hashed") -> None:
        ids = self.pool.intern(terms)
        if not self.slabs or self.used + len(ids) > len(self.slabs[-1]):
            self._trim()
            # Blocks of this size go back to the system as soon as they are let go.
            size = max(len(ids), _SLAB, sum(map(len, self.slabs)) // 8)
            self.slabs, self.used = [*self.slabs, spill.empty(size, np.int32)], 0
        self.slabs[-1][self.used : self.used + len(ids)] = ids
        self.used += len(ids)

    def _trim(self) -> None:
        self.slabs[-1:] = [slab[: self.used] for slab in self.slabs[-1:]]

    def handed_over(self) -> tuple[Terms, Ids, list[Ids]]:
        """The sorted terms, the rank of each id among them, and the blocks of rows."""
        self._trim()
        blocks, self.slabs = [slab.reshape(-1, 3) for slab in self.slabs], []
        return *self.pool.in_order(), blocks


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
    pooled: Pooled | None = None
    prefixes: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: The number of the source being read.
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
        scope = blank_scope(self.source)
        self.terms += [scope + term if term[:2] == BLANK else term for term in terms]
        return ids

    def extend(self, terms: list[str]) -> Ids:
        """An id for each of some terms that are mostly distinct already."""
        first, scope = len(self.terms), blank_scope(self.source)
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
        scoped = blank_scope(self.source) + WITNESS
        own = self.terms[first:]
        self.terms[first:] = [WITNESS + term if term.startswith(scoped) else term for term in own]

    def respell(self, first: int, namespace: str, spell: Spell) -> None:
        """Spell the terms from `first` on anew, if another source turns out to use a namespace."""
        self._respellings.append((slice(first, len(self.terms)), namespace, spell))

    def table(self) -> TripleTable:
        """Hand everything over, numbered in a way that the order of the input has no part in."""
        pooled, ranks, blocks = (
            self.pooled.handed_over() if self.pooled else (Terms.of([]), np.zeros(0, np.int32), [])
        )
        self._join_sources(pooled, (ranks[block[:, 0]] for block in blocks))
        listed, order = _sorted_terms(self.terms)
        self.terms, self.pooled = [], None
        terms, moved, ids = pooled.merged(listed)
        del pooled, listed
        ranks, ids = spill.looked_up(moved, ranks), ids[order]
        triples, qualifiers = _stacked(self.triples, 3), _stacked(self.qualifiers, 5)
        reifiers = _stacked(self.reifiers, 4)
        self.triples, self.qualifiers, self.reifiers = [], [], []
        parts = [(ranks, blocks.pop()) for _ in range(len(blocks))] + [(ids, triples)]
        table = TripleTable(terms, *_columns(parts), ids[qualifiers], ids[reifiers])
        return _with_blanks_numbered(table)

    def _join_sources(self, pooled: Terms, pooled_subjects: Iterable[Ids]) -> None:
        """Settle what depends on sources that may come later."""
        for span, namespace, spell in self._respellings:
            others = chain(self.terms[: span.start], self.terms[span.stop :])
            if pooled.starting_with(namespace) or any(it.startswith(namespace) for it in others):
                self.terms[span] = map(spell, self.terms[span])
        if self.identified:
            used = sorted_set(np.concatenate([block[:, 0] for block in self.triples]))
            subjects = set(map(self.terms.__getitem__, used.tolist()))
            subjects.update(*(pooled.each(sorted_set(some)) for some in pooled_subjects))
            for names, block in self.identified:
                rows = [row for row, name in enumerate(names) if name in subjects]
                referred = self.intern(map(names.__getitem__, rows))
                self.reifiers.append(np.column_stack([referred, block[rows]]))
        self._respellings, self.identified = [], []


def _columns(parts: list[tuple[Ids, Ids]]) -> tuple[Ids, Ids, Ids]:
    """The columns of some blocks, each given with its terms' ranks. Each is let go in its turn."""
    total, done = sum(len(block) for _, block in parts), 0
    columns = tuple(spill.empty(total, np.int32) for _ in range(3))

    def copy(rows: slice) -> None:
        for column, ids in zip(columns, block[rows].T, strict=True):
            column[done:][rows] = ranks.take(ids)

    while parts:
        ranks, block = parts.pop()
        parallel.run(copy, spill.blocks(len(block)))
        done += len(block)
    return columns[0], columns[1], columns[2]


def _with_blanks_numbered(table: TripleTable) -> TripleTable:
    """Blank nodes get labels that depend on what is said of them, and on nothing else."""
    terms, blanks = table.terms, table.terms.starting_with(BLANK)
    if not blanks:
        return table
    is_blank, qualifiers, reifiers = table.under(BLANK), table.qualifiers, table.reifiers
    about = spill.looked_up(is_blank, table.subjects) | spill.looked_up(is_blank, table.objects)
    rows = [table.where(about).triples, qualifiers[:, [0, 3, 4]], qualifiers[:, 2:]]
    rows += [reifiers[:, [1, 2, 0]], reifiers[:, [0, 2, 3]]]
    order = canonical_ranks(np.concatenate(rows), slice(blanks.start, blanks.stop))
    # Witnesses sort after the other blank nodes, and stay there.
    plain = terms.starting_with(WITNESS).start - blanks.start
    order[plain:] += len(blanks)
    ranks = np.arange(len(terms), dtype=np.int32)
    ranks[blanks.start + np.argsort(order)] = np.arange(blanks.start, blanks.stop)
    labels = numbered_blanks(f"{BLANK}b", plain) + numbered_blanks(WITNESS, len(blanks) - plain)
    parts = terms.part(0, blanks.start), Strings.of(labels), terms.part(blanks.stop, len(terms))
    for column in table.columns:
        for block in spill.blocks(len(column)):
            column[block] = ranks.take(column[block])
    return replace(
        table, terms=Terms.joined(parts), qualifiers=ranks[qualifiers], reifiers=ranks[reifiers]
    )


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
