"""The whole answer to a query, or an error.

Servers cap answers and cut them short, not always with a sign. So the solutions are counted first,
and fetched in sorted pages if one answer does not bring that many. Triples cannot be counted, so a
CONSTRUCT is sent as a SELECT and its template is filled in here.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

from fcakg.core.progress import task
from fcakg.errors import InputError, LimitError
from fcakg.graph.readers.sparql.answers import Bindings, Row, construct, is_blank, is_iri, select
from fcakg.graph.readers.sparql.protocol import Client, PartialAnswerError, QueryError
from fcakg.graph.readers.sparql.query import Query, parse_query, variables_of

MOST_ROWS = 10_000_000
PAGE_SIZE = 10_000
#: No server caps its answers below this.
_LEAST_CAP = 10
_SLOT = "urn:fcakg:variable:"
_BLANKS = re.compile(r'"(?:\\.|[^"\\])*"|<[^<> ]*>|(_:\S+)')


@dataclass
class Fetcher:
    """Fetches statements. Those of different queries share no blank node."""

    client: Client
    page_size: int | None
    #: Whether an answer had to be taken without a count.
    uncounted: bool = False
    _queries: int = field(default=0, init=False)

    def statements(self, text: str) -> list[Row]:
        """All the statements of a CONSTRUCT, a DESCRIBE, or a SELECT of three variables."""
        query = parse_query(text)
        total = self._count(query) if query.solutions else None
        self.uncounted |= total is None
        try:
            if not query.solutions:
                rows = self._as_written(query)
            elif query.form == "SELECT":
                rows = _selected(query, self._solutions(query, total))
            else:
                rows = list(_filled(self._template(query), self._solutions(query, total)))
        except QueryError as error:
            if total is not None or not query.solutions or isinstance(error, PartialAnswerError):
                raise
            # The server may lack subqueries. And a fault is best named in the user's own text.
            rows = self._as_written(query)
        self._queries += 1
        scope = f"_:q{self._queries}x"

        def scoped(part: re.Match[str]) -> str:
            return scope + part[1][2:] if part[1] else part[0]

        return [
            tuple([_BLANKS.sub(scoped, term) if "_:" in term else term for term in row])
            for row in rows
        ]

    def _count(self, query: Query) -> int | None:
        try:
            answer = select(self.client, query.select("(COUNT(*) AS ?fcakg_rows)", query.solutions))
        except PartialAnswerError:
            raise
        except QueryError:
            return None
        number = re.fullmatch(r'"(\d{1,30})"\S*', " ".join(chain.from_iterable(answer.rows)))
        return _within_limit(int(number[1]), self.client) if number else None

    def _solutions(self, query: Query, total: int | None) -> Bindings:
        """One unsorted answer is the least work for a server, so that is tried first."""
        size = self.page_size or PAGE_SIZE
        limit = f"LIMIT {size}" if self.page_size else ""
        try:
            first = select(self.client, query.select("*", query.solutions, limit))
        except QueryError:
            if limit or total is None or total <= size:
                raise
            first = select(self.client, query.select("*", query.solutions, f"LIMIT {size}"))
        given = len(first.rows)
        if total is None and given != self.page_size and not self._at_cap(given, "SELECT"):
            return first
        # The data may have changed since it was counted.
        if total is not None and (
            given == total or given == (total := self._count(query) or total)
        ):
            return first
        pages = _Pages(self.client, query, first.variables, min(size, given or size))
        return Bindings(first.variables, pages.all(total))

    def _template(self, query: Query) -> list[Row]:
        """The template's triples, with an IRI for each variable. The server knows its prefixes."""
        slots = " ".join(f"BIND(<{_SLOT}{v}> AS ?{v})" for v in variables_of(query.template))
        text = f"{query.prologue}CONSTRUCT {query.template} WHERE {{ {slots} }}"
        return construct(self.client, text)

    def _as_written(self, query: Query) -> list[Row]:
        if query.form == "SELECT":
            answer = select(self.client, query.text)
            given, rows = len(answer.rows), _selected(query, answer)
        else:
            given = len(rows := construct(self.client, query.text))
        if self._at_cap(given, query.form):
            raise InputError(
                f"the server stops at {given:,} rows, and this query cannot be paged; ask for less",
                file=self.client.name,
            )
        return rows

    def _at_cap(self, rows: int, form: str) -> bool:
        """Whether the server stops at so many rows: it is asked for one more, of made-up ones."""
        if _within_limit(rows, self.client) < _LEAST_CAP:
            return False
        names = " ".join(f"<urn:x:{number}>" for number in range(int(rows ** (1 / 3)) + 2))
        pattern = " ".join(f"VALUES ?{name} {{ {names} }}" for name in "spo")
        rest = f"WHERE {{ {pattern} }} LIMIT {rows + 1}"
        with suppress(QueryError):
            if form == "SELECT":
                return len(select(self.client, f"SELECT ?s ?p ?o {rest}").rows) <= rows
            return len(construct(self.client, f"CONSTRUCT {{ ?s ?p ?o }} {rest}")) <= rows
        # A server that cannot even tell is taken to stop at round numbers.
        return rows % 100 == 0


@dataclass(frozen=True)
class _Pages:
    """Slices of the sorted solutions."""

    client: Client
    query: Query
    variables: list[str]
    size: int

    def all(self, total: int | None) -> list[Row]:
        """Every solution once."""
        plain = [f"?{name}" for name in self.variables]
        # Values that compare as equal, such as 1 and 1.0, may change places between two pages.
        exact = [f"{key}({name})" for name in plain for key in ("STR", "LANG", "DATATYPE")]
        for order in (" ".join(plain), " ".join(exact + plain)):
            rows = self._sorted(order, total)
            if (found := len(set(rows))) == len(rows) == (len(rows) if total is None else total):
                return rows
        raise InputError(
            f"the server gave {found:,} different rows of {total or len(rows):,}; it may be out "
            "of time, or its data is changing; ask for less, or try again",
            file=self.client.name,
        )

    def _sorted(self, order: str, total: int | None) -> list[Row]:
        rows: list[Row] = []
        with_blanks = 0
        with task(f"Fetching from {self.client.name}: row", total) as progress:
            while len(rows) != total and (page := self._slice(order, len(rows), self.size)):
                # A page that was cut short, or that repeats the last, spoils all that follow.
                spoiled = total and len(page) != min(self.size, total - len(rows))
                spoiled = spoiled or (page == rows[-len(page) :] and not _has_blank(page[0]))
                rows += page
                if spoiled:
                    return rows
                with_blanks += any(map(_has_blank, page))
                progress.done = _within_limit(len(rows), self.client)
        return self._joined(order, rows) if with_blanks > 1 else rows

    def _slice(self, order: str, offset: int, size: int) -> list[Row]:
        # Virtuoso sorts at most 10,000 rows for a query that is sliced too, but any for a subquery.
        inner = f"{{ SELECT * WHERE {{ {self.query.solutions} }} ORDER BY {order} }}"
        text = self.query.select("*", inner, f"LIMIT {size} OFFSET {offset}")
        return select(self.client, text).rows

    def _joined(self, order: str, rows: list[Row]) -> list[Row]:
        """The rows, with each blank node under one label. Some servers label each answer anew."""
        places = [at for at, row in enumerate(rows) if _has_blank(row)]
        # Asked for alone, two such rows would both get the first label, or else a random one.
        by_label = {next(filter(is_blank, rows[at]), ""): at for at in places}
        samples = [min(by_label.values()), max(by_label.values())]
        if len(by_label) > 1 and all(self._slice(order, at, 1) == [rows[at]] for at in samples):
            return rows
        any_blank = " || ".join(f"isBlank(?{name})" for name in self.variables)
        text = self.query.select("*", f"{self.query.solutions} FILTER({any_blank})")
        together = select(self.client, text).rows
        if len(together) != len(places):
            raise InputError(
                f"{len(places):,} rows have blank nodes, which the server labels anew in each "
                f"answer, and it gives only {len(together):,} at once; narrow the query",
                file=self.client.name,
            )
        return [row for row in rows if not _has_blank(row)] + together


def _within_limit(rows: int, client: Client) -> int:
    if rows > MOST_ROWS:
        raise LimitError(
            f"{client.name}: the answer has more than {MOST_ROWS:,} rows, which is the limit; "
            "narrow the query, or load a dump"
        )
    return rows


def _has_blank(row: Row) -> bool:
    return any(map(is_blank, row))


def _is_statement(row: Row) -> bool:
    return all(row) and row[0][0] != '"' and is_iri(row[1])


def _selected(query: Query, solutions: Bindings) -> list[Row]:
    """The statements of a SELECT, but for the rows with an unbound variable."""
    s, p, o = query.columns(solutions.variables)
    rows: list[Row] = [(row[s], row[p], row[o]) for row in solutions.rows if all(row)]
    if wrong := next((row for row in rows if not _is_statement(row)), None):
        names = ", ".join(f"?{solutions.variables[at]}" for at in (s, p, o))
        raise InputError(f"{names} are not subject, predicate and object in {' '.join(wrong):.300}")
    return rows


def _filled(template: list[Row], solutions: Bindings) -> Iterator[Row]:
    """The statements of a CONSTRUCT: those of its template that each solution makes valid."""
    terms = set(chain.from_iterable(template))
    fixed = {term: "" if term.startswith(f"<{_SLOT}") else term for term in terms}
    slots = [f"<{_SLOT}{name}>" for name in solutions.variables]
    blanks = sorted(filter(is_blank, terms))
    for number, row in enumerate(solutions.rows):
        values = fixed | dict(zip(slots, row, strict=True))
        for place, blank in enumerate(blanks):
            values[blank] = f"_:t{number}x{place}"
        yield from filter(
            _is_statement, [(values[s], values[p], values[o]) for s, p, o in template]
        )
