"""How a hypothesis does on some examples."""

from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from fcakg.core.bits import Ids, Mask


@dataclass(frozen=True)
class Scores:
    """The four counts of a confusion matrix, and the rates that follow. 0 ÷ 0 counts as 0.

    >>> Scores(3, 1, 0, 4).f1, Scores(3, 1, 0, 4).accuracy
    (0.857..., 0.875)
    """

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @classmethod
    def of(cls, covered: Mask, positives: Ids, negatives: Ids) -> Self:
        hits, false_hits = (int(np.count_nonzero(covered[ids])) for ids in (positives, negatives))
        return cls(hits, false_hits, len(positives) - hits, len(negatives) - false_hits)

    @property
    def errors(self) -> int:
        return self.false_positives + self.false_negatives

    @property
    def precision(self) -> float:
        return self.true_positives / max(1, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float:
        return self.true_positives / max(1, self.true_positives + self.false_negatives)

    @property
    def f1(self) -> float:
        return 2 * self.true_positives / max(1, 2 * self.true_positives + self.errors)

    @property
    def accuracy(self) -> float:
        right = self.true_positives + self.true_negatives
        return right / max(1, right + self.errors)

    @property
    def baseline(self) -> "Scores":
        """The scores of ⊤ on the same examples."""
        positives = self.true_positives + self.false_negatives
        return Scores(positives, self.false_positives + self.true_negatives, 0, 0)

    def to_dict(self) -> dict[str, float]:
        rates = {name: getattr(self, name) for name in ("f1", "accuracy", "precision", "recall")}
        return rates | asdict(self)
