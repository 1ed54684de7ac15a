"""From triples to a graph: which terms are entities, classes and roles."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from fcakg.bits import Ids, Mask
from fcakg.graph.adjacency import Adjacency, offsets_of, sorted_rows, sorted_set
from fcakg.graph.assembly import Pairs, assemble
from fcakg.graph.iris import BLANK, INDIVIDUAL, OWL, RDF, RDFS, SWRL, TYPE
from fcakg.graph.model import Graph, Vocabulary
from fcakg.graph.names import local_name
from fcakg.graph.options import Options
from fcakg.graph.predicates import LANGUAGES, Predicates, classify, hierarchy
from fcakg.graph.qualifiers import Qualifiers
from fcakg.graph.table import Table

#: The types of an ontology's own nodes, which are no entities whatever is said about them.
STRUCTURAL = (
    *(OWL + name for name in ["Ontology", "Restriction", "Axiom", "Annotation", "AllDifferent"]),
    *(OWL + name for name in ["AllDisjointClasses", "AllDisjointProperties"]),
    OWL + "NegativePropertyAssertion",
    RDF + "Statement",
    SWRL + "Imp",
)


def interpret(table: Table, options: Options, prefixes: dict[str, str]) -> Graph:
    """The graph that the triples describe."""
    predicates = classify(table, options, prefixes)
    unnamed = table.under(*LANGUAGES, BLANK, '"')
    structural = table.declared(*STRUCTURAL)

    is_edge = predicates.roles[table.predicates]
    is_edge &= (table.predicates != table.find(TYPE)) | ~unnamed[table.objects]
    is_data = ~structural[table.subjects] & ~structural[table.objects]
    edges = table.where(is_edge & is_data)

    above = hierarchy(table, predicates.subclasses, predicates.equivalences)
    typed, stated = table.pairs(predicates.types)
    is_meta = structural[typed]
    types = _past(unnamed, typed[~is_meta], stated[~is_meta], above)
    superclasses = _among(~unnamed, above)
    superroles = _among(predicates.roles, predicates.above)

    is_node = table.set_of(edges.subjects, edges.objects, types.sources)
    is_node |= table.declared(INDIVIDUAL, OWL + "Thing") & ~structural
    is_class = table.set_of(types.targets, above.sources, above.targets)
    is_class |= table.declared(OWL + "Class", RDFS + "Class")
    is_role = table.declared(OWL + "ObjectProperty", OWL + "DatatypeProperty")
    is_role |= table.set_of(predicates.above.reach(np.flatnonzero(table.set_of(edges.predicates))))
    is_role |= table.set_of(predicates.above.reach(np.flatnonzero(is_role)))
    is_role &= predicates.roles

    entities, entity = table.subset(is_node & ~table.literals)
    literals, literal = table.subset(is_node & table.literals)
    classes, class_id = table.subset(is_class & ~unnamed)
    roles, role = table.subset(is_role)
    node = np.where(table.literals, literal + np.int32(len(entities)), entity)
    of_roles = is_role[superroles.sources]
    graph = assemble(
        entities,
        roles,
        _by_role(role[edges.predicates], node[edges.subjects], node[edges.objects], len(roles)),
        literals=literals,
        classes=classes,
        types=Pairs(entity[types.sources], class_id[types.targets]),
        superclasses=Pairs(class_id[superclasses.sources], class_id[superclasses.targets]),
        superroles=Pairs(role[superroles.sources[of_roles]], role[superroles.targets[of_roles]]),
    )
    left_out = table.where(is_edge & ~is_data)
    spoken_of = table.set_of(left_out.subjects, left_out.objects, typed[is_meta & ~unnamed[stated]])
    vocabulary = Vocabulary(
        types=tuple(table.spelled(predicates.types & table.used_predicates)),
        subclasses=tuple(table.spelled(predicates.subclasses & table.used_predicates)),
        equivalences=tuple(table.spelled(predicates.equivalences & table.used_predicates)),
        structural=tuple(kind for kind in STRUCTURAL if (table.declared(kind) & spoken_of).any()),
        prefixes=dict(sorted(prefixes.items())),
    )
    return replace(
        graph,
        labels=predicates.labels,
        descriptions=predicates.descriptions,
        vocabulary=vocabulary,
        notes=tuple(_notes(table, predicates, is_node)),
        qualifiers=_qualifiers(table, predicates.excluded),
    )


def _among(visible: Mask, above: Adjacency) -> Pairs:
    """A hierarchy among the visible terms, with the paths through the others kept."""
    kept = visible[above.sources]
    return _past(~visible, above.sources[kept], above.targets[kept], above)


def _past(hidden: Mask, sources: Ids, targets: Ids, above: Adjacency) -> Pairs:
    """The pairs, with each hidden target replaced by the nearest visible terms above it."""
    known = frontier = sorted_set(sources.astype(np.int64) << 32 | targets)
    while len(frontier := frontier[hidden[frontier.astype(np.int32)]]):
        which, parents = above.gather(frontier.astype(np.int32))
        found = sorted_set(frontier[which] >> 32 << 32 | parents)
        frontier = found[known[known.searchsorted(found) % len(known)] != found]
        known = np.sort(np.concatenate([known, frontier]), kind="stable")
    known = known[~hidden[known.astype(np.int32)]]
    return Pairs(known >> 32, known.astype(np.int32))


def _by_role(roles: Ids, sources: Ids, targets: Ids, count: int) -> list[Pairs]:
    # NumPy sorts narrow integers by radix, in linear time.
    order = np.argsort(roles.astype(np.min_scalar_type(count)), kind="stable")
    sources, targets = sources[order], targets[order]
    spans = pairwise(offsets_of(roles, count).tolist())
    return [Pairs(sources[start:end], targets[start:end]) for start, end in spans]


def _qualifiers(table: Table, excluded: Mask) -> Qualifiers:
    rows = table.qualifiers[~excluded[table.qualifiers[:, 1]]]
    terms, rank = table.subset(table.set_of(rows))
    return Qualifiers(terms, sorted_rows(rank[rows]).astype(np.int32))


def _notes(table: Table, predicates: Predicates, is_node: Mask) -> list[str]:
    """What a user may expect to find in the graph, and will not."""
    notes = []
    _, imported = table.pairs(table.named(OWL + "imports"))
    _, versions = table.pairs(table.named(OWL + "versionIRI"))
    loaded = table.declared(OWL + "Ontology") | table.set_of(versions)
    for ontology in table.spelled(table.set_of(imported) & ~loaded):
        notes.append(f"owl:imports <{ontology}> was not followed; to use it, load its file as well")
    _, classes = table.pairs(predicates.types)
    if count := int(table.literals[classes].sum()):
        notes.append(f"type statements left out because their class is a literal: {count:,}")
    annotating = predicates.annotations[table.predicates] & is_node[table.subjects]
    if annotations := table.spelled(table.set_of(table.predicates[annotating])):
        listed = ", ".join(map(local_name, annotations[:5])) + ", …" * (len(annotations) > 5)
        notes.append(f"declared as annotation properties, and so not read as roles: {listed}")
    return notes
