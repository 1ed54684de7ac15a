"""How a feature depends on a label that is true or false."""

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Mask

Values = NDArray[np.float64]


def pearson(values: Values, labels: Mask) -> float:
    """Pearson's ρ, or 0 if either side is constant."""
    return float(np.corrcoef(values, labels)[0, 1]) if _vary(values, labels) else 0.0


def distance_correlation(values: Values, labels: Mask) -> float:
    """Székely, Rizzo and Bakirov's dCor, without the n × n matrices of its definition.

    >>> distance_correlation(np.array([1.0, 1, 7, 7]), np.array([False, False, True, True]))
    1.0
    """
    if not _vary(values, labels):
        return 0.0
    # Two labels are at distance 1 or 0, so only pairs across the classes count.
    own, other = _distance_sums(values), _distance_sums(labels.astype(float))
    across = own.sum() - sum(_distance_sums(values[side]).sum() for side in (labels, ~labels))
    count = len(values)
    covariance = _centred(across, own, other)
    variances = _centred(2 * count**2 * values.var(), own, own) * _centred(
        other.sum(), other, other
    )
    return float(np.sqrt(max(covariance, 0) / np.sqrt(variances)))


def _vary(values: Values, labels: Mask) -> bool:
    return bool(labels.any() and not labels.all() and np.ptp(values) > 0)


def _distance_sums(values: Values) -> Values:
    """For each value, the sum of its distances to all."""
    order = np.argsort(values)
    ordered, sums = values[order], np.empty(len(values))
    below = np.cumsum(ordered) - ordered
    sums[order] = ordered * (2 * np.arange(len(values)) - len(values)) + ordered.sum() - 2 * below
    return sums


def _centred(products: float, left: Values, right: Values) -> float:
    """n² times the squared distance covariance, from Σ aᵢⱼbᵢⱼ and the row sums of a and b."""
    return float(products - 2 * left @ right / len(left) + left.mean() * right.mean())
