"""Delimited text as people save it: any common separator, a title above, empty rows anywhere."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.errors import InputError
from fcakg.tables.foreign import refuse_other_content

#: On a tie the earlier wins: commas are more often part of a cell than tabs or semicolons are.
SEPARATORS = "\t;,|"
SAMPLE_LINES = 500
LONGEST_CELL = 1 << 28

#: The line on which a row starts, and its cells without the spaces around them.
Record = tuple[int, list[str]]
#: Some rows as they are written, and the line of each.
Batch = tuple[Sequence[int], list[list[str]]]

_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?\s*', re.IGNORECASE)
_INSIDE = re.compile(r'(?:[^"\t]++|"")*+')
_OPENING = re.compile(f'"{_INSIDE.pattern}')
_CLOSING = re.compile(rf'{_INSIDE.pattern}"(?:[\t\r\n]|\Z)')
_QUOTED = re.compile(f'"{_INSIDE.pattern}"')
_WORD = re.compile(r'"(?:[^"\\\t]|\\.)*"\S*|\S+')
#: KGTK, SPARQL's results and RDF's terms, whose quotes tell text from names.
_VERBATIM = re.compile(r"(?im)(^|\t) *node1 *(\t|\r?$)|^\?\w+\t\?|^<\S+>[ \t]|\t'.*'@[a-z]")


@dataclass(frozen=True)
class Dialect:
    """How the lines of a file are parted into cells."""

    file: FilePath
    separator: str
    #: Whether quotes belong to the values.
    verbatim: bool = False
    #: Whether each line closes with a dot, as a triple may.
    dotted: bool = False

    def batches(self) -> Iterator[Batch]:
        """All rows, a few at a time. Spaces and empty rows are left to the caller, for speed."""
        with _opened(self.file) as lines:
            yield from self._parsed(lines)

    def _parsed(self, lines: Iterable[str]) -> Iterator[Batch]:
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
        if self.dotted:
            lines = (line.rstrip().removesuffix(".").rstrip() + "\n" for line in lines)
        if self.separator == " ":
            lines = ("\t".join(_WORD.findall(line)) + "\n" for line in lines)
        separator = self.separator.replace(" ", "\t")
        if self.verbatim:
            lines = ("\n" if line[0] == "#" else line for line in lines)
            reader = csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)
        else:
            lines = _tab_separated(lines) if separator == "\t" else lines
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        while True:
            first, rows, fault = reader.line_num + 1, list[list[str]](), None
            try:
                rows.extend(islice(reader, SAMPLE_LINES))
            except csv.Error as error:
                fault = f"check the quotes in this row: {error}"
            starts: Sequence[int] = range(first, reader.line_num + 2)
            if len(starts) != len(rows) + 1:
                spans = (len(re.split(r"\r\n?|\n", ",".join(row))) for row in rows)
                starts = list(accumulate(spans, initial=first))
            if first == 1 and rows and _DECLARATION.fullmatch(separator.join(rows[0])):
                rows[0] = []
            yield starts[:-1], rows
            if fault:
                raise InputError(fault, file=self.file, line=starts[-1])
            if len(rows) < SAMPLE_LINES:
                return


def dialect_of(path: FilePath, separator: str | None = None, spaces: bool = False) -> Dialect:
    """The separator is the given one, the declared one, or the best fit; at last `spaces`."""
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"the separator must be one character, not {separator!r}")
    with _opened(path) as lines:
        sample = list(islice(lines, SAMPLE_LINES))
    if sample and (declared := _DECLARATION.fullmatch(sample[0])):
        separator = separator or declared[1]
    filled = [line.strip() for line in sample if line.strip() and line[0] != "#"]
    if separator is None:
        refuse_other_content(filled, path)
        spaced = spaces and 2 * sum(" " in line for line in filled) >= len(filled) > 0
        separator = _separator(sample) or (" " if spaced else ",")
    if separator not in "\t ":
        return Dialect(path, separator)
    closing = ("\t.", " .", ">.") if separator == "\t" else (".",)
    found = Dialect(path, separator, bool(_VERBATIM.search("".join(sample))))
    return replace(found, dotted=all(line.endswith(closing) for line in filled))


def records(batches: Iterable[Batch]) -> Iterator[Record]:
    """The rows that are not empty one by one, whatever their widths."""
    for lines, rows in batches:
        for line, cells in zip(lines, rows, strict=True):
            if any(row := [*map(str.strip, cells)]):
                yield line, row


def trimmed(row: list[str]) -> list[str]:
    """A row without the empty cells at its end."""
    return row[: next((at for at in range(len(row), 0, -1) if row[at - 1]), 0)]


def table_text(rows: Iterable[Sequence[object]], separator: str) -> str:
    """Rows as text that reads back: if another separator would fit too, a first line names ours."""
    text = files.csv_text(rows, separator)
    sample = list(islice(io.StringIO(text, newline=""), SAMPLE_LINES))
    rivals = set(_separator(sample) or " ,") - {separator}
    return f"sep={separator}\r\n{text}" if any(rival in text for rival in rivals) else text


@contextmanager
def _opened(path: FilePath) -> Iterator[Iterator[str]]:
    with files.reading(path) as raw, io.TextIOWrapper(raw, "utf-8-sig", newline="") as lines:
        yield lines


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


def _separator(sample: list[str]) -> str | None:
    """The separator that splits the most lines into one and the same number of cells."""

    def agreeing(separator: str) -> tuple[int, bool]:
        widths = Counter[int]()
        # The sample may end inside a quoted cell.
        with suppress(InputError):
            for _, row in records(Dialect("", separator)._parsed(sample)):
                widths[len(row)] += 1
        split = [count for width, count in widths.items() if width > 1]
        return max(split) if 2 * sum(split) >= widths[1] and split else 0, 1 not in widths

    text = "".join(sample)
    counts = {separator: agreeing(separator) for separator in SEPARATORS if separator in text}
    best = max(counts, key=counts.__getitem__, default=None)
    return best if best and counts[best][0] else None


def title_rows(rows: list[Record]) -> int:
    """How many rows are a title: those with one cell, or short ones set off by a gap."""
    reaches = [len(trimmed(row)) for _, row in rows]
    full = max(reaches, default=0)
    start = 0
    for position, ((line, row), (following, below)) in enumerate(pairwise(rows)):
        comment = row[0].startswith(("#", "%")) and len(row) != len(rows[-1][1])
        if reaches[position] == full and not comment:
            break
        alone = start == position and (reaches[position] == 1 or comment)
        if alone or (following > line + 1 and reaches[position + 1] == full and len(below) > 1):
            start = position + 1
        elif position - start > 3:
            break
    return start
