"""Contexts and lattices as tables: in text, in notebooks and in CSV."""

from typing import TYPE_CHECKING

import numpy as np

from fcakg import bits, files, progress
from fcakg.fca.context import Context
from fcakg.files import FilePath
from fcakg.text import Excerpt

if TYPE_CHECKING:
    from fcakg.fca.lattice import Lattice

MOST_ROWS = 30
MOST_COLUMNS = 20
_BATCH = 2048


def cross_table(context: Context) -> Excerpt:
    """The upper left corner of a context."""
    height, width = min(len(context.objects), MOST_ROWS), min(len(context.attributes), MOST_COLUMNS)
    rows = [["", *(context.attributes[attribute] for attribute in range(width))]]
    for position, row in enumerate(bits.unpack(context.rows[:height], width)):
        rows.append([context.objects[position], *("X" if cross else "." for cross in row)])
    whole = "{:,} × {:,}".format(*context.shape)
    return Excerpt(rows, f"({height} × {width} of {whole})" * ((height, width) != context.shape))


def write_concepts(lattice: "Lattice", path: FilePath) -> None:
    """A CSV file with the size, intent and extent of every concept."""
    context = lattice.context
    objects, attributes = (np.fromiter(n, object) for n in (context.objects, context.attributes))
    with files.writing(path) as out, progress.task("Writing concepts", len(lattice)) as task:
        out.write(files.csv_text([("size", "intent", "extent")]).encode())
        for task.done in range(0, len(lattice), _BATCH):
            batch = np.arange(task.done, min(task.done + _BATCH, len(lattice)))
            intents = (", ".join(attributes[bits.ids(row)]) for row in lattice.intents(batch))
            extents = (", ".join(objects[bits.ids(row)]) for row in lattice.extents(batch))
            rows = zip(lattice.sizes[batch].tolist(), intents, extents, strict=True)
            out.write(files.csv_text(rows).encode())
