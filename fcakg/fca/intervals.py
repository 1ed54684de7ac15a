"""What a context remembers of its scales, so that text and pictures need not spell them out."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Interval(NamedTuple):
    """A scaled attribute: the objects whose rank in a column is from `lowest` to `highest`."""

    column: int
    lowest: int
    highest: int


def tightest(intervals: Sequence[Interval], ids: Iterable[int], given: Iterable[int]) -> list[int]:
    """The attributes whose interval holds neither another one's, nor that of a given one.

    >>> below_2, below_3, from_1 = Interval(0, 0, 1), Interval(0, 0, 2), Interval(0, 1, 9)
    >>> tightest([below_2, below_3, from_1], [0, 1, 2], given=[])
    [0, 2]
    """
    ids = list(ids)
    # In every scale, an interval within another shares an end with it.
    shortest: dict[tuple[int, bool, int], int] = {}

    def ends(attribute: int) -> list[tuple[tuple[int, bool, int], int]]:
        column, lowest, highest = intervals[attribute]
        length = highest - lowest
        return [((column, False, lowest), length), ((column, True, highest), length)]

    for attribute in [*ids, *given]:
        for end, length in ends(attribute):
            shortest[end] = min(length, shortest.get(end, length))
    return [m for m in ids if all(shortest[end] == length for end, length in ends(m))]


def clash(intervals: Sequence[Interval], ids: Iterable[int]) -> bool:
    """Whether the attributes leave some column no value, as `rooms<2` and `rooms≥3` do."""
    left: dict[int, tuple[int, int]] = {}
    for column, lowest, highest in map(intervals.__getitem__, ids):
        low, high = left.get(column, (lowest, highest))
        left[column] = max(low, lowest), min(high, highest)
    return any(low > high for low, high in left.values())
