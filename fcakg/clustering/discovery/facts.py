"""The facts of a sample of entities: where paths of roles lead from them, and what stands there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from fcakg.clustering.discovery.entities import EntitySurvey
from fcakg.clustering.discovery.thresholds import thresholds
from fcakg.clustering.naming import is_sorting
from fcakg.clustering.search import FactSample
from fcakg.core.bits import Ids, Mask
from fcakg.el import build
from fcakg.el.structure import position
from fcakg.el.tree import TOP, Role, Tree
from fcakg.fca.selection import Numbers, best
from fcakg.graph.adjacency import Adjacency, ends, paired, sorted_set, spans, within
from fcakg.graph.iris import BLANK
from fcakg.graph.literals import DATE

_MOST_FACTS, _MOST_PAIRS, _MOST_STEPS, _HEIGHT = 3000, 1_500_000, 3, 30
#: A path goes on from a thing only if it leads to few, and only by a role that has about one value.
_FEW, _SINGLE = 15, 1.5
#: Numbers are values too if a role has at most so many. A longer text is never a value.
_FEW_NUMBERS, _LONGEST_TEXT = 8, 80

#: What a fact is worth to predict, beside a stated class or a value of the entity itself.
_DERIVED, _REMOTE, _RANGE = 0.2, 0.15, 0.6
#: How well a fact describes a cluster, beside a value with a name.
_FILLED, _LINKED, _TYPED, _BOUNDED, _UNNAMED = 0.2, 0.6, 0.8, 0.65, 0.4
#: What is left of that for each thing on the way, and for each role that is read backwards.
_OWN, _ROLE, _IN_COLUMN = 0.4, 0.75, 0.1
_SORTING, _PLACED = 1.3, 1.2
_FAR, _BACKWARDS = 0.6, 1.0


class End(IntEnum):
    """What a fact says of the end of its path."""

    ANYTHING = 0
    CLASS = 1
    VALUE = 2
    BOUND = 3


class _Path(NamedTuple):
    steps: tuple[int, ...] = ()
    #: Whether it passes a thing, and not only connectors.
    is_far: bool = False
    #: The position, from 1, of the step that is repeated to any height, if one is.
    climbs: int = 0
    #: The roles up to its first thing, which say what it is about.
    subject: tuple[int, ...] = ()


class _Walks(NamedTuple):
    """Distinct triples: a row of the sample, a path, and a node that it leads to."""

    rows: Ids
    paths: Ids
    nodes: Ids

    def where(self, kept: Mask | Ids) -> "_Walks":
        return _Walks(self.rows[kept], self.paths[kept], self.nodes[kept])


def _joined(parts: Sequence[_Walks]) -> _Walks:
    return _Walks(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False)
class PathFacts(FactSample):
    """Facts, with the kind of end of each and the number of its roles."""

    ends: Ids
    lengths: Ids
    #: The node of each fact that names a value, and else -1.
    values: Ids
    #: Whether an entity has only about one value on its path, as in a column of a table.
    is_single: Mask
    climbs: Mask
    is_designed: bool

    def cost(self, fact: int) -> float:
        """What a fact costs a reader, where a role with a value costs 3."""
        return round(3 / float(self.appeal[fact]), 3)


def facts_of(survey: EntitySurvey, sample: Ids, weights: Numbers, least: int) -> PathFacts:
    """The most useful facts that hold for at least `least` entities of the sample."""
    return _Finder(survey, sample, least).facts(weights)


class _Finder:
    def __init__(self, survey: EntitySurvey, sample: Ids, least: int) -> None:
        self.graph, self.roles, self.sample, self.least = survey.graph, survey.roles, sample, least
        self.is_designed = survey.is_designed
        self.paths, self.bounds = [_Path()], list[Tree]()
        self.is_connector = np.zeros(self.graph.node_count, bool)
        self.is_connector[: len(self.graph.entities)] = survey.connectors
        level = _Walks(np.arange(len(sample)), np.zeros(len(sample), np.int64), sample)
        levels = [level]
        for _ in range(_MOST_STEPS):
            level = self._onward(level)
            levels.append(level := _joined([level, *self._climbed(level)]))
        self.walks = walks = _joined(levels)
        #: For each path: whether it leads to literals, and to what sort of thing its start is.
        literals = np.bincount(
            walks.paths, walks.nodes >= len(self.graph.entities), len(self.paths)
        )
        self._is_literal = 2 * literals > np.bincount(walks.paths, minlength=len(self.paths))
        self._sorts = np.array([is_sorting(self._roles(p), self.graph.names) for p in self.paths])

    def _onward(self, walks: _Walks) -> _Walks:
        """The walks with one more step."""
        graph, roles, count = self.graph, self.roles, len(self.paths)
        walks = walks.where(walks.nodes < len(graph.entities))
        sizes = np.bincount(walks.paths, minlength=count)
        holders = np.bincount(ends(sorted_set(paired(walks.paths, walks.rows)))[0], minlength=count)
        is_open = 2 * np.bincount(walks.paths, self.is_connector[walks.nodes], count) > sizes
        is_open[0] = True
        is_back = np.array([len(p.steps) > 1 and p.steps[0] % 2 == 1 for p in self.paths])
        goes_on = (is_open & ~is_back) | (
            np.array(list(map(self._may_pass, self.paths))) & (sizes <= _FEW * holders)
        )
        # What all entities have in common leads to nothing that tells them apart.
        targets = np.bincount(
            ends(sorted_set(paired(walks.paths, walks.nodes)))[0], minlength=count
        )
        walks = walks.where((goes_on & (targets > 1))[walks.paths])
        nodes = sorted_set(walks.nodes)
        is_first = bool(sizes[0])
        found = [graph.statements_of(nodes, inverse) for inverse in (False, True)[: 1 + is_first]]
        owners, steps, targets = map(
            np.concatenate,
            zip(*((o, 2 * r + i, t) for i, (o, r, t) in enumerate(found)), strict=True),
        )
        is_single = (roles.fanout <= _SINGLE) | roles.climbs
        usable = roles.used[steps] & (
            is_first | is_single[steps] | self.is_connector[nodes[owners]]
        )
        usable = np.flatnonzero(usable)
        leaving = Adjacency.of(owners[usable], usable, len(nodes))
        which, edges = leaving.gather(nodes.searchsorted(walks.nodes))
        before, steps, rows = walks.paths[which], steps[edges], walks.rows[which]
        # A role and its inverse, or the same role twice, lead back to the same kind of thing.
        last = np.array([roles.twins[p.steps[-1] // 2] if p.steps else -1 for p in self.paths])
        kept = (last[before] != roles.twins[steps // 2]) & (is_open[before] | is_single[steps])
        keys, paths, tally = np.unique(
            paired(before, steps)[kept], return_inverse=True, return_counts=True
        )
        order = np.argsort(tally, kind="stable")
        wanted = np.zeros(len(keys), bool)
        wanted[order] = (tally[order] >= self.least) & (np.cumsum(tally[order]) <= _MOST_PAIRS)
        for parent, step in zip(*(end[wanted].tolist() for end in ends(keys)), strict=True):
            old = self.paths[parent]
            far = old.is_far or not is_open[parent]
            subject = old.subject if far else (*old.subject, int(roles.twins[step // 2]))
            self.paths.append(_Path((*old.steps, step), far, old.climbs, subject))
        numbers = count - 1 + np.cumsum(wanted)
        longer = _Walks(rows[kept], numbers[paths], targets[edges][kept])
        return longer.where(wanted[paths])

    def _may_pass(self, path: _Path) -> bool:
        """What a spouse is like says little. What stands above in a hierarchy says more."""
        stays = bool(path.steps) and self.roles.stays[path.steps[-1] // 2]
        return not path.is_far and (path.climbs == 1 if stays else not path.climbs)

    def _climbed(self, walks: _Walks) -> Iterator[_Walks]:
        """For each path that ends in a hierarchy, the same to any height."""
        for number in sorted_set(walks.paths).tolist():
            path = self.paths[number]
            if (
                not self.roles.climbs[path.steps[-1]]
                or len(path.steps) == _MOST_STEPS
                or path.climbs
            ):
                continue
            sources, targets = self.roles.edges(path.steps[-1])
            own = walks.where(walks.paths == number)
            known = frontier = sorted_set(paired(own.rows, own.nodes))
            for _ in range(_HEIGHT):
                rows, nodes = ends(frontier)
                starts, stops = (
                    sources.searchsorted(nodes.astype(np.int32), side) for side in ("left", "right")
                )
                reached = paired(rows.repeat(stops - starts), targets[spans(starts, stops)])
                frontier = sorted_set(reached[~within(reached, known)])
                known = np.sort(np.concatenate([known, frontier]))
                if not len(frontier) or len(known) > _HEIGHT * len(own.rows):
                    break
            if not len(frontier) and len(known) > 1.2 * len(own.rows):
                self.paths.append(path._replace(climbs=len(path.steps)))
                rows, nodes = ends(known)
                yield _Walks(rows, np.full(len(rows), len(self.paths) - 1), nodes)

    def _holdings(self) -> Iterator[tuple[End, _Walks]]:
        """Each fact of each row, with the class, value or bound in place of the node."""
        graph, walks = self.graph, self.walks
        climbs = np.array([0 < path.climbs == len(path.steps) for path in self.paths])
        plain = walks.where(~climbs[walks.paths])
        linked = plain.where(plain.paths > 0)
        yield End.ANYTHING, linked._replace(nodes=0 * linked.nodes)
        things = plain.where(plain.nodes < len(graph.entities))
        nodes = sorted_set(things.nodes)
        slots, classes = nodes.searchsorted(things.nodes), graph.memberships(nodes)
        if np.diff(classes.offsets)[slots].sum() > _MOST_PAIRS:
            classes = Adjacency.of(*graph.types.gather(nodes), len(nodes))
        which, found = classes.gather(slots)
        yield End.CLASS, things.where(which)._replace(nodes=found)
        is_value = np.ones(graph.node_count, bool)
        blanks = graph.entities.starting_with(BLANK)
        is_value[blanks.start : blanks.stop] = False
        is_value[len(graph.entities) :] = np.diff(graph.literals.offsets) <= 2 * _LONGEST_TEXT
        has_values = np.arange(len(self.paths)) > 0
        numbers = walks.where(walks.nodes >= len(graph.entities))
        numbers = numbers.where(np.argsort(numbers.paths, kind="stable"))
        for number, path in enumerate(self.paths):
            if path.steps and (scale := self.roles.scales[path.steps[-1] // 2]):
                own = numbers.where(np.arange(*numbers.paths.searchsorted([number, number + 1])))
                has_values[number] = scale != DATE and len(sorted_set(own.nodes)) <= _FEW_NUMBERS
                # Among many things, one is always beyond a bound.
                if self._is_single(path) or not path.is_far:
                    yield from ((End.BOUND, part) for part in self._bounded(own, scale))
        yield End.VALUE, walks.where(has_values[walks.paths] & is_value[walks.nodes])

    def _bounded(self, walks: _Walks, scale: int) -> Iterator[_Walks]:
        scales, places = self.graph.magnitudes
        literals = walks.nodes - len(self.graph.entities)
        fits = (scales[literals] == scale) & np.isfinite(places[literals])
        walks, literals = walks.where(fits), literals[fits]
        if len(sorted_set(literals)) < 3 or len(literals) < 2 * self.least:
            return
        for term in dict.fromkeys(thresholds(self.graph, literals, scale)):
            above = places[literals] >= position(term)[1]
            for side, holds in ((">=", above), ("<", ~above)):
                # The larger side says little, unless the split is even.
                if holds.mean() <= 0.6:
                    self.bounds.append(build.bound(side, term))
                    own = walks.where(holds)
                    yield own._replace(nodes=np.full(len(own.rows), len(self.bounds) - 1))

    def facts(self, weights: Numbers) -> PathFacts:
        graph, height = self.graph, len(self.sample)
        span = max(graph.node_count, len(graph.classes), 20 * len(self.paths))
        cells = sorted_set(
            np.concatenate(
                [
                    ((own.paths * len(End) + end) * span + own.nodes) * height + own.rows
                    for end, own in self._holdings()
                ]
            )
        )
        keys, rows = np.divmod(cells, height)
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        sizes, masses = np.diff(starts, append=len(keys)), np.add.reduceat(weights[rows], starts)
        common = sizes >= self.least
        starts, sizes, masses = starts[common], sizes[common], masses[common]
        rest, details = np.divmod(keys[starts], span)
        paths, kinds = np.divmod(rest, len(End))
        worth, appeal = self._rated(paths, kinds, details, masses)
        merit = np.round(masses * np.maximum(worth, appeal) ** 2 * (1 + 9 * (paths == 0)), 9)
        kept = np.sort(best(merit, _MOST_FACTS))
        paths, kinds, details, appeal = paths[kept], kinds[kept], details[kept], appeal[kept]
        table = np.zeros((height, len(kept)), bool)
        holders = rows[spans(starts[kept], (starts + sizes)[kept])]
        table[holders, np.arange(len(kept)).repeat(sizes[kept])] = True
        for at in np.flatnonzero((kinds == End.VALUE) | (kinds == End.CLASS)).tolist():
            appeal[at] *= (
                _UNNAMED if graph.names.is_opaque(self._term(kinds[at], details[at])) else 1
            )
        rare = self._rare(paired(paths, details)[kinds == End.VALUE])
        subjects: dict[tuple[int, ...], int] = {}
        families = np.array([subjects.setdefault(p.subject, len(subjects)) for p in self.paths])
        choices = np.where(kinds == End.VALUE, paths, -1)

        def tree(facts: Sequence[int]) -> Tree:
            filler = build.union(self._filler(kinds[at], details[at]) for at in facts)
            for role in reversed(self._roles(self.paths[paths[facts[0]]])):
                filler = build.some(role, filler)
            return filler

        lengths = np.array([len(path.steps) for path in self.paths])[paths]
        is_single = np.array(list(map(self._is_single, self.paths)))[paths]
        # In a column of a table, one value predicts only the lack of the others.
        is_column = is_single & self.is_designed & (self._is_literal & ~self._sorts)[paths]
        return PathFacts(
            cells=table,
            weights=weights,
            rare=rare,
            worth=worth[kept],
            appeal=appeal,
            families=families[paths],
            choices=choices,
            credit=(np.where(is_column, _IN_COLUMN, _OWN), np.where(is_column, _IN_COLUMN, _ROLE)),
            tree=tree,
            ends=kinds,
            lengths=lengths,
            values=np.where(choices < 0, -1, details),
            is_single=is_single,
            climbs=np.array([path.climbs for path in self.paths], bool)[paths],
            is_designed=self.is_designed,
        )

    def _rare(self, listed: Ids) -> Ids:
        """For each row, its own values that some other entities share, but that are not listed."""
        first = sum(len(path.steps) <= 1 and not path.climbs for path in self.paths)
        walks = self.walks.where((self.walks.paths > 0) & (self.walks.paths < first))
        walks = walks.where(np.argsort(walks.paths, kind="stable"))
        holders, cuts = np.zeros(len(walks.rows)), walks.paths.searchsorted(np.arange(first + 1))
        for number in range(1, first):
            own = slice(cuts[number], cuts[number + 1])
            values, nodes = (
                self.roles.edges(self.paths[number].steps[0] ^ 1)[0],
                walks.nodes[own].astype(np.int32),
            )
            holders[own] = values.searchsorted(nodes, "right") - values.searchsorted(nodes)
        is_rare = (holders >= 3) & ~within(paired(walks.paths, walks.nodes), listed)
        return np.bincount(walks.rows[is_rare], minlength=len(self.sample))

    def _rated(
        self, paths: Ids, kinds: Ids, details: Ids, masses: Numbers
    ) -> tuple[Numbers, Numbers]:
        """The worth and the appeal of each fact."""
        graph, count = self.graph, len(self.paths)
        lengths = np.array([len(path.steps) for path in self.paths])[paths]
        is_far, climbs = (np.array([path[at] for path in self.paths], bool)[paths] for at in (1, 2))
        backwards = np.array([sum(step % 2 for step in path.steps) for path in self.paths])[paths]
        walks, is_class, is_filled = self.walks, kinds == End.CLASS, kinds == End.ANYTHING
        sizes = np.bincount(walks.paths, minlength=count)
        is_open = (2 * np.bincount(walks.paths, self.is_connector[walks.nodes], count) > sizes)[
            paths
        ]
        is_literal = self._is_literal
        is_stated = np.zeros(len(paths), bool)
        is_stated[is_class] = np.diff(graph.stated_instances.offsets)[details[is_class]] > 0
        # A class that nearly all the values of a role have says no more than that there is one.
        filled = np.bincount(paths[is_filled], masses[is_filled], count)[paths]
        is_mere = (lengths > 0) & (masses > 0.9 * filled) & (is_filled | is_class | (lengths > 1))

        is_derived = is_far | climbs | ((is_filled | is_class) & (lengths > 1))
        is_derived |= is_class & ~(is_stated & (is_open | (lengths == 0)))
        worth = np.where(is_derived, _DERIVED, 1) * np.where(kinds == End.BOUND, _RANGE, 1)
        worth *= np.where(is_far | climbs, _REMOTE / _DERIVED, 1)
        worth[is_class & (lengths > 0) & ~is_open] = 0
        appeal = np.where(
            is_class & (lengths > 0), _TYPED, np.where(kinds == End.BOUND, _BOUNDED, 1)
        )
        appeal[is_class & (lengths > 0) & ~is_open] = _LINKED
        appeal[is_mere] = np.where(is_literal[paths] | (lengths > 1), _FILLED, _LINKED)[is_mere]
        is_part = (kinds == End.VALUE) & self.is_connector[np.where(kinds == End.VALUE, details, 0)]
        appeal[is_part] *= _UNNAMED
        # One address or one date of many is hardly a group.
        appeal[is_literal[paths] & (kinds == End.VALUE) & (masses < 0.04 * filled)] *= _UNNAMED
        appeal[self._sorts[paths] & (kinds == End.VALUE)] *= _SORTING
        # To have a child or a narrower concept is a place in a structure, and no mere field.
        stays = np.array(
            [len(p.steps) == 1 and self.roles.stays[p.steps[0] // 2] for p in self.paths]
        )
        appeal[is_mere & stays[paths] & self.is_designed] = _PLACED
        appeal *= _FAR**is_far * _BACKWARDS**backwards
        # Of facts that hold for the same entities, the plainest is told.
        appeal[is_mere & ~is_filled & ~is_class] *= 0.5
        appeal *= 0.999 ** (
            lengths
            + climbs
            + (is_class & ~is_stated)
            + 3 * is_filled * ~stays[paths]
            + is_class * stays[paths]
        )
        is_told = ~(is_far & (is_mere | is_class))
        return worth * is_told, appeal * is_told

    def _is_single(self, path: _Path) -> bool:
        steps = list(path.steps)
        return bool(
            (self.roles.fanout[steps] <= _SINGLE).all() and not self.roles.climbs[steps].any()
        )

    def _term(self, end: int, detail: int) -> str:
        return self.graph.classes[detail] if end == End.CLASS else self.graph.term(detail)

    def _filler(self, end: int, detail: int) -> Tree:
        if end in (End.ANYTHING, End.BOUND):
            return TOP if end == End.ANYTHING else self.bounds[detail]
        return (build.named if end == End.CLASS else build.value)(self._term(end, detail))

    def _roles(self, path: _Path) -> list[Role]:
        return [self.roles.role(s, at == path.climbs) for at, s in enumerate(path.steps, 1)]
