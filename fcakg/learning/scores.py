"""How a hypothesis does on some examples."""

from dataclasses import astuple, dataclass
from typing import ClassVar, Self

import numpy as np

from fcakg.core.bits import Ids, Mask


@dataclass(frozen=True)
class Scores:
    """The four counts of a confusion matrix, and the rates that follow. 0 ÷ 0 counts as 0.

    Attributes:
        true_positives: The positives that match.
        false_positives: The negatives that match.
        false_negatives: The positives that do not match.
        true_negatives: The negatives that do not match.

    >>> Scores(3, 1, 0, 4).f1, Scores(3, 1, 0, 4).accuracy
    (0.857..., 0.875)
    """

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    _KEYS: ClassVar = (
        *("f1", "accuracy", "precision", "recall"),
        *("true_positives", "false_positives", "false_negatives", "true_negatives"),
    )

    @classmethod
    def _of(cls, covered: Mask, positives: Ids, negatives: Ids) -> Self:
        hits, false_hits = (int(np.count_nonzero(covered[ids])) for ids in (positives, negatives))
        return cls(hits, false_hits, len(positives) - hits, len(negatives) - false_hits)

    @property
    def errors(self) -> int:
        """How many examples are wrong."""
        return self.false_positives + self.false_negatives

    @property
    def precision(self) -> float:
        """The share of positives among the examples that match."""
        return self.true_positives / max(1, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float:
        """The share of the positives that match."""
        return self.true_positives / max(1, self.true_positives + self.false_negatives)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.true_positives / max(1, 2 * self.true_positives + self.errors)

    @property
    def accuracy(self) -> float:
        """The share of the examples that are right."""
        right = self.true_positives + self.true_negatives
        return right / max(1, right + self.errors)

    @property
    def baseline(self) -> "Scores":
        """The scores of ⊤ on the same examples."""
        positives = self.true_positives + self.false_negatives
        return Scores(positives, self.false_positives + self.true_negatives, 0, 0)

    def to_dict(self) -> dict[str, float]:
        """The scores as plain values.

        Returns:
            The four rates and the four counts, by name.

        >>> Scores(3, 1, 0, 4).to_dict()["precision"]
        0.75
        """
        rates = self.f1, self.accuracy, self.precision, self.recall
        return dict(zip(self._KEYS, (*rates, *astuple(self)), strict=True))
