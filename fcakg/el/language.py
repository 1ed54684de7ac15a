"""Which expressions may be used to describe the entities of a graph."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from fcakg.el import build
from fcakg.el.tree import MAX_DEPTH, Role, Tree
from fcakg.errors import LimitError, whole_number
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.index import Index
from fcakg.graph.literals import DATE, NUMBER

#: Thresholds on a role: the most, and what `ranges=True` takes.
MAX_RANGES, USUAL_RANGES = 100, 3


@dataclass(frozen=True)
class Language:
    """ℰℒ⊥ up to a role depth, over some roles, with values and thresholds if asked for."""

    depth: int
    roles: tuple[Role, ...]
    values: bool = False
    #: For each role that leads to numbers or dates, the literals that split them, ascending.
    thresholds: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        graph: Index,
        depth: int,
        roles: Iterable[str] | str | None = None,
        values: bool = False,
        inverse: bool = False,
        ranges: bool | int = False,
    ) -> Self:
        """From the options that users give."""
        if isinstance(ranges, bool | np.bool_):
            ranges = USUAL_RANGES if ranges else 0
        depth, ranges = whole_number("depth", depth), whole_number("ranges", ranges)
        for name, given, limit in [("depth", depth, MAX_DEPTH), ("ranges", ranges, MAX_RANGES)]:
            if given > limit:
                raise LimitError(f"`{name}` is limited to {limit}, and {given} was asked for")
        ids = np.arange(len(graph.roles)) if roles is None else graph.names.ids(roles, "role")
        chosen = {index: graph.roles[index] for index in sorted_set(ids).tolist()}
        directions = (False, True) if inverse else (False,)
        splits = {iri: _thresholds(graph, index, ranges) for index, iri in chosen.items() if ranges}
        return cls(
            depth,
            tuple(Role(iri, backwards) for backwards in directions for iri in chosen.values()),
            bool(values),
            {iri: terms for iri, terms in splits.items() if terms},
        )

    @property
    def inverse(self) -> bool:
        return any(role.inverse for role in self.roles)

    def bounds(self, role: Role) -> list[Tree]:
        """Both sides of each threshold of a role."""
        terms = () if role.inverse else self.thresholds.get(role.iri, ())
        return [build.bound(side, term) for term in terms for side in (">=", "<")]


def _thresholds(graph: Index, role: int, count: int) -> tuple[str, ...]:
    """Up to `count` of a role's numbers, or else dates, that split them into even parts."""
    _, targets = graph.edges(role)
    literals = targets[targets >= len(graph.entities)] - len(graph.entities)
    scales, places = graph.magnitudes
    literals = literals[np.isfinite(places[literals])]
    literals = max((literals[scales[literals] == scale] for scale in (NUMBER, DATE)), key=len)
    distinct, first, tally = np.unique(places[literals], return_index=True, return_counts=True)
    cuts = np.arange(1, len(distinct))
    if len(cuts) > count:
        below = np.cumsum(tally)[:-1]
        wanted = np.arange(1, count + 1) * len(literals) / (count + 1)
        cuts = sorted_set(cuts[np.abs(below - wanted[:, None]).argmin(axis=1)])
    return tuple(graph.literals.take(literals[first[cuts]]))
