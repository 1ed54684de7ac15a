"""Positions of concepts that users bring: an array, or the file that the explorer saves."""

import json
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fcakg.core import files
from fcakg.drawing.lines.layers import Positions
from fcakg.errors import InputError

if TYPE_CHECKING:
    from fcakg.fca.lattice import Lattice

FORMAT, VERSION = "fcakg positions", 1


def positions_of(lattice: "Lattice", positions: Any = None) -> Positions:
    """An x and a y for each concept, with y upwards: those given, or else the lattice's own."""
    if positions is None:
        return lattice.layout()
    file = positions if isinstance(positions, str | os.PathLike) else None
    given = positions if file is None else _read(lattice, file)
    try:
        points = np.array(given, np.float64)
    except (TypeError, ValueError):
        points = np.zeros(())
    if points.shape != (len(lattice), 2) or not np.isfinite(points).all():
        cause = f"`positions` must be an x and a y for each of the {len(lattice):,} concepts"
        raise InputError(cause, file=file)
    for upper, lower in lattice.edges[np.diff(points[lattice.edges, 1])[:, 0] >= 0][:1].tolist():
        cause = (
            f"{lattice[upper]!r} must have a greater y than {lattice[lower]!r}, which is below it"
        )
        raise InputError(cause, file=file)
    return points


def document(lattice: "Lattice", points: Iterable[Sequence[float]]) -> dict[str, Any]:
    """What a file of these positions holds."""
    pairs = zip(lattice, points, strict=True)
    concepts = [{"intent": concept.intent, "x": x, "y": y} for concept, (x, y) in pairs]
    return {"format": FORMAT, "version": VERSION, "concepts": concepts}


def _read(lattice: "Lattice", path: files.FilePath) -> list[tuple[float, float]]:
    """Concepts are matched by their intents, so the file outlives a change in their numbers."""
    text = files.read_text(path)
    try:
        saved = json.loads(text)
        if (saved["format"], saved["version"]) != (FORMAT, VERSION):
            raise ValueError
        places = {frozenset(one["intent"]): (one["x"], one["y"]) for one in saved["concepts"]}
    except (ValueError, TypeError, KeyError, RecursionError):
        cause = f"this is not a file of positions, or not of version {VERSION}"
        raise InputError(cause, file=path) from None
    for concept in lattice:
        if frozenset(concept.intent) not in places:
            raise InputError(f"there is no position for {concept!r}", file=path)
    return [places[frozenset(concept.intent)] for concept in lattice]
