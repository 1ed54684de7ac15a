"""Contexts from the types of Python, NumPy, SciPy and pandas."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from fcakg.core import bits
from fcakg.core.text import counted
from fcakg.errors import InputError, require
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.naming import Names, Numbered, checked, listed
from fcakg.fca.scaling import Scales, by_column, scale
from fcakg.tables.containers import frame_column
from fcakg.tables.headings import is_naming
from fcakg.tables.table import Table


def from_dict(rows: Mapping[Any, Any], attributes: Names) -> CrossTable:
    """A mapping whose values are names, None, or mappings of names to truth values."""
    if not hasattr(rows, "items"):
        raise InputError(f"expected a mapping of objects to attributes, not {type(rows).__name__}")
    known, pairs = listed(attributes), list[tuple[object, object]]()
    for name, row in rows.items():
        if isinstance(row, Mapping):
            if not all(
                isinstance(mark, Real | np.bool_) and mark in (0, 1) for mark in row.values()
            ):
                raise InputError(f"{name!r} has values to scale; use Context.from_dataframe")
            known += listed(row)
            row = [attribute for attribute, mark in row.items() if mark]
        has = row if isinstance(row, Iterable) and not isinstance(row, str) else [row]
        pairs += [(name, m) for m in (sorted(has, key=str) if isinstance(row, Set) else has)]
    return CrossTable.from_pairs(pairs, checked("object", rows.keys()), known)


def from_array(table: Any, objects: Names | None, attributes: Names | None) -> CrossTable:
    """A dense or sparse matrix of truth values."""
    if hasattr(table, "iloc") and table.ndim == 2:
        objects = table.index if objects is None else objects
        attributes = table.columns if attributes is None else attributes
        table = (
            table.astype(object).where(table.notna(), None) if table.isna().any().any() else table
        )
    sparse = hasattr(table, "tocoo")
    try:
        table = table.tocoo() if sparse else np.asarray(table)
    except ValueError:
        raise InputError("the rows of the table differ in length") from None
    if table.shape == (0,):
        attributes = [] if attributes is None else listed(attributes)
        table = table.reshape(0, len(attributes))
    if table.ndim != 2:
        raise InputError(f"a cross table has two dimensions, not {table.ndim}")
    cells = table.data if sparse else table
    if cells.dtype != bool and not ((cells == 0) | (cells == 1)).all():
        raise InputError(
            "a cross table holds only 0 and 1, or False and True; compare it with a threshold,"
            " or scale it with Context.from_dataframe"
        )
    names = (
        _names("object", objects, table.shape[0]),
        _names("attribute", attributes, table.shape[1]),
    )
    if sparse:
        return CrossTable.from_cells(*names, table.row[cells != 0], table.col[cells != 0])
    return CrossTable(*names, bits.pack(cells))


def _names(kind: str, names: Names | None, size: int) -> Sequence[str]:
    found = Numbered(size) if names is None else checked(kind, listed(names))
    if len(found) != size:
        raise InputError(f"the table has {counted(size, kind)}, but {counted(len(found), 'name')}")
    return found


def from_dataframe(frame: Any, scales: Scales | None) -> CrossTable:
    """A DataFrame of any column types. An ordered categorical brings its order."""
    pandas = require("pandas", "pandas")
    if not isinstance(frame, pandas.DataFrame):
        raise InputError(f"expected a pandas DataFrame, not {type(frame).__name__}")
    names = None
    if not isinstance(frame.index, pandas.RangeIndex) or frame.shape[1] < 2:
        names = checked("object", frame.index)
    columns = [frame_column(str(name), series) for name, series in frame.items()]
    checked("column", [column.name for column in columns])
    table = Table("", "the DataFrame", columns.copy())
    if names is None:
        first = columns[0]
        meant = is_naming(first.name) or first.name == "Unnamed: 0"
        if meant and first.is_unique and first.name not in by_column(scales):
            first.note, names = "names the objects", tuple(columns.pop(0).cells())
    context = scale(names or checked("object", frame.index), columns, scales)
    return replace(context, notes=tuple(table.notes()))
