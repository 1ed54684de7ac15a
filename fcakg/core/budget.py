"""The one meter of work.

Work is counted and not timed, so that a result is the same on every machine. Its unit is about a
nanosecond of one core. Each job has its usual allowance, and a user's `effort` multiplies that.
"""

import math
from dataclasses import dataclass
from numbers import Real
from time import monotonic
from typing import Self

from fcakg.errors import InputError, LimitError

SECOND = 10**9
#: Far more than anyone waits for, and small enough for a kernel's 64-bit counter.
_MOST_WORK = 10**18

#: The work that each job may do at `effort=1`, in seconds.
ALLOWANCES: dict[str, float] = {
    "analogies": 20,
    "attributes": 20,
    "axioms": 30,
    "classifier": 10,
    "clustering": 0.8,
    "completion": 10,
    "implications": 30,
    "lattice": 30,
    "learning": 8,
    "mmsc": 10,
    "paths": 1,
    "proportions": 0.4,
    "subgroups": 10,
}


def checked_effort(effort: object) -> float:
    """The option `effort`, which is a positive number."""
    if isinstance(effort, bool) or not isinstance(effort, Real) or not float(effort) > 0:
        raise InputError(f"`effort` must be a number above 0, not {effort!r}")
    return float(effort)


@dataclass
class Meter:
    """What a job may spend, and has spent.

    >>> meter = Meter.of("lattice", effort=2)
    >>> half = meter.part(0.5)
    >>> half.spend(31 * SECOND)
    >>> half.is_over, meter.is_over, meter.left // SECOND
    (True, False, 29)
    """

    allowance: int
    #: The clock is only a backstop, for a user who sets a time limit.
    deadline: float = math.inf
    whole: "Meter | None" = None
    spent: int = 0
    #: Whether the clock, not the count, ended the work.
    timed_out: bool = False

    @classmethod
    def of(cls, job: str, effort: float = 1, time_limit: float = math.inf) -> Self:
        """The meter of one of the `ALLOWANCES`."""
        work = ALLOWANCES[job] * SECOND * checked_effort(effort)
        return cls(int(min(work, _MOST_WORK)), monotonic() + time_limit)

    def part(self, share: float) -> "Meter":
        """The meter of one step: a share of this allowance, if so much is left. Both count it."""
        return Meter(min(self.left, int(share * self.allowance)), self.deadline, self)

    @property
    def left(self) -> int:
        return max(0, self.allowance - self.spent)

    @property
    def is_late(self) -> bool:
        if self.whole is not None:
            self.timed_out |= self.whole.is_late
        self.timed_out |= monotonic() > self.deadline
        return self.timed_out

    @property
    def is_over(self) -> bool:
        return self.spent > self.allowance or self.is_late

    def spend(self, work: float) -> None:
        """Count work, for a search that keeps what it has found once it `is_over`."""
        self.spent += int(work)
        if self.whole is not None:
            self.whole.spend(work)

    def charge(self, work: float, what: str, way_out: str = "") -> None:
        """Count work, and refuse to go past the allowance."""
        self.spend(work)
        if self.is_over:
            raise self.refusal(what, way_out)

    def refusal(self, what: str, way_out: str = "") -> LimitError:
        """The error for a job that needs more.

        >>> print(Meter.of("lattice").refusal("the lattice", "raise `min_size`"))
        the lattice needs more work than is allowed; raise `min_size`, or raise `effort`
        """
        need, option = ("time", "time_limit") if self.timed_out else ("work", "effort")
        ways = ", or ".join(filter(None, [way_out, f"raise `{option}`"]))
        return LimitError(f"{what} needs more {need} than is allowed; {ways}")
