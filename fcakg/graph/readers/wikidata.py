"""Wikidata's JSON: an entity, an answer of its API, or a dump with an entity on each line.

Values are spelled as in Wikidata's RDF, so that both can be loaded together.
"""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import count
from typing import Any
from urllib.parse import quote

from fcakg.core.progress import track
from fcakg.graph.iris import BLANK, COMMENT, DCTERMS, LABEL, TYPE, WD, WDT, WIKIDATA_PREFIXES, XSD
from fcakg.graph.literals import DAYS_IN_400_YEARS, Literal
from fcakg.graph.readers.source import Source
from fcakg.graph.reification import WIKIBASE
from fcakg.graph.statements import Statements, plain_name
from fcakg.graph.texts import language_rank
from fcakg.graph.units import quantity_term

_TIME = re.compile(r"([+-]?\d+)(?:-(\d\d)(?:-(\d\d)(?:T(\d\d:\d\d:\d\d))?)?)?Z?")
_YEAR, _MONTH, _DAY = 9, 10, 11
_JULIAN = WD + "Q1985786"
_COMMONS = "http://commons.wikimedia.org/wiki/Special:FilePath/"
_ONTOLEX = "http://www.w3.org/ns/lemon/ontolex#"
_LABELS = ("labels", "lemmas", "glosses", "representations")
_LEXICAL = [
    ("lexicalCategory", WIKIBASE + "lexicalCategory"),
    ("language", DCTERMS + "language"),
]
#: A dump opens with a bracket on a line of its own, and JSON Lines with a whole entity.
_LINE_BY_LINE = re.compile(rb'\s*(\[\s*\n)?\{"[^\n]*(\},?\s*(\n\{|\n\]|\n?\Z)|[^\n]{9999}\Z)')

Row = tuple[str, ...]


def time_term(time: str, precision: int = _DAY, julian: bool = False) -> str | None:
    """A Wikidata time as an `xsd:dateTime`, which has no month 0 and does have a year 0.

    As in Wikidata's RDF, what is finer than the precision is 1, and a day is within its month.

    >>> Literal.from_term(time_term("-0044-03-15T00:00:00Z", julian=True)).text
    '-0043-03-13T00:00:00Z'
    """
    if not (parts := _TIME.fullmatch(time)):
        return None
    year, month, day = (int(part or 0) for part in parts.groups()[:3])
    year += year < 0 and precision >= _YEAR
    month = min(month or 1, 12) if precision >= _MONTH else 1
    day = day or 1 if precision >= _DAY else 1
    # In the Julian calendar every fourth year is a leap year.
    day = min(day, monthrange(2000 + year % (4 if julian else 400), month)[1])
    if julian and precision >= _DAY:
        year, month, day = _gregorian(year, month, day)
    clock = parts[4] if parts[4] and precision >= _DAY else "00:00:00"
    text = f"{year:0{4 + (year < 0)}}-{month:02}-{day:02}T{clock}Z"
    return Literal(text, XSD + "dateTime").term


def _gregorian(year: int, month: int, day: int) -> tuple[int, int, int]:
    # With years that start in March, the leap day comes last. Julian 1 March 0 is ordinal -307.
    years, months = divmod(12 * year + month - 3, 12)
    ordinal = 365 * years + years // 4 + (153 * months + 2) // 5 + day - 308
    cycles, rest = divmod(ordinal - 1, DAYS_IN_400_YEARS)
    moved = date.fromordinal(rest + 1)
    return moved.year + 400 * cycles, moved.month, moved.day


def point_term(latitude: object, longitude: object) -> str:
    well_known_text = "http://www.opengis.net/ont/geosparql#wktLiteral"
    return Literal(f"Point({longitude} {latitude})", well_known_text).term


def read(source: Source, into: Statements) -> None:
    with source.open() as raw:
        whole = not is_line_by_line(source)
        documents = [(None, source.json(raw.read()))] if whole else _in(enumerate(raw, 1), source)
        _add(track(iter(documents), f"Reading {source.name}: entity"), source, into)


def is_line_by_line(source: Source) -> bool:
    """Whether each line holds an entity, as in a dump."""
    return bool(_LINE_BY_LINE.match(source.head))


def read_lines(lines: Iterable[tuple[int, bytes]], source: Source, into: Statements) -> None:
    """Some numbered lines of a dump. Unknown values get labels that no other lines give."""
    _add(_in(lines, source), source, into)


def _in(lines: Iterable[tuple[int, bytes]], source: Source) -> Iterator[tuple[int | None, Any]]:
    for number, line in lines:
        if (text := line.strip().rstrip(b",")) not in (b"", b"[", b"]"):
            yield number, source.json(text, number)


def _add(documents: Iterable[tuple[int | None, Any]], source: Source, into: Statements) -> None:
    qualifiers: list[Row] = []

    def rows_of(entity: Any) -> Iterator[Row]:
        return _rows(entity, source, (f"{BLANK}{entity['id']} {number}" for number in count()))

    def triples() -> Iterator[Row]:
        for line, document in documents:
            try:
                rows = [row for entity in _entities(document) for row in rows_of(entity)]
                "".join(map("".join, rows)).encode()  # JSON can spell halves of characters.
            except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
                source.broken(f"not a Wikidata entity ({type(error).__name__}: {error})", line)
                continue
            qualifiers.extend(row for row in rows if len(row) > 3)
            yield from (row for row in rows if len(row) == 3)

    into.add(triples())
    into.qualify(qualifiers)
    into.prefixes |= WIKIDATA_PREFIXES


def _entities(document: Any) -> list[Any]:
    if isinstance(document, list):
        return document
    entities = document["entities"].values() if "entities" in document else [document]
    return [entity for entity in entities if "missing" not in entity]


def _rows(entity: Any, source: Source, unknowns: Iterator[str]) -> Iterator[Row]:
    """An entity's label, description and best-rank statements, and the qualifiers of those."""
    subject = WD + entity["id"]
    labels = next(filter(None, map(entity.get, _LABELS)), None)
    for predicate, texts in [(LABEL, labels), (COMMENT, entity.get("descriptions"))]:
        if texts:
            tag = min(texts, key=lambda tag: (language_rank(tag, source.options.language), tag))
            yield subject, predicate, Literal(texts[tag]["value"], language=tag).term
    if "lemmas" in entity:
        yield from _lexeme_rows(entity, source, unknowns)
    for name, claims in (entity.get("claims") or entity.get("statements") or {}).items():
        ranks = [claim.get("rank", "normal") for claim in claims]
        best = "preferred" if "preferred" in ranks else "normal"
        for claim, rank in zip(claims, ranks, strict=True):
            if rank == best and (value := _value(claim["mainsnak"], unknowns)):
                yield subject, WDT + name, value
                for qualifier, snaks in (claim.get("qualifiers") or {}).items():
                    values = filter(None, (_value(snak, unknowns) for snak in snaks))
                    yield from ((subject, WDT + name, value, WDT + qualifier, v) for v in values)


def _lexeme_rows(lexeme: Any, source: Source, unknowns: Iterator[str]) -> Iterator[Row]:
    """A lexeme's category, language, senses and forms."""
    subject = WD + lexeme["id"]
    yield subject, TYPE, _ONTOLEX + "LexicalEntry"
    yield from ((subject, role, WD + lexeme[key]) for key, role in _LEXICAL if key in lexeme)
    for key, role, kind in [("senses", "sense", "LexicalSense"), ("forms", "lexicalForm", "Form")]:
        for part in lexeme.get(key) or []:
            own = WD + part["id"]
            yield from [(subject, _ONTOLEX + role, own), (own, TYPE, _ONTOLEX + kind)]
            for feature in part.get("grammaticalFeatures") or []:
                yield own, WIKIBASE + "grammaticalFeature", WD + feature
            yield from _rows(part, source, unknowns)


def _value(snak: Any, unknowns: Iterator[str]) -> str | None:
    """The term of a value: a blank node if it is unknown, and None if there is none."""
    if snak["snaktype"] in ("somevalue", "novalue"):
        return next(unknowns) if snak["snaktype"] == "somevalue" else None
    value = snak["datavalue"]["value"]
    match snak["datavalue"]["type"], snak.get("datatype"):
        case "wikibase-entityid", _:
            letter = "P" if value.get("entity-type") == "property" else "Q"
            return WD + str(value.get("id") or f"{letter}{int(value['numeric-id'])}")
        case "time", _:
            julian = value.get("calendarmodel") == _JULIAN
            return time_term(value["time"], value["precision"], julian)
        case "quantity", _:
            return quantity_term(value["amount"], value.get("unit", ""))
        case "monolingualtext", _:
            return Literal(value["text"], language=value["language"].lower()).term
        case "globecoordinate", _:
            return point_term(value["latitude"], value["longitude"])
        case _, "url":
            return plain_name(value)
        case _, "commonsMedia":
            return _COMMONS + quote(value, safe="")
    return Literal(str(value)).term
