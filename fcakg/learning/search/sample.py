"""The examples that a search looks at, laid out as bits."""

from typing import Any

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids, Mask
from fcakg.learning.search.mdl import loss_of

#: The most examples of each kind that guide the search. All of them rank its results.
LARGEST = 2048


class TrainingSample:
    """A *column* says which examples satisfy something. Its first `split` words hold the
    positives and the rest the negatives. Single columns are Python integers, which are quicker."""

    def __init__(
        self, positives: Ids, negatives: Ids, labelled: bool, simplicity: float = 1
    ) -> None:
        self.positives, self.negatives = _thinned(positives), _thinned(negatives)
        self.nodes = np.concatenate([self.positives, self.negatives])
        self.split = bits.words(len(self.positives))
        self.words = self.split + bits.words(len(self.negatives))
        self.slots = np.r_[: len(self.positives), 64 * self.split + np.arange(len(self.negatives))]
        self.everyone = bits.number(bits.from_ids(self.slots, 64 * self.words))
        self.wanted = (1 << len(self.positives)) - 1
        scales = (len(positives) / len(self.positives), max(1.0, len(negatives) / LARGEST))
        self.loss = loss_of(len(positives), len(negatives), labelled, simplicity, scales)
        self.labelled, self.whole = labelled, scales == (1, 1)

    def rows(self, columns: list[int]) -> Bits:
        return bits.from_numbers(columns, 64 * self.words)

    def select(self, nodes: Mask) -> int:
        """The column of the examples that are among some nodes."""
        return bits.number(bits.from_ids(self.slots[nodes[self.nodes]], 64 * self.words))

    def tally(self, column: int) -> tuple[int, int]:
        """The positives and the negatives in a column."""
        hits = (column & self.wanted).bit_count()
        return hits, column.bit_count() - hits

    def tallies(self, rows: Bits) -> tuple[Any, Any]:
        counts = np.bitwise_count(rows.T, order="C")
        return counts[: self.split].sum(0, np.float32), counts[self.split :].sum(0, np.float32)


def _thinned(ids: Ids) -> Ids:
    if len(ids) <= LARGEST:
        return ids
    return np.sort(ids[np.argsort(fingerprints(ids.astype(np.uint64)[:, None]))[:LARGEST]])


def fingerprints(rows: Bits) -> Bits:
    """A 64-bit hash of each row."""
    mixed = np.zeros(len(rows), np.uint64)
    for word in rows.T:
        mixed ^= word
        for factor in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9):
            mixed *= np.uint64(factor)
            mixed ^= mixed >> np.uint64(31)
    return mixed
