"""The thresholds worth trying on numbers and dates.

Lowering a lower bound lets examples in one by one, so a running union gives the columns of all
thresholds at once. Only a cut between a positive and a negative can be the best in any hypothesis.
"""

from decimal import ROUND_HALF_EVEN, Decimal
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fcakg.core.bits import Bits, Ids
from fcakg.el import build
from fcakg.el.structure import position
from fcakg.el.tree import Tree
from fcakg.graph.iris import XSD
from fcakg.graph.literals import NUMBER, Literal
from fcakg.learning.search.evidence import Floats
from fcakg.learning.search.features import run_starts
from fcakg.learning.search.sample import Sample


class Cuts(NamedTuple):
    """For each cut: its column, the last entry that it lets in and the first that it keeps out."""

    rows: Bits
    inside: Ids
    outside: Ids


def cuts(groups: Ids, places: Floats, reach: Bits, sample: Sample, both_ways: bool) -> Cuts:
    """The cuts of each group of entries, which are in the order in which a bound lets them in.

    `both_ways` adds those that are of use only when negated.
    """
    running = np.empty_like(reach)
    for start, end in pairwise([*run_starts(groups).tolist(), len(groups)]):
        np.bitwise_or.accumulate(reach[start:end], axis=0, out=running[start:end])
    last = np.flatnonzero(np.append((groups[1:] != groups[:-1]) | (places[1:] != places[:-1]), 1))
    counts = np.stack(sample.tallies(running[last]))
    grows = np.diff(counts, prepend=0) != 0
    opening = run_starts(groups[last])
    grows[:, opening] = counts[:, opening] > 0
    events = np.flatnonzero(grows[0] | grows[1])
    (positive, negative), last = grows[:, events], last[events]
    useful = positive[:-1] & negative[1:]
    if both_ways:
        useful |= negative[:-1] & positive[1:]
    kept = np.flatnonzero(useful & (groups[last[:-1]] == groups[last[1:]]))
    return Cuts(running[last[kept]], last[kept], last[kept + 1])


def bound_between(inside: str, outside: str) -> Tree:
    """A bound that one literal satisfies and another does not; of numbers, a round one midway."""
    (scale, near), (_, far) = position(inside), position(outside)
    comparison = ">=" if near > far else "<="
    if scale == NUMBER:
        inside = Literal(format(_round_between(near, far), "f"), XSD + "decimal").term
    return build.bound(comparison, inside)


def _round_between(near: float, far: float) -> Decimal:
    """
    >>> [float(_round_between(*gap)) for gap in [(65, 64), (0.41, 0.93), (1200, 730)]]
    [65.0, 0.7, 1000.0]
    """
    inside, outside = Decimal(repr(near)), Decimal(repr(far))
    middle, gap = (inside + outside) / 2, abs(inside - outside)
    finest = min(0, *(int(end.normalize().as_tuple().exponent) for end in (inside, outside)))
    for exponent in range(gap.adjusted() + 1, max(finest, gap.adjusted() - 2) - 1, -1):
        rounded = middle.scaleb(-exponent).to_integral_value(ROUND_HALF_EVEN).scaleb(exponent)
        if 4 * abs(rounded - middle) <= gap and float(rounded) != far:
            return rounded
    return inside
