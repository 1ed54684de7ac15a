"""Short expressions that rule out the same entities as long ones."""

import numpy as np
from numpy.typing import NDArray

from fcakg import bits
from fcakg.bits import Bits, Mask
from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.tree import TOP, Op, Tree

#: What a name costs the reader. Of equal choices, ⊤ is taken first, then a value, then a class.
TOP_COST, VALUE_COST, CLASS_COST = 0.9, 0.95, 1.0
ROLE_COST, INVERSE_COST, AND_COST = 2.0, 1.0, 1.0


def cover(columns: Bits, costs: NDArray[np.float64], outsiders: Bits) -> list[int]:
    """Few cheap columns that between them leave out every outsider that any column leaves out.

    >>> columns = bits.pack([[1, 1, 0], [1, 0, 1], [1, 0, 0]])
    >>> cover(columns, np.array([1, 1, 9]), outsiders=bits.pack([0, 1, 1]))
    [0, 1]
    """
    excluded = outsiders & ~columns
    wanted = np.bitwise_or.reduce(excluded, axis=0)
    prices = costs + AND_COST
    chosen: list[int] = []
    left = wanted
    # The cheapest way to finish with one more column, seen at any step of the greedy choice.
    shortcut, shortcut_price = chosen, np.inf
    while left.any():
        gains = bits.count(excluded & left)
        finishing = np.flatnonzero(gains == bits.count(left))
        if len(finishing):
            finished = _needed(
                [*chosen, int(finishing[prices[finishing].argmin()])], excluded, prices
            )
            if prices[finished].sum() < shortcut_price:
                shortcut, shortcut_price = finished, prices[finished].sum()
        chosen = [*chosen, int(np.argmax(gains / prices))]
        left = left & ~excluded[chosen[-1]]
    return shortcut


def _needed(chosen: list[int], excluded: Bits, prices: NDArray[np.float64]) -> list[int]:
    """The choice without the columns that the others make needless, the dearest going first."""
    wanted = np.bitwise_or.reduce(excluded[chosen], axis=0)
    for index in sorted(chosen, key=lambda index: -prices[index]) if len(chosen) > 1 else []:
        others = [other for other in chosen if other != index]
        if np.array_equal(np.bitwise_or.reduce(excluded[others], axis=0), wanted):
            chosen = others
    return chosen


def shorten(evaluator: Evaluator, tree: Tree, outsiders: Mask) -> Tree:
    """A more general tree that still rules out the outsiders that this one does.

    Conjuncts are dropped at every level. A filler need only rule out the successors of those
    outsiders that no other conjunct rules out.
    """
    if tree is TOP or not outsiders.any():
        return TOP
    parts = list(tree.conjuncts)
    if len(parts) > 1:
        columns = np.stack([bits.pack(evaluator.mask(part)[outsiders]) for part in parts])
        costs = np.array([_cost(part) for part in parts])
        everyone = bits.full(int(outsiders.sum()))
        parts = [parts[index] for index in cover(columns, costs, everyone)]
    for index in sorted(range(len(parts)), key=lambda index: -parts[index].length):
        part = parts[index]
        if part.op is Op.SOME and part.filler is not TOP:
            own = outsiders & ~evaluator.mask(part)
            for other in parts[:index] + parts[index + 1 :]:
                own &= evaluator.mask(other)
            filler = shorten(evaluator, part.filler, evaluator.image(part.role, own))
            parts[index] = build.some(part.role, filler) if own.any() else TOP
    return build.conjunction(parts)


def _cost(part: Tree) -> float:
    """What a conjunct is likely to cost once its filler is short too."""
    if part.op is Op.VALUE:
        return VALUE_COST
    return CLASS_COST + min(part.length - 1, (ROLE_COST + AND_COST) * part.depth)
