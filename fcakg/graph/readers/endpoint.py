"""A SPARQL endpoint as a source: the answer to a query, or the surroundings of some entities."""

import math
from collections.abc import Iterable
from contextlib import closing

from pyoxigraph import RdfFormat, parse

from fcakg.core.progress import task
from fcakg.errors import InputError, optional_number, whole_number
from fcakg.graph.options import Options
from fcakg.graph.readers.rdf import add_quads, cause_of, shallow
from fcakg.graph.readers.sparql.access import Access, public_name
from fcakg.graph.readers.streams import stream_of
from fcakg.graph.statements import Statements

_ROWS_AT_ONCE = 10_000


class Endpoint:
    """What to fetch from a SPARQL endpoint. Give it to `load`, or to any function as its graph.

    Args:
        url: The endpoint's address. It may hold `user:password@`.
        query: A CONSTRUCT, a DESCRIBE, or a SELECT of subject, predicate and object.
        seeds: In place of a query, entities whose statements are followed: IRIs or Wikidata's ids.
        depth: How many steps to follow from the seeds.
        timeout: The seconds to wait for each answer.
        page_size: The most rows to ask for at once. By default, as many as the server gives.
        contact: An address for the User-Agent, as Wikidata asks. By default, `FCAKG_CONTACT`.
        user: The name for basic authentication.
        password: Its password.
        token: A token for bearer authentication.

    >>> Endpoint("https://me:secret@example.org/sparql", seeds=["Q183"])
    <Endpoint https://example.org/sparql>
    """

    def __init__(
        self,
        url: str,
        query: str | None = None,
        seeds: Iterable[str] = (),
        depth: int = 1,
        timeout: float = 60,
        page_size: int | None = None,
        contact: str | None = None,
        *,
        user: str | None = None,
        password: str | None = None,
        token: str | None = None,
    ) -> None:
        self._access = Access(url, user, password, token)
        self.url, self.query, self.contact = public_name(self._access.url), query, contact
        self.seeds = tuple(map(str, [seeds] if isinstance(seeds, str) else seeds))
        if (query is None) == (not self.seeds):
            raise InputError("an endpoint needs either a query or seed entities")
        if not 0 < timeout < math.inf:
            raise InputError(f"`timeout` must be a number of seconds above 0, not {timeout!r}")
        self.depth, self.timeout = whole_number("depth", depth), timeout
        self.page_size = optional_number("page_size", page_size, 1)

    def __repr__(self) -> str:
        return f"<Endpoint {self.url}>"

    def _read(self, options: Options, into: Statements) -> None:
        from fcakg.graph.readers.sparql.fetching import Fetcher
        from fcakg.graph.readers.sparql.protocol import Client
        from fcakg.graph.readers.sparql.seeds import Surroundings, seed_iri

        client = Client(self._access, self.timeout, self.contact)
        fetcher = Fetcher(client, self.page_size)
        with task(f"Fetching from {self.url}"), closing(client):
            if self.query is None:
                around = Surroundings(fetcher, options)
                around.explore(set(map(seed_iri, self.seeds)), self.depth)
                rows, notes = around.rows, list(dict.fromkeys(around.notes))
            else:
                rows = fetcher.statements(self.query)
                notes = [] if rows else ["the query has no results"]
        if fetcher.uncounted:
            notes.append("there is no count to check the answer against; it is below any row limit")
        into.notes += [f"{self.url}: {note}" for note in notes]
        chunks = (
            "".join(f"{s} {p} {o} .\n" for s, p, o in rows[start : start + _ROWS_AT_ONCE]).encode()
            for start in range(0, len(rows), _ROWS_AT_ONCE)
        )
        try:
            text = stream_of(shallow(chunks, self.url))
            add_quads(into, parse(text, RdfFormat.N_TRIPLES, lenient=True))
        except SyntaxError as error:
            raise InputError(f"the answer is not RDF: {cause_of(error)}", file=self.url) from None
