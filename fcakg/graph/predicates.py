"""What each predicate of a table does: state a type, a subclass, a text, or a role."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fcakg.core.bits import Mask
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
from fcakg.graph.names import Names, local_name
from fcakg.graph.options import Options
from fcakg.graph.table import TripleTable
from fcakg.graph.texts import DESCRIPTIONS, LABELS, best_texts

TYPES = (TYPE, WDT + "P31")
SUBCLASSES = (SUBCLASS, WDT + "P279")
CLASSES = (OWL + "Class", RDFS + "Class")
PROPERTIES = (OWL + "ObjectProperty", OWL + "DatatypeProperty")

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
    """The terms that would do each job as predicates."""

    types: Mask
    subclasses: Mask
    equivalences: Mask
    identities: Mask
    labelling: Mask
    describing: Mask
    roles: Mask
    excluded: Mask
    #: Declared annotation properties that would otherwise be roles.
    annotations: Mask
    #: The hierarchies, over all terms.
    superclasses: Adjacency
    superroles: Adjacency


def resolved(table: TripleTable, options: Options, prefixes: dict[str, str]) -> Options:
    """The options with each predicate's IRI in place of the name that was given."""
    if not options.type_predicates and not options.exclude_roles:
        return options
    jobs = classify(table, replace(options, type_predicates=(), exclude_roles=()))
    _, restricted = table.pairs(table.named(OWL + "onProperty"))
    known = table.set_of(jobs.superroles.targets, table.qualifiers[:, 3], restricted)
    known |= table.used_predicates | table.declared(*PROPERTIES)
    labels = best_texts(table, jobs.labelling, LABELS, options.language)
    resolve = partial(
        Names({"role": table.subset(known)[0]}, labels, prefixes).resolve, kind="role"
    )
    return replace(
        options,
        type_predicates=tuple(map(resolve, options.type_predicates)),
        exclude_roles=tuple(map(resolve, options.exclude_roles)),
    )


def classify(table: TripleTable, options: Options) -> Predicates:
    """Sort the predicates by their jobs. A subproperty has the job of the property above it.

    The options must be `resolved`.
    """
    above = _hierarchy(table, table.named(SUBPROPERTY), table.named(OWL + "equivalentProperty"))
    below, excluded = above.reversed(len(table.terms)), table.named(*options.exclude_roles)

    def family(*heads: str) -> Mask:
        return table.set_of(below.reach(np.flatnonzero(table.named(*heads)))) & ~excluded

    labelling, describing = family(*LABELS), family(*DESCRIPTIONS)
    types = family(*options.type_predicates or TYPES)
    subclasses, equivalences = family(*SUBCLASSES) & ~types, family(OWL + "equivalentClass")
    roles = ~(table.under(*LANGUAGES, BLANK, '"') & ~table.named(TYPE))
    roles &= ~(types | subclasses | equivalences | labelling | describing | excluded)
    annotations = roles & table.declared(OWL + "AnnotationProperty")
    annotations &= ~table.declared(*PROPERTIES) & ~table.named(*_DATA)
    return Predicates(
        types=types,
        subclasses=subclasses,
        equivalences=equivalences,
        identities=family(OWL + "sameAs"),
        labelling=labelling,
        describing=describing,
        roles=roles & ~annotations,
        excluded=excluded,
        annotations=annotations,
        superclasses=_hierarchy(table, subclasses, equivalences),
        superroles=above,
    )


def without_excluded(table: TripleTable, options: Options) -> TripleTable:
    """The table without the statements, qualifiers and restrictions of the excluded predicates.

    What only these mention loses its label and description too.
    """
    if not options.exclude_roles:
        return table
    jobs, more = classify(table, options), table.qualifiers
    restrictions, roles = table.pairs(table.named(OWL + "onProperty"))
    dropped = jobs.excluded[table.predicates]
    dropped &= (table.predicates != table.find(TYPE)) | ~table.under(*LANGUAGES)[table.objects]
    dropped |= table.set_of(restrictions[jobs.excluded[roles]])[table.subjects]
    is_text = (jobs.labelling | jobs.describing)[table.predicates]
    qualifies = ~jobs.excluded[more[:, 1]] & ~jobs.excluded[more[:, 3]]
    gone = table.set_of(table.where(dropped & ~is_text).triples, more[~qualifies])
    gone &= ~table.set_of(table.where(~dropped & ~is_text).triples, more[qualifies])
    dropped |= is_text & (gone | jobs.excluded)[table.subjects]
    return replace(table.where(~dropped), qualifiers=more[qualifies])


def discreet(notes: Iterable[str], excluded: Iterable[str]) -> tuple[str, ...]:
    """The notes but those on how an excluded column was read, which may quote its cells."""
    names = "|".join(re.escape(local_name(role)) for role in excluded)
    about = re.compile(rf"\W(?:{names})>?(?: \(column \d+\))?: (?!left out, as asked)")
    return tuple(note for note in notes if not (names and about.search(note)))
