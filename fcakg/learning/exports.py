"""A learned expression as the definition of a class, in OWL or for ROBOT."""

from urllib.parse import quote

from fcakg.core.files import FilePath
from fcakg.el import build
from fcakg.el.expression import Expression
from fcakg.errors import InputError
from fcakg.learning.diagnosis import options_used
from fcakg.learning.problem import Problem
from fcakg.learning.scores import Scores
from fcakg.output.ontology import Ontology
from fcakg.output.owl import DEFAULT_BASE, OwlWriter, checked_base
from fcakg.output.robot import TemplateRow, robot_template


def ontology(
    problem: Problem, expression: Expression, scores: Scores, name: str, base: str | None
) -> Ontology:
    """One defined class, with its scores as annotations."""
    comment = "A class learned from examples."
    if {"negation", "only", "counts"} & set(options_used(expression.tree)):
        comment += " It was learned under a closed world, so a reasoner may find fewer instances."
    writer = OwlWriter(problem.graph, comment, base or DEFAULT_BASE)
    annotations: dict[str, str | float] = {"comment": expression.english()}
    annotations |= {"f1": scores.f1, "accuracy": scores.accuracy}
    if problem.defined is None:
        writer.define(_local_name(name), expression.tree, name, annotations)
        return writer.ontology()
    writer.equate(build.named(problem.defined), expression.tree, annotations)
    return writer.ontology(problem.graph.vocabulary.ontologies)


def template(
    problem: Problem, expression: Expression, name: str, base: str | None, path: FilePath | None
) -> str | None:
    """A ROBOT template of one row."""
    if "any_role" in options_used(expression.tree):
        raise InputError("a ROBOT template cannot say 'any role'; write OWL, or `any_role=False`")
    iri = problem.defined or checked_base(base or DEFAULT_BASE) + _local_name(name)
    row = TemplateRow(iri, "" if problem.defined else name, expression.tree)
    return robot_template([row], problem.graph, path)


def _local_name(name: str) -> str:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"the class needs a name, not {name!r}")
    return quote("_".join(name.split()), safe="")
