"""N-Triples and N-Quads.

Most of a parser's time goes into terms that it has seen before. So a chunk of regular lines is cut
at the first two spaces of each, and only the pieces that are new are looked at. Any other chunk
goes to the parser whole, and if that finds a fault, line by line.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, compress, repeat

import numpy as np
from pyoxigraph import Quad, RdfFormat, Triple, parse

from fcakg.core.bits import Ids
from fcakg.graph.readers.rdf import add_quads, cause_of, chunks_of, spell
from fcakg.graph.readers.relative import localize
from fcakg.graph.readers.source import Source
from fcakg.graph.statements import Statements

_IRI = rb'<([^<>"\\ \r]*)>'
_END = rb'(?: <[^<>"\\ \r]*>)? \.\r?'
#: A literal that is written as it is interned: without escapes, capitals in its tag or xsd:string.
_LITERAL = rb'("[^"\\\r]*"(?:@[a-z]+(?:-[a-z0-9]+)*|\^\^<[^<>"\\ \r]*(?<!#string)(?<!String)>)?)'
_BLANK = rb"(_:[A-Za-z0-9_]+)"
_PLAIN = re.compile(rb"%b|%b|(?:%b|%b|%b)%b" % (_IRI, _BLANK, _IRI, _BLANK, _LITERAL, _END))
_NO_STATEMENT = re.compile(rb"^[ \t\r]*(?:#.*)?\n", re.MULTILINE)

#: The places that a piece can have in a line, as bits.
_SUBJECT, _PREDICATE, _REST = _PLACES = (1, 2, 4)
#: Those of each group of `_PLAIN`.
_ALLOWED = (0, _SUBJECT | _PREDICATE, _SUBJECT, _REST, _REST, _REST)


class _Pieces(dict[bytes, int]):
    """For each piece of a line, the position of its term in `terms`, then 3 bits for its places."""

    def __init__(self) -> None:
        self.terms: list[str] = []

    def __missing__(self, piece: bytes) -> int:
        if (plain := _PLAIN.fullmatch(piece)) and (group := plain.lastindex):
            term, places = plain[group].decode(), _ALLOWED[group]
        elif b" " in piece:
            (quad,) = _parsed(b"<a:s> <a:p> " + piece)
            term, places = spell(quad.object), 0 if type(quad.object) is Triple else _REST
        else:
            (quad,) = parse(piece + b" <a:p> <a:o> .", RdfFormat.N_TRIPLES, lenient=True)
            term = spell(quad.subject)
            places = _SUBJECT | _PREDICATE * piece.startswith(b"<")
        self[piece] = code = len(self.terms) << 3 | places
        self.terms.append(term)
        return code

    def triples(self, lines: list[bytes]) -> Ids | None:
        """The positions of the terms of some lines, if they are all regular."""
        pieces = chain.from_iterable(map(bytes.split, lines, repeat(b" "), repeat(2)))
        try:
            codes = np.fromiter(map(self.__getitem__, pieces), np.int64).reshape(len(lines), 3)
        except (SyntaxError, ValueError):
            return None
        return (codes >> 3).astype(np.int32) if (codes & _PLACES).all() else None


def read(source: Source, into: Statements) -> None:
    pieces, regular, start = _Pieces(), [], len(into.terms)

    def irregular() -> Iterator[list[Quad]]:
        first = 1
        for chunk in chunks_of(source):
            lines = chunk.split(b"\n")[:-1]
            if (triples := pieces.triples(lines)) is None:
                yield quads_in(source, chunk, first, len(lines))
            else:
                regular.append(triples)
            first += len(lines)

    add_quads(into, chain.from_iterable(irregular()))
    pieces.clear()
    # A line that was skipped leaves no term behind.
    used, ids = np.zeros(len(pieces.terms), bool), np.zeros(len(pieces.terms), np.int32)
    for triples in regular:
        used[triples] = True
    ids[used] = into.intern(compress(pieces.terms, used.tolist()))
    into.triples += [ids[triples] for triples in regular]
    localize(source, into, start, {})


def _parsed(text: bytes) -> list[Quad]:
    return list(parse(text, RdfFormat.N_QUADS, lenient=True))


def quads_in(source: Source, chunk: bytes, first: int, lines: int) -> list[Quad]:
    """The statements of some whole lines, the first of which has the number `first`."""
    with suppress(SyntaxError):
        quads = _parsed(chunk)
        if len(quads) >= lines or len(quads) + len(_NO_STATEMENT.findall(chunk)) >= lines:
            return quads
    quads = []
    for number, line in enumerate(chunk.splitlines(), first):
        try:
            quads += _parsed(line)
        except SyntaxError as error:
            source.broken(cause_of(error), number)
    return quads
