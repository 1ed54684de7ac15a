"""Kuznetsov's stability: the share of an extent's subsets that have the same intent.

A subset keeps the intent if it meets every *gap*, the objects that one further attribute removes.
So stability is the chance that a random subset meets all gaps. That is #P-hard; here it is split on
objects until the bounds of the parts meet, or the steps run out.

>>> from fcakg.fca.context import Context
>>> context = Context("abc", "xy", bits.pack([[1, 0], [0, 1], [0, 1]]))
>>> stability(context, bits.full(3))
0.375
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits
from fcakg.fca.order import minimal

if TYPE_CHECKING:
    from fcakg.fca.context import Context

#: A larger gap is missed too rarely to change a float.
_LARGEST_GAP = 72
#: Up to this many objects, all subsets are tried at once, as the bits of one integer.
_TRUTH_TABLE = 18
_FEW_GAPS = 12
_STEPS = 200_000
_CACHED_WORDS = 1 << 18


def stability(context: "Context", extent: Bits) -> float:
    """The stability of any set of objects: exact where feasible, else the middle of its bounds."""
    return sum(stability_bounds(context, extent)) / 2


def stability_bounds(context: "Context", extent: Bits) -> tuple[float, float]:
    """A lower and an upper bound on stability, equal to float precision where that is feasible."""
    gaps = _gaps(context.columns, extent)
    bounds = _quick_bounds(gaps)
    for precision in 1e-16, 1e-4, 1e-2:
        splitter = _Splitter(_STEPS)
        low, high = splitter.bounds(gaps, precision * bounds[0])
        bounds = max(bounds[0], low), min(bounds[1], high)
        if splitter.steps > 0:
            break
    return min(bounds), bounds[1]


def _gaps(columns: Bits, extent: Bits) -> list[int]:
    words, gaps = np.flatnonzero(extent), []
    step = 1 + _CACHED_WORDS // (1 + len(words))
    for first in range(0, len(columns), step):
        removed = extent[words] & ~columns[first : first + step].take(words, axis=1)
        sizes = bits.count(removed)
        gaps.append(removed[(sizes > 0) & (sizes <= _LARGEST_GAP)])
    return minimal(number for part in gaps for number in bits.numbers(part))


def _quick_bounds(gaps: list[int]) -> tuple[float, float]:
    """Meeting one gap only helps with another (Harris), and disjoint gaps are independent."""
    low = high = 1.0
    taken = 0
    for gap in gaps:
        chance = 1 - 0.5 ** gap.bit_count()
        low *= chance
        if not gap & taken:
            high *= chance
            taken |= gap
    return low, high


@dataclass
class _Splitter:
    steps: int

    def bounds(self, gaps: list[int], slack: float) -> tuple[float, float]:
        """Bounds on the chance of meeting all gaps, at most `slack` apart while steps are left."""
        low, high = _quick_bounds(gaps)
        self.steps -= len(gaps) + 10
        if high - low <= slack or self.steps <= 0:
            return low, high
        parts = _independent_parts(gaps)
        if len(parts) > 1:
            lows, highs = zip(*(self.bounds(part, slack) for part in parts.values()), strict=True)
            return math.prod(lows), math.prod(highs)
        (objects,) = parts
        if len(gaps) <= _FEW_GAPS:
            self.steps -= 1 << len(gaps) >> 2
            chance = _include_exclude(gaps)
            return chance, chance
        if objects.bit_count() <= _TRUTH_TABLE:
            self.steps -= 10 * len(gaps)
            chance = _try_all(gaps, objects)
            return chance, chance
        # Either the subset misses the objects that the most gaps share, or it meets these gaps.
        shared = gaps[0]
        for gap in gaps:
            shared = shared & gap or shared
        touched = [gap for gap in gaps if gap & shared]
        others = [gap for gap in gaps if not gap & shared]
        missed = 0.5 ** shared.bit_count()
        low, high = (bound * (1 - missed) for bound in self.bounds(others, slack / (1 - missed)))
        if shared not in touched:
            self.steps -= len(gaps) * len(gaps) // 20
            rest = minimal([gap & ~shared for gap in gaps])
            rest_low, rest_high = self.bounds(rest, slack / missed)
            low, high = low + missed * rest_low, high + missed * rest_high
        return low, high


def _independent_parts(gaps: list[int]) -> dict[int, list[int]]:
    """The gaps in groups that share no object, each under the union of its gaps."""
    unions: list[int] = []
    for gap in gaps:
        unions = [u for u in unions if not u & gap] + [gap | sum(u for u in unions if u & gap)]
    return {union: [gap for gap in gaps if gap & union] for union in unions}


def _include_exclude(gaps: list[int]) -> float:
    even, odd = [0], list[int]()
    for gap in gaps:
        even, odd = even + [gap | union for union in odd], odd + [gap | union for union in even]
    terms = ((1, even), (-1, odd))
    return math.fsum(math.ldexp(sign, -u.bit_count()) for sign, unions in terms for u in unions)


def _try_all(gaps: list[int], objects: int) -> float:
    members = []
    while objects:
        members.append(objects & -objects)
        objects &= objects - 1
    failing = 0
    for gap in gaps:
        avoiding = 1
        for position, member in enumerate(members):
            if not gap & member:
                avoiding |= avoiding << (1 << position)
        failing |= avoiding
    return 1 - failing.bit_count() / (1 << len(members))
