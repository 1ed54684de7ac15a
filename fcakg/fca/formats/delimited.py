"""Contexts in CSV and its kin: cross tables, many-valued tables and lists of pairs.

A cross table is a many-valued table whose columns all hold truth values, so one reader serves both.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from fcakg import tables, totals, values
from fcakg.core import bits
from fcakg.core.files import FilePath
from fcakg.errors import InputError, unknown
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.naming import Numbered, checked, numbered
from fcakg.fca.scaling import Scales, by_column, scale
from fcakg.tables import Table
from fcakg.values import Column

OBJECT_HEADING = re.compile(
    r"(objects?|names?|id|title|label|entity|subject|source|user|transaction|.+[ _](id|name))?",
    re.I,
)
_ATTRIBUTE_HEADING = re.compile(r"(attribute|property|feature|item|tag|target)s?([ _]?id)?", re.I)
_SAMPLE_ROWS = 10_000
_PAIR_HEADER = ["object", "attribute"]


@dataclass(frozen=True)
class Options:
    """What the user says about a file. None leaves it to the reader."""

    separator: str | None = None
    header: bool | None = None
    names: bool | str | None = None
    scales: Scales | None = None


def read(path: FilePath, format: str | None, options: Options) -> CrossTable:
    """Read a table or a list of pairs; unless `format` says which, the content does."""
    table = tables.read_table(path, options.separator)
    if not table.rows:
        raise InputError("the file is empty", file=path)
    _respell(table.rows, tables.unguarded, lambda text: "'" in text)
    for_tables = options.names is not None or options.scales
    is_pairs = format == "pairs" or (format is None and not for_tables and _holds_pairs(table.rows))
    if not _needs_exact_names(table.rows, is_pairs):
        _respell(table.rows, tables.composed, lambda text: not text.isascii())
    return _read_pairs(table, options.header) if is_pairs else _read_table(table, options)


def _respell(
    rows: list[list[str]], spell: Callable[[str], str], may_change: Callable[[str], bool]
) -> None:
    for row in rows:
        if may_change("".join(row)):
            row[:] = map(spell, row)


def _needs_exact_names(rows: list[list[str]], is_pairs: bool) -> bool:
    """Whether names that differ only in Unicode form are two: in what we write, they can be."""
    if is_pairs:
        return rows[0] == _PAIR_HEADER
    sides = rows[0][1:], [row[0] for row in rows[1:]]
    return any(len(s) == len(set(s)) > len(set(map(tables.composed, s))) for s in sides)


def _body(rows: list[list[str]]) -> list[list[str]]:
    """The rows that are surely data: the first may be a header, and the last may hold totals."""
    return rows[1 : len(rows) - totals.may_be_total(rows[-1])]


def _holds_pairs(rows: list[list[str]]) -> bool:
    """Two columns are pairs, unless they are objects and the crosses of one attribute."""
    if len(rows[0]) != 2 or not rows[0][0]:
        return False
    if rows[0][1].lower() == "attribute":
        return True
    marks = {mark for _, mark in _body(rows)}
    crosses = values.are_truths(marks) and rows[0][1] not in marks
    return not (crosses and (OBJECT_HEADING.fullmatch(rows[0][0]) or len(rows) > 2))


def _read_pairs(table: Table, header: bool | None) -> CrossTable:
    if len(table.rows[0]) != 2:
        raise table.error(0, f"a list of pairs has two columns, not {len(table.rows[0])}")
    header = _pairs_have_header(table) if header is None else header
    # In the lists that we write, every row is a pair.
    if table.rows[0] != _PAIR_HEADER:
        _drop_total(table, header)
    order = (1, 0) if header and _attributes_first(*table.rows[0]) else (0, 1)
    # An empty cell gets the number 0: the other name of its row has no cross there.
    sides = (numbered(["", *table.column(side, header)]) for side in order)
    (objects, object_ids), (attributes, attribute_ids) = sides
    paired = (object_ids > 0) & (attribute_ids > 0)
    names = tuple(objects[1:]), tuple(attributes[1:])
    return CrossTable.from_cells(*names, object_ids[paired] - 1, attribute_ids[paired] - 1)


def _attributes_first(left: str, right: str) -> bool:
    """Whether two headings say so. `item` and `label`, say, could each be either."""
    return left.lower() in ("attribute", "attributes") and right.lower() in ("object", "objects")


def _pairs_have_header(table: Table) -> bool:
    first, rest = table.rows[0], _body(table.rows)
    if _ATTRIBUTE_HEADING.fullmatch(first[1]) or OBJECT_HEADING.fullmatch(first[0]):
        return True
    if _attributes_first(*first):
        return True
    objects, attributes = (Counter(row[side] for row in rest) for side in (0, 1))
    if first[0] in objects or first[1] in attributes:
        return False
    if any(map(_heads, first, (list(objects), list(attributes)))):
        return True
    isolated = sum(objects[name] == attributes[attribute] == 1 for name, attribute in rest)
    if rest and isolated <= len(rest) / 10:
        raise table.error(
            0,
            f"{first[0]!r} and {first[1]!r} occur nowhere else, so this row may be a header or a"
            " pair; say which with header=True or False (--header, --no-header)",
        )
    return False


def _read_table(table: Table, options: Options) -> CrossTable:
    first, header = table.rows[0], options.header
    if header is None:
        body = _body(table.rows)[:_SAMPLE_ROWS]
        header = _has_header(first, [list({row[at] for row in body}) for at in range(len(first))])
    _drop_total(table, header)
    headings = first if header else list(Numbered(len(first)))
    lines = table.lines[header:]
    columns = [
        Column(heading, *numbered(table.column(position, header)), file=table.file, lines=lines)
        for position, heading in enumerate(headings)
    ]

    names = tables.composed(options.names) if isinstance(options.names, str) else options.names
    if names is None:
        names = _names_objects(columns, header) or _later_names(columns)
        if (headings[0] if names is True else names) in by_column(options.scales):
            names = False
    objects: Sequence[str] = Numbered(len(lines))
    if names is not False:
        if names is not True and names not in headings:
            raise unknown("column", names, headings)
        column = columns.pop(0 if names is True else headings.index(names))
        objects = checked("object", column.cells(), table.file, lines)
    checked("column", [c.name for c in columns], table.file, table.lines[:1] * len(columns))
    return scale(objects, columns, options.scales)


def _has_header(first: list[str], columns: list[list[str]]) -> bool:
    """A first row is data if most of its cells look like those below them."""
    if OBJECT_HEADING.fullmatch(first[0]) or any(map(_heads, first, columns)):
        return True
    if len(first) > 2 and all(map(values.are_truths, columns[1:])):
        return not all(
            values.are_truths([*column, cell])
            for cell, column in zip(first[1:], columns[1:], strict=True)
        )
    counting = [int(cell) for cell in first[1:] if re.fullmatch("[0-9]{1,9}", cell)]
    if len(counting) == len(first) - 1 > 2 and all(a + 1 == b for a, b in pairwise(counting)):
        return True
    alike = sum(
        cell in column or (values.is_number(cell) and any(map(values.is_number, column)))
        for cell, column in zip(first, columns, strict=True)
    )
    return 2 * alike <= len(first) and not values.are_truths(first[1:] or ["a name"])


def _heads(cell: str, column: list[str]) -> bool:
    """Whether a cell cannot belong to the truth values or numbers below it."""
    present = [value for value in column if not values.is_missing(value)]
    if not present or values.is_missing(cell):
        return False
    if all(map(values.is_number, present)):
        return not values.is_number(cell)
    return len(column) > 1 and values.are_truths(present) and not values.are_truths([cell])


def _names_objects(columns: list[Column], header: bool) -> bool:
    """Whether the first column is meant as names. If so, a repeated one is a fault to report."""
    first, height = columns[0], len(columns[0].codes)
    if header and OBJECT_HEADING.fullmatch(first.name):
        return len(first.values) > height / 2 or first.name.lower() in ("", "object", "name", "id")
    if values.are_truths(first.values):
        return False
    if len(columns) > 1 and all(values.are_truths(column.values) for column in columns[1:]):
        return len(first.values) > height / 2
    if all(map(values.is_number, first.values)):
        return first.cells() in ([str(n + start) for n in range(height)] for start in (0, 1))
    return len(first.values) > 0.9 * height


def _later_names(columns: list[Column]) -> str | Literal[False]:
    """A column of distinct words that is headed like names, or is the only one without crosses."""
    texts = [column for column in columns if not values.are_truths(column.values)]
    for column in texts:
        distinct = len(column.values) == len(column.codes) and all(column.values)
        meant = OBJECT_HEADING.fullmatch(column.name) or len(texts) == 1 < len(columns)
        if distinct and meant and not all(map(values.is_number, column.values)):
            return column.name
    return False


def _drop_total(table: Table, header: bool) -> None:
    last = table.rows[-1]
    if totals.may_be_total(last):
        try:
            is_total = totals.is_total([table.column(at, header) for at in range(len(last))])
        except InputError as error:
            raise table.error(-1, error.cause) from None
        if is_total:
            del table.rows[-1], table.lines[-1]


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
