"""Formal contexts: which objects have which attributes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from fcakg import bits
from fcakg.bits import Bits


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    """A cross table, packed into bitsets: `rows[g]` holds the attributes of object g.

    The names may be any sequences, so that a caller can make them on demand.
    """

    objects: Sequence[str]
    attributes: Sequence[str]
    rows: Bits

    @cached_property
    def columns(self) -> Bits:
        """For each attribute, the objects that have it."""
        return bits.transpose(self.rows, len(self.attributes))
