"""Short premises, size by size and the best supported first, and what they nearly imply."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from fcakg.core import bits, progress
from fcakg.core.bits import Ids
from fcakg.core.budget import Meter
from fcakg.el.attributes.candidates import least_fitting
from fcakg.mining.background import AttributeRule
from fcakg.mining.inventory import Inventory
from fcakg.mining.premises_kernel import (
    NONE,
    AttributeTable,
    NearRules,
    Tally,
    count_extensions,
    find_near,
)

#: The share of the work for counting the premises of one size, and for what they nearly imply.
COUNTING_SHARE = 1 / 15
_CELLS_AT_ONCE = 1 << 20
_PREMISES_AT_ONCE = 512


class Premises(NamedTuple):
    """The premises of one size that at least `least` entities have, by falling support.

    Those in which a conjunct plainly follows from the others are left out.
    """

    conjuncts: Ids
    supports: Ids
    least: int


class PremiseCounter:
    """Counts on an inventory, with its attributes renumbered by falling support."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory, self.entities = inventory, inventory.size
        self.order = np.lexsort((inventory.costs, -inventory.supports))
        rows = inventory.rows(self.order)
        # With like entities side by side, an extent has few words.
        columns = np.ascontiguousarray(bits.transpose(rows[np.lexsort(rows.T)], len(self.order)))
        everyone = bits.full(self.entities)
        spare = np.zeros_like(everyone), np.zeros(len(everyone), np.int64)
        supports = inventory.supports[self.order]
        self.table = AttributeTable(columns, columns.T.copy(), supports, everyone, *spare)

    def by_size(self, least: int, room: int, meter: Meter) -> Iterator[Premises]:
        """Premises of no conjunct, of one, of two and so on, while there are any.

        Each size gets as low a threshold as `room` premises and a share of the work allow.
        """
        yield Premises(np.zeros((1, 0), np.int64), np.array([self.entities]), least)
        supports = self.table.supports
        singles = np.flatnonzero((supports >= least) & (supports < self.entities))
        premises = Premises(singles[:, None], supports[singles], least)
        while True:
            yield premises
            if not len(premises.supports):
                return
            premises = self._extended(premises, room, meter.part(COUNTING_SHARE))

    def _extended(self, premises: Premises, room: int, meter: Meter) -> Premises:
        width, least = len(self.order), premises.least
        conjuncts = [np.zeros((0, premises.conjuncts.shape[1] + 1), np.int64)]
        supports, step = np.zeros(0, np.int64), max(1, _CELLS_AT_ONCE // width)
        for start in progress.track(range(0, len(premises.supports), step), "Counting premises"):
            part, own = premises.conjuncts[start : start + step], premises.supports[start:][:step]
            if meter.is_over or own[0] <= least:
                least = max(least, int(own[0]))
                break
            counts = np.zeros((len(part), width), np.int64)
            meter.spend(count_extensions(self.table, part, counts))
            rows, added = np.nonzero((counts >= least) & (counts < own[:, None]))
            conjuncts.append(np.column_stack([added, part[rows]]))
            supports = np.append(supports, counts[rows, added])
            least = least_fitting(supports, room, least)
        kept = np.argsort(-supports, kind="stable")[: np.count_nonzero(supports >= least)]
        return Premises(np.concatenate(conjuncts)[kept], supports[kept], least)


@dataclass
class NearSearch:
    """Finds the rules that have exceptions, and yet reach a support and a confidence.

    A rule is left out if one with a more general premise reaches them too. Of conclusions with the
    same exceptions, which imply each other under the premise, the shortest stands for all.
    """

    counter: PremiseCounter
    min_support: int
    min_confidence: Fraction
    longest: int
    capacity: int

    def __post_init__(self) -> None:
        inventory, order = self.counter.inventory, self.counter.order
        width, self._room = len(order), self.capacity
        self._ranks = np.lexsort((inventory.supports[order], inventory.costs[order])).argsort()
        self._tally = Tally(
            np.zeros(width + 1, np.int64),
            np.zeros(width + 1, np.int64),
            np.zeros(width, np.uint64),
            np.zeros(width, bool),
            bits.from_ids([], width),
        )
        self._found = NearRules(
            np.zeros((min(self.capacity, _PREMISES_AT_ONCE * width) + width + 1, 4), np.int64),
            np.full((0, self.longest), NONE),
            np.zeros((0, bits.words(width)), np.uint64),
            np.full(width + 1, NONE),
            np.zeros(0, np.int64),
            np.zeros(2, np.int64),
        )

    def search(self, premises: Premises, meter: Meter) -> tuple[list[AttributeRule], int]:
        """The rules of these premises, and the support from which on they are all there."""
        share, supports = self.min_confidence, premises.supports
        most = np.minimum(
            supports * (share.denominator - share.numerator) // share.denominator,
            supports - self.min_support,
        )
        wanted, done = np.count_nonzero(most > 0), 0
        rules: list[AttributeRule] = []
        with progress.task("Looking for exceptions", int(wanted)) as task:
            while done < wanted and meter.left and self._room >= 0:
                part, found = slice(done, min(wanted, done + _PREMISES_AT_ONCE)), self._renewed()
                room = min(self._room, len(found.rules))
                given = self._ranks, premises.conjuncts[part], most[part], room
                count, spent = find_near(self.counter.table, self._tally, found, *given)
                rules += [self._rule(*row) for row in found.rules[: found.counts[0]].tolist()]
                self._room -= int(found.counts[0])
                task.done = done = done + count
                meter.spend(spent)
        # A rule has less support than its premise.
        return rules, max(premises.least, int(supports[done]) if done < wanted else 0)

    def _renewed(self) -> NearRules:
        """The kernel's tables, without rules and with room for another batch of premises."""
        found = self._found
        found.counts[0] = 0
        if found.counts[1] + _PREMISES_AT_ONCE > len(found.premises):
            more = (0, len(found.premises) + _PREMISES_AT_ONCE)
            self._found = found._replace(
                premises=np.pad(found.premises, (more, (0, 0)), constant_values=NONE),
                nearly=np.pad(found.nearly, (more, (0, 0))),
                following=np.pad(found.following, more),
            )
        return self._found

    def _rule(self, premise: int, conclusion: int, misses: int, support: int) -> AttributeRule:
        order = self.counter.order
        conjuncts = self._found.premises[premise]
        attributes = tuple(order[conjuncts[conjuncts != NONE]].tolist())
        return AttributeRule(attributes, (int(order[conclusion]),), support, misses)
