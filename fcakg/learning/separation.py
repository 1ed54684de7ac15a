"""Whether any ℰℒ expression separates the examples, decided by the mmsc of the positives.

Every expression that all positives satisfy follows from their mmsc. So a negative that satisfies
the mmsc satisfies them all, and blocks the separation.
"""

from dataclasses import dataclass, replace

from fcakg.core.bits import Ids
from fcakg.core.budget import Meter
from fcakg.el import build
from fcakg.el.mmsc.closure import separating
from fcakg.el.mmsc.product import STEP
from fcakg.el.mmsc.specific import Specifics
from fcakg.el.shortening import shorten
from fcakg.el.tree import Tree
from fcakg.errors import LimitError
from fcakg.learning.problem import Problem
from fcakg.learning.search.effort import Effort

#: What the mmsc may take, in the units of `Product`, where an answer is asked for.
BLOCKING_WORK = 1_000_000
#: Its share where nobody chose the depth, so that an answer for a lesser one will do.
_UNASKED_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Blockers:
    """The negatives that no ℰℒ expression of this depth rules out while it keeps the positives."""

    negatives: Ids
    depth: int


def _separating(
    specifics: Specifics, positives: Ids, negatives: Ids, effort: Effort
) -> tuple[list[Tree], Ids] | None:
    specifics.renew(Meter(int(effort.work_left * STEP), effort.deadline))
    try:
        parts, left = separating(specifics, positives, specifics.evaluator.mask_of(negatives))
    except LimitError:
        effort.is_late()
        return None
    return parts, negatives[left[negatives]]


def separator(specifics: Specifics, positives: Ids, negatives: Ids, effort: Effort) -> Tree | None:
    """A short tree that keeps the positives and rules out all negatives but the blockers."""
    found, evaluator = _separating(specifics, positives, negatives, effort), specifics.evaluator
    if found is None:
        return None
    return shorten(evaluator, build.conjunction(found[0]), evaluator.mask_of(negatives))


def blockers(problem: Problem, deepest: int, seconds: float) -> Blockers:
    """The blockers at this depth, or at the greatest that can be decided within the effort."""
    options, language = problem.options, problem.language
    share = _UNASKED_SHARE if options.depth is None else 1
    effort = Effort.of(share * options.scale * BLOCKING_WORK, seconds)
    # Depth 0 takes next to no work, so there is an answer even when the time is up.
    classes = Specifics(problem.evaluator, language).mmsc(problem.positives, 0)
    known = Blockers(problem.negatives[problem.evaluator.mask(classes)[problem.negatives]], 0)
    for depth in sorted({min(step, deepest) for step in (1, 2, 3, 4, 8, 16, 32, 64)} - {0}):
        shallow = replace(language, depth=depth)
        specifics = Specifics(problem.evaluator, shallow, every_bound=options.ranges)
        if (found := _separating(specifics, problem.positives, known.negatives, effort)) is None:
            break
        known = Blockers(found[1], depth)
    return known
