"""From examples to a hypothesis."""

from typing import Any

import numpy as np

from fcakg import progress
from fcakg.el.queries import Entities
from fcakg.el.tree import TOP, Tree, subtrees
from fcakg.learning.effort import Effort
from fcakg.learning.factoring import factored
from fcakg.learning.hypothesis import Hypothesis, Outcome
from fcakg.learning.problem import Problem
from fcakg.learning.sample import Sample
from fcakg.learning.scores import Scores
from fcakg.learning.search import WORK, Search


def learn(
    graph: Any, positives: Entities, negatives: Entities | None = (), **options: Any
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
    effort: how much work to do, as a multiple of the usual.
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
    effort = Effort(options.effort * WORK, options.time_limit)
    if not len(rivals):
        others = ~problem.evaluator.mask_of(positives)
        rivals = np.flatnonzero(others[: len(problem.graph.entities)])
    sample = Sample(positives, rivals, labelled=len(problem.negatives) > 0)
    search = Search(problem.evaluator, problem.language, options, sample, effort)
    with progress.task("Learning"):
        found = search.run()
    if len(sample.nodes) < len(positives) + len(rivals):

        def loss(tree: Tree, price: float) -> float:
            scores = Scores.of(problem.evaluator.mask(tree), positives, rivals)
            counts = np.array([scores.true_positives, scores.false_positives])
            return (
                float(sample.evidence.bits(*counts / sample.evidence.scales)) + search.share * price
            )

        found.sort(key=lambda candidate: loss(candidate.tree, candidate.price))
    # Where ⊤ wins, the best guess still says more, and it comes with a warning.
    telling = [each.tree for each in found if sample.favours_positives(each.column)]
    trees = _varied(telling or [TOP], 1 + options.runners_up)
    depth = max(search.depth, *(tree.depth for tree in trees))
    outcome = Outcome(
        problem, tuple(map(factored, trees)), depth, effort.timed_out, found[0].tree is TOP
    )
    return Hypothesis(outcome, 0)


def _varied(trees: list[Tree], count: int) -> list[Tree]:
    """The first few, without those that only add something to a better one."""
    chosen: dict[Tree, set[Tree]] = {}
    for tree in trees:
        parts = {*tree.conjuncts, *tree.disjuncts}
        padded = any(better <= set(subtrees(tree)) for better in chosen.values())
        if len(chosen) < count and not padded:
            chosen[tree] = parts - {tree} or parts
    return list(chosen)
