"""Contexts from the types of NumPy, SciPy and pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fcakg import bits
from fcakg.errors import InputError, require
from fcakg.fca.context import Context
from fcakg.fca.naming import Names, Numbered, checked, counted, listed
from fcakg.fca.scaling import Scales, scale
from fcakg.values import Column


def from_array(table: Any, objects: Names | None, attributes: Names | None) -> Context:
    """A dense or sparse matrix of truth values."""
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
        return Context.from_cells(*names, table.row[cells != 0], table.col[cells != 0])
    return Context(*names, bits.pack(cells))


def _names(kind: str, names: Names | None, size: int) -> Sequence[str]:
    found = Numbered(size) if names is None else checked(kind, listed(names))
    if len(found) != size:
        raise InputError(f"the table has {counted(size, kind)}, but {counted(len(found), 'name')}")
    return found


def from_dataframe(frame: Any, scales: Scales | None) -> Context:
    """A DataFrame of any column types. An ordered categorical brings its order."""
    pandas = require("pandas", "pandas")
    if not isinstance(frame, pandas.DataFrame):
        raise InputError(f"expected a pandas DataFrame, not {type(frame).__name__}")
    columns = []
    for position, name in enumerate(checked("column", frame.columns)):
        series = frame.iloc[:, position]
        ordered = getattr(series.dtype, "ordered", False)
        try:
            codes, values = (
                (series.cat.codes, series.cat.categories) if ordered else pandas.factorize(series)
            )
        except TypeError:
            raise InputError(
                f"column {name!r} holds lists or the like, not single values"
            ) from None
        texts = list(map(str, values.astype(str)))
        columns.append(Column(name, [*texts, ""], np.asarray(codes, np.int64), ordered))
    return scale(checked("object", frame.index), columns, scales)
