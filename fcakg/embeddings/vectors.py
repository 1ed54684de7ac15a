"""What every source of vectors gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fcakg.core import progress

Vectors = NDArray[np.float32]

_TEXTS_AT_ONCE = 1 << 14


@dataclass(frozen=True, eq=False)
class Embedded:
    """One row for each text. The row of a text without any known word is NaN, never zero.

    Attributes:
        vectors: The rows, as float32.
        unknown_words: The words that the source lacks, sorted. A text that has others does without.
    """

    vectors: Vectors
    unknown_words: tuple[str, ...]

    @property
    def known(self) -> NDArray[np.bool_]:
        """Which texts have a vector."""
        return ~np.isnan(self.vectors[:, 0])

    @property
    def note(self) -> str:
        """What was unknown, as a sentence for the user; empty if nothing was."""
        missing = int((~self.known).sum())
        remarks = [f"{missing:,} of {len(self.vectors):,} texts have no vector"] if missing else []
        if self.unknown_words:
            examples = ", ".join(map(repr, self.unknown_words[:3]))
            remarks.append(f"unknown words: {len(self.unknown_words):,}, such as {examples}")
        return "; ".join(remarks)


class Embedder(ABC):
    """Turns texts into vectors.

    Attributes:
        name: What `embeddings.load` takes to open this source again.
        dimensions: The length of a vector.
    """

    name: str
    dimensions: int

    def embed(self, texts: Iterable[str] | str) -> Embedded:
        """The vectors of some texts. An underscore counts as a space.

        Args:
            texts: Words or phrases, or one.

        Returns:
            A row for each text, in order, and the unknown words.

        >>> from pathlib import Path
        >>> from fcakg import embeddings
        >>> _ = Path("words.txt").write_text("hot 1 0\\ndog 0 2\\ndoor 3 3")
        >>> words = embeddings.load("words.txt")
        >>> words.embed(["hot dog"]).vectors.tolist()
        [[0.5, 1.0]]
        """
        distinct: dict[str, int] = {}
        rows = [
            distinct.setdefault(_tidy(text), len(distinct))
            for text in ([texts] if isinstance(texts, str) else texts)
        ]
        tidy, unknown = list(distinct), set[str]()
        vectors = np.full((len(tidy), self.dimensions), np.nan, np.float32)
        with progress.task("Embedding texts", len(tidy)) as work:
            for start in range(0, len(tidy), _TEXTS_AT_ONCE):
                found, lacking = self._embed(some := tidy[start : start + _TEXTS_AT_ONCE])
                for text, vector in found.items():
                    vectors[distinct[text]] = vector
                unknown |= lacking
                work.done += len(some)
        return Embedded(vectors[rows] if len(rows) > len(tidy) else vectors, tuple(sorted(unknown)))

    def ranks(self, texts: Iterable[str]) -> NDArray[np.int64]:
        """How rare each text is, given that a vocabulary lists frequent words first.

        Args:
            texts: Words or phrases.

        Returns:
            Their places in the vocabulary. A text that is not one entry comes after all that are.

        >>> from pathlib import Path
        >>> from fcakg import embeddings
        >>> _ = Path("words.txt").write_text("hot 1 0\\ndog 0 2\\ndoor 3 3")
        >>> words = embeddings.load("words.txt")
        >>> words.ranks(["dog", "zork"]).tolist()
        [2, 4]
        """
        return np.array(self._ranks([_tidy(text) for text in texts]), np.int64)

    @abstractmethod
    def _ranks(self, texts: list[str]) -> list[int]: ...

    @abstractmethod
    def _embed(self, texts: list[str]) -> tuple[dict[str, Vectors], set[str]]:
        """The vectors of those texts that have one, and the unknown words."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.name}, {self.dimensions} dimensions>"


def _tidy(text: str) -> str:
    return " ".join(text.replace("_", " ").split()).encode(errors="replace").decode()


def units(vectors: Vectors) -> Vectors:
    """Scale vectors to length 1.

    Args:
        vectors: One in each row.

    Returns:
        The scaled rows. A row of zeros stays so.

    >>> units(np.array([[3.0, 4], [0, 0]])).tolist()
    [[0.6, 0.8], [0.0, 0.0]]
    """
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))


def cosine(left: Vectors, right: Vectors) -> Vectors:
    """The cosine of each row with its counterpart.

    Args:
        left: A vector in each row.
        right: As many, or one for all.

    Returns:
        The cosines, with NaN where either vector is unknown or zero.

    >>> cosine(np.array([[2.0, 0], [0, 0]]), np.array([[3.0, 4], [1, 1]])).tolist()
    [0.6, nan]
    """
    lengths = np.sqrt(np.vecdot(left, left) * np.vecdot(right, right))
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(np.vecdot(left, right) / lengths)
