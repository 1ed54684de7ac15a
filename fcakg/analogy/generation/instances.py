"""Analogies between entities that share a value, through one role or through two."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakg.analogy.facts import FactTable, Statement
from fcakg.analogy.generation.contrasts import Contrasts
from fcakg.analogy.generation.diversity import Theme, varied
from fcakg.analogy.generation.explanation import Analogy, Explainer, restriction
from fcakg.analogy.generation.frames import DISTANT, SIBLING, Frame, Frames
from fcakg.analogy.hierarchy.metrics import NONE
from fcakg.core.bits import Ids, Mask
from fcakg.graph.adjacency import paired, sorted_set, within

#: How many of a value's holders are paired with each other, and how many values are tried for
#: each pair that is kept. Both keep the work linear in the graph.
_HOLDERS = 10
_VALUES_OF_A_PAIR = 2

#: What remains of a score when the analogy is less worth reading, and why.
_LITERAL_VALUE = 0.6
_MUTUAL_ROLE = 0.5
_POSSESSIVE_ROLE = 0.45
_OWN_CLASS_AS_VALUE = 0.3
_DIRECTLY_LINKED = 0.4
_NAMESAKES = 0.6
_NAMELESS = 0.2
_SAME_MAIN_CLASS = 0.7
_ROLE_ON_BOTH_SIDES = 0.6
_NO_COMMON_CLASS = 0.7
_NO_COMMON_ROLE_OR_CLASS = 0.25
#: For each earlier analogy between the same two classes.
_CONTRAST_FATIGUE = 0.5


class _Pairs(NamedTuple):
    """Two statements with one value, as rows of the facts, and a first score."""

    left: Ids
    right: Ids
    scores: NDArray[np.float64]


class InstanceAnalogies:
    """The analogies among some entities, best first. At most `limit` pairs are considered."""

    def __init__(
        self,
        facts: FactTable,
        frames: Frames,
        eligible: Mask,
        limit: int,
        contrasts: Contrasts | None,
    ) -> None:
        self._facts, self._frames, self._graph = facts, frames, facts.graph
        self._contrasts = contrasts
        self._main = _main_classes(facts)
        self._pairs = self._best_pairs(self._holders(eligible, limit), limit)

    def __len__(self) -> int:
        """The pairs that share a value, whether or not they have a frame."""
        return len(self._pairs.scores)

    def explained(self, explainer: Explainer, kinds: frozenset[str]) -> Iterator[Analogy]:
        facts, graph = self._facts, self._graph
        left, right, scores = self._pairs
        first, second = facts.subject[left], facts.subject[right]
        themes = [
            Theme([first, second], 1.0),
            Theme([facts.value[left]], 1.0),
            Theme([facts.role[left], facts.role[right]], 0.06),
            Theme([self._main[first], self._main[second]], 0.03),
            Theme([np.minimum(1, abs(facts.role[left] - facts.role[right]))], 0.03),
        ]

        contrasts, told = Counter[frozenset[int]](), set[tuple[frozenset[int], int]]()

        def check(index: int) -> float:
            frame = self._frame(first[index], second[index])
            if frame is None or frame.kind not in kinds:
                return 0
            sides = [graph.classes[side] for side in frame[1:4] if side != NONE]
            restated = graph.term(facts.value[left[index]]) in sides
            if facts.is_a and (restated or (frame.contrast, facts.value[left[index]]) in told):
                return 0
            worth = frame.worth * (_OWN_CLASS_AS_VALUE if restated else 1)
            if frame.common == NONE and not facts.is_a:
                same_role = facts.role[left[index]] == facts.role[right[index]]
                worth *= _NO_COMMON_CLASS if same_role else _NO_COMMON_ROLE_OR_CLASS
            return worth / (1 + _CONTRAST_FATIGUE * contrasts[frame.contrast])

        for index, score in varied(scores, themes, check):
            pair = int(first[index]), int(second[index])
            value = graph.term(facts.value[left[index]])
            one, other = (
                restriction(Statement(graph.roles[facts.role[row]], value))
                for row in (left[index], right[index])
            )
            frame = self._frame(*pair)
            assert frame is not None
            contrasts[frame.contrast] += 1
            told.add((frame.contrast, facts.value[left[index]]))
            yield explainer.of_instances(pair, (one, other), frame, score)

    def _frame(self, first: int, second: int) -> Frame | None:
        """In an is-a graph, what lies above a term's class need not lie above the term."""
        frame, contrasts = self._frames.of(first, second), self._contrasts
        if not (contrasts and frame) or self._frames.strict:
            return frame
        if frame.kind == SIBLING:
            common = contrasts.terms(np.array([frame.common] * 2))
            if contrasts.firm(np.array([first, second]), common).all():
                return frame
        one, other = (int(self._facts.types[term][0]) for term in (first, second))
        return Frame(DISTANT, one, other, NONE, frame.worth)

    def _holders(self, eligible: Mask, limit: int) -> Ids:
        """For the best values, rows of well-known holders that differ in role or class."""
        facts = self._facts
        rows = np.flatnonzero(eligible[facts.subject])
        rows = rows[np.bincount(facts.value[rows])[facts.value[rows]] > 1]
        merit = facts.bits * (1 + facts.fame[facts.subject])
        best = np.zeros(self._graph.node_count)
        np.maximum.at(best, facts.value[rows], merit[rows])
        wanted = np.zeros(len(best), bool)
        wanted[np.argsort(-best * (1 + facts.fame), kind="stable")[: _VALUES_OF_A_PAIR * limit]] = 1
        rows = rows[wanted[facts.value[rows]]]

        groups = [self._main[facts.subject[rows]], facts.role[rows], facts.value[rows]]
        order = np.lexsort([-merit[rows], *groups])
        rows, turn = rows[order], _ranks(*(group[order] for group in groups))
        rows = rows[np.lexsort([-merit[rows], turn, facts.value[rows]])]
        return np.asarray(rows[_ranks(facts.value[rows]) < _HOLDERS])

    def _best_pairs(self, rows: Ids, limit: int) -> _Pairs:
        """Each pair of entities once, with its best link and the weight of all its links."""
        facts = self._facts
        near = [(rows[:-gap], rows[gap:]) for gap in range(1, _HOLDERS)]
        left, right = (np.concatenate(side) for side in zip(*near, strict=True))
        fits = facts.value[left] == facts.value[right]
        fits &= facts.subject[left] != facts.subject[right]
        left, right = left[fits], right[fits]
        if self._contrasts:
            fits = self._contrasts.telling(
                facts.subject[left], facts.subject[right], facts.value[left]
            )
            left, right = left[fits], right[fits]
        swap = facts.subject[left] > facts.subject[right]
        left, right = np.where(swap, right, left), np.where(swap, left, right)

        weights = self._link_weights(left, right)
        first, second = facts.subject[left], facts.subject[right]
        order = np.lexsort([-weights, paired(first, second)])
        ranks = _ranks(first[order], second[order])
        # Later links add ever less, since they tend to follow from the first.
        totals = np.bincount((ranks == 0).cumsum() - 1, weights[order] * 0.25 ** ranks.clip(0, 30))
        best = order[ranks == 0]
        first, second = first[best], second[best]
        scores = totals * (0.4 + 0.6 * np.minimum(facts.fame[first], facts.fame[second]))
        scores[self._main[first] == self._main[second]] *= _SAME_MAIN_CLASS
        kept = np.argsort(-scores, kind="stable")[:limit]
        left, right = left[best[kept]], right[best[kept]]
        return _Pairs(left, right, scores[kept] * self._freshness(left, right))

    def _link_weights(self, left: Ids, right: Ids) -> NDArray[np.float64]:
        """How specific the shared value is. Two roles count as far as they share their values."""
        facts = self._facts
        value, one, other = facts.value[left], facts.role[left], facts.role[right]
        weights = np.minimum(facts.bits[left], facts.bits[right]) * (
            0.85 + 0.15 * facts.fame[value]
        )
        weights *= np.minimum(facts.spread[one], facts.spread[other]) ** 0.2
        weights[value >= len(self._graph.entities)] *= _LITERAL_VALUE
        weights[facts.mutual[one] | facts.mutual[other]] *= _MUTUAL_ROLE
        crossing = one != other
        # "Has capital X" is no counterpart of "was born in X": its values have one holder each.
        owning = (facts.spread > 0.75) & (np.diff(self._graph.forward.offsets) > 20)
        weights[crossing & (owning[one] | owning[other])] *= _POSSESSIVE_ROLE
        weights[crossing] *= 0.5 + 0.5 * _affinity(
            one[crossing], other[crossing], value[crossing], facts
        )
        return np.asarray(weights)

    def _freshness(self, left: Ids, right: Ids) -> NDArray[np.float64]:
        """Low where the likeness is obvious or cannot be read."""
        facts, graph = self._facts, self._graph
        first, second = facts.subject[left], facts.subject[right]
        one, other = facts.role[left], facts.role[right]
        nodes, ends = np.unique([first, second, facts.value[left]], return_inverse=True)
        terms = [graph.term(node) for node in nodes.tolist()]
        named = np.array([facts.is_readable(term) for term in terms], bool)
        named_roles = np.array([facts.is_readable(term) for term in graph.roles], bool)
        words = [set(re.findall(r"[^\W_]{4,}", facts.label(term).lower())) for term in terms]
        echoes = [
            words[a] & words[b] or words[v] & (words[a] | words[b]) for a, b, v in ends.T.tolist()
        ]

        links = np.sort(paired(facts.subject, facts.value))
        uses = paired(facts.role, facts.subject)
        linked = within(paired(first, second), links) | within(paired(second, first), links)
        swappable = within(paired(one, second), uses) | within(paired(other, first), uses)
        flaws = [
            (_DIRECTLY_LINKED, linked),
            (_NAMESAKES, np.array([bool(echo) for echo in echoes], bool)),
            (_NAMELESS, ~(named[ends].all(axis=0) & named_roles[one] & named_roles[other])),
            (_ROLE_ON_BOTH_SIDES, (one != other) & swappable),
        ]
        return np.asarray(np.prod([np.where(has, factor, 1) for factor, has in flaws], axis=0))


def _main_classes(facts: FactTable) -> Ids:
    """For each entity, the stated class with the most stated instances; 0 if it has none."""
    types = facts.types
    sizes = np.bincount(types.targets)
    main = np.zeros(len(types), np.int64)
    np.maximum.at(main, types.sources, paired(sizes[types.targets], types.targets))
    return main.astype(np.int32)


def _affinity(one: Ids, other: Ids, value: Ids, facts: FactTable) -> NDArray[np.float64]:
    """For links through two roles, from 0 to 1: how many of the roles' values are such links."""
    roles = len(facts.graph.roles)
    pairs, position = np.unique(
        np.minimum(one, other) * roles + np.maximum(one, other), return_inverse=True
    )
    shared = np.bincount(sorted_set(paired(position, value)) >> 32)
    ranges = np.bincount(sorted_set(paired(facts.role, facts.value)) >> 32)
    cosine = shared / np.sqrt(ranges[pairs // roles] * ranges[pairs % roles])
    return np.asarray(np.sqrt(cosine)[position])


def _ranks(*keys: Ids) -> Ids:
    """The position of each row within its run of equal keys."""
    positions = np.arange(len(keys[0]))
    starts = np.any([np.diff(key, prepend=-1) != 0 for key in keys], axis=0)
    return positions - np.maximum.accumulate(np.where(starts, positions, 0))
