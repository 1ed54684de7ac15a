"""What the cells of a table hold: truth values, numbers, dates, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import filterfalse

import numpy as np

from fcakg.core.bits import Ids
from fcakg.errors import InputError

TRUE = frozenset(["x", "×", "✓", "✔", "1", "true", "t", "yes", "y"])
FALSE = frozenset(["", ".", "-", "0", "false", "f", "no", "n"])
#: 0 or 1 with decimals, as NumPy and spreadsheets write them. 1,000 and 1.000 may be a thousand.
_BIT = re.compile(r"(?!1[.,]000$)[01]([.,]0+)?(e[+-]?0+)?")
_LETTERS = ({"x"}, {"y", "n"}, {"t", "f"})
#: Missing in any column. The others only among numbers, dates and truth values: NA is Namibia too.
MISSING = frozenset(["", "?", "n/a", "#n/a", "nan", "null", "<na>"])
_MISSING_IF_TYPED = MISSING | {
    "na",
    "none",
    "-",
    ".",
    "#div/0!",
    "#value!",
    "#ref!",
    "#num!",
    "#name?",
}

_NUMBER = re.compile(
    r"[+-]?([0-9]+([.,][0-9]{3})*([.,][0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?|[+-]?inf", re.I | re.ASCII
)
#: Codes such as 007, identifiers too long for a float, and addresses such as 1.100.200.3 are names.
_QUANTITY = re.compile(
    rf"(?!0[0-9]|[0-9]{{16,}}$|.{{100}}|.*\..*\.[0-9][0-9]?$)(?:{_NUMBER.pattern})", _NUMBER.flags
)
_DIGITS = re.compile(r"-?[0-9]+(\.[0-9]+)?")
UNIT = r"[$€£¥₹%]"
#: Accountants put a negative amount in brackets.
_WITH_UNIT = re.compile(
    rf"(?P<debt>\()?(?P<minus>-?)(?P<before>{UNIT})? ?(?P<number>-?[0-9][0-9.,'’ ]*?) ?"
    rf"(?(before)|(?P<after>{UNIT}))(?(debt)\))"
)
_PLAIN = re.compile(r"[^,.]*\.?[^,.]*")
_COMMA_GROUPS = re.compile(r"[+-]?([1-9][0-9]{,2}(,[0-9]{3})+|[0-9]+)(\.[0-9]*)?")
_DECIMAL_COMMA = re.compile(
    r"[+-]?([1-9][0-9]{,2}(\.[0-9]{3})+|[0-9]+)(,[0-9]*)?(e[+-]?[0-9]+)?", re.I | re.ASCII
)
_DATE = re.compile(
    r"[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}([T ][0-9].*)?"
    r"|([0-9]{1,2}[-./]){2}[0-9]{4}( [0-9]{1,2}(:[0-9]{2}){1,2}( [AP]M)?)?"
)
_SHORT_YEAR = re.compile(r"[0-3]?[0-9](/[0-3]?[0-9]/|-[A-Z][a-z]{2}-)[0-9]{2}")
#: A date without its century, or else a version.
_DOTTED = re.compile(r"[0-3][0-9]\.[01][0-9]\.[0-9]{2}")
#: A spreadsheet's count of days, from 1927 on. With four digits, it cannot be told from a year.
_SERIAL = re.compile(r"[1-7][0-9]{4}([.,][0-9]+)?")
#: "Start date" names a date, while "sales to date" and "babies born" name counts.
_DATE_HEADING = re.compile(
    r"^(?i:birth(date|day)|born|dob|since|until)$|^(?i:date)(?![a-z])"
    r"|(?i:(?<!to)[ _-]date)$|[a-z](?<!To)Date$"
)
_CLOCK = re.compile(r"([0-9]{1,2})(:[0-9:]+) ([AP]M)")
_SPACED = re.compile(r"[+-]?[0-9]{1,3}([ '’][0-9]{3})+([.,][0-9]+)?")
_POINT_GROUPS = re.compile(r"[+-]?([0-9]{1,3}|[1-9][0-9]{,2}\.[0-9]{3})")
_MONTHS = "january february march april may june july august september october november december"
_NAMED_MONTH = re.compile(
    r"(?:([0-9]{1,2})[ -]([a-z]{3,9})\.?|([a-z]{3,9})\.? ([0-9]{1,2})),?[ -]([0-9]{4})"
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def is_missing(cell: str) -> bool:
    """Whether a cell among numbers, dates or truth values stands for no value."""
    return cell.lower() in _MISSING_IF_TYPED


def is_number(cell: str) -> bool:
    """Whether a cell is a number in some common spelling."""
    return len(cell) < 100 and bool(_NUMBER.fullmatch(cell))


def is_quantity(cell: str) -> bool:
    """Whether a cell is a number, and no code or identifier."""
    return bool(_QUANTITY.fullmatch(cell))


def is_date(cell: str) -> bool:
    """Whether a cell is spelt like a date in digits, with its whole year."""
    return bool(_DATE.fullmatch(cell))


def folded(cell: str) -> str:
    """A cell without its letter case, which counts only in codes of one or two letters."""
    return cell.casefold() if len(cell) > 2 else cell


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


@dataclass(frozen=True, eq=False)
class Column:
    """Object g has the value `values[codes[g]]`. If `ordered`, the values ascend."""

    name: str
    values: list[str]
    codes: Ids
    ordered: bool = False
    file: object = None
    lines: Sequence[int] = ()
    #: Ends the message about an ambiguous spelling.
    other_way: str = ""

    @classmethod
    def of(cls, name: str, cells: list[str], other_way: str = "") -> "Column":
        """The column with these cells."""
        return cls(name, cells, np.arange(len(cells)), other_way=other_way)

    def cells(self) -> list[str]:
        """The value of each object."""
        return [self.values[code] for code in self.codes.tolist()]

    def tidied(self) -> "Column":
        """Each value in its most common spelling, with numbers and months in digits."""
        if self.ordered:
            return self
        counts = np.bincount(self.codes % max(1, len(self.values)), minlength=len(self.values))
        spellings: dict[str, str] = {}
        tidy = self.values.copy()
        untidy = np.flatnonzero([not digits for digits in map(_DIGITS.fullmatch, tidy)])
        for place in untidy[np.argsort(-counts[untidy], kind="stable")].tolist():
            plain = _normalized(tidy[place])
            if _SPACED.fullmatch(plain):
                plain = re.sub("[ '’]", "", plain)
            if date := _iso_date(plain):
                plain = tidy[place] = date
            tidy[place] = spellings.setdefault(
                folded(plain), plain if is_number(plain) else tidy[place]
            )
        return replace(self, values=tidy)

    def without_unit(self) -> "Column":
        """The column as bare numbers, if all its values have one currency sign, or a per cent sign.

        >>> Column.of("price", ["$1,200", "($45)", "n/a"]).without_unit().values
        ['1,200', '-45', 'n/a']
        """
        numbers, units = {}, set()
        for value in filterfalse(is_missing, self.values):
            if self.ordered or len(value) > 99:
                return self
            if not (found := _WITH_UNIT.fullmatch(_normalized(value))):
                return self
            units.add(found["before"] or found["after"])
            numbers[value] = ("-" if found["debt"] else found["minus"]) + found["number"]
        if len(units) != 1:
            return self
        return replace(self, values=[numbers.get(value, value) for value in self.values]).tidied()

    def error(self, cause: str, value: str | None = None) -> InputError:
        """The error for a fault in the column, at the first line with this value."""
        line = None
        if self.lines and value is not None:
            line = self.lines[int(np.argmax(self.codes == self.values.index(value)))]
        return InputError(f"column {self.name!r}: {cause}", file=self.file, line=line)

    def check_dates(self) -> None:
        """Refuse dates that a spreadsheet has saved without their century, or as counts of days.

        Neither can be read back: there are two conventions for the day that counts start from.
        """
        dated, short, dotted, serial = bool(_DATE_HEADING.search(self.name)), "", "", ""
        for value in self._typed:
            if _SHORT_YEAR.fullmatch(value):
                short = short or value
            elif _DOTTED.fullmatch(value):
                dotted = dotted or value
            elif _SERIAL.fullmatch(value):
                serial = serial or value
            elif is_date(_iso_date(value) or value):
                dated = True
            elif not (len(value) == 4 and value.isdecimal()):
                return
        way_out = f"write dates as YYYY-MM-DD{self.other_way}"
        if dated:
            short = short or dotted
        if short:
            raise self.error(f"the century of {short!r} is not stated; {way_out}", short)
        if serial and dated:
            cause = f"{serial!r} looks like a spreadsheet's serial number for a date"
            raise self.error(f"{cause}; {way_out}", serial)

    @cached_property
    def present(self) -> list[str]:
        """The values that do not stand for a missing one."""
        if self._typed and (self._holds_numbers or self.holds_dates or are_truths(self._typed)):
            return self._typed
        return [value for value in dict.fromkeys(self.values) if value.lower() not in MISSING]

    @cached_property
    def magnitudes(self) -> dict[str, float] | None:
        """For a column of numbers or dates, each value's place on the number line."""
        if not (self._holds_numbers or self.holds_dates):
            return None
        read = self._numbers() if self._holds_numbers else self._dates()
        return dict(zip(self.present, read, strict=True))

    @cached_property
    def holds_dates(self) -> bool:
        """Whether every value is spelt like a date."""
        return bool(self._typed) and all(map(_DATE.fullmatch, self._typed))

    def magnitude(self, cut: object) -> float:
        """The place of a cut point that the user names: a number, or an ISO date."""
        with suppress(ValueError):
            place = _seconds(str(cut), "iso") if self.holds_dates else float(str(cut))
            if not math.isnan(place):
                return place
        kind = "date (YYYY-MM-DD)" if self.holds_dates else "number"
        raise self.error(f"the cut point {cut!r} is not a {kind}")

    def label(self, magnitude: float) -> str:
        """A number or date in one spelling, whichever the file uses."""
        if self.holds_dates:
            moment = _EPOCH + timedelta(seconds=magnitude)
            return moment.replace(tzinfo=None).isoformat(" ").removesuffix(" 00:00:00")
        return repr(float(magnitude) + 0.0).removesuffix(".0")

    @cached_property
    def _typed(self) -> list[str]:
        """The values that are present if the column holds numbers, dates or truth values."""
        return list(filterfalse(is_missing, dict.fromkeys(self.values)))

    @cached_property
    def _holds_numbers(self) -> bool:
        return bool(self._typed) and all(map(_QUANTITY.fullmatch, self._typed))

    def _numbers(self) -> list[float]:
        odd = next(filterfalse(_PLAIN.fullmatch, self.present), None)
        if odd is None:
            # Beside 780, 1.650 may well be the larger.
            odd = next((value for value in self.present if "." in value), None)
            hundreds = any(len(value) == 3 for value in self.present)
            if odd and hundreds and all(map(_POINT_GROUPS.fullmatch, self.present)):
                raise self._unclear_mark(odd)
            return list(map(float, self.present))
        grouped, decimal = (
            all(map(spelling.fullmatch, self.present))
            for spelling in (_COMMA_GROUPS, _DECIMAL_COMMA)
        )
        if grouped == decimal:
            raise self._unclear_mark(odd)
        marks = str.maketrans("", "", ",") if grouped else str.maketrans(",", ".", ".")
        return [float(value.translate(marks)) for value in self.present]

    def _unclear_mark(self, number: str) -> InputError:
        way_out = f"write all its numbers like 1650.0{self.other_way}"
        return self.error(f"cannot tell the decimal mark in {number!r}; {way_out}", number)

    def _dates(self) -> list[float]:
        readings = set()
        for order in _orders(self.present[0]):
            with suppress(ValueError):
                readings.add(tuple(_seconds(value, order) for value in self.present))
        if len(readings) != 1:
            date = next(filterfalse(_is_valid, self.present), "")
            cause = f"{date!r} is not a valid date"
            if not date:
                date = next(value for value in self.present if not value[:4].isdecimal())
                cause = f"day and month cannot be told apart in dates like {date!r}"
            raise self.error(f"{cause}; write them as YYYY-MM-DD{self.other_way}", date)
        return list(readings.pop())


def _normalized(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).replace("−", "-").split())


def _iso_date(cell: str) -> str | None:
    """A date with an English month name, in digits.

    >>> _iso_date("3 Feb 2020"), _iso_date("March 31, 2020")
    ('2020-02-03', '2020-03-31')
    """
    if found := _NAMED_MONTH.fullmatch(cell.lower()):
        day, name = found[1] or found[4], found[2] or found[3]
        for number, month in enumerate(_MONTHS.split(), 1):
            if month.startswith(name):
                return f"{found[5]}-{number:02}-{day:0>2}"
    return None


def _orders(date: str) -> tuple[str, ...]:
    return ("day first",) if "." in date else ("day first", "month first")


def _is_valid(date: str) -> bool:
    for order in _orders(date):
        with suppress(ValueError):
            _seconds(date, order)
            return True
    return False


def _seconds(date: str, order: str) -> float:
    """Seconds since 1970. `order` counts only where the year comes last."""
    day, _, time = date.replace("T", " ").partition(" ")
    parts = re.split("[-./]", day)
    if len(parts[0]) != 4 and order != "iso":
        parts = parts[::-1] if order == "day first" else [parts[2], *parts[:2]]
    if clock := _CLOCK.fullmatch(time):
        time = f"{int(clock[1]) % 12 + 12 * (clock[3] == 'PM')}{clock[2]}"
    time = f"0{time}" if time[1:2] == ":" else time
    moment = datetime.fromisoformat(f"{'-'.join(p.zfill(2) for p in parts)} {time or '00:00'}")
    if not 1 < moment.year < 9999:
        raise ValueError(date)
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH).total_seconds()
