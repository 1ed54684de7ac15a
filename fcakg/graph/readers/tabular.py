"""Delimited text: edge lists, lists of entities, KGTK edge files and WD50K's statements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, repeat

from fcakg import tables
from fcakg.core.progress import task
from fcakg.errors import InputError
from fcakg.graph.readers.columns import Column, add_columns
from fcakg.graph.readers.layout import Layout, by_content, by_header, is_statement
from fcakg.graph.readers.source import Source
from fcakg.graph.readers.streams import whole_lines
from fcakg.graph.statements import Statements

_SAMPLE_ROWS = 20_000
_BATCH_ROWS = 500
#: The header of a KGTK file that no spreadsheet has saved with quotes or other separators.
_RAW_KGTK = re.compile(rb"(?im)(^|\t) *node1 *(\t[^\r\n]*)?\r?\n")


def read(source: Source, into: Statements) -> None:
    records = tables.records(source.path)
    if not (sample := list(islice(records, 1))):
        return
    line, first = sample[0]
    try:
        if (layout := by_header(first, source.options.columns)) is None:
            sample += islice(records, _SAMPLE_ROWS)
            layout = by_content([_trimmed(row) for _, row in sample])
        if layout.is_kgtk and _RAW_KGTK.search(source.head):
            records = chain.from_iterable(_unquoted(source, line))
        is_wd50k = not layout.header and not source.options.columns and is_statement(first)
        rows = _Rows(source, layout, 3 if is_wd50k else len(first), is_wd50k)
        with task(f"Reading {source.name}"):
            columns = rows.columns(chain(sample[bool(layout.header) :], records))
            add_columns(into, source.name, layout, columns, rows.tails)
    except InputError as error:
        raise type(error)(error.cause, file=source.name, line=error.line) from None


def _trimmed(row: list[str]) -> list[str]:
    while not row[-1]:
        row = row[:-1]
    return row


def _unquoted(source: Source, header: int) -> Iterator[Iterator[tables.Record]]:
    """KGTK's rows in chunks. Its quotes belong to the values, and tell a string from a symbol."""
    first = header + 1
    with source.open() as raw:
        for _ in range(header):
            raw.readline()
        for chunk in whole_lines(raw):
            lines = chunk.decode().split("\n")[:-1]
            yield (
                (number, [*map(str.strip, line.split("\t"))])
                for number, line in enumerate(lines, first)
                if line.strip() and line[0] != "#"
            )
            first += len(lines)


@dataclass
class _Rows:
    """Checks a table's rows, and turns them into columns."""

    source: Source
    layout: Layout
    width: int
    is_wd50k: bool
    tails: list[tuple[int, str, str]] = field(default_factory=list)

    def columns(self, records: Iterator[tables.Record]) -> list[Column]:
        columns: list[list[str]] = [[] for _ in range(self.width)]
        # Equal cells become one string, and rows are let go in batches: both save memory.
        shared = {"": ""}.setdefault
        rows, identifiers = self._checked(records), self.layout.column("id")
        while batch := list(islice(rows, _BATCH_ROWS)):
            for at, cells in enumerate(zip(*batch, strict=True)):
                columns[at] += cells if at == identifiers else map(shared, cells, cells)
        return list(columns)

    def _checked(self, records: Iterator[tables.Record]) -> Iterator[list[str]]:
        """The rows at the table's width, without the header where it is repeated."""
        layout, width, count = self.layout, self.width, 0
        least = max(layout.source, layout.role or 0, layout.target or 0) + 1
        for line, row in records:
            tail: list[str] = []
            if len(row) != width:
                tail = _trimmed(row)[width:]
                if len(row) < least or (tail and (not self.is_wd50k or len(tail) % 2)):
                    self.source.broken(
                        f"{width} cells are expected, but this row has {len(row)}", line
                    )
                    continue
                row = (row + [""] * width)[:width]
            if row != layout.header:
                if tail:
                    self.tails += zip(repeat(count), tail[::2], tail[1::2], strict=False)
                count += 1
                yield row
