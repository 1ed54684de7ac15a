"""Contexts and lattices as tables of text."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from fcakg.core import bits, progress
from fcakg.core.text import Excerpt
from fcakg.fca.crosstable import CrossTable

if TYPE_CHECKING:
    from fcakg.fca.lattice import Lattice

MOST_ROWS = 30
MOST_COLUMNS = 20
_BATCH = 2048


def cross_table(context: CrossTable) -> Excerpt:
    """The upper left corner of a context."""
    height, width = min(len(context.objects), MOST_ROWS), min(len(context.attributes), MOST_COLUMNS)
    rows = [["", *(context.attributes[attribute] for attribute in range(width))]]
    for position, row in enumerate(bits.unpack(context.rows[:height], width)):
        rows.append([context.objects[position], *("X" if cross else "." for cross in row)])
    whole = "{:,} × {:,}".format(*context.shape)
    return Excerpt(rows, f"({height} × {width} of {whole})" * ((height, width) != context.shape))


def concept_rows(lattice: "Lattice") -> Iterator[tuple[int, tuple[str, ...], tuple[str, ...]]]:
    """The size, extent and intent of every concept."""
    table = lattice._table
    objects, attributes = (np.fromiter(n, object) for n in (table.objects, table.attributes))
    with progress.task("Writing concepts", len(lattice)) as task:
        for task.done in range(0, len(lattice), _BATCH):
            batch = np.arange(task.done, min(task.done + _BATCH, len(lattice)))
            extents = (tuple(objects[bits.ids(row)].tolist()) for row in lattice.extents(batch))
            intents = (tuple(attributes[bits.ids(row)].tolist()) for row in lattice.intents(batch))
            yield from zip(lattice.sizes[batch].tolist(), extents, intents, strict=True)


def brief_rows(lattice: "Lattice", k: int | None = None) -> Iterator[tuple[int, str, str]]:
    """The size, some attributes and some objects of the first k concepts, or of all."""
    objects, attributes = lattice._table.object_names, lattice._table.attribute_names
    first = np.arange(len(lattice))[:k]
    for size, intent, extent in zip(
        lattice.sizes[first].tolist(), lattice.intents(first), lattice.extents(first), strict=True
    ):
        yield size, attributes.some(intent, 6) or "∅", objects.some(extent, 3) or "∅"
