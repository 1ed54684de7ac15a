"""Data sets of quadruples, drawn from a class hierarchy as in section 3.1 of the paper."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import NamedTuple

from fcakg.analogy.classification.quadruples import (
    COLUMNS,
    NEGATIVE,
    POSITIVE_KINDS,
    Item,
    Quadruple,
    write_quadruples,
)
from fcakg.analogy.facts import FactTable, opened
from fcakg.analogy.hierarchy.metrics import steps_up
from fcakg.analogy.modelling.categories import UNKNOWN, Categoriser
from fcakg.core.files import FilePath
from fcakg.core.progress import track
from fcakg.core.result import Rows
from fcakg.errors import InputError, whole_number
from fcakg.graph.sources import GraphSource

AUTOMATICALLY = "automatically"

#: The paper's mix of positives, 25 : 50 : 25.
_TURNS = ("direct", "parent", "distant", "parent")
#: The common ancestor of distant parents is at most this many steps above each.
_DISTANT_STEPS = 3
_TRIES = 30


class _Pair(NamedTuple):
    child: int
    parent: int
    category: str


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Rows[Quadruple]):
    """Quadruples: the positives, and then a negative for each, with the same first pair."""

    _noun, _columns = "quadruple", COLUMNS

    def _row(self, item: Quadruple) -> list[object]:
        return list(item._record().values())

    def save(self, path: FilePath) -> None:
        """Write the quadruples for `train` and `evaluate`.

        Args:
            path: The file to write: .csv, .tsv or .jsonl.

        >>> from fcakg import analogy
        >>> analogy.dataset("examples/analogy/culture.ttl", 8).save("rows.jsonl")
        """
        write_quadruples(self, path)


def dataset(
    graph: GraphSource, size: int = 200, *, seed: int = 0, matched: bool = False
) -> Dataset:
    """Draw labelled quadruples. Two pairs are analogous if they have the same category.

    Args:
        graph: The graph.
        size: The most quadruples, an even number.
        seed: The seed of all random choices.
        matched: Give a negative parents as close as its positive's, so that the parents alone tell
            nothing. By default its second pair is drawn at random, as in the paper.

    Returns:
        The positives, and then as many negatives.

    >>> from fcakg import analogy
    >>> analogy.dataset("examples/analogy/culture.ttl", 40)
    <40 quadruples>
    """
    if whole_number("size", size, 2) % 2:
        raise InputError(f"`size` must be even, for as many negatives as positives, not {size}")
    sampler = _Sampler(FactTable(opened(graph)), Random(whole_number("seed", seed)))
    sources = {kind: sampler.contrasts(kind, matched) for kind in POSITIVE_KINDS}
    drawn: list[tuple[str, _Pair, _Pair, _Pair]] = []
    spent: set[str] = set()
    while len(drawn) < size // 2 and len(spent) < len(sources):
        for kind in _TURNS:
            if len(drawn) < size // 2 and (found := next(sources[kind], None)):
                drawn.append((kind, *found))
            elif len(drawn) < size // 2:
                spent.add(kind)
    drawn.sort(key=lambda row: POSITIVE_KINDS.index(row[0]))
    rows = [sampler.row(one, like, kind) for kind, one, like, _ in drawn]
    rows += [sampler.row(one, unlike, NEGATIVE) for _, one, _, unlike in drawn]
    notes = [f"{len(sampler.pairs):,} of {sampler.total:,} subclass pairs have a known category"]
    if spent:
        short = ", ".join(kind for kind in POSITIVE_KINDS if kind in spent)
        notes.append(f"analogies ran out ({short}); there are {len(rows):,} rows of {size:,}")
    return Dataset(rows, tuple(notes))


class _Sampler:
    """No quadruple is drawn twice, and no pair comes first twice while others have not."""

    def __init__(self, facts: FactTable, random: Random) -> None:
        self._facts, self._graph, self._random = facts, facts.graph, random
        categorise = Categoriser(facts)
        differences = categorise.differences
        edges = differences.pairs()
        readable = list(map(facts.is_readable, self._graph.classes))
        named = ((c, p) for c, p in track(edges, "Categorising") if readable[c] and readable[p])
        pairs = (_Pair(*edge, categorise(differences.of(*edge)).name) for edge in named)
        self.pairs, self.total = [pair for pair in pairs if pair.category != UNKNOWN], len(edges)
        self._above = cache(self._find_above)
        #: The pairs whose parent is this many steps below a class, with and without a category.
        self._below: dict[tuple[int, int, str | None], list[_Pair]] = defaultdict(list)
        for pair in self.pairs:
            for upper, steps in self._above(pair.parent).items():
                self._below[upper, steps, pair.category].append(pair)
                self._below[upper, steps, None].append(pair)
        self._used: set[frozenset[_Pair]] = set()
        self._groups: dict[_Pair, int] = {}
        self._leads: Counter[_Pair] = Counter()

    def contrasts(self, kind: str, matched: bool) -> Iterator[tuple[_Pair, _Pair, _Pair]]:
        """A pair, one that is analogous to it in this way, and one that is not."""
        waiting = self.pairs
        while waiting:
            turn = self._random.sample(waiting, len(waiting))
            least, waiting = min(self._leads[pair] for pair in turn), []
            for one in turn:
                if self._leads[one] > least:
                    waiting.append(one)
                    continue
                like = self._partner(one, kind, alike=True)
                unlike = like and self._partner(one, kind if matched else None, alike=False)
                if like and unlike:
                    self._used |= {frozenset((one, like)), frozenset((one, unlike))}
                    self._leads[one] += 1
                    waiting.append(one)
                    yield one, like, unlike

    def _partner(self, one: _Pair, kind: str | None, alike: bool) -> _Pair | None:
        pools = [self.pairs]
        if kind is not None:
            nearest, farthest = {"direct": (0, 0), "parent": (1, 1)}.get(kind, (1, _DISTANT_STEPS))
            span = range(nearest, farthest + 1)
            uppers = [c for c, steps in self._above(one.parent).items() if steps in span]
            keys = [(c, steps, one.category if alike else None) for c in uppers for steps in span]
            pools = [self._below[key] for key in keys if key in self._below]
        for _ in range(_TRIES if pools else 0):
            other = self._random.choice(self._random.choice(pools))
            if (
                (other.category == one.category) == alike
                and other.child not in one[:2]
                and other.parent != one.child
                and frozenset((one, other)) not in self._used
                and kind in (None, self._kind(one.parent, other.parent))
            ):
                return other
        return None

    def _kind(self, one: int, other: int) -> str:
        if one == other:
            return "direct"
        left, right = self._above(one), self._above(other)
        return "parent" if any(left[c] == 1 == right.get(c) for c in left) else "distant"

    def _find_above(self, class_id: int) -> dict[int, int]:
        return steps_up(self._graph, (class_id,), _DISTANT_STEPS)

    def row(self, one: _Pair, other: _Pair, kind: str) -> Quadruple:
        a, b, c, d = (
            Item(self._facts.label(term), self._graph.descriptions.get(term) or "", term)
            for term in map(self._graph.classes.__getitem__, (*one[:2], *other[:2]))
        )
        group = self._groups.setdefault(one, len(self._groups))
        categories = one.category, other.category
        return Quadruple(a, b, c, d, kind != NEGATIVE, kind, *categories, str(group), AUTOMATICALLY)
