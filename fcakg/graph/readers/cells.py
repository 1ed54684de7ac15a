"""What the cells of tables, and the values of other libraries' graphs, stand for."""

import math
import re
from collections.abc import Collection
from datetime import date
from decimal import Decimal
from numbers import Integral, Real

import numpy as np

from fcakg.errors import InputError
from fcakg.graph.iris import COMMENT, LABEL, OWL, RDF, RDFS, SKOS, SUBCLASS, TYPE, WD, WDT, XSD
from fcakg.graph.literals import LANGUAGE_STRING, UNORDERED, Literal, magnitude
from fcakg.graph.names import WELL_KNOWN_PREFIXES
from fcakg.graph.statements import plain_name

#: The role of edges that have no name.
EDGE = "edge"

WIKIDATA_ID = re.compile(r"[QPL][1-9]\d*(?:-[FS]\d+)?")
_PREDICATES = {
    **dict.fromkeys(["a", "type", "class", "instanceof"], TYPE),
    **dict.fromkeys(["label", "name"], LABEL),
    **dict.fromkeys(["description", "comment"], COMMENT),
    "alias": SKOS + "altLabel",
    "subclassof": SUBCLASS,
}
TEXTS = {LABEL, COMMENT, SKOS + "altLabel", SKOS + "prefLabel"}

_TRUTHS = ("true", "false")
_RDF_LITERAL = re.compile(r'"(.*)"(?:@([A-Za-z][A-Za-z0-9-]*)|\^\^(\S+))', re.DOTALL)
_NUMBERS = {
    "integer": re.compile(r"[+-]?(?:0|[1-9][0-9]*)"),
    "decimal": re.compile(r"[+-]?(?:0|[1-9][0-9]*)?\.[0-9]+"),
    "double": re.compile(r"[+-]?[0-9](?:\.[0-9]+)?[eE][+-]?[0-9]+"),
}
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d:\d\d)(:\d\d\S*)?)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")


def folded(word: str) -> str:
    """A word without its case and punctuation, as headers and keywords are compared."""
    return re.sub(r"[\W_]", "", word.casefold())


def name_term(cell: str) -> str:
    """An IRI, in angle brackets or with a well-known prefix or bare, or else a plain name."""
    if cell[:1] == "<" and cell[-1] == ">" and ":" in cell:
        return plain_name(cell[1:-1])
    prefix, colon, rest = cell.partition(":")
    if colon and prefix in WELL_KNOWN_PREFIXES:
        return WELL_KNOWN_PREFIXES[prefix] + rest
    return plain_name(cell)


def wikidata_term(term: str) -> str:
    """The IRI of a bare Wikidata identifier. Other terms stay as they are."""
    return WD + term if WIKIDATA_ID.fullmatch(term) else term


def predicate_term(cell: str, wikidata: bool = False) -> str:
    """A role's name, or the predicate that a keyword such as `type` or `label` stands for."""
    if wikidata and re.fullmatch(r"P[1-9]\d*", cell):
        return WDT + cell
    return _PREDICATES.get(folded(cell)) or name_term(cell or EDGE)


def number_term(cell: str) -> str | None:
    kinds = (kind for kind, spelling in _NUMBERS.items() if spelling.fullmatch(cell))
    return next((Literal(cell, XSD + kind).term for kind in kinds), None)


def _date_term(cell: str) -> str | None:
    if not (parts := _YEAR_FIRST.fullmatch(cell)):
        return None
    literal = Literal(f"{parts[1]}-{parts[2]:0>2}-{parts[3]:0>2}", XSD + "date")
    time = f"{parts[4]}{parts[5] or ':00'}"
    # Spreadsheets and DataFrames write a day as its midnight.
    if parts[4] and time != "00:00:00":
        literal = Literal(f"{literal.text}T{time}", XSD + "dateTime")
    return None if magnitude(literal)[0] == UNORDERED else literal.term


def text_of(value: object) -> str:
    """A value of a DataFrame or of NetworkX, as a table would spell it. Missing is empty.

    >>> text_of(3.0), text_of(float("nan")), text_of(date(2024, 2, 29))
    ('3', '', '2024-02-29')
    """
    if isinstance(value, str):
        return value.strip().encode(errors="replace").decode()
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, Real | Decimal) and not isinstance(value, Integral):
        # A column of whole numbers turns into floats as soon as one is missing.
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else value.isoformat() if isinstance(value, date) else str(value)


def value_terms(cells: Collection[str], predicate: str, numbered: bool) -> dict[str, str]:
    """The terms of all the distinct values of one predicate.

    Numbers, dates and truth values are literals, and so is every label. If the table's entities
    are `numbered`, a whole number names one of them.
    """
    if predicate in TEXTS:
        return {cell: _rdf_literal(cell) or Literal(cell).term for cell in cells}
    if predicate.startswith((RDF, RDFS, OWL)):
        return {cell: name_term(cell) for cell in cells}
    terms = {cell: name_term(cell) for cell in cells}
    suspects = [cell for cell in cells if not cell[0].isalpha() or cell.lower() in _TRUTHS]
    for cell, usual in _usual_spellings(suspects, predicate).items():
        if usual.lower() in _TRUTHS:
            terms[cell] = Literal(usual.lower(), XSD + "boolean").term
        elif not (numbered and usual.isdecimal()):
            terms[cell] = (
                _rdf_literal(cell) or number_term(usual) or _date_term(usual) or terms[cell]
            )
    return terms


def _rdf_literal(cell: str) -> str | None:
    if not (parts := _RDF_LITERAL.fullmatch(cell)):
        return None
    datatype = name_term(parts[3]) if parts[3] else LANGUAGE_STRING
    return Literal(parts[1], datatype, (parts[2] or "").lower()).term


def _usual_spellings(cells: list[str], predicate: str) -> dict[str, str]:
    """Each cell, with a decimal comma made a point and a year that comes last put first."""
    usual = {cell: cell for cell in cells}
    if commas := [cell for cell in cells if re.fullmatch(r"[+-]?\d+,\d+", cell)]:
        if all(re.fullmatch(r"[+-]?[1-9]\d?\d?,\d{3}", cell) for cell in commas):
            raise InputError(
                f"in {commas[0]!r} under {predicate!r}, the comma may mark decimals or thousands; "
                "write numbers with a decimal point and no grouping"
            )
        usual |= {cell: cell.replace(",", ".") for cell in commas}
    if dates := [parts for cell in cells if (parts := _YEAR_LAST.fullmatch(cell))]:
        day_first = any(int(parts[1]) > 12 or parts[2] == "." for parts in dates)
        if day_first == any(int(parts[3]) > 12 for parts in dates):
            raise InputError(
                f"in {dates[0][0]!r} under {predicate!r}, day and month cannot be told apart; "
                "write dates as YYYY-MM-DD"
            )
        order = r"\4-\3-\1" if day_first else r"\4-\1-\3"
        usual |= {parts[0]: parts.expand(order) for parts in dates}
    return usual
