"""First the main kinds of thing, and then the groups in them that explain most."""

from collections.abc import Callable, Iterator

import numpy as np

from fcakg.clustering.discovery.facts import End, PathFacts
from fcakg.clustering.portrait import LEAST_SALIENCE, evidence, salience
from fcakg.clustering.search import Draft, Search
from fcakg.core.bits import Mask
from fcakg.el.tree import Tree
from fcakg.fca.selection import MOST_OF_ALL, MOST_OVERLAP, Numbers, best

#: The share of the lines that kinds may take. They come first until they hold the second share of
#: the entities, and for as long as they explain the third beside the first kind.
_KIND_LINES, _MOST, _MAIN_KIND = 0.45, 0.7, 0.15
#: The fewest members of a kind, the most of it that other kinds may hold, and the most that its
#: roles may overlap those of the other entities.
_SMALLEST_KIND, _SHARED, _SAME_ROLES = 5, 0.3, 0.55
#: The most that a group may overlap another group, and its kind.
_MOST_OVERLAP, _MOST_OF_KIND = 0.65, 0.85
#: The least that a group explains beside the first. With less than the second share of its kind,
#: its members must also have more in common than chance gives.
_LEAST_GROUP, _LARGE = 0.05, 0.07
#: What is left of a group's appeal after another in the same column, or with the same value; if
#: all its members are in groups already; and if it cuts across the kinds of a database.
_SAME_ROLE, _SAME_VALUE, _GROUPED, _ACROSS = 0.75, 0.4, 0.85, 0.4
#: What a value keeps of its score, at least, when another value of its role is taken.
_SIBLING = 0.7
#: The appeal of a second fact; and in a database, whose owner knows each column by itself.
_SECOND, _PAIR = 0.85, 1.6
_CANDIDATES = 1200


class Grouping:
    """`accept` sees each tree, and whether it is a kind, before it is taken, and may refuse it."""

    def __init__(self, facts: PathFacts, least: int, accept: Callable[[Tree, bool], bool]) -> None:
        self.facts, self.accept = facts, accept
        self.is_class = facts.lengths == 0
        self.is_filled = (facts.lengths == 1) & (facts.ends == End.ANYTHING)
        #: Where classes are all that is said, a group is in two of them.
        self.has_roles = bool(facts.lengths.any())
        self.search = Search(facts, least, np.flatnonzero(self.is_class))
        self.everything = np.ones(len(facts.cells), bool)
        #: The rows that are in a kind, and in a group.
        self.covered, self.grouped = ~self.everything, ~self.everything
        #: For each fact: whether it is told only within a class, and what is left of its appeal.
        self.held, self.fresh = np.zeros(len(facts.appeal), bool), np.ones(len(facts.appeal))
        #: The least score of some candidates.
        self.floors: dict[int, float] = {}
        #: The members of each group so far, and the facts that stand in a union.
        self.told, self.united = list[Mask](), set[int]()

    def clusters(self, lines: int) -> Iterator[tuple[Tree, bool]]:
        """Each tree that explains most of what is left, and whether it is a kind.

        Kinds are nearly disjoint classes or, where entities have none, the holders of a role.
        """
        search, room = self.search, max(1, round(_KIND_LINES * lines))
        heads = np.flatnonzero(self.is_class | self.is_filled)
        kinds = [Draft((at,), self.facts.appeal[at] ** 0.1, is_kind=True) for at in heads.tolist()]
        search.offer(kinds, search.columns[heads])
        main, least = list[Draft](), 0.0
        while len(main) < room and (found := self._next(least * self._is_most(self.covered), True)):
            least = least or _MAIN_KIND * found[1]
            main.append(found[0])
            yield search.tree(found[0]), True
        self._offer_groups(main)
        room, least = room - len(main), 0.0
        while found := self._next(least, room > 0):
            draft, score = found
            yield search.tree(draft), draft.is_kind
            if draft.is_kind:
                room -= 1
                self._open(draft)
            else:
                least = least or _LEAST_GROUP * score
                self._wear(draft.facts[0])
                self._refine(draft)
        yield from ((tree, False) for tree in self._branches(main))

    def _branches(self, kinds: list[Draft]) -> Iterator[Tree]:
        """For the lines that are left, the largest branches of a hierarchy that are still untold.

        A broad branch explains little, as its members share little else, but its owner expects it.
        """
        facts, search = self.facts, self.search
        sizes = search.supports(self.everything) * (facts.climbs & (facts.lengths == 1))
        is_large = (sizes >= max(_SMALLEST_KIND, len(facts.cells) / 40)) & (facts.values >= 0)
        taken = ~self.everything
        for fact in best(sizes * is_large * (sizes < 0.6 * len(facts.cells)), 100).tolist():
            members = search.columns[fact]
            twins = ((members & told).sum() / (members | told).sum() for told in self.told)
            if max([taken[members].mean(), *twins]) > _MOST_OVERLAP:
                continue
            homes = (k for k in kinds if self.is_class[k.facts[0]])
            home = next((k for k in homes if search.members(k)[members].all()), None)
            if (home or not kinds) and self.accept(
                tree := search.tree(Draft((fact,), 1, home)), False
            ):
                taken |= members
                yield tree

    def _next(self, least: float, with_kinds: bool) -> tuple[Draft, float] | None:
        """Take the best candidate that is fit, if it scores so much."""
        search = self.search
        for at, score in search.ranked(self._adjusted, least):
            draft, members = search.drafts[at], search.selector.members[at]
            is_kind = draft.is_kind
            is_fit = (
                with_kinds and self._is_kind(draft, members)
                if is_kind
                else self._is_group(draft, members)
            )
            if is_fit and self.accept(search.tree(draft), is_kind):
                if is_kind:
                    self.covered |= members
                else:
                    self.grouped |= members
                    self.told.append(members)
                    self.united.update(draft.facts if len(draft.facts) > 1 else ())
                    self._spare_siblings(draft, members)
                search.selector.take(members, _MOST_OF_KIND if is_kind else _MOST_OVERLAP)
                return draft, score
        return None

    def _is_most(self, rows: Mask) -> bool:
        return bool(rows.sum() > _MOST * len(rows))

    def _is_kind(self, draft: Draft, members: Mask) -> bool:
        """Whether some entities are apart from the kinds so far, and have other roles than the
        rest: a field that is filled makes no kind, nor does a class in a table's column."""
        size, search, is_class = members.sum(), self.search, self.is_class[draft.facts[0]]
        smallest = min(_SMALLEST_KIND, len(members) / 20) if is_class else _SMALLEST_KIND
        if size < smallest or (members & self.covered).sum() > _SHARED * size:
            return False
        if is_class and self._is_most(members):
            return True
        if not is_class and (members.mean() > MOST_OF_ALL or self._is_typed(draft, members)):
            return False
        ours, theirs = (
            search.supports(rows)[self.is_filled] / rows.sum() for rows in (members, ~members)
        )
        shared = np.minimum(ours, theirs).sum()
        # Rows that have the fields of the rest, and some more, are only filled in better.
        if self.facts.is_designed and not is_class and shared > _SAME_ROLES * theirs.sum():
            return False
        return bool(shared < _SAME_ROLES * np.maximum(ours, theirs).sum())

    def _is_typed(self, draft: Draft, members: Mask) -> bool:
        """Whether a few stated classes hold so many of some rows that they name them better.

        Any number of classes are better than a field of text, or than a role with few holders.
        """
        is_weak = self.facts.is_literal[draft.facts[0]] or members.sum() < 2 * _SMALLEST_KIND
        stated = self.search.supports(members) * self.is_class * (self.facts.worth == 1)
        classes = best(stated, len(stated) if is_weak else 3)
        typed = np.asarray(self.search.columns[classes].any(axis=0))
        enough = 0.3 if is_weak else 0.65 if self.facts.is_designed else 0.85
        return bool(typed[members].mean() > enough)

    def _is_group(self, group: Draft, members: Mask) -> bool:
        """Whether it is a branch or a large part, or else has more in common than chance gives."""
        facts, search, fact = self.facts, self.search, group.facts[0]
        among = search.members(group.within) if group.within else self.everything
        is_detail = facts.ends[fact] in (End.VALUE, End.BOUND)
        if facts.is_designed and facts.lengths[fact] > 1 and is_detail:
            # All that have the path have much in common, whatever it ends in.
            among = among & search.columns[facts.families == facts.families[fact]].any(axis=0)
        size, shared, usual = members.sum(), search.supports(members), search.supports(among)
        # A value that holds for much the same entities says more than that there is one.
        is_twin = (shared > MOST_OVERLAP * (size + usual - shared)) & (facts.appeal > 0.9)
        is_vague = facts.lengths[fact] and facts.ends[fact] in (End.ANYTHING, End.CLASS)
        if is_vague and is_twin[facts.ends == End.VALUE].any():
            return False
        # A value that one union has told is in no other.
        if len(group.facts) > 1 and self.united.intersection(group.facts):
            return False
        is_plain = facts.lengths[fact] <= 1 and len(group.parts) <= 2
        # In a database, that a row is pointed at says nothing by itself.
        is_presence = facts.is_designed and is_vague and facts.appeal[fact] < 0.9
        # Nor does one value of a key, such as a floor or an author, which its owner can count.
        is_key = facts.is_designed and facts.is_single[fact] and facts.values[fact] >= 0
        is_counted = facts.is_column[fact] or is_presence or (is_key and not facts.sorts[fact])
        is_plain &= not is_counted
        if facts.climbs[fact] or (is_plain and size >= _LARGE * among.sum()):
            return True
        is_sibling = (facts.choices == facts.choices[fact]) & (facts.choices >= 0)
        others = is_sibling | (facts.families != facts.families[fact])
        others[list(group.facts)] = False
        shares = shared / size, usual / among.sum()
        if is_presence:
            # What lies beyond the link follows from it.
            others &= (shared < usual) | (facts.lengths <= 1)
        if is_counted:
            others &= salience(*shares) * facts.appeal > LEAST_SALIENCE
        strongest = evidence(*shares, size)[others].max(initial=0)
        # The strongest of n facts is this strong by chance about one time in seven.
        return bool(strongest > np.log(1 + np.count_nonzero(usual)) + 2)

    def _offer_groups(self, kinds: list[Draft]) -> None:
        """Offer each fact within the classes of these kinds, or by itself if none holds it."""
        facts, search = self.facts, self.search
        search.selector.take(self.everything, _MOST_OF_KIND)
        for kind in kinds:
            self._open(kind)
        sizes = search.supports(self.everything)
        useful = (self.is_class | ~self.held) & (sizes < _MOST_OVERLAP * len(facts.cells))
        price = _ACROSS if facts.is_designed and self.held.any() else 0.999
        search.singles(best(sizes * facts.appeal**2 * useful, _CANDIDATES), price=price)

    def _open(self, kind: Draft) -> None:
        if self.is_class[kind.facts[0]]:
            search, weights = self.search, self.facts.weights
            members = search.members(kind)
            self.held |= search.supports(members) >= 0.9 * search.supports(self.everything)
            count = 100 + int(_CANDIDATES * weights[members].sum() / weights.sum())
            search.refine(kind, 1, ~self.is_class, count)

    def _refine(self, group: Draft) -> None:
        """Offer a group with a second fact, though not a second bound."""
        facts, first = self.facts, group.facts[0]
        if group.within is None or group.within.is_kind:
            is_bound = (facts.ends == End.BOUND) & (facts.families == facts.families[first])
            useful = ~(is_bound | self.is_class & self.has_roles)
            search, price = self.search, min(1, group.appeal) ** 0.5
            search.refine(group, _SECOND * price, useful)
            if facts.is_designed and not facts.climbs[first]:
                among = search.members(group.within) if group.within else self.everything
                # A fact that implies the first, as a city does its country, makes no pair.
                crosses = search.supports(search.members(group)) < 0.7 * search.supports(among)
                useful &= crosses & (facts.ends != End.ANYTHING) & ~facts.climbs
                search.refine(group, _PAIR * price, useful & (facts.lengths <= 1))

    def _adjusted(self, scores: Numbers) -> Numbers:
        """The scores of the selector, given what has been told so far."""
        search = self.search
        for at, floor in self.floors.items():
            scores[at] = max(scores[at], floor) * (scores[at] > 0)
        scores *= [1 if draft.is_kind else self.fresh[draft.facts[0]] for draft in search.drafts]
        for at in best(scores, 100).tolist():
            if not search.drafts[at].is_kind:
                scores[at] *= 1 - (1 - _GROUPED) * self.grouped[search.selector.members[at]].mean()
        return scores

    def _spare_siblings(self, group: Draft, members: Mask) -> None:
        """Once paintings and sculptures are told, prints are implied, but still worth a line."""
        facts, search, fact = self.facts, self.search, group.facts[0]
        if not facts.is_designed or facts.climbs[fact] or facts.choices[fact] < 0:
            return
        scores = search.selector.scores()
        for at in best(scores, 30).tolist():
            other = search.drafts[at]
            is_sibling = facts.choices[other.facts[0]] == facts.choices[fact]
            is_apart = members[search.selector.members[at]].mean() < 0.1
            if is_sibling and is_apart and other.within == group.within:
                self.floors.setdefault(at, _SIBLING * scores[at])
                # Nor is Metal told without Rock, if that is the larger genre.
                is_larger = search.selector.members[at].sum() > members.sum()
                if is_larger and facts.sorts[fact] and len(other.facts) == 1:
                    self.floors[at] = max(self.floors[at], scores[at] / _SAME_ROLE)

    def _wear(self, fact: int) -> None:
        """After a group, its value appeals less, and so do other bounds and the same column."""
        facts = self.facts
        if facts.values[fact] >= 0:
            self.fresh[facts.values == facts.values[fact]] *= _SAME_VALUE
        if facts.ends[fact] == End.BOUND:
            self.fresh[facts.ends == End.BOUND] *= _SAME_ROLE
        if facts.is_single[fact] and facts.lengths[fact]:
            self.fresh[facts.families == facts.families[fact]] *= _SAME_ROLE
