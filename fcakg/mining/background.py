"""What need not be said: the graph's own hierarchies, and what follows under a role."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Mask
from fcakg.el.evaluation import Evaluator
from fcakg.el.tree import BOTTOM, Op, Role, Tree
from fcakg.graph.index import Index


class AttributeRule(NamedTuple):
    """Attributes by position. `support` entities have both sides, `misses` only the first."""

    premise: tuple[int, ...]
    conclusion: tuple[int, ...]
    support: int = 0
    misses: int = 0


def background(
    evaluator: Evaluator, trees: list[Tree], fillers: dict[Tree, Bits]
) -> list[AttributeRule]:
    """Rules of one premise among the attributes, given the extents of some of the fillers.

    `∃r.F ⊑ ∃s.G` needs no axiom if r is s or below it, and F ⊑ G holds: that is an inclusion of
    lower depth. With a class, the attributes must hold all that are above it.
    """
    graph, used = evaluator.graph, dict.fromkeys(t.filler for t in trees if t.op is Op.SOME)
    fillers = {f: fillers[f] if f in fillers else bits.pack(evaluator.mask(f)) for f in used}
    rules = [*_classes(graph, trees), *_restrictions(graph, trees, fillers)]
    if BOTTOM in trees:
        rules.append(AttributeRule((trees.index(BOTTOM),), tuple(range(len(trees)))))
    return [rule for rule in rules if rule.conclusion]


def _classes(graph: Index, trees: list[Tree]) -> Iterator[AttributeRule]:
    found = {
        graph.classes.find(tree.name): i for i, tree in enumerate(trees) if tree.op is Op.CLASS
    }
    for class_id, index in found.items():
        assert class_id is not None
        yield AttributeRule(
            (index,), tuple(found[above] for above in graph.superclasses[class_id].tolist())
        )


def _restrictions(
    graph: Index, trees: list[Tree], fillers: dict[Tree, Bits]
) -> Iterator[AttributeRule]:
    places = np.flatnonzero([tree.op is Op.SOME for tree in trees])
    if not len(places):
        return
    restrictions = [trees[place] for place in places]
    roles = {role: n for n, role in enumerate(dict.fromkeys(tree.role for tree in restrictions))}
    numbers = {filler: n for n, filler in enumerate(fillers)}
    role_of = np.array([roles[tree.role] for tree in restrictions])
    filler_of = np.array([numbers[tree.filler] for tree in restrictions])
    role_order, filler_order = _role_order(graph, roles), _filler_order(graph, fillers)
    for place, role, filler in zip(places.tolist(), role_of, filler_of, strict=True):
        above = places[role_order[role][role_of] & filler_order[filler][filler_of]]
        yield AttributeRule((place,), tuple(above[above != place].tolist()))


def _role_order(graph: Index, roles: dict[Role, int]) -> Mask:
    order = np.eye(len(roles), dtype=bool)
    for role, number in roles.items():
        role_id = graph.roles.find(role.iri)
        if role_id is not None and len(graph.superroles[role_id]):
            for iri in graph.roles.take(graph.superroles.reach(np.array([role_id]))):
                order[number, roles.get(Role(iri, role.inverse), number)] = True
    return order


def _filler_order(graph: Index, fillers: dict[Tree, Bits]) -> Mask:
    rows = bits.transpose(np.stack([*fillers.values()]), graph.node_count)
    rows = rows[bits.distinct(rows)[0]]
    members = bits.transpose(rows, len(fillers))
    above = [bits.intersection(rows[bits.ids(own)], len(fillers)) for own in members]
    order = bits.unpack(np.stack(above), len(fillers))
    # No axiom of lower depth says that a class has just one member.
    order[:, [tree.op is Op.VALUE for tree in fillers]] = False
    return order | np.eye(len(fillers), dtype=bool)
