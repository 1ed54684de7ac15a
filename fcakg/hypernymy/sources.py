"""Whatever `build` is given, as files that DuckDB can read."""

import csv
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.errors import InputError
from fcakg.hypernymy.layout import Layout, layout_of, layout_of_rows

_ROWS = "the pairs"
_NO_ROWS = "expected files, or rows of (hyponym, hypernym[, count[, pattern]])"


@dataclass(frozen=True)
class Sources:
    """Copies go to `scratch`. `origins` has what each is a copy of, for errors to name."""

    scratch: Path
    columns: Sequence[str] | None
    header: bool | None
    origins: dict[str, object]

    def layouts(self, source: Any) -> Iterator[Layout]:
        """Each file of a path, a folder, a DataFrame, or an iterable of paths or of rows."""
        if isinstance(source, str | os.PathLike):
            yield from self._of_path(source)
        elif hasattr(source, "to_csv"):
            copy = self._copy_of(_ROWS)
            source.to_csv(copy, header=False, index=False, quoting=csv.QUOTE_ALL)
            yield layout_of_rows(copy, list(map(str, source.columns)), self.columns)
        elif isinstance(source, Iterable) and not isinstance(source, Mapping):
            yield from self._of_items(iter(source))
        else:
            raise InputError(_NO_ROWS)

    def _of_path(self, path: FilePath) -> Iterator[Layout]:
        if Path(path).is_dir():
            yield from self._of_items(filter(Path.is_file, sorted(Path(path).glob("[!.]*"))))
        elif Path(path).is_file() and Path(path).suffix not in (".bz2", ".xz"):
            if Path(path).suffix == ".gz":
                # DuckDB ignores the checksum, and would read damaged pairs.
                _unpack(path, Path(os.devnull))
            yield layout_of(path, self.columns, self.header)
        else:
            _unpack(path, copy := self._copy_of(path))
            yield layout_of(copy, self.columns, self.header)

    def _of_items(self, items: Iterator[Any]) -> Iterator[Layout]:
        if (first := next(items, None)) is None:
            return
        if isinstance(first, str | os.PathLike):
            for source in chain([first], items):
                yield from self.layouts(source)
            return
        if isinstance(first, Mapping) or not isinstance(first, Iterable):
            raise InputError(_NO_ROWS)
        copy, first = self._copy_of(_ROWS), list(first)
        with copy.open("w", encoding="utf-8", newline="") as text:
            csv.writer(text, quoting=csv.QUOTE_ALL).writerows(chain([first], items))
        yield layout_of_rows(copy, [""] * len(first), self.columns)

    def _copy_of(self, origin: object) -> Path:
        copy = self.scratch / f"pairs-{len(self.origins)}.csv"
        self.origins[str(copy)] = origin
        return copy


def _unpack(path: FilePath, target: Path) -> None:
    with files.reading(os.fspath(path)) as raw, target.open("wb") as plain:
        shutil.copyfileobj(raw, plain)
