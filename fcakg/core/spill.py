"""Arrays as long as a graph, which under a memory limit lie in scratch files.

These files have no name, so they go with the process however it ends. The functions here work a
block at a time, on all threads, and need no other array of their result's size.
"""

import mmap
import os
import re
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fcakg.core import parallel
from fcakg.core.bits import Ids, Mask
from fcakg.errors import InputError, LimitError

Array = NDArray[Any]

#: The entries that are worked on at once.
BLOCK = 1 << 19
#: Smaller arrays always stay in memory.
LEAST_BYTES = 1 << 22
_SIZE = re.compile(r"\s*(\d+(?:\.\d+)?)\s*([kmgt])(i?)b?\s*", re.IGNORECASE)
_WATCH_SECONDS = 0.02


@dataclass
class _Disk:
    """The scratch files of one job, and how many bytes the process may hold."""

    limit: int
    maps: list["weakref.ref[mmap.mmap]"] = field(default_factory=list)

    def mapped(self, size: int) -> mmap.mmap:
        try:
            with tempfile.TemporaryFile() as file:
                # Writing to a map whose disk is full would end the process, so the space is taken.
                if hasattr(os, "posix_fallocate"):
                    os.posix_fallocate(file.fileno(), 0, size)
                else:
                    file.writelines(bytes(BLOCK) for _ in range(0, size, BLOCK))
                    file.flush()
                content = mmap.mmap(file.fileno(), size)
        except OSError as error:
            raise LimitError(
                f"scratch files in {tempfile.gettempdir()} cannot be written: {error.strerror}; "
                "set TMPDIR to a larger disk, or leave out `memory`"
            ) from error
        self.maps.append(weakref.ref(content))
        return content

    def watch(self, finished: threading.Event) -> None:
        """Hand the files' pages back past the limit. Other systems than Linux do so when short."""
        with suppress(OSError):
            while not finished.wait(_WATCH_SECONDS):
                _, held, of_files, *_ = map(int, Path("/proc/self/statm").read_text().split())
                # Below some share, the work would be nothing but fetching the pages again.
                if min(held / 0.85, of_files * 3) * mmap.PAGESIZE > self.limit:
                    self._release()

    def _release(self) -> None:
        for reference in list(self.maps):
            if (content := reference()) is not None:
                content.madvise(mmap.MADV_DONTNEED)


_disk: ContextVar[_Disk | None] = ContextVar("disk", default=None)


def bytes_in(memory: str) -> int:
    """A size as users write it.

    >>> bytes_in("1.5GB"), bytes_in("2 MiB")
    (1500000000, 2097152)
    """
    if not (parts := _SIZE.fullmatch(str(memory))) or not float(parts[1]):
        raise InputError(f"`memory` must be a size such as 4GB, not {memory!r}")
    return int(float(parts[1]) * (1024 if parts[3] else 1000) ** " kmgt".index(parts[2].lower()))


@contextmanager
def limited(memory: str | None) -> Iterator[None]:
    """Within the block, the large arrays that this thread makes lie on disk; for None, none do."""
    if memory is None:
        yield
        return
    disk, finished = _Disk(bytes_in(memory)), threading.Event()
    before = _disk.set(disk)
    threading.Thread(target=disk.watch, args=(finished,), daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        _disk.reset(before)


def empty(length: int, kind: DTypeLike) -> Array:
    """An array to be filled."""
    size, disk = length * np.dtype(kind).itemsize, _disk.get()
    if disk is None or size < LEAST_BYTES:
        return np.empty(length, kind)
    return np.frombuffer(disk.mapped(size), kind)


def blocks(length: int) -> list[slice]:
    """The slices in which to go through an array."""
    return [slice(first, min(first + BLOCK, length)) for first in range(0, length, BLOCK)]


def filled(length: int, kind: DTypeLike, part: Callable[[slice], Array]) -> Array:
    """The array of which `part` gives each block."""
    found = empty(length, kind)
    parallel.run(lambda block: np.copyto(found[block], part(block), "unsafe"), blocks(length))
    return found


def looked_up(values: Array, ids: Ids) -> Array:
    """`values[ids]`."""
    return filled(len(ids), values.dtype, lambda block: values.take(ids[block]))


def chosen(values: Array, mask: Mask) -> Array:
    """`values[mask]`."""
    parts = blocks(len(mask))
    ends = np.cumsum([0, *(np.count_nonzero(mask[block]) for block in parts)])
    found = empty(int(ends[-1]), values.dtype)

    def copy(at: int) -> None:
        found[ends[at] : ends[at + 1]] = values[parts[at]][mask[parts[at]]]

    parallel.run(copy, np.flatnonzero(np.diff(ends)).tolist())
    return found


def joined(parts: Sequence[Array], kind: DTypeLike) -> Array:
    """The parts, one after the other."""
    return np.concatenate([np.empty(0, kind), *parts], out=empty(sum(map(len, parts)), kind))
