"""Stratified cross-validation: how well what is learned holds for unseen examples."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean
from time import perf_counter
from typing import Any

import numpy as np

from fcakg.core import progress
from fcakg.core.bits import Mask
from fcakg.core.result import Listing
from fcakg.el.expression import Expression
from fcakg.el.queries import Entities
from fcakg.errors import InputError, whole_number
from fcakg.graph.sources import GraphSource
from fcakg.learning.fitting import fit
from fcakg.learning.options import LearningOptions
from fcakg.learning.problem import Problem
from fcakg.learning.scores import Scores


@dataclass(frozen=True)
class Fold:
    """One turn of a cross-validation.

    Attributes:
        held_out: The examples that were left out.
        expression: What was learned without them.
        scores: Its scores on them.
        seconds: The time of the fit.
        timed_out: Whether the time limit cut the fit short.
    """

    held_out: frozenset[str]
    expression: Expression
    scores: Scores
    seconds: float
    timed_out: bool


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Listing[Fold]):
    """The folds of a cross-validation, and the means over them.

    Attributes:
        folds: Each fold, in order.
        seed: The seed that dealt the examples out.
        notes: What a target hid, and which roles give the labels away.
    """

    folds: tuple[Fold, ...]
    seed: int
    notes: tuple[str, ...] = ()

    _columns = ("expression", "timed_out", *Scores._KEYS)

    @property
    def f1(self) -> float:
        """The mean F1 on the examples that were held out."""
        return fmean(fold.scores.f1 for fold in self.folds)

    @property
    def accuracy(self) -> float:
        """The mean accuracy on them."""
        return fmean(fold.scores.accuracy for fold in self.folds)

    @property
    def length(self) -> float:
        """The mean length of the expressions."""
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
        """The accuracy of ⊤."""
        return fmean(fold.scores.baseline.accuracy for fold in self.folds)

    def to_dict(self) -> dict[str, Any]:
        """The means and the folds, as the command prints them in JSON.

        Returns:
            Each mean by its name, the `seed`, and the records as `folds`.

        >>> tested = cross_validate("examples/family/family.ttl", "Female", "Male", folds=2)
        >>> tested.to_dict()["f1"]
        1.0
        """
        return {
            "f1": self.f1,
            "accuracy": self.accuracy,
            "length": self.length,
            "seconds": self.seconds,
            "baseline_f1": self.baseline_f1,
            "baseline_accuracy": self.baseline_accuracy,
            "seed": self.seed,
            "folds": self.records(),
        }

    @property
    def status(self) -> str:
        """The means, beside those of ⊤."""
        cut = sum(fold.timed_out for fold in self.folds)
        return (
            f"{len(self.folds)}-fold cross-validation: F1 {self.f1:.3f}, accuracy "
            f"{self.accuracy:.3f}, length {self.length:.1f} "
            f"(⊤: F1 {self.baseline_f1:.3f}, accuracy {self.baseline_accuracy:.3f})"
        ) + (f"; the time limit cut {cut} of the fits short" if cut else "")

    def __len__(self) -> int:
        return len(self.folds)

    def _item(self, position: int) -> Fold:
        return self.folds[position]

    def _row(self, item: Fold) -> list[object]:
        return [str(item.expression), item.timed_out, *item.scores.to_dict().values()]

    def __str__(self) -> str:
        return self.status


def cross_validate(
    graph: GraphSource,
    positives: Entities | None = None,
    negatives: Entities | None = None,
    folds: int = 10,
    seed: int = 0,
    *,
    target: str | None = None,
    depth: int | None = None,
    roles: Iterable[str] | str | None = None,
    el: bool = False,
    unions: bool | None = None,
    values: bool | None = None,
    ranges: bool | int | None = None,
    inverse: bool | None = None,
    counts: bool | None = None,
    any_role: bool | None = None,
    negation: bool = False,
    only: bool = False,
    simplicity: float = 1,
    effort: float = 1,
    time_limit: float = 60,
    runners_up: int = 4,
) -> Validation:
    """Learn from all folds but one and score on that one, for each fold.

    The examples are shuffled by the seed and dealt out in turn, positives first, so each fold has
    its share of both kinds.

    Args:
        graph: A `Graph`, or anything that `load` takes.
        positives: The examples of the class, as for `learn`.
        negatives: The examples outside it.
        folds: How many folds to make.
        seed: The seed of the shuffle.
        target: As for `learn`.
        depth: As for `learn`.
        roles: As for `learn`.
        el: As for `learn`.
        unions: As for `learn`.
        values: As for `learn`.
        ranges: As for `learn`.
        inverse: As for `learn`.
        counts: As for `learn`.
        any_role: As for `learn`.
        negation: As for `learn`.
        only: As for `learn`.
        simplicity: As for `learn`.
        effort: As for `learn`.
        time_limit: As for `learn`.
        runners_up: As for `learn`.

    Returns:
        The folds, and their mean scores.

    >>> cross_validate("examples/family/family.ttl", "Female", "Male", folds=2).accuracy
    1.0
    """
    options = LearningOptions.of(
        depth=depth,
        roles=roles,
        el=el,
        unions=unions,
        values=values,
        ranges=ranges,
        inverse=inverse,
        negation=negation,
        only=only,
        counts=counts,
        any_role=any_role,
        simplicity=simplicity,
        effort=effort,
        time_limit=time_limit,
        runners_up=runners_up,
    )
    count, seed = whole_number("folds", folds, 2), whole_number("seed", seed)
    problem = Problem.of(graph, positives, negatives, options, target)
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
    done = tuple(_fold(problem, wanted == k, unwanted == k) for k in turns)
    return Validation(done, seed, problem.notes)


def _fold(problem: Problem, wanted: Mask, unwanted: Mask) -> Fold:
    positives, negatives, start = problem.positives, problem.negatives, perf_counter()
    found = fit(replace(problem, positives=positives[~wanted], negatives=negatives[~unwanted]))
    seconds, test = perf_counter() - start, (positives[wanted], negatives[unwanted])
    scores = Scores._of(found.problem.evaluator.mask(found.trees[0]), *test)
    held_out = problem.graph.iris(np.concatenate(test))
    expression = Expression(found.trees[0], problem.graph.names)
    return Fold(held_out, expression, scores, seconds, found.timed_out)
