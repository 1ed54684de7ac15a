"""A scratch DuckDB database that keeps to its memory and gives way to Ctrl-C."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from fcakg.core.parallel import thread_count
from fcakg.errors import InputError, LimitError
from fcakg.hypernymy.rows import text


@dataclass(frozen=True)
class Database:
    connection: duckdb.DuckDBPyConnection

    def execute(self, query: str) -> duckdb.DuckDBPyConnection:
        """Run a query on another thread: on this one, DuckDB can miss Ctrl-C until it is done."""
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(self.connection.execute, query)
            try:
                while wait([running], timeout=0.2).not_done:
                    pass
            finally:
                while not running.done():
                    self.connection.interrupt()
                    wait([running], timeout=0.05)
        return running.result()


@contextmanager
def connected(scratch: Path, memory: str) -> Iterator[Database]:
    """An empty database, which spills to `scratch` what `memory` cannot hold."""
    settings: dict[str, Any] = {
        "threads": thread_count(),
        "temp_directory": str(scratch / "spill"),
        "autoinstall_known_extensions": False,
    }
    with duckdb.connect(config=settings) as connection:
        connection.execute("SET enable_progress_bar = false")
        try:
            connection.execute(f"SET memory_limit = {text(memory)}")
        except duckdb.Error:
            raise InputError(f"memory must be a size such as 4GB, not {memory!r}") from None
        try:
            yield Database(connection)
        except duckdb.OutOfMemoryException as error:
            raise LimitError(
                f"{memory} of memory and the free space in {scratch.parent} are not enough; "
                "allow more memory, or set TMPDIR to a larger disk"
            ) from error
