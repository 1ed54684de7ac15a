"""Products of sparse rows, and the agglomeration of many small sets of them."""

from typing import Any

import numpy as np

from fcakg.core.jit import kernel

#: A sparse matrix: its row offsets, columns and values.
Rows = tuple[Any, Any, Any]


@kernel
def products(left: Rows, these: Any, right: Rows, those: Any, width: int) -> Any:
    """The product of each of `these` rows with its counterpart. Runs of one row cost less."""
    (starts, columns, values), (offsets, places, factors) = left, right
    dense, found, held = np.zeros(width, np.float32), np.zeros(len(these)), -1
    for pair in range(len(these)):
        if these[pair] != held:
            if held >= 0:
                for at in range(starts[held], starts[held + 1]):
                    dense[columns[at]] = 0
            held = these[pair]
            for at in range(starts[held], starts[held + 1]):
                dense[columns[at]] = values[at]
        for at in range(offsets[those[pair]], offsets[those[pair] + 1]):
            found[pair] += dense[places[at]] * factors[at]
    return found


@kernel
def agglomerate(offsets: Any, likeness: Any, weights: Any, least: float) -> Any:
    """For each item, the first of its group. Set s holds the items from `offsets[s]`.

    `likeness` has the lower triangle of each set, row by row. The two groups of a set whose items
    are most alike on average are joined, while that average is above `least`. Between the first
    group and another, a weight under 1 lowers `least` to that share.
    """
    first, read = np.arange(offsets[-1]), 0
    for s in range(len(offsets) - 1):
        start, count = offsets[s], offsets[s + 1] - offsets[s]
        sums, sizes = np.zeros((count, count)), np.ones(count)
        mass = weights[start : start + count].copy()
        for i in range(count):
            for j in range(i):
                sums[i, j] = sums[j, i] = likeness[read]
                read += 1
        while True:
            best, kept, gone = 0.0, -1, -1
            for i in range(count):
                for j in range(i if sizes[i] else 0):
                    mean = sums[i, j] / sizes[i] / sizes[j] if sizes[j] else 0
                    if mean > best and mean > least * (min(1, mass[i], mass[j]) if j == 0 else 1):
                        best, kept, gone = mean, j, i
            if kept < 0:
                break
            sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0
            mass[kept] += mass[gone]
            for i in range(count):
                sums[kept, i] = sums[i, kept] = sums[kept, i] + sums[gone, i]
                if first[start + i] == start + gone:
                    first[start + i] = start + kept
    return first
