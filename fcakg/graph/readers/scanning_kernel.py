"""The loop of `scanning`: from the regular lines of N-Triples to terms as they are interned.

`data` ends with a line feed, which no step passes. Each step reads a term at `at`, writes it to
`text` at `to`, and returns both places after it; `at` is negative if the term is not regular.
"""

from typing import Any

import numpy as np

from fcakg.core.jit import bare_kernel, lowest_bit, put_word, signed, step, unsigned, word_at
from fcakg.graph.literals import STRING

_TAB, _FEED, _RETURN, _SPACE = b"\t\n\r "
_QUOTE, _OPEN, _CLOSE, _SLASH, _DOT, _COLON, _DASH, _SCORE, _AT, _HAT = b'"<>\\.:-_@^'
_SHORT_CODE, _LONG_CODE, _ZERO, _NINE, _SMALL_A, _SMALL_Z = b"uU09az"
_SMALL = 32
_ONES, _TOPS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_STRING = np.frombuffer(f"^^<{STRING}>".encode(), np.uint8)
_LIKE_STRING = np.frombuffer(b"tring>", np.uint8)
#: What each letter stands for after a backslash, or 0.
_ESCAPES = np.zeros(256, np.uint8)
_ESCAPES[list(b"tbnrf\"'\\")] = list(b"\t\b\n\r\f\"'\\")
_HEX = np.full(256, -1)
_HEX[list(b"0123456789abcdefABCDEF")] = [*range(16), *range(10, 16)]


@step
def _is_letter(byte: int) -> bool:
    return _SMALL_A <= byte | _SMALL <= _SMALL_Z


@step
def _is_alphanumeric(byte: int) -> bool:
    return _is_letter(byte) or _ZERO <= byte <= _NINE


@step
def _below(word: Any, least: int) -> Any:
    """The top bit of the first byte of a word that is below `least`, and perhaps of later ones."""
    return (word - _ONES * unsigned(least)) & ~word & _TOPS


@step
def _having(word: Any, byte: int) -> Any:
    return _below(word ^ _ONES * unsigned(byte), 1)


@step
def _plain_run(data: Any, at: int, text: Any, to: int, in_iri: bool) -> tuple[int, int]:
    """Copy up to the next byte that may end an IRI or a string, or start an escape."""
    while True:
        word = unsigned(0)
        if at + 8 <= len(data):
            word = word_at(data, at)
        else:
            for last in range(len(data) - 1, at - 1, -1):
                word = word << unsigned(8) | unsigned(data[last])
        put_word(text, to, word)
        stops = _having(word, _QUOTE) | _having(word, _SLASH)
        if in_iri:
            stops |= _having(word, _OPEN) | _having(word, _CLOSE) | _below(word, _SPACE + 1)
        else:
            stops |= _having(word, _FEED) | _having(word, _RETURN)
        if stops:
            return at + (lowest_bit(stops) >> 3), to + (lowest_bit(stops) >> 3)
        at, to = at + 8, to + 8


@step
def _escape(data: Any, at: int, text: Any, to: int, in_iri: bool) -> tuple[int, int]:
    letter = data[at + 1]
    if letter != _SHORT_CODE and letter != _LONG_CODE:
        text[to] = _ESCAPES[letter]
        return -1 if in_iri or not _ESCAPES[letter] else at + 2, to + 1
    code, end = 0, at + (6 if letter == _SHORT_CODE else 10)
    for digit in range(at + 2, end):
        if _HEX[data[digit]] < 0:
            return -1, to
        code = code << 4 | _HEX[data[digit]]
    if code > 0x10FFFF or 0xD800 <= code < 0xE000:
        return -1, to
    # In UTF-8, each further byte holds six bits, and the first says how many follow.
    more = signed(code >= 0x80) + signed(code >= 0x800) + signed(code >= 0x10000)
    text[to] = (0xFF80 >> more if more else 0) | code >> 6 * more
    for byte in range(1, more + 1):
        text[to + byte] = 0x80 | code >> 6 * (more - byte) & 0x3F
    return end, to + more + 1


@step
def _enclosed(data: Any, at: int, text: Any, to: int) -> tuple[int, int]:
    """What is between angle brackets or quotes, without its escapes."""
    in_iri, at = data[at] == _OPEN, at + 1
    while at >= 0:
        at, to = _plain_run(data, at, text, to, in_iri)
        if data[at] != _SLASH:
            return at + 1 if data[at] == (_CLOSE if in_iri else _QUOTE) else -1, to
        at, to = _escape(data, at, text, to, in_iri)
    return at, to


@step
def _iri(data: Any, at: int, text: Any, to: int) -> tuple[int, int]:
    """An absolute one, whose scheme has only letters and digits."""
    if data[at] != _OPEN:
        return -1, to
    colon = at + 1
    while _is_alphanumeric(data[unsigned(colon)]):
        colon += 1
    return _enclosed(data, at, text, to) if data[colon] == _COLON else (-1, to)


@step
def _blank(data: Any, at: int, text: Any, to: int, scope: Any) -> tuple[int, int]:
    if data[at + 1] != _COLON or not _is_alphanumeric(data[at + 2]):
        return -1, to
    for byte in scope:
        text[to], to = byte, to + 1
    text[to], text[to + 1], at, to = _SCORE, _COLON, at + 2, to + 2
    while _is_alphanumeric(data[at]) or data[at] == _SCORE or data[at] == _DASH:
        text[to], at, to = data[at], at + 1, to + 1
    return at, to


@step
def _ends_with(text: Any, to: int, ending: Any) -> bool:
    for back in range(1, len(ending) + 1):  # noqa: SIM110 (Numba has no generator expressions)
        if text[to - back] != ending[len(ending) - back]:
            return False
    return True


@step
def _literal(data: Any, at: int, text: Any, to: int) -> tuple[int, int]:
    text[to] = _QUOTE
    at, to = _enclosed(data, at, text, to + 1)
    text[to], to = _QUOTE, to + 1
    if at >= 0 and data[at] == _AT:
        # A language tag: letters, then groups of letters and digits after dashes.
        text[to], at, to, grouped = _AT, at + 1, to + 1, False
        while _is_letter(data[at]) or (grouped and _is_alphanumeric(data[at])):
            text[to], at, to = data[at] | _SMALL, at + 1, to + 1
            if data[at] == _DASH:
                text[to], at, to, grouped = _DASH, at + 1, to + 1, True
        return at if _is_alphanumeric(data[at - 1]) else -1, to
    if at >= 0 and data[at] == _HAT and data[at + 1] == _HAT:
        text[to], text[to + 1], text[to + 2] = _HAT, _HAT, _OPEN
        at, end = _iri(data, at + 2, text, to + 3)
        text[end], end = _CLOSE, end + 1
        if end - to == len(_STRING) and _ends_with(text, end, _STRING):
            return at, to
        return -1 if _ends_with(text, end, _LIKE_STRING) else at, end
    return at, to


@step
def _after_spaces(data: Any, at: int) -> int:
    while data[unsigned(at)] == _SPACE or data[unsigned(at)] == _TAB:
        at += 1
    return at


@step
def _statement(data: Any, at: int, text: Any, ends: Any, scope: Any) -> int:
    """Write a line's terms from `ends[0]` on, and return where the next line starts."""
    for place in range(4):
        at, to = _after_spaces(data, at), ends[place]
        if place == 3 and data[at] == _DOT:
            break
        if data[at] == _QUOTE and place == 2:
            at, to = _literal(data, at, text, to)
        elif data[at] == _SCORE and place != 1:
            at, to = _blank(data, at, text, to, scope)
        else:
            at, to = _iri(data, at, text, to)
        if at < 0:
            return -1
        ends[place + 1] = to
    at = _after_spaces(data, at)
    if data[at] != _DOT:
        return -1
    at = _after_spaces(data, at + 1)
    at += data[at] == _RETURN
    return at + 1 if data[at] == _FEED else -1


@bare_kernel
def cut(data: Any, scope: Any, text: Any, offsets: Any, rest: Any) -> tuple[int, int, int]:
    """Write the terms of each regular line, and to `rest` all lines, with those left empty.

    Returns the numbers of terms, of lines, and of bytes in `rest`.
    """
    at = terms = lines = left = signed(0)
    offsets[0] = 0
    while at < len(data):
        after = _statement(data, at, text, offsets[terms:], scope)
        if after >= 0:
            at, terms = after - 1, terms + 3
        while data[at] != _FEED:
            rest[left], at, left = data[at], at + 1, left + 1
        rest[left], at, left, lines = _FEED, at + 1, left + 1, lines + 1
    return terms, lines, left
