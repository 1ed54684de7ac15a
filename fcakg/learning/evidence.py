"""How well a hypothesis explains the examples, in bits (minimum description length).

The *loss* of a hypothesis is the bits needed to tell the labels once it is known, plus its own
price. A part that mends fewer labels than it costs is left out, and that is what tolerates noise.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

#: The share of its price that a hypothesis pays: most expressions are near copies of others.
PRICE_SHARE = 0.5
#: Under so many examples, noise cannot be told from structure, and fitting them comes first.
FEW_EXAMPLES = 60
#: What the first error costs on top, since many sets of examples have none.
FIRST_ERROR = 3.0
AGREEMENT = 0.5
DOUBT = 0.1
GAMMA = 1
_TINY = 1e-9


def _xlog(count: Any) -> Any:
    return count * np.log2(np.maximum(count, _TINY))


def entropy(one: Any, other: Any) -> Any:
    """The bits that tell which of so many things are of one kind, and which of the other."""
    return _xlog(one + other) - _xlog(one) - _xlog(other)


def gain(hits: Any, false_hits: Any, positives: float, negatives: float) -> Any:
    """The bits that a split tells of the labels; below zero if it favours the negatives."""
    left = entropy(hits, false_hits) + entropy(positives - hits, negatives - false_hits)
    sign = np.sign(hits * negatives - false_hits * positives)
    return sign * (entropy(positives, negatives) - left)


@dataclass(frozen=True)
class Evidence:
    """The labels to be explained. Counts passed in are of a sample, whose members stand for
    `scales` positives and negatives each."""

    positives: float
    negatives: float
    #: False if the "negatives" are merely all other entities.
    labelled: bool = True
    scales: tuple[float, float] = (1.0, 1.0)
    precise: bool = False

    @property
    def price_share(self) -> float:
        few = min(1.0, (self.positives + self.negatives) / FEW_EXAMPLES) if self.labelled else 1.0
        return PRICE_SHARE * few**2

    def bits(self, hits: Any, false_hits: Any) -> Any:
        """What is left to tell, given a hypothesis that covers so many of each kind."""
        hits, false_hits = hits * self.scales[0], false_hits * self.scales[1]
        if self.precise:
            return entropy(self.positives, self.negatives) - self._rule(hits, false_hits)
        tell = self._labels if self.labelled else self._draws
        return tell(hits, false_hits) / min(self.scales)

    def _rule(self, hits: Any, false_hits: Any) -> Any:
        """The bits gained by calling the covered examples nearly certain positives."""
        prior = self.positives / (self.positives + self.negatives)
        doubt = (1 - prior) * DOUBT
        return hits * np.log2((1 - doubt) / prior) + false_hits * np.log2(DOUBT)

    def _labels(self, hits: Any, false_hits: Any) -> Any:
        """Information alone would favour pure but narrow hypotheses. So it is averaged with the
        entropy of the error rate that Cohen's κ implies: κ follows accuracy where the classes are
        of one size, and F1 where positives are rare."""
        positives, negatives = self.positives, self.negatives
        covered, whole = hits + false_hits, entropy(positives, negatives)
        by_chance = covered * negatives + positives * (positives + negatives - covered)
        kappa = 2 * (hits * negatives - false_hits * positives) / by_chance
        error = np.clip((1 - kappa) / 2, 0, 0.5)
        by_agreement = whole * (
            entropy(error, 1 - error) if GAMMA is None else (2 * error) ** GAMMA
        )
        by_information = whole - gain(hits, false_hits, positives, negatives)
        return (
            AGREEMENT * by_agreement
            + (1 - AGREEMENT) * by_information
            + FIRST_ERROR * (error > 1e-7)
        )

    def _draws(self, hits: Any, false_hits: Any) -> Any:
        """The size principle (Muggleton, Learning from Positive Data, 1996): each positive is
        named among the instances, or else as an exception among all entities."""
        missed = self.positives - hits
        instances = hits + false_hits + self.scales[1] / 2
        inside = hits * np.log2(instances) + entropy(hits, missed) + FIRST_ERROR * (missed > 1e-3)
        return inside + missed * (1 + np.log2(self.positives + self.negatives))
