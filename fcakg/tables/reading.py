"""From a file or a DataFrame to tables, with the user's choices applied."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, tee
from pathlib import Path
from typing import Any

import numpy as np

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.core.progress import task
from fcakg.core.text import abridged, counted
from fcakg.errors import InputError
from fcakg.tables import containers, headings, property_graphs, totals
from fcakg.tables.dialect import (
    SAMPLE_LINES,
    Batch,
    Record,
    dialect_of,
    records,
    title_rows,
    trimmed,
)
from fcakg.tables.schema import Choices, Schema
from fcakg.tables.spelling import keyword
from fcakg.tables.table import Column, Table, numbering
from fcakg.tables.values import is_figure

#: Is told the cause and the line of a row that does not fit. If it returns, the row is skipped.
Broken = Callable[[str, int], None]
#: So many rows are searched for a sign that the first is data, before the user is asked.
_MOST_SAMPLED = 20_000
#: From this size on, DuckDB saves more time than it takes to start.
_LARGE_BYTES = 1 << 21
_ENDS = {*headings.SOURCES, *headings.TARGETS, *headings.RELATIONS, *headings.KEYS}


def read_tables(
    path: FilePath,
    choices: Choices,
    *,
    place: str | None = None,
    separator: str | None = None,
    broken: Broken | None = None,
    sample: bool = False,
    header: list[str] | None = None,
) -> list[Table]:
    """The tables in a file. `place` is what notes call it; a `sample` has the first rows only.

    Neo4j may keep a `header` in a file of its own. It holds if this file has none.
    """
    place = place or str(path)
    name = Path(place).name
    name = name[: name.lower().rfind(files.suffix(name))] if files.suffix(name) else name
    with task(f"Reading {place}"):
        if not containers.holds_tables(path):
            dialect = dialect_of(path, separator, choices.schema.spaces)
            table = Table(name, place, [], dialect=dialect)
            _fill(table, dialect.batches(), choices, broken, sample, header)
            return _settled(property_graphs.declared(table), choices, sample)
        tables = []
        for table, rows in containers.read(path, name, place):
            if rows is not None:
                _fill(table, [(range(1, len(rows) + 1), rows)], choices, broken, False, None)
                for column in table.columns:
                    column.spelling = "" if re.search("[,/]", "".join(column.values)) else "point"
            tables += property_graphs.declared(table)
        return _settled(tables, choices, False)


def read_table(
    path: FilePath,
    choices: Choices | None = None,
    *,
    place: str | None = None,
    separator: str | None = None,
) -> Table:
    """The one table in a file."""
    choices = choices or Choices(Schema())
    tables = read_tables(path, choices, place=place, separator=separator)
    tables = [table for table in tables if any(c.meaning != "skip" for c in table.columns)]
    tables = [table for table in tables if any(c.stated for c in table.columns)] or tables
    if len(tables) > 1:
        names = abridged([table.name for table in tables], 20)
        way_out = f'`columns="{tables[0].name}.*=auto"`'
        raise InputError(f"holds the tables {names}; choose one, as in {way_out}", file=path)
    if not tables:
        raise InputError("the file is empty", file=path)
    choices.check()
    for column in tables[0].columns:
        column.stated &= bool(column.meaning)
    return tables[0]


def files_in(folder: FilePath, shards: tuple[str, ...] = ()) -> tuple[list[Path], list[str]]:
    """The tables in a folder, or else its files with the suffixes `shards`, and a note on the rest.

    Beside either, `.txt` is no table.
    """
    every = sorted(filter(Path.is_file, Path(folder).glob("[!.~]*")))
    suffixes = (".csv", ".tsv", ".tab", *containers.SUFFIXES)
    found = [path for path in every if files.suffix(path) in suffixes]
    rest = (
        "is no shard" if not found and set(map(files.suffix, every)) & {*shards} else "is no table"
    )
    for others_too in (shards, (".txt",)):
        found = found or [path for path in every if files.suffix(path) in others_too]
    if not found:
        raise InputError("this folder holds no tables; name the files to read", file=folder)
    others = abridged([path.name for path in every if path not in found], 5)
    note = f"{Path(folder).resolve().name}: left out what {rest}: {others}"
    return found, [note] if others else []


def frame_tables(frame: Any, choices: Choices) -> list[Table]:
    """A DataFrame as a table, with a named index as a column."""
    frame = frame.reset_index() if any(frame.index.names) else frame
    columns = [containers.frame_column(str(name), series) for name, series in frame.items()]
    table = Table("rows", "the DataFrame", columns, origin="frame")
    return _settled(property_graphs.declared(table), choices, False)


def _settled(tables: list[Table], choices: Choices, sample: bool) -> list[Table]:
    for table in tables:
        for at, column in enumerate(table.columns, 1):
            plain = re.fullmatch(r'(?!\d+$)[^,"`*]+', column.name)
            column.file = table.place
            column.address = column.name if plain else str(column.place + 1 or at)
        if not sample and table.origin != "database" and table.height:
            _drop_totals(table, choices.says("totals", table))
        choices.apply(table)
    return tables


def _fill(
    table: Table,
    batches: Iterable[Batch],
    choices: Choices,
    broken: Broken | None,
    sample: bool,
    header: list[str] | None,
) -> None:
    """Find the title and the header, and make columns of the other rows."""
    ahead, batches = tee(batches)
    rows = records(ahead)
    if not (top := list(islice(rows, SAMPLE_LINES))):
        return
    titles = 0 if header else title_rows(top)
    if titles := titles + _groups_columns([row for _, row in top[titles:]]):
        table.remarks.append(f"left out the title above line {top[titles][0]}")
    (line, first), top = top[titles], top[titles:]
    if len(top) > 2 and all(len(row) == len(first) + 1 and row[-1] for _, row in top[1:]):
        first = ["", *first]  # R writes no heading above its row names.
    if header is None or len(header) != len(first) or property_graphs.declares(first):
        table.headed = _has_header(table, first, top, rows, choices)
        header, line = (first, line + 1) if table.headed else (None, line)
    else:
        table.header = header
    del ahead, rows
    width = max(len(trimmed(row[: len(first)])) for row in [first, *(row for _, row in top)])
    ends = [at for at, heading in enumerate(header or ()) if keyword(heading) in _ENDS]
    least = max([1, *ends]) + 1 if header and choices.schema.short_rows else width

    def fitted(at: int, row: list[str]) -> list[str]:
        if min(least, width) <= len(row) and not "".join(row[width:]).strip():
            short.extend([at] * (len(row) < width))
            return (row + [""] * width)[:width]
        if "".join(row).strip():
            cause = f"this row has {counted(len(row), 'cell')}, but line {top[0][0]} has {width}"
            if broken is None:
                raise InputError(cause, file=table.place, line=at)
            broken(cause, at)
        return [""] * width

    short = list[int]()
    columns = None
    if not sample and table.dialect and Path(table.dialect.file).stat().st_size > _LARGE_BYTES:
        from fcakg.tables.bulk import regular_columns

        columns = regular_columns(table.dialect, line, width)
    columns = columns or _columns(islice(batches, 2) if sample else batches, line, width, fitted)
    columns = [column.respelled(list(map(str.strip, column.values))) for column in columns]
    for at, column in enumerate(columns):
        column.name, column.place = header[at] if header else str(at + 1), at
    table.width, table.first_line = width, top[1][0] if top[1:] and line > top[0][0] else line
    table.columns = [c for c in columns if any(c.values) or (header and c.name)]
    if short:
        table.remarks.append(
            f"rows that lack cells at the end: {len(short):,}, from line {short[0]}"
        )
    _drop_rows(table, [""] * len(table.columns), "")
    if header:
        _drop_rows(table, [column.name for column in table.columns], "rows that repeat the header")


def _groups_columns(rows: list[list[str]]) -> bool:
    """Whether the first row, with its gaps, only names groups of the headings in the second."""
    if len(rows) < 3 or all(rows[0][1:]) or not all(rows[1]) or rows[0][0] == "object":
        return False
    below = list(zip(*(row for row in rows[2:] if len(row) == len(rows[1])), strict=True))
    has_gap = any(map(any, below)) and not any(map(is_figure, rows[0] + rows[1]))
    return has_gap and bool(property_graphs.declares(rows[1]) or headings.is_header(rows[1], below))


def _has_header(
    table: Table, first: list[str], top: list[Record], more: Iterator[Record], choices: Choices
) -> bool:
    if (said := choices.says("header", table)) is not None:
        return said
    if property_graphs.declares(first) or choices.names_one_of(first, table, typed=False):
        return True
    rows = [[row[0].lstrip("\ufeff"), *row[1:]] for _, row in top[1:]]
    rows = rows[: len(rows) - totals.may_be_total(top[-1][1])]
    # Empty margins are no part of the table.
    used = [at for at, cell in enumerate(first) if cell or any(any(r[at : at + 1]) for r in rows)]
    cells = [first[at] for at in used]

    def judged(some: list[list[str]]) -> bool | None:
        whole = (row for row in some if len(row) > used[-1] and row != first)
        columns = list(zip(*whole, strict=False))
        return headings.is_header(cells, [columns[at] if columns else () for at in used])

    found = judged(rows)
    if found is None and len(cells) < choices.schema.headed_from:
        found = judged(rows + [row for _, row in islice(more, _MOST_SAMPLED)])
    if found is None and not choices.counts_columns:
        is_narrow = 1 < len(cells) < choices.schema.headed_from
        if is_narrow and not choices.names_one_of(cells, table, typed=True):
            raise InputError(
                f"the first row ({', '.join(cells)}) may be a header or data; say which with "
                '`columns="header"` or `columns="no-header"`, or add a usual header',
                file=table.place,
                line=top[0][0],
            )
        table.remarks.append(f'took line {top[0][0]} for a header, unless `columns="no-header"`')
        return True
    if not found:
        table.remarks.append(f'took line {top[0][0]} for data, unless `columns="header"`')
    return bool(found)


def _columns(
    batches: Iterable[Batch], start: int, width: int, fitted: Callable[[int, list[str]], list[str]]
) -> list[Column]:
    """The rows from a line on. Cells are numbered as they come."""
    places = [numbering() for _ in range(width)]
    empty = np.zeros(0, np.int32)
    codes, numbers = [[empty] for _ in places], [empty]
    for lines, rows in batches:
        if rows and lines[0] < start:
            above = sum(line < start for line in lines)
            lines, rows = lines[above:], rows[above:]
        if set(map(len, rows)) != {width}:
            rows = list(map(fitted, lines, rows))
        numbers.append(np.fromiter(lines, np.int32, len(rows)))
        for known, parts, cells in zip(places, codes, zip(*rows, strict=True), strict=False):
            parts.append(np.fromiter(map(known.__getitem__, cells), np.int32, len(rows)))
    every = np.concatenate(numbers)
    return [
        Column("", list(known), np.concatenate(parts), lines=every)
        for known, parts in zip(places, codes, strict=True)
    ]


def _drop_rows(table: Table, cells: Sequence[str], what: str) -> None:
    """Leave out the rows that have just these cells. A joined file may start with its mark."""
    same = np.ones(table.height, bool)
    pairs = sorted(zip(table.columns, cells, strict=True), key=lambda pair: len(pair[0].values))
    for column, cell in pairs:
        if not (same := same & column.having({cell, "\ufeff" + cell}.__contains__)).any():
            return
    table.keep(~same, what)


def _drop_totals(table: Table, said: bool | None) -> None:
    last = [column.values[column.codes[-1]] for column in table.columns]
    if said is None and totals.may_be_total(last):
        try:
            said = totals.is_total([column.cells() for column in table.columns])
        except InputError as error:
            lines = table.columns[0].lines
            line = None if lines is None else int(lines[-1])
            raise InputError(error.cause, file=table.place, line=line) from None
    if said:
        table.keep(np.arange(table.height) < table.height - 1)
        table.remarks.append('left out the last row as totals, unless `columns="no-totals"`')
