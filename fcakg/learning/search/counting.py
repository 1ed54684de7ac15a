"""Counts of the examples' own successors, such as `≥3 order.∃total.[≥ 100]`.

Where each example has many successors, nearly all have one of every sort. No feature with ∃ then
tells anything, and so none would be chosen to try a count on.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Ids
from fcakg.el import build
from fcakg.el.language import Language
from fcakg.el.tree import TOP, Role, Tree
from fcakg.graph.adjacency import paired, sorted_set
from fcakg.learning.search.paths import COST_OF_A_CELL, Paths
from fcakg.learning.search.pool import FeatureSet, least
from fcakg.learning.search.rewriting import usual_counts

#: The share of all work for these counts, and the work of one filler.
_SHARE, _COST_OF_A_FILLER = 0.025, 200_000
#: The roles that are counted, and the values and thresholds of each role in their fillers.
_ROLES, _SPLITS = 4, 7


def counts(paths: Paths) -> Iterator[FeatureSet]:
    """For the roles that most examples have many of, the counts of each sort of successor."""
    nodes, meter = paths.sample.nodes, paths.meter.part(_SHARE)
    owners, steps, targets = paths.steps.edges_from(nodes)
    further = np.bincount(steps) - np.bincount(sorted_set(paired(steps, owners)) >> 32)
    busiest = [step for step in least(-further, _ROLES).tolist() if further[step] >= len(nodes)]
    for step in busiest:
        role, own = paths.steps.role(step), np.flatnonzero(steps == step)
        each = _COST_OF_A_FILLER + COST_OF_A_CELL * (len(own) + paths.graph.node_count)
        room = meter.allowance // len(busiest) // each
        for filler in islice(_fillers(paths, sorted_set(targets[own])), room):
            if meter.is_late:
                return
            meter.spend(each)
            fitting = own[paths.evaluator.mask(filler)[targets[own]]]
            degrees = np.bincount(owners[fitting], minlength=len(nodes))
            yield from _features(paths, role, filler, degrees)


def _fillers(paths: Paths, nodes: Ids) -> Iterator[Tree]:
    graph, options = paths.graph, paths.options
    yield TOP
    nodes = nodes[nodes < len(graph.entities)]
    common = [tree for tree in paths.commonest(nodes) if tree.depth < paths.language.depth]
    yield from common
    if paths.language.depth < 2:
        return
    _, steps, targets = paths.steps.edges_from(nodes)
    for step in least(-np.bincount(steps), 4 * _ROLES).tolist():
        role, (values, tally) = (
            paths.steps.role(step),
            np.unique(targets[steps == step], return_counts=True),
        )
        bounds = paths.language.bounds(role)
        if options.every_bound and graph.leads_to_literals(role.iri):
            bounds = Language.of(graph, 1, role.iri, ranges=_SPLITS).bounds(role)
        ends = list(bounds)
        if options.values and not bounds:
            values = values[least(-tally, _SPLITS)]
            values = values[paths.prices.values.nameable(np.full(len(values), step), values)]
            ends += [build.value(graph.term(value)) for value in values.tolist()]
        yield from (build.some(role, end) for end in ends)


def _features(paths: Paths, role: Role, filler: Tree, degrees: Ids) -> Iterator[FeatureSet]:
    sample, limits = paths.sample, [n for n in usual_counts(degrees[degrees > 0]) if n > 1]
    cells = np.zeros((len(limits), 64 * sample.words), bool)
    cells[:, sample.slots] = degrees >= np.array(limits)[:, None]
    rows, price = bits.pack(cells), paths.prices.of(build.at_least(2, role, filler))
    costs, others = (
        ([price] * len(limits), [0] * len(limits)),
        rows ^ sample.rows([sample.everyone]),
    )
    yield FeatureSet.of(rows, *costs, lambda i: build.at_least(limits[i], role, filler))
    yield FeatureSet.of(others, *costs, lambda i: build.at_most(limits[i] - 1, role, filler))
