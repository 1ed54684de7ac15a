"""What a search may spend: counted work, so that results repeat, and time as a backstop."""

from dataclasses import dataclass
from time import monotonic
from typing import Self


@dataclass
class Effort:
    """Work is counted in array cells visited."""

    work_left: float
    deadline: float
    #: Whether the clock, not the count, ended the search.
    timed_out: bool = False

    @classmethod
    def of(cls, work: float, seconds: float) -> Self:
        return cls(work, monotonic() + seconds)

    def spend(self, work: float) -> None:
        self.work_left -= work

    def seconds_left(self) -> float:
        return self.deadline - monotonic()

    def is_late(self) -> bool:
        self.timed_out |= self.seconds_left() < 0
        return self.timed_out

    def is_over(self) -> bool:
        return self.work_left <= 0 or self.is_late()
