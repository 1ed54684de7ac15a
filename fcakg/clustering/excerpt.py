"""The part of a graph that a clustering rests on, as plain lists, and the graph that they make."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from fcakg.clustering.scope import Scope
from fcakg.core.bits import Ids, Mask
from fcakg.el.tree import RESTRICTIONS, Op, Role, Tree, subtrees
from fcakg.graph.adjacency import ends, paired, sorted_set
from fcakg.graph.assembly import Pairs, assemble
from fcakg.graph.index import Index, Vocabulary
from fcakg.graph.iris import BLANK, numbered_blanks
from fcakg.graph.literals import UNORDERED
from fcakg.graph.rows import TermRows
from fcakg.graph.terms import Terms, Texts

#: What stands for each literal, and starts the name of each entity, that no expression can name.
_NO_VALUE, _UNNAMED = '""', BLANK + "unnamed"


def excerpt(scope: Scope, trees: list[Tree]) -> dict[str, Any]:
    """The statements that a description of an object can reach, with their classes and labels.

    They hold only the values that the language or one of the trees can use.
    """
    graph = scope.graph
    mentioned = {tree.name for tree in subtrees(scope.chosen_by, *trees) if tree.op is Op.VALUE}
    climbed = {tree.role for tree in trees if tree.op in RESTRICTIONS and tree.role.transitive}
    inner, reached = _surroundings(scope, sorted(climbed))
    nodes = np.flatnonzero(reached)
    entities = nodes[nodes < len(graph.entities)]
    terms = graph.entities.take(entities)
    if not scope.language.values:
        objects = scope.evaluator.mask_of(scope.level.nodes)[entities].tolist()
        blanks = numbered_blanks(_UNNAMED, len(terms))
        terms = [
            term if is_object or term in mentioned or term.startswith(BLANK) else blank
            for term, is_object, blank in zip(terms, objects, blanks, strict=True)
        ]
    links = {
        role.iri: _edges(scope, role, inner) for role in scope.language.roles if not role.inverse
    }
    used = sorted_set(np.concatenate([nodes[:0], *(targets for _, targets in links.values())]))
    literals = used[used >= len(graph.entities)]
    values = graph.literals.take(literals - len(graph.entities))
    if len(used) and used[0] < 0:
        literals, values = np.append(literals, -1), [*values, _NO_VALUE]
    # The last place is that of the node -1.
    place = np.zeros(graph.node_count + 1, np.int64)
    terms, place[entities] = _ranked(terms)
    values, ranks = _ranked(values)
    place[literals] = len(terms) + ranks
    nothing = nodes[:0], nodes[:0]
    typed, stated = graph.types.gather(entities)
    classes = graph.superclasses.reach(stated)
    lower, upper = graph.superclasses.gather(classes)
    shown = {*terms, *values} if scope.language.values else {*mentioned, *values}
    named = {*terms, *graph.roles, *graph.classes.take(classes)}
    return {
        "entities": terms,
        "literals": values,
        "roles": list(graph.roles),
        "classes": graph.classes.take(classes),
        "edges": [_lists(*(place[end] for end in links.get(iri, nothing))) for iri in graph.roles],
        "types": _lists(place[entities[typed]], classes.searchsorted(stated)),
        "superclasses": _lists(lower, classes.searchsorted(upper)),
        "superroles": _lists(graph.superroles.sources, graph.superroles.targets),
        "aliases": [row for row in graph.aliases.starting_with() if row[0] in shown],
        "labels": {term: label for term, label in graph.labels.items() if term in named},
    }


def _surroundings(scope: Scope, climbed: list[Role]) -> tuple[Mask, Mask]:
    """The entities whose statements a description can use, and the nodes that it can reach."""
    evaluator, entities = scope.evaluator, len(scope.graph.entities)
    inner, reached = evaluator.mask_of(scope.level.nodes[:0]), evaluator.mask_of(scope.level.nodes)
    for _ in range(scope.language.depth):
        for role in climbed:
            reached |= evaluator.image(role, reached)
        # An inverse role does not lead back from a literal.
        inner[:entities] = reached[:entities]
        for role in scope.language.roles:
            reached |= evaluator.image(role, inner)
    return inner, reached


def _edges(scope: Scope, role: Role, inner: Mask) -> tuple[Ids, Ids]:
    """A role's edges. Those to a literal that the language cannot tell from others lead to -1."""
    graph, language = scope.graph, scope.language
    sources, targets = scope.evaluator.edges(role)
    kept = inner[sources] | (inner[targets] & language.inverse)
    sources, targets = sources[kept], targets[kept]
    hidden = (targets >= len(graph.entities)) & (not language.values)
    if role.iri in language.thresholds:
        hidden[hidden] = graph.magnitudes.scales[targets[hidden] - len(graph.entities)] == UNORDERED
    return sources, np.where(hidden, -1, targets)


def _ranked(terms: list[str]) -> tuple[list[str], Ids]:
    """The terms in order, and the place of each there."""
    order = sorted(range(len(terms)), key=terms.__getitem__)
    return [terms[at] for at in order], np.argsort(np.array(order, np.int64))


def _lists(sources: Ids, targets: Ids) -> list[list[int]]:
    return [end.tolist() for end in ends(sorted_set(paired(sources, targets)))]


def vocabulary_entry(vocabulary: Vocabulary) -> dict[str, Any]:
    return {
        "types": vocabulary.types,
        "subclasses": vocabulary.subclasses,
        "equivalences": vocabulary.equivalences,
        "structural": vocabulary.structural,
        "ontologies": vocabulary.ontologies,
        "kept": vocabulary.kept,
        "reified": vocabulary.reified,
        "relative": vocabulary.relative,
        "prefixes": dict(vocabulary.prefixes),
    }


def _vocabulary(entry: dict[str, Any]) -> Vocabulary:
    texts(list(entry["prefixes"].values()))
    return Vocabulary(
        types=tuple(texts(entry["types"])),
        subclasses=tuple(texts(entry["subclasses"])),
        equivalences=tuple(texts(entry["equivalences"])),
        structural=tuple(texts(entry["structural"])),
        ontologies=tuple(texts(entry["ontologies"])),
        kept=tuple(texts(entry["kept"])),
        reified=bool(entry["reified"]),
        relative=bool(entry["relative"]),
        prefixes=entry["prefixes"],
    )


def from_excerpt(saved: dict[str, Any], vocabulary: dict[str, Any]) -> Index:
    """Raises `ValueError`, `TypeError` or `KeyError` if the lists are not an excerpt."""
    entities, literals, roles, classes = (
        _terms(saved[kind]) for kind in ("entities", "literals", "roles", "classes")
    )
    if len(saved["edges"]) != len(roles):
        raise ValueError("each role needs its edges")
    if len(literals.starting_with('"')) != len(literals) or entities.starting_with('"'):
        raise ValueError("entities and literals are mixed up")
    nodes = len(entities) + len(literals)
    graph = assemble(
        entities,
        roles,
        [_pairs(pairs, len(entities), nodes) for pairs in saved["edges"]],
        literals=literals,
        classes=classes,
        types=_pairs(saved["types"], len(entities), len(classes)),
        superclasses=_pairs(saved["superclasses"], len(classes), len(classes)),
        superroles=_pairs(saved["superroles"], len(roles), len(roles)),
    )
    aliases = TermRows.of([texts(row) for row in saved["aliases"]], 3)
    return replace(
        graph, labels=Texts.of(saved["labels"]), aliases=aliases, vocabulary=_vocabulary(vocabulary)
    )


def indices(values: Any, count: int) -> Ids:
    """A list of positions among `count` things."""
    found = np.array(values, np.int64)
    if found.ndim != 1 or ((found < 0) | (found >= count)).any():
        raise ValueError("a position is out of range")
    return found


def texts(values: Any) -> list[str]:
    """A list of strings."""
    if not isinstance(values, list):
        raise TypeError("expected a list of names")
    "".join(values).encode()
    return values


def _terms(values: Any) -> Terms:
    if any(one >= other for one, other in pairwise(texts(values))):
        raise ValueError("names are out of order")
    return Terms.of(values)


def _pairs(lists: Any, source_count: int, target_count: int) -> Pairs:
    sources, targets = lists
    if len(sources) != len(targets):
        raise ValueError("a pair lacks an end")
    return Pairs(indices(sources, source_count), indices(targets, target_count))
