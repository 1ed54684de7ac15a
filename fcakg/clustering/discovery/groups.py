"""First the main kinds of thing, and then the groups in them that explain most."""

from collections.abc import Callable, Iterator

import numpy as np

from fcakg.clustering.discovery.facts import End, PathFacts
from fcakg.clustering.search import Draft, Search
from fcakg.core.bits import Mask
from fcakg.el.tree import Tree
from fcakg.fca.selection import MOST_OF_ALL, Numbers, best

#: The appeal of a class as a kind, and of "has this role".
_BY_CLASS, _BY_ROLE = 1.0, 1.0
#: The most of a kind that may be in the kinds before it, and the share of the lines for kinds.
_SHARED, _KIND_LINES = 0.3, 0.45
#: The most that a group may overlap another or its kind, and the least that it explains beside
#: the first.
_MOST_OVERLAP, _MOST_OF_KIND, _LEAST_GROUP = 0.65, 0.85, 0.1
#: What is left of a group's appeal for each earlier one with the same roles, or the same value.
_SAME_ROLE, _SAME_VALUE = 1.0, 0.4
#: Unlike a summary, a group is worth a line for the value that defines it too.
_CREDIT = 0.4, 0.75
_TYPED_KIND = 0.85
_MAIN_KIND = 0.15
_CANDIDATES, _MAIN, _NESTED = 1200, 0.7, 0.85


class Grouping:
    """`accept` sees each tree, and whether it is a kind, before it is taken, and may refuse it."""

    def __init__(self, facts: PathFacts, least: int, accept: Callable[[Tree, bool], bool]) -> None:
        self.facts, self.accept = facts, accept
        self.is_class = facts.lengths == 0
        self.is_filled = (facts.lengths == 1) & (facts.ends == End.ANYTHING)
        self.search = Search(facts, least, np.flatnonzero(self.is_class), _CREDIT)
        self.is_proper = facts.worth == 1
        self.everything = np.ones(len(facts.cells), bool)
        #: The rows that are in a kind, and the facts that are only told within a class.
        self.covered, self.held = ~self.everything, np.zeros(len(facts.appeal), bool)
        self.told: list[int] = []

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
        while room and (found := self._next(least * (self.covered.mean() > _MAIN), room)):
            room, least = room - 1, least or _MAIN_KIND * found[1]
            main.append(found[0])
            yield search.tree(found[0]), True
        search.selector.take(self.everything, _MOST_OF_KIND)
        for kind in main:
            self._open(kind)
        sizes = search.supports(self.everything)
        useful = (self.is_class | ~self.held) & (sizes < _MOST_OVERLAP * len(facts.cells))
        search.singles(best(sizes * facts.appeal**2 * useful, _CANDIDATES), price=0.999)
        while found := self._next(_LEAST_GROUP * first, room):
            draft, score = found
            yield search.tree(draft), draft.is_kind
            if draft.is_kind:
                room -= 1
                self._open(draft)
            else:
                first = first or score
                self._refine(draft)

    def _next(self, least: float, room: int) -> tuple[Draft, float] | None:
        search, appeal = self.search, self.search.selector.appeal.copy()
        for at, score in search.ranked(self._freshness()):
            draft, members = search.drafts[at], search.selector.members[at]
            if score < least:
                search.selector.appeal[: len(appeal)] = appeal
                break
            if draft.is_kind and not (room and self._is_kind(draft, members)):
                continue
            if self.accept(search.tree(draft), draft.is_kind):
                search.selector.take(members, _MOST_OF_KIND if draft.is_kind else _MOST_OVERLAP)
                self.covered |= members & draft.is_kind
                self.told += [] if draft.is_kind else list(draft.facts[:1])
                return draft, score
        return None

    def _freshness(self) -> Numbers:
        """For each fact, what is left of its appeal after the groups so far."""
        facts, fresh = self.facts, np.ones(len(self.facts.appeal))
        for told in self.told:
            fresh[facts.families == facts.families[told]] *= _SAME_ROLE
            fresh[(facts.values == facts.values[told]) & (facts.values >= 0)] *= _SAME_VALUE
        return fresh

    def _is_kind(self, draft: Draft, members: Mask) -> bool:
        """Whether some entities are apart from the kinds so far, and have a class or other roles
        than the rest: a field that is filled makes no kind."""
        if (members & self.covered).sum() > _SHARED * members.sum():
            return False
        if self.is_class[draft.facts[0]]:
            return True
        typed = self.search.supports(members)[self.is_class & self.is_proper].max(initial=0)
        if members.mean() > MOST_OF_ALL or typed > _TYPED_KIND * members.sum():
            return False
        inside, outside = (
            self.search.supports(rows)[self.is_filled] / rows.sum() for rows in (members, ~members)
        )
        return bool(np.minimum(inside, outside).sum() < 0.6 * inside.sum())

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
