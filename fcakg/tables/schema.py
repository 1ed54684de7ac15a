"""What columns may mean to a reader, and what the user says that they mean."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fcakg.errors import InputError, one_of, unknown
from fcakg.tables.spelling import composed, keyword
from fcakg.tables.table import Column, Table
from fcakg.tables.values import SPELLINGS

#: The option `columns`: entries such as "age=number", in a list or between commas, or a mapping.
Columns = str | Iterable[str | int] | Mapping[Any, str]

KINDS = ("number", "date", "text")
_SYNONYMS = {"object": "source", "hyponym": "source", "attribute": "target", "hypernym": "target"}
_SYNONYMS |= {"-": "skip", "drop": "skip", "id": "key", "type": "class"}
#: What can be said of a whole table.
_WORDS = ("header", "no-header", "totals", "no-totals", "rows")
_ITEM_SEPARATORS = {"": "auto", "comma": ",", "space": " "}


@dataclass(frozen=True)
class Schema:
    """What one reader makes of tables."""

    #: The meanings that the option `columns` may give, besides "skip".
    meanings: tuple[str, ...] = ()
    #: What a list of one, two or more columns means.
    listed: tuple[tuple[str, ...], ...] = ()
    #: From this width on, a first row is a header unless it looks like data.
    headed_from: int = 4
    #: Whether spaces may separate cells.
    spaces: bool = False
    #: Whether a row may lack cells at its end.
    short_rows: bool = False


@dataclass
class Choices:
    """The option `columns`, parsed. It knows which of its entries have fitted nothing so far."""

    schema: Schema
    header: bool | None = None
    #: Whether there are several files, so that messages must say which table they mean.
    several: bool = False
    listed: list[str] = field(default_factory=list)
    #: The address of a column or a table, then a meaning and what follows its colon.
    entries: list[tuple[str, str, str]] = field(default_factory=list)
    _used: set[str] = field(default_factory=set)
    _seen: list[str] = field(default_factory=list)

    @staticmethod
    def of(columns: Columns | None, schema: Schema, header: bool | None = None) -> "Choices":
        choices = Choices(schema, header)
        for entry in entries_of(columns):
            address, equals, said = (part.strip() for part in entry.rpartition("="))
            meaning, _, detail = said.partition(":")
            meaning = _SYNONYMS.get(meaning.lower(), meaning.lower())
            if not equals and said not in _WORDS:
                choices.listed.append(said)
                continue
            if meaning not in (*schema.meanings, *_WORDS, "skip", "auto"):
                known = ", ".join([*schema.meanings, "skip"])
                raise InputError(f"unknown meaning {said!r} in `columns`; there are {known}")
            if detail and meaning in SPELLINGS:
                one_of(f"the spelling of a {meaning}", detail, SPELLINGS[meaning])
            choices.entries.append((address, meaning, detail))
        if choices.listed and len(choices.listed) not in map(len, schema.listed):
            ways = "; or ".join(", ".join(meanings) for meanings in schema.listed)
            raise InputError(f"`columns` takes entries such as age=skip, or the columns of {ways}")
        return choices

    def says(self, word: str, table: Table) -> bool | None:
        """True if the word is said of a table, and False if it is said with "no-"."""
        for address, meaning, _ in self.entries:
            if meaning.removeprefix("no-") == word and _own(address + ".", table) in ("", "."):
                self._used.add(address)
                return meaning == word
        return self.header if word == "header" else None

    def names_one_of(self, headings: Sequence[str], table: Table, typed: bool) -> bool:
        """Whether a column is called by one of these. A role of triples may be `typed` too."""
        said = [address for address, meaning, _ in self.entries if typed or meaning not in KINDS]
        names = [_own(address, table) for address in [*self.listed, *said]]
        return any(_places(name, headings) for name in names if name and not name.isdecimal())

    @property
    def counts_columns(self) -> bool:
        """Whether columns are called by their numbers."""
        return any(name.isdecimal() for name in [*self.listed, *(e[0] for e in self.entries)])

    def apply(self, table: Table) -> None:
        """Give the columns of a table the meanings that are stated for them."""
        columns = {c.place if table.width else at: c for at, c in enumerate(table.columns)}
        headings = [
            columns[at].name if at in columns else "" for at in range(max(columns, default=-1) + 1)
        ]
        self._seen += headings
        table.numbered |= bool(self.says("rows", table))
        entries = self.entries
        if self.listed and all(_places(_own(name, table), headings) for name in self.listed):
            meanings = next(m for m in self.schema.listed if len(m) == len(self.listed))
            entries = [*zip(self.listed, meanings, [""] * len(meanings), strict=True), *entries]
        for address, meaning, detail in sorted(entries, key=lambda entry: entry[0].endswith("*")):
            name = _own(address, table)
            chosen = [columns[at] for at in _places(name, headings) if at in columns]
            if name == "*" or (not chosen and meaning == "skip" and not _own(address + ".", table)):
                chosen = [column for column in table.columns if not column.stated]
                self._used.add(address)
            for column in chosen if meaning not in _WORDS else ():
                self._state(column, address, meaning, detail)

    def apply_to_role(self, values: Column, table: Table) -> None:
        """The same for the values of one role in a table of triples."""
        self._seen.append(values.name)
        for address, meaning, detail in self.entries:
            if _own(address, table) == values.name and meaning in (*KINDS, "name", "link", "skip"):
                self._state(values, address, meaning, detail)

    def check(self) -> None:
        """Refuse an entry that has fitted no column of any table."""
        addresses = [*self.listed, *(address for address, _, _ in self.entries if address)]
        unused = [address for address in addresses if address not in self._used]
        for address in sorted(unused, key=self._seen.__contains__):
            raise unknown("column", address, self._seen)

    def _state(self, column: Column, address: str, meaning: str, detail: str) -> None:
        self._used.add(address)
        if meaning == "auto":
            column.stated = True
            return
        column.meaning, column.stated = meaning, True
        if meaning in KINDS:
            column.kind, column.spelling, column.items = meaning, detail, ""
        elif meaning == "list":
            column.items = _ITEM_SEPARATORS.get(detail, detail)
        else:
            column.refers = detail


def entries_of(columns: Columns | None) -> list[str]:
    """The option `columns` as a list of entries, whichever way it is given."""
    if isinstance(columns, Mapping):
        return [f"{address}={meaning}" for address, meaning in columns.items()]
    if not isinstance(columns, Iterable | None):
        raise InputError(f"`columns` must be text, a list or a mapping, not {columns!r}")
    entries = columns.split(",") if isinstance(columns, str) and columns else columns
    return [] if entries is None else list(map(str, entries))


def _own(address: str, table: Table) -> str:
    """An address without the name of this table or of its file."""
    names = sorted([table.place, Path(table.place).name, table.name], key=len, reverse=True)
    return re.sub(rf"(?i)^({'|'.join(map(re.escape, names))})\.", "", address)


def _places(name: str, headings: Sequence[str]) -> list[int]:
    """The columns that a number or a heading stands for. Its case and punctuation may differ."""
    if name.isdecimal() and 0 < int(name) <= len(headings):
        return [int(name) - 1]
    exact = [at for at, heading in enumerate(headings) if composed(heading) == composed(name)]
    key = keyword(name) if "." not in name else ""
    return exact or [at for at, heading in enumerate(headings) if key and keyword(heading) == key]
