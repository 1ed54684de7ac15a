"""Branch and bound for the extents with the greatest sum of weights.

Only *relevant* extents are searched (Garriga, Kralj and Lavrač, 2008): those of intents that are
closed on the objects of positive weight. Any other extent has the same positives as one of these,
and more of the rest. No part of an extent can weigh more than its positives do, which is the bound.

Objects are sorted by weight, the positives first and in words of their own. Each level of the stack
lists the attributes that can still matter: first the excluded ones, then the candidates.

Invariant: the subtree of a level holds exactly the closed supersets with no excluded attribute
whose positives weigh more than the threshold.
"""

from typing import Any, NamedTuple

from fcakg.core.bits import Bits, Ids
from fcakg.core.jit import ONE, bare_kernel, lowest_bit, popcount, step


class Weighted(NamedTuple):
    """Columns, a weight for each object, and the greatest and least weight in each word."""

    columns: Bits
    weights: Any
    highest: Any
    lowest: Any
    positive_words: int


class Descent(NamedTuple):
    """A row for each level: its extent and attributes, how many it lists, and the next to add."""

    extents: Bits
    listed: Ids
    length: Ids
    next: Ids
    bounds: Any


class Best(NamedTuple):
    """The heaviest extents so far, in any order. A sum to beat fills each place at first."""

    sums: Any
    extents: Bits


@bare_kernel
def tally(rows: Bits, extent: Bits, weights: Any, sums: Any, sizes: Ids) -> None:
    """Add up, for each attribute, the weights and the number of its objects in an extent."""
    for word in range(len(extent)):
        members = extent[word]
        while members:
            member = 64 * word + lowest_bit(members)
            members &= members - ONE
            for place in range(rows.shape[1]):
                crosses = rows[member, place]
                while crosses:
                    attribute = 64 * place + lowest_bit(crosses)
                    crosses &= crosses - ONE
                    sums[attribute] += weights[member]
                    sizes[attribute] += 1


@step
def _weigh(table: Weighted, extent: Bits, first: int, last: int) -> tuple[float, int]:
    """The exact weight of some words of an extent, and the work."""
    total, work = 0.0, last - first
    for word in range(first, last):
        members = extent[word]
        if table.highest[word] == table.lowest[word]:
            total += popcount(members) * table.highest[word]
            continue
        while members:
            total += table.weights[64 * word + lowest_bit(members)]
            members &= members - ONE
            work += 1
    return total, work


@step
def _open(table: Weighted, stack: Descent, level: int, position: int, threshold: float) -> bool:
    """List the attributes of the next level. False if its closure holds an excluded one."""
    extent, listed, length = stack.extents[level + 1], stack.listed[level + 1], 0
    for other in range(stack.length[level]):
        if other == position:
            stack.next[level + 1] = length
            continue
        attribute = stack.listed[level, other]
        column, bound, lost = table.columns[attribute], 0.0, ONE ^ ONE
        for word in range(table.positive_words):
            bound += popcount(extent[word] & column[word]) * table.highest[word]
            lost |= extent[word] & ~column[word]
        if not lost:
            if other < position:
                return False
            for word in range(table.positive_words, len(extent)):
                extent[word] &= column[word]
        elif bound > threshold:
            # Candidates ascend by their bounds, which keeps the tree small.
            place, first = length, stack.next[level + 1] if other > position else length
            while place > first and stack.bounds[place - 1] > bound:
                listed[place], stack.bounds[place] = listed[place - 1], stack.bounds[place - 1]
                place -= 1
            listed[place], stack.bounds[place] = attribute, bound
            length += 1
    stack.length[level + 1] = length
    return True


@step
def _lightest(sums: Any) -> int:
    found = 0
    for place in range(len(sums)):
        if sums[place] < sums[found]:
            found = place
    return found


@bare_kernel
def descend(
    table: Weighted, stack: Descent, level: int, best: Best, allowance: int
) -> tuple[int, int]:
    """Search on until the allowance is spent. Gives the level to resume at, or -1, and the work."""
    positives, words, work = table.positive_words, len(table.highest), 0
    weakest = _lightest(best.sums)
    while level >= 0 and work < allowance:
        position, threshold = stack.next[level], best.sums[weakest]
        if position >= stack.length[level]:
            level -= 1
            continue
        stack.next[level] += 1
        extent, column = stack.extents[level + 1], table.columns[stack.listed[level, position]]
        for word in range(words):
            extent[word] = stack.extents[level, word] & column[word]
        bound, cost = _weigh(table, extent, 0, positives)
        work += 20 + words + cost
        if bound <= threshold:
            continue
        work += stack.length[level] * (4 + positives)
        if not _open(table, stack, level, position, threshold):
            continue
        level += 1
        at_most = bound
        for word in range(positives, words):
            at_most += popcount(extent[word]) * table.highest[word]
        work += words
        if at_most > threshold:
            rest, cost = _weigh(table, extent, positives, words)
            work += cost
            if bound + rest > threshold:
                best.sums[weakest] = bound + rest
                for word in range(words):
                    best.extents[weakest, word] = extent[word]
                weakest = _lightest(best.sums)
                work += len(best.sums)
    return level, work
