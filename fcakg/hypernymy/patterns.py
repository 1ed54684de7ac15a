"""Which extraction patterns to trust."""

import os
import re
from collections.abc import Iterable

from fcakg import tables
from fcakg.core.files import FilePath
from fcakg.errors import InputError, whole_number

_ID_COLUMNS = ("patternid", "pid", "id", "pattern")


def top_patterns(table: FilePath, count: int) -> list[str]:
    """The most precise patterns of a table of patterns and precisions.

    Args:
        table: A file whose header names a `precision` column, or that has just the two columns.
        count: How many to keep. Of equally precise patterns, the earlier row wins.

    Returns:
        The patterns, most precise first.

    >>> from pathlib import Path
    >>> _ = Path("patterns.csv").write_text("id,precision\\np1,0.4\\np2,0.7")
    >>> top_patterns("patterns.csv", 1)
    ['p2']
    """
    read = tables.read_table(table)
    header = [tables.keyword(name) for row in read.rows[:1] for name in row]
    precise = [column for column, name in enumerate(header) if "precision" in name]
    if len(precise) != 1 and len(header) != 2:
        raise InputError("expected one column of patterns and one named precision", file=table)
    name_column = next((header.index(name) for name in _ID_COLUMNS if name in header), 0)
    column = precise[0] if precise else 1 - name_column
    first = int(_precision(read.rows[0][column]) is None)

    precisions = {}
    for position, row in enumerate(read.rows[first:], first):
        if (precision := _precision(row[column])) is None:
            raise read.error(position, f"the precision {row[column]!r} is not a number")
        if row[name_column].casefold() != "total":
            precisions[row[name_column]] = precision
    if whole_number("the number of patterns", count, 1) > len(precisions):
        raise InputError(f"has {len(precisions)} patterns, not {count}", file=table)
    return sorted(precisions, key=lambda pattern: -precisions[pattern])[:count]


def _precision(cell: str) -> float | None:
    found = re.fullmatch(r"(\d*[.,]?\d+(?:[eE][-+]?\d+)?)\s*(%?)", cell)
    return None if found is None else float(found[1].replace(",", ".")) / (100 if found[2] else 1)


def chosen(patterns: Iterable[str] | FilePath | None, top: int | None) -> list[str] | None:
    """The patterns in a list, a list file or, with `top`, a table. None keeps every pattern."""
    if top is not None:
        if not isinstance(patterns, str | os.PathLike):
            raise InputError("the top patterns come from a table of precisions; give its file")
        return top_patterns(patterns, top)
    if not isinstance(patterns, str | os.PathLike):
        return None if patterns is None else [str(pattern).strip() for pattern in patterns]
    rows = [cells for _, cells in tables.records(patterns)]
    if len(rows) > 1 and any(_precision(cell) is not None for row in rows for cell in row[1:]):
        raise InputError("this is a table; say how many top patterns to keep", file=patterns)
    return [cell for row in rows for cell in row if cell]
