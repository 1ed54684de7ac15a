"""Ways to tell analogies from numbers. Each makes all its choices on the rows that it is given."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import product, starmap

import numpy as np

from fcakg.analogy.classification.features import Matrix
from fcakg.analogy.classification.folds import splits
from fcakg.core.bits import Ids, Mask
from fcakg.errors import require

#: Gives each row a score, which is above 0 for an analogy.
Scorer = Callable[[Matrix], Matrix]
#: Takes the rows, which are analogous, and their groups.
Learner = Callable[[Matrix, Mask, Ids], Scorer]

THRESHOLDS = np.linspace(-1, 1, 201).round(2)
_INNER_FOLDS = 5
_PENALTIES = (0.03, 0.3, 3.0)
_MARGINS = (1.0, 10.0)
#: The kernel grows with the square of the rows. This many take 800 MB.
_MOST_KERNEL_ROWS = 10_000


@contextmanager
def small_fits() -> Iterator[None]:
    """For fits to small tables, which threads and repeated checks would only slow down."""
    sklearn, threads = require("sklearn", "ml"), require("threadpoolctl", "ml")
    unchecked = sklearn.config_context(assume_finite=True, skip_parameter_validation=True)
    with unchecked, threads.threadpool_limits(1, "blas"):
        yield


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
    svm, pairwise = require("sklearn.svm", "ml"), require("sklearn.metrics.pairwise", "ml")

    def fit(known: Matrix, truth: Mask) -> list[Scorer]:
        # This is SVC's own kernel. One matrix product makes it many times faster than libsvm does.
        gamma = 1 / (known.shape[1] * known.var() or 1)
        kernel = pairwise.rbf_kernel(known, gamma=gamma)

        def trained(margin: float) -> Scorer:
            model = svm.SVC(C=margin, kernel="precomputed").fit(kernel, truth)
            return lambda new: model.decision_function(pairwise.rbf_kernel(new, known, gamma))

        return list(map(trained, _MARGINS))

    some = np.sort(np.random.default_rng(0).permutation(len(rows))[:_MOST_KERNEL_ROWS])
    return _chosen(fit, rows[some], analogous[some], groups[some])


def logistic(choices: Sequence[Ids]) -> Learner:
    """Logistic regression on the best of some sets of columns. A gap takes its column's mean."""
    linear = require("sklearn.linear_model", "ml")

    def fit(known: Matrix, truth: Mask) -> list[Scorer]:
        standard = _standardiser(known)
        scaled = standard(known)

        def trained(columns: Ids, penalty: float) -> Scorer:
            model = linear.LogisticRegression(solver="newton-cholesky")
            # A weight on every row acts as `C` does, which newer scikit-learns deprecate.
            model.fit(scaled[:, columns], truth, sample_weight=penalty)
            return lambda new: standard(new)[:, columns] @ model.coef_[0] + model.intercept_[0]

        return list(starmap(trained, product(choices, _PENALTIES)))

    return partial(_chosen, fit)


def _standardiser(rows: Matrix) -> Scorer:
    known = ~np.isnan(rows)
    mean = np.nansum(rows, axis=0) / np.maximum(1, known.sum(axis=0))
    scale = np.maximum(1e-3, np.where(known, rows, mean).std(axis=0))
    return lambda new: (np.where(np.isnan(new), mean, new) - mean) / scale


def _chosen(
    fit: Callable[[Matrix, Mask], list[Scorer]], rows: Matrix, analogous: Mask, groups: Ids
) -> Scorer:
    """Of the models that `fit` makes, the one with the least logistic loss in inner folds."""
    models = fit(rows, analogous)
    signs, losses = np.where(analogous, 1, -1), np.zeros(len(models))
    for train, test in splits(analogous, groups, _INNER_FOLDS, seed=0):
        if analogous[train].any() and not analogous[train].all():
            scores = [model(rows[test]) for model in fit(rows[train], analogous[train])]
            losses += np.logaddexp(0, -signs[test] * np.array(scores)).sum(axis=1)
    return models[int(losses.argmin())]
