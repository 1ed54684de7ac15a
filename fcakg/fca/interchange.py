"""The concepts library: as the engine for tiny contexts, and as a form to hand lattices on in."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.core.budget import Meter
from fcakg.errors import InputError
from fcakg.fca.enumeration import fitting_tolerance, refusal

if TYPE_CHECKING:
    from fcakg.fca.context import Context
    from fcakg.fca.lattice import Lattice

_ALWAYS = np.iinfo(np.int64).max


def library_extents(
    context: "Context", min_size: int, tolerance: int | None, most: int, meter: Meter
) -> tuple[Bits, int]:
    """The extents that `enumeration.find` gives and their tolerance, from the whole lattice."""
    extents = _all_extents(context, meter)
    sizes = bits.count(extents)
    kept = (sizes >= min_size) | (sizes == len(context.objects))
    extents, sizes = extents[kept], sizes[kept]
    if tolerance != 1:
        margins = np.array([_margin(context.columns, extent) for extent in extents])
        margins[sizes == len(context.objects)] = _ALWAYS
        tolerance = tolerance or min(fitting_tolerance(margins, most), _ALWAYS)
        extents = extents[margins >= tolerance]
    if len(extents) > most:
        raise refusal("concepts", most, meter)
    return extents, tolerance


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


def _all_extents(context: "Context", meter: Meter) -> Bits:
    height, width = len(context.objects), len(context.attributes)
    if not height or not width:
        return bits.full(height)[None]
    import concepts

    names = [f"g{g}" for g in range(height)], [f"m{m}" for m in range(width)]
    library = concepts.Context(*names, bits.unpack(context.rows, width).tolist())
    most = meter.left // (10_000 + 100 * height * (height + width))
    extents = []
    # The public `lattice` cannot be stopped at a budget; this is the generator behind it.
    for count, (extent, *_) in enumerate(library._lattice()):
        if count >= most:
            raise refusal("work", most, meter)
        extents.append(int(extent))
    return bits.from_numbers(extents, height)


def _margin(columns: Bits, extent: Bits) -> int:
    removed: Ids = bits.count(extent & ~columns)
    return int(removed.min(where=removed > 0, initial=_ALWAYS))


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
