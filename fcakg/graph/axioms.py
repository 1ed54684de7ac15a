"""The statements that an index keeps beside its arrays, so that it can be read again.

With them, a store or a loaded graph gives what its source gives under other options.
"""

import numpy as np

from fcakg.core.bits import Mask
from fcakg.graph.adjacency import Adjacency, paired, within
from fcakg.graph.iris import BLANK, INDIVIDUAL, OWL, RDF, RDFS, SUBPROPERTY, TYPE
from fcakg.graph.predicates import LANGUAGES, Predicates
from fcakg.graph.rows import TermRows
from fcakg.graph.table import TripleTable

#: The predicates that say what a class expression, a role expression or a list is.
DEFINING = tuple(
    OWL + name
    for names in [
        "onProperty onClass onDataRange someValuesFrom allValuesFrom hasValue hasSelf",
        "minCardinality cardinality maxCardinality minQualifiedCardinality qualifiedCardinality",
        "maxQualifiedCardinality intersectionOf unionOf oneOf complementOf inverseOf",
    ]
    for name in names.split()
)
CELLS = (RDF + "first", RDF + "rest")
_RELATING = (
    *(SUBPROPERTY, RDFS + "domain", RDFS + "range"),
    *(OWL + name for name in ["equivalentProperty", "propertyChainAxiom", "hasKey", "deprecated"]),
    *(OWL + name for name in ["disjointWith", "disjointUnionOf", "members", "withRestrictions"]),
)
_PROPERTIES = (
    "Object Datatype Annotation Transitive Symmetric Reflexive Functional InverseFunctional"
)
_DECLARED = (
    *(INDIVIDUAL, RDFS + "Class", RDFS + "Datatype"),
    *(OWL + name for name in ["Class", "Thing", "Restriction", "AllDisjointClasses"]),
    *(f"{OWL}{kind}Property" for kind in _PROPERTIES.split()),
)


def axioms_of(table: TripleTable, predicates: Predicates) -> TermRows:
    """The ontology apart from its named class hierarchy, and the edges that subroles repeat."""
    subjects, objects, unnamed = table.subjects, table.objects, table.under(*LANGUAGES, BLANK)
    logical = table.named(*DEFINING, *_RELATING) | predicates.equivalences | predicates.identities
    kept = table.having(logical)
    for column in (subjects, objects):
        kept |= table.narrowed(table.having(predicates.subclasses), column, unnamed)
    declared = table.named(*_DECLARED) | table.under(BLANK)
    kept |= table.narrowed(table.predicates == table.find(TYPE), objects, declared)
    # A list that is the value of a role is data.
    if (cells := table.named(*CELLS)).any():
        inner = Adjacency.of(*table.pairs(cells), len(table.terms))
        kept |= table.narrowed(
            table.having(cells), subjects, table.set_of(inner.reach(objects[kept]))
        )
    if len(predicates.superroles.targets):
        kept |= _repeated(table, predicates)
    for column in (subjects, objects):
        kept ^= table.narrowed(kept, column, predicates.excluded)
    return table.term_rows(table.where(kept).triples)


def _repeated(table: TripleTable, predicates: Predicates) -> Mask:
    """The edges that are stated for a role, and that the roles below it would give it anyway."""
    above, found = predicates.superroles, np.zeros(len(table.subjects), bool)
    below, used = above.reversed(len(above)), predicates.roles & table.used_predicates
    if len(uppers := np.flatnonzero(used & table.set_of(above.targets))):
        rows = np.flatnonzero((used & table.set_of(above.sources, uppers))[table.predicates])
        stated = Adjacency.of(table.predicates[rows], rows, len(above))
        for role in uppers.tolist():
            _, inherited = stated.gather(below.reach(below[role]))
            own, others = (
                paired(table.subjects[at], table.objects[at]) for at in (stated[role], inherited)
            )
            found[stated[role]] = within(own, np.sort(others))
    return found
