"""`classes=True`: the canonical model of an ontology's OWL 2 EL part.

Each class is an entity that has the class as its type, and an edge to the entity of A wherever it
lies below ∃r.A. Where A has no name, or lacks a range of r, a helper stands for the two together.
An ℰℒ expression then holds of a class's entity exactly if it subsumes the class.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.core.text import abridged
from fcakg.graph.adjacency import Adjacency, ends, paired, sorted_set, within
from fcakg.graph.inference.entailment import triples_of, with_witnesses
from fcakg.graph.inference.ontology import BEYOND_EL, NormalForm, matrix, rows_of
from fcakg.graph.inference.rules import Rulebook
from fcakg.graph.inference.saturation import Saturation
from fcakg.graph.inference.saturation_kernel import DERIVED, INHERITED
from fcakg.graph.interpretation import Data, data_of, past, unnamed_terms
from fcakg.graph.iris import INDIVIDUAL, OWL, SUBCLASS, TYPE, WITNESS, numbered_blanks
from fcakg.graph.names import local_name
from fcakg.graph.predicates import CLASSES
from fcakg.graph.table import TripleTable
from fcakg.graph.texts import LABELS, best_texts

#: The ancestors, of all classes together, that are looked at to find the nearest superclasses.
_MOST_ANCESTORS = 30_000_000


def canonical_table(axioms: NormalForm, language: Sequence[str]) -> tuple[TripleTable, list[str]]:
    """The table whose data is the canonical model, and notes on what that leaves out."""
    table, data = axioms.table, data_of(axioms.table, axioms.predicates)
    is_class = _classes(axioms, data)
    flagged = axioms.pairs(OWL + "deprecated")
    is_obsolete = is_class & table.set_of(flagged[axioms.is_true(flagged[:, 1]), 0])
    # An individual that shares a class's IRI is not that class, and has no entity to go to.
    is_punned = is_class[axioms.values[:, 2]]
    axioms.values = axioms.values[~is_punned]
    axioms.skipped["values that are classes"] = int(is_punned.sum())
    ranges, is_live = _ranges(axioms), is_class & ~is_obsolete
    rules = _rules(axioms, is_live, ranges)
    helpers = _Helpers(rules, is_class, ranges)
    individuals, stated = _individuals(rules, data, is_class, ranges)

    classes, facts = np.flatnonzero(is_class), Saturation(rules.program())
    things = rows_of(np.concatenate([classes, individuals, helpers.nodes]), DERIVED, axioms.thing)
    facts.add(rules.facts, things, helpers.facts, stated, rows_of(classes, INHERITED, classes))
    is_empty = table.set_of(classes[facts.holds(rows_of(classes, DERIVED, axioms.nothing))])
    is_live &= ~is_empty
    edges, types = helpers.settled(facts, is_live)
    del facts

    model = _model(axioms, is_class, is_live, edges, types)
    left_out = (data.nodes & ~is_class & ~table.literals).sum() - len(individuals)
    about_empty = table.where(is_empty[table.subjects])
    labels = best_texts(about_empty, axioms.predicates.labelling, LABELS, language)
    empty = [labels.get(term) or local_name(term) for term in table.spelled(is_empty)]
    return model, list(_notes(axioms, empty, int(is_obsolete.sum()), int(left_out)))


def _classes(axioms: NormalForm, data: Data) -> Mask:
    table = axioms.table
    used = [axioms.stated, axioms.implied, axioms.necessary[:, [0, 2]], data.types.targets]
    used += [axioms.universal[:, 2], axioms.domains[:, 1], axioms.ranges[:, 1]]
    found = table.set_of(*used, axioms.pairs(OWL + "disjointWith")) | table.declared(*CLASSES)
    return found & ~unnamed_terms(table) & ~axioms.datatypes


def _ranges(axioms: NormalForm) -> Adjacency:
    """For each role, its ranges and those of the roles above it."""
    above, (roles, classes) = axioms.predicates.superroles, axioms.ranges.T
    which, below = above.reversed(len(above)).extended(np.arange(len(roles)), roles)
    return Adjacency.of(below, classes[which], len(above))


def _rules(axioms: NormalForm, named: Mask, ranges: Adjacency) -> Rulebook:
    """Nothing flows to the target of an edge here, since it stands for a whole class."""
    rules, nothing = Rulebook(axioms, named), axioms.nothing
    # An edge from a class's entity to itself is no ∃r.Self, so these are compared as classes.
    names, roles = axioms.selves.T
    which, above = axioms.predicates.superroles.extended(np.arange(len(roles)), roles)
    for implied in [Adjacency.of(roles, names, len(ranges)), ranges]:
        at, uppers = implied.gather(above)
        rules.subclasses(rows_of(names[which[at]], uppers))

    disjoint = [axioms.pairs(OWL + "disjointWith"), axioms.pairs(OWL + "complementOf")]
    is_group, parts = axioms.table.declared(OWL + "AllDisjointClasses"), []
    groups = [members for node, members in axioms.lists(OWL + "members") if is_group[node]]
    groups += [members for _, members in axioms.lists(OWL + "disjointUnionOf")]
    for members in groups:
        # Two members differ in some bit of their positions, so n members need log n pairs.
        for bit in range((len(members) - 1).bit_length()):
            disjoint.append((halves := axioms.fresh(2))[None])
            parts += [(member, int(halves[at >> bit & 1])) for at, member in enumerate(members)]
    rules.subclasses(matrix(parts, 2))
    rules.conjunctions(rows_of(*np.concatenate(disjoint).T, nothing))
    roles = sorted_set(np.append(axioms.necessary[:, 1], axioms.values[:, 1]))
    rules.restrictions(np.full(len(roles), nothing), roles, np.full(len(roles), nothing))
    return rules


class _Helpers:
    """The nodes that edges lead to in place of a class: one for a filler and a role's ranges."""

    def __init__(self, rules: Rulebook, is_class: Mask, ranges: Adjacency) -> None:
        axioms = self._axioms = rules.axioms
        is_ranged, values = np.diff(ranges.offsets) > 0, axioms.values
        values = values[is_ranged[values[:, 1]] & ~axioms.table.literals[values[:, 2]]]
        some = np.concatenate([axioms.necessary, rows_of(*values.T[:2], axioms.thing)])
        names, roles, targets = some.T
        helped = is_ranged[roles] | ~is_class[targets]
        # Roles without a range share their helpers, under a term that is no role.
        keys = paired(np.where(is_ranged[roles], roles, axioms.thing), targets)[helped]
        kinds, which = np.unique(keys, return_inverse=True)
        self.nodes, (self._roles, self._fillers) = axioms.fresh(len(kinds)), ends(kinds)
        targets[helped] = self.nodes[which]
        rules.edges(names, roles, targets)
        self._ranged, self._ranges = ranges.gather(self._roles)
        rules.watch(self.nodes[:0], self._ranges)
        own = rows_of(self.nodes, DERIVED, self._fillers)
        self.facts = np.concatenate([rows_of(self.nodes[self._ranged], DERIVED, self._ranges), own])

    def settled(self, facts: Saturation, is_live: Mask) -> tuple[Ids, Ids]:
        """The edges and the types. An edge to a helper leads to its class too, or only there."""
        axioms, fillers = self._axioms, self._fillers
        rows = triples_of(facts.log, axioms, is_live)
        is_type = np.append(axioms.predicates.types, np.zeros(axioms.count, bool))[rows[:, 1]]
        edges, types = rows[~is_type], rows[is_type][:, [0, 2]]
        of_class, is_spare = np.arange(axioms.count), np.zeros(axioms.count, bool)
        of_class[self.nodes[is_live[fillers]]] = fillers[is_live[fillers]]
        is_spare[self.nodes] = is_live[fillers]
        in_range = facts.holds(rows_of(fillers[self._ranged], DERIVED, self._ranges))
        is_spare[self.nodes[self._ranged[~in_range]]] = False
        # A literal that has no name is no entity.
        is_data = axioms.table.declared(OWL + "DatatypeProperty")[edges[:, 1]]
        is_spare[self.nodes[axioms.datatypes[fillers]]] = True
        direct = edges[of_class[edges[:, 2]] != edges[:, 2]]
        direct[:, 2] = of_class[direct[:, 2]]
        kept = ~is_spare[edges[:, 2]] & ~(is_data & (edges[:, 2] >= len(is_live)))
        return np.concatenate([edges[kept], direct]), types


def _individuals(rules: Rulebook, data: Data, is_class: Mask, ranges: Adjacency) -> tuple[Ids, Ids]:
    """The individuals that restrictions name or lead to, and the facts about them."""
    axioms, table = rules.axioms, rules.axioms.table
    edges = table.where(data.is_edge & ~is_class[table.subjects] & ~is_class[table.objects])
    links = Adjacency.of(edges.subjects, edges.objects, len(is_class))
    is_named = table.set_of(links.reach(axioms.values[:, 2])) & ~table.literals
    which, classes = ranges.gather(edges.predicates)
    types = [rows_of(*data.stated[:2]), axioms.members, rows_of(edges.objects[which], classes)]
    nodes, names = np.concatenate(types).T
    own = edges.where(is_named[edges.subjects])
    links_of = rows_of(own.subjects, rules.step(own.predicates), own.objects)
    typed = rows_of(nodes, DERIVED, names)[is_named[nodes]]
    return np.flatnonzero(is_named), np.concatenate([typed, links_of])


def _model(
    axioms: NormalForm, is_class: Mask, is_live: Mask, edges: Ids, types: Ids
) -> TripleTable:
    """The table with the live classes, and what their edges reach, in place of its data."""
    table, predicates, classes = axioms.table, axioms.predicates, np.flatnonzero(is_live)
    is_reached = np.zeros(axioms.count, bool)
    is_reached[Adjacency.of(edges[:, 0], edges[:, 2], axioms.count).reach(classes)] = True
    is_entity = np.append(is_live, np.zeros(axioms.count - len(is_live), bool))
    # What stands for a class that is left out is a helper too, with the classes above that one.
    is_helper = is_reached & ~is_entity
    is_helper[: len(is_live)] &= is_class
    types = types[is_reached[types[:, 0]]]
    of_classes = is_entity[types[:, 0]]
    stated = axioms.stated[is_live[axioms.stated[:, 0]]]
    lower, upper, _ = past(~is_live, stated[:, 0], stated[:, 1], predicates.superclasses)
    lower, upper = np.append(lower, types[of_classes, 0]), np.append(upper, types[of_classes, 1])
    direct = _reduced(Adjacency.of(lower[lower != upper], upper[lower != upper], len(is_live)))

    typed = np.concatenate([types[~of_classes], rows_of(classes, classes)])
    rows = [
        edges[is_reached[edges[:, 0]]],
        rows_of(direct[:, 0], table.find(SUBCLASS), direct[:, 1]),
    ]
    typing = np.flatnonzero(predicates.types)[:1]
    rows += [rows_of(typed[:, 0], predicate, typed[:, 1]) for predicate in typing]
    triples, count = np.concatenate(rows), int(is_helper.sum())
    nodes = np.where(is_helper, len(is_live) + np.cumsum(is_helper) - 1, np.arange(axioms.count))
    triples[:, 0], triples[:, 2] = nodes[triples[:, 0]], nodes[triples[:, 2]]

    replaced = predicates.roles | predicates.types | predicates.subclasses | predicates.equivalences
    declares = (table.predicates == table.find(TYPE)) & table.under(OWL)[table.objects]
    declares &= ~table.named(*CLASSES, INDIVIDUAL, OWL + "Thing")[table.objects]
    rest = table.where(
        ~(replaced | predicates.identities | predicates.annotations)[table.predicates] | declares
    )
    return with_witnesses(rest, triples, numbered_blanks(WITNESS, count), np.arange(count))


def _reduced(above: Adjacency) -> Ids:
    """The rows of a hierarchy without those that two steps up imply. Cycles stay whole."""
    lower, upper = above.sources, above.targets
    is_forked = np.diff(above.offsets)[lower] > 1
    starts = sorted_set(upper[is_forked])
    most = min(len(starts) * len(above), _MOST_ANCESTORS) + 1
    closure = above.walked(starts, starts, None, most)
    closure.sort()
    forks = np.flatnonzero(is_forked)
    which, middle = above.gather(lower[forks])
    low, high = lower[forks[which]], upper[forks[which]]
    is_detour = within(paired(middle, high), closure) & ~within(paired(high, middle), closure)
    is_detour &= ~within(paired(middle, low), closure)
    # Where the walk ended early, the rows stay. They are true all the same.
    is_known = (
        starts < ends(closure[-1:])[0] if len(closure) == most else np.ones(len(starts), bool)
    )
    is_detour &= within(high, starts[is_known]) & within(middle, starts[is_known])
    return np.delete(rows_of(lower, upper), forks[which[is_detour]], 0)


def _notes(axioms: NormalForm, empty: list[str], obsolete: int, individuals: int) -> Iterator[str]:
    if unused := axioms.unused(BEYOND_EL):
        yield f"not applied to classes, or only in part: {unused}"
    if empty:
        yield f"unsatisfiable classes are left out: {abridged(empty, 20)}"
    if obsolete:
        yield f"obsolete classes are left out: {obsolete:,}"
    if individuals:
        yield f"individuals that no class leads to are left out: {individuals:,}"
