"""The line diagram of a lattice."""

from typing import TYPE_CHECKING

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.core.text import counted
from fcakg.drawing.diagram import MOST_NODES, Diagram, Node
from fcakg.errors import LimitError, one_of, whole_number
from fcakg.fca.naming import IMPOSSIBLE

if TYPE_CHECKING:
    from fcakg.fca.lattice import Lattice

LABELS = ("reduced", "full", "none")
#: More dots than this are a tangle.
READABLE = 70
SUMMARY_SIZE = 20
_OBJECTS_SHOWN = 4
_TOOLTIP_NAMES = 30


def picture(
    lattice: "Lattice",
    labels: str = "reduced",
    max_concepts: int | None = None,
    look: str | None = None,
) -> Diagram:
    """The lattice as dots, or if it has more than `max_concepts` its summary as cards.

    With reduced labels, a concept shows the attributes that no concept above it has, and a dot the
    objects that no concept below it has. Full labels show the intent and the extent.
    """
    one_of("`labels`", labels, LABELS)
    shown = readable(lattice, max_concepts)
    if len(shown) > MOST_NODES:
        raise LimitError(f"a picture holds up to {MOST_NODES:,} concepts; lower `max_concepts`")
    look = look or ("cards" if shown.part == "summary" else "dots")
    cards = one_of("look", look, ("dots", "cards")) == "cards"

    objects, attributes = shown._table.object_names, shown._table.attribute_names
    extents, intents, (uppers, lowers) = shown.extents(), shown.intents(), shown.edges.T
    above, below = intents, extents
    if labels == "reduced":
        above = _without(intents, lowers, uppers)
        below = extents if cards else _without(extents, uppers, lowers)
    elif labels == "none":
        above, below = np.zeros_like(intents), np.zeros_like(extents)
    most = _TOOLTIP_NAMES if labels == "full" and not cards else _OBJECTS_SHOWN
    crowded = bits.count(below).max(initial=0) > most + 1
    # Where not every object is named, sizes cannot be read off the diagram.
    sized = labels != "none" and (cards or crowded or not shown.whole)
    if crowded and shown.min_size > 1 and labels == "reduced" and not cards:
        below = np.zeros_like(extents)
    nodes = [
        Node(
            title=f"{size:,}" if sized else "",
            lines=(IMPOSSIBLE,)
            if attributes.clash(above[index])
            else attributes.at(attributes.brief(above[index])),
            footer=objects.some(below[index], most),
            tooltip=f"{counted(size, 'object')}: {objects.some(extents[index], _TOOLTIP_NAMES)}"
            f"\nAttributes: {attributes.some(intents[index], _TOOLTIP_NAMES) or 'none'}",
            weight=size / max(1, len(objects.names)) if sized else 0,
        )
        for index, size in enumerate(shown.sizes.tolist())
    ]
    caption = _caption(lattice, shown, cards and labels == "reduced")
    return Diagram(nodes, shown.edges.tolist(), caption, "cards" if cards else "dots")


def readable(lattice: "Lattice", max_concepts: int | None) -> "Lattice":
    """The lattice if it is small enough to read, or else its summary."""
    if max_concepts is not None:
        return lattice.summary(whole_number("`max_concepts`", max_concepts, 1))
    return lattice if len(lattice) <= READABLE else lattice.summary(SUMMARY_SIZE)


def _without(sets: Bits, heirs: Ids, givers: Ids) -> Bits:
    """Each set, less what it inherits along the edges."""
    own = sets.copy()
    for heir, giver in zip(heirs, givers, strict=True):
        own[heir] &= ~sets[giver]
    return own


def heading(lattice: "Lattice") -> str:
    """How many concepts there are, and of which part of the lattice."""
    which = counted(len(lattice), "concept")
    if lattice.min_size:
        which += f" with at least {counted(lattice.min_size, 'object')}"
    if lattice.tolerance > 1:
        which += f" at tolerance {lattice.tolerance:,}"
    if lattice.part:
        which += f" ({lattice.part})"
    return which


def _caption(lattice: "Lattice", shown: "Lattice", explained: bool) -> str:
    which = heading(lattice)
    if shown is not lattice:
        which = f"A summary: {len(shown):,} of {which}"
    elif lattice.whole:
        which = ""
    key = "A card gives its size, the attributes that it adds to those above, and some objects"
    return " ".join(f"{sentence}." for sentence in (which, key * explained) if sentence)
