"""Ways to tell analogies from numbers. Each makes all its choices on the rows that it is given."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from fcakg.analogy.classification.features import Matrix
from fcakg.analogy.classification.folds import splits
from fcakg.bits import Ids, Mask
from fcakg.errors import require

#: Gives each row a score, which is above 0 for an analogy.
Scorer = Callable[[Matrix], Matrix]
#: Takes the rows, which are analogous, and their groups.
Learner = Callable[[Matrix, Mask, Ids], Scorer]

THRESHOLDS = np.linspace(-1, 1, 201).round(2)
_INNER_FOLDS = 5
_PENALTIES = (0.03, 0.3, 3.0)
_MARGINS = (1.0, 10.0)


def accuracies(similarities: Matrix, analogous: Mask) -> Matrix:
    """For each of `THRESHOLDS`, the accuracy of "analogous if the similarity is above it"."""
    return np.asarray(((similarities > THRESHOLDS[:, None]) == analogous).mean(axis=1))


def best_threshold(similarities: Matrix, analogous: Mask) -> float:
    """The paper's grid search. Of equal thresholds, the middle one."""
    scores = accuracies(similarities, analogous)
    best = THRESHOLDS[scores == scores.max()]
    return float(best[len(best) // 2])


def threshold(rows: Matrix, analogous: Mask, _groups: Ids) -> Scorer:
    """A threshold on the one column."""
    cut = best_threshold(rows[:, 0], analogous)
    return lambda new: new[:, 0] - cut


def support_vectors(rows: Matrix, analogous: Mask, groups: Ids) -> Scorer:
    """A support vector machine with a Gaussian kernel."""
    svm = require("sklearn.svm", "ml")

    def fit(margin: float, some: Ids) -> Scorer:
        scorer: Scorer = svm.SVC(C=margin).fit(rows[some], analogous[some]).decision_function
        return scorer

    return _chosen(fit, _MARGINS, rows, analogous, groups)


def logistic(choices: Sequence[Ids]) -> Learner:
    """Logistic regression on the best of some sets of columns. A gap takes its column's mean."""
    linear = require("sklearn.linear_model", "ml")

    def learn(rows: Matrix, analogous: Mask, groups: Ids) -> Scorer:
        def fit(setting: tuple[Ids, float], some: Ids) -> Scorer:
            columns, penalty = setting
            standard = _standardiser(rows[some][:, columns])
            model = linear.LogisticRegression(C=penalty, solver="newton-cholesky")
            model.fit(standard(rows[some][:, columns]), analogous[some])
            return lambda new: standard(new[:, columns]) @ model.coef_[0] + model.intercept_[0]

        return _chosen(fit, list(product(choices, _PENALTIES)), rows, analogous, groups)

    return learn


def _standardiser(rows: Matrix) -> Scorer:
    known = ~np.isnan(rows)
    mean = np.nansum(rows, axis=0) / np.maximum(1, known.sum(axis=0))
    scale = np.maximum(1e-3, np.where(known, rows, mean).std(axis=0))
    return lambda new: (np.where(np.isnan(new), mean, new) - mean) / scale


def _chosen(
    fit: Callable[[Any, Ids], Scorer],
    settings: Sequence[Any],
    rows: Matrix,
    analogous: Mask,
    groups: Ids,
) -> Scorer:
    """The model of the setting with the least logistic loss in inner folds."""
    signs, losses = np.where(analogous, 1, -1), np.zeros(len(settings))
    for train, test in splits(analogous, groups, _INNER_FOLDS, seed=0):
        if analogous[train].any() and not analogous[train].all():
            scores = [fit(setting, train)(rows[test]) for setting in settings]
            losses += np.logaddexp(0, -signs[test] * np.array(scores)).sum(axis=1)
    return fit(settings[int(losses.argmin())], np.arange(len(rows)))
