"""Large N-Triples and N-Quads, on all threads and from many files at once.

Compiled code cuts the regular lines into terms. It leaves every other line to the parser, which so
still decides what is broken. The statements are those that `ntriples.read` gives.
"""

from collections.abc import Generator, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np
from pyoxigraph import Quad

from fcakg.core import parallel
from fcakg.core.progress import task
from fcakg.graph.pool import SPARE, Hashed, Pool
from fcakg.graph.readers import scanning_kernel
from fcakg.graph.readers.ntriples import quads_in
from fcakg.graph.readers.rdf import add_quads, shallow
from fcakg.graph.readers.relative import localize
from fcakg.graph.readers.source import Source
from fcakg.graph.readers.streams import whole_lines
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


def scan(chunk: bytes, source_number: int) -> Scanned:
    """Cut some whole lines."""
    data, scope = np.frombuffer(chunk, np.uint8), blank_scope(source_number).encode()
    if data.max() >= 0x80 and not _is_utf8(chunk):
        no_terms = Hashed.over(np.zeros(SPARE, np.uint8), np.zeros(1, np.int64))
        return Scanned(no_terms, chunk.count(b"\n"), chunk)
    # What is never written to takes no memory.
    most = len(data) // _SHORTEST_TERM + 5
    text = np.empty(len(data) + len(scope) * most + SPARE, np.uint8)
    offsets, rest = np.empty(most, np.int64), np.empty(len(data), np.uint8)
    terms, lines, left = scanning_kernel.cut(
        data, np.frombuffer(scope, np.uint8), text, offsets, rest
    )
    others = rest[:left].tobytes() if left > lines else b""
    return Scanned(Hashed.over(text, offsets[: terms + 1]), lines, others)


def _is_utf8(chunk: bytes) -> bool:
    try:
        chunk.decode()
    except UnicodeDecodeError:
        return False
    return True


def read(sources: Sequence[Source], into: Statements) -> list[bool]:
    """Add the statements of some files, each as a source of its own. Tells which had any."""
    into.pooled = pooled = into.pooled or Pooled(Pool())
    numbers = range(into.source, into.source + len(sources))
    lines, found = [1] * len(sources), [False] * len(sources)
    listed: list[tuple[int, int, int]] = []

    def chunks(at: int) -> Generator[tuple[int, bytes], None, None]:
        with sources[at].open() as raw:
            yield from ((at, chunk) for chunk in whole_lines(raw, CHUNK_BYTES))

    def cut(_: None, unit: tuple[int, bytes]) -> tuple[int, Scanned]:
        return unit[0], scan(unit[1], numbers[unit[0]])

    results = parallel.streamed(cut, None, list(map(chunks, range(len(sources)))))
    name = sources[0].name if len(sources) == 1 else f"{len(sources):,} files"
    with task(f"Reading {name}: line") as progress, closing(results):
        for at, scanned in results:
            pooled.add(scanned.terms)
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
