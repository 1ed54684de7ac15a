"""The search for pseudo-intents: LinCbO (Janostik, Konecny and Krajča, 2021) on shrinking lists.

Close-by-One walks the sets that are closed under the implications found so far. It meets subsets
before supersets, so such a set is either an intent or the next pseudo-intent.

Each level of the stack holds an intent, and the attributes still allowed beneath it. It lists only
the implications that can fire there, each under the highest attribute that its premise lacks. Deep
levels, where nearly all the work is, therefore see a handful of implications and not the base.

A step adds attribute y. It is canonical if it brings in no attribute above y. If it does bring one
in, that witness bars y further down until the witness itself has been added.

With a `depth`, canonicity is not asked for, and every generator up to that size is tried instead.
"""

from typing import TYPE_CHECKING

import numpy as np

from fcakg.core.bits import Bits
from fcakg.core.jit import ONE, bare_kernel, lowest_bit, popcount, step

if TYPE_CHECKING:
    from fcakg.fca.base.canonical import Derived, Stack

NONE = -1
#: Above every attribute: the end of a row, and the witness of a step that stays barred.
BARRED = 1 << 30


@step
def _bit(attribute: int) -> np.uint64:
    return ONE << np.uint64(attribute & 63)


@step
def _next(sets: Bits, row: int, start: int) -> int:
    """The lowest element of a row from `start` on, or BARRED."""
    skipped = _bit(start) - ONE
    for word in range(start >> 6, sets.shape[1]):
        rest = sets[row, word] & ~skipped
        if rest:
            return 64 * word + lowest_bit(rest)
        skipped = np.uint64(0)
    return BARRED


@step
def _count(sets: Bits, row: int) -> int:
    size = 0
    for word in range(sets.shape[1]):
        size += popcount(sets[row, word])
    return size


@step
def _within(inner: Bits, inner_row: int, outer: Bits, outer_row: int) -> bool:
    word = 0
    while word < inner.shape[1] and not inner[inner_row, word] & ~outer[outer_row, word]:
        word += 1
    return bool(word == inner.shape[1])


@step
def _narrow(stack: "Stack", level: int, columns: Bits, y: int) -> int:
    """Give the next level the objects that also have y, and count them."""
    size = support = 0
    for position in range(stack.extent_size[level]):
        place = stack.extent_place[level, position]
        objects = stack.extent[level, position] & columns[y, place]
        stack.extent[level + 1, size] = objects
        stack.extent_place[level + 1, size] = place
        size += objects != 0
        support += popcount(objects)
    stack.extent_size[level + 1] = size
    return support


@step
def _derive(stack: "Stack", level: int, rows: Bits, columns: Bits, y: int) -> None:
    """Give the next level its intent. An object that lacks one attribute rules out all it lacks."""
    intents, child = stack.intent, level + 1
    for word in range(intents.shape[1]):
        intents[child, word] = stack.everything[word]
    for word in range(intents.shape[1]):
        untried = intents[child, word] & ~intents[level, word]
        while untried:
            attribute = 64 * word + lowest_bit(untried)
            for position in range(0 if attribute == y else stack.extent_size[child]):
                place = stack.extent_place[child, position]
                lacking = stack.extent[child, position] & ~columns[attribute, place]
                if lacking:
                    counterexample = 64 * place + lowest_bit(lacking)
                    for other in range(word, intents.shape[1]):
                        intents[child, other] &= rows[counterexample, other]
                    break
            untried &= (untried - ONE) & intents[child, word]


@step
def _witness(stack: "Stack", level: int, sets: Bits, row: int, y: int) -> int:
    """The highest attribute above y that a set adds to the level; BARRED if one is not allowed."""
    witness = NONE
    for word in range(sets.shape[1]):
        added = sets[row, word] & ~stack.intent[level, word]
        if added & ~stack.allowed[level, word]:
            return BARRED
        while added:
            witness = 64 * word + lowest_bit(added)
            added &= added - ONE
    return witness if witness > y else NONE


@step
def _saturate(
    stack: "Stack", level: int, found: "Derived", y: int, canonical: bool
) -> tuple[int, int]:
    """Close the level's intent and y under the implications, into the next free premise.

    Gives a witness if the step turns out not to be canonical, and the work done.
    """
    closed, new, work = found.premises, found.size[0], 0
    for word in range(closed.shape[1]):
        closed[new, word] = stack.intent[level, word]
    closed[new, y >> 6] |= _bit(y)
    growing = True
    while growing and not _within(stack.intent, level + 1, closed, new):
        growing = False
        for word in range(closed.shape[1]):
            added = closed[new, word] & stack.allowed[level, word]
            while added:
                entry = stack.first[level, 64 * word + lowest_bit(added)]
                added &= added - ONE
                while entry != NONE:
                    rule, entry = found.entries[entry, 0], found.entries[entry, 1]
                    work += 1
                    fires = _within(found.premises, rule, closed, new)
                    if fires and not _within(found.conclusions, rule, closed, new):
                        growing = True
                        for other in range(closed.shape[1]):
                            closed[new, other] |= found.conclusions[rule, other]
        witness = _witness(stack, level, closed, new, y) if canonical and growing else NONE
        if witness != NONE:
            return witness, work
    return NONE, work


@step
def _enlist(stack: "Stack", level: int, found: "Derived", rule: int) -> None:
    """List an implication at a level, if it can fire there."""
    watched, possible, idle = NONE, True, True
    for word in range(stack.intent.shape[1]):
        lacking = found.premises[rule, word] & ~stack.intent[level, word]
        possible &= not lacking & ~stack.allowed[level, word]
        idle &= not found.conclusions[rule, word] & ~stack.intent[level, word]
        while lacking:
            watched = 64 * word + lowest_bit(lacking)
            lacking &= lacking - ONE
    if possible and not idle and watched != NONE:
        entry = stack.entries_end[level]
        found.entries[entry, 0] = rule
        found.entries[entry, 1] = stack.first[level, watched]
        stack.first[level, watched] = entry
        stack.entries_end[level] = entry + 1


@step
def _allow(stack: "Stack", level: int, y: int, canonical: bool) -> bool:
    """Give the next level its allowed attributes, and tell whether it has a step to take."""
    child, promising = level + 1, False
    for word in range(stack.intent.shape[1]):
        rest = stack.allowed[level, word] & ~stack.intent[child, word]
        if canonical and word >= y >> 6:
            rest &= _bit(y) - ONE if word == y >> 6 else np.uint64(0)
        stack.allowed[child, word] = rest
        while rest:
            attribute = 64 * word + lowest_bit(rest)
            rest &= rest - ONE
            witness = stack.witness[level, attribute]
            if witness > y:
                stack.allowed[child, word] &= ~_bit(attribute)
            elif witness == NONE or stack.intent[child, witness >> 6] & _bit(witness):
                witness = NONE
                promising |= attribute < y
            stack.witness[child, attribute] = witness
            stack.first[child, attribute] = NONE
    return promising


@step
def _bar_rare(stack: "Stack", level: int, rows: Bits, min_support: int) -> None:
    """Count the allowed attributes row by row, which on sparse data beats trying each in turn."""
    for position in range(stack.extent_size[level]):
        objects = stack.extent[level, position]
        while objects:
            row = 64 * stack.extent_place[level, position] + lowest_bit(objects)
            objects &= objects - ONE
            for word in range(rows.shape[1]):
                present = (
                    stack.allowed[level, word] and stack.allowed[level, word] & rows[row, word]
                )
                while present:
                    stack.tally[64 * word + lowest_bit(present)] += 1
                    present &= present - ONE
    attribute = _next(stack.allowed, level, 0)
    while attribute != BARRED:
        if stack.tally[attribute] < min_support:
            stack.allowed[level, attribute >> 6] &= ~_bit(attribute)
        stack.tally[attribute] = 0
        attribute = _next(stack.allowed, level, attribute + 1)


@step
def _inherit(stack: "Stack", level: int, found: "Derived") -> int:
    """List at the next level those of this level's implications that still matter."""
    child, work = level + 1, 0
    stack.entries_end[child] = stack.entries_end[level]
    for word in range(stack.intent.shape[1]):
        kept = (stack.allowed[child, word] | stack.intent[child, word]) & stack.allowed[level, word]
        while kept:
            entry = stack.first[level, 64 * word + lowest_bit(kept)]
            kept &= kept - ONE
            work += 1
            while entry != NONE:
                _enlist(stack, child, found, found.entries[entry, 0])
                entry = found.entries[entry, 1]
                work += 1
    return work


@bare_kernel
def advance(
    stack: "Stack",
    level: int,
    found: "Derived",
    rows: Bits,
    columns: Bits,
    min_support: int,
    depth: int,
    allowance: int,
) -> tuple[int, int]:
    """Search on until the allowance or the room in `found` runs out; `depth` 0 is no limit.

    Gives the level to resume at, which is negative at the end, and the work done.
    """
    canonical, work, across = depth == 0, 0, rows.shape[1]
    while level >= 0 and work < allowance:
        new = found.size[0]
        if new + 1 >= len(found.premises) or stack.entries_end[level] + 2 * new >= len(
            found.entries
        ):
            break
        for rule in range(stack.listed[level], new):
            _enlist(stack, level, found, rule)
        stack.listed[level] = new

        y = _next(stack.allowed, level, stack.step[level] + 1)
        if y >= (stack.step[level - 1] if level else len(columns)):
            level -= 1
            continue
        stack.step[level] = y
        if stack.witness[level, y] != NONE:
            continue
        work += 4 + stack.extent_size[level]
        support = _narrow(stack, level, columns, y)
        if support < min_support:
            stack.allowed[level, y >> 6] &= ~_bit(y)
            continue

        _derive(stack, level, rows, columns, y)
        witness, scanned = _saturate(stack, level, found, y, canonical)
        work += 16 * across + 2 * scanned + 2 * stack.extent_size[level + 1]
        if witness == NONE and not _within(stack.intent, level + 1, found.premises, new):
            for word in range(across):
                found.conclusions[new, word] = stack.intent[level + 1, word]
                if not canonical:
                    found.premises[new, word] = 0
            for above in range(0 if canonical else level + 1):
                found.premises[new, stack.step[above] >> 6] |= _bit(stack.step[above])
            found.supports[new] = support
            found.size[0] = new + 1
            witness = _witness(stack, level, stack.intent, level + 1, y) if canonical else NONE
        stack.witness[level, y] = witness
        if witness == NONE and level + 1 != depth and _allow(stack, level, y, canonical):
            sparse = min_support > 0 and support < 4 * stack.extent_size[level + 1]
            if sparse and _count(stack.allowed, level + 1) > across + 64:
                _bar_rare(stack, level + 1, rows, min_support)
                work += 2 * support * across
            work += (2 + across) * _inherit(stack, level, found)
            level += 1
            stack.step[level], stack.listed[level] = NONE, new
    return level, work
