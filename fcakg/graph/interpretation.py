"""From triples to a graph: which terms are entities, classes and roles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from fcakg.core import parallel, spill
from fcakg.core.bits import Ids, Mask
from fcakg.core.text import abridged
from fcakg.graph.adjacency import Adjacency, paired, sorted_set, spans
from fcakg.graph.assembly import Pairs, assemble
from fcakg.graph.index import Index, Vocabulary
from fcakg.graph.iris import BLANK, INDIVIDUAL, OWL, RDF, SWRL, TYPE
from fcakg.graph.names import local_name
from fcakg.graph.predicates import CLASSES, LANGUAGES, PROPERTIES, Predicates
from fcakg.graph.table import TripleTable
from fcakg.graph.terms import Terms
from fcakg.graph.texts import DESCRIPTIONS, LABELS, best_texts

#: The types of an ontology's own nodes, which are no entities unless the data takes them as such.
STRUCTURAL = (
    *(OWL + name for name in ["Ontology", "Restriction", "Axiom", "Annotation", "AllDifferent"]),
    *(OWL + name for name in ["AllDisjointClasses", "AllDisjointProperties"]),
    OWL + "NegativePropertyAssertion",
    RDF + "Statement",
    SWRL + "Imp",
)


@dataclass(frozen=True, eq=False)
class Data:
    """The statements about entities, as ids of a table's terms."""

    #: The triples that are edges.
    is_edge: Mask
    #: Types as stated, and with what is no named class replaced by the named classes above it.
    stated: Pairs
    types: Pairs
    #: The entities, and the literals that edges lead to.
    nodes: Mask
    #: The ontology's own nodes that had statements, which were left out.
    left_out: Mask
    #: Those that are entities.
    kept: Mask


def data_of(table: TripleTable, predicates: Predicates) -> Data:
    """Tell the data from the ontology."""
    unnamed, structural = unnamed_terms(table), table.declared(*STRUCTURAL)
    is_edge = table.having(predicates.roles)
    is_edge &= ~table.narrowed(table.predicates == table.find(TYPE), table.objects, unnamed)
    kept = _taken_as_data(table, predicates, is_edge, structural)
    structural &= ~kept
    ends = table.subjects, table.objects
    is_other = table.narrowed(is_edge, table.subjects, structural)
    is_other |= table.narrowed(is_edge, table.objects, structural)
    is_edge ^= is_other

    typed, classes = table.pairs(predicates.types)
    is_own = structural[typed]
    stated = Pairs(typed[~is_own], classes[~is_own])
    types = past(unnamed, stated.sources, stated.targets, predicates.superclasses)
    described = stated.sources[table.under(BLANK)[stated.targets]]
    nodes = table.set_in(is_edge, *ends) | table.set_of(types.sources, described)
    nodes |= table.declared(INDIVIDUAL, OWL + "Thing") & ~structural
    left_out = table.set_in(is_other, *ends) | table.set_of(typed[is_own & ~unnamed[classes]])
    return Data(is_edge, stated, types, nodes, left_out & structural, kept)


def _taken_as_data(
    table: TripleTable, predicates: Predicates, is_edge: Mask, structural: Mask
) -> Mask:
    """The named headers and statements that are individuals, values, or of a class with others."""
    found = table.declared(OWL + "Ontology", RDF + "Statement") & ~table.under(BLANK)
    if not found.any():
        return found
    is_schema = structural | table.declared(*CLASSES, *PROPERTIES, RDF + "Property")
    is_schema |= table.declared(OWL + "AnnotationProperty")
    typed, classes = table.pairs(predicates.types)
    is_shared = table.set_of(classes[~is_schema[typed]]) & ~unnamed_terms(table)
    values = table.objects[is_edge & ~is_schema[table.subjects]]
    return found & (table.declared(INDIVIDUAL) | table.set_of(values, typed[is_shared[classes]]))


def interpret(table: TripleTable, predicates: Predicates, language: Sequence[str]) -> Index:
    """The graph that the triples describe."""
    data = data_of(table, predicates)
    vocabulary = Vocabulary(
        types=tuple(table.spelled(predicates.types & table.used_predicates)),
        subclasses=tuple(table.spelled(predicates.subclasses & table.used_predicates)),
        equivalences=tuple(table.spelled(predicates.equivalences & table.used_predicates)),
        structural=tuple(
            it for it in sorted(STRUCTURAL) if (table.declared(it) & data.left_out).any()
        ),
        labels=tuple(table.spelled(predicates.labelling & table.used_predicates)),
        ontologies=tuple(table.spelled(table.declared(OWL + "Ontology") & ~table.under(BLANK))),
        kept=tuple(table.spelled(data.kept)),
    )
    return replace(
        _assembled(table, predicates, data),
        labels=best_texts(table, predicates.labelling, LABELS, language),
        descriptions=best_texts(table, predicates.describing, DESCRIPTIONS, language),
        vocabulary=vocabulary,
        notes=tuple(_notes(table, predicates, data.nodes)),
        qualifier_rows=table.term_rows(table.qualifiers),
    )


def as_stated(table: TripleTable, predicates: Predicates, prefixes: dict[str, str]) -> Index:
    """The triples with no meaning given to them: each predicate is a role, and nothing follows."""
    is_node = table.set_of(table.subjects, table.objects)
    entities, literals, node = _nodes(table, is_node)
    roles, role = table.subset(table.used_predicates)
    edges = _by_role(table, table.having(table.used_predicates), role, node, len(roles))
    types = tuple(table.spelled(predicates.types & table.used_predicates))
    return replace(
        assemble(entities, roles, edges, literals=literals),
        labels=best_texts(table, predicates.labelling, LABELS, ()),
        vocabulary=Vocabulary(types, prefixes=prefixes),
        as_stated=True,
    )


def unnamed_terms(table: TripleTable) -> Mask:
    """The terms that cannot be classes."""
    return table.under(*LANGUAGES, BLANK, '"')


def _assembled(table: TripleTable, predicates: Predicates, data: Data) -> Index:
    named, above, rows = ~unnamed_terms(table), predicates.superclasses, data.is_edge
    is_class = table.set_of(data.types.targets, above.sources, above.targets)
    is_class |= table.declared(*CLASSES)
    is_role = table.declared(*PROPERTIES) | table.set_in(rows, table.predicates)
    is_role = table.set_of(predicates.superroles.reach(np.flatnonzero(is_role)))
    is_role &= predicates.roles

    entities, literals, node = _nodes(table, data.nodes)
    classes, class_id = table.subset(is_class & named)
    roles, role = table.subset(is_role)
    superclasses, superroles = _among(named, above), _among(is_role, predicates.superroles)
    return assemble(
        entities,
        roles,
        _by_role(table, rows, role, node, len(roles)),
        literals=literals,
        classes=classes,
        types=Pairs(node[data.types.sources], class_id[data.types.targets]),
        superclasses=Pairs(class_id[superclasses.sources], class_id[superclasses.targets]),
        superroles=Pairs(role[superroles.sources], role[superroles.targets]),
    )


def _nodes(table: TripleTable, is_node: Mask) -> tuple[Terms, Terms, Ids]:
    """The entities and the literals of a set, and the node of each of its terms."""
    entities, node = table.subset(is_node & ~table.literals)
    literals, literal = table.subset(is_node & table.literals)
    np.add(literal, len(entities), out=node, where=table.literals)
    return entities, literals, node


def _among(visible: Mask, above: Adjacency) -> Pairs:
    """A hierarchy among the visible terms, with the paths through the others kept."""
    kept = visible[above.sources]
    return past(~visible, above.sources[kept], above.targets[kept], above)


def past(hidden: Mask, sources: Ids, targets: Ids, above: Adjacency) -> Pairs:
    """The pairs, with each hidden target replaced by the nearest visible terms above it."""
    sources, targets = above.extended(sources, targets, through=hidden)
    visible = ~hidden[targets]
    return Pairs(sources[visible], targets[visible])


def _by_role(table: TripleTable, rows: Mask, role: Ids, node: Ids, count: int) -> list[Pairs]:
    """Some triples as the edges of each of `count` roles, given each term's role and node."""
    blocks = spill.blocks(len(rows))

    def roles_in(_: None, block: slice) -> Ids:
        # NumPy sorts narrow integers by radix, in linear time.
        return role.take(table.predicates[block][rows[block]]).astype(np.min_scalar_type(count))

    roles = list(parallel.each(roles_in, None, blocks))
    sizes = np.array([np.zeros(count, int), *(np.bincount(it, minlength=count) for it in roles)])
    offsets = np.append(0, np.cumsum(sizes.sum(0)))
    starts = offsets[:-1] + np.cumsum(sizes, 0)
    sources, targets = (spill.empty(int(offsets[-1]), np.int32) for _ in range(2))

    def place(at: int) -> None:
        order = np.flatnonzero(rows[blocks[at]])[np.argsort(roles[at], kind="stable")]
        places = spans(starts[at], starts[at + 1])
        sources[places] = node.take(table.subjects[blocks[at]].take(order))
        targets[places] = node.take(table.objects[blocks[at]].take(order))

    parallel.run(place, range(len(blocks)))
    return [Pairs(sources[a:b], targets[a:b]) for a, b in pairwise(offsets.tolist())]


def _notes(table: TripleTable, predicates: Predicates, is_node: Mask) -> list[str]:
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
    names, others = table.pairs(predicates.identities & ~predicates.roles)
    matters = (names != others) & (is_node[names] | is_node[others])
    if count := len(sorted_set(paired(names, others)[matters])):
        notes.append(
            f"owl:sameAs statements that are not applied: {count:,}; "
            'with `infer="owl"`, their names are one entity'
        )
    annotating = table.narrowed(table.having(predicates.annotations), table.subjects, is_node)
    if annotations := table.spelled(table.set_in(annotating, table.predicates)):
        listed = abridged(list(map(local_name, annotations)), 5)
        notes.append(f"declared as annotation properties, and so not read as roles: {listed}")
    return notes
