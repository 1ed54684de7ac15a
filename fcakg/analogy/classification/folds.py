"""Cross-validation that keeps related quadruples on one side."""

from collections.abc import Sequence

import numpy as np

from fcakg.analogy.classification.quadruples import Quadruple
from fcakg.core.bits import Ids, Mask
from fcakg.errors import InputError, require
from fcakg.graph.adjacency import Adjacency

_FEWEST_GROUPS = 4


def truth(quadruples: Sequence[Quadruple]) -> Mask:
    """Which quadruples are analogous. Each must say."""
    for number, quadruple in enumerate(quadruples, 1):
        if quadruple.analogous is None:
            raise InputError(f"quadruple {number} ({quadruple}) has no value for `analogous`")
    return np.array([quadruple.analogous for quadruple in quadruples], bool)


def groups(quadruples: Sequence[Quadruple]) -> Ids:
    """A number for each row, the same for rows of one `group`.

    Unless all rows name theirs, rows with one first pair belong together too. Where most rows of
    the second half repeat the first pair of their counterpart in the first, as in the paper's data,
    all of them go with their counterparts.
    """
    from scipy.sparse.csgraph import connected_components

    if all(row.group for row in quadruples):
        return np.unique([row.group for row in quadruples], return_inverse=True)[1]
    count, half = len(quadruples), len(quadruples) // 2
    leads = [tuple(i.description or i.label or i.id for i in row.items[:2]) for row in quadruples]
    firsts: dict[object, int] = {}
    links = [(row, firsts.setdefault(lead, row)) for row, lead in enumerate(leads)]
    links += [(n, firsts.setdefault(q.group, n)) for n, q in enumerate(quadruples) if q.group]
    if sum(leads[row] == leads[row + half] for row in range(half)) > half / 2:
        links += [(row, row + half) for row in range(half)]
    sources, targets = np.array(links, np.int64).reshape(-1, 2).T
    labels: Ids = connected_components(Adjacency.of(sources, targets, count).matrix(count))[1]
    return labels


def _fewest_groups(analogous: Mask, group: Ids) -> int:
    return min(len(set(group[side].tolist())) for side in (analogous, ~analogous))


def check_enough(analogous: Mask, group: Ids) -> None:
    if (fewest := _fewest_groups(analogous, group)) < _FEWEST_GROUPS:
        raise InputError(
            f"too few quadruples to learn from: analogies and non-analogies each need "
            f"{_FEWEST_GROUPS} groups or different first pairs, and one of them has {fewest}"
        )


def splits(analogous: Mask, group: Ids, folds: int, seed: int) -> list[tuple[Ids, Ids]]:
    """Training and test rows for each fold; fewer folds, or none, if there are too few groups."""
    if (fewest := _fewest_groups(analogous, group)) < 2:
        return []
    selection = require("sklearn.model_selection", "ml")
    splitter = selection.StratifiedGroupKFold(min(folds, fewest), shuffle=True, random_state=seed)
    return [split for split in splitter.split(group, analogous, group) if len(split[1])]
