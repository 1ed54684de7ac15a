"""Sets of items as the search leaves them: chains of links that share their beginnings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from fcakg.core import bits, parallel
from fcakg.core.bits import Bits, Ids, Mask
from fcakg.fca.keys import to_sets

_UNIT_WORDS = 1 << 21
_WORTH_THREADS = 1 << 18


@dataclass(frozen=True)
class Chains:
    """Set i is the chain that ends at link `ends[i]`. It costs a few bytes, whatever its size.

    Link k holds `items[k]` and goes on at link `k - steps[k]`; a step of 0 ends a chain. An item is
    a *cut* if it removed rows, and is otherwise stored as its complement, `~item`.
    """

    steps: Ids
    items: Ids
    ends: Ids
    sizes: Ids
    keys: Bits
    margins: Ids

    @classmethod
    def single(cls, items: Ids, size: int, weights: Bits) -> "Chains":
        """One set, which every tolerance keeps."""
        return cls(
            np.minimum(np.arange(len(items) + 1, dtype=np.int32), 1),
            np.concatenate([[0], items]).astype(np.int32),
            np.array([len(items)], np.int32),
            np.array([size], np.int32),
            weights[items].sum(dtype=np.uint64, keepdims=True),
            np.array([np.iinfo(np.int32).max], np.int32),
        )

    @classmethod
    def joined(cls, parts: Sequence["Chains"]) -> "Chains":
        """The sets of all the parts, in order."""
        firsts = np.cumsum([0, *(len(part.steps) for part in parts)]).tolist()
        moved = [replace(p, ends=p.ends + first) for p, first in zip(parts, firsts, strict=False)]
        columns = [[getattr(part, field.name) for part in moved] for field in fields(cls)]
        return cls(*_mapped(np.concatenate, columns, firsts[-1]))

    def __len__(self) -> int:
        return len(self.ends)

    def take(self, chosen: Ids | Mask | slice) -> "Chains":
        """Some of the sets, without their margins."""
        arrays: list[Any] = [self.keys, self.ends, self.sizes]
        count = 0 if isinstance(chosen, slice) else len(chosen)
        keys, ends, sizes = _mapped(lambda array: array[chosen], arrays, count)
        return replace(self, ends=ends, sizes=sizes, keys=keys, margins=self.margins[:0])

    def item_sets(self, width: int) -> Bits:
        """The items of each set."""
        if width <= 64:
            return to_sets(self.keys, width)
        from fcakg.fca.set_kernels import chain_items

        sets = np.zeros((len(self), bits.words(width)), np.uint64)
        return self._fill(sets, lambda ends, part: chain_items(self.steps, self.items, ends, part))

    def row_sets(self, columns: Bits, height: int) -> Bits:
        """The rows that have all items of each set."""
        from fcakg.fca.set_kernels import chain_rows

        top, columns = bits.full(height), writable(columns)
        return self._fill(
            np.empty((len(self), len(top)), np.uint64),
            lambda ends, part: chain_rows(self.steps, self.items, ends, columns, top, part),
        )

    def _fill(self, sets: Bits, kernel: Callable[[Ids, Bits], None]) -> Bits:
        ends = np.ascontiguousarray(self.ends)
        step = max(1, _UNIT_WORDS // (sets.shape[1] + 16))
        parallel.in_slices(lambda part: kernel(ends[part], sets[part]), len(sets), step)
        return sets


def _mapped(function: Callable[[Any], Any], arrays: list[Any], length: int) -> list[Any]:
    """The function of each array, on threads if they are long."""
    if length < _WORTH_THREADS:
        return list(map(function, arrays))
    return list(parallel.each(lambda _, array: function(array), None, arrays))


def writable(rows: Bits) -> Bits:
    """The rows in the one layout that kernels are compiled for."""
    return np.require(rows, np.uint64, ["C", "W"])
