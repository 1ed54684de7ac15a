"""One pass over a dump, which keeps the statements that a question asks for.

The work units are spans of files. They run on threads or on Dask's workers, and hold one chunk of
lines at a time. The ordinary readers say what the lines mean.
"""

import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakg.core import parallel
from fcakg.core.bits import Ids, Mask
from fcakg.core.files import is_compressed
from fcakg.core.progress import task
from fcakg.errors import InputError
from fcakg.graph.iris import WD, WDT
from fcakg.graph.literals import is_literal
from fcakg.graph.pool import Hashed, TermPool
from fcakg.graph.readers import scanning, wikidata
from fcakg.graph.readers.dumps import LINE_FORMATS
from fcakg.graph.readers.formats import format_of
from fcakg.graph.readers.rdf import add_quads
from fcakg.graph.readers.relative import localize
from fcakg.graph.readers.scanning import Chunk, Room
from fcakg.graph.readers.source import Source
from fcakg.graph.statements import Statements
from fcakg.graph.store import is_store
from fcakg.graph.terms import Strings

#: The jobs of predicates, as bits. One of which nothing is known has the first.
OTHER, TYPING, DECLARING, NAMING, CLASS_HIERARCHY, ROLE_HIERARCHY = (1 << bit for bit in range(6))
#: A file that is not compressed is cut into work units of this size.
SPAN_BYTES = 1 << 24

_OWN_ID = re.compile(rb'\s*\{[^{\[]*?"id"\s*:\s*"[A-Z](\d+)"')
_ANY_ID = re.compile(rb'id"\s*:\s*"?[A-Z]?(\d+)')


@dataclass(frozen=True, eq=False)
class Question:
    """Asks for the triples whose predicate has a job that is asked of either end, or of all."""

    terms: Strings
    #: A row for each term: the jobs asked of it as subject, its own, and those asked as object.
    jobs: NDArray[np.uint8]
    of_all: int
    spare: list[Room] = field(default_factory=list)

    @cached_property
    def _known(self) -> tuple[TermPool, NDArray[np.uint8]]:
        pool = TermPool()
        pool.intern(Hashed.copy_of(self.terms))
        return pool, np.vstack([self.jobs, np.array([0, OTHER, 0], np.uint8)]).T.copy()

    def wants(self, terms: Hashed, triples: Ids | None = None) -> Mask:
        """Which triples of positions among some terms; without any, the terms come in threes."""
        pool, jobs = self._known
        ids = pool.find(terms)
        rows = ids.reshape(-1, 3) if triples is None else ids[triples]
        subjects, predicates, objects = map(np.take, jobs, rows.T)
        return np.asarray(predicates & (subjects | objects | self.of_all) > 0)

    def may_want(self, line: bytes) -> bool:
        """Whether a line of Wikidata's JSON is worth parsing."""
        subjects, properties, objects = self._numbers
        own = _OWN_ID.match(line)
        if not own or own[1] in subjects or any(name in line for name in properties):
            return True
        return objects is None or (bool(objects) and not objects.isdisjoint(_ANY_ID.findall(line)))

    @cached_property
    def _numbers(self) -> tuple[set[bytes], list[bytes], set[bytes] | None]:
        """What is asked about, as JSON spells it. The objects are None if a label is among them."""
        asked = self.jobs & np.array([0xFF, self.of_all, 0xFF], np.uint8)
        subjects, predicates, objects = (self.terms.take(np.flatnonzero(it)) for it in asked.T)

        def numbers(terms: list[str]) -> set[bytes]:
            items = (term[len(WD) + 1 :] for term in terms if term.startswith(WD))
            return {item.partition("-")[0].encode() for item in items}

        names = [f'"{it.removeprefix(WDT)}"'.encode() for it in predicates if it.startswith(WDT)]
        return numbers(subjects), names, None if any(map(is_literal, objects)) else numbers(objects)


class Span(NamedTuple):
    """The lines of a file that start from byte `start` on and before `stop`."""

    source: Source
    number: int
    is_json: bool
    start: int
    stop: float


class Answer(NamedTuple):
    """What one chunk has for a question. Its lines are numbered from 1."""

    number: int
    offset: int
    size: int
    #: The terms of triples, in threes, and rows of qualifiers.
    triples: Strings
    qualifiers: list[list[str]]
    relative: bool = False
    skipped: int = 0
    line: int | None = None
    #: What is wrong with that line, if it was not to be skipped.
    fault: str | None = None


class Dump:
    """Some files to go through. What broken lines they have is left in their sources."""

    def __init__(self, sources: Sequence[Source], client: Any) -> None:
        self.sources, self._client, self._passes = sources, client, 0
        self.spans = [span for numbered in enumerate(sources) for span in _spans(*numbered)]

    def answers(self, question: Question) -> Iterator[Answer]:
        """Read all of it."""
        self._passes += 1
        if self._client is None:
            found = parallel.streamed(
                _answer, question, [_chunks(question, it) for it in self.spans]
            )
        else:
            units = parallel.each(_answers, question, self.spans, self._client)
            found = (answer for unit in units for answer in unit)
        broken: dict[int, list[tuple[int, int, int]]] = {}
        try:
            with task(f"Extracting, pass {self._passes}: MB") as progress:
                done = 0
                for answer in found:
                    if answer.fault:
                        source = self.sources[answer.number]
                        raise source.error(answer.fault, _line(source, answer.offset, answer.line))
                    if answer.skipped:
                        place = answer.offset, answer.line or 1, answer.skipped
                        broken.setdefault(answer.number, []).append(place)
                    done += answer.size
                    progress.done = done >> 20
                    yield answer
        finally:
            found.close()
        for number, places in broken.items():
            source, skipped = self.sources[number], sum(count for _, _, count in places)
            if skipped > source.skipped:
                source.skipped, source.first_skipped = skipped, _line(source, *min(places)[:2])


def _spans(number: int, source: Source) -> list[Span]:
    format = None if is_store(source) else format_of(source)
    is_json = format == "wikidata" and wikidata.is_line_by_line(source)
    if not is_json and format not in LINE_FORMATS:
        raise source.error(
            "only N-Triples, N-Quads and Wikidata's JSON lines can be extracted from; "
            "convert the file, or load it whole"
        )
    anywhere = replace(source, path=Path(source.path).absolute())
    if is_compressed(source.path):
        return [Span(anywhere, number, is_json, 0, float("inf"))]
    starts = range(0, Path(source.path).stat().st_size, SPAN_BYTES)
    return [Span(anywhere, number, is_json, start, start + SPAN_BYTES) for start in starts]


def _chunks(question: Question, span: Span) -> Generator[tuple[Span, Chunk], None, None]:
    chunks = scanning.chunks_in(span.source, question.spare, span.start, span.stop)
    yield from ((span, chunk) for chunk in chunks)


def _answers(question: Question, span: Span) -> list[Answer]:
    """Those of a whole unit. The ones without broken lines are joined, which saves sending them."""
    plain: list[Answer] = []
    broken: list[Answer] = []
    for unit in _chunks(question, span):
        answer = _answer(question, unit)
        if answer.fault:
            return [answer]
        (broken if answer.skipped else plain).append(answer)
    joined = Answer(
        span.number,
        span.start,
        sum(answer.size for answer in plain),
        Strings.joined([answer.triples for answer in plain]),
        [row for answer in plain for row in answer.qualifiers],
        any(answer.relative for answer in plain),
    )
    return [joined, *broken]


def _answer(question: Question, unit: tuple[Span, Chunk]) -> Answer:
    span, chunk = unit
    source, others = replace(span.source), Statements(source=span.number)
    place, parts = (span.number, chunk.offset, len(chunk.lines)), []
    try:
        if span.is_json:
            lines = enumerate(bytes(chunk.lines).split(b"\n"), 1)
            wikidata.read_lines((it for it in lines if question.may_want(it[1])), source, others)
        else:
            scanned = scanning.scan(chunk.lines, others.source, chunk.room)
            rows = np.flatnonzero(question.wants(scanned.terms))
            parts.append(scanned.terms.at((3 * rows[:, None] + np.arange(3)).ravel()))
            if quads := scanned.other_quads(source, 1):
                add_quads(others, quads)
                localize(source, others, 0, {})
    except InputError as error:
        return Answer(*place, Strings.of([]), [], line=error.line, fault=error.cause)
    question.spare.append(chunk.room)
    qualifiers: list[list[str]] = []
    if others.terms:
        terms = Hashed.copy_of(Strings.of(others.terms))
        parts += [terms.at(rows[question.wants(terms, rows)].ravel()) for rows in others.triples]
        for rows in others.qualifiers:
            qualifiers += map(terms.take, rows[question.wants(terms, rows[:, :3])])
    skipped = source.skipped, source.first_skipped
    return Answer(*place, Strings.joined(parts), qualifiers, others.relative, *skipped)


def _line(source: Source, offset: int, line: int | None) -> int:
    """The number in the whole file of a line of the chunk at an offset."""
    number = line or 1
    with source.open() as raw:
        while chunk := raw.read(min(offset - raw.tell(), scanning.CHUNK_BYTES)):
            number += chunk.count(b"\n")
    return number
