"""Which column of a table of is-a pairs holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from fcakg.errors import InputError
from fcakg.tables.dialect import Dialect
from fcakg.tables.headings import HYPERNYMS, HYPONYMS
from fcakg.tables.schema import Choices, Columns, Schema, entries_of
from fcakg.tables.spelling import keyword
from fcakg.tables.table import Column, Table
from fcakg.tables.values import are_truths, is_figure

IGNORED = "-"
_HEADINGS = {
    "source": HYPONYMS,
    "target": HYPERNYMS,
    "count": ("count", "counts", "frequency", "freq", "weight", "occurrences", "n"),
    "pattern": ("pattern", "patterns", "pid", "pids", "patternid", "patternids"),
    "modifications": ("modifications",),
}
_MEANINGS = {word: meaning for meaning, words in _HEADINGS.items() for word in words}
_NAMES = {"source": "hyponym", "target": "hypernym", "": IGNORED, "skip": IGNORED}
_IN_ORDER = ("source", "target", "count", "pattern")
SCHEMA = Schema(tuple(_HEADINGS), (_IN_ORDER[:2], _IN_ORDER[:3], _IN_ORDER))
#: What a table of triples has between its two terms.
_RELATIONS = {"isa", "subclassof", "rdfssubclassof", "instanceof", "rdftype"}


@dataclass(frozen=True)
class PairLayout:
    """`columns` has a meaning, or `IGNORED`, for each cell. The pairs start on `first_line`."""

    dialect: Dialect
    first_line: int
    columns: tuple[str, ...]
    #: What the header, if there is one, has above the hyponyms and the hypernyms.
    headings: tuple[str, ...] = ()
    notes: Sequence[str] = field(default=(), compare=False)

    @property
    def has_counts(self) -> bool:
        return bool({"count", "modifications"} & set(self.columns))

    @property
    def has_patterns(self) -> bool:
        return bool({"pattern", "modifications"} & set(self.columns))


def choices_of(columns: Columns | None, header: bool | None) -> Choices:
    """The user's choices. Here a list of meanings goes by the order of the columns."""
    entries = entries_of(columns)
    said = [_MEANINGS.get(keyword(entry), "" if keyword(entry) else "skip") for entry in entries]
    if all(said):
        entries = [f"{at}={meaning}" for at, meaning in enumerate(said, 1)]
    return Choices.of(entries, SCHEMA, header)


def find_meanings(table: Table, by_order: bool = False) -> None:
    """Give the columns the meanings that their headings or their first cells suggest."""
    is_stated = table.meant("source") and table.meant("target")
    for meaning, headings in _HEADINGS.items() if not is_stated else ():
        if not table.meant(meaning) and (column := table.headed_as(headings)):
            column.meaning = meaning
    free = [column for column in table.free() if any(column.values) or by_order]
    ends = [table.meant("source"), table.meant("target")]
    if len(table.columns) < 2:
        cause = "expected a hyponym and a hypernym, separated by a tab, comma or semicolon"
        raise InputError(cause, file=table.place, line=table.first_line - table.headed or 1)
    if by_order and not all(ends):
        for column, meaning in zip(table.columns, _IN_ORDER, strict=False):
            column.meaning = meaning
    elif not all(ends):
        _by_content(table, free)
    elif not is_stated and not table.meant("count") and not table.meant("modifications"):
        last = max(at for at, column in enumerate(table.columns) if column in ends)
        numbers = list(filter(_holds_numbers, free))
        if len(numbers) == 1 and numbers[0] in table.columns[last:]:
            numbers[0].meaning = "count"
    for column in table.columns:
        column.meaning = _NAMES.get(column.meaning, column.meaning)
        column.note = "left out" if column.meaning == IGNORED else column.meaning


def _by_content(table: Table, free: list[Column]) -> None:
    """Two columns of terms, then perhaps counts and patterns; or one of WebIsADb's layouts."""
    first = [column.values[0] for column in table.columns]
    webisa = {6: "modifications"} if table.width == 7 and first[-1].startswith("[{") else {}
    if table.width >= 15 and any(re.fullmatch(r"(p\w+;)+", cell) for cell in first):
        webisa = {12: "pattern"}
    if webisa:
        for column in table.columns:
            column.meaning = (dict(enumerate(["", *_IN_ORDER[:3]])) | webisa).get(column.place, "")
        return
    known = table.meant("source") or table.meant("target")
    numbers = list(filter(_holds_numbers, free))
    texts = [c for c in table.columns if c is known or (c in free and c not in numbers)]
    if not texts:
        texts, numbers = numbers[:2], numbers[2:]  # The terms are numeric ids.
    counts = [column for column in numbers if texts[1:] and column.place > texts[1].place]
    relations = set(map(keyword, texts[1].values)) if len(texts) == 3 else set()
    if (
        len(texts) not in (2, 3)
        or len(counts) + bool(table.meant("count")) > 1
        or (numbers and not counts and not table.headed)
        or (len(texts) == 3 and (relations & _RELATIONS or are_truths(texts[2].values[1:] or "a")))
    ):
        raise _unclear(table, "what the columns hold")
    meanings = ["source", "target", "pattern"]
    if known in texts[:2] and known and known.meaning != meanings[texts.index(known)]:
        if not known.stated and not keyword(known.name).startswith("hyp"):
            raise _unclear(table, "which column is the hypernym")
        meanings[:2] = meanings[1::-1]
    for column, meaning in [*zip(texts, meanings, strict=False), *((c, "count") for c in counts)]:
        column.meaning = meaning


def _unclear(table: Table, what: str) -> InputError:
    example = "hypernym,hyponym" + ",count" * any(map(_holds_numbers, table.columns[2:3]))
    way_out = f'name them in order, with - for any other, as in `columns="{example}"`'
    cause = f"cannot tell {what}; head the columns hyponym and hypernym, or {way_out}"
    return InputError(cause, file=table.place)


def _holds_numbers(column: Column) -> bool:
    filled = column.having(bool).sum()
    return bool(filled and 2 * column.having(is_figure).sum() >= filled)
