"""The options of learning."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import isfinite
from numbers import Real
from typing import Any, Self

from fcakg.core.budget import Meter, checked_effort
from fcakg.errors import InputError, whole_number

#: A wider beam or more paths would make one step outlast a time limit, and fill the memory.
_MOST_EFFORT = 100
_CHOSEN = ("inverse", "counts", "any_role")


@dataclass(frozen=True)
class LearningOptions:
    """The language of hypotheses, and the limits of the search. `learn` explains each."""

    depth: int | None = None
    roles: Iterable[str] | str | None = None
    el: bool = False
    unions: bool = True
    values: bool = True
    ranges: bool | int = True
    #: For these three, None leaves the choice to the search.
    inverse: bool | None = None
    counts: bool | None = None
    any_role: bool | None = None
    negation: bool = False
    only: bool = False
    simplicity: float = 1.0
    effort: float = 1.0
    time_limit: float = 60.0
    runners_up: int = 4

    @classmethod
    def of(cls, el: bool = False, **options: Any) -> Self:
        """From `learn`'s options. One that is None has its default, which `el` turns off."""
        given = {name: value for name, value in options.items() if value is not None}
        if el:
            for name in ("unions", "negation", "only", "counts", "any_role"):
                if given.get(name):
                    raise InputError(f"ℰℒ has no {name}; leave out `el` or `{name}`")
            given = dict.fromkeys(["unions", "values", "ranges", *_CHOSEN], False) | given
        if isinstance(roles := given.get("roles"), Iterable) and not isinstance(roles, str):
            given["roles"] = tuple(roles)
        return cls(el=el, **given)

    def __post_init__(self) -> None:
        whole_number("runners_up", self.runners_up)
        checked_effort(self.effort)
        simplicity, seconds = self.simplicity, self.time_limit
        if not (isinstance(simplicity, Real) and isfinite(simplicity) and simplicity >= 0):
            raise InputError(f"`simplicity` must be a number, 0 or more, not {simplicity!r}")
        if not (isinstance(seconds, Real) and seconds > 0):
            raise InputError(f"`time_limit` must be a number above 0, not {seconds!r}")

    @property
    def scale(self) -> float:
        """What the usual allowances of work are multiplied by."""
        return min(self.effort, _MOST_EFFORT)

    @property
    def every_bound(self) -> bool:
        """Whether any threshold may be used, and not only so many on each role."""
        return self.ranges is True

    @property
    def monotone(self) -> bool:
        """Whether more statements about an entity can only make it match."""
        return not (self.negation or self.only or self.counts)

    def widened(self) -> Self:
        """With all that was left to the search turned on."""
        chosen: dict[str, Any] = {name: True for name in _CHOSEN if getattr(self, name) is None}
        return replace(self, **chosen)

    def meter(self, seconds: float) -> Meter:
        return Meter.of("learning", self.scale, seconds)
