"""The parts of a `Graph` that users hold, without their ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import overload

import numpy as np

from fcakg.core.text import abridged
from fcakg.errors import one_of
from fcakg.graph.names import Kind, Names
from fcakg.graph.terms import Terms

_KINDS: tuple[Kind, ...] = ("entity", "role", "class")


@dataclass(frozen=True, eq=False, repr=False)
class Iris(Sequence[str]):
    """A sorted sequence of IRIs. It stays packed, so its length and `in` take no time."""

    _terms: Terms

    def __len__(self) -> int:
        return len(self._terms)

    @overload
    def __getitem__(self, position: int) -> str: ...
    @overload
    def __getitem__(self, position: slice) -> list[str]: ...
    def __getitem__(self, position: int | slice) -> str | list[str]:
        at = range(len(self))[position]
        return self._terms[at] if isinstance(at, int) else self._terms.take(np.array(at, np.int64))

    def __iter__(self) -> Iterator[str]:
        return iter(self._terms)

    def __contains__(self, iri: object) -> bool:
        return isinstance(iri, str) and iri in self._terms

    def __repr__(self) -> str:
        return f"[{abridged(list(map(repr, islice(self, 8))), 8, len(self))}]"


@dataclass(frozen=True, eq=False, repr=False)
class GraphNames:
    """What a graph's entities, roles and classes are called. No name stands for two of a kind."""

    _names: Names

    def show(self, iri: str, kind: Kind | None = None) -> str:
        """The name that results print for something.

        Args:
            iri: Its IRI.
            kind: "entity", "role" or "class". By default, the first of these that it is.

        Returns:
            Its label or else its local name, with its identifier added where others share that.

        >>> import fcakg
        >>> graph = fcakg.load("examples/wikidata_eu/eu.ttl")
        >>> graph.names.show("http://www.wikidata.org/entity/Q40")
        'Austria'
        """
        kinds = (it for it in _KINDS if str(iri) in self._names.terms[it])
        return self._names.show(iri, _checked(kind or next(kinds, "entity")))

    def resolve(self, name: str, kind: Kind | None = None) -> str:
        """The IRI that a name stands for. An unknown or ambiguous one raises `UnknownNameError`.

        Args:
            name: A label, a local name, a prefixed name or an IRI.
            kind: "entity", "role" or "class". By default, the first of these that has the name.

        Returns:
            The IRI.

        >>> import fcakg
        >>> fcakg.load("examples/wikidata_eu/eu.ttl").names.resolve("Austria")
        'http://www.wikidata.org/entity/Q40'
        """
        kinds = (it for it in _KINDS if self._names.matches(str(name), it))
        return self._names.resolve(name, _checked(kind or next(kinds, "entity")))


def _checked(kind: Kind) -> Kind:
    one_of("kind", kind, _KINDS)
    return kind
