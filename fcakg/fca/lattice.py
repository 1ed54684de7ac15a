"""Concept lattices, and any other family of concepts under the order of their extents.

>>> from fcakg.fca.context import Context
>>> lattice = build(Context("abc", "xy", bits.pack([[1, 0], [1, 1], [0, 1]])))
>>> lattice[1]
<Concept 1: {a, b} | {x}>
>>> lattice.edges.tolist()
[[0, 1], [0, 2], [1, 3], [2, 3]]
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from operator import index as as_index
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike

from fcakg.core import bits, files
from fcakg.core.bits import Bits, Ids
from fcakg.core.budget import Meter
from fcakg.core.text import counted
from fcakg.drawing.drawable import Drawable, picture_methods
from fcakg.errors import InputError, LimitError, one_of, optional_number, require, whole_number
from fcakg.fca import interchange, keys, order
from fcakg.fca.concept import Concept
from fcakg.fca.enumeration import Budget, find
from fcakg.fca.family import Family, Listed, Searched, intents_of, narrow_intents
from fcakg.fca.stability import stability
from fcakg.fca.summary import aoc_poset, summary_extents

if TYPE_CHECKING:
    import pandas

    from fcakg.drawing.diagram import Diagram
    from fcakg.fca.context import Context

ENGINES = ("auto", "compiled", "concepts")
#: The concepts library gets a try, for this much work, on contexts of up to so many cells.
_TRIAL_WORK, _TRIAL_CELLS = 100_000_000, 1000


def build(
    context: "Context",
    *,
    min_size: int = 0,
    tolerance: int | None = 1,
    most: int = Budget.concepts,
    meter: Meter | None = None,
    engine: str = "auto",
) -> "Lattice":
    """The top, and the concepts with at least `min_size` objects that the tolerance keeps.

    A tolerance of None asks for the smallest one at which `most` concepts and the meter suffice.
    """
    min_size = whole_number("`min_size`", min_size)
    tolerance = optional_number("`tolerance`", tolerance, 1)
    meter = meter or Meter.of("lattice")
    if one_of("engine", engine, ENGINES) == "concepts":
        extents, tolerance = interchange.library_extents(context, min_size, tolerance, most, meter)
        listed = Listed.of(context, extents, by_intent=narrow_intents(context))
        return Lattice(listed, min_size, tolerance)
    tiny = len(context.objects) * len(context.attributes) <= _TRIAL_CELLS
    if engine == "auto" and tiny and meter.left >= _TRIAL_WORK:
        with suppress(LimitError):
            options = {"min_size": min_size, "tolerance": tolerance, "most": most}
            return build(context, **options, meter=Meter(_TRIAL_WORK), engine="concepts")  # type: ignore[arg-type]
    found = find(context.rows, len(context.attributes), min_size, tolerance, most, meter)
    searched = Searched(context, found.chains, found.transposed).keyed()
    return Lattice(searched, min_size, found.tolerance)


class Lattice(Drawable):
    """Concepts in canonical order, largest first. Names and edges are made on demand.

    `part` says what kind of selection from a lattice this is, and is empty for a search's result.
    """

    def __init__(
        self, family: Family, min_size: int = 0, tolerance: int = 1, part: str = ""
    ) -> None:
        self._family = family.take(keys.order(family.sizes, family.keys))
        self._summaries: dict[int, Lattice] = {}
        self.context = family.context
        self.sizes = self._family.sizes
        self.min_size, self.tolerance, self.part = min_size, tolerance, part

    @classmethod
    def of_extents(cls, context: "Context", extents: Bits, part: str = "selection") -> "Lattice":
        """Any family of extents, ordered by inclusion. Equal ones count once."""
        return cls(Listed.of(context, extents[bits.distinct(extents)[0]]), part=part)

    @property
    def exact(self) -> bool:
        """Whether this holds every concept with at least `min_size` objects."""
        return self.tolerance == 1 and not self.part

    @property
    def whole(self) -> bool:
        """Whether this holds every concept of the context."""
        return self.exact and int(bits.count(self.intents([-1])[0])) == len(self.context.attributes)

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[Concept]:
        return (Concept(self, index) for index in range(len(self)))

    @overload
    def __getitem__(self, index: SupportsIndex) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> list[Concept]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Concept | list[Concept]:
        if isinstance(index, slice):
            return [Concept(self, position) for position in range(len(self))[index]]
        return Concept(self, self._position(index))

    def extents(self, indices: ArrayLike | None = None) -> Bits:
        """The extents of these concepts, or of all, as packed rows."""
        return self._some(indices).extents()

    def intents(self, indices: ArrayLike | None = None) -> Bits:
        """The intents of these concepts, or of all, as packed rows."""
        return self._some(indices).intents()

    def index(self, extent: Bits) -> int | None:
        """The position of the concept with this packed extent, if there is one."""
        listed = Listed.of(self.context, extent[None], by_intent=self._family.by_intent)
        size, key = int(listed.sizes[0]), listed.keys[0]
        ascending = self.sizes[::-1]
        first = len(self) - bisect_right(ascending, size)
        same_size = self._family.keys[first : len(self) - bisect_left(ascending, size)]
        for rank in range(same_size.searchsorted(key), same_size.searchsorted(key, "right")):
            if np.array_equal(self.extents([first + rank])[0], extent):
                return first + rank
        return None

    @cached_property
    def edges(self) -> Ids:
        """The cover relation, as sorted rows (parent, child)."""
        pairs = order.covers(self._marks)
        # Read as one word, a row (child, parent) sorts by its parent.
        pairs = np.ascontiguousarray(pairs[:, ::-1] if self._family.by_intent else pairs, np.int32)
        pairs.view(np.int64).reshape(-1).sort()
        return pairs[:, ::-1]

    def parents(self, index: SupportsIndex) -> Ids:
        """The positions of the concepts directly above."""
        above = self._above(self._marks, self._marks[self._position(index)], None)
        return order.nearest(self._marks, above[-2::-1], self._above)

    def children(self, index: SupportsIndex) -> Ids:
        """The positions of the concepts directly below."""
        below = self._below(self._marks, self._marks[self._position(index)], None)
        return order.nearest(self._marks, below[1:], self._below)

    def ideal(self, concept: SupportsIndex) -> "Lattice":
        """A concept and all below it."""
        below = self._below(self._marks, self._marks[self._position(concept)], None)
        return Lattice(self._family.take(below), self.min_size, self.tolerance, "ideal")

    def filter(self, concept: SupportsIndex) -> "Lattice":
        """A concept and all above it."""
        above = self._above(self._marks, self._marks[self._position(concept)], None)
        return Lattice(self._family.take(above), self.min_size, self.tolerance, "filter")

    def meet(self, *concepts: SupportsIndex) -> Concept | None:
        """The greatest concept below all of these. A part of a lattice may have none."""
        extents = self.extents([self._position(concept) for concept in concepts])
        return self._greatest_within(bits.intersection(extents, len(self.context.objects)))

    def join(self, *concepts: SupportsIndex) -> Concept | None:
        """The least concept above all of these. A part of a lattice may have none."""
        extents = self.extents([self._position(concept) for concept in concepts])
        return self._least_around(np.bitwise_or.reduce(extents, axis=0))

    def object_concept(self, name: str) -> Concept | None:
        """The least concept that holds this object."""
        return self._least_around(self.context.object_names.pack(name))

    def attribute_concept(self, name: str) -> Concept | None:
        """The greatest concept that has this attribute."""
        return self._greatest_within(self.context.having(self.context.attribute_names.ids(name)))

    def summary(self, k: int = 20) -> "Lattice":
        """The top and up to `k - 1` varied concepts that explain most of the table."""
        if whole_number("k", k, 1) >= len(self):
            return self
        if k not in self._summaries:
            chosen = Listed.of(self.context, summary_extents(self, k))
            self._summaries = {k: Lattice(chosen, self.min_size, self.tolerance, "summary")}
        return self._summaries[k]

    def aoc_poset(self) -> "Lattice":
        """The object concepts and the attribute concepts of the context."""
        return aoc_poset(self.context)

    def stability(self, index: SupportsIndex) -> float:
        """The share of the extent's subsets that have the same intent."""
        return stability(self.context, self.extents([self._position(index)])[0])

    def diagram(
        self, labels: str = "reduced", max_concepts: int | None = None, look: str | None = None
    ) -> "Diagram":
        """The Hasse diagram, with the options of `picture`."""
        from fcakg.fca.views.picture import picture

        return picture(self, labels, max_concepts, look)

    to_svg, to_png, to_pdf, to_dot, to_tikz = picture_methods(diagram)

    def to_html(
        self,
        path: files.FilePath | None = None,
        *,
        k: int = 20,
        max_concepts: int | None = None,
        title: str | None = None,
    ) -> str | None:
        """An offline explorer that opens on `summary(k)`. It holds 5,000 concepts by default."""
        from fcakg.fca.views.page import page

        return files.deliver(page(self, k, max_concepts, title).html(), path)

    def to_concepts(self) -> Any:
        """A `concepts.Context`. If this lattice is whole, it comes along ready made."""
        return interchange.to_concepts(self)

    def to_dataframe(self, *, stability: bool = False) -> "pandas.DataFrame":
        """A row for each concept, with its size, extent and intent, and if asked its stability."""
        frame: pandas.DataFrame = require("pandas", "pandas").DataFrame({"size": self.sizes})
        for column, names, sets in (
            ("extent", self.context.objects, self.extents()),
            ("intent", self.context.attributes, self.intents()),
        ):
            known = np.fromiter(names, object, len(names))
            frame[column] = np.fromiter((tuple(known[bits.ids(row)]) for row in sets), object)
        if stability:
            frame["stability"] = [concept.stability for concept in self]
        return frame

    def __repr__(self) -> str:
        facts = [counted(len(self), "concept"), self.part]
        facts.append(f"min_size {self.min_size:,}" if self.min_size else "")
        facts.append(f"tolerance {self.tolerance:,}" if self.tolerance > 1 else "")
        shape = f"{len(self.context.objects):,} × {len(self.context.attributes):,}"
        return f"<Lattice of {shape}: {', '.join(fact for fact in facts if fact)}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: kept for name, kept in vars(self).items() if name not in ("edges", "_marks")}

    @cached_property
    def _marks(self) -> Bits:
        """For each concept, the side by which it is compared with others."""
        return self.intents() if self._family.by_intent else self.extents()

    def _mark(self, extent: Bits) -> Bits:
        by_intent = self._family.by_intent
        return intents_of(self.context, extent[None]).reshape(-1) if by_intent else extent

    @property
    def _above(self) -> order.Comparison:
        return order.subsets if self._family.by_intent else order.supersets

    @property
    def _below(self) -> order.Comparison:
        return order.supersets if self._family.by_intent else order.subsets

    def _greatest_within(self, extent: Bits) -> Concept | None:
        return self._only(self._below(self._marks, self._mark(extent), None), self._below)

    def _least_around(self, objects: Bits) -> Concept | None:
        return self._only(self._above(self._marks, self._mark(objects), None)[::-1], self._above)

    def _only(self, candidates: Ids, beyond: order.Comparison) -> Concept | None:
        nearest = order.nearest(self._marks, candidates, beyond)
        return self[nearest[0]] if len(nearest) == 1 else None

    def _some(self, indices: ArrayLike | None) -> Family:
        if indices is None:
            return self._family
        chosen = np.atleast_1d(indices)
        return self._family.take(chosen if chosen.dtype == bool else chosen.astype(np.int64))

    def _position(self, index: SupportsIndex) -> int:
        """A concept of another part of the same lattice stands for the one with its extent."""
        if isinstance(index, Concept) and index.lattice is not self:
            related = index.lattice.context is self.context
            position = self.index(index.lattice.extents([index.index])[0]) if related else None
            if position is None:
                raise InputError(f"{index!r} is not in {self!r}")
            return position
        if not -len(self) <= as_index(index) < len(self):
            raise IndexError(f"no concept {as_index(index)} among {len(self):,}")
        return as_index(index) % len(self)
