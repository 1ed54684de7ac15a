"""Short expressions that rule out the same entities as long ones."""

from collections.abc import Sequence
from functools import reduce
from math import inf
from operator import and_, or_

from fcakg.core.bits import Mask
from fcakg.el import build
from fcakg.el.evaluation import Evaluator, Nodes, as_nodes
from fcakg.el.tree import TOP, Op, Tree

#: What a name costs the reader. Of equal choices, ⊤ is taken first, then a value, then a class.
TOP_COST, VALUE_COST, CLASS_COST = 0.9, 0.95, 1.0
ROLE_COST, INVERSE_COST, AND_COST = 2.0, 1.0, 1.0


def cover(columns: Sequence[int], costs: Sequence[float], outsiders: int) -> list[int]:
    """Few cheap columns that between them leave out every outsider that any column leaves out.

    >>> cover([0b011, 0b101, 0b001], [1, 1, 9], outsiders=0b110)
    [0, 1]
    """
    excluded = [outsiders ^ (outsiders & column) for column in columns]
    prices = [cost + AND_COST for cost in costs]
    left, useful = reduce(or_, excluded, 0), list(range(len(columns)))
    chosen: list[int] = []
    # The cheapest way to finish with one more column, seen at any step of the greedy choice.
    shortcut, shortcut_price = [], inf
    while size := left.bit_count():
        gains = {index: gain for index in useful if (gain := (excluded[index] & left).bit_count())}
        if finishing := [index for index, gain in gains.items() if gain == size]:
            finished = _needed([*chosen, min(finishing, key=prices.__getitem__)], excluded, prices)
            if (price := sum(prices[index] for index in finished)) < shortcut_price:
                shortcut, shortcut_price = finished, price
        chosen.append(max(gains, key=lambda index: gains[index] / prices[index]))
        left, useful = left & ~excluded[chosen[-1]], list(gains)
    return shortcut


def _needed(chosen: list[int], excluded: list[int], prices: list[float]) -> list[int]:
    """The choice without the columns that the others make needless, the dearest going first."""
    wanted = reduce(or_, [excluded[index] for index in chosen])
    for index in sorted(chosen, key=lambda index: -prices[index]):
        others = [other for other in chosen if other != index]
        if reduce(or_, [excluded[other] for other in others], 0) == wanted:
            chosen = others
    return chosen


def shorten(evaluator: Evaluator, tree: Tree, outsiders: Mask) -> Tree:
    """A more general tree that still rules out the outsiders that this one does.

    Conjuncts are dropped at every level. A filler need only rule out the successors of those
    outsiders that no other conjunct rules out.
    """
    return _shorten(evaluator, tree, as_nodes(outsiders))


def _shorten(evaluator: Evaluator, tree: Tree, outsiders: Nodes) -> Tree:
    if tree is TOP or not outsiders:
        return TOP
    parts, extent = list(tree.conjuncts), evaluator.nodes
    if len(parts) > 1:
        chosen = cover([*map(extent, parts)], [*map(_cost, parts)], outsiders)
        parts = [parts[index] for index in chosen]
    for index in sorted(range(len(parts)), key=lambda index: -parts[index].length):
        part = parts[index]
        if part.op is Op.SOME and part.filler is not TOP:
            others = map(extent, parts[:index] + parts[index + 1 :])
            own = reduce(and_, others, outsiders & ~extent(part))
            parts[index] = _shorten_filler(evaluator, part, own) if own else TOP
    return parts[0] if len(parts) == 1 else build.conjunction(parts)


def _shorten_filler(evaluator: Evaluator, part: Tree, outsiders: Nodes) -> Tree:
    bare = build.some(part.role)
    if not outsiders & evaluator.nodes(bare):
        return bare
    if not part.filler.parts:
        return part
    successors = as_nodes(evaluator.image(part.role, evaluator.as_mask(outsiders)))
    return build.some(part.role, _shorten(evaluator, part.filler, successors))


def _cost(part: Tree) -> float:
    """What a conjunct is likely to cost once its filler is short too."""
    if part.op is Op.VALUE:
        return VALUE_COST
    return CLASS_COST + min(part.length - 1, (ROLE_COST + AND_COST) * part.depth)
