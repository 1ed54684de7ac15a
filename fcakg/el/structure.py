"""Structural subsumption (Baader, Küsters and Molitor, IJCAI 1999): a homomorphism of trees.

It never claims a subsumption that does not hold, and it finds every one in ℰℒ⊥.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from fcakg.el.tree import BOTTOM, RESTRICTIONS, TOP, Op, Role, Tree
from fcakg.graph.literals import UNORDERED, Literal, is_literal, magnitude

COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
}
_FEW = 8
_ORDER = operator.attrgetter("order")


@lru_cache(maxsize=1 << 12)
def position(term: str) -> tuple[int, float]:
    """The scale of a value or bound, and its place on it."""
    return magnitude(Literal.from_term(term)) if is_literal(term) else (UNORDERED, 0.0)


def implies(sub: Tree, sup: Tree) -> bool:
    """Whether the shapes of the trees show that `sub ⊑ sup`."""
    if sub is sup or sub is BOTTOM or sup is TOP:
        return True
    if not (sub.conjunctive and sup.conjunctive):
        return _implies_beyond_el(sub, sup)
    have, need = sub.root, sup.root
    return (
        sup is not BOTTOM
        and need.names <= have.names
        and need.fillers.keys() <= have.fillers.keys()
        and all(any(_within(part, bound) for part in sub.conjuncts) for bound in need.bounds)
        and (not need.fillers or _fillers_imply(sub, sup))
    )


@lru_cache(maxsize=1 << 17)
def _fillers_imply(sub: Tree, sup: Tree) -> bool:
    have = sub.root.fillers
    for role, needed in sup.root.fillers.items():
        for filler in needed - have[role]:
            if not any(implies(own, filler) for own in have[role]):
                return False
    return True


@lru_cache(maxsize=1 << 14)
def _implies_beyond_el(sub: Tree, sup: Tree) -> bool:
    if sub.op is Op.OR:
        return all(implies(part, sup) for part in sub.parts)
    if sup.op is Op.AND:
        return all(implies(sub, part) for part in sup.parts)
    if sup.op is Op.OR and any(implies(sub, part) for part in sup.parts):
        return True
    if sub.op is Op.AND:
        return any(implies(part, sup) for part in sub.parts)
    return _root_implies(sub, sup)


def _root_implies(sub: Tree, sup: Tree) -> bool:
    if sub.op is sup.op is Op.NOT:
        return implies(sup.filler, sub.filler)
    if not {sub.op, sup.op} <= RESTRICTIONS or sub.role.step != sup.role.step:
        return False
    if sub.op is sup.op is Op.ONLY:
        return sub.role.transitive >= sup.role.transitive and implies(sub.filler, sup.filler)
    if sup.role.transitive:
        goes_there = sub.op in (Op.SOME, Op.AT_LEAST) and sup.op is Op.SOME
        return goes_there and (implies(sub.filler, sup.filler) or implies(sub.filler, sup))
    if sub.role.transitive:
        return False
    if {sub.op, sup.op} <= {Op.SOME, Op.AT_LEAST}:
        return sub.count >= sup.count and implies(sub.filler, sup.filler)
    fewer = sub.op is sup.op is Op.AT_MOST and sub.count <= sup.count
    return fewer and implies(sup.filler, sub.filler)


def _within(sub: Tree, bound: Tree) -> bool:
    if sub.op not in (Op.VALUE, Op.RANGE):
        return False
    (scale, place), (bound_scale, bound_place) = position(sub.name), position(bound.name)
    if scale != bound_scale or (sub.op is Op.RANGE and sub.detail[0] != bound.detail[0]):
        return False
    touches = sub.op is Op.RANGE and sub.detail[1] >= bound.detail[1] and place == bound_place
    return touches or bool(COMPARE[bound.comparison](place, bound_place))


def most_specific(trees: Iterable[Tree]) -> list[Tree]:
    """The trees that no other one implies, in a fixed order."""
    return _antichain(trees, keep_specific=True)


def most_general(trees: Iterable[Tree]) -> list[Tree]:
    """The trees that imply no other one, in a fixed order."""
    return _antichain(trees, keep_specific=False)


def _antichain(trees: Iterable[Tree], keep_specific: bool) -> list[Tree]:
    candidates = sorted(set(trees), key=_ORDER)
    if len(candidates) < 2:
        return candidates
    alive = (1 << len(candidates)) - 1
    rivals = [alive] * len(candidates) if len(candidates) <= _FEW else _rivals(candidates)
    for index in reversed(range(len(candidates))):
        others = rivals[index] & alive & ~(1 << index)
        while others and alive >> index & 1:
            other = others.bit_length() - 1
            others ^= 1 << other
            if implies(candidates[other], candidates[index]):
                alive ^= 1 << (index if keep_specific else other)
    return [tree for index, tree in enumerate(candidates) if alive >> index & 1]


def _rivals(trees: list[Tree]) -> list[int]:
    """For each tree, as a bitset, those that may imply it: those that hold all its marks, and
    those of which marks tell nothing."""
    marks = [_marks(tree) if tree.conjunctive else set() for tree in trees]
    holders: dict[object, int] = defaultdict(int)
    unmarked = 0
    for index, own in enumerate(marks):
        bit = 1 << index
        if trees[index] is BOTTOM or not trees[index].conjunctive:
            unmarked |= bit
        for mark in own:
            holders[mark] |= bit
    rivals = []
    for own in marks:
        common = (1 << len(trees)) - 1
        for mark in own:
            common &= holders[mark]
        rivals.append(common | unmarked)
    return rivals


def _marks(tree: Tree) -> set[object]:
    """The names at the root of a tree, and one role below it."""
    names, _, fillers = tree.root
    return set(names).union(*map(_role_marks, fillers.items()))


@lru_cache(maxsize=1 << 14)
def _role_marks(branches: tuple[Role, frozenset[Tree]]) -> frozenset[object]:
    role, fillers = branches
    below = frozenset().union(*(filler.root.names for filler in fillers))
    return frozenset([role, *((role, name) for name in below)])
