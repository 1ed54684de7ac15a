"""A hypothesis for people and programs to read: text, HTML, JSON and OWL."""

from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from fcakg.core.text import Excerpt
from fcakg.el.tree import Op, subtrees
from fcakg.errors import InputError
from fcakg.learning.problem import named

if TYPE_CHECKING:
    from fcakg.learning.hypothesis import Hypothesis
    from fcakg.output.ontology import Ontology


def _fails_to_separate(hypothesis: "Hypothesis") -> bool:
    """Whether it has errors that the time limit does not explain."""
    labelled = hypothesis.outcome.problem.labelled
    return labelled and hypothesis.scores.errors > 0 and not hypothesis.timed_out


def notes(hypothesis: "Hypothesis") -> list[str]:
    """Whether time ran out, and why the examples are not separated."""
    outcome, found = hypothesis.outcome, []
    if outcome.timed_out:
        found.append(
            f"The time limit of {outcome.problem.options.time_limit:g} s cut the search short, "
            "so another run may give another result."
        )
    if outcome.weak:
        found.append("Nothing that was found sets the positives apart more than chance might.")
    if not _fails_to_separate(hypothesis):
        return found
    blockers = outcome.blockers
    if len(blockers.negatives):
        others = named(outcome.problem.graph, blockers.negatives)
        found.append(
            f"No ℰℒ expression of depth {blockers.depth} or less separates the examples: all that "
            f"the positives share also holds of {others}."
        )
    elif outcome.problem.options.simplicity:
        found.append(
            "An ℰℒ expression separates the examples, but the errors that it would mend do not pay "
            "for its length. Set the simplicity to 0 to fit them all."
        )
    else:
        found.append("An ℰℒ expression separates the examples. More effort may find it.")
    return found


def _figures(hypothesis: "Hypothesis") -> dict[str, str]:
    scores = hypothesis.scores
    if hypothesis.outcome.problem.labelled:
        figures = {"F1": f"{scores.f1:.3f}", "accuracy": f"{scores.accuracy:.3f}"}
    else:
        figures = {"recall": f"{scores.recall:.3f}", "instances": f"{hypothesis.size:,}"}
    return figures | {"length": f"{hypothesis.expression.length:,}"}


def _mistakes(hypothesis: "Hypothesis") -> dict[str, str]:
    kinds = zip(("positives missed", "negatives matched"), hypothesis.mistakes, strict=True)
    return {kind: named(hypothesis.outcome.problem.graph, ids) for kind, ids in kinds}


def text(hypothesis: "Hypothesis") -> str:
    """The expression, its scores, its mistakes, and a table of the runners-up."""
    expression, scores = hypothesis.expression, hypothesis.scores
    problem = hypothesis.outcome.problem
    figures = ", ".join(f"{name} {value}" for name, value in _figures(hypothesis).items())
    lines = [str(expression), expression.english(), figures]
    lines[-1] += f"; positives {len(problem.positives):,}"
    if problem.labelled:
        lines[-1] += f", negatives {len(problem.negatives):,}"
        lines[-1] += f" (⊤: F1 {scores.baseline.f1:.3f}, accuracy {scores.baseline.accuracy:.3f})"
    lines += [f"{kind}: {names}" for kind, names in _mistakes(hypothesis).items() if names]
    if others := hypothesis.runners_up:
        rows = [[*_figures(each).values(), str(each.expression)] for each in others]
        lines += ["", Excerpt([[*_figures(hypothesis), "runner-up"], *rows]).text()]
    return "\n".join(lines)


def html(hypothesis: "Hypothesis") -> str:
    """A table with a row for the hypothesis and for each runner-up."""
    rows = [
        {"expression": str(each.expression)} | _figures(each) | _mistakes(each)
        for each in [hypothesis, *hypothesis.runners_up]
    ]
    shown = [name for name in rows[0] if any(row[name] for row in rows)]
    remarks = [f"In English: {hypothesis.expression.english()}.", *hypothesis.notes]
    cells = [[row[name] for name in shown] for row in rows]
    return Excerpt([shown, *cells], " ".join(remarks)).html()


def _record(hypothesis: "Hypothesis") -> dict[str, Any]:
    expression, scores = hypothesis.expression, hypothesis.scores
    return {
        "expression": str(expression),
        "manchester": expression.manchester(),
        "english": expression.english(),
        "length": expression.length,
        "depth": expression.depth,
        "size": hypothesis.size,
        **{name: getattr(scores, name) for name in ("f1", "accuracy", "precision", "recall")},
        "false_positives": sorted(hypothesis.false_positives),
        "false_negatives": sorted(hypothesis.false_negatives),
    }


def document(hypothesis: "Hypothesis") -> dict[str, Any]:
    """All that the text shows, with full IRIs."""
    baseline = hypothesis.scores.baseline
    return _record(hypothesis) | {
        "baseline": {"f1": baseline.f1, "accuracy": baseline.accuracy},
        "timed_out": hypothesis.timed_out,
        "blockers": sorted(hypothesis.blockers) if _fails_to_separate(hypothesis) else [],
        "notes": hypothesis.notes,
        "runners_up": [_record(each) for each in hypothesis.runners_up],
    }


def ontology(hypothesis: "Hypothesis", name: str, base: str | None) -> "Ontology":
    """One defined class, with its scores as annotations."""
    from fcakg.output.owl import DEFAULT_BASE, OwlWriter

    if not isinstance(name, str) or not name.strip():
        raise InputError(f"the class needs a name, not {name!r}")
    expression, comment = hypothesis.expression, "A class learned from examples."
    if any(
        part.op in (Op.NOT, Op.ONLY, Op.AT_MOST, Op.AT_LEAST) for part in subtrees(expression.tree)
    ):
        comment += " It was learned under a closed world, so a reasoner may find fewer instances."
    found = OwlWriter(hypothesis.outcome.problem.graph, comment, base or DEFAULT_BASE)
    annotations: dict[str, str | float] = {"comment": expression.english()}
    annotations |= {"f1": hypothesis.f1, "accuracy": hypothesis.accuracy}
    found.define(quote("_".join(name.split()), safe=""), expression.tree, name, annotations)
    return found.ontology()
