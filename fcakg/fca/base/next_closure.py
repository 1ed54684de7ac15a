"""Ganter's Next Closure (1984) through intents and pseudo-intents, on Python integers.

It is slower than the compiled search, but starts at once and takes new objects on the way.
"""

from fcakg.core import bits
from fcakg.core.bits import Bits


class NextClosure:
    """Visits in lectic order the sets that are closed under the implications so far.

    `current` is None at the end. `rows` may grow, by objects that respect those implications.
    """

    def __init__(self, rows: Bits, width: int, premises: Bits, conclusions: Bits) -> None:
        self.rows, self.width = bits.numbers(rows), width
        self.implications = list(
            zip(bits.numbers(premises), bits.numbers(conclusions), strict=True)
        )
        self._given = len(self.implications)
        self.current: int | None = self.close(0)

    def close(self, attributes: int) -> int:
        """The attributes, and what the implications add."""
        before = -1
        while attributes != before:
            before = attributes
            for premise, conclusion in self.implications:
                if not premise & ~attributes:
                    attributes |= conclusion
        return attributes

    def conclusion(self) -> int:
        """What all rows with the current set have besides; 0 at an intent and at the end."""
        if self.current is None:
            return 0
        shared = (1 << self.width) - 1
        for row in self.rows:
            if not self.current & ~row:
                shared &= row
        return shared & ~self.current

    def accept(self) -> None:
        """Keep the current set's implication, if it has one, and move to the next set."""
        current, conclusion = self.current, self.conclusion()
        if current is None:
            return
        if conclusion:
            self.implications.append((current, conclusion))
        for attribute in range(self.width):
            higher = current >> attribute
            if not higher & 1:
                following = self.close((higher | 1) << attribute)
                if following >> attribute == higher | 1:
                    self.current = following
                    return
        self.current = None

    @property
    def accepted(self) -> list[tuple[int, int]]:
        """The implications found on the walk."""
        return self.implications[self._given :]

    def packed(self) -> tuple[Bits, Bits]:
        """Their premises and their conclusions, as rows."""
        found = self.accepted
        premises, conclusions = [given for given, _ in found], [then for _, then in found]
        return bits.from_numbers(premises, self.width), bits.from_numbers(conclusions, self.width)
