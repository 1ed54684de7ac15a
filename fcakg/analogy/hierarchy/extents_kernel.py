"""The kernel that carries one word of instances at a time up an acyclic hierarchy.

Every node is numbered below those above it, and the lowest waiting node is taken next, so its
word is complete when it is passed on. Only the nodes that a word reaches are touched. The waiting
nodes are a bitset, with a second bitset of its non-empty words.
"""

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Bits, Ids
from fcakg.core.jit import ONE, inline, kernel, lowest_bit, popcount


@inline
def _enqueue(node: int, waiting: Bits, occupied: Bits) -> None:
    waiting[node >> 6] |= ONE << np.uint64(node & 63)
    occupied[node >> 12] |= ONE << np.uint64(node >> 6 & 63)


@kernel
def sweep(
    words: Ids,
    weights: Ids,
    seed_offsets: Ids,
    seed_nodes: Ids,
    seed_bits: Bits,
    above_offsets: Ids,
    above: Ids,
    partner_offsets: Ids,
    partners: Ids,
) -> NDArray[np.int64]:
    """For each node and each of its partners, the instances in these words that both have."""
    count = len(above_offsets) - 1
    shared = np.zeros(len(partners), np.int64)
    held = np.zeros(count, np.uint64)
    waiting = np.zeros((count >> 6) + 1, np.uint64)
    occupied = np.zeros((count >> 12) + 1, np.uint64)
    reached = np.zeros(count, np.int64)
    for word in words:
        for seed in range(seed_offsets[word], seed_offsets[word + 1]):
            held[seed_nodes[seed]] |= seed_bits[seed]
            _enqueue(seed_nodes[seed], waiting, occupied)

        total = 0
        for group in range(len(occupied)):
            while occupied[group]:
                block = 64 * group + lowest_bit(occupied[group])
                while waiting[block]:
                    node = 64 * block + lowest_bit(waiting[block])
                    waiting[block] &= waiting[block] - ONE
                    reached[total] = node
                    total += 1
                    for edge in range(above_offsets[node], above_offsets[node + 1]):
                        held[above[edge]] |= held[node]
                        _enqueue(above[edge], waiting, occupied)
                occupied[group] &= occupied[group] - ONE

        for node in reached[:total]:
            for pair in range(partner_offsets[node], partner_offsets[node + 1]):
                shared[pair] += weights[word] * popcount(held[node] & held[partners[pair]])
        for node in reached[:total]:
            held[node] = 0
    return shared
