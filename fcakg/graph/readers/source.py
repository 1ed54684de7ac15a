"""A file being read: its bytes as often as a reader needs them, and its broken lines."""

import codecs
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

from fcakg.core.files import FilePath, reading, rereadable
from fcakg.errors import InputError, LimitError
from fcakg.graph.options import Options

WAY_OUT = "mend it, or skip broken lines with `skip_errors=True`"
#: The JSON-LD parser recurses into values, and into terms that are defined by other terms.
DEEPEST_VALUE = 200
_HEAD_BYTES = 1 << 16


def too_deep(name: str, what: str, limit: int) -> LimitError:
    return LimitError(f"{name}: {what} are nested more than {limit:,} deep, which is the limit")


@dataclass
class Source:
    path: FilePath
    #: What messages call it.
    name: str
    options: Options
    skipped: int = 0
    first_skipped: int | None = None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed, after any byte order mark."""
        with reading(self.path) as raw:
            if raw.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
                raw.seek(0)
            yield raw

    @cached_property
    def head(self) -> bytes:
        with self.open() as raw:
            return raw.read(_HEAD_BYTES)

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, file=self.name, line=line)

    def broken(self, cause: str, line: int | None) -> None:
        """Stop at a broken line, or count it if such lines are to be skipped."""
        if not self.options.skip_errors:
            raise self.error(f"{cause.rstrip('.')}; {WAY_OUT}", line)
        self.skipped += 1
        self.first_skipped = self.first_skipped or line

    def json(self, text: bytes, line: int | None = None) -> Any:
        """The value of the whole file, or of one line: an empty list if that line is skipped."""
        try:
            return json.loads(text.decode())
        except RecursionError:
            raise too_deep(self.name, "values", DEEPEST_VALUE) from None
        except ValueError as error:
            cause = f"not valid JSON: {getattr(error, 'msg', error)}"
            if line is None:
                raise self.error(cause, getattr(error, "lineno", None)) from None
            self.broken(cause, line)
            return []

    @property
    def notes(self) -> list[str]:
        if not self.skipped:
            return []
        lines = "1 broken line" if self.skipped == 1 else f"{self.skipped:,} broken lines"
        first = f", starting at line {self.first_skipped}" if self.first_skipped else ""
        return [f"{self.name}: skipped {lines}{first}"]


@contextmanager
def opened(path: FilePath, options: Options) -> Iterator[Source]:
    """The source at a path, which may be a pipe."""
    with rereadable(path) as (file, name):
        yield Source(file, name, options)
