"""A linear and a boosted model on the features, and the choice among them by inner folds."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self
from warnings import catch_warnings, simplefilter

import numpy as np
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from threadpoolctl import ThreadpoolController

from fcakg.core import progress
from fcakg.core.bits import Ids
from fcakg.core.budget import Meter
from fcakg.learning.classification.features import LEAST_CELLS, Matrix
from fcakg.learning.search.mdl import Floats
from fcakg.learning.search.pool import least

KINDS = ("linear", "boosted")
#: Shares of all work: for the last fit, and for the inner folds of each kind of model.
_FITTING_SHARE, _CHOOSING_SHARE = 0.25, 0.3
#: The work of a linear fit for each cell and class, and of a tree for itself and for each cell.
_COST_OF_A_CELL, _COST_OF_A_TREE, _COST_OF_A_SPLIT = 14, 1_000_000, 5
#: The inner folds, and the most examples that take part in them.
_FOLDS, _MOST_TESTED = 5, 2_500
#: What a feature weighs in a linear model, for each role of its path. Far paths are many.
_DECAY = 0.5
#: The settings of the linear models, in the order in which they are tried.
_LINEAR: list[dict[str, Any]] = [
    *({"unit": True}, {}, {"strength": 10}, {"strength": 0.1}),
    *({"strength": 10, "unit": True}, {"strength": 10, "decay": 1}),
]
_ROUNDS, _MOST_COLUMNS, _BACKGROUND = 100, 150, 16
#: On tables of this size, the threads of boosting only get in each other's way.
_one_thread = partial(ThreadpoolController().limit, limits=1, user_api="openmp")


@dataclass
class Model(ABC):
    """Scores for each class, which `sharpness` turns into the logarithms of odds."""

    kind: ClassVar[str]
    depths: Floats
    class_count: int
    seed: int

    def __post_init__(self) -> None:
        self.sharpness = 1.0

    def fit(self, rows: Matrix, labels: Ids) -> Self:
        self._seen = np.unique(labels)
        if len(self._seen) > 1:
            self._fit(rows, labels)
        return self

    def scores(self, rows: Matrix) -> Floats:
        """A class that the examples lacked gets the lowest score of its row."""
        own = self._scores(rows) if len(self._seen) > 1 else np.ones((rows.shape[0], 1))
        own = np.stack([-own, own], axis=1) / 2 if own.ndim == 1 else own
        scores = np.repeat(own.min(axis=1, keepdims=True) - 1, self.class_count, axis=1)
        scores[:, self._seen] = own
        return scores

    def probabilities(self, rows: Matrix) -> Floats:
        return np.asarray(softmax(self.sharpness * self.scores(rows), axis=1))

    @abstractmethod
    def cost(self, rows: Matrix) -> float:
        """The work of one fit."""

    @abstractmethod
    def weights(self, row: Matrix, label: int, rival: int) -> Floats:
        """What each feature adds to the lead of a label over another, beside its usual values."""

    @abstractmethod
    def _fit(self, rows: Matrix, labels: Ids) -> None: ...

    @abstractmethod
    def _scores(self, rows: Matrix) -> Floats: ...


@dataclass
class Linear(Model):
    """A support vector machine for each class. The rows have a length of about 1."""

    kind = "linear"
    strength: float = 1.0
    #: Whether each has exactly that, which suits entities with very different numbers of facts.
    unit: bool = False
    decay: float = _DECAY

    def cost(self, rows: Matrix) -> float:
        return float(_COST_OF_A_CELL * rows.nnz * self.class_count * max(1, self.strength) ** 0.5)

    def _weighted(self, rows: Matrix) -> Matrix:
        weighted = rows.astype(float)
        weighted.data *= self._factors[weighted.indices]
        return normalize(weighted, copy=False) if self.unit else weighted

    def _fit(self, rows: Matrix, labels: Ids) -> None:
        factors = self.decay**self.depths
        squares = rows.power(2).mean(axis=0) @ factors**2
        self._factors: Floats = factors / np.sqrt(squares or 1)
        rows = self._weighted(rows)
        self._usual = rows.mean(axis=0)
        self._machine = LinearSVC(
            C=self.strength, dual=True, tol=0.1, max_iter=200, random_state=self.seed
        )
        with catch_warnings():
            simplefilter("ignore", ConvergenceWarning)
            self._machine.fit(rows, labels)

    def _scores(self, rows: Matrix) -> Floats:
        return np.asarray(self._machine.decision_function(self._weighted(rows)))

    def weights(self, row: Matrix, label: int, rival: int) -> Floats:
        slopes = self._machine.coef_
        lead = slopes[label] - slopes[rival] if len(slopes) > 1 else slopes[0] * (label - rival)
        return np.asarray(self.sharpness * lead * (self._weighted(row).toarray()[0] - self._usual))


@dataclass
class Boosted(Model):
    """Gradient-boosted trees on the features that tell most by themselves."""

    kind = "boosted"

    def cost(self, rows: Matrix) -> float:
        trees = _ROUNDS * (self.class_count if self.class_count > 2 else 1)
        cells = rows.shape[0] * min(rows.shape[1], _MOST_COLUMNS)
        return float(trees * (_COST_OF_A_TREE + _COST_OF_A_SPLIT * cells))

    def _fit(self, rows: Matrix, labels: Ids) -> None:
        merits = relevance(rows, labels) * _DECAY**self.depths
        self._columns = np.sort(least(-merits, _MOST_COLUMNS))
        table = rows[:, self._columns].toarray()
        shares = (np.arange(_BACKGROUND) + 0.5) / _BACKGROUND
        self._usual = np.quantile(table, shares, axis=0, method="nearest")
        self._trees = HistGradientBoostingClassifier(
            max_iter=_ROUNDS,
            max_leaf_nodes=int(np.clip(len(labels) // 100, 4, 31)),
            min_samples_leaf=int(np.clip(len(labels) // 40, 1, 10)),
            l2_regularization=min(5.0, len(labels) / 40),
            max_features=float(np.clip(5 / table.shape[1], 0.1, 1)),
            max_bins=63,
            early_stopping=False,
            random_state=self.seed,
        )
        with _one_thread():
            self._trees.fit(table, labels)

    def _scores(self, rows: Matrix) -> Floats:
        return self._decided(rows[:, self._columns].toarray())

    def _decided(self, table: Floats) -> Floats:
        with _one_thread():
            return np.asarray(self._trees.decision_function(table))

    def weights(self, row: Matrix, label: int, rival: int) -> Floats:
        own, width = row[:, self._columns].toarray()[0], len(self._columns)
        swapped = np.where(np.eye(width, dtype=bool)[:, None], self._usual, own).reshape(-1, width)
        scores = self._decided(np.vstack([own, swapped]))
        leads = scores[:, label] - scores[:, rival] if scores.ndim > 1 else scores * (label - rival)
        found = np.zeros(row.shape[1])
        found[self._columns] = self.sharpness * (leads[0] - leads[1:].reshape(width, -1).mean(1))
        return found


def relevance(rows: Matrix, labels: Ids) -> Floats:
    """The share of each feature's variance that lies between the classes."""
    count, sizes = len(labels), np.maximum(np.bincount(labels), 1)
    members = sparse.csr_array((np.ones(count), (labels, np.arange(count))))
    offset = rows.sum(axis=0, dtype=float) ** 2 / count
    between = (1 / sizes) @ (members @ rows).power(2) - offset
    return np.asarray(between / np.maximum(rows.power(2).sum(axis=0, dtype=float) - offset, 1e-6))


def affordable_columns(rows: Matrix, labels: Ids, depths: Floats, meter: Meter) -> Ids:
    """The features that tell most for their cells, as many as a linear fit can take."""
    cells = np.bincount(rows.indices, minlength=rows.shape[1])
    # For each cell, the many rare features would crowd out the few common ones that tell as much.
    merits = relevance(rows, labels) * _DECAY**depths / np.sqrt(cells)
    order = np.argsort(-merits, kind="stable")
    room = meter.allowance * _FITTING_SHARE / _COST_OF_A_CELL / (labels.max() + 1)
    room = max(room, LEAST_CELLS * len(labels))
    return np.sort(order[: max(1, np.cumsum(cells[order]).searchsorted(room, "right"))])


class Trial(NamedTuple):
    """How a model did on the inner folds."""

    loss: float
    accuracy: float
    model: Model


def best_model(
    rows: Matrix, labels: Ids, depths: Floats, kind: str | None, seed: int, meter: Meter
) -> Trial:
    """The model with the least log loss on inner folds, fitted to all examples."""
    settings = depths, int(labels.max()) + 1, seed
    linear = [Linear(*settings, **each) for each in _LINEAR]
    # A shuffle, and then each class dealt out in turn.
    tested = np.random.RandomState(seed).permutation(len(labels))[:_MOST_TESTED]
    tested = tested[np.argsort(labels[tested], kind="stable")]
    some = rows[tested]
    models = list(_affordable(linear, some, meter.part(_CHOOSING_SHARE))) * (kind != "boosted")
    boosted = Boosted(*settings)
    if kind == "boosted" or (
        kind is None and boosted.cost(rows) <= meter.allowance * _FITTING_SHARE
    ):
        models.append(boosted)
    dearest = max(model.cost(some) for model in models)
    folds = int(np.clip(meter.allowance * _CHOOSING_SHARE // max(1, dearest), 2, _FOLDS))
    trials = [
        _trial(model, some, labels[tested], folds) for model in progress.track(models, "Models")
    ]
    best = min(trials, key=lambda trial: trial.loss)
    best.model.fit(rows, labels)
    return best


def _affordable(models: list[Linear], rows: Matrix, meter: Meter) -> Iterator[Model]:
    """The first, and further ones while the work allows."""
    for model in models:
        meter.spend(_FOLDS * model.cost(rows))
        if model is models[0] or not meter.is_over:
            yield model


def _trial(model: Model, rows: Matrix, labels: Ids, folds: int) -> Trial:
    """Cross-validate on so many of the folds, and set the model's sharpness by the outcome."""
    turns = np.arange(len(labels)) % _FOLDS
    parts = [(turns != turn, turns == turn) for turn in range(min(folds, len(labels)))]
    scores = np.vstack(
        [replace(model).fit(rows[train], labels[train]).scores(rows[test]) for train, test in parts]
    )
    truth = np.concatenate([labels[test] for _, test in parts])
    # As in Platt's scaling, a label is not quite certain, or a perfect fit would give only 0 and 1.
    doubt = 1 / (len(truth) + 2)

    def loss(exponent: Any) -> float:
        logs = log_softmax(np.exp(exponent) * scores, axis=1)
        return float(-(1 - doubt) * logs[np.arange(len(truth)), truth].mean() - doubt * logs.mean())

    best = minimize_scalar(loss, bounds=(-3, 5), options={"xatol": 0.02})
    model.sharpness = float(np.exp(best.x))
    return Trial(float(best.fun), float((scores.argmax(axis=1) == truth).mean()), model)
