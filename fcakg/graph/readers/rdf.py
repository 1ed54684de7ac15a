"""Turtle and TriG, and what all the RDF syntaxes share.

The parser runs in its lenient mode, which takes IRIs with spaces. That mode also
lets an unclosed IRI or string swallow the lines after it, so the readers check for that.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter
from typing import Any, NoReturn

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, QuadParser, RdfFormat, Triple, parse

from fcakg.core.progress import task
from fcakg.graph.iris import BLANK
from fcakg.graph.literals import literal_term
from fcakg.graph.readers.relative import BASE, localize
from fcakg.graph.readers.source import WAY_OUT, Source, too_deep
from fcakg.graph.readers.streams import stream_of, whole_lines
from fcakg.graph.statements import Statements, plain_name

#: The parser recurses into triple terms, and some thousands of levels would end the process.
DEEPEST_TRIPLE_TERM = 100

_CLOSER = b")>>"
_CLOSERS = re.compile(rb"(?:\)>>(?:\s|#[^\r\n]*)*+)++")
_ends = attrgetter("subject", "predicate", "object")


def spell(node: Any) -> str:
    """The interned term of one of the parser's nodes."""
    kind = type(node)
    if kind is NamedNode:
        return plain_name(node.value)
    if kind is Literal:
        return literal_term(node.value, node.datatype.value, node.language or "")
    return BLANK + (node.value if kind is BlankNode else str(node))


def add_quads(into: Statements, quads: Iterable[Quad]) -> None:
    """Add statements, whatever named graph they are in."""
    quoted: list[Triple] = []

    def noting(node: Any) -> str:
        if type(node) is Triple:
            quoted.append(node)
        return spell(node)

    into.add(map(_ends, quads), noting)
    rows = chain.from_iterable((triple, *_ends(triple)) for triple in quoted)
    into.reifiers.append(into.intern(rows, spell).reshape(-1, 4))


def cause_of(error: SyntaxError) -> str:
    """The parser's message, without the place, which our errors give in their own way."""
    return " ".join(re.sub(r"^Parser error [^:]*: ", "", error.msg)[:200].split())


def shallow(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """Chunks of whole lines, provided that their triple terms are not nested too deeply.

    A triple term nests in its last place only, so the depth is the length of a run of closers.
    """
    open_run = 0
    for chunk in chunks:
        if open_run or (b")" in chunk and _CLOSER in chunk):
            text, open_run = _CLOSER * open_run + chunk, 0
            for run in _CLOSERS.finditer(text):
                depth = run[0].count(_CLOSER)
                if depth > DEEPEST_TRIPLE_TERM:
                    raise too_deep(name, "triple terms", DEEPEST_TRIPLE_TERM)
                open_run = depth if run.end() == len(text) else 0
        yield chunk


def chunks_of(source: Source) -> Iterator[bytes]:
    """A file in `shallow` chunks, counted as progress."""
    with source.open() as raw, task(f"Reading {source.name}: MB") as progress:
        for chunk in shallow(whole_lines(raw), source.name):
            yield chunk
            progress.done = raw.tell() >> 20


def read_turtle(source: Source, into: Statements) -> None:
    """Turtle, or TriG, which contains it."""
    first = len(into.terms)
    parser = parse(stream_of(chunks_of(source)), RdfFormat.TRIG, base_iri=BASE, lenient=True)
    if source.options.skip_errors:
        add_quads(into, _skipping(source, parser))
    else:
        try:
            add_quads(into, parser)
        except SyntaxError as error:
            _refuse(source, cause_of(error), error.lineno)
        if any(map(_is_unclosed, into.terms[first:])):
            _refuse(source, "an IRI lacks its closing '>'", None)
    localize(source, into, first, parser.prefixes)


def _is_unclosed(term: str) -> bool:
    return "\n" in term and term[0] != '"' and not term.startswith(BLANK)


def _skipping(source: Source, parser: QuadParser) -> Iterator[Quad]:
    while True:
        try:
            for quad in parser:
                if any(_is_unclosed(spell(node)) for node in _ends(quad)):
                    source.broken("an IRI lacks its closing '>'", None)
                else:
                    yield quad
            return
        except SyntaxError as error:
            source.broken(cause_of(error), error.lineno)


def _refuse(source: Source, cause: str, line: int | None) -> NoReturn:
    """Report a fault where it starts. The strict parser sees that; the lenient one runs on."""
    strict = parse(stream_of(chunks_of(source)), RdfFormat.TRIG, base_iri=BASE)
    while True:
        try:
            next(strict)
        except StopIteration:
            break
        except SyntaxError as error:
            start = error.lineno or 0
            if line is not None and start >= line:
                break
            if start != error.end_lineno:
                cause, line = "an IRI or a string is not closed", start
                break
    raise source.error(f"{cause.rstrip('.')}; {WAY_OUT}", line)
