"""How much objects resemble each other, judged on a sample.

Matrix products are taken of small whole numbers, so that they are the same on every machine.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fcakg.core import bits
from fcakg.core.bits import Ids, Mask
from fcakg.el.attributes.level import Level
from fcakg.el.tree import TOP, Tree

Matrix = NDArray[np.float32]

#: Attributes that say what an object is (classes, and `∃r.⊤`), the others of depth 1, and the rest.
KIND, NEAR, FAR = range(3)
_ROWS = 2048
_GRAIN = 1000
#: Resemblance is averaged as if a group also had so many members that resemble nobody, since any
#: two or three objects may be alike by chance.
_STRANGERS = 1


@dataclass(frozen=True, eq=False)
class Sample:
    """Objects with distinct attributes, each standing for `weights` of those drawn."""

    positions: Ids
    weights: Matrix
    cells: Mask
    #: For each attribute: KIND, NEAR or FAR.
    tiers: Ids
    #: The cosine of each two rows in thousandths: on what they are, and on what is said of them.
    views: tuple[Matrix, Matrix]

    @classmethod
    def of(cls, level: Level) -> Self:
        # The legacy generator's stream is frozen, so every release draws the same sample.
        shuffled = np.random.RandomState(0).permutation(len(level.nodes))
        for size in (4 * _ROWS, _ROWS):
            drawn = np.sort(shuffled[:size])
            first, kinds = bits.distinct(level.rows[drawn])
            if len(first) <= _ROWS:
                break
        cells = bits.unpack(level.rows[drawn[first]], len(level.columns))
        tiers = np.array([_tier(level, index) for index in range(len(level.columns))])
        weights = np.bincount(kinds).astype(np.float32)
        return cls(drawn[first], weights, cells, tiers, _views(level, cells, tiers))

    def cohesion(self, groups: Mask, rows: Ids) -> tuple[Ids, Ids, Matrix]:
        """For groups within some rows, each (group, member) and, in each view, that member's mean
        resemblance to the others."""
        weighted = groups * self.weights[rows]
        owners, members = np.nonzero(groups)
        others = (weighted.sum(axis=1) + _STRANGERS - 1)[owners] * _GRAIN
        blocks = (view if len(rows) == len(view) else view[rows][:, rows] for view in self.views)
        totals = np.array([(weighted @ block)[owners, members] for block in blocks])
        return owners, rows[members], (totals - _GRAIN) / others


def _tier(level: Level, index: int) -> int:
    recipe = level.recipes[index]
    if isinstance(recipe, Tree) and (recipe.depth == 0 or recipe.filler is TOP):
        return KIND
    return NEAR if level.costs[index] <= 4 else FAR


def _views(level: Level, cells: Mask, tiers: Ids) -> tuple[Matrix, Matrix]:
    sizes = bits.count(level.columns)
    rarity = 1 + np.round(4 * np.log2(len(level.nodes) / np.maximum(sizes, 1))) * (sizes > 1)
    kind, near, far = (_cosines(cells, rarity * (tiers == tier)) for tier in (KIND, NEAR, FAR))
    # Where nothing further is said of two objects, their kinds are all there is to compare.
    said = np.asarray(cells[:, tiers != KIND].any(axis=1))
    fine = np.where(said | said[:, None], 0.75 * near + 0.25 * far, kind)
    views = np.round(_GRAIN * kind), np.round(_GRAIN * fine)
    for view in views:
        np.fill_diagonal(view, _GRAIN)
    return views


def _cosines(cells: Mask, weights: NDArray[np.float64]) -> Matrix:
    used = np.flatnonzero((weights > 0) & cells.any(axis=0))
    rows = cells[:, used].astype(np.float32)
    products = (rows * weights[used].astype(np.float32)) @ rows.T
    scales = 1 / np.sqrt(np.maximum(products.diagonal(), 1))
    return np.asarray(products * scales * scales[:, None], np.float32)
