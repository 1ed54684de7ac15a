"""What installs by name and knows English: wordfreq's counts, and spaCy's word vectors."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from heapq import nlargest
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from fcakg.core import progress
from fcakg.embeddings import Vectors, WordVectors
from fcakg.embeddings.cache import VectorCache
from fcakg.errors import InputError, require

SPACY = "en_core_web_lg"
#: The frequency of a word that wordfreq lacks, a third of its least.
_UNSEEN = 3e-9


class WordCounts:
    """How common English words are."""

    def __init__(self) -> None:
        self.frequencies: dict[str, float] = require("wordfreq", "ml").get_frequency_dict("en")
        self._words = sorted(self.frequencies)

    def zipf(self, word: str) -> float:
        """The logarithm of a word's uses in a billion."""
        return float(9 + np.log10(self.frequencies.get(word, _UNSEEN)))

    def starting_with(self, prefix: str) -> list[str]:
        words = self._words
        return words[bisect_left(words, prefix) : bisect_left(words, prefix + "\uffff")]

    def relatives(self, word: str, stem: str, k: int) -> list[str]:
        """The `k` most common other words with a stem; empty ones if there are fewer."""
        others = (other for other in self.starting_with(stem) if other != word)
        return [*nlargest(k, others, self.frequencies.__getitem__), *[""] * k][:k]


word_counts = cache(WordCounts)


class SpacyVectors(WordVectors):
    """The vectors of spaCy's large English model, for wordfreq's words and in its order."""

    def __init__(self) -> None:
        found = find_spec(SPACY)
        tables = (
            found and found.origin and sorted(Path(found.origin).parent.glob("*/vocab/vectors"))
        )
        if not tables:
            raise InputError(
                f'{SPACY} is not installed; run: pip install ".[spacy]" && spacy download {SPACY}'
            )
        self.name, self._table = SPACY, VectorCache(tables[-1:], True, "wordfreq")
        if not self._table.dimensions():
            self._table.add(progress.track(_entries(tables[-1].parent), "Reading word vectors"))
        self.dimensions = self._table.dimensions()


def _entries(folder: Path) -> Iterator[tuple[str, Vectors]]:
    vocabulary = require("spacy.vocab", "spacy").Vocab().from_disk(folder)
    for word in filter(vocabulary.has_vector, word_counts().frequencies):
        yield word, vocabulary.get_vector(word)
