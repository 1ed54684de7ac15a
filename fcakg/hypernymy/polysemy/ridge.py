"""Kernel ridge regression on the chance that two uses of a term differ in sense, 1 − 1/senses.

The kernel is a weighted sum of Gaussians, one for each view of the terms. A logistic curve, fitted
to the leave-one-out predictions, turns the regression into a probability of polysemy.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fcakg.core.bits import Ids
from fcakg.embeddings import Vectors
from fcakg.errors import LimitError, require

MOST_TERMS = 32_000
_PENALTY = 4.0
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class View:
    """One Gaussian: how rows are standardised, and the training terms so standardised."""

    mean: Vectors
    scale: Vectors
    support: Vectors

    @classmethod
    def of(cls, rows: Vectors, columnwise: bool) -> Self:
        """Measures are scaled one by one, the coordinates of a vector all alike."""
        known = ~np.isnan(rows)
        mean = np.nansum(rows, axis=0) / known.sum(axis=0, dtype=np.float32).clip(1)
        variances = np.nan_to_num(rows - mean).var(axis=0)
        spread = 2 * len(mean) * variances if columnwise else np.full_like(mean, variances.sum())
        scale = np.where(spread > 1e-8, 1 / np.sqrt(spread.clip(1e-8)), 0).astype(np.float32)
        return cls(mean, scale, np.nan_to_num((rows - mean) * scale))

    def similarity(self, rows: Vectors) -> Vectors:
        """exp(−‖row − support‖² / 2), for each row and training term. Unknowns count as average."""
        scaled = np.nan_to_num((rows - self.mean) * self.scale)
        exponents = scaled @ self.support.T
        exponents -= np.vecdot(self.support, self.support) / 2
        exponents -= np.vecdot(scaled, scaled)[:, None] / 2
        return np.asarray(np.exp(exponents, out=exponents))


@dataclass(frozen=True, eq=False)
class Ridge:
    """The log-odds of a term are its similarities times the `coefficients`, plus the `bias`."""

    views: Sequence[View]
    weights: Sequence[float]
    coefficients: Vectors
    bias: float

    @classmethod
    def fit(cls, rows: Sequence[Vectors], weights: Sequence[float], senses: Ids) -> Self:
        """`rows` has measures first and last, and the views of vectors between them."""
        from scipy import linalg

        logistic = require("sklearn.linear_model", "ml").LogisticRegression()
        views = [View.of(view, at in (0, len(rows) - 1)) for at, view in enumerate(rows)]
        blank = cls(views, weights, np.zeros(len(senses), np.float32), 0)
        try:
            kernel = np.empty((len(senses), len(senses)), np.float32)
            for some in _batches(len(senses)):
                kernel[some] = blank._similarity(rows, some)
        except MemoryError:
            raise LimitError(f"{len(senses):,} terms do not fit in memory; lower `size`") from None
        kernel[np.diag_indices_from(kernel)] += _PENALTY

        targets = (1 - 1 / senses).astype(np.float32)
        targets -= targets.mean()
        factor = linalg.cholesky(kernel.T, overwrite_a=True, check_finite=False)
        inverse, _ = linalg.lapack.strtri(factor, overwrite_c=True)
        duals = inverse @ (targets @ inverse)
        left_out = targets - duals / np.einsum("ij,ij->i", inverse, inverse)
        logistic.fit(left_out[:, None], senses > 1, sample_weight=100)
        slope, bias = float(logistic.coef_[0, 0]), float(logistic.intercept_[0])
        # With next to no signal, left-out predictions point the wrong way; do not follow them.
        return replace(blank, coefficients=np.multiply(max(slope, 0), duals), bias=bias)

    def probabilities(self, rows: Sequence[Vectors]) -> Vectors:
        """The probability that each term is polysemous."""
        odds = [self._similarity(rows, some) @ self.coefficients for some in _batches(len(rows[0]))]
        return np.asarray((1 + np.tanh((np.concatenate(odds) + self.bias) / 2)) / 2)

    def _similarity(self, rows: Sequence[Vectors], some: slice) -> Vectors:
        parts = zip(self.weights, self.views, rows, strict=True)
        return np.asarray(sum(weight * view.similarity(own[some]) for weight, view, own in parts))


def check_size(terms: int) -> None:
    """Refuse too many training terms, before any time goes into their features."""
    if terms > MOST_TERMS:
        raise LimitError(f"the model learns from up to {MOST_TERMS:,} terms; lower `size`")


def _batches(count: int) -> list[slice]:
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, count, _ROWS_AT_ONCE)]
