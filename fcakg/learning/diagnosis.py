"""The notes on a hypothesis: why it makes errors, and what would mend them."""

from collections.abc import Iterator
from dataclasses import replace
from time import monotonic
from typing import Any

from fcakg.core.text import counted
from fcakg.el.expression import Expression
from fcakg.el.tree import RESTRICTIONS, Op, Tree, subtrees
from fcakg.graph.iris import ANY_ROLE
from fcakg.learning.fitting import Outcome, fit
from fcakg.learning.problem import named

#: The option that allows each operator.
_OPTIONS = {
    Op.OR: "unions",
    Op.VALUE: "values",
    Op.RANGE: "ranges",
    Op.NOT: "negation",
    Op.ONLY: "only",
    Op.AT_LEAST: "counts",
    Op.AT_MOST: "counts",
}
_BEYOND_EL = {"inverse": "inverse roles", "only": "'only'"}
_BEYOND_EL |= {name: name for name in ("counts", "negation", "ranges", "unions")}
#: The effort of the search in the full language, as a share of the user's.
_GLANCE = 0.25


def options_used(tree: Tree) -> list[str]:
    """The options without which a tree cannot be learned."""
    parts = list(subtrees(tree))
    used = {_OPTIONS[part.op] for part in parts if part.op in _OPTIONS}
    roles = [part.role for part in parts if part.op in RESTRICTIONS]
    used |= {"inverse" for role in roles if role.inverse}
    return sorted(used | {"any_role" for role in roles if role.iri == ANY_ROLE})


def fails_to_separate(outcome: Outcome) -> bool:
    """Whether the best tree has errors that the time limit does not explain."""
    return outcome.problem.labelled and _errors(outcome) > 0 and not outcome.timed_out


def notes(outcome: Outcome) -> Iterator[str]:
    """What was hidden, whether time ran out, why errors remain, and what is beyond OWL 2 EL."""
    problem = outcome.problem
    yield from problem.notes
    if outcome.timed_out:
        yield (
            f"The time limit of {problem.options.time_limit:g} s cut the search short, "
            "so another run may give another result."
        )
    if outcome.weak:
        yield "Nothing that was found sets the positives apart more than chance might."
    if problem.defined and _errors(outcome):
        yield (
            "As a definition, it would make subclasses of the negatives that match, and give the "
            "missed positives what they lack."
        )
    if fails_to_separate(outcome):
        yield _obstacle(outcome)
        yield from _richer_language(outcome)
    if beyond := [
        _BEYOND_EL[name] for name in options_used(outcome.trees[0]) if name in _BEYOND_EL
    ]:
        way_back = "" if problem.options.el else "; `el=True` stays inside"
        yield f"The expression leaves OWL 2 EL, because it uses {', '.join(beyond)}{way_back}."


def _obstacle(outcome: Outcome) -> str:
    problem = outcome.problem
    blockers, depth = outcome.separability.blockers
    if len(blockers):
        return (
            f"No ℰℒ expression of depth {depth} or less separates the examples: all that "
            f"the positives share also holds of {named(problem.graph, blockers)}."
        )
    if problem.options.simplicity:
        return (
            "An ℰℒ expression separates the examples, but the errors that it would mend do not pay "
            "for its length. `simplicity=0` fits them all."
        )
    return "An ℰℒ expression separates the examples. More `effort` may find it."


def _errors(outcome: Outcome) -> int:
    return sum(map(len, outcome.mistakes(outcome.trees[0])))


def _richer_language(outcome: Outcome) -> Iterator[str]:
    """The options that would at least halve the errors, as short searches with them show."""
    problem, wide = outcome.problem, outcome.problem.options.widened()
    deadline = monotonic() + outcome.separability.seconds
    off = [name for name in {*_OPTIONS.values(), "inverse", "any_role"} if not getattr(wide, name)]
    off += ["depth"] * (wide.depth is not None)

    def attempt(names: list[str]) -> tuple[Outcome, list[str]] | None:
        if not names or (seconds := deadline - monotonic()) <= 0:
            return None
        changes: dict[str, Any] = {name: None if name == "depth" else True for name in names}
        changes |= {"effort": _GLANCE * wide.scale, "time_limit": seconds}
        richer = fit(problem.with_options(replace(wide, **changes)))
        tree, errors = richer.trees[0], _errors(richer)
        used = options_used(tree) + ["depth"] * (tree.depth > problem.language.depth)
        needed = [name for name in used if name in names]
        helps = needed and 2 * errors <= _errors(outcome) and not (errors and richer.weak)
        return (richer, needed) if helps else None

    if problem.defined or not (best := attempt(off)):
        return
    singly = filter(None, (attempt([name]) for name in best[1] if len(best[1]) > 1))
    richer, needed = next((each for each in singly if _errors(each[0]) <= _errors(best[0])), best)
    depth, errors = richer.trees[0].depth, _errors(richer)
    given = " and ".join(f"`{name}={depth if name == 'depth' else True}`" for name in needed)
    does = f"makes only {counted(errors, 'error')}" if errors else "separates the examples"
    expression = Expression(richer.trees[0], problem.graph.names)
    yield f"With {given}, {expression.write(brief=True)} {does}."
