"""From examples to a hypothesis."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from fcakg.core import progress
from fcakg.core.bits import Ids
from fcakg.el import build
from fcakg.el.queries import Entities, entity_ids
from fcakg.el.tree import TOP, Op, Tree, subtrees
from fcakg.graph.sources import GraphSource
from fcakg.learning.hypothesis import Hypothesis, Outcome
from fcakg.learning.problem import Problem
from fcakg.learning.search.climbing import Candidate
from fcakg.learning.search.effort import Effort
from fcakg.learning.search.evidence import gain
from fcakg.learning.search.factoring import factored
from fcakg.learning.search.narrowing import narrowed
from fcakg.learning.search.rounds import WORK, Search
from fcakg.learning.search.sample import Sample

_RESCORED = 8
#: On random labels, the luckiest tree tells a little more than it costs.
_CLEAR_MARGIN = 1.5


def learn(
    graph: GraphSource, positives: Entities, negatives: Entities | None = (), **options: Any
) -> Hypothesis:
    """A short expression that the positives satisfy and the negatives do not, as far as they allow.

    graph: a `Graph`, or anything that `load` takes.
    positives, negatives: entities by IRI, prefixed name or label, or an expression for them.
        Without negatives, the positives are set against all other entities.
    depth: the greatest role depth. By default it grows as needed.
    roles: the roles that may be used; all of them by default.
    el: use plain ℰℒ, which turns the next three off.
    unions, values, ranges: allow `⊔`, `∃r.{a}` and `∃r.[≥ 5]`; on by default.
    inverse, negation, only, counts: allow `∃r⁻.C`, `¬C`, `∀r.C` and `≥n r.C`; off by default.
    simplicity: what length weighs against errors. Above 1 is shorter; 0 fits all that it can.
    effort: how much work to do, as a multiple of the usual; up to 100.
    time_limit: the seconds after which the best hypothesis so far is returned.
    runners_up: how many further hypotheses to return.

    >>> from fcakg import Graph
    >>> graph = Graph.from_triples([("ann", "child", "bob"), ("bob", "child", "cy")])
    >>> print(learn(graph, ["ann"], ["bob", "cy"]).expression)
    ∃child.∃child.⊤
    """
    return fit(Problem.of(graph, positives, negatives, **options))


def fit(problem: Problem) -> Hypothesis:
    """The best hypothesis for a problem."""
    options, positives, rivals = problem.options, problem.positives, problem.negatives
    effort = Effort.of(options.scale * WORK, options.time_limit)
    if not problem.labelled:
        rivals = np.setdiff1d(entity_ids(problem.graph, None), positives, assume_unique=True)
    search = _search(problem, positives, rivals, effort)
    found = search.found if search.sample.whole else _beyond_the_sample(problem, search, rivals)
    trees, weak = _credible(found, search.sample)
    if search.fitted and problem.labelled and search.sample.whole and trees:
        trees.insert(0, narrowed(trees[0], problem.evaluator, search.sample, search.paths.prices))
    chosen = _varied(trees, 1 + options.runners_up) or [TOP]
    depth = max(search.depth, *(tree.depth for tree in chosen))
    clock = effort.timed_out, effort.seconds_left()
    return Hypothesis(Outcome(problem, tuple(map(factored, chosen)), depth, *clock, weak))


def _credible(found: list[Candidate], sample: Sample) -> tuple[list[Tree], bool]:
    """The trees that tell more than they cost, or else the best guesses; and whether even the
    first one may be luck."""
    if not len(sample.negatives):
        return [TOP], True
    if not sample.labelled:
        # Where nothing beats ⊤, the least loss goes to a tree that says next to nothing.
        weak = found[0].tree is TOP
        least = weak * len(sample.positives) / 2
        guesses = (each for each in found if sample.tally(each.column)[0] > least)
        return [each.tree for each in guesses if each.tree is not TOP], weak
    counts = np.array([sample.tally(each.column) for each in found], float).T
    told = gain(counts[0], counts[1], *sample.tally(sample.everyone))
    prices = np.array([each.price for each in found])
    paid = sample.evidence.share * prices
    order = np.flatnonzero(told > paid)
    if not len(order):
        order = np.argsort(prices - told, kind="stable")
    weak = bool(told[order[0]] <= _CLEAR_MARGIN * paid[order[0]])
    return [found[index].tree for index in order if told[index] > 0], weak


def _search(problem: Problem, positives: Ids, rivals: Ids, effort: Effort) -> Search:
    sample = Sample(positives, rivals, problem.labelled, problem.options.simplicity)
    search = Search(problem, sample, effort)
    with progress.task("Learning"):
        search.run()
    return search


def _beyond_the_sample(problem: Problem, search: Search, rivals: Ids) -> list[Candidate]:
    """The best candidates in order of their loss on all examples.

    A sample holds few of the rivals that are most like the positives. So a second search looks
    only at those that the best tree lets in.
    """
    mask, positives, evidence = problem.evaluator.mask, problem.positives, search.sample.evidence
    best, trees = search.best.tree, [each.tree for each in search.found]
    trees = trees[:_RESCORED] + _varied(trees, _RESCORED)
    near = positives[mask(best)[positives]], rivals[mask(best)[rivals]]
    if len(near[0]) and 0 < 4 * len(near[1]) < len(rivals) and not search.effort.is_over():
        for each in _search(problem, *near, search.effort).found[:_RESCORED]:
            trees += [each.tree, build.conjunction([best, each.tree])]

    def loss(each: Candidate) -> float:
        hits, false_hits = (
            np.array([mask(each.tree)[ids].sum() for ids in (positives, rivals)]) / evidence.scales
        )
        return float(evidence.loss(hits, false_hits, each.price, each.joins))

    return sorted(search.climber.judged(list(dict.fromkeys(trees)), search.goal), key=loss)


def _varied(trees: Iterable[Tree], count: int) -> list[Tree]:
    """The first few, without those that only add something to a better one."""
    chosen: dict[Tree, set[Tree]] = {}
    for tree in trees:
        if len(chosen) == count:
            break
        if not any(own <= set(subtrees(tree)) for own in chosen.values()):
            chosen[tree] = set(tree.parts) if tree.op in (Op.AND, Op.OR) else {tree}
    return list(chosen)
