"""The explorer of a lattice, and the choice of what fits in one file."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.core.text import counted
from fcakg.drawing.explorer.page import Attributes, Clusters, Entities, Lines, Page, Wording
from fcakg.errors import InputError, whole_number
from fcakg.fca import order
from fcakg.fca.family import intents_of
from fcakg.fca.views.positions import document, positions_of

if TYPE_CHECKING:
    from fcakg.fca.lattice import Lattice

#: What a page holds unless told otherwise.
MOST_CONCEPTS, MOST_OBJECTS, MOST_ATTRIBUTES, MOST_DOTS = 5_000, 50_000, 20_000, 300
#: Concepts and attributes each get at most this many cells, but never fewer than `_FEWEST` rows.
_CELLS, _FEWEST = 250_000_000, 100
#: Each concept has this many of its objects named, if it can.
_WITNESSES = 3
#: Below a tolerance, this many parts are added for each concept of the summary.
_PARTS = 12
_NOUNS = {
    "cluster": ("concept", "concepts"),
    "entity": ("object", "objects"),
    "member": ("extent", "extent"),
    "fact": ("attribute", "attributes"),
}


@dataclass(frozen=True)
class Selection:
    """The concepts on a page, largest first, and the positions of the summary's among them.

    `indices` are positions in the lattice. They are None for concepts in or just below the
    summary that a tolerance dropped from the lattice.
    """

    extents: Bits
    indices: list[int | None]
    summary: list[int]
    total: int

    @classmethod
    def of(cls, lattice: "Lattice", summary: Bits, most: int, costs: ArrayLike = 1) -> "Selection":
        """The summary, then parts of its concepts, then the largest others: `most` of the lattice.

        `costs` says how long each attribute is to read.
        """
        wanted, parts = summary, _parts(lattice, summary, np.asarray(costs))
        tries = 2 * most if most < len(lattice) and lattice.tolerance == 1 else 0
        if lattice.tolerance > 1 and not lattice.part:
            # A tolerance leaves few concepts below those of the summary, and little to expand.
            wanted = np.stack([*summary, *islice(parts, min(most, _PARTS * len(summary)))])
            wanted = wanted[bits.distinct(wanted)[0]]
        places = [lattice.index(extent) for extent in wanted]
        held: set[int] = set()
        for index in chain(places, map(lattice.index, islice(parts, tries)), range(len(lattice))):
            if index is not None:
                held.add(index)
            if len(held) == most:
                break
        foreign = wanted[[place is None for place in places]]
        extents = np.concatenate([lattice.extents(sorted(held)), foreign])
        indices = [*sorted(held), *[None] * len(foreign)]
        by_size = np.argsort(-bits.count(extents), kind="stable")
        extents, opening = extents[by_size], {extent.tobytes() for extent in summary}
        first = [at for at, extent in enumerate(extents) if extent.tobytes() in opening]
        return cls(extents, [indices[at] for at in by_size], first, len(lattice))

    @property
    def held(self) -> int:
        """How many of the lattice's concepts are here."""
        return len(self.indices) - self.indices.count(None)

    def holds(self, noun: str) -> str:
        """How much of the whole is here, as a sentence."""
        share = "all" if self.held == self.total else f"{self.held:,} of the"
        extra = self.indices.count(None)
        more = f", and {extra:,} that the tolerance left out" if extra else ""
        return f"This file holds {share} {counted(self.total, noun)}{more}."

    def clusters(
        self, attributes: list[list[int]], descriptions: dict[str, list[str]] | None = None
    ) -> Clusters:
        """The concepts as the page takes them, given the attributes of each."""
        sizes, edges = bits.count(self.extents).tolist(), order.covers(self.extents)[:, ::-1]
        covers = sorted(edges.tolist())
        return Clusters(sizes, self.indices, attributes, covers, self.summary, descriptions or {})

    def named(self, ranking: Ids) -> Ids:
        """The objects to name, in the order of the ranking: some of each concept, and the first."""
        if len(ranking) <= MOST_OBJECTS:
            return ranking
        wanted = np.zeros(len(ranking), bool)
        for extent in self.extents:
            wanted[np.flatnonzero(bits.unpack(extent, len(ranking))[ranking])[:_WITNESSES]] = True
        return ranking[np.sort(np.argsort(~wanted, kind="stable")[:MOST_OBJECTS])]


def fitting(usual: int, objects: int) -> int:
    """How many sets of so many objects a page takes: the usual number, or fewer if they are wide.

    >>> fitting(5_000, 40_000), fitting(5_000, 1_000_000)
    (5000, 250)
    """
    return min(usual, max(_FEWEST, _CELLS // max(1, objects)))


def page(
    lattice: "Lattice", k: int, max_concepts: int | None, title: str | None, positions: Any
) -> Page:
    """An explorer that opens on a summary of k concepts and holds up to `max_concepts`."""
    if len(lattice) == 0:
        raise InputError("there is no concept to explore")
    context = lattice._table
    height, width = context.shape
    most = fitting(MOST_CONCEPTS, height)
    most = most if max_concepts is None else whole_number("max_concepts", max_concepts, 1)
    k = whole_number("k", k, 1)
    if k >= len(lattice) > most:
        largest = list(range(most))
        selection = Selection(lattice.extents(largest), [*largest], largest, len(lattice))
    else:
        selection = Selection.of(lattice, lattice.summary(min(k, most)).extents(), most)

    intents = intents_of(context, selection.extents)
    needed = np.bitwise_or.reduce(intents[selection.extents.any(axis=1)], axis=0)
    frequent = np.argsort(-bits.count(context.columns), kind="stable")
    kept = np.union1d(bits.ids(needed), frequent[: fitting(MOST_ATTRIBUTES, height)])
    shown = bits.from_ids(kept, width)
    briefs = (context.attribute_names.brief(intent & shown) for intent in intents)
    listed = [kept.searchsorted(brief).tolist() for brief in briefs]
    names = {"Names": context.attribute_names.at(kept)}

    named = selection.named(np.arange(height))
    holds, diagram = selection.holds("concept"), None
    if len(selection.indices) == selection.held == len(lattice):
        diagram = _lines(lattice, positions)
    elif positions is not None:
        raise InputError("`positions` need a page that holds just the lattice's own concepts")
    return Page(
        Wording(title or "Concept lattice", _status(lattice), holds, "lattice", _NOUNS),
        Entities(height, named, context.object_names.at(named)),
        Attributes(names, context.columns[kept], complete=len(kept) == width),
        selection.clusters(listed),
        exact=lattice.tolerance == 1,
        whole=lattice.exact and selection.held == len(lattice),
        opening="diagram" if diagram and (k >= len(lattice) or positions is not None) else "map",
        diagram=diagram,
    )


def _lines(lattice: "Lattice", positions: Any) -> Lines | None:
    """The line diagram, unless it would be too large to arrange by hand."""
    if positions is None and len(lattice) > MOST_DOTS:
        return None
    points = positions_of(lattice, positions)
    drawn = lattice.diagram(positions=points)
    unit = np.ptp(drawn._figure.dots, axis=0).max() / (np.ptp(points, axis=0).max() or 1)
    return Lines(drawn.svg(), document(lattice, points.tolist()), float(unit) or 1)


def _parts(lattice: "Lattice", extents: Bits, costs: NDArray[Any]) -> Iterator[Bits]:
    """Each extent with one attribute more. They take turns, with even and cheap splits first."""
    columns = lattice.context.columns

    def parts_of(extent: Bits) -> Iterator[Bits]:
        sizes = bits.count(columns & extent)
        merit = np.minimum(sizes, bits.count(extent) - sizes) / costs**2
        merit[sizes < lattice.min_size] = 0
        best = np.argsort(-merit, kind="stable")[: np.count_nonzero(merit)]
        return (columns[attribute] & extent for attribute in best)

    for turn in zip_longest(*map(parts_of, extents)):
        yield from (part for part in turn if part is not None)


def _status(lattice: "Lattice") -> str:
    objects, attributes = map(counted, lattice.context.shape, ("object", "attribute"))
    return "".join(
        [
            f"{counted(len(lattice), 'concept')} of {objects} and {attributes}",
            f", of size {lattice.min_size:,} or more" if lattice.min_size else "",
            f", not exact: tolerance {lattice.tolerance:,}" if lattice.tolerance > 1 else ", exact",
            f"; a part of the lattice: {lattice.part}" if lattice.part else "",
        ]
    )
