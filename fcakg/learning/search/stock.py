"""All the features found so far, and the choice among them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fcakg.el.tree import Tree
from fcakg.learning.options import Options
from fcakg.learning.search.endings import Finds
from fcakg.learning.search.evidence import Floats, gain
from fcakg.learning.search.features import Features, joined, least, run_starts
from fcakg.learning.search.prices import SYMBOL
from fcakg.learning.search.sample import Sample

#: The words of all columns that are kept, and the features that are looked at as seeds.
_MOST_WORDS, _MOST_SEEDS = 1 << 18, 200
#: What a threshold loses for each doubling of the better ones on its path.
_CROWDING = 4.0


class Stock:
    """Distinct features in order of price."""

    def __init__(self, sample: Sample, options: Options) -> None:
        self.sample, self.share, self.options = sample, sample.evidence.share, options
        self._features = Features.of(sample.rows([]), [], [], [].__getitem__)
        self._waiting: list[Features] = []
        self._prospects, self._lifts = self._features, np.zeros(0)
        self._merits: dict[int, Floats] = {}

    def add(self, features: Features) -> None:
        if len(features):
            self._waiting.append(features)

    def add_finds(self, finds: Finds, dearest: float) -> None:
        features, sample = finds.features, self.sample
        hits, _ = sample.tallies(features.rows)
        cheap = features.prices < dearest + SYMBOL
        self.add(features.take(np.flatnonzero(cheap & (hits > 0))))
        if self.options.negation:
            self.add(features.negated(sample.rows([sample.everyone]), SYMBOL))
        # A path that every example has tells nothing yet. It may once its end is narrowed, and
        # the likelier so if positives reach more such ends than negatives do (as in FOIL).
        rates = (finds.reached + 0.5) / (len(sample.positives), max(1, len(sample.negatives)))
        lifts = np.log2(2 * rates[:, 0] / rates.sum(axis=1))
        lifts = 0.1 + (lifts if self.options.monotone else np.abs(lifts))
        size = len(lifts)
        hopes = np.where(
            cheap[:size], self.share * features.prices[:size] - hits[:size] * lifts, np.inf
        )
        kept = least(hopes, _MOST_SEEDS)
        self._prospects = joined([self._prospects, features.take(kept)])
        self._lifts = np.append(self._lifts, lifts[kept])

    @property
    def features(self) -> Features:
        if self._waiting:
            self._features = joined([self._features, *self._waiting]).distinct()
            self._waiting, self._merits = [], {}
            if len(self._features) > (room := _MOST_WORDS // self.sample.words):
                kept = least(-self._merit(self.sample.everyone), room)
                self._features, self._merits = self._features.take(np.sort(kept)), {}
        return self._features

    def up_to(self, dearest: float) -> Features:
        return self.features.take(np.flatnonzero(self.features.prices < dearest + SYMBOL))

    def _merit(self, context: int) -> Floats:
        """What each feature tells of the labels of some examples, less its price."""
        features = self.features
        if context not in self._merits:
            counts = self.sample.tallies(features.rows & self.sample.rows([context]))
            merit = gain(*counts, *map(float, self.sample.tally(context))).astype(np.float32)
            merit = merit - self.share * features.prices
            crowd = np.flatnonzero(features.families)
            crowd = crowd[np.lexsort((-merit[crowd], features.families[crowd]))]
            starts = run_starts(features.families[crowd])
            ranks = np.arange(len(crowd)) - np.repeat(starts, np.diff(starts, append=len(crowd)))
            merit[crowd] -= _CROWDING * np.log2(1 + ranks)
            self._merits[context] = merit
        return self._merits[context]

    def _mixed(self, contexts: Sequence[int]) -> list[int]:
        mixed = [context for context in dict.fromkeys(contexts) if all(self.sample.tally(context))]
        return mixed or [self.sample.everyone]

    def shortlist(self, contexts: Sequence[int], count: int, dearest: float) -> Features:
        """About so many features, the best for each of some sets of examples."""
        features, contexts = self.features, self._mixed(contexts)
        cheap = int(features.prices.searchsorted(dearest + SYMBOL))
        chosen = np.full(cheap, cheap <= count)
        for context in contexts if cheap > count else ():
            chosen[least(-self._merit(context)[:cheap], 3 * count // (2 + len(contexts)))] = True
        return features.take(np.flatnonzero(chosen))

    def telling(self, contexts: Sequence[int]) -> Iterator[Tree]:
        """The features that tell most, for each context in turn."""
        return _in_turn(self.features, [self._merit(each) for each in self._mixed(contexts)])

    def hopeful(self, contexts: Sequence[int]) -> Iterator[Tree]:
        """The features that may tell most once they are refined."""
        prospects, hopes = self._prospects, []
        for context in self._mixed(contexts):
            hits, _ = self.sample.tallies(prospects.rows & self.sample.rows([context]))
            hopes.append(hits * self._lifts - self.share * prospects.prices)
        return _in_turn(prospects, hopes)


def _in_turn(features: Features, merits: list[Any]) -> Iterator[Tree]:
    rankings = np.stack([least(-merit, _MOST_SEEDS) for merit in merits], axis=1)
    return map(features.tree, dict.fromkeys(rankings.ravel().tolist()))
