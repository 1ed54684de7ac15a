"""The row of totals that spreadsheets put under a table.

Total is a company too, so the word is not enough: the figures must add up, and not by a chance
that the row's other cells speak against. A row that does not add up is data if it looks like the
others, and else an error.
"""

import math
import re
from collections.abc import Sequence

from fcakg.errors import InputError
from fcakg.tables.table import Column
from fcakg.tables.values import TRUE, UNIT, are_truths, is_missing, mark, read_values

_HEADING = re.compile(
    r"(grand )?(total[es]?|totaal|sum|summ[ae]|suma|somme|gesamt(summe|ergebnis)?)( général)?:?",
    re.IGNORECASE,
)
#: So many numbers do not add up by chance.
_SURE = 5
#: A number in any of a spreadsheet's formats.
_FIGURE = re.compile(rf"[-−+( ]*{UNIT}?[- ]?[.,]?[0-9][0-9.,'’\s]*([eE][+-]?[0-9]+)?{UNIT}?\)?")


def may_be_total(row: Sequence[str]) -> bool:
    """Whether a row starts with a word like Total, and has a figure."""
    label = next(filter(None, row), "")
    return bool(_HEADING.fullmatch(label)) and any(map(_FIGURE.fullmatch, row))


def is_total(columns: Sequence[Sequence[str]]) -> bool:
    """Whether the last cells of a table's columns, which have no header, are a row of totals.

    >>> names = ["Aral", "Shell", "Total"]
    >>> is_total([names, ["2", "3", "5"]]), is_total([names, ["2", "3", "4"]])
    (True, False)
    """
    if len(columns[0]) < 3 or not may_be_total(last := [column[-1] for column in columns]):
        return False
    above = [column[:-1] for column in columns]
    label, *filled = (at for at, cell in enumerate(last) if not is_missing(cell))
    if last[label] in above[label]:
        return False
    figures = [at for at in filled if _FIGURE.fullmatch(last[at])]
    addends = [_addends(last[at], above[at]) for at in figures]
    # One addend proves little: in a table of 0 and 1, many a row repeats it.
    evidence = sum(count for count in addends if count > 1)
    if evidence >= _SURE:
        return True
    if any(_tells_apart(last[at], above[at]) for at in filled if at not in figures):
        return False
    if all(are_truths(column) and set(column[:-1]) & {"0", "1"} for column in columns[label + 1 :]):
        return False
    if any(_counts(last[at], above[at]) for at in figures) or (any(addends) and min(addends) >= 0):
        return True
    if evidence or any(map(_is_out_of_place, last[label + 1 :], above[label + 1 :])):
        raise InputError(
            f"the last row, {last[label]!r}, looks like totals but does not add up; "
            'say which with `columns="totals"` or `columns="no-totals"`'
        )
    return False


def _tells_apart(text: str, cells: Sequence[str]) -> bool:
    """Whether a text is a row's own, as a town is, and does not stand for the whole column."""
    return text.lower() != "all" and not _HEADING.fullmatch(text) and set(cells) != {text}


def _addends(total: str, cells: Sequence[str]) -> int:
    """How many numbers other than 0 make up a total, or -1 if it is not their sum."""
    column = Column.of("", [total, *filter(_FIGURE.fullmatch, cells)])
    try:
        numbers = column.spread(read_values(column).values)
        stated, *amounts = map(float, numbers)
    except ValueError:
        return -1
    # Fractions and percentages are often shown rounded. Their errors add up like a random walk.
    decimals = max(len(number.partition(".")[2]) for number in numbers)
    slack = math.sqrt(len(amounts)) / 10**decimals if decimals or "%" in total else 0
    return sum(map(bool, amounts)) if math.isclose(stated, sum(amounts), abs_tol=slack) else -1


def _counts(total: str, cells: Sequence[str]) -> bool:
    """Whether a total under a column without numbers counts its crosses, cells or values."""
    if any(map(_FIGURE.fullmatch, cells)):
        return False
    if are_truths(cells):
        counts = {sum(mark(cell) in TRUE for cell in cells)}
    else:
        counts = {sum(map(bool, cells)), len(set(cells))}
    return re.sub(r"[.,'’\s]", "", total) in map(str, counts - {0})


def _is_out_of_place(cell: str, cells: Sequence[str]) -> bool:
    """Whether a cell is a figure under words, or a gap under a column that has none."""
    if not _FIGURE.fullmatch(cell):
        return not cell and all(cells)
    return any(cells) and not any(map(_FIGURE.fullmatch, cells))
