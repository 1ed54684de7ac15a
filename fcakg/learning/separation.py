"""Whether any ℰℒ expression separates the examples, decided by the mmsc of the positives.

Every expression that all positives satisfy follows from their mmsc. So a negative that satisfies
the mmsc satisfies them all, and blocks the separation.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from fcakg.core.bits import Ids
from fcakg.core.budget import Meter
from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.language import Language
from fcakg.el.mmsc.closure import separating
from fcakg.el.mmsc.specific import Specifics
from fcakg.el.shortening import shorten
from fcakg.el.tree import Tree
from fcakg.errors import LimitError
from fcakg.learning.problem import Problem

#: The share of all work that the mmsc may take, where an answer is asked for.
BLOCKING_SHARE = 0.04
#: Its share where nobody chose the depth, so that an answer for a lesser one will do.
_UNASKED_SHARE = 0.008


def _separating(
    specifics: Specifics, positives: Ids, negatives: Ids, meter: Meter
) -> tuple[list[Tree], Ids] | None:
    specifics.renew(meter)
    try:
        parts, left = separating(specifics, positives, specifics.evaluator.mask_of(negatives))
    except LimitError:
        return None
    return parts, negatives[left[negatives]]


def separator(
    evaluator: Evaluator,
    language: Language,
    every_bound: bool,
    positives: Ids,
    negatives: Ids,
    meter: Meter,
) -> Tree | None:
    """A short tree that keeps the positives and rules out all negatives but the blockers."""
    specifics = Specifics(evaluator, language, every_bound=every_bound)
    if (found := _separating(specifics, positives, negatives, meter)) is None:
        return None
    return shorten(evaluator, build.conjunction(found[0]), evaluator.mask_of(negatives))


@dataclass(frozen=True, eq=False)
class Separability:
    """What stands in the way of a separation up to some depth, worked out when first asked for."""

    problem: Problem
    deepest: int
    seconds: float

    @cached_property
    def blockers(self) -> tuple[Ids, int]:
        """The negatives that satisfy the mmsc, at the greatest depth that the work allows."""
        problem, options = self.problem, self.problem.options
        evaluator, positives, negatives = problem.evaluator, problem.positives, problem.negatives
        share = _UNASKED_SHARE if options.depth is None else BLOCKING_SHARE
        work = options.meter(self.seconds).part(share)
        # Depth 0 takes next to no work, so there is an answer even when the time is up.
        classes = Specifics(evaluator, problem.language).mmsc(positives, 0)
        known = negatives[evaluator.mask(classes)[negatives]], 0
        for depth in sorted(
            {min(step, self.deepest) for step in (1, 2, 3, 4, 8, 16, 32, 64)} - {0}
        ):
            shallow = replace(problem.language, depth=depth)
            specifics = Specifics(evaluator, shallow, every_bound=options.every_bound)
            if (found := _separating(specifics, positives, known[0], work)) is None:
                break
            known = found[1], depth
        return known
