"""The options of learning."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from math import isfinite
from numbers import Real
from typing import Any, Self

from fcakg.errors import InputError, unknown, whole_number

#: A wider beam or more paths would make one step outlast a time limit, and fill the memory.
_MOST_EFFORT = 100


@dataclass(frozen=True)
class Options:
    """The language of hypotheses, and the limits of the search. `learn` explains each."""

    depth: int | None = None
    roles: Iterable[str] | str | None = None
    unions: bool = True
    values: bool = True
    ranges: bool = True
    inverse: bool = False
    negation: bool = False
    only: bool = False
    counts: bool = False
    simplicity: float = 1.0
    effort: float = 1.0
    time_limit: float = 60.0
    runners_up: int = 4

    @classmethod
    def of(cls, el: bool = False, **given: Any) -> Self:
        known = [part.name for part in fields(cls)]
        for name in given.keys() - set(known):
            raise unknown("option", name, ["el", *known])
        if el:
            for name in ("unions", "negation", "only", "counts"):
                if given.get(name):
                    raise InputError(f"ℰℒ has no {name!r}; leave out one of the two options")
            given = {"unions": False, "values": False, "ranges": False} | given
        if isinstance(roles := given.get("roles"), Iterable) and not isinstance(roles, str):
            given["roles"] = tuple(roles)
        return cls(**given)

    def __post_init__(self) -> None:
        whole_number("runners_up", self.runners_up)
        for name in ("simplicity", "effort", "time_limit"):
            value = getattr(self, name)
            finite = isinstance(value, Real) and (isfinite(value) or name == "time_limit")
            if not finite or not (value > 0 or (value == 0 and name == "simplicity")):
                least = "0 or more" if name == "simplicity" else "above 0"
                raise InputError(f"{name} must be a number, {least}, not {value!r}")

    @property
    def scale(self) -> float:
        """What the usual allowances of work are multiplied by."""
        return min(self.effort, _MOST_EFFORT)

    @property
    def monotone(self) -> bool:
        """Whether more statements about an entity can only make it match."""
        return not (self.negation or self.only or self.counts)
