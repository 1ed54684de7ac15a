"""Constructors of trees. Each returns the reduced form, so equivalent ℰℒ⊥ trees are identical.

>>> child = Role("child")
>>> conjunction([some(child, TOP), some(child, named("Female"))]) is some(child, named("Female"))
True
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import isfinite
from operator import attrgetter

from fcakg.el.structure import COMPARE, implies, most_general, most_specific, position
from fcakg.el.tree import BOTTOM, TOP, Op, Role, Tree, intern
from fcakg.errors import InputError, one_of, whole_number
from fcakg.graph.iris import XSD
from fcakg.graph.literals import NUMBER, UNORDERED, Literal


def named(iri: str) -> Tree:
    """A class name."""
    return intern(Op.CLASS, iri)


def value(term: str) -> Tree:
    """`{term}`, for an entity or a literal."""
    return intern(Op.VALUE, term)


def bound(comparison: str, term: str) -> Tree:
    """The numbers or dates on one side of a literal, whatever their datatype."""
    one_of("a comparison", comparison, COMPARE)
    scale, place = position(term)
    if scale == UNORDERED or not isfinite(place):
        raise InputError(f"a range needs a finite number or a date, not {term}")
    if scale == NUMBER:
        text = format(Decimal(repr(place + 0.0)).normalize(), "f")
        term = Literal(text, XSD + ("decimal" if "." in text else "integer")).term
    return intern(Op.RANGE, term, (int(comparison[0] == "<"), int(len(comparison) == 1)))


def some(role: Role, filler: Tree = TOP) -> Tree:
    """`∃role.filler`."""
    return BOTTOM if filler is BOTTOM else _restriction(Op.SOME, role, 1, filler)


def only(role: Role, filler: Tree) -> Tree:
    """`∀role.filler`."""
    return TOP if filler is TOP else _restriction(Op.ONLY, role, 0, filler)


def at_least(count: int, role: Role, filler: Tree = TOP) -> Tree:
    """`≥count role.filler`."""
    if count == 0:
        return TOP
    if count == 1 or filler is BOTTOM:
        return some(role, filler)
    return _restriction(Op.AT_LEAST, role, count, filler)


def at_most(count: int, role: Role, filler: Tree = TOP) -> Tree:
    """`≤count role.filler`."""
    return TOP if filler is BOTTOM else _restriction(Op.AT_MOST, role, count, filler)


def _restriction(op: Op, role: Role, count: int, filler: Tree) -> Tree:
    if role.transitive and op in (Op.AT_LEAST, Op.AT_MOST):
        raise InputError("a transitive role cannot be counted; use 'some' or 'only'")
    return intern(op, role.iri, (int(role.inverse), int(count), *[1] * role.transitive), (filler,))


def negation(tree: Tree) -> Tree:
    """`¬tree`, under a closed world."""
    if tree.op is Op.NOT:
        return tree.filler
    if tree is TOP or tree is BOTTOM:
        return BOTTOM if tree is TOP else TOP
    return intern(Op.NOT, parts=(tree,))


def conjunction(trees: Iterable[Tree]) -> Tree:
    """`⊓` of the trees, without the conjuncts that others imply."""
    kept: list[Tree] = []
    fillers: dict[Role, list[Tree]] = defaultdict(list)
    others: list[Tree] = []
    parts = {part for tree in trees for part in tree.conjuncts}
    for part in parts:
        if part.op is Op.SOME and not part.role.transitive:
            fillers[part.role].append(part.filler)
        else:
            (kept if part.op in (Op.CLASS, Op.VALUE) else others).append(part)
    if _contradictory(parts):
        return BOTTOM
    for role, below in fillers.items():
        kept += [some(role, filler) for filler in most_specific(below)]
    if all(part.op is Op.RANGE for part in others):
        # A value keeps the bounds beside it: they are what two different values have in common.
        return reduced_conjunction(kept + most_specific(others))
    return reduced_conjunction(most_specific(kept + others))


def reduced_conjunction(parts: Iterable[Tree]) -> Tree:
    """`⊓` of distinct conjuncts of which none is known to imply another."""
    return _junction(Op.AND, parts)


def _contradictory(parts: set[Tree]) -> bool:
    values = [part for part in parts if part.op is Op.VALUE]
    bounds = [part for part in parts if part.op is Op.RANGE]
    return (
        BOTTOM in parts
        or len(values) > 1
        or any(part.op is Op.NOT and part.filler in parts for part in parts)
        or any(not implies(one, limit) for one in values for limit in bounds)
        or any(_apart(lower, upper) for lower in bounds for upper in bounds)
    )


def _apart(lower: Tree, upper: Tree) -> bool:
    (scale, least), (other_scale, most) = position(lower.name), position(upper.name)
    if scale != other_scale:
        return True
    strict = lower.detail[1] or upper.detail[1]
    return lower.detail[0] < upper.detail[0] and (least > most or (least == most and bool(strict)))


def union(trees: Iterable[Tree]) -> Tree:
    """`⊔` of the trees, without the disjuncts that imply others."""
    kept = most_general(part for tree in trees for part in tree.disjuncts)
    return _junction(Op.OR, kept) if kept else BOTTOM


def rebuilt(op: Op, name: str, detail: Sequence[int], parts: Sequence[Tree]) -> Tree:
    """The tree with this root and these parts, checked and reduced by its constructor."""
    if op is Op.RANGE:
        upper, strict = map(bool, detail)
        return bound(intern(op, name, (int(upper), int(strict))).comparison, name)
    if op in (Op.AND, Op.OR):
        return conjunction(parts) if op is Op.AND else union(parts)
    if not parts:
        return {Op.BOTTOM: BOTTOM, Op.CLASS: named(name), Op.VALUE: value(name)}[op]
    if op is Op.NOT:
        return negation(*parts)
    role, count = Role(name, bool(detail[0]), any(detail[2:])), whole_number("a count", detail[1])
    if op is Op.ONLY:
        return only(role, *parts)
    return (at_most if op is Op.AT_MOST else at_least)(count, role, *parts)


def _junction(op: Op, parts: Iterable[Tree]) -> Tree:
    ordered = tuple(sorted(parts, key=attrgetter("order")))
    return ordered[0] if len(ordered) == 1 else intern(op, parts=ordered)
