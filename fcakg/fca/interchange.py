"""Lattices for the concepts library."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from fcakg.core import bits
from fcakg.core.bits import Bits
from fcakg.errors import InputError

if TYPE_CHECKING:
    from fcakg.fca.lattice import Lattice


def to_concepts(lattice: "Lattice") -> Any:
    """The context as a `concepts.Context`, and with it the lattice if that is whole."""
    import concepts

    context = lattice.context
    if not len(context.objects):
        raise InputError("the concepts library takes no context without objects")
    objects = _distinct_names(context.objects, ())
    # The library wants a property. One that every object has leaves the lattice as it is.
    rows = _lists(context.rows) if len(context.attributes) else [[0]] * len(objects)
    properties = _distinct_names(list(context.attributes) or ["⊤"], objects)
    content = {"objects": objects, "properties": properties, "context": rows}
    if lattice.whole:
        upper: list[list[int]] = [[] for _ in range(len(lattice))]
        lower: list[list[int]] = [[] for _ in range(len(lattice))]
        for parent, child in lattice.edges.tolist():
            upper[child].append(parent)
            lower[parent].append(child)
        intents = _lists(lattice.intents()) if len(context.attributes) else [[0]]
        content["lattice"] = list(
            zip(_lists(lattice.extents()), intents, upper, lower, strict=True)
        )
    return concepts.Context.fromdict(content, raw=True)


def _lists(sets: Bits) -> list[Any]:
    return [bits.ids(row).tolist() for row in sets]


def _distinct_names(names: Iterable[object], taken: Iterable[str]) -> list[Any]:
    """The library refuses a name that occurs twice, on either side. Later ones get primes."""
    used, result = set(taken), []
    for name in map(str, names):
        while name in used:
            name += "′"
        used.add(name)
        result.append(name)
    return result
