"""Contexts in files: one module a format, each with `read` and `text`."""

from fcakg import tables
from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.errors import InputError, one_of
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.formats import burmeister, delimited, fimi
from fcakg.fca.formats.delimited import Options as Options

FORMATS = ("cxt", "fimi", "table", "pairs")
_BY_SUFFIX = {".cxt": "cxt", ".ctx": "cxt", ".dat": "fimi", ".fimi": "fimi"}
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
_NOT_TEXT = (".xlsx", ".xls", ".ods", ".parquet")


def read(path: FilePath, format: str | None, options: Options) -> CrossTable:
    """Read a context. A suffix that names no format means delimited text."""
    format = _format(path, format)
    if format is None and files.suffix(path) in _NOT_TEXT:
        raise InputError("save this table as CSV, or use Context.from_dataframe", file=path)
    if format not in ("cxt", "fimi"):
        return delimited.read(path, format, options)
    if options != Options():
        raise InputError("separator, header, names and scales are for delimited text", file=path)
    return burmeister.read(path) if format == "cxt" else fimi.read(path)


def write(context: CrossTable, path: FilePath, format: str | None) -> None:
    """Write a context."""
    format = _format(path, format)
    if format == "cxt":
        content = burmeister.text(context)
    elif format == "fimi":
        content = fimi.text(context)
    elif format or files.suffix(path) in _SEPARATORS:
        rows = delimited.pair_rows(context) if format == "pairs" else delimited.cross_rows(context)
        content = tables.table_text(rows, _SEPARATORS.get(files.suffix(path), ","))
    else:
        suffixes = ", ".join([*_BY_SUFFIX, *_SEPARATORS])
        raise InputError(f"a context's name must end in {suffixes}, or give a format", file=path)
    files.write(path, content)


def _format(path: FilePath, format: str | None) -> str | None:
    return one_of("format", format, FORMATS) if format else _BY_SUFFIX.get(files.suffix(path))
