"""The SPARQL protocol: one query, one answer, and waiting when the server asks us to."""

import os
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cached_property
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from pyoxigraph import QueryResultsFormat, QuerySolutions, RdfFormat, parse, parse_query_results

from fcakg import __version__
from fcakg.errors import InputError
from fcakg.graph.readers.rdf import cause_of, shallow
from fcakg.graph.readers.streams import stream_of

ATTEMPTS = 5
LONGEST_WAIT = 300
_BUSY = (429, 502, 503, 504)
#: Answers to GET can be cached, but servers refuse long addresses.
_LONGEST_GET = 2_000

#: Subject, predicate and object, as the parser's nodes.
Row = tuple[Any, ...]


class Answer(NamedTuple):
    rows: list[Row]
    #: The number of rows that came, those with an unbound variable included.
    size: int


@dataclass(frozen=True)
class Client:
    url: str
    timeout: float
    contact: str | None

    @cached_property
    def name(self) -> str:
        """The address without its user and parameters, which may hold a key."""
        scheme, _, rest = self.url.partition("?")[0].partition("://")
        return f"{scheme}://{rest.rpartition('@')[2]}"

    def ask(self, query: str, selects: bool) -> Answer:
        """The statements of a SELECT, or else of a CONSTRUCT or DESCRIBE."""
        results, triples = "application/sparql-results+json", "application/n-triples, text/turtle"
        body = self._patiently(self._request(query, results if selects else triples))
        try:
            return self._selected(body) if selects else self._constructed(body)
        except SyntaxError as error:
            cause = f"the answer is cut short, or is not a SPARQL result: {cause_of(error)}"
            raise InputError(cause, file=self.name) from None

    def _selected(self, body: bytes) -> Answer:
        solutions = parse_query_results(body, QueryResultsFormat.JSON)
        if not isinstance(solutions, QuerySolutions) or len(solutions.variables) != 3:
            raise InputError("a SELECT must have three variables: subject, predicate and object")
        rows = [tuple(solution) for solution in solutions]
        return Answer([row for row in rows if None not in row], len(rows))

    def _constructed(self, body: bytes) -> Answer:
        quads = parse(stream_of(shallow([body], self.name)), RdfFormat.TURTLE, lenient=True)
        rows: list[Row] = [tuple(quad.triple) for quad in quads]
        return Answer(rows, len(rows))

    def _request(self, query: str, accept: str) -> Request:
        contact = self.contact or os.environ.get("FCAKG_CONTACT")
        agent = f"fcakg/{__version__}{f' ({contact})' if contact else ''} Python-urllib"
        headers, form = {"Accept": accept, "User-Agent": agent}, urlencode({"query": query})
        if len(form) > _LONGEST_GET:
            return Request(self.url, form.encode(), headers)
        return Request(self.url + ("&" if "?" in self.url else "?") + form, headers=headers)

    def _patiently(self, request: Request, attempt: int = 1) -> bytes:
        try:
            return self._body(request)
        except HTTPError as error:
            with error:
                wait = _wait(error.headers.get("Retry-After"), attempt)
                if error.code not in _BUSY or attempt == ATTEMPTS or wait > LONGEST_WAIT:
                    raise InputError(_refusal(error, wait), file=self.name) from None
        except (OSError, HTTPException, ValueError) as error:
            reason = getattr(error, "reason", error)
            if isinstance(reason, TimeoutError):
                reason = f"none came in {self.timeout:g} s; ask for less, or raise the timeout"
            raise InputError(f"no answer: {reason}", file=self.name) from None
        time.sleep(wait)
        return self._patiently(request, attempt + 1)

    def _body(self, request: Request) -> bytes:
        deadline, pieces = time.monotonic() + self.timeout, []
        with urlopen(request, timeout=self.timeout) as response:
            while piece := response.read1(1 << 16):
                pieces.append(piece)
                if time.monotonic() > deadline:
                    raise TimeoutError
            if response.length:
                raise HTTPException("the connection closed before the end")
        return b"".join(pieces)


def _wait(retry_after: str | None, attempt: int) -> float:
    """The seconds that `Retry-After` asks for, as a number or a date; or else a growing pause."""
    if retry_after and retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return max(0.0, parsedate_to_datetime(retry_after or "").timestamp() - time.time())
    except ValueError:
        return 2.0 ** (attempt - 1)


def _refusal(error: HTTPError, wait: float) -> str:
    if error.code in _BUSY:
        return f"the server is busy (HTTP {error.code}); try again in {wait:,.0f} s"
    said = " ".join(error.read(300).decode(errors="replace").split())
    return f"the server refused the query (HTTP {error.code} {error.reason}): {said}".rstrip(": ")
