"""The arrays and records that the search kernel works on."""

from typing import Any, NamedTuple

import numpy as np

from fcakg.core.bits import Bits, Ids

#: Fields of a node that are positions among the entries: its list, and the children still to come.
_ENTRIES = ("low", "middle", "high", "next", "stop")
#: Its numbers of rows and of items, of zooms above it, and of words in a column; its last link.
_NUMBERS = ("size", "length", "level", "words", "link")
#: Places in the arena. `rows` maps the rows of a zoomed column to those of the matrix.
_PLACES = ("extent", "shifts", "rows", "free")
NODE = np.dtype([*((name, np.int64) for name in _ENTRIES + _NUMBERS + _PLACES), ("key", np.uint64)])
#: `indexed` is the depth of the node whose entries `Scratch.positions` points to, or -1.
TALLY = np.dtype([(name, np.int64) for name in ("sets", "links", "work", "indexed")])


class Matrix(NamedTuple):
    """The table twice: dense columns end to end, and the items of each row.

    `weights` are what items add to a key, and `row_cost` is the work of zooming in on one row.
    """

    columns: Bits
    offsets: Ids
    entries: Ids
    row_starts: Ids
    row_items: Ids
    weights: Bits
    row_cost: int
    planes: int


class Rules(NamedTuple):
    """Sets need `floor` rows and `least_items` items; items with `negligible` rows are dropped."""

    tolerance: int
    floor: int
    negligible: int
    least_items: int
    graded: bool
    transposed: bool
    #: The work that the caller will spend on each row and on each item of a set.
    row_toll: int
    item_toll: int


class Scratch(NamedTuple):
    """Stacks of nodes, entries and words; column offsets by level; the rest serves zooming."""

    nodes: Any
    entries: Ids
    arena: Bits
    offsets: Ids
    positions: Ids
    counts: Ids
    touched: Ids
    tally: Any


class Output(NamedTuple):
    """Sets as chains of links, as `chains.Chains` describes them."""

    steps: Ids
    items: Ids
    ends: Ids
    sizes: Ids
    margins: Ids
    keys: Bits
