"""The canonical base (Guigues and Duquenne, 1986) of a packed cross table.

>>> base = canonical_base(bits.pack([[1, 1, 0], [0, 1, 1]]), 3, Meter.of("implications"))
>>> [(bits.ids(p).tolist(), bits.ids(c).tolist()) for p, c in zip(base.premises, base.conclusions)]
[([], [1])]
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from fcakg.core import bits, progress
from fcakg.core.bits import Bits, Ids
from fcakg.core.budget import Meter

MOST_BYTES = 1 << 29
_SLICE = 20_000_000

Array = TypeVar("Array", Bits, Ids)


@dataclass(frozen=True, eq=False)
class Base:
    """Implications as packed rows. A conclusion is all that follows, without the premise.

    If work or memory ran out, `complete` is False and the implications still hold. `premise_size`
    is then the size up to which all premises were covered, if a limit on it was given.
    """

    premises: Bits
    conclusions: Bits
    supports: Ids
    complete: bool = True
    premise_size: int | None = None


class Stack(NamedTuple):
    """The search's state, a row for each level. An extent keeps only its words that are not 0."""

    intent: Bits
    allowed: Bits
    extent: Bits
    extent_place: Ids
    extent_size: Ids
    step: Ids  # the attribute being added
    witness: Ids
    first: Ids  # for each attribute, the first entry of its list of implications
    entries_end: Ids
    listed: Ids  # how many implications the level has seen
    tally: Ids  # scratch, all 0 between steps
    everything: Bits


class Derived(NamedTuple):
    """The first `size[0]` rows are implications. An entry is a row and the next entry."""

    premises: Bits
    conclusions: Bits
    supports: Ids
    size: Ids
    entries: Ids


def close(attributes: Bits, premises: Bits, conclusions: Bits) -> Bits:
    """The least superset of the attributes that respects the implications."""
    closed = attributes
    while True:
        firing = ~(premises & ~closed).any(axis=1)
        grown: Bits = closed | np.bitwise_or.reduce(conclusions[firing], axis=0)
        if (grown == closed).all():
            return grown
        closed = grown


def canonical_base(
    rows: Bits,
    width: int,
    meter: Meter,
    *,
    background: tuple[Bits, Bits] | None = None,
    min_support: int = 0,
    max_premise: int | None = None,
) -> Base:
    """The fewest implications from which, with the background, all that hold in the rows follow.

    `background` is premises and conclusions that hold in the rows. `min_support` keeps the
    implications whose premise that many rows have. With `max_premise`, all implications with a
    premise of up to that many attributes follow. Premises are then generators of that size, not
    pseudo-intents, and none follows from those with smaller premises.
    """
    nothing = np.zeros((0, bits.words(width)), np.uint64)
    if len(rows) < min_support:
        return Base(nothing, nothing, np.zeros(0, np.int64), premise_size=max_premise)
    # Common attributes first make steps canonical; sorted rows make extents short.
    columns = bits.transpose(rows, width)
    sizes = bits.count(columns)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= min_support)]
    rows = bits.transpose(columns[order], len(rows))
    rows = rows[np.lexsort(rows.T)]
    background = background or (nothing, nothing)
    frequent = ~(background[0] & ~bits.from_ids(order, width)).any(axis=1)
    premises, conclusions = (_select(side[frequent], width, order) for side in background)
    known = len(premises)

    top = bits.intersection(rows, len(order))
    given = close(np.zeros_like(top), premises, conclusions)
    if (given != top).any():
        premises = np.vstack([premises, given if max_premise is None else np.zeros_like(top)])
        conclusions = np.vstack([conclusions, top])
    search = _Search(rows, len(order), premises, conclusions, min_support, meter)
    covered = None
    if max_premise is None:
        complete = search.run(depth=0)
    else:
        covered, useful = 0, min(max_premise, search.levels - 1)
        while covered < useful and search.run(depth=covered + 1):
            covered += 1
        complete = covered == useful
        covered = max_premise if complete else covered

    found, new = search.found, slice(known, search.found.size[0])
    premises = _scatter(found.premises[new], order, width)
    conclusions = _scatter(found.conclusions[new], order, width) & ~premises
    return Base(premises, conclusions, found.supports[new].copy(), complete, covered)


def _select(sets: Bits, width: int, chosen: Ids) -> Bits:
    """The matrix of the chosen columns, in their order."""
    return bits.transpose(bits.transpose(sets, width)[chosen], len(sets))


def _scatter(sets: Bits, places: Ids, width: int) -> Bits:
    columns = np.zeros((width, bits.words(len(sets))), np.uint64)
    columns[places] = bits.transpose(sets, len(places))
    return bits.transpose(columns, len(sets))


class _Search:
    """Runs the kernel in slices, so that it shows progress, hears Ctrl-C and gets more room."""

    def __init__(
        self, rows: Bits, width: int, premises: Bits, conclusions: Bits, support: int, meter: Meter
    ) -> None:
        self.rows, self.columns = rows, np.ascontiguousarray(bits.transpose(rows, width))
        self.min_support, self.meter = support, meter
        # Each level has one more attribute and one object fewer than the level above.
        self.levels = min(int(bits.count(rows).max(initial=0)), len(rows)) + 2
        supports = np.full(len(premises), len(rows), np.int64)
        size, entries = np.array([len(premises)], np.int64), np.empty((0, 2), np.int32)
        self.found = Derived(premises, conclusions, supports, size, entries)

    def run(self, depth: int) -> bool:
        """One pass over the search tree. False if work or memory runs out first."""
        from fcakg.fca.base.lincbo import advance

        stack, level = self._root(), 0
        with progress.task("Finding implications") as task:
            while level >= 0:
                if not self.meter.left or not self._make_room(int(stack.entries_end[level])):
                    return False
                allowance = min(_SLICE, self.meter.left)
                table = (self.rows, self.columns)
                level, work = advance(
                    stack, level, self.found, *table, self.min_support, depth, allowance
                )
                self.meter.spend(work)
                task.done = int(self.found.size[0])
        return True

    def _root(self) -> Stack:
        levels, width, objects = self.levels, len(self.columns), bits.full(len(self.rows))
        stack = Stack(
            intent=np.zeros((levels, bits.words(width)), np.uint64),
            allowed=np.zeros((levels, bits.words(width)), np.uint64),
            extent=np.zeros((levels, len(objects)), np.uint64),
            extent_place=np.zeros((levels, len(objects)), np.int32),
            extent_size=np.full(levels, len(objects), np.int64),
            step=np.full(levels, -1, np.int64),
            witness=np.zeros((levels, width), np.int32),
            first=np.zeros((levels, width), np.int32),
            entries_end=np.zeros(levels, np.int64),
            listed=np.zeros(levels, np.int64),
            tally=np.zeros(width, np.int64),
            everything=bits.full(width),
        )
        stack.intent[0] = bits.intersection(self.rows, width)
        stack.allowed[0] = stack.everything & ~stack.intent[0]
        stack.extent[0], stack.extent_place[0] = objects, np.arange(len(objects))
        stack.witness[0] = stack.first[0] = -1
        return stack

    def _make_room(self, entries_used: int) -> bool:
        premises, conclusions, supports, size, entries = self.found
        if 2 * premises[: size[0]].nbytes + entries[:entries_used].nbytes > MOST_BYTES:
            return False
        rules = int(size[0]) + 1
        self.found = Derived(
            _longer(premises, rules),
            _longer(conclusions, rules),
            _longer(supports, rules),
            size,
            _longer(entries, entries_used + 2 * rules),
        )
        return True


def _longer(array: Array, used: int) -> Array:
    """The array, or a copy with room to spare after `used` rows."""
    if len(array) > used:
        return array
    longer = np.zeros_like(array, shape=(used + used // 2 + 256, *array.shape[1:]), order="C")
    longer[: len(array)] = array
    return longer
