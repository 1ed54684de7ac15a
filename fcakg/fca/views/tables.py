"""Contexts and lattices as tables: in text, in notebooks and in CSV."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from fcakg.core import bits, files, progress
from fcakg.core.bits import Ids
from fcakg.core.files import FilePath
from fcakg.core.text import Excerpt
from fcakg.fca.context import Context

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

    def rows(batch: Ids) -> Iterator[tuple[int, str, str]]:
        intents = (", ".join(attributes[bits.ids(row)]) for row in lattice.intents(batch))
        extents = (", ".join(objects[bits.ids(row)]) for row in lattice.extents(batch))
        return zip(lattice.sizes[batch].tolist(), intents, extents, strict=True)

    batches = np.split(np.arange(len(lattice)), range(_BATCH, len(lattice), _BATCH))
    concepts = progress.track(chain.from_iterable(map(rows, batches)), "Writing concepts")
    files.write_csv(path, ("size", "intent", "extent"), concepts)
