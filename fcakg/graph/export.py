"""A graph as triples again."""

from collections.abc import Iterator
from functools import cache
from itertools import repeat
from typing import TYPE_CHECKING

from fcakg.graph.iris import COMMENT, INDIVIDUAL, LABEL, SUBCLASS, SUBPROPERTY, TYPE, as_iri
from fcakg.graph.literals import STRING, Literal, is_literal
from fcakg.graph.model import Graph

if TYPE_CHECKING:
    import rdflib


def triples(
    graph: Graph, type_predicate: str = TYPE, subclass_predicate: str = SUBCLASS
) -> Iterator[tuple[str, str, str]]:
    """Statements of interned terms that give the same entities, edges, types and texts."""
    nodes = [*graph.entities, *graph.literals]
    for role, predicate in enumerate(graph.roles):
        sources, targets = (map(nodes.__getitem__, ends.tolist()) for ends in graph.edges(role))
        yield from zip(sources, repeat(predicate), targets)
    for lower, predicate, upper, pairs in [
        (graph.entities, type_predicate, graph.classes, graph.types),
        (graph.classes, subclass_predicate, graph.classes, graph.superclasses),
        (graph.roles, SUBPROPERTY, graph.roles, graph.superroles),
    ]:
        yield from zip(lower.take(pairs.sources), repeat(predicate), upper.take(pairs.targets))
    stated = {*graph.types.sources.tolist(), *graph.forward.sources.tolist()}
    stated.update(graph.forward.targets.tolist())
    for entity in range(len(graph.entities)):
        if entity not in stated:
            yield nodes[entity], TYPE, INDIVIDUAL
    for predicate, texts in [(LABEL, graph.labels), (COMMENT, graph.descriptions)]:
        yield from ((term, predicate, Literal(text).term) for term, text in texts.items())


def to_rdflib(graph: Graph) -> "rdflib.Graph":
    """The graph's `triples`, with valid IRIs."""
    import rdflib

    @cache
    def node(term: str) -> "rdflib.URIRef | rdflib.Literal":
        if not is_literal(term):
            return rdflib.URIRef(as_iri(term))
        text, datatype, language = Literal.from_term(term)
        if language or datatype == STRING:
            return rdflib.Literal(text, lang=language or None)
        return rdflib.Literal(text, datatype=as_iri(datatype), normalize=False)

    exported = rdflib.Graph()
    for prefix, namespace in graph.vocabulary.prefixes.items():
        exported.bind(prefix, namespace)
    exported.addN((node(s), node(p), node(o), exported) for s, p, o in triples(graph))
    return exported
