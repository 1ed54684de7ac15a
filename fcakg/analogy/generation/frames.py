"""The two classes across which an analogy runs, and the class that holds both."""

from collections import defaultdict
from functools import cache
from math import log2
from typing import NamedTuple

import numpy as np

from fcakg.analogy.facts import FactTable
from fcakg.analogy.hierarchy.metrics import NONE, Filters, instance_counts, metrics, steps_up
from fcakg.core.budget import Meter
from fcakg.graph.adjacency import within

KINDS = ("sibling", "parent-child", "distant", "same-class")
SIBLING, PARENT_CHILD, DISTANT, SAME_CLASS = KINDS

#: What remains of a score for each kind, and for each of the paper's filters that a class fails.
_WORTH = {SIBLING: 1.0, PARENT_CHILD: 0.7, DISTANT: 1.0, SAME_CLASS: 0.4}
_FAILED_FILTER = 0.97
#: Classes that share instances, as 3D films and feature films do, are a poor contrast.
_OVERLAP_COST = 3
#: Siblings this far above an entity's own classes no longer say what it is.
_MOST_STEPS = 2
#: Classes more steps apart count as unrelated, so that the depth of a hierarchy costs nothing.
_HORIZON = 40
#: The work of finding one ancestor. All are kept, so the meter bounds memory too.
_ANCESTOR = 2_000
#: A class with more instances than this, and than this share of all, says next to nothing.
_VAGUE_COUNT, _VAGUE_SHARE = 2_000, 0.03


class Frame(NamedTuple):
    """Class ids. `common` is NONE if no class holds both sides."""

    kind: str
    first: int
    second: int
    common: int
    worth: float

    @property
    def contrast(self) -> frozenset[int]:
        """The two classes, in either order."""
        return frozenset((self.first, self.second))


class Frames:
    """Finds frames. With filters, only subclass pairs that pass them are used."""

    def __init__(self, facts: FactTable, filters: Filters | None, meter: Meter) -> None:
        self.graph, self.strict = facts.graph, filters is not None
        self._types, table = facts.types, metrics(self.graph)
        self._noisy, self._meter = facts.is_a, meter
        self.counts = instance_counts(self.graph)
        self.table = table if filters is None else table.passing(filters)
        self.pairs = columns = self.table._pairs
        failed = sum((~passes for passes in columns.tests(filters or Filters()).values()), 0)
        #: For each row of the table.
        self.worth = _FAILED_FILTER ** (failed + np.zeros(len(self.table)))
        self._by_child = np.argsort(columns.child, kind="stable")
        self._children = columns.child[self._by_child]
        self._readable = cache(lambda index: facts.is_readable(self.graph.classes[index]))
        self._parents = cache(self._admitted_parents)
        self.above = cache(self._ancestors)
        self._between = cache(self._best)
        self._overlap = cache(self._stated_overlap)

    def of(self, first: int, second: int) -> Frame | None:
        """The best frame for two entities."""
        types = self._types
        return self._between(tuple(types[first].tolist()), tuple(types[second].tolist()))

    def nearest(self, first: tuple[int, ...], second: tuple[int, ...]) -> int:
        """The smallest class that is, or is above, one class of each group."""
        shared = self.above(first).keys() & self.above(second).keys()
        steps = self.above(first)
        return min(
            shared, key=lambda c: (not self._readable(c), self.counts[c], steps[c], c), default=NONE
        )

    def _ancestors(self, classes: tuple[int, ...]) -> dict[int, int]:
        found = steps_up(self.graph, classes, _HORIZON)
        self._meter.charge(
            _ANCESTOR * len(found), "finding more analogies", "narrow it by `within`"
        )
        return found

    def _admitted_parents(self, child: int) -> list[tuple[int, float]]:
        start, end = self._children.searchsorted(np.array([child, child + 1], np.int32))
        rows = self._by_child[start:end]
        parents = self.pairs.parent[rows].tolist()
        return list(zip(parents, self.worth[rows].tolist(), strict=True))

    def _best(self, first: tuple[int, ...], second: tuple[int, ...]) -> Frame | None:
        left, right = self._branches(first, second), self._branches(second, first)
        frames = []
        for parent in sorted(left.keys() | right.keys()):
            one, other = max(left[parent], default=None), max(right[parent], default=None)
            if one and other:
                frames.append(Frame(SIBLING, one[1], other[1], parent, one[0] * other[0]))
            elif one and parent in second:
                frames.append(Frame(PARENT_CHILD, one[1], parent, parent, one[0] ** 2))
            elif other and parent in first:
                frames.append(Frame(PARENT_CHILD, parent, other[1], parent, other[0] ** 2))
        frames = [self._weighed(frame) for frame in frames]
        if not frames and not self.strict and first and second:
            frames = [self._weighed(self._unrelated(first, second))]
        if not frames:
            return None
        best = max(frames, key=lambda frame: frame.worth)
        # Entities with a stated class in common differ less than their frame suggests.
        alike = best.kind == SIBLING and not set(first).isdisjoint(second)
        worth = best.worth * (0.8 if alike else 1)
        if best.kind in (SIBLING, DISTANT) and not self._noisy:
            worth /= 1 + _OVERLAP_COST * self._overlap(best.contrast)
        return best._replace(worth=worth)

    def _branches(
        self, own: tuple[int, ...], other: tuple[int, ...]
    ) -> dict[int, list[tuple[float, int]]]:
        """For each class of both sides, its direct subclasses that only this side is in."""
        theirs, farthest = self.above(other), 0 if self._noisy else _MOST_STEPS
        found = defaultdict(list)
        typical = self.above((max(own, key=self._familiarity),)) if own else {}
        for child, steps in self.above(own).items():
            if child not in theirs and (self.strict or steps <= farthest):
                closeness = 0.92 ** (steps + 2 * (child not in typical))
                for parent, worth in self._parents(child):
                    if parent in theirs and (self.strict or not steps or not self._vague(parent)):
                        found[parent].append((worth * closeness, child))
        return found

    def _unrelated(self, first: tuple[int, ...], second: tuple[int, ...]) -> Frame:
        """The frame of entities whose classes are neither siblings nor parent and child."""
        own = [c for c in first if c not in self.above(second)]
        theirs = [c for c in second if c not in self.above(first)]
        common, worth = self.nearest(first, second), _FAILED_FILTER**8
        if not (own and theirs):
            return Frame(SAME_CLASS, common, common, common, worth)
        one, other = (max(side, key=self._familiarity) for side in (own, theirs))
        common = self.nearest((one,), (other,))
        telling = not (self._noisy or self._vague(common))
        return Frame(DISTANT, one, other, common if telling else NONE, worth)

    def _vague(self, class_id: int) -> bool:
        return bool(
            self.counts[class_id] > max(_VAGUE_COUNT, _VAGUE_SHARE * len(self.graph.entities))
        )

    def _familiarity(self, class_id: int) -> tuple[bool, int]:
        return self._readable(class_id), len(self.graph.stated_instances[class_id])

    def _stated_overlap(self, contrast: frozenset[int]) -> float:
        """The share of the smaller class's stated instances that the other has too."""
        fewer, more = sorted((self.graph.stated_instances[c] for c in contrast), key=len)
        return float(within(fewer, more).sum() / (1 + len(fewer)))

    def _weighed(self, frame: Frame) -> Frame:
        """A frame counts for more the narrower its common class is, and if all have names."""
        everyone = len(self.graph.entities)
        held = everyone if frame.common == NONE else self.counts[frame.common]
        worth = frame.worth * _WORTH[frame.kind] * min(1, 0.8 + log2(everyone / held) / 25)
        named = all(self._readable(c) for c in frame[1:4] if c != NONE)
        return frame._replace(worth=worth if named else worth / 4)
