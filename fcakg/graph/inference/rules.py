"""Each kind of axiom as a rule over sets."""

from collections.abc import Iterator
from functools import partial, reduce

import numpy as np

from fcakg.core.bits import Ids
from fcakg.graph.adjacency import Adjacency, ends, paired, within
from fcakg.graph.inference.ontology import THING, Ontology, Some, Value
from fcakg.graph.inference.saturation import Key, Rule, common, composed, leading_to, swapped
from fcakg.graph.iris import OWL
from fcakg.graph.table import TripleTable

#: Entities and literals. `THING` has the entities only.
NODES: Key = ("nodes", 0)


def members(name: int) -> Key:
    return ("class", name)


def edges(role: int) -> Key:
    return ("role", role)


def fillers(some: Some) -> Key:
    return NODES if some.filler == THING else members(some.filler)


def rules_of(
    ontology: Ontology, table: TripleTable, classes: Adjacency, roles: Adjacency
) -> list[Rule]:
    """The rules of an ontology and of its class and role hierarchies."""
    rules = [*_class_rules(ontology), *_role_rules(ontology, table)]
    rules += [Rule([edges(lower)], edges(upper), common) for lower, upper in _pairs(roles)]
    # The graph applies the class hierarchy itself, so only what leads to a premise is needed here.
    premises = [name for rule in rules for kind, name in rule.premises if kind == "class"]
    premises += [name for some in ontology.necessary for name in (some.name, some.filler)]
    starts = np.array([name for name in premises if name != THING], np.int32)
    needed = table.set_of(classes.reversed(len(classes)).reach(starts))
    thing = table.find(OWL + "Thing")
    for lower, upper in _pairs(classes):
        if lower == thing or needed[upper]:
            rules.append(
                Rule([members(THING if lower == thing else lower)], members(upper), common)
            )
    return rules


def _pairs(hierarchy: Adjacency) -> Iterator[tuple[int, int]]:
    return zip(hierarchy.sources.tolist(), hierarchy.targets.tolist(), strict=True)


def _class_rules(ontology: Ontology) -> Iterator[Rule]:
    for parts, name in ontology.conjunctions:
        if name != THING:
            yield Rule(list(map(members, parts)), members(name), common)
    for some in ontology.sufficient:
        if some.name != THING:
            derive = partial(leading_to, inverse=some.inverse)
            yield Rule([edges(some.role), fillers(some)], members(some.name), derive)
    for value in ontology.values:
        yield Rule([members(value.name)], edges(value.role), partial(_to_value, value))
        if value.name != THING:
            yield Rule([edges(value.role)], members(value.name), partial(_with_value, value))


def _to_value(restriction: Value, nodes: Ids) -> Ids:
    return paired(nodes, nodes if restriction.value is None else restriction.value)


def _with_value(restriction: Value, found: Ids) -> Ids:
    sources, targets = ends(found)
    wanted = sources if restriction.value is None else restriction.value
    return sources[np.flatnonzero(targets == wanted)]


def _role_rules(ontology: Ontology, table: TripleTable) -> Iterator[Rule]:
    for role, inverse in ontology.inverses:
        yield Rule([edges(role), members(THING)], edges(inverse), _turned)
    for chain, role in ontology.chains:
        yield Rule(list(map(edges, chain)), edges(role), partial(_along, table.terms[role]))


def _turned(found: Ids, entities: Ids) -> Ids:
    return swapped(found[within(ends(found)[1], entities)])


def _along(name: str, *steps: Ids) -> Ids:
    return reduce(partial(composed, name=name), steps)
