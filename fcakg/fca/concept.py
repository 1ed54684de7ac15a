"""One concept of a lattice, as a view that computes what is asked for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fcakg.core import bits
from fcakg.core.bits import Bits
from fcakg.core.text import Excerpt
from fcakg.fca.generators import generators
from fcakg.fca.stability import stability, stability_bounds

if TYPE_CHECKING:
    from bitarray import bitarray

    from fcakg.fca.lattice import Lattice

_NAMES_SHOWN, _NAMES_IN_A_TABLE = 6, 20


@dataclass(frozen=True, repr=False)
class Concept:
    """A set of objects with all that they share. `a <= b` says that b has every object of a.

    Attributes:
        lattice: The lattice that it is in.
        index: Its number there.
    """

    lattice: "Lattice"
    index: int

    def __index__(self) -> int:
        return self.index

    @property
    def size(self) -> int:
        """The number of objects."""
        return int(self.lattice.sizes[self.index])

    @property
    def extent(self) -> tuple[str, ...]:
        """The names of the objects, in the order of the context."""
        return self.lattice._table.object_names.unpack(self._extent)

    @property
    def intent(self) -> tuple[str, ...]:
        """The names of the attributes that they all have."""
        return self.lattice._table.attribute_names.unpack(self._intent)

    @property
    def extent_bits(self) -> "bitarray":
        """The extent, with one bit for each object."""
        return bits.view(self._extent, len(self.lattice.context.objects))

    @property
    def intent_bits(self) -> "bitarray":
        """The intent, with one bit for each attribute."""
        return bits.view(self._intent, len(self.lattice.context.attributes))

    @property
    def parents(self) -> tuple["Concept", ...]:
        """The concepts directly above."""
        return tuple(self.lattice[i] for i in self.lattice.parents(self.index))

    @property
    def children(self) -> tuple["Concept", ...]:
        """The concepts directly below."""
        return tuple(self.lattice[i] for i in self.lattice.children(self.index))

    @property
    def stability(self) -> float:
        """The share of the extent's subsets that have the same intent."""
        return stability(self.lattice.context, self._extent)

    @property
    def stability_bounds(self) -> tuple[float, float]:
        """Bounds on the stability; they are equal where it is exact."""
        return stability_bounds(self.lattice.context, self._extent)

    def generators(self) -> Iterator[tuple[str, ...]]:
        """Find the shortest ways to describe the concept. There may be very many.

        Returns:
            The minimal sets of attributes that imply the whole intent, one by one.

        >>> import fcakg
        >>> lattice = fcakg.Context.read("examples/tables/vehicles.csv").lattice()
        >>> list(lattice.object_concept("seaplane").generators())
        [('floats', 'flies')]
        """
        context = self.lattice.context
        for generator in generators(context.rows, self._intent):
            yield tuple(context.attributes[m] for m in generator)

    def __le__(self, other: "Concept") -> bool:
        if not isinstance(other, Concept):
            return NotImplemented
        ours, theirs = self.lattice.context.objects, other.lattice.context.objects
        if ours is theirs:
            return not (self._extent & ~other._extent).any()
        return set(self.extent) <= set(other.extent)

    def __lt__(self, other: "Concept") -> bool:
        return self <= other and self.size < other.size

    def __repr__(self) -> str:
        extent = self.lattice._table.object_names.some(self._extent, _NAMES_SHOWN)
        intent = self.lattice._table.attribute_names.some(self._intent, _NAMES_SHOWN)
        return f"<Concept {self.index}: {{{extent}}} | {{{intent}}}>"

    def _repr_html_(self) -> str:
        intent = self.lattice._table.attribute_names.some(self._intent, _NAMES_IN_A_TABLE)
        extent = self.lattice._table.object_names.some(self._extent, _NAMES_IN_A_TABLE)
        return Excerpt([["size", "intent", "extent"], [f"{self.size:,}", intent, extent]]).html()

    @property
    def _extent(self) -> Bits:
        return self.lattice.extents([self.index]).reshape(-1)

    @property
    def _intent(self) -> Bits:
        return self.lattice.intents([self.index]).reshape(-1)
