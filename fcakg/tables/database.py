"""A scratch DuckDB database that keeps to its memory and gives way to Ctrl-C."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from fcakg.core.files import FilePath
from fcakg.core.parallel import thread_count
from fcakg.errors import InputError, LimitError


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


def text(value: str) -> str:
    """An SQL string literal.

    >>> print(text("it's"))
    'it''s'
    """
    return "'" + value.replace("'", "''") + "'"


def literal_path(path: FilePath) -> str:
    """A path for DuckDB, which takes a file name for a glob."""
    return re.sub(r"[*?\[]", r"[\g<0>]", str(Path(path).absolute()))


def read_csv(
    paths: Sequence[FilePath], width: int, separator: str, skip: int, more: str = ""
) -> str:
    """The SQL for the cells `c0`, `c1`, … of some files, with nothing left to DuckDB's guessing."""
    names = ", ".join(map(text, map(literal_path, paths)))
    quote = text("" if separator == "\t" else '"')
    columns = ", ".join(f"c{column}: 'VARCHAR'" for column in range(width))
    return f"""read_csv([{names}], auto_detect=false, header=false,
        hive_partitioning=false, skip={skip}, delim={text(separator)}, quote={quote},
        escape={quote}, columns={{{columns}}}{more})"""
