"""What pySHACL reports, and what we do, in one form."""

import pyshacl
import rdflib
from rdflib import SH

from fcakg.graph.literals import Literal


def _name(node):
    return "_:" if isinstance(node, rdflib.BNode) or str(node).startswith("_:") else str(node)


def theirs(data, shapes):
    """Focus node, component and severity of each result."""
    graphs = (rdflib.Graph().parse(data=text, format="turtle") for text in (data, shapes))
    _, report, _ = pyshacl.validate(next(graphs), shacl_graph=next(graphs))
    return in_report(report)


def in_report(report):
    found = set()
    for result in report.objects(None, SH.result):
        component = str(report.value(result, SH.sourceConstraintComponent)).partition("#")[2]
        kind = component.removesuffix("ConstraintComponent")
        severity = str(report.value(result, SH.resultSeverity)).partition("#")[2].lower()
        found.add((_name(report.value(result, SH.focusNode)), kind[0].lower() + kind[1:], severity))
    return found


def ours(findings):
    def text(entity):
        return Literal.from_term(entity).text if entity.startswith('"') else _name(entity)

    return {(text(it.entity), it.constraint.kind, it.constraint.severity) for it in findings}
