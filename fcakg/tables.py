"""Delimited text as people save it: any common separator, a title above, empty rows anywhere."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, compress, islice, pairwise
from operator import itemgetter

from fcakg import files
from fcakg.errors import InputError
from fcakg.files import FilePath

#: On a tie the earlier wins: commas are more often part of a cell than tabs or semicolons are.
SEPARATORS = "\t;,|"
SAMPLE_LINES = 500
LONGEST_CELL = 1 << 28

#: The line on which a row starts, and its cells without the spaces around them.
Record = tuple[int, list[str]]

_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')


@dataclass(frozen=True)
class Dialect:
    """How a file is laid out. The table starts on `first_line`, counted from 1."""

    separator: str
    first_line: int


@dataclass(frozen=True)
class Table:
    """The rows of a file, header included, all of one width, and the line of each."""

    file: FilePath
    rows: list[list[str]]
    lines: list[int]
    separator: str

    def column(self, position: int, first_row: int = 0) -> list[str]:
        """The cells of a column, from a row on."""
        return list(map(itemgetter(position), islice(self.rows, first_row, None)))

    def error(self, row: int, cause: str) -> InputError:
        """The error for a fault in a row."""
        return InputError(cause, file=self.file, line=self.lines[row])


def read_table(path: FilePath, separator: str | None = None) -> Table:
    """A whole file. Empty columns are dropped, and a ragged row is an error."""
    with _opened(path) as lines:
        dialect, found = _scan(lines, path, separator)
        table = Table(path, [], [], dialect.separator)
        for line, row in found:
            table.lines.append(line)
            table.rows.append(row)
    if not table.rows:
        return table
    header, *body = table.rows
    if len(body) > 1 and all(len(row) == len(header) + 1 and row[-1] for row in body):
        # R writes no heading above its row names.
        header.insert(0, "")
    width = len(header)
    while width and not any(len(row) >= width and row[width - 1] for row in table.rows):
        width -= 1
    for position, row in enumerate(table.rows):
        if len(row) < width or any(row[width:]):
            cells = f"{len(row)} cell{'s' * (len(row) > 1)}"
            raise table.error(
                position, f"this row has {cells}, but line {table.lines[0]} has {width}"
            )
    used = [any(row[column] for row in table.rows) for column in range(width)]
    if not all(used) or max(map(len, table.rows)) > width:
        table.rows[:] = [list(compress(row, used)) for row in table.rows]
    return table


def records(path: FilePath, separator: str | None = None) -> Iterator[Record]:
    """The rows of a file one by one, header included, whatever their widths."""
    with _opened(path) as lines:
        yield from _scan(lines, path, separator)[1]


def sniff(path: FilePath, separator: str | None = None) -> Dialect:
    """The layout of a file, from its first lines, for a faster reader to go on with."""
    with _opened(path) as lines:
        return _scan(lines, path, separator)[0]


def table_text(rows: Iterable[Sequence[object]], separator: str) -> str:
    """Rows as text that reads back: if another separator would fit too, a first line names ours."""
    text = files.csv_text(rows, separator)
    sample = list(islice(io.StringIO(text, newline=""), SAMPLE_LINES))
    rival = _separator(sample)
    return f"sep={separator}\r\n{text}" if rival != separator and rival in text else text


@contextmanager
def _opened(path: FilePath) -> Iterator[Iterator[str]]:
    with files.reading(path) as raw, io.TextIOWrapper(raw, "utf-8-sig", newline="") as lines:
        yield lines


def _scan(
    lines: Iterator[str], path: FilePath, separator: str | None
) -> tuple[Dialect, Iterator[Record]]:
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"the separator must be one character, not {separator!r}")
    sample = list(islice(lines, SAMPLE_LINES))
    if sample and (declared := _DECLARATION.fullmatch(sample[0])) and declared[1] not in '"\r\n':
        separator, sample[0] = separator or declared[1], "\n"
    separator = separator or _separator(sample)
    first_line = _first_line(_sampled(sample, separator))
    body = chain(sample[first_line - 1 :], lines)
    return Dialect(separator, first_line), _parse(body, separator, first_line, path)


def _parse(lines: Iterable[str], separator: str, line: int, path: FilePath) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    first = line
    if separator == "\t":
        lines = map(_stray_quotes_as_text, lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)
    try:
        for cells in reader:
            if any(row := [*map(str.strip, cells)]):
                yield line, row
            line = first + reader.line_num
    except csv.Error as error:
        raise InputError(f"check the quotes in this row: {error}", file=path, line=line) from None


def _stray_quotes_as_text(line: str) -> str:
    """Tab-separated files are mostly written unquoted, so only quotes around a whole cell count."""
    if '"' not in line:
        return line
    cells = line.rstrip("\r\n").split("\t")
    return "\t".join(c if _QUOTED.fullmatch(c) else '"' + c.replace('"', '""') + '"' for c in cells)


def _sampled(sample: list[str], separator: str) -> list[Record]:
    """The rows of the sample, up to a fault: it may end inside a quoted cell."""
    found: list[Record] = []
    with suppress(InputError):
        found.extend(_parse(sample, separator, 1, ""))
    return found


def _separator(sample: list[str]) -> str:
    """The separator that splits the most lines into one and the same number of cells."""

    def agreeing(separator: str) -> int:
        widths = Counter(len(row) for _, row in _sampled(sample, separator))
        split = [count for width, count in widths.items() if width > 1]
        return max(split) if 2 * sum(split) >= widths[1] and split else 0

    best = max(SEPARATORS, key=agreeing)
    return best if agreeing(best) else ","


def _first_line(rows: list[Record]) -> int:
    """The line after the title: rows at the top with one cell, or short ones set off by a gap."""
    reaches = [max(i for i, cell in enumerate(row) if cell) + 1 for _, row in rows]
    full = max(reaches, default=0)
    start = 0
    for position, ((line, row), (following, below)) in enumerate(pairwise(rows)):
        comment = row[0].startswith("#") and len(row) != len(rows[-1][1])
        if reaches[position] == full and not comment:
            break
        alone = start == position and (reaches[position] == 1 or comment)
        if alone or (following > line + 1 and reaches[position + 1] == full and len(below) > 1):
            start = position + 1
        elif position - start > 3:
            break
    return rows[start][0] if start else 1
