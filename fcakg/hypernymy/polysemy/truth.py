"""Balanced sets of terms that are known to have one sense or several."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from fcakg.core import files
from fcakg.core.bits import Ids, Mask
from fcakg.core.files import FilePath
from fcakg.core.result import Result
from fcakg.errors import InputError, whole_number
from fcakg.hypernymy.isa import IsAGraph
from fcakg.tables.containers import holds_tables
from fcakg.tables.dialect import SEPARATORS, dialect_of, records
from fcakg.tables.reading import read_plain_table, report

#: A file, each term's number of senses or whether it has several, or just the polysemous terms.
Labels = FilePath | Mapping[str, int] | Iterable[str]

LEAST_TERMS = 20
_SEVERAL = 2
_VERDICTS = {
    **dict.fromkeys(["true", "yes", "polysemous", "ambiguous"], _SEVERAL),
    **dict.fromkeys(["false", "no", "monosemous", "unambiguous"], 1),
}
_EXPECTED = "expected a term, then its number of senses, 0 or 1, or true or false"
_RESOURCE = re.compile(r"<?https?://[^/\s]+/(?:resource|wiki)/([^\s>]+)")


@dataclass(frozen=True, eq=False, repr=False)
class GroundTruth(Result):
    """Terms that are known to have one sense or several.

    Attributes:
        terms: Terms of a graph.
        senses: The number of senses of each; 2 also stands for several.
        notes: What was assumed.
    """

    terms: tuple[str, ...]
    senses: Ids
    notes: tuple[str, ...] = ()

    _columns = ("term", "senses")

    @property
    def status(self) -> str:
        """How many terms there are of each kind."""
        return f"GroundTruth: {len(self):,} terms, {self.polysemous.sum():,} polysemous"

    @property
    def polysemous(self) -> Mask:
        """Which terms have several senses."""
        return self.senses > 1

    def __len__(self) -> int:
        return len(self.terms)

    def _rows(self) -> Iterator[tuple[str, int]]:
        return zip(self.terms, self.senses.tolist(), strict=True)


def ground_truth(
    isa: IsAGraph,
    *labels: Labels,
    monosemous: FilePath | Iterable[str] | None = None,
    size: int | None = None,
    single_words: bool = False,
    seed: int = 0,
) -> GroundTruth:
    """Draw as many polysemous as monosemous terms of a graph.

    Args:
        isa: The graph.
        *labels: Files, mappings from terms to labels, or lists of polysemous terms. A term is
            polysemous if any of them says so.
        monosemous: Terms with one sense. If nothing names any, unlisted terms stand in.
        size: How many terms in all, at least 20. By default, as many as balance.
        single_words: Leave out phrases.
        seed: The seed of all random choices.

    Returns:
        The terms, with their numbers of senses.

    >>> from fcakg import hypernymy
    >>> from fcakg.hypernymy import polysemy
    >>> isa = hypernymy.load("examples/hypernymy/pairs.tsv")
    >>> truth = polysemy.ground_truth(isa, "examples/hypernymy/polysemous.txt")
    >>> truth
    <GroundTruth: 20 terms, 10 polysemous>
    """
    seed = whole_number("seed", seed)
    senses: dict[str, int] = {}
    stated = [entry for source in labels for entry in _entries(source)]
    stated += [(term, 1) for term, _ in _entries(() if monosemous is None else monosemous)]
    for found, (_, count) in zip(
        isa._index.find_all([t for t, _ in stated]).tolist(), stated, strict=True
    ):
        if found >= 0:
            spelled = isa.terms[found]
            senses[spelled] = max(count, senses.get(spelled, 1))
    notes = []
    if senses and all(count > 1 for _, count in stated):
        notes.append("the labels name no monosemous term, so unlisted terms stand in for those")
        drawn = np.random.default_rng(seed).choice(len(isa), min(len(isa), 20 * len(senses)), False)
        senses = dict.fromkeys(isa.terms.take(drawn), 1) | senses

    def lot(term: str) -> bytes:
        return hashlib.blake2b(f"{seed} {term}".encode(), digest_size=8).digest()

    terms = sorted((t for t in senses if not (single_words and re.search(r"[\s_]", t))), key=lot)
    several, one = ([t for t in terms if (senses[t] > 1) == side] for side in (True, False))
    half = min(len(several), len(one))
    wanted = max(LEAST_TERMS, 2 * half) if size is None else whole_number("size", size, LEAST_TERMS)
    if half < wanted // 2:
        raise InputError(
            f"{wanted:,} balanced terms are needed, but of the labelled ones the graph has "
            f"{len(several):,} polysemous and {len(one):,} monosemous"
        )
    chosen = sorted([*several[: wanted // 2], *one[: wanted // 2]])
    return GroundTruth(tuple(chosen), np.array([senses[term] for term in chosen]), tuple(notes))


def _entries(source: Labels) -> Iterable[tuple[str, int]]:
    if isinstance(source, Mapping):
        if odd := [(term, label) for term, label in source.items() if _label(str(label)) is None]:
            raise InputError(f"{_EXPECTED}, not {odd[0]!r}")
        return _counted(list(source), list(map(str, source.values())))
    if not isinstance(source, str | os.PathLike):
        return ((_title(name), _SEVERAL) for name in source)
    path = Path(source, "index.noun") if Path(source).is_dir() else source
    if files.suffix(path) == ".noun":
        return _wordnet(path)
    if files.suffix(path) in (".nt", ".ttl"):
        return _entries(line for line in files.read_lines(path) if _RESOURCE.match(line))
    return _table(path)


def _wordnet(index: FilePath) -> Iterator[tuple[str, int]]:
    """Each line starts with a lemma, its part of speech and its number of synsets."""
    for number, line in enumerate(files.read_text(index).splitlines(), 1):
        if entry := re.match(r"(\S+) n (\d{1,9}) ", line):
            yield entry[1], int(entry[2])
        elif line[:1].strip():
            raise InputError("not a line of WordNet's index.noun", file=index, line=number)


def _table(path: FilePath) -> Iterable[tuple[str, int]]:
    """A list of terms, or terms with their labels beside them."""
    if not holds_tables(path):
        lines = [line.rstrip(SEPARATORS) for line in files.read_lines(path)]
        # In a list, some terms have a comma, but not most; and in a table, the rows have labels.
        parted = sum(any(map(line.__contains__, SEPARATORS)) for line in lines)
        if 2 * parted < len(lines) or not lines or _is_ragged_list(path):
            return _entries(map(_unquoted, lines))
    table = read_plain_table(path)
    terms, labels = (table.columns * 2)[:2]
    report(table, [terms, labels])
    if terms is labels:
        return _entries(terms.cells())
    if len(table.columns) == 2 and all(_label(cell) is not None for cell in terms.values):
        terms, labels = labels, terms
    for cell in labels.values:
        if _label(cell) is None:
            raise labels.error(f"{_EXPECTED}, not {cell!r}", cell)
    return _counted(list(map(_title, terms.cells())), labels.cells())


def _is_ragged_list(path: FilePath) -> bool:
    rows = [row for _, row in records(dialect_of(path).batches())]
    return min(map(len, rows)) == 1 and all(_label(cell) is None for row in rows for cell in row)


def _unquoted(line: str) -> str:
    """A spreadsheet quotes the terms that have a comma. Other quotes belong to the term."""
    return line[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', line) else line


def _label(cell: str) -> int | None:
    number = re.fullmatch(r"(\d{1,9})([.,]0)?", cell)
    return int(number[1]) if number else _VERDICTS.get(cell.casefold())


def _counted(terms: list[str], labels: list[str]) -> Iterable[tuple[str, int]]:
    """Zeros, alone or with ones, are verdicts. Among counts, a zero is a term that is not known."""
    values = [_label(label) or 0 for label in labels]
    if set(values) in ({0}, {0, 1}):
        return zip(terms, (value + 1 for value in values), strict=True)
    return ((term, value) for term, value in zip(terms, values, strict=True) if value > 0)


def _title(name: str) -> str:
    """The term in the name of a DBpedia or Wikipedia page.

    >>> _title("<http://dbpedia.org/resource/Caf%C3%A9_(disambiguation)> <p> <o> .")
    'Café'
    """
    resource = _RESOURCE.match(name)
    return re.sub(r"[ _]\(disambiguation\)$", "", unquote(resource[1]) if resource else name)
