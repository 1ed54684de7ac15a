"""Baskets: a line for each object, with the names of its attributes in any order."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from fcakg.core.files import FilePath
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.naming import Numbered, checked
from fcakg.tables.dialect import SAMPLE_LINES, Dialect, Record, records, trimmed
from fcakg.tables.headings import counts_columns, is_naming
from fcakg.tables.spelling import composed, keyword
from fcakg.tables.table import Column
from fcakg.tables.values import are_truths, is_figure

_HEADINGS = ("item", "items", "product", "products", "basket", "baskets", "itemset")


def holds_baskets(dialect: Dialect) -> bool:
    """Whether rows are sets of items, so that an item's column means nothing."""
    top = list(islice(records(dialect.batches()), SAMPLE_LINES))
    rows = [trimmed(row) for _, row in top[_above(top) :]]
    is_ragged = len({len(row) for _, row in top}) > 2 or dialect.separator == " "
    rows = [list(filter(None, row)) for row in rows] if is_ragged else rows
    if len(rows) < 2 or not all(map(all, rows)) or is_naming(rows[0][0]):
        return False
    lengths = set(map(len, rows))
    first = _has_names(rows) or _has_sizes(rows)
    rows = [row[first:] for row in rows]
    cells = [cell for row in rows for cell in row]
    repeating = sum(len(set(row)) < len(row) for row in rows)
    if max(lengths) < 3 and dialect.separator != " ":
        return False
    if are_truths(cells) or 10 * repeating > len(rows):
        return False
    if all(map(is_figure, cells)):
        return is_ragged and all(map(str.isdecimal, cells))
    places, counts = defaultdict(set), Counter(cells)
    for row in rows:
        for at, cell in enumerate(row):
            places[cell].add(at)
    # A header's cells occur nowhere else, and a table's values keep to their columns.
    if len(rows[0]) == max(map(len, rows)) and all(counts[cell] == 1 for cell in rows[0]):
        return False
    wandering = [cell for cell in cells if len(places[cell]) > 1]
    mixed = {at for cell in wandering for at in places[cell]}
    if len(lengths) == 1:
        return len(mixed) == len(rows[0]) and 2 * len(wandering) >= len(cells)
    return 0 in mixed and (len(lengths) > 2 or 3 * len(wandering) >= len(cells))


def read(path: FilePath, dialect: Dialect, header: bool | None = None) -> CrossTable:
    """Read baskets, ragged or padded with empty cells."""
    found = list(records(dialect.batches()))
    above = _above(found) if header is None else int(header)
    rows = [list(filter(None, row)) for _, row in found[above:]]
    notes = ['each row is a basket of items, unless `format="table"`']
    notes += [f"left out the rows above line {line}" for line, _ in found[above:][:1] if above]
    objects = Numbered(len(rows))
    names = checked("object", [row[0] for row in rows]) if _has_names(rows) else objects
    if names is not objects or _has_sizes(rows):
        meaning = "left out: it counts the items" if names is objects else "names the objects"
        rows, notes = [row[1:] for row in rows], [*notes, f"column 1: {meaning}"]
    items = Column.of("", (cell for row in rows for cell in row))
    items = items.respelled(list(map(composed, items.values)))
    order = list(range(len(items.values)))
    if all(map(str.isdecimal, items.values)):
        order.sort(key=lambda at: (len(items.values[at]), items.values[at]))
    object_ids = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    attributes = tuple(items.values[at] for at in order)
    context = CrossTable.from_cells(names, attributes, object_ids, np.argsort(order)[items.codes])
    return replace(context, notes=tuple(f"{Path(path).name}: {note}" for note in notes))


def _above(top: list[Record]) -> int:
    """How many rows are no baskets: comments, a title that a gap sets off, and a header."""
    if len(top) < 3:
        return 0
    gaps = [below - line > 1 for (line, _), (below, _) in pairwise(top[:3])]
    title = int(len(trimmed(top[0][1])) == 1 and gaps == [True, False])
    title = max(title, next((at for at, (_, row) in enumerate(top) if row[0][:2] != "# "), 0))
    row = trimmed(top[title][1])
    counts = counts_columns(row[len(row) > 2 :]) and not row[-1].isdecimal()
    # Items may be numbers too, and then 0, 1, 2 is a basket.
    counts |= counts_columns(row) and not top[-1][1][0].isdecimal()
    is_named = keyword(row[-1]) in _HEADINGS and (len(row) == 1 or is_naming(row[0]))
    return title + (counts or is_named)


def _has_names(rows: list[list[str]]) -> bool:
    """Whether each row starts with a cell that occurs nowhere else."""
    counts = Counter(cell for row in rows for cell in row)
    return (
        len(rows) > 2 and all(counts[row[0]] == 1 for row in rows) and len(counts) < counts.total()
    )


def _has_sizes(rows: list[list[str]]) -> bool:
    return all(row[0] == str(len(row) - 1) for row in rows)
