"""A graph as triples again."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from fcakg.core.bits import Ids
from fcakg.graph.adjacency import paired, sorted_set, spans, within
from fcakg.graph.index import Index
from fcakg.graph.iris import COMMENT, INDIVIDUAL, LABEL, OWL, SUBCLASS, SUBPROPERTY, TYPE, as_iri
from fcakg.graph.literals import STRING, Literal, is_literal, literal_term
from fcakg.graph.predicates import SUBCLASSES, TYPES

if TYPE_CHECKING:
    import rdflib


def numbered(
    graph: Index, types: Sequence[str], subclasses: Sequence[str], as_stated: bool = False
) -> tuple[list[str], list[Ids]]:
    """Terms, and blocks of triples of their positions, that give the same graph again.

    Each type and subclass is stated with all the predicates given for it. A value is spelled as
    its role has it. `as_stated` gives all such spellings, and leaves out what subroles give.
    """
    terms: list[str] = []
    blocks: list[Ids] = []

    def listed(more: Iterable[str]) -> int:
        first = len(terms)
        terms.extend(more)
        return first

    def state(subjects: Ids, predicate: str, objects: Ids) -> None:
        predicates = np.full(len(subjects), listed([predicate]))
        blocks.append(np.stack([subjects, predicates, objects], 1, dtype=np.int32))

    # Nodes come first, so that a node is its own position.
    listed([*graph.entities, *graph.literals])
    classes, roles = listed(graph.classes), listed(graph.roles)
    below = graph.superroles.reversed(len(graph.roles))
    aliased = filter(is_literal, graph.aliases.terms.take(sorted_set(graph.aliases.rows[:, 0])))
    merged = np.array([node for node in map(graph.node, aliased) if node is not None], np.int32)
    for role, predicate in enumerate(graph.roles):
        sources, targets = graph.edges(role)
        for subrole in below[role].tolist() if as_stated else []:
            own = ~within(paired(sources, targets), paired(*graph.edges(subrole)))
            sources, targets = sources[own], targets[own]
        values = sorted_set(targets[within(targets, merged)]) if len(merged) else merged
        if len(values):
            spelled = [graph.spellings(terms[value], predicate) for value in values.tolist()]
            counts = np.array([len(some) if as_stated else 1 for some in spelled])
            first = listed(chain.from_iterable(it if as_stated else it[:1] for it in spelled))
            stops, is_merged = first + np.cumsum(counts), within(targets, merged)
            at = values.searchsorted(targets[is_merged])
            state(
                sources[is_merged].repeat(counts[at]),
                predicate,
                spans((stops - counts)[at], stops[at]),
            )
            sources, targets = sources[~is_merged], targets[~is_merged]
        state(sources, predicate, targets)
    for lower, predicates, upper, pairs in [
        (0, types, classes, graph.types),
        (classes, subclasses, classes, graph.superclasses),
        (roles, [SUBPROPERTY], roles, graph.superroles),
    ]:
        for predicate in predicates:
            state(lower + pairs.sources, predicate, upper + pairs.targets)
    silent = np.ones(graph.node_count, bool)
    for stated in (graph.types.sources, graph.forward.sources, graph.forward.targets):
        silent[stated] = False
    alone = np.flatnonzero(silent[: len(graph.entities)])
    state(alone, TYPE, np.full(len(alone), listed([INDIVIDUAL])))
    label = graph.vocabulary.labels[0] if as_stated and graph.vocabulary.labels else LABEL
    for predicate, texts in [(label, graph.labels), (COMMENT, graph.descriptions)]:
        each = np.arange(len(texts.terms))
        state(listed(texts.terms) + each, predicate, listed(map(literal_term, texts.texts)) + each)
    return terms, blocks


def triples(
    graph: Index, types: Sequence[str] = (TYPE,), subclasses: Sequence[str] = (SUBCLASS,)
) -> Iterator[tuple[str, str, str]]:
    """The same statements, as interned terms."""
    terms, blocks = numbered(graph, types, subclasses)
    for block in blocks:
        subjects, predicates, objects = (map(terms.__getitem__, ids) for ids in block.T.tolist())
        yield from zip(subjects, predicates, objects, strict=True)


def to_rdflib(graph: Index) -> "rdflib.Graph":
    """The graph's `triples`, with valid IRIs.

    Reasoners need `rdf:type` and `rdfs:subClassOf`, while the queries and shapes that are written
    for the graph use its source's predicates. So where those differ, both are stated.
    """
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
    words = graph.vocabulary
    types = _with_own(TYPE, words.types)
    subclasses = _with_own(SUBCLASS, words.subclasses or words.equivalences)
    # Without these, a predicate that only the source explained would come back as a role.
    meanings = [
        (own, SUBPROPERTY, standard)
        for standard, *others in (types, subclasses)
        for own in others
        if own not in (*TYPES, *SUBCLASSES, OWL + "equivalentClass")
    ]
    stated = chain(triples(graph, types, subclasses), meanings)
    exported.addN((node(s), node(p), node(o), exported) for s, p, o in stated)
    return exported


def _with_own(standard: str, own: Sequence[str]) -> list[str]:
    return [standard] if standard in own else [standard, *own[:1]]
