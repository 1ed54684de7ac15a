"""Vectors kept between runs: one SQLite file for each source, safe to share and to delete."""

import hashlib
import json
import os
import sqlite3
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from fcakg.embeddings.vectors import Vectors
from fcakg.errors import OutputError

VERSION = 1
_PATIENCE_SECONDS = 600
_LAST = chr(sys.maxunicode)


def folder() -> Path:
    """`FCAKG_CACHE`, or else `fcakg` in the user's cache folder."""
    caches = os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser()
    return Path(os.environ.get("FCAKG_CACHE") or Path(caches, "fcakg"))


class VectorCache:
    """The vectors that came from some files. It stays in memory if it may not be written."""

    def __init__(self, sources: Sequence[Path], on_disk: bool, variant: str = "") -> None:
        self._place = ":memory:"
        if on_disk:
            with suppress(OSError, RuntimeError):
                self._place = str(_writable_file(sources, variant))
        self._lock = threading.Lock()
        self._database = sqlite3.connect(
            self._place, timeout=_PATIENCE_SECONDS, check_same_thread=False
        )
        with self._transaction() as database:
            database.execute("PRAGMA page_size = 16384")
            database.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT UNIQUE, vector BLOB)")

    def dimensions(self) -> int:
        """The length of the vectors, or 0 while there are none."""
        with self._transaction() as database:
            row = database.execute("SELECT length(vector) FROM vectors LIMIT 1").fetchone()
        return row[0] // 4 if row else 0

    def get(self, texts: Iterable[str]) -> dict[str, Vectors]:
        """The vectors of those texts that have one."""
        query = "SELECT text, vector FROM json_each(?) CROSS JOIN vectors ON text = value"
        with self._transaction() as database:
            rows = database.execute(query, [json.dumps(sorted(texts))])
            return {text: np.frombuffer(vector, "<f4") for text, vector in rows}

    def places(self, texts: Iterable[str]) -> dict[str, int]:
        """For those texts that have a vector, their position from 1 in the order of adding."""
        query = "SELECT text, vectors.rowid FROM json_each(?) CROSS JOIN vectors ON text = value"
        with self._transaction() as database:
            return dict(database.execute(query, [json.dumps(sorted(texts))]))

    def starting_with(self, prefix: str, k: int) -> list[str]:
        """The first `k` texts that were added with this prefix."""
        query = "SELECT text FROM vectors WHERE text BETWEEN ? AND ? ORDER BY +rowid LIMIT ?"
        with self._transaction() as database:
            return [text for (text,) in database.execute(query, [prefix, prefix + _LAST, k])]

    def count_starting_with(self, prefix: str) -> int:
        """How many texts have this prefix."""
        query = "SELECT count(*) FROM vectors WHERE text BETWEEN ? AND ?"
        with self._transaction() as database:
            return int(database.execute(query, [prefix, prefix + _LAST]).fetchone()[0])

    def first(self, k: int) -> Vectors:
        """The first `k` vectors that were added."""
        with self._transaction() as database:
            rows = database.execute("SELECT vector FROM vectors ORDER BY rowid LIMIT ?", [k])
            return np.array([np.frombuffer(vector, "<f4") for (vector,) in rows])

    def __len__(self) -> int:
        with self._transaction() as database:
            return int(database.execute("SELECT max(rowid) FROM vectors").fetchone()[0] or 0)

    def add(self, entries: Iterable[tuple[str, Vectors]]) -> None:
        """Keep all of these or, after a failure, none. A text keeps its first vector."""
        rows = ((text, vector.astype("<f4").tobytes()) for text, vector in entries)
        with self._transaction() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._database:
                yield self._database
        except sqlite3.Error as error:
            raise OutputError(
                f"{self._place}: the vector cache cannot be used: {error}; "
                "delete the file, or set FCAKG_CACHE to another folder"
            ) from error


def _writable_file(sources: Sequence[Path], variant: str) -> Path:
    """A file whose name changes whenever one of the sources does, or the way of using them."""
    stamps = [
        (str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in sources
    ]
    digest = hashlib.blake2b(f"{stamps!r}{variant}".encode(), digest_size=12).hexdigest()
    # It holds the user's texts, so only the user may read it.
    folder().mkdir(0o700, parents=True, exist_ok=True)
    file = folder() / f"vectors-{VERSION}-{digest}.sqlite"
    file.touch(0o600)
    return file
