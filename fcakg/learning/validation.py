"""Stratified cross-validation: how well what is learned holds for unseen examples."""

from dataclasses import dataclass, replace
from statistics import fmean
from time import perf_counter
from typing import Any

import numpy as np

from fcakg.core import progress
from fcakg.el.expression import Expression
from fcakg.el.queries import Entities
from fcakg.errors import InputError, whole_number
from fcakg.graph.sources import GraphSource
from fcakg.learning.fitting import fit
from fcakg.learning.problem import Problem
from fcakg.learning.scores import Scores


@dataclass(frozen=True)
class Fold:
    """The examples held out, what was learned without them, and its scores on them."""

    held_out: frozenset[str]
    expression: Expression
    scores: Scores
    seconds: float
    timed_out: bool


@dataclass(frozen=True, repr=False)
class Validation:
    """The folds, and the means over them."""

    folds: tuple[Fold, ...]
    seed: int

    @property
    def f1(self) -> float:
        return fmean(fold.scores.f1 for fold in self.folds)

    @property
    def accuracy(self) -> float:
        return fmean(fold.scores.accuracy for fold in self.folds)

    @property
    def length(self) -> float:
        return fmean(fold.expression.length for fold in self.folds)

    @property
    def seconds(self) -> float:
        """The time of one fit."""
        return fmean(fold.seconds for fold in self.folds)

    @property
    def baseline_f1(self) -> float:
        """The F1 of ⊤, which calls every example positive."""
        return fmean(fold.scores.baseline.f1 for fold in self.folds)

    @property
    def baseline_accuracy(self) -> float:
        return fmean(fold.scores.baseline.accuracy for fold in self.folds)

    def to_dict(self) -> dict[str, Any]:
        """As plain data, ready for JSON."""
        means = ("f1", "accuracy", "length", "seconds", "baseline_f1", "baseline_accuracy", "seed")
        folds = [
            {"expression": str(fold.expression), "timed_out": fold.timed_out}
            | fold.scores.to_dict()
            for fold in self.folds
        ]
        return {name: getattr(self, name) for name in means} | {"folds": folds}

    def __str__(self) -> str:
        cut = sum(fold.timed_out for fold in self.folds)
        return (
            f"{len(self.folds)}-fold cross-validation: F1 {self.f1:.3f}, accuracy "
            f"{self.accuracy:.3f}, length {self.length:.1f} "
            f"(⊤: F1 {self.baseline_f1:.3f}, accuracy {self.baseline_accuracy:.3f})"
        ) + (f"; the time limit cut {cut} of the fits short" if cut else "")

    def __repr__(self) -> str:
        return f"<{self}>"


def cross_validate(
    graph: GraphSource,
    positives: Entities,
    negatives: Entities,
    folds: int = 10,
    seed: int = 0,
    **options: Any,
) -> Validation:
    """Learn from all folds but one and score on that one, for each fold. Options are `learn`'s.

    The examples are shuffled by the seed and dealt out in turn, positives first, so each fold has
    its share of both kinds.
    """
    count, seed = whole_number("folds", folds, 2), whole_number("seed", seed)
    problem = Problem.of(graph, positives, negatives, **options)
    sizes = len(problem.positives), len(problem.negatives)
    if count > min(sizes):
        raise InputError(
            f"{count} folds need {count} positives and {count} negatives, and there are "
            f"{sizes[0]:,} and {sizes[1]:,}; give more examples or ask for fewer folds"
        )
    # Unlike Generator's, this stream is the same in every version of NumPy.
    shuffled = np.random.RandomState(seed % 2**32).permutation
    wanted, unwanted = shuffled(sizes[0]) % count, (sizes[0] + shuffled(sizes[1])) % count
    turns = progress.track(range(count), "Folds")
    return Validation(tuple(_fold(problem, wanted == k, unwanted == k) for k in turns), seed)


def _fold(problem: Problem, wanted: Any, unwanted: Any) -> Fold:
    positives, negatives, start = problem.positives, problem.negatives, perf_counter()
    found = fit(replace(problem, positives=positives[~wanted], negatives=negatives[~unwanted]))
    seconds, test = perf_counter() - start, (positives[wanted], negatives[unwanted])
    scores = Scores.of(found.outcome.problem.evaluator.mask(found.expression.tree), *test)
    held_out = problem.graph.iris(np.concatenate(test))
    return Fold(held_out, found.expression, scores, seconds, found.timed_out)
