"""A table with the statements that its ontology entails."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.graph.adjacency import Adjacency, ends, paired, within
from fcakg.graph.inference.ontology import THING, Ontology, read_ontology
from fcakg.graph.inference.rules import NODES, edges, members, rules_of
from fcakg.graph.inference.saturation import Facts
from fcakg.graph.inference.witnesses import Witnesses, flowing_roles
from fcakg.graph.interpretation import Data
from fcakg.graph.iris import OWL, RDFS, WITNESS, XSD, numbered_blanks
from fcakg.graph.literals import Literal
from fcakg.graph.predicates import Predicates
from fcakg.graph.table import TripleTable


def entailed(
    table: TripleTable, predicates: Predicates, data: Data
) -> tuple[TripleTable, list[str]]:
    """The table with the inferred types, edges and witnesses, and notes on what was not inferred.

    The table must have a term for some type predicate, even if no triple uses it.
    """
    ontology = read_ontology(table)
    facts = Facts(rules_of(ontology, table, predicates.superclasses, predicates.superroles))
    is_datatype = (
        table.under(XSD) | table.named(RDFS + "Literal") | table.declared(RDFS + "Datatype")
    )
    _state(facts, table, data, ontology)
    _state_datatypes(facts, table, ontology, is_datatype)
    stated = dict(facts.sets)
    for listed, name in ontology.members:
        facts.add(members(name), np.array(listed))

    takes_literals = table.declared(OWL + "DatatypeProperty") | predicates.excluded
    needs = [
        some
        for some in ontology.necessary
        if not takes_literals[some.role] and (some.filler == THING or not is_datatype[some.filler])
    ]
    witnesses = Witnesses(facts, len(table.terms), flowing_roles(ontology, predicates.superroles))
    witnesses.supply(needs)

    typing = np.flatnonzero(predicates.types)[:1]
    rows = [np.zeros((0, 3), np.int64)]
    for (kind, name), found in facts.sets.items():
        new = found[~within(found, stated.get((kind, name), found[:0]))]
        if kind == "role" and predicates.roles[name]:
            sources, targets = ends(new)
            triples = np.column_stack([sources, np.full(len(new), name), targets])
            rows.append(triples[within(sources, facts[members(THING)])])
        elif kind == "class" and name != THING and len(typing):
            new = new[within(new, facts[members(THING)])]
            rows.append(np.column_stack([new, np.tile([typing[0], name], (len(new), 1))]))

    # A store among the sources may have brought witnesses of its own.
    earlier = table.under(WITNESS)
    labels = numbered_blanks(WITNESS, witnesses.count, first=int(earlier.sum()))
    table, moved = table.with_terms(labels)
    moved = np.append(moved, np.flatnonzero(table.under(WITNESS) & ~table.set_of(moved[earlier])))
    return table.with_triples(moved[np.concatenate(rows)]), list(_notes(ontology, witnesses))


def _grouped(keys: Ids, values: Ids) -> Iterator[tuple[int, Ids]]:
    positions = Adjacency.of(keys, np.arange(len(keys)), 0)
    for key in np.flatnonzero(np.diff(positions.offsets)).tolist():
        yield key, values[positions[key]]


def _state(facts: Facts, table: TripleTable, data: Data, ontology: Ontology) -> None:
    """Start from the data, in which the type of an entity may be a class expression."""
    for name, typed in _grouped(data.stated.targets, data.stated.sources):
        facts.add(members(name), typed)
    stated = table.where(data.is_edge)
    for role, found in _grouped(stated.predicates, paired(stated.subjects, stated.objects)):
        facts.add(edges(role), found)
    named = [value.value for value in ontology.values if value.value is not None]
    named += [entity for listed, _ in ontology.members for entity in listed]
    is_node = data.nodes | table.set_of(np.array(named, np.int32))
    facts.add(NODES, np.flatnonzero(is_node))
    facts.add(members(THING), np.flatnonzero(is_node & ~table.literals))


def _state_datatypes(
    facts: Facts, table: TripleTable, ontology: Ontology, is_datatype: Mask
) -> None:
    """Make each datatype that a restriction names the class of its literals."""
    if not any(some.filler != THING and is_datatype[some.filler] for some in ontology.sufficient):
        return
    literals = np.flatnonzero(table.literals)
    by_datatype = defaultdict(list, {RDFS + "Literal": literals.tolist()})
    for literal in literals.tolist():
        by_datatype[Literal.from_term(table.terms[literal]).datatype].append(literal)
    for datatype, found in by_datatype.items():
        if (name := table.find(datatype)) >= 0:
            facts.add(members(name), np.array(found, np.int64))


def _notes(ontology: Ontology, witnesses: Witnesses) -> Iterator[str]:
    if witnesses.count:
        yield (
            f"inference added entities for values that must exist but have no name: "
            f"{witnesses.count:,}, labelled {WITNESS}…"
        )
    if witnesses.cut:
        yield "the axioms ask for more such values than the limits allow, so some are missing"
    if unused := ", ".join(f"{name} ({count:,})" for name, count in (+ontology.unused).items()):
        yield f"inference does not apply {unused}"
