"""The features at some sites: each path ends in ⊤, a class, a value, a threshold or a count."""

from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from fcakg.core.bits import Ids
from fcakg.el import build
from fcakg.el.tree import TOP, Tree
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.literals import UNORDERED
from fcakg.learning.search.evidence import Floats
from fcakg.learning.search.features import Features, joined, run_starts
from fcakg.learning.search.paths import Paths
from fcakg.learning.search.prices import EXACT_NUMBER, SYMBOL
from fcakg.learning.search.sites import Frontier, unions
from fcakg.learning.search.thresholds import bound_between, cuts
from fcakg.learning.search.variants import requantified

_QUANTIFYING_WORK, _WORK_OF_A_TREE = 6e6, 2e4
#: Thresholds are cut a few sites at a time, so that the running unions stay in the cache.
_WORDS_AT_ONCE = 1 << 17


@dataclass(frozen=True, eq=False)
class Finds:
    """The features of a frontier. The first `len(reached)` end in a class or in ⊤, and for
    those, `reached` counts the nodes that the positives and the negatives reach."""

    features: Features
    reached: Floats


class Endings:
    """Turns sites into features."""

    def __init__(self, paths: Paths) -> None:
        self.graph, self.options, self.sample = paths.graph, paths.options, paths.sample
        self.paths, self.prices, self.effort = paths, paths.prices, paths.effort
        self._families = count(1)

    def at(self, frontier: Frontier) -> Finds:
        """Every way to end a path at these sites."""
        starts = run_starts(frontier.sites)
        tallies = np.stack(self.sample.tallies(frontier.reach), axis=1)
        rows = np.bitwise_or.reduceat(frontier.reach, starts)
        classes, reached = self._classes(frontier, tallies)
        parts = [frontier.features(np.arange(len(starts)), rows, SYMBOL, lambda _: TOP), classes]
        if self.options.values and frontier.depths[0]:
            parts.append(self._values(frontier, tallies))
        if self.options.ranges and frontier.nodes.max() >= len(self.graph.entities):
            parts += self._thresholds(frontier)
        if not self.options.monotone:
            parts.append(self._quantified(frontier, starts))
        return Finds(joined(parts), np.concatenate([np.add.reduceat(tallies, starts), reached]))

    def _classes(self, frontier: Frontier, tallies: Floats) -> tuple[Features, Floats]:
        entries = np.flatnonzero(frontier.nodes < len(self.graph.entities))
        nodes, names = frontier.nodes[entries], self.graph.classes
        distinct = sorted_set(nodes)
        owners, classes = self.graph.memberships(distinct).gather(distinct.searchsorted(nodes))
        self.effort.spend(len(owners) * self.paths.entry_work)
        entries = entries[owners]
        pairs = frontier.sites[entries] << 32 | classes
        keys, rows = unions(pairs, frontier.reach, entries)
        slots, classes = keys.searchsorted(pairs), keys.astype(np.int32)
        counts = [np.bincount(slots, kind[entries], len(keys)) for kind in tallies.T]
        reached = np.stack(counts, axis=1, dtype=float)

        def end(index: int) -> Tree:
            return build.named(names[classes[index]])

        return frontier.features(keys >> 32, rows, self.prices.of_class, end), reached

    def _values(self, frontier: Frontier, tallies: Floats) -> Features:
        """A value that tells of one example only would be learning by heart."""
        graph, values = self.graph, self.prices.values
        shared = tallies[:, 0] >= min(2, len(self.sample.positives))
        entries = np.flatnonzero(shared if self.options.monotone else shared | (tallies[:, 1] > 1))
        steps = frontier.steps[frontier.sites[entries]]
        entries = entries[values.nameable(steps, frontier.nodes[entries])]
        sites, nodes = frontier.sites[entries], frontier.nodes[entries]
        prices = values.value_prices[frontier.steps[sites]]
        if len(literals := np.flatnonzero(nodes >= len(graph.entities))):
            scales = graph.magnitudes.scales[nodes[literals] - len(graph.entities)]
            prices[literals[scales != UNORDERED]] += EXACT_NUMBER

        def end(index: int) -> Tree:
            return build.value(graph.term(int(nodes[index])))

        return frontier.features(sites, frontier.reach[entries], prices, end)

    def _quantified(self, frontier: Frontier, starts: Ids) -> Features:
        """Negation, `only` and counts, on what is most common at these nodes."""
        evaluator = self.paths.evaluator
        each = frontier.reach.size + self.graph.node_count + _WORK_OF_A_TREE
        plain = self.paths.commonest(sorted_set(frontier.nodes))
        variants = (tree for part in plain for tree in requantified(part, evaluator, self.options))
        trees, rows = [], [frontier.reach[:0]]
        for tree in islice(variants, int(self.options.scale * _QUANTIFYING_WORK / each)):
            if self.effort.is_late():
                break
            reach = frontier.reach * evaluator.mask(tree)[frontier.nodes, None]
            trees.append(tree)
            rows.append(np.bitwise_or.reduceat(reach, starts))
        self.effort.spend(each * len(trees))
        depths = np.array([tree.depth for tree in trees])[:, None] + frontier.depths
        kept = np.flatnonzero(depths <= self.paths.language.depth)
        which, sites = np.divmod(kept, len(starts))
        prices = np.array([self.prices.of(tree) for tree in trees])[which]
        return frontier.features(
            sites, np.concatenate(rows)[kept], prices, lambda i: trees[which[i]]
        )

    def _thresholds(self, frontier: Frontier) -> list[Features]:
        scales, places = self.graph.magnitudes
        literals = frontier.nodes - len(self.graph.entities)
        entries = np.flatnonzero(literals >= 0)
        entries = entries[np.isfinite(places[literals[entries]])]
        if not len(entries):
            return []
        self.effort.spend(3 * len(entries) * self.paths.entry_work)
        groups = frontier.sites[entries] << 2 | scales[literals[entries]]
        order = np.lexsort((places[literals[entries]], groups))
        starts = run_starts(frontier.sites[entries[order]])
        ends = starts[run_starts(starts * self.sample.words // _WORDS_AT_ONCE)]
        batches = np.split(order, ends[1:])
        ways = [batch[::-1] for batch in reversed(batches)] + batches
        return [self._side(frontier, entries[way], groups[way]) for way in ways]

    def _side(self, frontier: Frontier, entries: Ids, groups: Ids) -> Features:
        nodes, term = frontier.nodes[entries], self.graph.term
        places = self.graph.magnitudes.positions[nodes - len(self.graph.entities)]
        found = cuts(groups, places, frontier.reach[entries], self.sample, self.options.negation)
        sites = frontier.sites[entries[found.inside]]
        inside, outside = nodes[found.inside], nodes[found.outside]

        def end(index: int) -> Tree:
            return bound_between(term(inside[index]), term(outside[index]))

        prices = self.prices.values.bound_prices[frontier.steps[sites]]
        return frontier.features(sites, found.rows, prices, end, next(self._families) << 32 | sites)
