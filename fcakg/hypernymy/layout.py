"""Which column of a file of is-a pairs holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from fcakg import tables, values
from fcakg.core.files import FilePath
from fcakg.errors import InputError, unknown

IGNORED = "-"

_SPELLINGS = {
    "hyponym": "hyponyms hypo instance term entity child narrower subclass",
    "hypernym": "hypernyms hyperonym hyper class concept category parent broader superclass",
    "count": "counts frequency freq weight occurrences n",
    "pattern": "patterns pid pids patternid patternids",
    "modifications": "",
}
_MEANINGS = {word: name for name, words in _SPELLINGS.items() for word in (name, *words.split())}
_WEBISA_TUPLES = "- hyponym hypernym count - - modifications"
_WEBISA_SAMPLES = "- hyponym hypernym count - - - - - - - - pattern"
_IN_ORDER = ("hyponym", "hypernym", "count", "pattern")
#: What a table of triples has between its two terms.
_RELATIONS = {"isa", "subclassof", "rdfssubclassof", "instanceof", "rdftype"}
_SAMPLE_ROWS = 50
#: What stands where a number should be, and is no column's name.
_NO_NAME = re.compile(r"(^|\W)\d|^(#.*[!?]|#?n/?a|nan|null|none|-?inf|\W+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """`columns` has a meaning, or `IGNORED`, for each column. The pairs start on `first_line`."""

    file: FilePath
    separator: str
    first_line: int
    columns: tuple[str, ...]
    #: What the header, if there is one, has above the hyponyms and the hypernyms.
    headings: tuple[str, ...] = ()
    note: str = ""

    @property
    def has_counts(self) -> bool:
        return bool({"count", "modifications"} & set(self.columns))

    @property
    def has_patterns(self) -> bool:
        return bool({"pattern", "modifications"} & set(self.columns))


def layout_of(file: FilePath, columns: Sequence[str] | None, header: bool | None) -> Layout:
    """The layout that the caller states, or else the header, or else the first rows suggest."""
    separator = tables.separator_of(file)
    sample = list(islice(tables.records(file, separator), _SAMPLE_ROWS))
    if not sample:
        raise InputError("holds no pairs", file=file)
    (line, first), rows = sample[0], [cells for _, cells in sample]
    if len(first) < 2:
        cause = "expected a hyponym and a hypernym, separated by a tab, comma or semicolon"
        raise InputError(cause, file=file, line=line)

    named = _named(first)
    known_header = {"hyponym", "hypernym"} <= set(named)
    if header is None:
        says_so = known_header or not {"hyponym", "hypernym"}.isdisjoint(map(tables.keyword, first))
        header = (says_so and not any(map(_is_count, first))) or _is_other_header(rows)
    body = rows[header:]
    if not body:
        raise InputError("holds a header, but no pairs", file=file)

    note = ""
    if columns is not None:
        meanings = _stated(columns, len(first), file)
    elif header and known_header:
        meanings = named
        last = max(named.index("hyponym"), named.index("hypernym"))
        spare = [i for i, name in enumerate(named) if name == IGNORED and _holds_numbers(body, i)]
        if spare and not {"count", "modifications"} & set(named):
            note = "no column is named count, so each row counts once"
            if len(spare) == 1 and spare[0] > last:
                meanings[spare[0]] = "count"
                note = f"took the column {first[spare[0]]!r} for the counts"
    else:
        meanings = _by_content(body, len(first), named if header else [], file)
    headings = tuple(first[meanings.index(end)] for end in _IN_ORDER[:2]) if header else ()
    if headings and columns is None and not known_header:
        note = "took line {} for a header: hyponyms {!r}, hypernyms {!r}".format(line, *headings)
    return Layout(file, separator, sample[header][0], tuple(meanings), headings, note)


def layout_of_rows(file: FilePath, names: Sequence[str], columns: Sequence[str] | None) -> Layout:
    """The layout of a copy of rows from memory: as stated, as their names say, or in our order."""
    meanings = _named(names) if columns is None else _stated(columns, len(names), file)
    if not {"hyponym", "hypernym"} <= set(meanings):
        meanings = list(_IN_ORDER[: max(2, len(names))])
    return Layout(file, ",", 1, tuple(meanings))


def _named(header: Sequence[str]) -> list[str]:
    """What the names say. Of two columns with one meaning, the one spelled our way, or the last."""
    words = list(map(tables.keyword, header))
    ranked = sorted(range(len(words)), key=lambda column: words[column] in _SPELLINGS)
    places = {_MEANINGS.get(words[column], IGNORED): column for column in ranked}
    meanings = {column: meaning for meaning, column in places.items()}
    return [meanings.get(column, IGNORED) for column in range(len(words))]


def _stated(columns: Sequence[str], width: int, file: FilePath) -> list[str]:
    names = [name.strip().casefold() or IGNORED for name in columns]
    for name in names:
        if name != IGNORED and name not in _MEANINGS:
            raise unknown("column", name, _MEANINGS)
    meanings = [_MEANINGS.get(name, IGNORED) for name in names]
    if meanings.count("hyponym") != 1 or meanings.count("hypernym") != 1:
        raise InputError("columns must name one hyponym and one hypernym")
    if len(meanings) > width:
        raise InputError(f"has {width} columns, but {len(meanings)} are named", file=file)
    return _padded(meanings, width)


def _padded(meanings: list[str], width: int) -> list[str]:
    return meanings + [IGNORED] * (width - len(meanings))


def _by_content(rows: list[list[str]], width: int, named: list[str], file: FilePath) -> list[str]:
    """Two columns of terms, then perhaps counts and patterns; or one of WebIsADb's layouts."""
    first = rows[0]
    if len(first) == 7 and first[6].startswith("[{"):
        return _WEBISA_TUPLES.split()
    if len(first) >= 15 and re.fullmatch(r"(p\w+;)+", first[12]):
        return _padded(_WEBISA_SAMPLES.split(), width)

    used = [column for column in range(width) if any(_cells(rows, column))]
    numbers = [column for column in used if _holds_numbers(rows, column)]
    texts = [column for column in used if column not in numbers]
    if not texts:
        # The terms are numeric ids.
        texts, numbers = used[:2], used[2:]
    after = texts[:2][-1]
    counts = [column for column in numbers if column > after or "count" in named[column:][:1]]
    if (
        len(texts) not in (2, 3)
        or len(counts) > 1
        or (numbers != counts and not counts and not named)
        or (len(texts) == 3 and _are_statements(rows, *texts[1:]))
    ):
        raise InputError(
            "cannot tell what the columns hold; add a header or name them, "
            "as in --columns hyponym,hypernym,count,pattern, with - for one to ignore",
            file=file,
        )
    ends = ["hyponym", "hypernym"]
    if named and (named[texts[0]] == "hypernym" or named[texts[1]] == "hyponym"):
        ends.reverse()
    meanings = dict(zip(texts, [*ends, "pattern"], strict=False)) | dict.fromkeys(counts, "count")
    return [meanings.get(column, IGNORED) for column in range(width)]


def _are_statements(rows: list[list[str]], second: int, third: int) -> bool:
    """Whether three words are a triple, or a pair and its truth, and not a pair and its pattern."""
    relations = set(map(tables.keyword, _cells(rows, second)))
    return not relations.isdisjoint(_RELATIONS) or values.are_truths(
        _cells(rows[1:] or rows, third)
    )


def _is_other_header(rows: list[list[str]]) -> bool:
    """Whether the first row counts the columns, as pandas does, or has words above numbers."""
    labels = [cell for cell in rows[0] if cell]
    if len(labels) > 1 and labels == list(map(str, range(len(labels)))):
        return len(rows) > 1 and not _holds_numbers(rows[1:], rows[0].index("1"))
    return not any(map(_NO_NAME.search, rows[0])) and any(
        cell and all(map(_is_count, _cells(rows[1:3], column))) and _holds_numbers(rows[1:], column)
        for column, cell in enumerate(rows[0])
        if column >= 2
    )


def _holds_numbers(rows: list[list[str]], column: int) -> bool:
    cells = [cell for cell in _cells(rows, column) if cell]
    return bool(cells) and 2 * sum(map(_is_count, cells)) >= len(cells)


def _cells(rows: list[list[str]], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row)]


def _is_count(cell: str) -> bool:
    """A number, also with its thousands set off by spaces or apostrophes."""
    return values.is_number(re.sub(r"[\s']", "", cell))
