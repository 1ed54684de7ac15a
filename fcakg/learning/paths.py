"""Features that follow a path of roles to a class, a value, a threshold or anything at all.

A *site* is a place in an expression where a conjunct may be added. For each node that can stand
there, its *reach* is the column of the examples that then satisfy the expression. The column of
the expression with a class added is the union of the reach of that class's nodes, so one pass
over the sites of a depth evaluates every refinement at once.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np

from fcakg import bits
from fcakg.bits import Bits, Ids
from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.language import Language
from fcakg.el.tree import TOP, Op, Role, Tree
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.literals import UNORDERED
from fcakg.learning.effort import Effort
from fcakg.learning.evidence import Floats
from fcakg.learning.features import Features, firsts, joined, run_starts
from fcakg.learning.options import Options
from fcakg.learning.prices import EXACT_NUMBER, SYMBOL, Prices
from fcakg.learning.sample import Sample, fingerprints
from fcakg.learning.thresholds import bound_between, cuts

#: Sorting an edge takes about as long as so many words of reach.
_WORK_OF_AN_ENTRY = 12
_WORDS_AT_ONCE = 1 << 21
_LOW = (1 << 32) - 1

Wrap = Callable[[Tree], Tree]


@dataclass(frozen=True, eq=False)
class Frontier:
    """Some sites, as entries (site, node, reach) sorted by site. Every site has an entry."""

    sites: Ids
    nodes: Ids
    reach: Bits
    #: For each site: the price of what surrounds it, its role depth, and the step that led there.
    prices: Floats
    depths: Ids
    steps: Ids
    #: The whole expression, with a conjunct added at a site.
    place: Callable[[int, Tree], Tree]


@dataclass(frozen=True, eq=False)
class Finds:
    """The features of a frontier. The first `len(witnesses)` end in a class or in ⊤, and for
    those, `witnesses` counts the nodes that the positives and the negatives reach."""

    features: Features
    witnesses: Floats


def _unions(keys: Ids, reach: Bits, entries: Ids) -> tuple[Ids, Bits]:
    """The distinct keys, ascending, and for each the union of the reach of its entries."""
    order = np.argsort(keys)
    keys, entries = keys[order], entries[order]
    starts = run_starts(keys)
    rows = np.empty((len(starts), reach.shape[1]), np.uint64)
    band = max(1, _WORDS_AT_ONCE // max(1, len(keys)))
    for first in range(0, reach.shape[1], band):
        words = reach[:, first : first + band].take(entries, axis=0)
        rows[:, first : first + band] = np.bitwise_or.reduceat(words, starts, axis=0)
    return keys[starts], rows


class Paths:
    """Walks from the examples through the graph."""

    def __init__(
        self,
        evaluator: Evaluator,
        language: Language,
        options: Options,
        sample: Sample,
        effort: Effort,
    ) -> None:
        self.evaluator, self.graph = evaluator, evaluator.graph
        self.language, self.options, self.sample, self.effort = language, options, sample, effort
        forward = [role.iri for role in language.roles if not role.inverse]
        self.prices = Prices(self.graph, len(forward))
        self._allowed = np.full(len(self.graph.roles), options.roles is None)
        if options.roles is not None:
            self._allowed[self.graph.names.ids(forward, "role")] = True
        self._directions = (False, True) if options.inverse else (False,)
        self._families = count(1)
        self._entry_work = _WORK_OF_AN_ENTRY + sample.words

    def root(self) -> Frontier:
        """The one site at the top of an expression."""
        sample, zero = self.sample, np.zeros(1, np.int64)
        size = len(sample.nodes)
        reach = bits.from_pairs(np.arange(size), sample.slots, size, 64 * sample.words)
        sites = np.zeros(size, np.int64)
        return Frontier(sites, sample.nodes, reach, np.zeros(1), zero, zero, lambda _, tree: tree)

    def within(self, trees: Sequence[Tree], allowance: float) -> Frontier | None:
        """The sites in the fillers of these trees, from the first on while the allowance lasts."""
        root, found = self.root(), []
        floor = self.effort.work_left - allowance
        for tree in trees:
            if self.effort.work_left < floor or self.effort.late:
                break
            price = self.prices.of(tree)
            for site in self._sites(tree, root.nodes, root.reach, 1, lambda tree: tree):
                found.append((*site, price))
        if not found:
            return None
        nodes, reach, depths, restrictions, wraps, prices = zip(*found, strict=True)
        return Frontier(
            np.repeat(np.arange(len(found)), [len(each) for each in nodes]),
            np.concatenate(nodes),
            np.concatenate(reach),
            np.array(prices) + [-SYMBOL if r.filler is TOP else SYMBOL for r in restrictions],
            np.array(depths),
            np.array([self.prices.step(restriction) for restriction in restrictions]),
            lambda site, tree: wraps[site](build.conjunction([restrictions[site].filler, tree])),
        )

    def _sites(
        self, tree: Tree, nodes: Ids, reach: Bits, depth: int, wrap: Wrap
    ) -> Iterator[tuple[Ids, Bits, int, Tree, Wrap]]:
        for part in tree.conjuncts:
            if part.op is not Op.SOME or part.filler.op is Op.VALUE:
                continue
            sources, targets = self.evaluator.edges(part.role)
            entries = np.full(self.graph.node_count, -1, np.int32)
            entries[nodes] = np.arange(len(nodes))
            kept = np.flatnonzero(
                (entries[sources] >= 0) & self.evaluator.mask(part.filler)[targets]
            )
            self.effort.spend(len(sources) + len(entries) / 8 + 3 * len(kept) * self._entry_work)
            if len(kept):
                below, rows = _unions(targets[kept], reach, entries[sources[kept]])
                inner = partial(_refilled, wrap, tree, part)
                yield below, rows, depth, part, inner
                yield from self._sites(part.filler, below, rows, depth + 1, inner)

    def step(
        self, frontier: Frontier, dearest: float, allowance: float, whole: bool = False
    ) -> Frontier | None:
        """The sites one role further on, from the most promising sites that the allowance covers.

        With `whole`, there are none unless it covers all.
        """
        chosen = self._promising(frontier, dearest, allowance, whole)
        chosen = np.flatnonzero(chosen[frontier.sites])
        parts = []
        for inverse in self._directions:
            owners, roles, targets = self.graph.statements_of(frontier.nodes[chosen], inverse)
            kept = np.flatnonzero(self._allowed[roles])
            parts.append((chosen[owners[kept]], 2 * roles[kept] + inverse, targets[kept]))
        entries, steps, targets = map(np.concatenate, zip(*parts, strict=True))
        if not len(entries):
            return None
        self.effort.spend(len(entries) * self._entry_work)
        width = 2 * len(self.graph.roles)
        keys = (frontier.sites[entries] * width + steps) * self.graph.node_count + targets
        keys, reach = _unions(keys, frontier.reach, entries)
        ways, nodes = np.divmod(keys, self.graph.node_count)
        starts = run_starts(ways)
        sites = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(ways)))
        parents, steps = np.divmod(ways[starts], width)
        outer, roles_by_id = frontier.place, self.graph.roles

        def place(site: int, tree: Tree) -> Tree:
            role, inverse = divmod(int(steps[site]), 2)
            return outer(parents[site], build.some(Role(roles_by_id[role], bool(inverse)), tree))

        prices = frontier.prices[parents] + self.prices.of_role + SYMBOL * (steps & 1)
        return Frontier(sites, nodes, reach, prices, frontier.depths[parents] + 1, steps, place)

    def _promising(
        self, frontier: Frontier, dearest: float, allowance: float, whole: bool
    ) -> bits.Mask:
        starts = run_starts(frontier.sites)
        degrees = sum(self.graph.degrees(frontier.nodes, inverse) for inverse in self._directions)
        work = np.add.reduceat(degrees, starts) * self._entry_work
        hits, false_hits = self.sample.tallies(np.bitwise_or.reduceat(frontier.reach, starts))
        share = hits / len(self.sample.positives)
        if not self.options.monotone:
            share = np.maximum(share, false_hits / max(1, len(self.sample.negatives)))
        able = (work > 0) & (share > 0) & (frontier.depths < self.language.depth)
        able &= frontier.prices + self.prices.of_role < dearest
        order = np.flatnonzero(able & (whole | (work <= allowance) | (frontier.depths == 0)))
        order = order[np.argsort(frontier.prices[order] - 3 * np.log2(share[order]), kind="stable")]
        # Paths such as spouse, spouse, child lead where a shorter one does.
        marks = fingerprints(np.c_[frontier.nodes.astype(np.uint64) + np.uint64(1), frontier.reach])
        order = order[firsts(np.add.reduceat(marks, starts)[order])]
        chosen = np.zeros(len(starts), bool)
        fitting = np.cumsum(work[order]).searchsorted(allowance, "right")
        chosen[order[: max(1, fitting)]] = fitting == len(order) or not whole
        return chosen

    def finds(self, frontier: Frontier) -> Finds:
        """Every way to end a path at these sites."""
        starts, place = run_starts(frontier.sites), frontier.place
        tallies = np.stack(self.sample.tallies(frontier.reach), axis=1)
        rows = np.bitwise_or.reduceat(frontier.reach, starts)
        anything = Features.of(rows, frontier.prices + SYMBOL, lambda site: place(site, TOP))
        classes, witnesses = self._classes(frontier, tallies)
        parts = [anything, classes]
        if self.options.values and frontier.depths[0]:
            parts.append(self._values(frontier, tallies))
        if self.options.ranges and frontier.nodes.max() >= len(self.graph.entities):
            parts += self._thresholds(frontier)
        return Finds(joined(parts), np.concatenate([np.add.reduceat(tallies, starts), witnesses]))

    def _classes(self, frontier: Frontier, tallies: Floats) -> tuple[Features, Floats]:
        entries = np.flatnonzero(frontier.nodes < len(self.graph.entities))
        nodes = frontier.nodes[entries]
        distinct = sorted_set(nodes)
        owners, classes = self.graph.memberships(distinct).gather(distinct.searchsorted(nodes))
        self.effort.spend(len(owners) * self._entry_work)
        entries = entries[owners]
        pairs = frontier.sites[entries] << 32 | classes
        keys, rows = _unions(pairs, frontier.reach, entries)
        slots = keys.searchsorted(pairs)
        witnesses = np.stack(
            [np.bincount(slots, kind[entries], len(keys)) for kind in tallies.T], 1
        )
        place, names = frontier.place, self.graph.classes

        def speller(index: int) -> Tree:
            return place(keys[index] >> 32, build.named(names[keys[index] & _LOW]))

        prices = frontier.prices[keys >> 32] + self.prices.of_class
        return Features.of(rows, prices, speller), witnesses

    def _values(self, frontier: Frontier, tallies: Floats) -> Features:
        shared = tallies[:, 0] >= min(2, len(self.sample.positives))
        entries = np.flatnonzero(shared if self.options.monotone else shared | (tallies[:, 1] > 1))
        steps = frontier.steps[frontier.sites[entries]]
        entries = entries[self.prices.values.nameable(steps, frontier.nodes[entries])]
        sites, nodes, place = frontier.sites[entries], frontier.nodes[entries], frontier.place

        def speller(index: int) -> Tree:
            return place(sites[index], build.value(self.graph.term(int(nodes[index]))))

        prices = frontier.prices[sites] + self.prices.values.value_prices[frontier.steps[sites]]
        literals = np.flatnonzero(nodes >= len(self.graph.entities))
        scales = self.graph.magnitudes.scales[nodes[literals] - len(self.graph.entities)]
        prices[literals[scales != UNORDERED]] += EXACT_NUMBER
        return Features.of(frontier.reach[entries], prices, speller)

    def _thresholds(self, frontier: Frontier) -> list[Features]:
        scales, places = self.graph.magnitudes
        literals = frontier.nodes - len(self.graph.entities)
        entries = np.flatnonzero(literals >= 0)
        entries = entries[np.isfinite(places[literals[entries]])]
        if not len(entries):
            return []
        self.effort.spend(3 * len(entries) * self._entry_work)
        groups = frontier.sites[entries] * 4 + scales[literals[entries]]
        order = np.lexsort((places[literals[entries]], groups))
        return [self._side(frontier, entries[way], groups[way]) for way in (order[::-1], order)]

    def _side(self, frontier: Frontier, entries: Ids, groups: Ids) -> Features:
        nodes, place, term = frontier.nodes[entries], frontier.place, self.graph.term
        places = self.graph.magnitudes.positions[nodes - len(self.graph.entities)]
        found = cuts(groups, places, frontier.reach[entries], self.sample, self.options.negation)
        sites = frontier.sites[entries[found.inside]]
        inside, outside = nodes[found.inside], nodes[found.outside]

        def speller(index: int) -> Tree:
            return place(sites[index], bound_between(term(inside[index]), term(outside[index])))

        prices = frontier.prices[sites] + self.prices.values.bound_prices[frontier.steps[sites]]
        return Features.of(found.rows, prices, speller, next(self._families) << 32 | sites)


def _refilled(wrap: Wrap, tree: Tree, restriction: Tree, filler: Tree) -> Tree:
    others = [part for part in tree.conjuncts if part is not restriction]
    return wrap(build.conjunction([*others, build.some(restriction.role, filler)]))
