"""Burmeister's format: B, an optional name, two counts, the names, and a row of X and . each."""

import re

import numpy as np

from fcakg.core import bits, files
from fcakg.core.files import FilePath
from fcakg.core.text import counted
from fcakg.errors import InputError
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.naming import checked

_COUNT = re.compile("[0-9]{1,12}")
_NOT_A_CELL = re.compile("[^Xx1.0]")


def read(path: FilePath) -> CrossTable:
    """Read a `.cxt` or `.ctx` file. Empty lines mean nothing."""
    content = files.read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    stripped = [line.strip() for line in content.split("\n")]
    numbers = [number for number, line in enumerate(stripped, 1) if line]
    lines = [line for line in stripped if line]
    if not lines or lines[0] not in ("B", "b"):
        raise InputError(
            "a Burmeister file starts with a line B", file=path, line=min(numbers or [1])
        )

    start, height, width = _counts(lines, numbers, path)
    # The line after the counts is empty, or else a comment.
    follows = start < len(lines) and numbers[start] == numbers[start - 1] + 1
    is_row = not _NOT_A_CELL.search(lines[-height - 1]) if height < len(lines) else False
    has_comment = follows and len(lines) == start + 2 * height + width + 1 and not is_row
    notes = (f"{path}: left out the comment on line {numbers[start]}",) if has_comment else ()
    start += has_comment
    middle, first_row = start + height, start + height + width
    expected = first_row + (height if width else 0)
    if len(lines) != expected:
        raise InputError(
            f"{counted(height, 'object')} and {counted(width, 'attribute')} need"
            f" {counted(expected - start, 'line')} of names and rows, but there are"
            f" {len(lines) - start:,}; check the counts",
            file=path,
            line=numbers[min(expected, len(lines) - 1)],
        )
    objects = checked("object", lines[start:middle], path, numbers[start:middle])
    attributes = checked("attribute", lines[middle:first_row], path, numbers[middle:first_row])
    for row, number in zip(lines[first_row:], numbers[first_row:], strict=True):
        if stray := _NOT_A_CELL.search(row):
            raise InputError(f"a row holds X and . only, not {stray[0]!r}", file=path, line=number)
        if len(row) != width:
            cause = f"this row has {counted(len(row), 'cell')}, but the file declares {width}"
            raise InputError(cause, file=path, line=number)
    cells = np.frombuffer("".join(lines[first_row:]).encode(), np.uint8).reshape(height, width)
    return CrossTable(objects, attributes, bits.pack(cells > ord("0")), notes=notes)


def _counts(lines: list[str], numbers: list[int], path: FilePath) -> tuple[int, int, int]:
    """Where the names start, and the two counts. A context's name may itself be a number."""
    readings = [
        (at + 2, int(lines[at]), int(lines[at + 1]))
        for at in (1, 2)
        if at + 1 < len(lines) and all(map(_COUNT.fullmatch, lines[at : at + 2]))
    ]
    if not readings:
        cause = "expected the numbers of objects and of attributes, one a line"
        raise InputError(cause, file=path, line=numbers[min(2, len(lines) - 1)])
    if numbers[1] == numbers[0] + 1:
        readings.reverse()
    fitting = (r for r in readings if len(lines) == sum(r) + (r[1] if r[2] else 0))
    return next(fitting, readings[0])


def text(context: CrossTable) -> str:
    """The context as a Burmeister file."""
    names = [*context.objects, *context.attributes]
    for name in names:
        if not name or name != name.strip() or "\n" in name or "\r" in name:
            raise InputError(f"a Burmeister file cannot hold the name {name!r}; write CSV")
    height, width = context.shape
    rows = np.full((height, width + 1), ord("\n"), np.uint8)
    rows[:, :width] = np.where(context.to_array(), np.uint8(ord("X")), np.uint8(ord(".")))
    return "\n".join(["B", "", str(height), str(width), "", *names, rows.tobytes().decode()])
