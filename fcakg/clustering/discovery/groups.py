"""First the main kinds of thing, and then the groups in them that explain most."""

from collections.abc import Callable, Iterator

import numpy as np

from fcakg.clustering.discovery.facts import End, PathFacts
from fcakg.clustering.portrait import evidence
from fcakg.clustering.search import Draft, Search
from fcakg.core.bits import Ids, Mask
from fcakg.el.tree import Tree
from fcakg.fca.selection import MOST_OF_ALL, MOST_OVERLAP, Numbers, best

#: The appeal of a class as a kind, and of "has this role".
_BY_CLASS, _BY_ROLE = 1.0, 1.0
#: The most of a kind that may be in the kinds before it, and the share of the lines for kinds.
_SHARED, _KIND_LINES = 0.3, 0.45
#: The most that a group may overlap another or its kind, and the least that it explains beside
#: the first.
_MOST_OVERLAP, _MOST_OF_KIND, _LEAST_GROUP = 0.65, 0.85, 0.05
#: What is left of a group's appeal for each earlier one with the same roles, or the same value.
_SAME_ROLE, _SAME_VALUE = 0.75, 0.4
_TYPED_KIND, _SMALLEST_KIND, _ALIKE = 0.9, 5, 0.55
_SIBLING, _COVERED = 0.7, 0.15
_LARGE, _SURE = 0.07, 2
_ACROSS = 0.4
_MAIN_KIND = 0.15
_CANDIDATES, _MAIN, _NESTED = 1200, 0.7, 0.85


class Grouping:
    """`accept` sees each tree, and whether it is a kind, before it is taken, and may refuse it."""

    def __init__(self, facts: PathFacts, least: int, accept: Callable[[Tree, bool], bool]) -> None:
        self.facts, self.accept = facts, accept
        self.is_class = facts.lengths == 0
        self.is_filled = (facts.lengths == 1) & (facts.ends == End.ANYTHING)
        self.search = Search(facts, least, np.flatnonzero(self.is_class))
        self.everything = np.ones(len(facts.cells), bool)
        #: The rows that are in a kind, and the facts that are only told within a class.
        self.covered, self.held = ~self.everything, np.zeros(len(facts.appeal), bool)
        self.floors: dict[int, float] = {}
        self.grouped = ~self.everything
        self.fresh = np.ones(len(facts.appeal))

    def clusters(self, lines: int) -> Iterator[tuple[Tree, bool]]:
        """Each tree that explains most of what is left, and whether it is a kind.

        Kinds are nearly disjoint classes or, where entities have none, the holders of a role.
        """
        facts, search = self.facts, self.search
        heads = np.flatnonzero(self.is_class | self.is_filled)
        appeal = np.where(self.is_class, _BY_CLASS, _BY_ROLE) * facts.appeal**0.1
        kinds = [Draft((fact,), appeal[fact], is_kind=True) for fact in heads.tolist()]
        search.offer(kinds, search.columns[heads])
        room, first = max(1, round(_KIND_LINES * lines)), 0.0
        # The main kinds come first, so that no fact is offered apart from its class.
        main, least = [], 0.0
        while room and (
            found := self._next(least * (self.covered.sum() > _MAIN * len(self.covered)), room)
        ):
            room, least = room - 1, least or _MAIN_KIND * found[1]
            main.append(found[0])
            yield search.tree(found[0]), True
        search.selector.take(self.everything, _MOST_OF_KIND)
        for kind in main:
            self._open(kind)
        sizes = search.supports(self.everything)
        useful = (self.is_class | ~self.held) & (sizes < _MOST_OVERLAP * len(facts.cells))
        search.singles(
            best(sizes * facts.appeal**2 * useful, _CANDIDATES),
            price=_ACROSS if facts.is_designed and self.held.any() else 0.999,
        )
        while found := self._next(_LEAST_GROUP * first, room):
            draft, score = found
            yield search.tree(draft), draft.is_kind
            if draft.is_kind:
                room -= 1
                self._open(draft)
            else:
                first = first or score
                self._wear(draft)
                self._refine(draft)

    def _next(self, least: float, room: int) -> tuple[Draft, float] | None:
        search, appeal = self.search, self.search.selector.appeal.copy()
        for at, score in search.ranked(self._adjusted):
            draft, members = search.drafts[at], search.selector.members[at]
            if score < least:
                search.selector.appeal[: len(appeal)] = appeal
                break
            if draft.is_kind and not (room and self._is_kind(draft, members)):
                continue
            if not draft.is_kind and not self._is_real(draft, members):
                continue
            if self.accept(search.tree(draft), draft.is_kind):
                if not draft.is_kind:
                    if self.facts.is_designed and not self.facts.climbs[draft.facts[0]]:
                        self._spare_siblings(draft, members)
                    self.grouped |= members
                search.selector.take(members, _MOST_OF_KIND if draft.is_kind else _MOST_OVERLAP)
                self.covered |= members & draft.is_kind
                return draft, score
        return None

    def _adjusted(self, scores: Numbers) -> Numbers:
        """The scores of the selector, given what has been told so far."""
        search = self.search
        for at, floor in self.floors.items():
            scores[at] = max(scores[at], floor) * (scores[at] > 0)
        scores *= [1 if draft.is_kind else self.fresh[draft.facts[0]] for draft in search.drafts]
        for at in best(scores, 100).tolist():
            if not search.drafts[at].is_kind:
                scores[at] *= 1 - _COVERED * self.grouped[search.selector.members[at]].mean()
        return scores

    def _spare_siblings(self, group: Draft, members: Mask) -> None:
        """Once paintings and sculptures are told, prints are implied, but still worth a line."""
        search, choices = self.search, self.facts.choices
        scores, choice = search.selector.scores(), choices[group.facts[0]]
        for at in best(scores, 30).tolist():
            other = search.drafts[at]
            is_sibling = choices[other.facts[0]] == choice >= 0 and other.within == group.within
            if is_sibling and members[search.selector.members[at]].mean() < 0.1:
                self.floors.setdefault(at, _SIBLING * scores[at])

    def _wear(self, group: Draft) -> None:
        """After a group, its value appeals less, and so do the other values of a mere column."""
        facts, fact = self.facts, group.facts[0]
        if facts.ends[fact] == End.VALUE:
            self.fresh[facts.values == facts.values[fact]] *= _SAME_VALUE
        if facts.ends[fact] == End.BOUND:
            self.fresh[facts.ends == End.BOUND] *= _SAME_ROLE
        siblings = facts.families == facts.families[fact]
        if facts.is_single[fact] and facts.lengths[fact]:
            self.fresh[siblings] *= _SAME_ROLE

    def _is_kind(self, draft: Draft, members: Mask) -> bool:
        """Whether some entities are apart from the kinds so far, and have other roles than the
        rest: a field that is filled makes no kind, nor does a class in a table's column."""
        size, supports = members.sum(), self.search.supports(members)
        if (members & self.covered).sum() > _SHARED * size or size < min(
            _SMALLEST_KIND, len(members) / 20
        ):
            return False
        if self.is_class[draft.facts[0]]:
            if members.mean() > _MAIN:
                return True
        elif (
            members.mean() > MOST_OF_ALL
            or size < _SMALLEST_KIND
            or self._is_typed(members, supports)
        ):
            return False
        inside = supports[self.is_filled] / size
        outside = self.search.supports(~members)[self.is_filled] / (len(members) - size)
        return bool(np.minimum(inside, outside).sum() < _ALIKE * np.maximum(inside, outside).sum())

    def _is_real(self, group: Draft, members: Mask) -> bool:
        """Whether a group is a branch or a large part, or else has more in common than chance."""
        facts, search, fact = self.facts, self.search, group.facts[0]
        among = search.members(group.within) if group.within else self.everything
        size, is_plain = members.sum(), facts.lengths[fact] <= 1 and len(group.parts) <= 2
        if facts.lengths[fact] and facts.ends[fact] in (End.ANYTHING, End.CLASS):
            # A value that holds for much the same entities says more than that there is one.
            shared = search.supports(members)
            either = size + search.supports(among) - shared
            if (
                (shared > MOST_OVERLAP * either) & (facts.values >= 0) & (facts.appeal > 0.9)
            ).any():
                return False
        if facts.climbs[fact] or (is_plain and size >= _LARGE * among.sum()):
            return True
        is_sibling = (facts.choices == facts.choices[fact]) & (facts.choices >= 0)
        others = is_sibling | (facts.families != facts.families[fact])
        others[list(group.facts)] = False
        shares, usual = search.supports(members) / size, search.supports(among) / among.sum()
        strongest = evidence(shares, usual, size)[others].max(initial=0)
        return bool(strongest > np.log(1 + np.count_nonzero(usual)) + _SURE)

    def _is_typed(self, members: Mask, supports: Ids) -> bool:
        """Whether a few classes hold nearly all of some rows, and so name them better."""
        classes = best(supports * (self.is_class & (self.facts.worth == 1)), 3)
        return bool(
            np.asarray(self.search.columns[classes].any(axis=0))[members].mean()
            > (0.65 if self.facts.is_designed else _TYPED_KIND)
        )

    def _refine(self, group: Draft) -> None:
        """Offer a group with a second fact, though not a class or a second bound."""
        facts, [first, *_] = self.facts, group.facts
        if group.within is None or group.within.is_kind:
            is_bound = (facts.ends == End.BOUND) & (facts.families == facts.families[first])
            price = _NESTED * min(1, group.appeal) ** 0.5
            self.search.refine(group, price, ~self.is_class & ~is_bound)

    def _open(self, kind: Draft) -> None:
        """Offer each fact within a class."""
        if self.is_class[kind.facts[0]]:
            search, weights = self.search, self.facts.weights
            members = search.members(kind)
            self.held |= search.supports(members) >= 0.9 * search.supports(self.everything)
            count = 100 + int(_CANDIDATES * weights[members].sum() / weights.sum())
            search.refine(kind, 1, ~self.is_class, count)
