"""Large N-Triples and N-Quads, on all threads and from many files at once.

Compiled code cuts the regular lines into terms. It leaves every other line to the parser, which so
still decides what is broken. The statements are those that `ntriples.read` gives.
"""

import math
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from pyoxigraph import Quad

from fcakg.core import parallel, spill
from fcakg.core.progress import task
from fcakg.graph.pool import SPARE, Hashed, TermPool
from fcakg.graph.readers import scanning_kernel
from fcakg.graph.readers.ntriples import quads_in
from fcakg.graph.readers.rdf import add_quads, shallow
from fcakg.graph.readers.relative import localize
from fcakg.graph.readers.source import Source
from fcakg.graph.statements import Pooled, Statements, blank_scope

CHUNK_BYTES = 1 << 20
#: No term of a regular line takes fewer bytes, and no blank node either.
_SHORTEST_TERM = 3


class Scanned(NamedTuple):
    """Some lines, cut."""

    #: The subject, predicate and object of each regular line.
    terms: Hashed
    lines: int
    #: All the lines, with the regular ones empty; or nothing, if all are regular.
    rest: bytes

    def other_quads(self, source: Source, first_line: int) -> list[Quad]:
        """The statements of the lines that are not regular."""
        (rest,) = shallow([self.rest], source.name)
        return quads_in(source, rest, first_line, self.lines) if rest else []


class Room(dict[str, spill.Array]):
    """Arrays that serve one chunk after another. Fresh memory costs as much as scanning does."""

    def array(self, name: str, length: int, kind: type = np.uint8) -> spill.Array:
        if name not in self or len(self[name]) < length:
            self[name] = np.empty(length + length // 8, kind)
        return self[name][:length]

    def lines(self, raw: Any, size: int) -> memoryview:
        """So many bytes of a stream, and the rest of the line that the next one is in."""
        head = self.array("lines", size)
        head, tail = head[: raw.readinto(head.data)], raw.readline()
        if not tail.endswith(b"\n") and (tail or (head[-1:] != ord("\n")).any()):
            tail += b"\n"
        lines = self.array("lines", len(head) + len(tail))
        lines[: len(head)], lines[len(head) :] = head, np.frombuffer(tail, np.uint8)
        return lines.data


class Chunk(NamedTuple):
    """Whole lines, where they start in their file, and the room that they lie in."""

    offset: int
    lines: memoryview
    room: Room


def chunks_in(
    source: Source, spare: list[Room], start: int = 0, stop: float = math.inf
) -> Generator[Chunk, None, None]:
    """The lines that start in a range of bytes. Put each room among the `spare` ones after use."""
    with source.open() as raw:
        if start:
            raw.seek(start - 1)
            raw.readline()
        while (offset := raw.tell()) < stop:
            try:
                room = spare.pop()
            except IndexError:
                room = Room()
            if not (lines := room.lines(raw, int(min(CHUNK_BYTES, stop - offset - 1)))):
                return
            yield Chunk(offset, lines, room)


def scan(chunk: memoryview, source_number: int, room: Room) -> Scanned:
    """Cut some whole lines. The terms last until the room is used again."""
    data, scope = np.frombuffer(chunk, np.uint8), blank_scope(source_number).encode()
    if data.max() >= 0x80 and not _is_utf8(chunk):
        no_terms = Hashed.over(np.zeros(SPARE, np.uint8), np.zeros(1, np.int64))
        return Scanned(no_terms, bytes(chunk).count(b"\n"), bytes(chunk))
    # What is never written to takes no memory.
    most = len(data) // _SHORTEST_TERM + 5
    text = room.array("text", len(data) + len(scope) * most + SPARE)
    offsets, rest = room.array("offsets", most, np.int64), room.array("rest", len(data))
    terms, lines, left = scanning_kernel.cut(
        data, np.frombuffer(scope, np.uint8), text, offsets, rest
    )
    others = rest[:left].tobytes() if left > lines else b""
    return Scanned(Hashed.over(text, offsets[: terms + 1]), lines, others)


def _is_utf8(chunk: memoryview) -> bool:
    try:
        str(chunk, "utf-8")
    except UnicodeDecodeError:
        return False
    return True


def read(sources: Sequence[Source], into: Statements) -> list[bool]:
    """Add the statements of some files, each as a source of its own. Tells which had any."""
    into.pooled = pooled = into.pooled or Pooled(TermPool())
    numbers = range(into.source, into.source + len(sources))
    lines, found = [1] * len(sources), [False] * len(sources)
    listed: list[tuple[int, int, int]] = []
    spare: list[Room] = []

    def chunks(at: int) -> Generator[tuple[int, Chunk], None, None]:
        yield from ((at, chunk) for chunk in chunks_in(sources[at], spare))

    def cut(_: None, unit: tuple[int, Chunk]) -> tuple[int, Scanned, Room]:
        at, (_offset, chunk, room) = unit
        return at, scan(chunk, numbers[at], room), room

    results = parallel.streamed(cut, None, list(map(chunks, range(len(sources)))))
    name = sources[0].name if len(sources) == 1 else f"{len(sources):,} files"
    with task(f"Reading {name}: line") as progress, closing(results):
        for at, scanned, room in results:
            pooled.add(scanned.terms)
            spare.append(room)
            if quads := scanned.other_quads(sources[at], lines[at]):
                into.source, first = numbers[at], len(into.terms)
                add_quads(into, quads)
                listed.append((at, first, len(into.terms)))
            found[at] |= bool(quads or len(scanned.terms))
            lines[at] += scanned.lines
            progress.done += scanned.lines
    # Files of one name are numbered as they are met, which must be in their order.
    for at, first, stop in sorted(listed):
        localize(sources[at], into, first, {}, stop)
    into.source = numbers[-1]
    return found
