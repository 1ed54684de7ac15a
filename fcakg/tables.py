"""Delimited text as people save it: any common separator, a title above, empty rows anywhere."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, compress, islice, pairwise
from operator import itemgetter

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.core.text import counted
from fcakg.errors import InputError

#: On a tie the earlier wins: commas are more often part of a cell than tabs or semicolons are.
SEPARATORS = "\t;,|"
SAMPLE_LINES = 500
LONGEST_CELL = 1 << 28

#: The line on which a row starts, and its cells without the spaces around them.
Record = tuple[int, list[str]]

_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
#: How a cell starts that `files.csv_text` has kept a spreadsheet from evaluating.
GUARD = re.compile(r"'\s*[=+@-]")
_INSIDE = re.compile(r'(?:[^"\t]++|"")*+')
_OPENING = re.compile(f'"{_INSIDE.pattern}')
_CLOSING = re.compile(rf'{_INSIDE.pattern}"(?:[\t\r\n]|\Z)')
_QUOTED = re.compile(f'"{_INSIDE.pattern}"')


@dataclass(frozen=True)
class Table:
    """The rows of a file, header included, all of one width, and the line of each."""

    file: FilePath
    rows: list[list[str]]
    lines: list[int]

    def column(self, position: int, first_row: int = 0) -> list[str]:
        """The cells of a column, from a row on."""
        return list(map(itemgetter(position), islice(self.rows, first_row, None)))

    def error(self, row: int, cause: str) -> InputError:
        """The error for a fault in a row."""
        return InputError(cause, file=self.file, line=self.lines[row])


def read_table(path: FilePath, separator: str | None = None) -> Table:
    """A whole file. Empty columns are dropped, and a ragged row is an error."""
    table = Table(path, [], [])
    for line, row in records(path, separator):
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
            cells = counted(len(row), "cell")
            raise table.error(
                position, f"this row has {cells}, but line {table.lines[0]} has {width}"
            )
    used = [any(row[column] for row in table.rows) for column in range(width)]
    if not all(used) or max(map(len, table.rows)) > width:
        table.rows[:] = [list(compress(row, used)) for row in table.rows]
    return table


def records(path: FilePath, separator: str | None = None) -> Iterator[Record]:
    """The rows of a file one by one, header included, whatever their widths."""
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"the separator must be one character, not {separator!r}")
    with _opened(path) as lines:
        sample, separator = _head(lines, separator)
        first = _first_line(_sampled(sample, separator))
        yield from _parse(chain(sample[first - 1 :], lines), separator, first, path)


def separator_of(path: FilePath) -> str:
    """The separator that `records` would take, for a faster reader to go on with."""
    with _opened(path) as lines:
        return _head(lines, None)[1]


def keyword(heading: str) -> str:
    """A heading without its case and punctuation, as it is compared with known words.

    >>> keyword("Pattern_ID"), keyword(":START_ID")
    ('patternid', 'startid')
    """
    return re.sub(r"[\W_]", "", composed(heading).casefold())


def composed(name: str) -> str:
    """A name in Unicode's composed form, with no-break spaces as spaces. An IRI stays as it is.

    >>> composed("Zoe\\N{COMBINING DIAERESIS}") == "Zoë"
    True
    """
    if name.isascii() or "://" in name or name.startswith("urn:"):
        return name
    return unicodedata.normalize("NFC", name).replace("\N{NO-BREAK SPACE}", " ")


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that keeps a spreadsheet from evaluating it."""
    return cell[1:] if GUARD.match(cell) else cell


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


def _head(lines: Iterator[str], separator: str | None) -> tuple[list[str], str]:
    """The first lines, and the separator: the given one, the declared one, or the best fit."""
    sample = list(islice(lines, SAMPLE_LINES))
    if sample and (declared := _DECLARATION.fullmatch(sample[0])) and declared[1] not in '"\r\n':
        separator, sample[0] = separator or declared[1], "\n"
    return sample, separator or _separator(sample)


def _parse(lines: Iterable[str], separator: str, line: int, path: FilePath) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    first = line
    if separator == "\t":
        lines = _tab_separated(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)
    try:
        for cells in reader:
            if any(row := [*map(str.strip, cells)]):
                yield line, row
            line = first + reader.line_num
    except csv.Error as error:
        raise InputError(f"check the quotes in this row: {error}", file=path, line=line) from None


def _tab_separated(lines: Iterable[str]) -> Iterator[str]:
    """Such files are mostly written unquoted, so only quotes around a whole cell count."""
    for row in _whole_rows(lines):
        if '"' not in row:
            yield row
            continue
        cells = row.rstrip("\r\n").split("\t")
        quoted = (c if _QUOTED.fullmatch(c) else '"' + c.replace('"', '""') + '"' for c in cells)
        yield from io.StringIO("\t".join(quoted), newline="")


def _whole_rows(lines: Iterable[str]) -> Iterator[str]:
    """Lines, joined where a cell's quotes close on a later one with no tab in between."""
    held: list[str] = []
    for line in lines:
        if held:
            if _INSIDE.fullmatch(line):
                held.append(line)
                continue
            if _CLOSING.match(line):
                line = "".join([*held, line])
            else:
                yield from held
            held = []
        if '"' in line and _OPENING.fullmatch(line, line.rfind("\t") + 1):
            held = [line]
        else:
            yield line
    yield from held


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
