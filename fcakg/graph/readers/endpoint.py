"""A SPARQL endpoint as a source: the answer to a query, or the surroundings of some entities."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pyoxigraph import NamedNode

from fcakg.core.progress import task
from fcakg.errors import InputError, LimitError, whole_number
from fcakg.graph.iris import SUBPROPERTY, WD, WDT, as_iri
from fcakg.graph.options import Options
from fcakg.graph.predicates import SUBCLASSES, TYPES
from fcakg.graph.readers import cells
from fcakg.graph.readers.protocol import Client, Row
from fcakg.graph.readers.rdf import spell
from fcakg.graph.reification import PROPERTY, WIKIBASE
from fcakg.graph.statements import Statements
from fcakg.graph.texts import DESCRIPTIONS, LABELS

MOST_PAGES = 1_000
_BATCH = 50

#: Strings and IRIs, whose content is no syntax, and comments.
_OPAQUE = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\''''
    r"|<[^<>\s]*>|#[^\n]*"
)


@dataclass(frozen=True)
class Endpoint:
    """What to fetch from a SPARQL endpoint.

    query: a CONSTRUCT, or a SELECT of subject, predicate and object.
    seeds: in place of a query, entities whose statements are followed for `depth` steps.
    timeout: the seconds to wait for each answer.
    page_size: the rows to ask for at once.
    contact: an address for the User-Agent, as Wikidata asks; by default `FCAKG_CONTACT`.
    """

    url: str
    query: str | None = None
    seeds: Iterable[str] = ()
    depth: int = 1
    timeout: float = 60
    page_size: int = 10_000
    contact: str | None = None

    def __post_init__(self) -> None:
        seeds = [self.seeds] if isinstance(self.seeds, str) else self.seeds
        object.__setattr__(self, "seeds", tuple(map(str, seeds)))
        if not re.match(r"https?://[^/\s]", self.url):
            raise InputError(f"an endpoint's address starts with http(s)://, unlike {self.url!r}")
        if (self.query is None) == (not self.seeds):
            raise InputError("an endpoint needs either a query or seed entities")
        if not 0 < self.timeout < math.inf:
            raise InputError(f"timeout must be a number of seconds above 0, not {self.timeout!r}")
        whole_number("depth", self.depth)
        whole_number("page_size", self.page_size, 1)

    def read(self, options: Options, into: Statements) -> None:
        """Add what the endpoint answers."""
        fetcher = _Fetcher(Client(self.url, self.timeout, self.contact), self.page_size, into)
        with task(f"Fetching from {fetcher.client.name}"):
            if self.query is None:
                _explore(fetcher, set(map(_iri, self.seeds)), self.depth, options)
            elif not fetcher.fetch(self.query):
                into.notes.append(f"{fetcher.client.name}: the query has no results")


@dataclass(frozen=True)
class _Fetcher:
    client: Client
    page_size: int
    into: Statements

    def fetch(self, query: str) -> list[Row]:
        """Add all the statements that a query gives, and return them."""
        found = []
        for rows in self._pages(query):
            # A blank node's label holds for one answer only.
            self.into.source += 1
            self.into.add(rows, spell)
            found += rows
        return found

    def _pages(self, query: str) -> Iterator[list[Row]]:
        syntax = _OPAQUE.sub(" ", query)
        form = re.search(r"(?<![\w:?$])(SELECT|CONSTRUCT|DESCRIBE)(?![\w:])", syntax, re.IGNORECASE)
        if form is None:
            raise InputError("the query must be a CONSTRUCT, or a SELECT of three variables")
        selects, modifiers = form[1].upper() == "SELECT", syntax.rpartition("}")[2].upper()
        variables = " ".join(dict.fromkeys(re.findall(r"[?$]\w+", syntax)))
        closed = re.search(r"(?i)\}\s*VALUES[^{}]*\{[^{}]*\}\s*\Z", syntax)
        if closed or not variables or re.search(r"(?<![?$])\b(LIMIT|OFFSET|GROUP)\b", modifiers):
            yield self.client.ask(query, selects).rows
            return
        # Pages fit together only if the order is total.
        order = variables if re.search(r"ORDER\s+BY", modifiers) else f"ORDER BY {variables}"
        offset = 0
        for _ in range(MOST_PAGES):
            page = f"{query}\n{order} LIMIT {self.page_size} OFFSET {offset}"
            answer = self.client.ask(page, selects)
            if not answer.size:
                return
            yield answer.rows
            # A server may cap its answers below the page size, so only an empty page is the end.
            offset += answer.size if selects else self.page_size
        raise LimitError(
            f"{self.client.name}: the answer has more than {MOST_PAGES:,} pages, which is the "
            "limit; narrow the query, or load a dump"
        )


def _iri(name: str) -> str:
    term = cells.wikidata_term(cells.name_term(name))
    if ":" not in term:
        raise InputError(f"the seed {name!r} is neither an IRI nor a Wikidata identifier")
    return term


def _listed(iris: Iterable[str], separator: str = " ") -> str:
    return separator.join(f"<{as_iri(iri)}>" for iri in iris)


def _named(nodes: Iterable[Any]) -> set[str]:
    return {node.value for node in nodes if isinstance(node, NamedNode)}


def _explore(fetcher: _Fetcher, seeds: set[str], depth: int, options: Options) -> None:
    """The statements within `depth` steps, the types of all they reach, and what names those."""
    tags = {re.sub(r"[^\w-]", "", tag).lower() for tag in [*options.language, "", "mul", "en"]}
    readable = f"!isLiteral(?o) || LCASE(LANG(?o)) IN ({', '.join(map(repr, sorted(tags)))})"
    chosen = [cells.predicate_term(name, True) for name in options.type_predicates]
    types = [iri for iri in chosen if "://" in iri] or list(TYPES)
    excluded = {cells.predicate_term(name, True) for name in options.exclude_roles}

    def about(subjects: set[str], only: Sequence[str] = ()) -> list[Row]:
        # Wikidata's statement nodes would multiply the size, and say nothing more.
        direct = f'(!STRSTARTS(STR(?p), "{PROPERTY}") || STRSTARTS(STR(?p), "{WDT}"))'
        wanted = f'FILTER({direct} && !STRSTARTS(STR(?p), "{WIKIBASE}"))'
        wanted = f"VALUES ?p {{ {_listed(only)} }}" if only else wanted
        ordered, rows = sorted(subjects), []
        for start in range(0, len(ordered), _BATCH):
            values = f"VALUES ?s {{ {_listed(ordered[start : start + _BATCH])} }}"
            rows += fetcher.fetch(
                f"SELECT ?s ?p ?o WHERE {{ {values} {wanted} ?s ?p ?o FILTER({readable}) }}"
            )
        return rows

    upward = {*types, *SUBCLASSES, SUBPROPERTY}
    unfollowed = upward | excluded
    rows: list[Row] = []
    expanded, frontier = set[str](), seeds
    for _ in range(depth):
        rows += (found := about(frontier))
        expanded |= frontier
        frontier = _named(o for _, p, o in found if p.value not in unfollowed) - expanded
    texts = [*LABELS[:5], *DESCRIPTIONS[:5]]
    rows += about(frontier, [*types, *texts])
    if silent := sorted(seeds - _named(s for s, _, _ in rows)):
        fetcher.into.notes.append(f"{fetcher.client.name} says nothing of {_listed(silent, ', ')}")

    described: set[str] = set()
    while words := _vocabulary(rows, upward) - described:
        described |= words
        rows = about(words, [*SUBCLASSES, SUBPROPERTY, *texts])


def _vocabulary(rows: list[Row], upward: set[str]) -> set[str]:
    """The classes and predicates of some statements, and the items that describe Wikidata's."""
    words = _named(o for _, p, o in rows if p.value in upward) | _named(p for _, p, _ in rows)
    return words | {WD + word.removeprefix(WDT) for word in words if word.startswith(WDT)}
