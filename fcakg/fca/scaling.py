"""Conceptual scaling (Ganter and Wille, 1999): from many-valued columns to attributes.

Every scale ranks a column's values, and each of its attributes is an interval of ranks. A missing
value has no rank, and so gets none of the column's attributes.

>>> age = Column.of("age", ["8", "30", "?"])
>>> scale(["Ann", "Bo", "Cy"], [age], {"age": "ordinal"}).to_pairs()
[('Ann', 'age≥8'), ('Bo', 'age≥8'), ('Bo', 'age≥30')]
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import filterfalse, pairwise, repeat

import numpy as np

from fcakg import values
from fcakg.core import bits
from fcakg.core.bits import Ids
from fcakg.errors import InputError, one_of, unknown, whole_number
from fcakg.fca.crosstable import CrossTable, check_size
from fcakg.fca.intervals import Interval
from fcakg.fca.naming import checked
from fcakg.tables import composed
from fcakg.values import Column

KINDS = ("boolean", "nominal", "ordinal", "interordinal", "binned", "drop")
DEFAULT_RANGES = 4
#: The key of `scales` that stands for all columns not named.
OTHERS = "*"
_UNRANKED = -1
_OTHER_WAY = ", or scale the column as nominal"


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
    """The context that the scales derive from the columns."""
    chosen = by_column(scales)
    columns = [replace(column.tidied().without_unit(), other_way=_OTHER_WAY) for column in columns]
    headings = [composed(column.name) for column in columns]
    for name in chosen:
        if name not in (*headings, OTHERS):
            raise unknown("column", name, headings)
    if not chosen:
        _refuse_stray_marks(columns)
    rankings = [
        _ranking(column, chosen.get(heading) or chosen.get(OTHERS) or _default(column, columns))
        for heading, column in zip(headings, columns, strict=True)
    ]
    names = [name for ranking in rankings for name, _, _ in ranking.attributes]
    check_size(len(objects), len(names))
    extents = np.zeros((len(names), bits.words(len(objects))), np.uint64)
    unfilled = iter(extents)
    for column, ranking in zip(columns, rankings, strict=True):
        ranks = _ranks(column, ranking.ranks)
        for _, lowest, highest in ranking.attributes:
            next(unfilled)[:] = bits.pack((ranks >= lowest) & (ranks <= highest))
    attributes = checked("attribute", names, columns[0].file if columns else None)
    rows = bits.transpose(extents, len(objects))
    if all(len(ranking.attributes) < 2 for ranking in rankings):
        return CrossTable(objects, attributes, rows)
    intervals = [
        Interval(position, lowest, highest)
        for position, ranking in enumerate(rankings)
        for _, lowest, highest in ranking.attributes
    ]
    return CrossTable(objects, attributes, rows, intervals)


def _ranks(column: Column, ranks: Mapping[str, int]) -> Ids:
    of_values = np.fromiter(map(ranks.get, column.values, repeat(_UNRANKED)), np.int32)
    return of_values[column.codes]


def _refuse_stray_marks(columns: Sequence[Column]) -> None:
    """A typing error in a cross table must not turn its column into a nominal one."""
    others = [column for column in columns if not values.are_truths(column.values)]
    if len(others) == 1 < len(columns) and {"x", ""} <= {v.lower() for v in others[0].values}:
        for value in others[0].present:
            if not values.are_truths([value]):
                cause = f"{value!r} is neither a cross nor a blank; mend it, or name a scale"
                raise others[0].error(cause, value)


def _default(column: Column, table: Sequence[Column]) -> Scale:
    if column.ordered:
        return Scale("ordinal")
    if values.are_truths(column.values):
        # A column of F alone may mean female, unless the table has T as well.
        lone = {value.lower() for value in column.values} - {""} == {"f"}
        if not lone or any({"T", "t"} & set(other.values) for other in table):
            return Scale("boolean")
    column.check_dates()
    if column.magnitudes and len(set(column.magnitudes.values())) > 2:
        return Scale("interordinal", DEFAULT_RANGES)
    for kind, is_kind in [("numbers", values.is_number), ("dates", values.is_date)]:
        words = list(filterfalse(is_kind, column.present))
        if words and (len(column.present) > 6 * len(words) or _lone(words, column)):
            cause = f"{words[0]!r} stands among {kind}; mend it, or name a scale"
            raise column.error(cause, words[0])
    return Scale("nominal")


def _lone(words: list[str], column: Column) -> bool:
    """Whether one cell alone is a word, among many cells with few distinct numbers."""
    if len(words) > 1 or len(column.present) < 4 or len(column.codes) < 7:
        return False
    return column.cells().count(words[0]) == 1


def _ranking(column: Column, scale: Scale) -> _Ranking:
    if scale.kind == "drop":
        return _Ranking({}, [])
    if scale.kind == "boolean":
        return _boolean(column)
    if scale.kind == "nominal":
        return _nominal(column)
    if column.magnitudes is not None and not column.ordered:
        ranks, levels = _ranges(column, column.magnitudes, scale)
    else:
        ranks, levels = _listed_order(column, scale)

    name, last = column.name, len(levels) - 1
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
    for value in column.present:
        if not values.are_truths([value]):
            raise column.error(f"{value!r} is not a truth value", value)
    crosses = {value: 0 for value in column.values if values.mark(value) in values.TRUE}
    return _Ranking(crosses, [(column.name, 0, 0)])


def _nominal(column: Column) -> _Ranking:
    """One attribute for each value. Numbers are sorted by size, and 1.0 is the same as 1."""
    labels = {value: value for value in sorted(column.present)}
    with suppress(InputError):
        if column.magnitudes:
            ascending = sorted(column.magnitudes.items(), key=lambda item: item[1])
            labels = {value: column.label(magnitude) for value, magnitude in ascending}
    places = {label: rank for rank, label in enumerate(dict.fromkeys(labels.values()))}
    attributes = [(f"{column.name}={label}", rank, rank) for label, rank in places.items()]
    return _Ranking({value: places[label] for value, label in labels.items()}, attributes)


def _ranges(
    column: Column, magnitudes: dict[str, float], scale: Scale
) -> tuple[dict[str, int], list[str]]:
    """The range of each value, and where each range starts; the first is "" if it is open."""
    sizes = np.fromiter(magnitudes.values(), float, len(magnitudes))
    distinct = np.unique(sizes)
    levels = DEFAULT_RANGES if scale.levels is None and scale.kind == "binned" else scale.levels
    first = "" if isinstance(levels, Sequence) else column.label(distinct[0])
    if isinstance(levels, Sequence):
        cuts = sorted(set(map(column.magnitude, levels)))
    elif levels is None or levels >= len(distinct):
        cuts = distinct[1:].tolist()
    else:
        places = distinct.searchsorted(sizes).tolist()
        ranks = _ranks(column, dict(zip(magnitudes, places, strict=True)))
        ranks = np.sort(ranks[ranks != _UNRANKED])
        # A value that fills the lowest range is cut off above itself.
        quantiles = np.maximum(ranks[np.arange(1, levels) * len(ranks) // levels], 1)
        cuts = distinct[np.unique(quantiles)].tolist()
    ranges = dict(zip(magnitudes, np.searchsorted(cuts, sizes, "right").tolist(), strict=True))
    return ranges, [first, *map(column.label, cuts)]


def _listed_order(column: Column, scale: Scale) -> tuple[dict[str, int], list[str]]:
    if isinstance(scale.levels, Sequence):
        order = list(checked("level", scale.levels))
    elif column.ordered or not column.present:
        order = [value for value in column.values if value] if column.ordered else []
    else:
        word = next((value for value in column.present if not values.is_number(value)), None)
        example = f"{scale.kind}:{','.join(column.present[:3])}"
        cause = f"its values are not all numbers or dates, so give their order, as in {example}"
        raise column.error(cause, word)
    ranks = {level: rank for rank, level in enumerate(order)}
    folded = {values.folded(composed(level)): rank for level, rank in ranks.items()}
    for value in column.present:
        if (
            ranks.setdefault(value, folded.get(values.folded(composed(value)), _UNRANKED))
            == _UNRANKED
        ):
            raise column.error(f"{value!r} is not among the levels {', '.join(order)}", value)
    return ranks, order
