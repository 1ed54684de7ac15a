"""What the cells of a column hold: numbers, dates, truth values, text, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from decimal import Decimal
from itertools import filterfalse
from numbers import Integral, Real

import numpy as np

from fcakg.core.text import abridged
from fcakg.tables.spelling import words
from fcakg.tables.table import Column

TRUE = frozenset(["x", "×", "✓", "✔", "1", "true", "t", "yes", "y"])
FALSE = frozenset(["", ".", "-", "0", "false", "f", "no", "n"])
#: 0 or 1 with decimals, as NumPy and spreadsheets write them. 1,000 and 1.000 may be a thousand.
_BIT = re.compile(r"(?!1[.,]000$)[01]([.,]0+)?(e[+-]?0+)?")
_LETTERS = ({"x"}, {"y", "n"}, {"t", "f"})
#: Missing in any column, and the others only among numbers, dates and truth values.
_MISSING = frozenset(["", "?", "n/a", "#n/a", "nan", "null", "<na>", "\\n"])
_ERRORS = frozenset(["#div/0!", "#value!", "#ref!", "#num!", "#name?"])
_MISSING_IF_TYPED = _MISSING | _ERRORS | {"na", "none", "nat", "-", "--", ".", ".."}
#: The last words of the headings of what may look like numbers, and cannot be compared.
_CODES = frozenset(words("id zip zipcode postcode code phone telephone fax isbn version"))

_NUMBER = re.compile(
    r"[+-]?([0-9]+([.,][0-9]{3})*([.,][0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?|[+-]?inf", re.I | re.ASCII
)
#: Codes such as 007, identifiers too long for a float, and addresses such as 1.100.200.3.
_CODE = re.compile(r"0[0-9]+|[0-9]{16,}|.*\..*\.[0-9][0-9]?")
#: A number as `number_text` spells it.
_PLAIN = re.compile(r"(?!0\.0000|-0$)-?(?:0|[1-9][0-9]{,14})(?:\.[0-9]{,19}[1-9])?")
#: What may be a number or a date, with a month's name or without.
_FIGURES = re.compile(r"\W{,3}\d|[A-Za-z]{3,9}\.? \d.*\d{4}$|[+-]?[Ii]nf$")
_MEASURE = re.compile(r"[-+]?\d*[.,]\d+|\d\d?:\d\d.*|\d+([-/])\d+\1\d+.*|\d\d?\.\d\d?\.\d{4}.*")
UNIT = r"[$€£¥₹%]"
#: Accountants put a negative amount in brackets.
_WITH_UNIT = re.compile(
    rf"(?P<debt>\()?(?P<minus>-?)(?P<before>{UNIT})? ?(?P<number>-?[0-9][0-9.,'’ ]*?) ?"
    rf"(?(before)|(?P<after>{UNIT}))(?(debt)\))"
)
_SPACED = re.compile(r"[+-]?[0-9]{1,3}([ '’][0-9]{3})+([.,][0-9]+)?")
_POINT_GROUPS = re.compile(r"[+-]?([0-9]{1,3}|[1-9][0-9]{,2}\.[0-9]{3})")
_GROUPED = re.compile(r"[+-]?(0|[1-9][0-9]{,2}([.,][0-9]{3})?)")
_FRACTION = re.compile(r"[+-]?[0-9]+([.,])[0-9][0-9]?")
#: For each decimal mark, how numbers are spelt with it, and what makes them plain.
_MARKS = {
    "point": (r"([1-9]\d{,2}(,\d{3})+|\d*)(\.\d*)?", str.maketrans("", "", ",")),
    "comma": (r"([1-9]\d{,2}(\.\d{3})+|\d+)(,\d*)?", str.maketrans(",", ".", ".")),
}
_DATE = re.compile(
    r"(\d{4}|\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d?)"
    r"(?:[T ](\d\d?)((?::\d\d){1,2}(?:\.\d+)?) ?([AP]M)? ?(?:Z|UTC|GMT|([+-]\d\d(?::?\d\d)?))?)?",
    re.ASCII,
)
#: With dots or hyphens and no century, it may as well be a version or a code.
_DOUBTFUL = re.compile(r"\d\d?[-.]\d\d?[-.]\d\d?")
_MONTHS = "january february march april may june july august september october november december"
_NAMED_MONTH = re.compile(
    r"(?:(\d\d?)[ -]([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d\d?)),?[ -](\d{4}|\d\d)"
)
#: A spreadsheet's count of days, from 1927 on. With four digits, it cannot be told from a year.
_SERIAL = re.compile(r"[1-7][0-9]{4}([.,][0-9]+)?")
#: "Start date" names a date, while "sales to date" and "babies born" name counts.
_DATE_HEADING = re.compile(r"(birth ?(date|day)|born|dob|since|until|date( .*)?|.*(?<!to) date)")
#: The ways in which `columns` may say that values are spelt.
SPELLINGS = {"number": tuple(_MARKS), "date": ("dmy", "mdy", "ymd")}


def is_missing(cell: str) -> bool:
    """Whether a cell among numbers, dates or truth values stands for no value."""
    return cell.lower() in _MISSING_IF_TYPED


def is_number(cell: str) -> bool:
    """Whether a cell is a number in some common spelling."""
    return len(cell) < 100 and bool(_NUMBER.fullmatch(cell))


def is_figure(cell: str) -> bool:
    """Whether a cell is spelt like a number, an amount or a date."""
    plain = _in_digits(cell) if _FIGURES.match(cell) else ""
    return is_number(plain) or bool(_DATE.fullmatch(plain) or _WITH_UNIT.fullmatch(plain))


def holds_measures(column: Column) -> bool:
    """Whether most values are fractions, dates or times, which never name a thing."""
    sample = list(filterfalse(is_missing, column.values[:1000]))
    return 2 * sum(bool(_MEASURE.fullmatch(cell)) for cell in sample) > len(sample)


def holds_figures(column: Column) -> bool:
    """Whether most values are numbers or dates."""
    sample = list(filterfalse(is_missing, column.values[:1000]))
    return 2 * sum(map(is_figure, sample)) > len(sample)


def mark(cell: str) -> str:
    """A cell as `TRUE` and `FALSE` spell it, if it is one of them.

    >>> mark("Yes"), mark("1.000E+00")
    ('yes', '1')
    """
    lowered = cell.lower()
    return lowered[0] if len(lowered) > 2 and _BIT.fullmatch(lowered) else lowered


def are_truths(cells: Iterable[str]) -> bool:
    """Whether the cells are crosses and blanks, however spelt. X with Y is just letters."""
    spellings = set()
    for spelling in map(mark, cells):
        if spelling not in TRUE and spelling not in FALSE:
            return False
        spellings.add(spelling)
    return sum(not spellings.isdisjoint(system) for system in _LETTERS) <= 1


def text_of(value: object) -> str:
    """A value of another library, as a table would spell it. Missing is empty.

    >>> text_of(3.0), text_of(float("nan")), text_of(datetime(2024, 2, 29))
    ('3', '', '2024-02-29')
    """
    if isinstance(value, str):
        return value.strip().encode(errors="replace").decode()
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, Real | Decimal) and not isinstance(value, Integral):
        # A column of whole numbers turns into floats as soon as one is missing.
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def number_text(number: float) -> str:
    """A number in its one spelling."""
    return repr(number + 0.0).removesuffix(".0")


def date_text(cell: str, order: str = "") -> str:
    """A date in its one spelling, in UTC, or "" if it is none. A leading year needs no `order`.

    >>> date_text("2/1/2020 1:30 PM", "dmy"), date_text("2020-02-30")
    ('2020-01-02 13:30:00', '')
    """
    if not (found := _DATE.fullmatch(cell)):
        return ""
    first, _, second, third, hour, rest, half, zone = found.groups("")
    parts = dict(zip("ymd" if len(first) == 4 else order, (first, second, third), strict=False))
    with suppress(ValueError, KeyError, OverflowError):
        year = parts["y"] if len(parts["y"]) != 2 else ("20", "19")[parts["y"] >= "69"] + parts["y"]
        hours = int(hour or 0) % 12 + 12 * (half == "PM") if half else int(hour or 0)
        moment = datetime.fromisoformat(
            f"{year}-{parts['m']:0>2}-{parts['d']:0>2} {hours:02}{rest}{zone}"
        )
        return text_of(moment.astimezone(UTC).replace(tzinfo=None) if zone else moment)
    return ""


@dataclass(frozen=True)
class TypedValues:
    """A column's values, each in its one spelling. A missing one is empty."""

    #: "number", "date", "truth value" or "text".
    kind: str
    values: list[str]
    #: The values that are not of the kind. They stay as they are written.
    strays: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def note(self) -> str:
        return "; ".join([self.kind, *self.remarks])


def read_text(column: Column, *remarks: str) -> TypedValues:
    """The column as text. Unless that is its stated type, some words stand for no value."""
    if column.kind == "text":
        return TypedValues("text", column.values)
    short = [value for value in column.values if 0 < len(value) < 5]
    missing = {value for value in short if value.lower() in _MISSING}
    # Among codes of two capitals, NA is Namibia or North America.
    if "NA" in short and not any(re.fullmatch("(?!NA)[A-Z]{2}", value) for value in short):
        missing.add("NA")
    values = ["" if value in missing else value for value in column.values]
    return TypedValues("text", values, [], [*remarks, *_listed("missing", missing)])


def read_values(column: Column) -> TypedValues:
    """The column as its stated type, or else as the type of at least half its values.

    Raises an error that names the way out if numbers or dates can be read in two ways.
    """
    kind, heading = column.kind, words(column.name)
    if kind == "text" or (not kind and not _CODES.isdisjoint(heading[-1:])):
        return read_text(column)
    odd = list(filterfalse(_PLAIN.fullmatch, column.values))
    missing = set(filter(is_missing, odd))
    present = len(column.values) - len(missing)
    truths = {cell: cell.lower() for cell in odd if cell.lower() in ("true", "false")}
    figures = list(filter(_FIGURES.match, odd))
    if not kind and 2 * (len(column.values) - len(odd) + len(figures) + len(truths)) < present:
        return read_text(column)

    digits = {cell: _in_digits(cell) for cell in figures if len(cell) < 100}
    remarks = _drop_unit(digits) if len(odd) == len(column.values) or kind else []
    plain = list(filter(_PLAIN.fullmatch, column.values)) if odd else column.values
    numbers = {cell: cell for cell in plain} | {c: d for c, d in digits.items() if is_number(d)}
    dates = {cell: date for cell, date in digits.items() if _DATE.fullmatch(date)}
    if not kind:
        if why := _why_codes(numbers):
            return read_text(column, f"{why}, unless {column.option('number')}")
        if not _DATE_HEADING.fullmatch(" ".join(heading)):
            dates = {cell: date for cell, date in dates.items() if not _DOUBTFUL.fullmatch(date)}
        numbers = {cell: number for cell, number in numbers.items() if not _CODE.fullmatch(number)}
        _refuse_serials(column, numbers, bool(dates))
    found = {"number": numbers, "date": dates, "truth value": truths}
    kind = kind or max(found, key=lambda name: len(found[name]))
    if not column.kind and (not present or 2 * sum(map(len, found.values())) < present):
        return read_text(column)

    if not column.spelling and remarks and remarks[0][-1] in "$£¥₹":
        column = replace(
            column, spelling="point" * all("," not in n[-3:] for n in numbers.values())
        )
    spelt = found[kind]
    if kind != "truth value":
        spelt = _numbers(column, spelt) if kind == "number" else _dates(column, spelt)
    strays = [value for value in column.values if value not in spelt and value not in missing]
    remarks += _listed("missing", missing - {""})
    if column.stated:
        remarks, missing, strays = remarks + _listed("left out", strays), {*missing, *strays}, []
    spelt |= dict.fromkeys(missing, "")
    return TypedValues(kind, list(map(spelt.get, column.values, column.values)), strays, remarks)


def share_decimal_mark(columns: list[Column]) -> list[str]:
    """If the columns that show a decimal mark agree, it holds for those with only `1.250`."""
    shown, open_ = set(), []
    for column in columns:
        if all(map(_GROUPED.fullmatch, filterfalse(is_missing, column.values))):
            open_ += [column] * bool(re.search(r"\d[.,]", " ".join(column.values)))
        elif all(map(is_number, cells := list(filterfalse(is_missing, column.values[:200])))):
            shown |= {found[1] for found in map(_FRACTION.fullmatch, cells) if found}
    if len(shown) != 1:
        return []
    mark = "comma" if "," in shown else "point"
    for column in open_:
        column.spelling = column.spelling or mark
    groups = any(("." if mark == "comma" else ",") in "".join(column.values) for column in open_)
    return [f"the decimal mark is a {mark} in all columns"] * groups


def is_dirty(column: Column, reading: TypedValues) -> bool:
    """Whether the strays look like slips among numbers or dates, and not like levels of a text."""
    strays, typed = set(reading.strays), sum(map(bool, reading.values)) - len(reading.strays)
    once = column.having(strays.__contains__).sum() == len(strays)
    return bool(strays) and typed >= (3 if once else 6) * len(strays)


def _listed(what: str, cells: Iterable[str]) -> list[str]:
    shown = [repr(cell[:40]) for cell in sorted(cells)]
    return [f"{what}: {abridged(shown, 3)}"] if shown else []


def _in_digits(cell: str) -> str:
    """A number without spaces between its thousands, or a date without a month's name.

    >>> _in_digits("1 500"), _in_digits("3 Feb 2020"), _in_digits("March 31, 2020")
    ('1500', '2020-2-3', '2020-3-31')
    """
    cell = " ".join(unicodedata.normalize("NFKC", cell).replace("−", "-").split())
    if found := _NAMED_MONTH.fullmatch(cell.lower()):
        day, name, year = found[1] or found[4], found[2] or found[3], found[5]
        for number, month in enumerate(_MONTHS.split(), 1):
            if month.startswith(name):
                return f"{year}-{number}-{day}" if len(year) == 4 else f"{day}/{number}/{year}"
    return re.sub("[ '’]", "", cell) if _SPACED.fullmatch(cell) else cell


def _drop_unit(digits: dict[str, str]) -> list[str]:
    """Make amounts bare numbers, if all have one currency sign or a per cent sign."""
    amounts = {cell: found for cell, it in digits.items() if (found := _WITH_UNIT.fullmatch(it))}
    units = {found["before"] or found["after"] for found in amounts.values()}
    if len(units) != 1:
        return []
    for cell, found in amounts.items():
        digits[cell] = _in_digits(("-" if found["debt"] else found["minus"]) + found["number"])
    return [f"in {units.pop()}"]


def _why_codes(numbers: dict[str, str]) -> str:
    """Why cells that look like numbers would lose something as numbers."""
    if code := next((n for n in numbers if n.isdecimal() and _CODE.fullmatch(n)), None):
        return f"{code} is a code"
    twin = next((n for n in numbers if re.fullmatch(r"\d+\.[1-9]0", n) and n[:-1] in numbers), None)
    # Amounts such as 4.05 show that the digits after the point are a fraction.
    if twin and all(re.fullmatch(r"\d+(\.(0|[1-9]\d?))?", number) for number in numbers):
        return f"{twin} is not {twin[:-1]}"
    return ""


def _refuse_serials(column: Column, numbers: dict[str, str], has_dates: bool) -> None:
    """A spreadsheet's counts of days cannot be read back: they start from one of two days."""
    if has_dates or _DATE_HEADING.fullmatch(" ".join(words(column.name))):
        odd = [cell for cell in numbers if not (len(cell) == 4 and cell.isdecimal())]
        if odd and all(map(_SERIAL.fullmatch, odd)):
            cause = f"{odd[0]!r} looks like a spreadsheet's serial number for a date"
            way_out = f"write dates as YYYY-MM-DD, or give {column.option('number')}"
            raise column.error(f"{cause}; {way_out}", odd[0])


def _numbers(column: Column, numbers: dict[str, str]) -> dict[str, str]:
    """The numbers in their one spelling, by the one decimal mark that fits them all."""
    marks = [column.spelling or "point"]
    odd = next((cell for cell, it in numbers.items() if "," in it or it.count(".") > 1), None)
    if odd is None and all(map(_POINT_GROUPS.fullmatch, numbers.values())):
        # Beside 780, 1.650 may well be the larger.
        hundreds = any(len(number) == 3 for number in numbers.values())
        odd = next((cell for cell in numbers if hundreds and "." in cell), None)
    fits = {
        name: re.compile(rf"(?i)[+-]?({spelling}(e[+-]?\d+)?|inf)").fullmatch
        for name, (spelling, _) in _MARKS.items()
    }
    if odd is not None and not column.spelling:
        marks = [name for name in _MARKS if all(map(fits[name], numbers.values()))]
    if len(marks) != 1:
        ways = " or ".join(column.option(f"number:{name}") for name in _MARKS)
        raise column.error(f"cannot tell the decimal mark in {odd!r}; give {ways}", odd)
    as_written = _PLAIN.fullmatch if marks[0] == "point" else str.isdecimal
    return {
        cell: it if as_written(it) else number_text(float(it.translate(_MARKS[marks[0]][1])))
        for cell, it in numbers.items()
        if as_written(it) or fits[marks[0]](it)
    }


def _dates(column: Column, dates: dict[str, str]) -> dict[str, str]:
    """The dates in their one spelling, by the one order of day and month that fits them all."""
    ways = "write dates as YYYY-MM-DD, or give " + " or ".join(
        column.option(meaning) for meaning in ("date:dmy", "date:mdy", "text")
    )
    unclear = [cell for cell, date in dates.items() if not date[:4].isdecimal()]
    is_stated = column.spelling in SPELLINGS["date"]
    orders = [column.spelling if is_stated else "dmy"]
    if unclear and not is_stated:
        if short := [cell for cell in unclear if not re.search(r"[-./]\d{4}", dates[cell])]:
            raise column.error(f"the century of {short[0]!r} is not stated; {ways}", short[0])
        orders += ["mdy"] * ("." not in unclear[0][:3])
    readings = [{cell: date_text(it, order) for cell, it in dates.items()} for order in orders]
    best = max(readings, key=lambda reading: sum(map(bool, reading.values())))
    if not column.kind and (wrong := next((cell for cell in best if not best[cell]), None)):
        raise column.error(f"{wrong!r} is not a valid date; {ways}", wrong)
    if any(other != best and all(other.values()) for other in readings):
        cause = f"day and month cannot be told apart in dates like {unclear[0]!r}"
        raise column.error(f"{cause}; {ways}", unclear[0])
    return {cell: date for cell, date in best.items() if date}
