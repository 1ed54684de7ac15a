"""Concepts, order and stability straight from the definitions. Sets are Python ints."""

from itertools import combinations

import numpy as np
from hypothesis import strategies as st

from fcakg.core import bits
from fcakg.fca.context import Context


def context_of(table):
    table = np.asarray(table, bool)
    objects, attributes = table.shape
    names = [f"g{i}" for i in range(objects)], [f"m{i}" for i in range(attributes)]
    return Context(*names, bits.pack(table))


def random_context(seed, objects, attributes, density, kinds=None):
    """With `kinds`, the objects are noisy copies of that many rows, as in real tables."""
    random = np.random.default_rng(seed)
    table = random.random((kinds or objects, attributes)) < density
    if kinds:
        table = table[random.integers(kinds, size=objects)]
        table ^= random.random(table.shape) < density / 8
    return context_of(table)


def contexts(objects=12, attributes=9):
    return st.builds(
        random_context,
        st.integers(0, 10**6),
        st.integers(0, objects),
        st.integers(0, attributes),
        st.sampled_from([0.15, 0.4, 0.6, 0.85]),
        st.sampled_from([None, 3]),
    )


def numbers(rows):
    return [int.from_bytes(row.tobytes(), "little") for row in rows]


def extents(context, min_size=0, tolerance=1):
    columns, top = numbers(context.columns), (1 << len(context.objects)) - 1
    closed = {top}
    for column in columns:
        closed |= {extent & column for extent in closed}
    return {top} | {
        extent
        for extent in closed
        if extent.bit_count() >= min_size
        and not any(0 < (extent & ~column).bit_count() < tolerance for column in columns)
    }


def intent(context, extent):
    return sum(1 << m for m, column in enumerate(numbers(context.columns)) if not extent & ~column)


def edges(family):
    """(parent, child) positions."""
    below = [{j for j, b in enumerate(family) if b != a and not b & ~a} for a in family]
    return sorted(
        (i, j)
        for i, under in enumerate(below)
        for j in under.difference(*(below[k] for k in under))
    )


def subsets(number):
    members = [1 << i for i in range(number.bit_length()) if number >> i & 1]
    return [sum(some) for size in range(len(members) + 1) for some in combinations(members, size)]


def stability(context, extent):
    same = [intent(context, part) == intent(context, extent) for part in subsets(extent)]
    return sum(same) / len(same)


def generators(context, extent):
    def derived(attributes):
        return sum(1 << g for g, row in enumerate(numbers(context.rows)) if not attributes & ~row)

    found = [part for part in subsets(intent(context, extent)) if derived(part) == extent]
    return {a for a in found if not any(b != a and not b & ~a for b in found)}
