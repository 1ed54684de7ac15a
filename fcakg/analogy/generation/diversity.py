"""Choosing the best candidates so that the list does not repeat itself."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids
from fcakg.graph.adjacency import Adjacency


class Theme(NamedTuple):
    """Something that candidates may have in common, such as an entity or a role."""

    #: One or more columns of keys, with a row for each candidate.
    keys: Sequence[Ids]
    #: After n uses of a key, a candidate that has it keeps 1 / (1 + n · fatigue) of its score.
    fatigue: float


def varied(
    scores: NDArray[np.float64], themes: Sequence[Theme], check: Callable[[int], float]
) -> Iterator[tuple[int, float]]:
    """Candidates and their scores, best first, each choice lowering the scores of its like.

    `check` gives the factor, from 0 to 1, that is too dear to find for all candidates. It is asked
    whenever a candidate would otherwise be next, and its answer may fall as choices are made.

    >>> colours = Theme([np.array([7, 7, 8])], fatigue=1)
    >>> list(varied(np.array([9.0, 8.0, 5.0]), [colours], lambda index: 1))
    [(0, 9.0), (2, 5.0), (1, 4.0)]
    """
    scores, factors = scores.copy(), np.ones(len(scores))
    ledgers = [_Ledger(theme) for theme in themes]
    while len(scores) and scores[best := int(scores.argmax())] > 0:
        if (factor := check(best)) >= factors[best]:
            yield best, float(scores[best])
            scores[best] = 0
            for ledger in ledgers:
                ledger.use(best, scores)
        else:
            scores[best] *= factor / factors[best]
            factors[best] = factor


class _Ledger:
    """How often each key of a theme has been used."""

    def __init__(self, theme: Theme) -> None:
        distinct, keys = np.unique(np.concatenate(theme.keys), return_inverse=True)
        candidates = np.tile(np.arange(len(theme.keys[0])), len(theme.keys))
        self._keys = keys.reshape(len(theme.keys), len(theme.keys[0]))
        self._holders = Adjacency.of(keys, candidates, len(distinct))
        self._tiredness = np.ones(len(distinct))
        self._fatigue = theme.fatigue

    def use(self, candidate: int, scores: NDArray[np.float64]) -> None:
        for key in sorted(set(self._keys[:, candidate].tolist())):
            before = self._tiredness[key]
            self._tiredness[key] += self._fatigue
            scores[self._holders[key]] *= before / self._tiredness[key]
