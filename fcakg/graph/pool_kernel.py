"""The loops of `pool`: hashing, interning and sorting strings that lie in one buffer.

String i is `text[offsets[i]:offsets[i + 1]]`, and every `text` has 8 spare bytes at its end, so
that it can be read a word at a time. A slot of the hash table is 0, or holds the 32 bits of a
string's hash and then its id plus one. A string's home among the slots follows from those bits.
"""

from typing import Any

import numpy as np

from fcakg.core.jit import (
    ALL,
    bare_kernel,
    kernel,
    prefetch,
    put_word,
    signed,
    step,
    unsigned,
    word_at,
)

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF, _LOW = np.uint64(32), np.uint64(0xFFFFFFFF)
#: How many strings ahead memory is asked for.
_AHEAD = 8
#: A sort key holds this many bytes, and then how many of them the string has.
_KEY_BYTES = 7


@step
def _word(text: Any, at: int, left: int) -> Any:
    """The next word of a string that has `left` more bytes, with zeros past its end."""
    return word_at(text, at) & (ALL >> unsigned(64 - 8 * min(left, 8)))


@bare_kernel
def hash_all(text: Any, offsets: Any, hashes: Any) -> None:
    for string in range(len(hashes)):
        end = offsets[string + 1]
        mixed = unsigned(end - offsets[string])
        for at in range(offsets[string], end, 8):
            mixed = (mixed ^ _word(text, at, end - at)) * _MIXER
            mixed ^= mixed >> _HALF
        hashes[string] = (mixed * _MIXER) >> _HALF


@step
def _home(hashed: Any, slots: Any) -> Any:
    return (unsigned(hashed) * unsigned(len(slots))) >> _HALF


@step
def _equal(text: Any, start: int, other: Any, other_start: int, size: int) -> bool:
    for at in range(0, size, 8):
        if _word(text, start + at, size - at) != _word(other, other_start + at, size - at):
            return False
    return True


@step
def _copy(text: Any, start: int, size: int, other: Any, other_start: int) -> None:
    for at in range(0, size, 8):
        put_word(other, other_start + at, word_at(text, start + at))


@bare_kernel
def intern(
    text: Any,
    offsets: Any,
    hashes: Any,
    ids: Any,
    slots: Any,
    known: Any,
    known_offsets: Any,
    count: int,
    adding: bool,
) -> int:
    """Give each string its id among the `count` known ones, and return how many there are then.

    A new string is added, or if not `adding` gets -1.
    """
    last, wrap = len(ids) - 1, unsigned(len(slots) - 1)
    for string in range(len(ids)):
        prefetch(slots, _home(hashes[min(string + 3 * _AHEAD, last)], slots))
        prefetch(known_offsets, slots[_home(hashes[min(string + 2 * _AHEAD, last)], slots)] & _LOW)
        soon = signed(slots[_home(hashes[min(string + _AHEAD, last)], slots)] & _LOW)
        prefetch(known, known_offsets[max(soon - 1, 0)])
        prefetch(known, known_offsets[soon])

        start, size = offsets[string], offsets[string + 1] - offsets[string]
        hashed, at, found = unsigned(hashes[string]), _home(hashes[string], slots), -1
        while slots[at] and found < 0:
            if slots[at] >> _HALF == hashed:
                other = signed(slots[at] & _LOW) - 1
                first = known_offsets[other]
                if known_offsets[other + 1] - first == size and _equal(
                    text, start, known, first, size
                ):
                    found = other
            at = (at + unsigned(1)) & wrap
        if found < 0 and adding:
            _copy(text, start, size, known, known_offsets[count])
            known_offsets[count + 1] = known_offsets[count] + size
            found, count = count, count + 1
            slots[at] = hashed << _HALF | unsigned(count)
        ids[string] = found
    return count


@bare_kernel
def rehash(old: Any, slots: Any) -> None:
    for entry in old:
        if entry:
            at = _home(entry >> _HALF, slots)
            while slots[at]:
                at = (at + unsigned(1)) & unsigned(len(slots) - 1)
            slots[at] = entry


@step
def _fetch_keys(text: Any, offsets: Any, order: Any, keys: Any, run: Any, depth: int) -> None:
    low, high = run
    for at in range(low, high):
        prefetch(offsets, order[min(at + 2 * _AHEAD, high - 1)])
        prefetch(text, offsets[order[min(at + _AHEAD, high - 1)]] + depth)
        start = offsets[order[at]] + depth
        size = min(offsets[order[at] + 1] - start, _KEY_BYTES)
        word, key = _word(text, start, size) if size else unsigned(0), unsigned(0)
        for _ in range(8):
            word, key = word >> unsigned(8), key << unsigned(8) | word & unsigned(255)
        keys[at] = key | unsigned(size)


@step
def _move_below(order: Any, keys: Any, low: int, high: int, pivot: Any) -> int:
    """Put the keys below the pivot first, without a branch to guess, and say where they end."""
    for at in range(low, high):
        key, string = keys[unsigned(at)], order[unsigned(at)]
        keys[unsigned(at)], order[unsigned(at)] = keys[unsigned(low)], order[unsigned(low)]
        keys[unsigned(low)], order[unsigned(low)] = key, string
        low += key < pivot
    return low


@kernel
def sort(text: Any, offsets: Any, order: Any, keys: Any) -> None:
    """Sort the ids of distinct strings by multikey quicksort (Bentley and Sedgewick, 1997).

    The strings of a run agree in their first `depth` bytes, and its keys hold the next ones.
    """
    _fetch_keys(text, offsets, order, keys, (signed(0), len(order)), signed(0))
    runs, random = [(0, len(order), 0)], _MIXER
    while runs:
        low, high, depth = runs.pop()
        if high - low < 2:
            continue
        random = random * _MIXER + _LOW
        pivot = keys[low + signed(((random >> _HALF) * unsigned(high - low)) >> _HALF)]
        equal = _move_below(order, keys, low, high, pivot)
        above = _move_below(order, keys, equal, high, pivot + unsigned(1))
        runs.append((low, equal, depth))
        runs.append((above, high, depth))
        if above - equal > 1:
            _fetch_keys(text, offsets, order, keys, (equal, above), depth + _KEY_BYTES)
            runs.append((equal, above, depth + _KEY_BYTES))


@bare_kernel
def gather(text: Any, offsets: Any, order: Any, ordered: Any, ordered_offsets: Any) -> None:
    ordered_offsets[0], last = 0, len(order) - 1
    for at in range(len(order)):
        prefetch(offsets, order[min(at + 2 * _AHEAD, last)])
        prefetch(text, offsets[order[min(at + _AHEAD, last)]])
        start, size = offsets[order[at]], offsets[order[at] + 1] - offsets[order[at]]
        _copy(text, start, size, ordered, ordered_offsets[at])
        ordered_offsets[at + 1] = ordered_offsets[at] + size
