"""Kernels that shorten both sides of implications, and keep all that follows from them.

Lists of attributes are flat: list i is `items[starts[i]:starts[i + 1]]`.
"""

from typing import NamedTuple

import numpy as np

from fcakg.core.bits import Bits, Ids, Mask
from fcakg.core.jit import bare_kernel, step

NONE = -1


class Theory(NamedTuple):
    """Implications, each listed under the last attribute of its premise, or under `len(held)`."""

    premise_starts: Ids
    premise_items: Ids
    conclusion_starts: Ids
    conclusion_items: Ids
    first: Ids
    following: Ids


class Marks(NamedTuple):
    """Sets of attributes, and lists of the implications that may yet fire."""

    closure: Mask
    given: Mask
    held: Mask
    relevant: Ids
    waiting: Ids


@step
def _has(sets: Bits, row: int, attribute: int) -> bool:
    return bool(sets[row, attribute >> 6] >> np.uint64(attribute & 63) & np.uint64(1))


@bare_kernel
def drop_needless(premises: Bits, order: Ids, columns: Bits, rest: Bits, members: Ids) -> None:
    """Take from each premise, in this order, the attributes that do not change its extent.

    The first row of `rest` holds all objects. Row i + 2 becomes the extent of the members from the
    i-th on, and row 1 that of the members kept so far.
    """
    for rule in range(len(premises)):
        size = 0
        for attribute in order:
            members[size] = attribute
            size += _has(premises, rule, attribute)
        for word in range(columns.shape[1]):
            rest[1, word] = rest[size + 2, word] = rest[0, word]
        for i in range(size - 1, -1, -1):
            for word in range(columns.shape[1]):
                rest[i + 2, word] = rest[i + 3, word] & columns[members[i], word]
        for i in range(size):
            needed = False
            for word in range(columns.shape[1]):
                needed |= rest[1, word] & rest[i + 3, word] != rest[2, word]
            if needed:
                for word in range(columns.shape[1]):
                    rest[1, word] &= columns[members[i], word]
            else:
                premises[rule, members[i] >> 6] ^= np.uint64(1) << np.uint64(members[i] & 63)


@step
def _fires(theory: Theory, rule: int, held: Mask) -> bool:
    at = theory.premise_starts[rule]
    while at < theory.premise_starts[rule + 1] and held[theory.premise_items[at]]:
        at += 1
    return bool(at == theory.premise_starts[rule + 1])


@step
def _saturate(theory: Theory, held: Mask, rules: Ids, count: int) -> int:
    """Close a set under the first rules of a list. Gives how many of them are left unfired."""
    before = count + 1
    while count < before:
        before, count = count, 0
        for position in range(before):
            rule = rules[position]
            if _fires(theory, rule, held):
                for at in range(theory.conclusion_starts[rule], theory.conclusion_starts[rule + 1]):
                    held[theory.conclusion_items[at]] = True
            else:
                rules[count] = rule
                count += 1
    return count


@step
def _restart(scratch: Marks, count: int) -> None:
    for attribute in range(len(scratch.held)):
        scratch.held[attribute] = scratch.given[attribute]
    for position in range(count):
        scratch.waiting[position] = scratch.relevant[position]


@step
def _relevant(theory: Theory, scratch: Marks) -> int:
    """List the implications whose premise lies in the closure. No other can ever fire."""
    count, width = 0, len(scratch.closure)
    for key in range(width + 1):
        rule = theory.first[key] if key == width or scratch.closure[key] else NONE
        while rule != NONE:
            scratch.relevant[count] = rule
            count += _fires(theory, rule, scratch.closure)
            rule = theory.following[rule]
    return count


@step
def _conclude(theory: Theory, scratch: Marks, rule: int, order: Ids) -> int:
    """Write few attributes that, with the listed implications, give a rule's closure."""
    count = _saturate(theory, scratch.given, scratch.relevant, _relevant(theory, scratch))
    items, start = theory.conclusion_items, theory.conclusion_starts[rule]
    end, left = start, count
    _restart(scratch, count)
    for attribute in order:
        if scratch.closure[attribute] and not scratch.held[attribute]:
            items[end], scratch.held[attribute] = attribute, True
            end += 1
            left = _saturate(theory, scratch.held, scratch.waiting, left)
    # The last one does not follow from the others, but they may follow from it.
    for doubted in range(end - 2, start - 1, -1):
        _restart(scratch, count)
        for at in range(start, end):
            scratch.held[items[at]] |= at != doubted
        _saturate(theory, scratch.held, scratch.waiting, count)
        if scratch.held[items[doubted]]:
            end -= 1
            items[doubted] = items[end]
    return int(end)


@bare_kernel
def trim_conclusions(
    theory: Theory, scratch: Marks, closures: Bits, order: Ids, start: int, end: int
) -> None:
    """List some rules, each with the part of its closure that the rules before it do not give.

    The closures are those of the last rules. The rules before them have their conclusions already.
    """
    known, width = len(theory.following) - len(closures), len(scratch.closure)
    for rule in range(start, end):
        first, last = theory.premise_starts[rule], theory.premise_starts[rule + 1]
        if rule >= known:
            for attribute in range(width):
                scratch.closure[attribute] = _has(closures, rule - known, attribute)
                scratch.given[attribute] = False
            for at in range(first, last):
                scratch.given[theory.premise_items[at]] = True
            theory.conclusion_starts[rule + 1] = _conclude(theory, scratch, rule, order)
        if theory.conclusion_starts[rule + 1] > theory.conclusion_starts[rule]:
            key = theory.premise_items[last - 1] if last > first else width
            theory.following[rule], theory.first[key] = theory.first[key], rule
