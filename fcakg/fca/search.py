"""Drives the search kernel: prepares its matrix, and cuts the search into work units.

A unit runs for a fixed amount of work, and hands back what it leaves undone as a few new units.
So the units, their order and the total work do not depend on threads, workers or timing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from fcakg import bits
from fcakg.bits import Bits, Ids
from fcakg.fca import keys
from fcakg.fca import search_kernel as kernel
from fcakg.fca.chains import Chains
from fcakg.fca.set_kernels import spread

_PIECES = 3
_CACHED_WORDS = 1 << 17


class Unit(NamedTuple):
    """The search from `path` on, up to the candidate of rank `end` at depth `top`."""

    path: tuple[int, ...] = ()
    top: int = 1
    end: int = kernel.ITEM


@dataclass(frozen=True)
class Table:
    """A cross table as the search sees it. If `transposed`, its items are the objects."""

    height: int
    width: int
    transposed: bool
    starts: Ids
    blocks: Ids
    words: Bits
    #: Items with no more rows than this get no column.
    negligible: int = 0

    @classmethod
    def of(cls, rows: Bits, width: int, *, transposed: bool = False) -> "Table":
        """The table with these rows of `width` items."""
        flat, across = rows.reshape(-1), rows.shape[1]
        firsts = range(0, max(1, len(flat)), _CACHED_WORDS)
        cells = np.concatenate(
            [(flat[i : i + _CACHED_WORDS] != 0).nonzero()[0] + i for i in firsts]
        )
        starts = np.searchsorted(cells, np.arange(len(rows) + 1) * across)
        blocks = (cells % across).astype(np.int32)
        return cls(len(rows), width, transposed, starts, blocks, flat[cells])

    @cached_property
    def supports(self) -> Ids:
        """The number of rows with each item."""
        return self._spread(np.full(self.width, -1), np.zeros(0, np.uint64))

    @cached_property
    def full_rows(self) -> int:
        """The number of rows with every item."""
        if not self.width:
            return self.height
        if self.supports.min() == 0:
            return 0
        totals = np.concatenate([[0], np.bitwise_count(self.words).cumsum(dtype=np.int64)])
        return int(np.count_nonzero(np.diff(totals[self.starts]) == self.width))

    @cached_property
    def matrix(self) -> kernel.Matrix:
        """What the kernel reads."""
        supports, across = self.supports, bits.words(self.height)
        kept = np.flatnonzero(supports > self.negligible)
        offsets = np.full(self.width, -1)
        offsets[kept] = across * np.arange(len(kept))
        columns = np.zeros(across * len(kept), np.uint64)
        self._spread(offsets, columns)
        row_cost = 4 + (3 * len(self.words) + 2 * int(supports[kept].sum())) // max(1, self.height)
        entries = np.sort(supports[kept] << 32 | kept)
        weights = keys.weights(self.width)
        return kernel.Matrix(
            columns, offsets, entries, self.starts, self.blocks, self.words, weights, row_cost
        )

    def _spread(self, offsets: Ids, columns: Bits) -> Ids:
        counts = np.zeros(self.width, np.int64)
        spread(self.starts, self.blocks, self.words, counts, offsets, columns)
        return counts


@dataclass(frozen=True)
class Search:
    """The concepts of a table with at least `min_size` objects, at one tolerance.

    If `graded`, each comes with its margin: the largest tolerance that keeps it.
    """

    table: Table
    min_size: int = 0
    tolerance: int = 1
    graded: bool = False
    #: A unit ends after this much work, or with this many concepts.
    quota: int = 6_000_000
    capacity: int = 1 << 17

    @cached_property
    def rules(self) -> kernel.Rules:
        """Only the set of all items can have fewer rows than the floor."""
        table = self.table
        least_rows, least_items = (0, self.min_size) if table.transposed else (self.min_size, 0)
        floor = max(least_rows, self.tolerance + table.full_rows)
        negligible = table.full_rows if self.graded else floor - self.tolerance
        return kernel.Rules(
            self.tolerance, floor, negligible, least_items, self.graded, table.transposed
        )

    def extremes(self) -> Chains:
        """The top, and the bottom if it differs and is large enough. No unit reports these."""
        table = self.table
        weights, everything = keys.weights(table.width), np.arange(table.width)
        common = np.flatnonzero(table.supports == table.height)
        ends = [(common, table.height), (everything, table.full_rows)]
        if table.transposed:
            ends = [(everything, table.width), (common, len(common))]
        if len(common) == table.width or ends[1][1] < self.min_size:
            ends.pop()
        return Chains.joined([Chains.single(items, size, weights) for items, size in ends])

    def units(self) -> list[Unit]:
        """Where the search starts."""
        _ = self.table.matrix  # Built once here, and not by each thread or worker.
        return [Unit()] if self.rules.floor <= self.table.height else []

    def run(self, unit: Unit) -> tuple[tuple[Chains, int], list[Unit]]:
        """The concepts and the work of a unit, and the units that go on from there."""
        matrix, path = self.table.matrix, np.array(unit.path, np.int64)
        room, depth = 24 + 2 * len(path), kernel.OUT_OF_ROOM
        while depth == kernel.OUT_OF_ROOM:
            scratch, out = self._scratch(room), self._output()
            bounds = (unit.top, unit.end, self.quota)
            depth = kernel.explore(matrix, self.rules, scratch, out, path, bounds)
            room *= 4
        sets, links, work, _ = scratch.tally[0].item()
        found = Chains(
            steps=out.steps[:links].copy(),
            items=out.items[:links].copy(),
            ends=out.ends[:sets].copy(),
            sizes=out.sizes[:sets].copy(),
            keys=out.keys[:sets].copy(),
            margins=out.margins[:sets].copy(),
        )
        return (found, work), list(_remains(scratch.nodes[1 : depth + 1], unit.top))

    def _scratch(self, depth: int) -> kernel.Scratch:
        """Room for a search this deep, with the whole table as the one child of a first node."""
        table, matrix = self.table, self.table.matrix
        across, listed = bits.words(table.height), len(matrix.entries)
        zooms = 4 * table.height + min(len(matrix.columns), (1 << 21) + len(matrix.columns) // 2)
        scratch = kernel.Scratch(
            nodes=np.zeros(depth, kernel.NODE),
            entries=np.empty(depth * (listed + 3), np.int64),
            arena=np.empty(depth * across + 2 * zooms, np.uint64),
            offsets=np.empty((across.bit_length() + 1, table.width), np.int64),
            positions=np.empty(table.width, np.int64),
            counts=np.zeros(table.width, np.int64),
            touched=np.empty(table.width, np.int64),
            listed=np.empty(bits.words(table.width), np.uint64),
            tally=np.array([(0, 1, 0, -1)], kernel.TALLY),
        )
        scratch.entries[0] = table.height << 32
        scratch.entries[1 : listed + 1] = matrix.entries
        scratch.arena[:across] = bits.full(table.height)
        scratch.offsets[0] = matrix.offsets
        first: Any = scratch.nodes[0]
        first["high"], first["stop"], first["size"] = listed + 1, 1, table.height
        first["words"] = first["free"] = across
        return scratch

    def _output(self) -> kernel.Output:
        table = self.table
        sets = min(self.capacity, 1 << min(table.height, table.width, 30))
        links = 2 * (sets + table.width + 1)
        steps, items = np.empty((2, links), np.int32)
        steps[0] = items[0] = 0
        ends, sizes = np.empty((2, sets), np.int32)
        margins = np.empty(sets if self.graded else 0, np.int32)
        return kernel.Output(steps, items, ends, sizes, margins, np.empty(sets, np.uint64))


def prepare(rows: Bits, width: int, min_size: int, tolerance: int) -> Search:
    """The search of a context at one tolerance, along whichever side has fewer items."""
    if tolerance == 1 and len(rows) <= width:
        columns = bits.transpose(rows, width)
        if min_size <= 1 or len(rows) <= np.count_nonzero(bits.count(columns) >= min_size):
            return Search(Table.of(columns, len(rows), transposed=True), min_size)
    table = replace(Table.of(rows, width), negligible=max(0, min_size - tolerance))
    return Search(table, min_size, tolerance)


def _remains(stack: Any, top: int) -> Iterator[Unit]:
    """What a paused search has left: its shallowest open node in pieces, and all below that."""
    nexts, stops = ((stack[field] - stack["middle"]).tolist() for field in ("next", "stop"))
    path = [rank - 1 for rank in nexts]
    unfinished = [level for level in range(top - 1, len(path)) if nexts[level] < stops[level]]
    if len(unfinished) > 1:
        second, last = unfinished[1], unfinished[-1]
        yield Unit((*path[:last], nexts[last]), second + 1, stops[second])
    for level in unfinished[:1]:
        left = stops[level] - nexts[level]
        cuts = {nexts[level] + left * piece // _PIECES for piece in range(_PIECES + 1)}
        for first, end in pairwise(sorted(cuts)):
            yield Unit((*path[:level], first), level + 1, end)
