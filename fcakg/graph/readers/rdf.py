"""N-Triples, N-Quads, Turtle and TriG, and what all the RDF syntaxes share.

The parser runs in its lenient mode, which takes relative IRIs and IRIs with spaces. That mode
also lets an unclosed IRI or string swallow the lines after it, so the readers check for that.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, QuadParser, RdfFormat, parse

from fcakg.graph import literals
from fcakg.graph.iris import BLANK
from fcakg.graph.readers.source import Source
from fcakg.graph.statements import Statements
from fcakg.progress import task

_CHUNK_BYTES = 1 << 18
_NO_STATEMENT = re.compile(rb"^[ \t\r]*(?:#.*)?\n", re.MULTILINE)
_ends = attrgetter("subject", "predicate", "object")


def spell(node: Any) -> str:
    """The interned term of one of the parser's nodes."""
    kind = type(node)
    if kind is NamedNode:
        return plain_name(node.value)
    if kind is Literal:
        return literals.Literal(node.value, node.datatype.value, node.language or "").term
    return BLANK + (node.value if kind is BlankNode else str(node))


def plain_name(name: str) -> str:
    """A name as a term. A space keeps one that starts with a quote from passing as a literal."""
    return " " + name if name[:1] == '"' else name


def add_quads(into: Statements, quads: Iterable[Quad]) -> None:
    """Add statements, whatever named graph they are in."""
    into.add(map(_ends, quads), spell)


def cause_of(error: SyntaxError) -> str:
    """The parser's message, without the place, which our errors give in their own way."""
    return re.sub(r"^Parser error [^:]*: ", "", error.msg)[:300]


def read_lines(source: Source, into: Statements) -> None:
    """N-Triples or N-Quads."""
    add_quads(into, chain.from_iterable(_chunks(source)))


def _chunks(source: Source) -> Iterator[list[Quad]]:
    with source.open() as raw, task(f"Reading {source.name}: line") as progress:
        while chunk := raw.read(_CHUNK_BYTES) + raw.readline():
            chunk = chunk if chunk.endswith(b"\n") else chunk + b"\n"
            lines = chunk.count(b"\n")
            try:
                quads = list(parse(chunk, RdfFormat.N_QUADS, lenient=True))
                whole = (
                    len(quads) >= lines or len(quads) + len(_NO_STATEMENT.findall(chunk)) >= lines
                )
            except SyntaxError:
                whole = False
            yield quads if whole else _line_by_line(source, chunk, progress.done + 1)
            progress.done += lines


def _line_by_line(source: Source, chunk: bytes, first: int) -> list[Quad]:
    quads: list[Quad] = []
    for number, line in enumerate(chunk.splitlines(), first):
        try:
            quads += list(parse(line, RdfFormat.N_QUADS, lenient=True))
        except SyntaxError as error:
            source.broken(cause_of(error), number)
    return quads


def read_turtle(source: Source, into: Statements, syntax: RdfFormat = RdfFormat.TRIG) -> None:
    """Turtle, or TriG, which contains it."""
    with source.open() as raw, task(f"Reading {source.name}"):
        parser = parse(raw, syntax, lenient=True)
        add_quads(into, _resuming(source, parser))
        into.prefixes |= parser.prefixes


def _resuming(source: Source, parser: QuadParser) -> Iterator[Quad]:
    while True:
        try:
            yield from parser
            return
        except SyntaxError as error:
            source.broken(cause_of(error), error.lineno)


def read_xml(source: Source, into: Statements) -> None:
    read_turtle(source, into, RdfFormat.RDF_XML)


def read_json(source: Source, into: Statements) -> None:
    read_turtle(source, into, RdfFormat.JSON_LD)
