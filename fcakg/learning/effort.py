"""What a search may spend: counted work, so that results repeat, and time as a backstop."""

from dataclasses import dataclass, field
from time import monotonic


@dataclass
class Effort:
    """Work is counted in array cells visited."""

    work_left: float
    seconds: float
    #: Whether the clock, not the count, ended the search.
    timed_out: bool = False
    _start: float = field(default_factory=monotonic)

    def spend(self, work: float) -> None:
        self.work_left -= work

    @property
    def late(self) -> bool:
        self.timed_out |= monotonic() - self._start > self.seconds
        return self.timed_out

    @property
    def over(self) -> bool:
        return self.work_left <= 0 or self.late
