"""The numbers that describe a quadruple. None depends on its truth or on another quadruple."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fcakg.analogy.classification.placement import Placement, likeness
from fcakg.analogy.classification.quadruples import Item, Quadruple
from fcakg.analogy.modelling.categories import UNKNOWN, from_text
from fcakg.analogy.modelling.cues import PROTOTYPES, TOPICS
from fcakg.analogy.modelling.differences import modifier
from fcakg.core.bits import Mask
from fcakg.embeddings import Embedder, Vectors, cosine, units
from fcakg.errors import require

Matrix = NDArray[np.float64]

#: A view is used only if this share of the items has it. Otherwise a model could learn which
#: texts are missing, and that says something about the file and nothing about analogies.
_COVERAGE = 0.95
#: Places in a hierarchy that are closer than this make an analogy no likelier.
_CLOSE_ENOUGH = 0.5


class Similarities:
    """Similarities within some quadruples. What cannot be computed is NaN."""

    def __init__(
        self, quadruples: Sequence[Quadruple], model: Embedder, placement: Placement | None = None
    ) -> None:
        self.quadruples, self.model, self.placement = quadruples, model, placement
        self._unknown_words: set[str] = set()

    def _embedded(self, texts: list[str], places: int) -> Vectors:
        """Place × quadruple × dimension."""
        found = self.model.embed(texts)
        self._unknown_words.update(found.unknown_words)
        return found.vectors.reshape(-1, places, self.model.dimensions).swapaxes(0, 1)

    def _view(self, text: Callable[[Item], str]) -> Vectors:
        return self._embedded([text(item) for row in self.quadruples for item in row.items], 4)

    @cached_property
    def sentences(self) -> Vectors:
        return self._view(lambda item: item.sentence)

    @cached_property
    def labels(self) -> Vectors:
        return self._view(lambda item: item.label)

    @property
    def readable(self) -> Mask:
        """The quadruples in which both children, or both parents, have a vector."""
        a, b, c, d = ~np.isnan(self.sentences[:, :, 0])
        return np.asarray(a & c | b & d)

    @property
    def notes(self) -> list[str]:
        """The words that the model lacks, among the texts embedded so far."""
        words = sorted(self._unknown_words)
        examples = ", ".join(map(repr, words[:3]))
        return [f"{self.model.name} lacks {len(words):,} words, such as {examples}"] * bool(words)

    def available(self) -> list[str]:
        """The blocks that these quadruples have the texts for, the plainest first."""
        items = [item for row in self.quadruples for item in row.items]
        labelled = np.mean([bool(item.label) for item in items]) >= _COVERAGE
        described = np.mean([bool(item.description) for item in items]) >= _COVERAGE
        optional = {"descriptions": described, "labels": labelled, "hierarchy": self.placement}
        always = ["sentences", "words", "topics", "wording", "categories"]
        return [*always, *filter(optional.get, optional)]

    def block(self, name: str) -> Matrix:
        """Some columns, with a row for each quadruple."""
        blocks: dict[str, Callable[[], list[Vectors]]] = {
            "sentences": lambda: _geometry(self.sentences),
            "descriptions": lambda: _geometry(self._view(lambda item: item.description)),
            "labels": lambda: [*_geometry(self.labels), cosine(*self._modifiers())],
            "words": self._words,
            "topics": lambda: _likeness(self._leaning(TOPICS)),
            "hierarchy": self._hierarchy,
            "wording": self._wording,
            "categories": self._categories,
        }
        return np.column_stack(blocks[name]()).astype(float)

    def _modifiers(self) -> Vectors:
        pairs = [pair for row in self.quadruples for pair in (row.items[:2], row.items[2:])]
        return self._embedded([modifier(c.label, p.label) or c.label for c, p in pairs], 2)

    def _anchors(self, texts: Sequence[str]) -> tuple[Vectors, Vectors]:
        """The vectors of those fixed texts that the model knows, and their mean."""
        found = self.model.embed(texts)
        known = found.vectors[found.known]
        return known, np.divide(known.sum(axis=0), max(1, len(known)))

    def _leaning(self, texts: Sequence[str]) -> Vectors:
        """For each item, how much closer it is to each of these texts than to the others."""
        anchors, centre = self._anchors(texts)
        return np.asarray(self.sentences @ (anchors - centre).T)

    def _words(self) -> list[Vectors]:
        """Items as bags of content words. This finds a shared subject under unlike phrasing."""
        stop = require("sklearn.feature_extraction.text", "ml").ENGLISH_STOP_WORDS
        bags = [
            sorted(set(re.findall(r"[^\W\d_]{3,}", item.sentence.lower())) - stop)
            for row in self.quadruples
            for item in row.items
        ]
        words = sorted({word for bag in bags for word in bag})
        found = self.model.embed(words)
        # All words lean one way, which says nothing about any of them.
        centred = units(found.vectors - self._anchors(TOPICS)[1])
        row_of = {word: row for row, word in enumerate(words)}
        known = found.known
        means = np.full((len(bags), self.model.dimensions), np.nan, np.float32)
        for index, bag in enumerate(bags):
            if rows := [row_of[word] for word in bag if known[row_of[word]]]:
                means[index] = centred[rows].mean(axis=0)
        return _likeness(means.reshape(-1, 4, self.model.dimensions).swapaxes(0, 1))

    def _hierarchy(self) -> list[Vectors]:
        assert self.placement is not None
        a, b, c, d = map(self.placement.of, self.sentences)
        return [
            np.minimum(_CLOSE_ENOUGH, likeness(*two)) for two in [(a, c), (b, d), (a + b, c + d)]
        ]

    def _wording(self) -> list[Vectors]:
        """Shared letter triples of the children, of the parents, and of what the children add."""
        rows = []
        for quadruple in self.quadruples:
            a, b, c, d = (_trigrams(item.description or item.label) for item in quadruple.items)
            added, removed = _jaccard(a - b, c - d), _jaccard(b - a, d - c)
            rows.append([_jaccard(a, c), _jaccard(b, d), added, removed, bool(b) and b == d])
        return list(np.array(rows, np.float32).T)

    def _categories(self) -> list[Vectors]:
        """Whether the two pairs lean to the same category, by meaning and by cue words."""
        leaning = self._leaning(PROTOTYPES)
        votes = []
        for row in self.quadruples:
            pairs = (row.items[:2], row.items[2:])
            one, other = (from_text(x.label, y.label, x.description).name for x, y in pairs)
            votes.append(0 if UNKNOWN in (one, other) else 1 if one == other else -1)
        return [cosine(leaning[0], leaning[2]), offsets(leaning), np.array(votes, np.float32)]


def offsets(vectors: Vectors) -> Vectors:
    """The paper's cosine of child − parent in the one pair with child − parent in the other."""
    return cosine(vectors[0] - vectors[1], vectors[2] - vectors[3])


def _likeness(vectors: Vectors) -> list[Vectors]:
    """Of the children, of the parents, and of the pairs as wholes."""
    a, b, c, d = vectors
    return [cosine(a, c), cosine(b, d), cosine(a + b, c + d)]


def _geometry(vectors: Vectors) -> list[Vectors]:
    """All that the angles of four vectors say, the same whichever pair comes first."""
    a, b, c, d = vectors
    within, across = (cosine(a, b), cosine(c, d)), (cosine(a, d), cosine(c, b))
    alike = [cosine(a, c), cosine(b, d), offsets(vectors)]
    return [*alike, across[0] + across[1], within[0] + within[1], abs(within[0] - within[1])]


def _trigrams(text: str) -> set[str]:
    padded = f" {text.lower()} "
    return {padded[start : start + 3] for start in range(len(padded) - 2)}


def _jaccard(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(1, len(one | other))
