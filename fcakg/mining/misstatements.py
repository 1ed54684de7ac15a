"""The wrong statements that `check` finds, put as axioms and their exceptions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fcakg.el import build
from fcakg.el.tree import TOP, Role, Tree
from fcakg.graph.iris import BLANK
from fcakg.mining.census import Census
from fcakg.mining.shapes.findings import Findings, blamed, evidence, findings_of
from fcakg.mining.shapes.model import Path
from fcakg.mining.shapes.paths import DataGraph
from fcakg.mining.shapes.result import own_breaches
from fcakg.mining.shapes.validation import Breach

#: What these find is missing, not wrong, and the axioms have their own say on that.
_GAPS = ("minCount", "equals")


class Misstatement(NamedTuple):
    """An entity that should satisfy `missing`, as `exception` should the axiom's `conclusion`."""

    entity: int
    missing: Tree
    score: float
    premise: Tree
    conclusion: Tree
    exception: int
    breach: Breach
    #: Its cause among the findings.
    cause: int


def misstatements(census: Census, roles: set[str]) -> tuple[Findings, list[Misstatement]]:
    """The findings, and one item for each entity at fault in what is stated with these roles."""
    nodes = DataGraph(census.graph)
    findings = findings_of(nodes, own_breaches(census, nodes))
    found: list[Misstatement] = []
    for cause, breaches in enumerate(findings._causes):
        usable = (
            it for it in breaches if _role(it.shape.path, roles) and it.test.kind not in _GAPS
        )
        if breach := next(usable, None):
            found += _translated(nodes, breach, cause, roles)
    return findings, found


def _translated(
    nodes: DataGraph, breach: Breach, cause: int, roles: set[str]
) -> Iterator[Misstatement]:
    role, (kind, argument) = _role(breach.shape.path, roles), breach.test
    assert role is not None
    targets = breach.root.targets if breach.root else ()
    classes = [term for how, term in targets[:1] if how in ("targetClass", "targetNode")]
    premise = build.named(classes[0]) if classes else build.some(role)
    culprits, score = blamed(nodes, breach), evidence(breach)
    for row in np.sort(np.unique(culprits, return_index=True)[1]).tolist():
        culprit, focus = int(culprits[row]), int(breach.foci[row])
        if breach.values is None:
            missing = conclusion = build.at_most(argument, role, TOP)
        elif culprit != focus and kind == "class":
            missing = build.named(argument)
            conclusion = build.only(role, missing)
        elif (term := nodes.term(breach.values[row])).startswith(BLANK):
            continue
        else:
            missing = conclusion = build.negation(build.some(role, build.value(term)))
            culprit = focus
        yield Misstatement(culprit, missing, score, premise, conclusion, focus, breach, cause)


def _role(path: Path | None, roles: set[str]) -> Role | None:
    """The role that a path of one step follows, if it is one of these."""
    if path is None or isinstance(path, str):
        return Role(path) if path in roles and path else None
    if path.kind not in ("inverse", "alternative"):
        return None
    inner = _role(path.parts[0], roles)
    return Role(inner.iri, True) if inner and path.kind == "inverse" else inner
