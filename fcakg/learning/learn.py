"""Learning an expression from examples."""

from collections.abc import Iterable

from fcakg.el.queries import Entities
from fcakg.errors import InputError
from fcakg.graph.sources import GraphSource, index_of
from fcakg.learning.definition import definition
from fcakg.learning.fitting import fit
from fcakg.learning.hypothesis import Hypothesis
from fcakg.learning.options import LearningOptions
from fcakg.learning.problem import Problem


def learn(
    graph: GraphSource,
    positives: Entities | None = None,
    negatives: Entities | None = None,
    *,
    target: str | None = None,
    define: str | None = None,
    depth: int | None = None,
    roles: Iterable[str] | str | None = None,
    el: bool = False,
    unions: bool | None = None,
    values: bool | None = None,
    ranges: bool | int | None = None,
    inverse: bool | None = None,
    counts: bool | None = None,
    any_role: bool | None = None,
    negation: bool = False,
    only: bool = False,
    simplicity: float = 1,
    effort: float = 1,
    time_limit: float = 60,
    runners_up: int = 4,
) -> Hypothesis:
    """A short expression that the positives satisfy and the negatives do not, as far as they allow.

    Args:
        graph: A `Graph`, or anything that `load` takes.
        positives: Entities by IRI, prefixed name or label, a table of one column, a cluster, an
            expression, or the `Path` of a file with one entity a line.
        negatives: The same. Without them, the positives are set against all other entities.
        target: A role or column that states the labels, as `"role=value"`, or as `"role"` if it has
            two values. It gives the examples that are not given, and is hidden from the search.
        define: A class of an ontology, for which to propose a definition in ℰℒ. The examples are
            its subclasses and all other classes; neither it nor a class below it is used.
        depth: The greatest role depth. By default it grows as needed.
        roles: The roles that may be used. By default, all.
        el: Stay in ℰℒ and OWL 2 EL. Only `values`, `ranges` and `inverse` can be turned on again.
        unions: Allow `C ⊔ D`; on by default.
        values: Allow `∃r.{a}`; on by default.
        ranges: Allow thresholds on numbers and dates, as in `∃r.[≥ 5]`. By default any; a number
            allows so many on each role, which split its values evenly.
        inverse: Allow `∃r⁻.C`. By default this and the next two are used only where they pay.
        counts: Allow `≥n r.C` and `≤n r.C`.
        any_role: Allow `∃any role.C`, in a graph with 8 or more roles between entities.
        negation: Allow `¬C`.
        only: Allow `∀r.C`.
        simplicity: What length weighs against errors. Above 1 is shorter; 0 fits all that it can.
        effort: The work to do, as a multiple of the usual. Above 100 it counts as 100.
        time_limit: The seconds after which the best hypothesis so far is returned.
        runners_up: The most further hypotheses to return.

    Returns:
        The best hypothesis, with its scores and runners-up.

    >>> from fcakg import Graph
    >>> graph = Graph.from_triples([("ann", "child", "bob"), ("bob", "child", "cy")])
    >>> print(learn(graph, ["ann"], ["bob", "cy"]).expression)
    ∃child.∃child.⊤
    """
    options = LearningOptions.of(
        depth=depth,
        roles=roles,
        el=el or define is not None,
        unions=unions,
        values=values,
        ranges=ranges,
        inverse=inverse,
        negation=negation,
        only=only,
        counts=counts,
        any_role=any_role,
        simplicity=simplicity,
        effort=effort,
        time_limit=time_limit,
        runners_up=runners_up,
    )
    if define is None:
        return Hypothesis(fit(Problem.of(graph, positives, negatives, options, target)))
    if positives is not None or target is not None or negatives is not None:
        raise InputError(
            "`define` chooses the examples; leave out `positives`, `negatives` and `target`"
        )
    return Hypothesis(definition(index_of(graph), define, options))
