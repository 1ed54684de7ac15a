"""The part of a graph that a clustering rests on, as plain lists, and the graph that they make."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from fcakg.clustering.scope import Scope
from fcakg.core.bits import Ids
from fcakg.graph.assembly import Pairs, assemble
from fcakg.graph.index import Index
from fcakg.graph.terms import Terms, Texts


def excerpt(scope: Scope) -> dict[str, Any]:
    """The statements that a description of an object can reach, with their classes and labels."""
    graph, evaluator = scope.graph, scope.evaluator
    inner, reached = evaluator.mask_of(scope.level.nodes[:0]), evaluator.mask_of(scope.level.nodes)
    for _ in range(scope.language.depth):
        # An inverse role does not lead back from a literal.
        inner[: len(graph.entities)] = reached[: len(graph.entities)]
        for role in scope.language.roles:
            reached |= evaluator.image(role, inner)
    nodes = np.flatnonzero(reached)
    entities = nodes[nodes < len(graph.entities)]
    edges: list[list[list[int]]] = [[[], []] for _ in range(len(graph.roles))]
    for role in scope.language.roles:
        if not role.inverse:
            sources, targets = evaluator.edges(role)
            kept = inner[sources] | (inner[targets] & scope.language.inverse)
            ends = [nodes.searchsorted(end[kept]).tolist() for end in (sources, targets)]
            edges[graph.roles.find(role.iri) or 0] = ends
    typed, stated = graph.types.gather(entities)
    classes = graph.superclasses.reach(stated)
    lower, upper = graph.superclasses.gather(classes)
    terms = {
        "entities": graph.entities.take(entities),
        "literals": graph.literals.take(nodes[len(entities) :] - len(graph.entities)),
        "roles": list(graph.roles),
        "classes": graph.classes.take(classes),
    }
    named = {*terms["entities"], *terms["roles"], *terms["classes"]}
    return {
        **terms,
        "edges": edges,
        "types": [typed.tolist(), classes.searchsorted(stated).tolist()],
        "superclasses": [lower.tolist(), classes.searchsorted(upper).tolist()],
        "superroles": [graph.superroles.sources.tolist(), graph.superroles.targets.tolist()],
        "labels": {term: label for term, label in graph.labels.items() if term in named},
    }


def from_excerpt(saved: dict[str, Any]) -> Index:
    """Raises `ValueError`, `TypeError` or `KeyError` if the lists are not an excerpt."""
    entities, literals, roles, classes = (
        _terms(saved[kind]) for kind in ("entities", "literals", "roles", "classes")
    )
    if len(saved["edges"]) != len(roles):
        raise ValueError("each role needs its edges")
    if len(literals.starting_with('"')) != len(literals) or entities.starting_with('"'):
        raise ValueError("entities and literals are mixed up")
    nodes = len(entities) + len(literals)
    graph = assemble(
        entities,
        roles,
        [_pairs(ends, len(entities), nodes) for ends in saved["edges"]],
        literals=literals,
        classes=classes,
        types=_pairs(saved["types"], len(entities), len(classes)),
        superclasses=_pairs(saved["superclasses"], len(classes), len(classes)),
        superroles=_pairs(saved["superroles"], len(roles), len(roles)),
    )
    return replace(graph, labels=Texts.of(saved["labels"]))


def indices(values: Any, count: int) -> Ids:
    """A list of positions among `count` things."""
    found = np.array(values, np.int64)
    if found.ndim != 1 or ((found < 0) | (found >= count)).any():
        raise ValueError("a position is out of range")
    return found


def texts(values: Any) -> list[str]:
    """A list of strings."""
    if not isinstance(values, list):
        raise TypeError("expected a list of names")
    "".join(values).encode()
    return values


def _terms(values: Any) -> Terms:
    if any(one >= other for one, other in pairwise(texts(values))):
        raise ValueError("names are out of order")
    return Terms.of(values)


def _pairs(ends: Any, source_count: int, target_count: int) -> Pairs:
    sources, targets = ends
    if len(sources) != len(targets):
        raise ValueError("a pair lacks an end")
    return Pairs(indices(sources, source_count), indices(targets, target_count))
