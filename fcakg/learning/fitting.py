"""From a problem to its best trees."""

from collections.abc import Iterable
from dataclasses import dataclass
from time import monotonic

import numpy as np

from fcakg.core import progress
from fcakg.core.bits import Ids
from fcakg.core.budget import Meter
from fcakg.el import build
from fcakg.el.queries import entity_ids
from fcakg.el.tree import TOP, Op, Tree, subtrees
from fcakg.learning.problem import Problem
from fcakg.learning.search.beam import Candidate
from fcakg.learning.search.driver import Learner
from fcakg.learning.search.mdl import gain
from fcakg.learning.search.rewriting import factored, narrowed
from fcakg.learning.search.sample import TrainingSample
from fcakg.learning.separation import Separability

_RESCORED = 8
#: On random labels, the luckiest tree tells a little more than it costs.
_CLEAR_MARGIN = 1.5
#: What inverses, counts and any role cost together, in bits of price. A wider search has more luck.
_PRICE_OF_A_LANGUAGE = 12.0


@dataclass(frozen=True, eq=False)
class Outcome:
    """A finished search, with its trees, the best first."""

    problem: Problem
    trees: tuple[Tree, ...]
    timed_out: bool
    #: Whether even the best tree may be luck.
    weak: bool
    #: It has the role depth that the search reached, and what is left of the time limit.
    separability: Separability

    def mistakes(self, tree: Tree) -> tuple[Ids, Ids]:
        """The positives that do not match, and the negatives that do."""
        problem = self.problem
        covered, positives, negatives = (
            problem.evaluator.mask(tree),
            problem.positives,
            problem.negatives,
        )
        return positives[~covered[positives]], negatives[covered[negatives]]


def fit(problem: Problem) -> Outcome:
    """The best trees for a problem."""
    options, positives, rivals = problem.options, problem.positives, problem.negatives
    meter = options.meter(options.time_limit)
    if not problem.labelled:
        rivals = np.setdiff1d(entity_ids(problem.graph, None), positives, assume_unique=True)
    search = _search(problem, positives, rivals, meter)
    found = (
        search.found if search.sample.whole else _beyond_the_sample(problem, search, rivals, meter)
    )
    trees, weak = _credible(found, search.sample)
    if search.fitted and problem.labelled and search.sample.whole and trees:
        trees.insert(0, narrowed(trees[0], problem.evaluator, search.sample, search.paths.prices))
    chosen = _varied(trees, 1 + options.runners_up) or [TOP]
    depth = max(search.depth, *(tree.depth for tree in chosen))
    separability = Separability(problem, depth, meter.deadline - monotonic())
    return Outcome(problem, tuple(map(factored, chosen)), meter.timed_out, weak, separability)


def _credible(found: list[Candidate], sample: TrainingSample) -> tuple[list[Tree], bool]:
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
    paid = sample.loss.share * prices
    order = np.flatnonzero(told > paid)
    if not len(order):
        order = np.argsort(prices - told, kind="stable")
    weak = bool(told[order[0]] <= _CLEAR_MARGIN * paid[order[0]])
    return [found[index].tree for index in order if told[index] > 0], weak


def _search(problem: Problem, positives: Ids, rivals: Ids, meter: Meter) -> Learner:
    """A search in the language that was asked for, and then one in the widest that is allowed.

    The second takes over only if it pays for its language. It starts from what the first found,
    so it never looks at what costs more than that.
    """
    options = problem.options
    sample = TrainingSample(positives, rivals, problem.labelled, options.simplicity)
    plain = Learner(problem, sample, meter.part(0.5))
    with progress.task("Learning"):
        plain.run()
        if (wide := options.widened()) == options or plain.convincing or meter.is_late:
            return plain
        rich = Learner(problem.with_options(wide), sample, meter.part(0.5), plain)
        rich.run()
    fee = sample.loss.share * _PRICE_OF_A_LANGUAGE
    return rich if rich.best.loss + fee < plain.best.loss else plain


def _beyond_the_sample(
    problem: Problem, search: Learner, rivals: Ids, meter: Meter
) -> list[Candidate]:
    """The best candidates in order of their loss on all examples.

    A sample holds few of the rivals that are most like the positives. So a second search looks
    only at those that the best tree lets in.
    """
    mask, positives, loss = problem.evaluator.mask, problem.positives, search.sample.loss
    best, trees = search.best.tree, [each.tree for each in search.found]
    trees = trees[:_RESCORED] + _varied(trees, _RESCORED)
    near = positives[mask(best)[positives]], rivals[mask(best)[rivals]]
    if len(near[0]) and 0 < 4 * len(near[1]) < len(rivals) and not meter.is_over:
        for each in _search(problem, *near, meter).found[:_RESCORED]:
            trees += [each.tree, build.conjunction([best, each.tree])]

    def total(each: Candidate) -> float:
        hits, false_hits = (
            np.array([mask(each.tree)[ids].sum() for ids in (positives, rivals)]) / loss.scales
        )
        return float(loss.total(hits, false_hits, each.price, each.joins))

    return sorted(search.beam.judged(list(dict.fromkeys(trees)), search.goal), key=total)


def _varied(trees: Iterable[Tree], count: int) -> list[Tree]:
    """The first few, without those that only add something to a better one."""
    chosen: dict[Tree, set[Tree]] = {}
    for tree in trees:
        if len(chosen) == count:
            break
        if not any(own <= set(subtrees(tree)) for own in chosen.values()):
            chosen[tree] = set(tree.parts) if tree.op in (Op.AND, Op.OR) else {tree}
    return list(chosen)
