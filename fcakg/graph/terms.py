"""Interned strings: one UTF-8 buffer and its offsets, so that a store maps them from disk."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids

_BLOCK = 4096
#: Searching for one term takes as long as reading about this many in a row.
SEARCH_COST = 20


@dataclass(frozen=True, eq=False)
class Strings:
    """A list of strings. String i is `text[offsets[i]:offsets[i + 1]]`."""

    text: NDArray[np.uint8]
    offsets: NDArray[np.int64]

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        strings = strings if isinstance(strings, list) else list(strings)
        text = "".join(strings)
        sizes = map(len, strings if text.isascii() else map(str.encode, strings))
        offsets = np.zeros(len(strings) + 1, np.int64)
        np.cumsum(np.fromiter(sizes, np.int64, len(strings)), out=offsets[1:])
        return cls(np.frombuffer(text.encode(), np.uint8), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.text[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        text = self.text.data
        return (str(text[start:end], "utf-8") for start, end in pairwise(self.offsets.tolist()))

    def take(self, indices: Ids) -> list[str]:
        """The strings at these positions."""
        text = self.text.data
        spans = zip(self.offsets[indices].tolist(), self.offsets[indices + 1].tolist(), strict=True)
        return [str(text[start:end], "utf-8") for start, end in spans]

    def ending_with(self, letter: str) -> Ids:
        """The positions of the strings that end with an ASCII letter. None may be empty."""
        return np.flatnonzero(self.text[self.offsets[1:] - 1] == ord(letter))

    def blocks(self) -> Iterator[str]:
        """The strings as the lines of some texts. A line break within one becomes a space."""
        for first in range(0, len(self), _BLOCK):
            offsets = self.offsets[first : first + _BLOCK + 1]
            text = self.text[offsets[0] : offsets[-1]].tobytes().replace(b"\n", b" ")
            lines = np.insert(np.frombuffer(text, np.uint8), offsets[1:-1] - offsets[0], ord("\n"))
            yield str(lines.data, "utf-8")


class Terms(Strings):
    """Distinct strings in code point order. An id is a rank, whatever order the input had.

    >>> terms = Terms.of(["ant", "ape", "bee"])
    >>> terms.find("bee"), terms.find("cat"), terms.starting_with("a")
    (2, None, range(0, 2))
    """

    def find(self, term: str) -> int | None:
        """The id of a term, if it is here."""
        rank = self._rank(term.encode(errors="replace"))
        return rank if rank < len(self) and self[rank] == str(term) else None

    def finder(self, searches: int) -> Callable[[str], int | None]:
        """`find`, or for so many searches that it pays, the same from a dictionary."""
        return dict(zip(self, count())).get if SEARCH_COST * searches > len(self) else self.find

    def __contains__(self, term: str) -> bool:
        return self.find(term) is not None

    def starting_with(self, prefix: str) -> range:
        """The ids of the terms with this prefix."""
        encoded = prefix.encode(errors="replace")
        return range(self._rank(encoded), self._rank(encoded + b"\xff"))

    def _rank(self, encoded: bytes) -> int:
        # Memory views are indexed several times faster than arrays.
        text, offsets = self.text.data, self.offsets.data
        return bisect_left(
            range(len(self)), encoded, key=lambda at: text[offsets[at] : offsets[at + 1]].tobytes()
        )


@dataclass(frozen=True, eq=False)
class Texts:
    """A text for some terms, such as their labels."""

    terms: Terms
    texts: Strings

    @classmethod
    def of(cls, texts: dict[str, str]) -> Self:
        terms = sorted(texts)
        return cls(Terms.of(terms), Strings.of(texts[term] for term in terms))

    def get(self, term: str) -> str | None:
        index = self.terms.find(term)
        return None if index is None else self.texts[index]

    def items(self) -> Iterator[tuple[str, str]]:
        return zip(self.terms, self.texts, strict=True)
