"""The loss of a hypothesis, in bits: what it leaves unexplained, and what it costs.

A part that mends fewer labels than it costs is left out, and that is what tolerates noise. The
constants were set by experiment; docs/learning.md says on what.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

#: The share of its price that a hypothesis pays: most expressions are near copies of others.
PRICE_SHARE = 0.35
#: Under so many examples, noise cannot be told from structure, and fitting them comes first.
FEW_EXAMPLES = 60
#: What the first error costs on top, since many sets of examples have none.
FIRST_ERROR = 6.0
#: The weight of recall in κ. Cohen's has 0.5; F1 is best a little above that.
RECALL = 0.52
#: Each of so many joins after the first has to gain one standard deviation of the unexplained
#: bits. A hypothesis that manages it has found structure, and later joins need only this much.
CAUTIOUS_JOINS, LATER_CAUTION = 2, 0.3
#: The share of the usual rate of negatives that a rule is expected to let in.
DOUBT = 0.1
_TINY = 1e-9


def entropy(one: Any, other: Any) -> Any:
    """The bits that tell which of so many things are of one kind, and which of the other."""
    whole, first, second = (n * np.log2(np.maximum(n, _TINY)) for n in (one + other, one, other))
    return whole - first - second


def gain(hits: Any, false_hits: Any, positives: float, negatives: float) -> Any:
    """The bits that a split tells of the labels; none, if it favours the negatives."""
    left = entropy(hits, false_hits) + entropy(positives - hits, negatives - false_hits)
    told = float(entropy(positives, negatives)) - left
    return np.where(hits * negatives > false_hits * positives, told, 0)


@dataclass(frozen=True)
class Evidence(ABC):
    """Labels to be explained. Methods take the counts in a sample of them, in which one positive
    and one negative stand for `scales` examples."""

    positives: float
    negatives: float
    simplicity: float
    scales: tuple[float, float] = (1.0, 1.0)

    @property
    def share(self) -> float:
        """What a bit of price adds to the loss. Never nothing, so that ties go to the cheaper."""
        return max(1e-4, self.simplicity * PRICE_SHARE)

    def unexplained(self, hits: Any, false_hits: Any) -> Any:
        """The bits left to tell, given a hypothesis that covers so many of each kind."""
        return self._bits(hits * self.scales[0], false_hits * self.scales[1]) / min(self.scales)

    def loss(self, hits: Any, false_hits: Any, prices: Any, joins: Any) -> Any:
        """The loss of hypotheses with these prices, and with so many ⊓ and ⊔."""
        return self.unexplained(hits, false_hits) + self.share * prices

    def affordable(self, loss: float) -> float:
        """The price above which even a hypothesis without errors has more than this loss."""
        return (loss - float(self.unexplained(self.positives / self.scales[0], 0))) / self.share

    @abstractmethod
    def _bits(self, hits: Any, false_hits: Any) -> Any: ...


class Labels(Evidence):
    """Positives and negatives. A hypothesis explains the share κ of their entropy.

    κ (Cohen, 1960) follows accuracy where the two are equally common and F1 where positives are
    rare, and ⊤ has none. The more labels are left unexplained, the more of them a search can mend
    by luck. So joins cost in step with the noise, and an exact fit pays nothing for them.
    """

    def _bits(self, hits: Any, false_hits: Any) -> Any:
        positives, negatives, covered = self.positives, self.negatives, hits + false_hits
        left = positives + negatives - covered
        by_chance = RECALL * positives * left + (1 - RECALL) * negatives * covered
        mistaken = RECALL * (positives - hits) + (1 - RECALL) * false_hits
        whole = float(entropy(positives, negatives)) * (positives + negatives)
        return whole * np.maximum(mistaken, 0) / by_chance

    def loss(self, hits: Any, false_hits: Any, prices: Any, joins: Any) -> Any:
        bits = self.unexplained(hits, false_hits)
        further = np.maximum(joins - 1, 0)
        deviations = np.minimum(
            further, CAUTIOUS_JOINS + LATER_CAUTION * (further - CAUTIOUS_JOINS)
        )
        luck = self.simplicity * deviations * np.sqrt(bits)
        return bits + luck + FIRST_ERROR * (bits > 1e-3) + self.share * prices


class Draws(Evidence):
    """Positives alone, where the "negatives" are merely all other entities.

    By the size principle (Muggleton, Learning from Positive Data, 1996), each positive is named
    among the instances, or else as an exception among all entities.
    """

    def _bits(self, hits: Any, false_hits: Any) -> Any:
        missed = np.maximum(self.positives - hits, 0)
        instances = hits + false_hits + self.scales[1] / 2
        inside = hits * np.log2(instances) + entropy(hits, missed) + FIRST_ERROR * (missed > 1e-3)
        return inside + missed * float(np.log2(self.positives + self.negatives))


class Rule(Evidence):
    """One disjunct of a union. It need not cover all positives, but should cover little else."""

    def _bits(self, hits: Any, false_hits: Any) -> Any:
        prior = self.positives / (self.positives + self.negatives)
        worth = float(np.log2((1 - (1 - prior) * DOUBT) / prior))
        return (self.positives - hits) * worth - false_hits * float(np.log2(DOUBT))


def evidence_of(
    positives: int, negatives: int, labelled: bool, simplicity: float, scales: tuple[float, float]
) -> Evidence:
    """The evidence of a whole problem."""
    if not labelled:
        return Draws(positives, negatives, simplicity, scales)
    few = min(1.0, (positives + negatives) / FEW_EXAMPLES)
    return Labels(positives, negatives, simplicity * few**2, scales)
