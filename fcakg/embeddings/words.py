"""Word vectors in the formats of GloVe, fastText and word2vec, as text or binary."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np

from fcakg.core import progress
from fcakg.core.files import FilePath, reading, suffix
from fcakg.embeddings.cache import VectorCache
from fcakg.embeddings.vectors import Embedder, Vectors
from fcakg.errors import InputError

MOST_DIMENSIONS = 100_000
_HEADER = re.compile(rb"\s*(\d{1,18})\s+(\d{1,18})\s*")
_PART = re.compile(r"\w+")


class WordVectors(Embedder):
    """A text's vector is the mean of its words' vectors.

    A word is looked up as written, then in lower case, then in the parts between its punctuation.

    Args:
        path: GloVe, fastText or word2vec text, or binary word2vec named `.bin`.
        cache: Whether to keep the parsed vectors on disk between runs.
    """

    def __init__(self, path: FilePath, *, cache: bool = True) -> None:
        self.name = str(Path(path).absolute())
        with reading(path) as raw:
            self._table = VectorCache([Path(path)], cache and Path(path).is_file())
            if not self._table.dimensions():
                read = _binary_entries if suffix(path) == ".bin" else _text_entries
                self._table.add(progress.track(read(raw, path), "Reading word vectors"))
        self.dimensions = self._table.dimensions()
        if not self.dimensions:
            raise InputError("holds no word vectors", file=path)

    def starting_with(self, prefix: str, k: int) -> list[str]:
        """The most frequent words with a prefix.

        Args:
            prefix: What they start with.
            k: How many to give at most.

        Returns:
            The words, in the order of the file.

        >>> from pathlib import Path
        >>> from fcakg import embeddings
        >>> _ = Path("words.txt").write_text("hot 1 0\\ndog 0 2\\ndoor 3 3")
        >>> words = embeddings.load("words.txt")
        >>> words.starting_with("do", 5)
        ['dog', 'door']
        """
        return self._table.starting_with(prefix.encode(errors="replace").decode(), k)

    def count_starting_with(self, prefix: str) -> int:
        """Count the words with a prefix.

        Args:
            prefix: What they start with.

        Returns:
            Their number.

        >>> from pathlib import Path
        >>> from fcakg import embeddings
        >>> _ = Path("words.txt").write_text("hot 1 0\\ndog 0 2\\ndoor 3 3")
        >>> words = embeddings.load("words.txt")
        >>> words.count_starting_with("do")
        2
        """
        return self._table.count_starting_with(prefix.encode(errors="replace").decode())

    def most_frequent(self, k: int) -> Vectors:
        """The vectors of the words that come first in the file.

        Args:
            k: How many to give at most.

        Returns:
            A row for each word.

        >>> from pathlib import Path
        >>> from fcakg import embeddings
        >>> _ = Path("words.txt").write_text("hot 1 0\\ndog 0 2\\ndoor 3 3")
        >>> words = embeddings.load("words.txt")
        >>> words.most_frequent(1).tolist()
        [[1.0, 0.0]]
        """
        return self._table.first(k)

    def _ranks(self, texts: list[str]) -> list[int]:
        entries = [text.replace(" ", "_") for text in texts]
        places = self._table.places({*entries, *map(str.lower, entries)})
        beyond = len(self._table) + 1
        return [places.get(entry) or places.get(entry.lower(), beyond) for entry in entries]

    def _embed(self, texts: list[str]) -> tuple[dict[str, Vectors], set[str]]:
        words = {word for text in texts for word in text.split()}
        table = self._look_up(words)
        parts = {word: _PART.findall(word) for word in words - table.keys()}
        pieces = set(chain.from_iterable(parts.values()))
        table |= self._look_up(pieces - words)
        unknown = pieces - table.keys()

        vectors: dict[str, Any] = {}
        for text in texts:
            tokens = [part for word in text.split() for part in parts.get(word, [word])]
            if found := [table[token] for token in tokens if token in table]:
                vectors[text] = sum(found[1:], found[0]) / len(found)
        return vectors, unknown

    def _look_up(self, words: set[str]) -> dict[str, Vectors]:
        table = self._table.get(words | {word.lower() for word in words})
        spellings = ((word, word if word in table else word.lower()) for word in words)
        return {word: table[spelling] for word, spelling in spellings if spelling in table}


def _text_entries(raw: IO[bytes], path: FilePath) -> Iterator[tuple[str, Vectors]]:
    """Lines of a word and its numbers, perhaps below a line that counts both."""
    promised, dimensions, count = None, 0, 0
    for number, line in enumerate(raw, 1):
        line = line.removeprefix(codecs.BOM_UTF8).strip()
        if not line:
            continue
        if not dimensions and _HEADER.fullmatch(line):
            promised, dimensions = _header(line, path)
            continue
        dimensions = dimensions or len(line.split()) - 1
        # From the right, because some of GloVe's words contain spaces.
        word, *numbers = line.rsplit(None, dimensions)
        try:
            with np.errstate(over="ignore"):
                vector = np.array(numbers, np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        if not 0 < len(vector) == dimensions or not np.isfinite(vector).all() or _overlong(word):
            cause = f"expected a word and {dimensions if count else 'its'} numbers"
            hint = "" if count else "; the name of a binary word2vec file must end in .bin"
            raise InputError(cause + hint, file=path, line=number)
        count += 1
        yield word.decode(errors="replace"), vector
    if promised is not None and count < promised:
        raise _cut_short(count, promised, path)


def _overlong(word: bytes) -> bool:
    """Whether what was taken for a word ends in a coordinate."""
    return b" " in word and re.search(rb" -?\d\.\d+(e-?\d+)?$", word) is not None


def _binary_entries(raw: IO[bytes], path: FilePath) -> Iterator[tuple[str, Vectors]]:
    """Below a line that counts words and dimensions: each word, a space, and its 32-bit floats."""
    promised, dimensions = _header(raw.readline(100), path)
    entry = re.compile(rb"\n?([^ ]{0,1000}) (.{%d})" % (4 * dimensions), re.DOTALL)
    buffer, position = b"", 0
    for count in range(promised):
        if not (found := entry.match(buffer, position)):
            buffer = buffer[position:] + raw.read(1 << 20)
            if not (found := entry.match(buffer)):
                raise _cut_short(count, promised, path)
        position = found.end()
        vector = np.frombuffer(found[2], "<f4")
        if not np.isfinite(vector).all():
            raise InputError(f"the vector of word {count + 1:,} is not finite", file=path)
        # The word2vec tool cuts long words in the middle of a character.
        yield found[1].decode(errors="replace"), vector


def _header(line: bytes, path: FilePath) -> tuple[int, int]:
    counts = _HEADER.fullmatch(line)
    if not counts or not 0 < int(counts[2]) <= MOST_DIMENSIONS:
        cause = f"expected the number of words, then of dimensions (at most {MOST_DIMENSIONS:,})"
        raise InputError(cause, file=path, line=1)
    return int(counts[1]), int(counts[2])


def _cut_short(count: int, promised: int, path: FilePath) -> InputError:
    return InputError(f"ends after {count:,} of its {promised:,} words; copy it again", file=path)
