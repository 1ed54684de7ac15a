"""Measuring and wrapping labels without a font, so that a layout is the same on every machine."""

import re
import unicodedata

from fcakg.core.text import cut_short

#: Widths are those of DejaVu Sans. Verdana has nearly the same, and other sans faces are narrower.
FONTS = ("DejaVu Sans", "Verdana", "sans-serif")
BOLD_WIDENING = 1.13
#: Of one line of a node or of its tooltip, before it is wrapped.
MOST_CHARACTERS = 2_000

_BY_WIDTH = {
    0.28: "'ijl",
    0.32: " ,.IJ",
    0.36: "-/:;\\f|",
    0.4: "!()[]rt",
    0.48: '"',
    0.52: "*?_`sz",
    0.56: "Lc",
    0.6: "FPTYkovxy",
    0.64: "$0123456789ESabdeghnpqu{}",
    0.68: "ABKVXZ",
    0.72: "CRU",
    0.76: "DHN",
    0.8: "&GOQ",
    0.84: "#+<=>^w~",
    0.88: "M",
    0.96: "%",
    1.0: "@Wm",
}
_EMS = {letter: ems for ems, letters in _BY_WIDTH.items() for letter in letters}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff\ufffe\uffff]")
#: Where a line may end, best first: between list items or before a filler, at a space, in a word.
_BREAKS = [re.compile(place) for place in (r"[,;] (?!…)|[∃∀][^.]*\.", " (?!…)", r"[./_:-](?=\D)")]


def printable(text: str, most: int = MOST_CHARACTERS) -> str:
    """One line, cut short, without what XML or a renderer would refuse, or would reverse."""
    return _UNPRINTABLE.sub(" ", cut_short(text, most))


def isolated(name: str) -> str:
    """A name that keeps its own direction in a list, if it runs from right to left."""
    is_leftward = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name)
    return f"\u2068{name}\u2069" if is_leftward else name


def width(text: str, size: float) -> float:
    """The width of a line in points."""
    return size * sum(_EMS.get(letter) or _ems(letter) for letter in text)


def _ems(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.05
    return _EMS.get(unicodedata.normalize("NFD", letter)[0], 0.68 if letter.islower() else 0.84)


def wrap(text: str, size: float, room: float, most: int) -> list[str]:
    """At most `most` lines that fit the room, broken at spaces where possible.

    >>> wrap("∃member of.{European Union}", 10, 120, 3)
    ['∃member of.', '{European Union}']
    >>> wrap("one two three four", 10, 50, 1)
    ['one two…']
    """
    rest = printable(text).strip()
    lines: list[str] = []
    while rest and len(lines) < most:
        end = _line_end(rest, size, room)
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    if rest:
        lines[-1] += "…"
    return lines


def _line_end(text: str, size: float, room: float) -> int:
    fits = 0
    while fits < len(text) and (room := room - width(text[fits], size)) >= 0:
        fits += 1
    if fits == len(text):
        return fits
    for breaks in _BREAKS:
        ends = [found.end() for found in breaks.finditer(text, 0, fits + 2)]
        ends = [end for end in ends if len(text[:end].rstrip()) <= fits]
        if ends and ends[-1] > fits / 3:
            return ends[-1]
    return max(1, fits)
