"""What the cells of tables, and the values of other libraries' graphs, stand for."""

import math
import re
from collections.abc import Callable, Collection
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import filterfalse
from numbers import Integral, Real

import numpy as np

from fcakg import values
from fcakg.graph.iris import COMMENT, LABEL, OWL, RDF, RDFS, SKOS, SUBCLASS, TYPE, WD, WDT, XSD
from fcakg.graph.literals import LANGUAGE_STRING, UNORDERED, Literal, literal_term, magnitude
from fcakg.graph.names import WELL_KNOWN_PREFIXES, local_name
from fcakg.graph.statements import plain_name
from fcakg.tables import composed, keyword

#: The role of edges that have no name.
EDGE = "edge"
#: The term of a cell such as "n/a" among numbers. A statement of it is dropped.
MISSING = ""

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
#: Each group is named after its datatype.
_NUMBER = re.compile(
    r"[+-]?(?:(?P<integer>0|[1-9][0-9]*)|(?P<decimal>(?:0|[1-9][0-9]*)?\.[0-9]+)"
    r"|(?P<double>[0-9](?:\.[0-9]+)?[eE][+-]?[0-9]+))"
)
#: What may be a number or a date, with a month's name or without.
_FIGURES = re.compile(r"\W?\d.*|[A-Za-z]{3,9}\.? \d.*\d{4}|[+-]?inf")
_OTHER_WAY = ', or give each its datatype, as in "12"^^xsd:int'


def name_term(cell: str) -> str:
    """An IRI, in angle brackets or with a well-known prefix or bare, or else a plain name."""
    if ":" in cell:
        if cell[0] == "<" and cell[-1] == ">":
            return plain_name(cell[1:-1])
        prefix, _, rest = cell.partition(":")
        if prefix in WELL_KNOWN_PREFIXES:
            return WELL_KNOWN_PREFIXES[prefix] + rest
    return plain_name(composed(cell))


def wikidata_term(term: str) -> str:
    """The IRI of a bare Wikidata identifier. Other terms stay as they are."""
    return WD + term if WIKIDATA_ID.fullmatch(term) else term


def predicate_term(cell: str, wikidata: bool = False) -> str:
    """A role's name, or the predicate that a keyword such as `type` or `label` stands for."""
    if wikidata and re.fullmatch(r"P[1-9]\d*", cell):
        return WDT + cell
    return _PREDICATES.get(keyword(cell)) or name_term(cell or EDGE)


def number_term(cell: str) -> str | None:
    number = _NUMBER.fullmatch(cell)
    return literal_term(cell, f"{XSD}{number.lastgroup}") if number else None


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

    Labels are literals. So are numbers, dates and truth values, unless most values are names: then
    1917 is a film. If the table's entities are `numbered`, a whole number names one of them.
    """
    if predicate in TEXTS:
        return {cell: _rdf_literal(cell) or literal_term(composed(cell)) for cell in cells}
    terms = {cell: _rdf_literal(cell) or name_term(cell) for cell in cells}
    if predicate.startswith((RDF, RDFS, OWL)):
        return terms
    figures = list(filter(_FIGURES.fullmatch, cells))
    truths = [cell for cell in cells if len(cell) < 6 and cell.lower() in _TRUTHS]
    if not figures and not truths:
        return terms
    missing = dict.fromkeys(filter(values.is_missing, cells), MISSING)
    least = (len(cells) - len(missing)) / 2
    if len(figures) + len(truths) < least:
        return terms
    column = partial(values.Column.of, local_name(predicate), other_way=_OTHER_WAY)
    column(figures).check_dates()
    typed = _ordered_terms(
        list(filterfalse(str.isdecimal, figures)) if numbered else figures, column
    )
    typed |= {cell: Literal(cell.lower(), XSD + "boolean").term for cell in truths}
    return terms | typed | missing if typed and len(typed) >= least else terms


def _rdf_literal(cell: str) -> str | None:
    if cell[0] != '"' or not (parts := _RDF_LITERAL.fullmatch(cell)):
        return None
    datatype = name_term(parts[3]) if parts[3] else LANGUAGE_STRING
    return Literal(parts[1], datatype, (parts[2] or "").lower()).term


def _ordered_terms(
    cells: list[str], column: Callable[[list[str]], values.Column]
) -> dict[str, str]:
    """Those cells that are numbers or dates, in one spelling whichever the table uses."""
    # A day in ISO form needs no judging, and may lie in any year.
    days = (Literal(cell, XSD + "date") for cell in cells if "-" in cell)
    terms = {day.text: day.term for day in days if magnitude(day)[0] != UNORDERED}
    cells = [cell for cell in cells if cell not in terms]
    tidy = dict(zip(cells, column(cells).tidied().values, strict=True))
    for is_kind in (values.is_quantity, values.is_date):
        kind = column(list(filter(is_kind, tidy.values())))
        if positions := kind.magnitudes:
            labels = {
                cell: kind.label(positions[it]) for cell, it in tidy.items() if it in positions
            }
            terms |= {cell: _label_term(label) for cell, label in labels.items()}
    return terms


def _label_term(label: str) -> str:
    if label.endswith("inf"):
        return Literal(label.upper(), XSD + "double").term
    datatype = XSD + ("dateTime" if " " in label else "date")
    return number_term(label) or literal_term(label.replace(" ", "T"), datatype)
