"""Contexts in tables: cross tables, many-valued tables and lists of pairs.

A cross table is a many-valued table whose columns all hold truth values, so one reader serves both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Ids
from fcakg.errors import InputError, unknown
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.naming import Numbered, checked
from fcakg.fca.scaling import Scales, by_column, scale
from fcakg.tables import lists
from fcakg.tables.headings import is_naming
from fcakg.tables.schema import KINDS, Schema
from fcakg.tables.spelling import composed, keyword, unguarded
from fcakg.tables.table import Column, Table
from fcakg.tables.values import are_truths, holds_figures, holds_measures

SCHEMA = Schema(
    meanings=("key", "list", *KINDS, "source", "target"),
    listed=(("key",), ("source", "target")),
    headed_from=3,
    spaces=True,
)
_PAIR_HEADER = ["object", "attribute"]


def context_of(
    table: Table, format: str | None, names: bool | str | None, scales: Scales | None
) -> CrossTable:
    """A table or a list of pairs as a context; unless `format` says which, the content does."""
    headings = [column.name for column in table.columns]
    is_table = (
        names is not None or scales or any(c.meaning in ("key", *KINDS) for c in table.columns)
    )
    is_pairs = format == "pairs" or bool(table.meant("source") or table.meant("target"))
    is_pairs |= format is None and not is_table and _holds_pairs(table)
    # In what we write, names that differ only in Unicode form are two.
    sides = headings, table.columns[0].values if table.columns[0].is_unique else []
    exact = any(len(side) == len(set(side)) > len(set(map(composed, side))) for side in sides)
    exact = headings == _PAIR_HEADER if is_pairs else exact

    def spelt(cell: str) -> str:
        return unguarded(cell) if exact else composed(unguarded(cell))

    for at, column in enumerate(table.columns):
        table.columns[at] = column.respelled(list(map(spelt, column.values)))
        table.columns[at].name = spelt(column.name)
    context = _pairs(table) if is_pairs else scaled(table, names, scales)
    return replace(context, notes=tuple(table.notes()))


def _holds_pairs(table: Table) -> bool:
    """Two columns are pairs, unless they are objects and the crosses of one attribute."""
    columns = [column for column in table.columns if column.meaning != "skip"]
    if len(columns) != 2 or not columns[0].name or columns[1].name.lower() == "attribute":
        return len(columns) == 2 and bool(columns[0].name)
    is_count = holds_figures(columns[1]) and not holds_figures(columns[0]) and columns[0].is_unique
    if table.headed and (is_count or any(map(holds_measures, columns))):
        return False
    is_crossed = are_truths(columns[1].values) and columns[1].name not in columns[1].values
    return not (is_crossed and table.headed)


def _pairs(table: Table) -> CrossTable:
    free = [column for column in table.columns if column.meaning in ("", "list")]
    if [keyword(column.name).removesuffix("s") for column in free] == _PAIR_HEADER[::-1]:
        free.reverse()
    stated = [table.meant("source"), table.meant("target")]
    if None in stated and len(free) != stated.count(None):
        cause = f"a list of pairs has two columns, not {len(table.columns)}; name them in `columns`"
        raise InputError(cause, file=table.place)
    objects, cells = (column or free.pop(0) for column in stated)
    for column in free:
        column.note = "left out: neither the objects nor the attributes"
    is_ours = cells.name == _PAIR_HEADER[1] and not cells.items
    rows, attributes = lists.items_of(replace(cells, stated=is_ours))
    objects.note, cells.note = "the objects", "the attributes" + lists.remark(attributes)
    # Beside an empty cell, a name has no cross.
    paired = objects.having(bool)[rows] & attributes.having(bool)
    ids = _name_ids(objects)[rows][paired], _name_ids(attributes)[paired]
    names = tuple(filter(None, objects.values)), tuple(filter(None, attributes.values))
    return CrossTable.from_cells(*names, *ids)


def _name_ids(column: Column) -> Ids:
    """For each row, the place of its cell among the values that are not empty."""
    return np.cumsum(list(map(bool, column.values)), dtype=np.int64)[column.codes] - 1


def scaled(table: Table, names: bool | str | None, scales: Scales | None) -> CrossTable:
    """The context of a table with a row for each object."""
    columns = [column for column in table.columns if column.meaning != "skip"]
    key = table.meant("key")
    if names is None and key is None:
        key = _naming_column([c for c in columns if not c.stated], table.headed)
        key = None if key is None or key.name in by_column(scales) else key
    elif isinstance(names, str):
        if not (key := next((c for c in columns if c.name == composed(names)), None)):
            raise unknown("column", names, [column.name for column in columns])
    elif names is not None:
        key = columns[0] if names else None
    objects: Sequence[str] = Numbered(table.height)
    if key is None:
        table.remarks.append("no column names the objects, so they are numbered")
    else:
        columns.remove(key)
        objects = _object_names(key)
    for column in columns.copy() if key and not scales else ():
        is_name = keyword(column.name) in ("name", "title") and not column.stated
        if is_name and column.is_unique and not holds_figures(column):
            column.note = f"left out: names; {column.option('key')} calls the objects by them"
            columns.remove(column)
    checked("column", [column.name for column in columns], table.place)
    return scale(objects, columns, scales)


def _object_names(key: Column) -> Sequence[str]:
    """The cells. Each row is an object, so a repeated or empty name gets the number of its row."""
    key.drop_points()
    key.note, cells = "names the objects", key.cells()
    if key.is_unique:
        return tuple(cells)
    odd = np.flatnonzero((key.counts()[key.codes] > 1) | ~key.having(bool)).tolist()
    for row in odd:
        cells[row] = f"{cells[row]} (row {row + 1})".lstrip()
    key.note += (
        f"; {len(odd):,} names repeat or are empty, and are told apart as in {cells[odd[0]]!r}"
    )
    return checked("object", cells, key.file)


def _naming_column(columns: list[Column], headed: bool) -> Column | None:
    """The first column if it is meant as names, or else a later one of distinct words."""
    if not columns:
        return None
    first, height = columns[0], len(columns[0].codes)
    texts = [column for column in columns if not are_truths(column.values)]
    varies = len(first.values) > height / 2
    if headed and (is_naming(first.name) or first.name == "Unnamed: 0"):
        is_names = varies or first.name.lower() in ("", "object")
    elif texts == [first] and len(columns) > 1:
        is_names = varies
    elif holds_figures(first):
        is_names = first in texts and first.cells() in (
            list(map(str, range(n, n + height))) for n in (0, 1)
        )
    else:
        is_names = first in texts and len(first.values) > 0.9 * height
    if is_names:
        return first
    for column in texts:
        meant = is_naming(column.name) or len(texts) == 1 < len(columns)
        if column.is_unique and meant and not holds_figures(column):
            return column
    return None


def cross_rows(context: CrossTable) -> Iterator[list[str]]:
    """The rows of a cross table."""
    yield ["object", *context.attributes]
    for name, row in zip(context.objects, context.to_array(), strict=True):
        yield [name, *("X" if cross else "" for cross in row.tolist())]


def pair_rows(context: CrossTable) -> Iterator[Sequence[str]]:
    """The rows of a list of pairs. A name with no cross stands beside an empty cell."""
    yield _PAIR_HEADER
    yield from context.to_pairs()
    for name, row in zip(context.objects, bits.count(context.rows), strict=True):
        if not row:
            yield name, ""
    for name, column in zip(context.attributes, bits.count(context.columns), strict=True):
        if not column:
            yield "", name
