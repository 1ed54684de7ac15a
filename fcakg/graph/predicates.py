"""What each predicate of a table does: state a type, a subclass, a text, or a role."""

from dataclasses import dataclass

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.graph.adjacency import Adjacency
from fcakg.graph.iris import (
    BLANK,
    OLD_SCHEMA,
    OWL,
    RDF,
    RDFS,
    SCHEMA,
    SKOS,
    SUBCLASS,
    SUBPROPERTY,
    SWRL,
    TYPE,
    WDT,
    XSD,
)
from fcakg.graph.names import Names
from fcakg.graph.options import Options
from fcakg.graph.table import TripleTable
from fcakg.graph.terms import Texts
from fcakg.graph.texts import DESCRIPTIONS, LABELS, best_texts

TYPES = (TYPE, WDT + "P31")
SUBCLASSES = (SUBCLASS, WDT + "P279")

#: The namespaces of the languages that a graph is written in. They hold no class and no role.
LANGUAGES = (RDF, RDFS, OWL, XSD, SWRL)

#: Ontology editors declare as annotations whatever they do not know. These are data all the same.
_DATA = (
    *(SKOS + name for name in ["broader", "narrower", "related", "inScheme", "member"]),
    *(SKOS + name for name in ["topConceptOf", "hasTopConcept"]),
    *(home + end for home in [SCHEMA, OLD_SCHEMA] for end in ["domainIncludes", "rangeIncludes"]),
)


def _hierarchy(table: TripleTable, inclusions: Mask, equivalences: Mask) -> Adjacency:
    """From each term to those stated to be above it or equivalent to it."""
    lower, upper = table.pairs(inclusions)
    left, right = table.pairs(equivalences)
    sources, targets = np.concatenate([lower, left, right]), np.concatenate([upper, right, left])
    return Adjacency.of(sources, targets, len(table.terms))


@dataclass(frozen=True, eq=False)
class Predicates:
    """The terms that would do each job as predicates, and the texts that they give."""

    types: Mask
    subclasses: Mask
    equivalences: Mask
    roles: Mask
    excluded: Mask
    #: Declared annotation properties that would otherwise be roles.
    annotations: Mask
    #: The hierarchies, over all terms.
    superclasses: Adjacency
    superroles: Adjacency
    labels: Texts
    descriptions: Texts


def classify(table: TripleTable, options: Options, prefixes: dict[str, str]) -> Predicates:
    """Sort the predicates by their jobs. A subproperty has the job of the property above it."""
    above = _hierarchy(table, table.named(SUBPROPERTY), table.named(OWL + "equivalentProperty"))
    below = above.reversed(len(table.terms))

    def family(*heads: str) -> Mask:
        members: Ids = below.reach(np.flatnonzero(table.named(*heads)))
        return table.set_of(members)

    labelling, describing = family(*LABELS), family(*DESCRIPTIONS)
    labels = best_texts(table, labelling, LABELS, options.language)
    properties = table.declared(OWL + "ObjectProperty", OWL + "DatatypeProperty")
    candidates = table.used_predicates | properties | table.set_of(above.targets)
    names = Names({"role": table.subset(candidates)[0]}, labels, prefixes)
    chosen = [names.resolve(name, "role") for name in options.type_predicates]
    excluded = table.named(*(names.resolve(name, "role") for name in options.exclude_roles))

    types = family(*chosen or TYPES)
    subclasses, equivalences = family(*SUBCLASSES), family(OWL + "equivalentClass")
    roles = ~(table.under(*LANGUAGES, BLANK, '"') & ~table.named(TYPE))
    roles &= ~(types | subclasses | equivalences | labelling | describing | excluded)
    annotations = roles & table.declared(OWL + "AnnotationProperty")
    annotations &= ~properties & ~table.named(*_DATA)
    subclasses, equivalences = subclasses & ~types & ~excluded, equivalences & ~excluded
    return Predicates(
        types=types & ~excluded,
        subclasses=subclasses,
        equivalences=equivalences,
        roles=roles & ~annotations,
        excluded=excluded,
        annotations=annotations,
        superclasses=_hierarchy(table, subclasses, equivalences),
        superroles=above,
        labels=labels,
        descriptions=best_texts(table, describing, DESCRIPTIONS, options.language),
    )
