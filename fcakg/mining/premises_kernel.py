"""Kernels that count, for the entities of a premise, how many have each attribute.

Attributes are numbered by falling support. `table[w, a]` is word w of attribute a's column, so one
word of an extent meets all attributes in one sweep. A premise is a row of ascending attributes.
"""

from typing import NamedTuple

import numpy as np

from fcakg.core.bits import Bits, Ids, Mask
from fcakg.core.jit import bare_kernel, popcount, step

NONE = -1
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class AttributeTable(NamedTuple):
    """The columns both ways round, and one extent: its words that are not 0, and their places."""

    columns: Bits
    table: Bits
    supports: Ids
    everyone: Bits
    words: Bits
    places: Ids


class Tally(NamedTuple):
    """For one premise: the attributes that few of its entities miss, how many do, and which."""

    alive: Ids
    misses: Ids
    digests: Bits
    implied: Mask
    covered: Bits


class NearRules(NamedTuple):
    """Rules as (premise, conclusion, misses, support), and for each premise of one, all it nearly
    implies. Such a premise is listed under its last attribute, or under the number of them."""

    rules: Ids
    premises: Ids
    nearly: Bits
    first: Ids
    following: Ids
    counts: Ids  # of rules and of premises


@step
def _select(table: AttributeTable, premises: Ids, row: int) -> tuple[int, int]:
    """Load a premise's extent. Gives the number of its words, and of its entities."""
    size = support = 0
    for place in range(len(table.everyone)):
        word = table.everyone[place]
        for position in range(premises.shape[1]):
            word &= table.columns[premises[row, position], place]
        table.words[size], table.places[size] = word, place
        size += word != 0
        support += popcount(word)
    return size, support


@bare_kernel
def count_extensions(table: AttributeTable, premises: Ids, counts: Ids) -> int:
    """Count each premise's entities in every attribute before its first. Gives the work done."""
    work = 0
    for row in range(len(premises)):
        size, _ = _select(table, premises, row)
        own = counts[row]
        for position in range(size):
            word, others = table.words[position], table.table[table.places[position]]
            for attribute in range(premises[row, 0]):
                own[attribute] += popcount(word & others[attribute])
        work += len(table.everyone) + (size + 4) * premises[row, 0]
    return work


@step
def _tally(
    table: AttributeTable, tally: Tally, size: int, support: int, allowed: int
) -> tuple[int, int]:
    """Find the attributes that at most so many entities miss. Gives their number, and the work."""
    count = 0
    while count < len(table.supports) and table.supports[count] >= support - allowed:
        tally.alive[count], tally.misses[count] = count, 0
        count += 1
    work = count
    for position in range(size):
        word, others = table.words[position], table.table[table.places[position]]
        before, count = count, 0
        for at in range(before):
            attribute = tally.alive[at]
            misses = tally.misses[at] + popcount(word & ~others[attribute])
            tally.alive[count], tally.misses[count] = attribute, misses
            count += misses <= allowed
        work += before
    return count, work


@step
def _cover(tally: Tally, found: NearRules, count: int) -> int:
    """Gather what the more general premises nearly imply. Gives the work done."""
    work, width = 0, len(tally.implied)
    for word in range(len(tally.covered)):
        tally.covered[word] = 0
    for at in range(count):
        tally.implied[tally.alive[at]] = tally.misses[at] == 0
    for at in range(count + 1):
        key = tally.alive[at] if at < count else width
        other = found.first[key] if at == count or tally.misses[at] == 0 else NONE
        while other != NONE:
            general = True
            for position in range(found.premises.shape[1]):
                attribute = found.premises[other, position]
                general &= attribute == NONE or tally.implied[attribute]
            for word in range(len(tally.covered) if general else 0):
                tally.covered[word] |= found.nearly[other, word]
            work += 4 + general * len(tally.covered) // 4
            other = found.following[other]
    for at in range(count):
        tally.implied[tally.alive[at]] = False
    return work


@step
def _is_covered(tally: Tally, at: int) -> bool:
    attribute = tally.alive[at]
    return bool(tally.covered[attribute >> 6] >> np.uint64(attribute & 63) & np.uint64(1))


@step
def _digest(table: AttributeTable, tally: Tally, size: int, count: int) -> None:
    """Hash the exceptions to each attribute."""
    for at in range(count):
        digest = np.uint64(0)
        for position in range(size if tally.misses[at] else 0):
            digest ^= (
                table.words[position] & ~table.columns[tally.alive[at], table.places[position]]
            )
            digest = (digest ^ digest >> np.uint64(32)) * _MIXER
            digest = (digest ^ digest >> np.uint64(29)) * _MIXER
        tally.digests[at] = digest


@step
def _stands_out(tally: Tally, ranks: Ids, at: int, count: int) -> bool:
    """Whether no attribute with the same exceptions is preferred."""
    for other in range(count):
        same = tally.misses[other] == tally.misses[at] and tally.digests[other] == tally.digests[at]
        if same and ranks[tally.alive[other]] < ranks[tally.alive[at]]:
            return False
    return True


@step
def _remember(tally: Tally, found: NearRules, premises: Ids, row: int, count: int) -> None:
    new, key = found.counts[1], len(tally.implied)
    for position in range(premises.shape[1]):
        key = found.premises[new, position] = premises[row, position]
    for at in range(count):
        attribute = tally.alive[at]
        found.nearly[new, attribute >> 6] |= np.uint64(1) << np.uint64(attribute & 63)
    found.following[new], found.first[key] = found.first[key], new
    found.counts[1] += 1


@bare_kernel
def find_near(
    table: AttributeTable,
    tally: Tally,
    found: NearRules,
    ranks: Ids,
    premises: Ids,
    allowed: Ids,
    room: int,
) -> tuple[int, int]:
    """Add the rules with at most `allowed` exceptions that follow from none found before.

    It stops once there are more than `room`. Gives the number of premises done, and the work.
    """
    work = 0
    for row in range(len(premises)):
        size, support = _select(table, premises, row)
        count, swept = _tally(table, tally, size, support, allowed[row])
        work += len(table.everyone) + swept + _cover(tally, found, count)
        before, hashed = found.counts[0], False
        for at in range(count):
            if tally.misses[at] and not _is_covered(tally, at):
                if not hashed:
                    _digest(table, tally, size, count)
                    hashed, work = True, work + 2 * size * count
                work += count
                if _stands_out(tally, ranks, at, count):
                    rule = found.rules[found.counts[0]]
                    rule[0], rule[1], rule[2] = found.counts[1], tally.alive[at], tally.misses[at]
                    rule[3] = support - tally.misses[at]
                    found.counts[0] += 1
        if found.counts[0] > before:
            _remember(tally, found, premises, row, count)
        if found.counts[0] > room:
            return row, work
    return len(premises), work
