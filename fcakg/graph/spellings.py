"""Finding names among millions, without keeping a Python object for each.

An index holds a hash of each name's key, which leaves out case, spacing, underscores and Unicode
form. A look-up so gives every name that could be meant, and now and then another: callers compare.
Keys are made from blocks of lines, because one call on a long text costs less than many on short.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from fcakg.core.bits import Ids

_IGNORED_ASCII = bytes([*range(10), *range(11, 33), ord("_"), 127])
_IGNORED = re.compile(r"[\x80-\xa0\u1680\u2000-\u200a\u2028-\u202f\u205f\u2066-\u2069\u3000]")


@dataclass(frozen=True, eq=False)
class Spellings:
    """Sorted entries `hash << 32 | position`. Hashes differ between processes, so none is stored.

    >>> Spellings.of(["New York\\nYork", "new_york"]).near("NEW  YORK")
    [0, 2]
    """

    entries: Ids

    @classmethod
    def of(cls, blocks: Iterable[str]) -> Self:
        """From texts with a name on each line."""
        hashes = [np.fromiter(map(hash, _keys(block)), np.int64) for block in blocks]
        entries = np.concatenate([np.zeros(0, np.int64), *hashes]) >> 32 << 32
        return cls(np.sort(entries | np.arange(len(entries))))

    def near(self, name: str) -> list[int]:
        """The positions of the names that may be spellings of this one, ascending."""
        least = hash(b"".join(_keys(name))) >> 32 << 32
        start = self.entries.searchsorted(least)
        end = self.entries.searchsorted(least | 0xFFFFFFFF)
        return [entry - least for entry in self.entries[start:end].tolist()]


def _keys(lines: str) -> list[bytes]:
    if not lines.isascii():
        lines = _IGNORED.sub("", unicodedata.normalize("NFC", lines).casefold())
    return lines.encode(errors="replace").lower().translate(None, _IGNORED_ASCII).split(b"\n")
