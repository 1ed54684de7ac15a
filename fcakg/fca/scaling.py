"""Conceptual scaling (Ganter and Wille, 1999): from many-valued columns to attributes.

Every scale ranks a column's values, and each of its attributes is an interval of ranks. A missing
value has no rank, and so gets none of the column's attributes.

>>> age = Column.of("age", ["8", "30", "?"])
>>> scale(["Ann", "Bo", "Cy"], [age], {"age": "ordinal"}).to_pairs()
[('Ann', 'age≥8'), ('Bo', 'age≥8'), ('Bo', 'age≥30')]
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from fcakg.core import bits
from fcakg.core.bits import Ids
from fcakg.core.text import counted
from fcakg.errors import InputError, one_of, unknown, whole_number
from fcakg.fca.crosstable import CrossTable, ManyValued, check_size
from fcakg.fca.intervals import Interval
from fcakg.fca.naming import checked
from fcakg.tables import lists, values
from fcakg.tables.spelling import composed
from fcakg.tables.table import Column
from fcakg.tables.values import TypedValues

KINDS = ("boolean", "nominal", "ordinal", "interordinal", "binned", "drop")
DEFAULT_RANGES = 4
#: The key of `scales` that stands for all columns not named.
OTHERS = "*"
_UNRANKED = -1
#: Text with more values than this, and than half its cells, is an identifier or free text.
_FEW_VALUES = 20


@dataclass(frozen=True)
class Scale:
    """How a column becomes attributes.

    `levels` is for the ordered kinds: the values in ascending order for a column of text, and for
    numbers or dates either the cut points or how many ranges of about equal size to make.
    """

    kind: str
    levels: int | Sequence[object] | None = None

    def __post_init__(self) -> None:
        one_of("a scale", self.kind, KINDS)
        if isinstance(self.levels, Iterable) and not isinstance(self.levels, str):
            object.__setattr__(self, "levels", tuple(self.levels))
        if self.levels is not None and self.kind not in ("ordinal", "interordinal", "binned"):
            raise InputError(f"a {self.kind} scale takes no levels")
        if isinstance(self.levels, str) or not isinstance(self.levels, Sequence | None):
            whole_number("the number of ranges", self.levels, 1)

    @staticmethod
    def parse(text: str) -> "Scale":
        """Read `kind`, `kind/ranges` or `kind:level,level`.

        Args:
            text: A scale as the command line takes it.

        Returns:
            The scale.

        >>> Scale.parse("binned/3"), Scale.parse("ordinal:S,M,L").levels
        (Scale(kind='binned', levels=3), ('S', 'M', 'L'))
        """
        kind, _, levels = text.partition(":")
        if levels:
            return Scale(kind, tuple(level.strip() for level in levels.split(",")))
        kind, _, ranges = kind.partition("/")
        if ranges and not (ranges.isdecimal() and len(ranges) < 10):
            raise InputError(f"the number of ranges must be a whole number, not {ranges!r}")
        return Scale(kind, int(ranges) if ranges else None)


#: A scale for each column by name, or one for all.
Scales = Mapping[str, Scale | str] | Scale | str


def by_column(scales: Scales | None) -> dict[str, Scale]:
    """The scales that a user names, parsed."""
    named = scales if isinstance(scales, Mapping) else {OTHERS: scales} if scales else {}
    return {
        composed(str(name)): given if isinstance(given, Scale) else Scale.parse(str(given))
        for name, given in named.items()
    }


@dataclass(frozen=True)
class _Ranking:
    """The rank of each value, and the attributes as (name, lowest rank, highest rank)."""

    ranks: Mapping[str, int]
    attributes: list[tuple[str, int, int]]


def scale(objects: Sequence[str], columns: Sequence[Column], scales: Scales | None) -> CrossTable:
    """The context that the scales derive from the columns. Each column gets a note."""
    chosen = by_column(scales)
    headings = [composed(column.name) for column in columns]
    for name in chosen:
        if name not in (*headings, OTHERS):
            raise unknown("column", name, headings)
    crossed = {column for column in columns if values.are_truths(column.values)}
    if not chosen and len(crossed) == len(columns) - 1 > 0:
        _refuse_stray_marks(next(column for column in columns if column not in crossed))
    # A column of F alone may mean female, unless the table has T as well.
    has_true = any(value in ("T", "t") for column in crossed for value in column.values)
    extents = [np.zeros((0, bits.words(len(objects))), np.uint64)]
    intervals, origins = list[Interval](), list[ManyValued]()
    for heading, column in zip(headings, columns, strict=True):
        how = chosen.get(heading) or chosen.get(OTHERS)
        is_female = not has_true and {value.lower() for value in column.values} - {""} == {"f"}
        if not (how or column.ordered or column.stated or is_female) and column in crossed:
            how = Scale("boolean")
        rows, items = (None, column) if how and how.kind != "nominal" else lists.items_of(column)
        cells, ranking, column.note = _scaled(items, how)
        ranks, size = _ranks(cells, ranking.ranks), len(ranking.attributes)
        check_size(len(objects), len(intervals) + size)
        place, is_ranked = len(intervals), ranks != _UNRANKED
        if rows is not None and items.items:
            # The items of a list do not exclude each other.
            extents.append(bits.from_pairs(ranks[is_ranked], rows[is_ranked], size, len(objects)))
            intervals += [Interval(place + at, 0, 0) for at in range(size)]
        else:
            for _, lowest, highest in ranking.attributes:
                extents.append(bits.pack((ranks >= lowest) & (ranks <= highest))[None])
                intervals.append(Interval(place, lowest, highest))
        numbers = _answers(column) if how and how.kind == "boolean" else None
        if cells.kind == "number" and not items.items:
            numbers = np.array([value or "nan" for value in cells.values], float)[cells.codes]
        origins.append(ManyValued(column.name, tuple(a[0] for a in ranking.attributes), numbers))
    names = (name for origin in origins for name in origin.attributes)
    attributes = checked("attribute", names, columns[0].file if columns else None)
    matrix = bits.transpose(np.concatenate(extents), len(objects))
    is_scaled = len({interval.column for interval in intervals}) < len(intervals)
    return CrossTable(objects, attributes, matrix, intervals if is_scaled else (), origins=origins)


def _ranks(column: Column, ranks: Mapping[str, int]) -> Ids:
    of_values = np.fromiter(map(ranks.get, column.values, repeat(_UNRANKED)), np.int32)
    return of_values[column.codes]


def _refuse_stray_marks(column: Column) -> None:
    """A typing error in a cross table must not turn its column into a nominal one."""
    if not column.stated and {"x", ""} <= {value.lower() for value in column.values}:
        for value in values.read_text(column).values:
            if not values.are_truths([value]):
                cause = f"{value!r} is neither a cross nor a blank"
                raise column.error(f"{cause}; mend it, or give {column.option('text')}", value)


def _scaled(column: Column, scale: Scale | None) -> tuple[Column, _Ranking, str]:
    """The column with each value in its one spelling, its attributes, and a note on both."""
    if scale and scale.kind == "drop":
        return replace(column, kind=""), _Ranking({}, []), "left out, as asked"
    if scale and scale.kind == "boolean":
        return replace(column, kind=""), _boolean(column), "crosses"
    reading = _reading(column, scale)
    cells = replace(column, values=reading.values, kind=reading.kind)
    present = list(filter(None, dict.fromkeys(reading.values)))
    is_ordered = reading.kind in ("number", "date")
    if scale is None:
        if column.items or not (column.ordered or (is_ordered and len(present) > 2)):
            scale = Scale("nominal")
        else:
            scale = Scale("ordinal") if column.ordered else Scale("interordinal", DEFAULT_RANGES)
        is_open = reading.kind == "text" and not (column.stated or column.ordered or column.items)
        if is_open and len(present) > max(_FEW_VALUES, cells.having(bool).sum() / 2):
            why = f"identifiers or free text, with {len(present):,} different values"
            return cells, _Ranking({}, []), f"left out: {why}; {column.option('text')} keeps it"
    if scale.kind == "nominal":
        present.sort(key=float if reading.kind == "number" else str)
        attributes = [(f"{column.name}={value}", at, at) for at, value in enumerate(present)]
        ranking = _Ranking({value: at for at, value in enumerate(present)}, attributes)
    elif is_ordered:
        ranking = _ordered(column.name, scale, *_ranges(cells, present, scale))
    else:
        ranking = _ordered(column.name, scale, *_listed_order(cells, present, scale))
    outcome = f"{scale.kind}, {counted(len(ranking.attributes), 'attribute')}"
    note = (
        f"{reading.note}{lists.remark(column)}; {outcome}" if present else "left out: it is empty"
    )
    return cells, ranking, note


def _reading(column: Column, scale: Scale | None) -> TypedValues:
    """Numbers or dates if all the values are. A scale that is named takes any text."""
    try:
        reading = values.read_text(column) if column.ordered else values.read_values(column)
    except InputError:
        if scale is None or scale.kind != "nominal":
            raise
        reading = values.read_text(column)
    if scale is None and values.is_dirty(column, reading):
        ways = f"{column.option(reading.kind)} to leave such cells out, or {column.option('text')}"
        cause = f"{reading.strays[0]!r} stands among {reading.kind}s; mend it, or give {ways}"
        raise column.error(cause, reading.strays[0])
    reading = values.read_text(column) if reading.strays else reading
    if reading.kind != "text" or column.ordered or column.kind == "text":
        return reading
    # Each value takes its most common spelling.
    keys, spellings = list(map(_fold_case, reading.values)), dict[str, str]()
    for at in np.argsort(-column.counts(), kind="stable").tolist():
        spellings.setdefault(keys[at], reading.values[at])
    merged = [spellings[key] for key in keys]
    changed = [pair for pair in zip(reading.values, merged, strict=True) if pair[0] != pair[1]]
    remarks = [f"spellings such as {old!r} and {new!r} are one value" for old, new in changed[:1]]
    return TypedValues("text", merged, [], reading.remarks + remarks)


def _fold_case(cell: str) -> str:
    """Case counts in codes of one or two letters, and in words such as mWh and MWh."""
    cell = " ".join(unicodedata.normalize("NFKC", cell).split())
    return cell if len(cell) < 3 or re.search("[a-z][A-Z]|[A-Z]{2}[a-z]", cell) else cell.casefold()


def _ordered(name: str, scale: Scale, ranks: dict[str, int], levels: list[str]) -> _Ranking:
    last = len(levels) - 1
    at_least = [(f"{name}≥{level}", rank, last) for rank, level in enumerate(levels)]
    below = [(f"{name}<{level}", 0, rank) for rank, level in enumerate(levels[1:])]
    if scale.kind == "ordinal":
        return _Ranking(ranks, at_least[levels[:1] == [""] :])
    if scale.kind == "interordinal":
        return _Ranking(ranks, below + at_least[1:])
    between = [
        (f"{low}≤{name}<{high}", rank, rank)
        for rank, (low, high) in enumerate(pairwise(levels[1:]), 1)
    ]
    return _Ranking(ranks, below[:1] + between + at_least[1:][-1:])


def _boolean(column: Column) -> _Ranking:
    for value in column.values:
        if not values.are_truths([value]) and not values.is_missing(value):
            raise column.error(f"{value!r} is not a truth value", value)
    crosses = {value: 0 for value in column.values if values.mark(value) in values.TRUE}
    return _Ranking(crosses, [(column.name, 0, 0)])


def _answers(column: Column) -> NDArray[np.float64] | None:
    """Where "no" is spelt out, an empty cell is no answer: 1, 0 or NaN for each object."""
    marks = list(map(values.mark, column.values))
    found = [math.nan if values.is_missing(mark) else mark in values.TRUE for mark in marks]
    return np.array(found, float)[column.codes] if False in found else None


def _ranges(column: Column, present: list[str], scale: Scale) -> tuple[dict[str, int], list[str]]:
    """The range of each value, and where each range starts; the first is "" if it is open."""
    # In their one spelling, dates sort as text does.
    kind = float if column.kind == "number" else str
    present = sorted(present, key=kind)
    levels = DEFAULT_RANGES if scale.levels is None and scale.kind == "binned" else scale.levels
    if isinstance(levels, Sequence):
        cuts = sorted({_cut(column, level) for level in levels}, key=kind)
    elif levels is None or levels >= len(present):
        cuts = present[1:]
    else:
        ranks = _ranks(column, {value: at for at, value in enumerate(present)})
        ranks = np.sort(ranks[ranks != _UNRANKED])
        # A value that fills the lowest range is cut off above itself.
        quantiles = np.maximum(ranks[np.arange(1, levels) * len(ranks) // levels], 1)
        cuts = [present[at] for at in np.unique(quantiles).tolist()]
    ranges = np.array(cuts, kind).searchsorted(np.array(present, kind), "right").tolist()
    first = "" if isinstance(levels, Sequence) or not present else present[0]
    return dict(zip(present, ranges, strict=True)), [first, *cuts]


def _cut(column: Column, level: object) -> str:
    """A cut point that the user names, spelt as the values are."""
    if column.kind == "date" and (date := values.date_text(str(level))):
        return date
    with suppress(ValueError):
        if column.kind == "number" and not math.isnan(number := float(str(level))):
            return values.number_text(number)
    kind = "date (YYYY-MM-DD)" if column.kind == "date" else "number"
    raise column.error(f"the cut point {level!r} is not a {kind}")


def _listed_order(
    column: Column, present: list[str], scale: Scale
) -> tuple[dict[str, int], list[str]]:
    if isinstance(scale.levels, Sequence):
        order = list(checked("level", scale.levels))
    elif column.ordered or not present:
        order = present
    else:
        word = next((value for value in present if not values.is_number(value)), None)
        example = f"{scale.kind}:{','.join(present[:3])}"
        cause = f"its values are not all numbers or dates, so give their order, as in {example}"
        raise column.error(cause, word)
    ranks = {level: rank for rank, level in enumerate(order)}
    folded = {_fold_case(level): rank for level, rank in ranks.items()}
    for value in present:
        if ranks.setdefault(value, folded.get(_fold_case(value), _UNRANKED)) == _UNRANKED:
            raise column.error(f"{value!r} is not among the levels {', '.join(order)}", value)
    return ranks, order
