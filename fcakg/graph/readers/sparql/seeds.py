"""The surroundings of some entities: what a file of the same statements would say of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from json import dumps

from fcakg.errors import InputError
from fcakg.graph.iris import SUBPROPERTY, WD, WDT, as_iri
from fcakg.graph.options import Options
from fcakg.graph.predicates import SUBCLASSES, TYPES
from fcakg.graph.readers import notation
from fcakg.graph.readers.sparql.answers import Row, iri_of, iri_term, is_blank, is_iri
from fcakg.graph.readers.sparql.fetching import Fetcher
from fcakg.graph.readers.sparql.protocol import QueryError
from fcakg.graph.reification import PROPERTY, WIKIBASE
from fcakg.graph.texts import DESCRIPTIONS, LABELS

#: How many blank nodes in a row are followed.
DEEPEST_BLANK = 8
_BATCH = 200
#: A blank node can be told to be shared only by entities that one query asks about.
_BLANK_BATCH = 2_000
_TEXTS = (*LABELS, *DESCRIPTIONS)
#: Wikidata's statement nodes and "no value" classes would multiply the size, and say no more.
_DIRECT = (
    f'FILTER(!STRSTARTS(STR(?p), "{PROPERTY}") || STRSTARTS(STR(?p), "{WDT}")) '
    f'FILTER(!isIRI(?o) || !STRSTARTS(STR(?o), "{PROPERTY}novalue/"))'
)


def seed_iri(name: str) -> str:
    """The IRI that a seed stands for."""
    term = notation.wikidata_term(notation.name_term(name))
    if ":" not in term:
        raise InputError(f"the seed {name!r} is neither an IRI nor a Wikidata identifier")
    return term


@dataclass
class Surroundings:
    """Collects statements in `rows`, and what could not be fetched in `notes`."""

    fetcher: Fetcher
    options: Options
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def explore(self, seeds: set[str], depth: int) -> None:
        """The statements within `depth` steps, and the types and names of all they reach."""
        chosen = [notation.predicate_term(name, True) for name in self.options.type_predicates]
        types = [iri for iri in chosen if "://" in iri] or list(TYPES)
        excluded = {notation.predicate_term(name, True) for name in self.options.exclude_roles}
        upward = set(map(iri_term, [*types, *SUBCLASSES, SUBPROPERTY]))
        unfollowed = upward | set(map(iri_term, excluded))

        expanded, frontier = set[str](), seeds
        holders, nested = set[str](), list[Row]()
        for _ in range(depth):
            found = self._about(frontier, f"{_DIRECT} FILTER(?p NOT IN ({_listed(_TEXTS, ', ')}))")
            self.rows += [row for row in found if not is_blank(row[2])]
            if more := _named(s for s, _, o in found if is_blank(o)):
                holders |= more
                nested = self._through_blanks(holders)
            expanded |= frontier
            steps = (row for row in found + nested if not row[1].startswith(f"<{WIKIBASE}"))
            frontier = _named(o for _, p, o in steps if p not in unfollowed) - expanded
        self.rows += nested + self._about(frontier, f"{_among(types)} {_DIRECT}")

        described: set[str] = set()
        latest = self.rows
        while words := _vocabulary(latest, upward) - described:
            described |= words
            latest = self._about(words, _among([*SUBCLASSES, SUBPROPERTY]))
            self.rows += latest
        self._name(expanded | frontier | described)
        if silent := sorted(seeds - _named(s for s, _, _ in self.rows)):
            self.notes.append(f"nothing is said of {', '.join(map(iri_term, silent))}")

    def _name(self, subjects: set[str]) -> None:
        """Fetch texts in the languages that rank first, and in all only where there are none."""
        asked = [re.sub(r"[^A-Za-z].*", "", tag) for tag in self.options.language]
        tests = [f'LANGMATCHES(LANG(?o), "{tag}")' for tag in sorted({*asked, "mul", "en"} - {""})]
        readable = f"""FILTER(LANG(?o) = "" || {" || ".join(tests)})"""
        found = self._about(subjects, f"{_among(_TEXTS)} {readable}")
        self.rows += found
        for predicates in (LABELS, DESCRIPTIONS):
            named = _named(s for s, p, _ in found if iri_of(p) in predicates)
            self.rows += self._about(
                subjects - named, f"{_among(predicates)} FILTER(isLiteral(?o))"
            )

    def _about(self, subjects: set[str], condition: str) -> list[Row]:
        return [
            row
            for values in _values("?s", subjects, _BATCH)
            for row in self._ask(f"{values} ?s ?p ?o . {condition}")
        ]

    def _through_blanks(self, holders: set[str]) -> list[Row]:
        """The statements that lead to blank nodes and on from them. No query can name one."""
        rows = []
        batches = (_values(variable, holders, _BLANK_BATCH) for variable in ("?s", "?n0"))
        for subjects, roots in zip(*batches, strict=True):
            branches = [f"{{ {subjects} ?s ?p ?o FILTER(isBlank(?o)) }}"]
            path, found = roots, list[Row]()
            for n in range(DEEPEST_BLANK):
                branches.append(f"{{ {path} ?n{n} ?p{n} ?s . ?s ?p ?o FILTER(isBlank(?s)) }}")
                path += f" ?n{n} ?p{n} ?n{n + 1} . FILTER(isBlank(?n{n + 1}))"
                before, found = len(found), self._ask(" UNION ".join(branches))
                ends = {o for _, _, o in found if is_blank(o)} - {s for s, _, _ in found}
                if len(found) == before or not ends:
                    break
            else:
                self.notes.append(f"blank nodes were followed for {DEEPEST_BLANK} steps only")
            rows += found
        return rows

    def _ask(self, pattern: str) -> list[Row]:
        try:
            return self.fetcher.statements(f"SELECT ?s ?p ?o WHERE {{ {pattern} }}")
        except QueryError:
            if not (odd := re.search(r'BIND\(IRI\((".*?")\) AS', pattern)):
                raise
            self.notes.append(f"the server cannot be asked about {odd[1]}, which is no valid IRI")
            return []


def _values(variable: str, iris: set[str], size: int) -> Iterator[str]:
    """Patterns that bind a variable to the IRIs, some at a time."""
    valid = sorted(iri for iri in iris if as_iri(iri) == iri)
    for start in range(0, len(valid), size):
        yield f"VALUES {variable} {{ {_listed(valid[start : start + size])} }}"
    # Some servers hold IRIs that SPARQL cannot spell. On the others, this binds nothing.
    for iri in sorted(iris.difference(valid)):
        text = dumps(iri, ensure_ascii=False)
        yield f"{{ BIND(IRI({text}) AS {variable}) FILTER(BOUND({variable})) }}"


def _listed(iris: Iterable[str], separator: str = " ") -> str:
    return separator.join(f"<{as_iri(iri)}>" for iri in iris)


def _among(predicates: Sequence[str]) -> str:
    return f"FILTER(?p IN ({_listed(predicates, ', ')}))"


def _named(terms: Iterable[str]) -> set[str]:
    return set(map(iri_of, filter(is_iri, set(terms))))


def _vocabulary(rows: list[Row], upward: set[str]) -> set[str]:
    """The classes and predicates of some statements, and the items that describe Wikidata's."""
    words = _named(o for _, p, o in rows if p in upward) | _named(p for _, p, _ in rows)
    return words | {WD + word.removeprefix(WDT) for word in words if word.startswith(WDT)}
