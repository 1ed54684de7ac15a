"""The values of KGTK files, whose first character tells their kind."""

import re

from fcakg.graph.iris import WD, XSD
from fcakg.graph.literals import Literal
from fcakg.graph.readers.notation import (
    WIKIDATA_ID,
    name_term,
    number_term,
    unescaped,
    wikidata_term,
)
from fcakg.graph.readers.wikidata import point_term, time_term
from fcakg.graph.units import quantity_term

_SI = r"(?:m|kg|s|A|K|mol|cd|rad|sr|Hz|N|Pa|J|W|C|V|F|ohm|S|Wb|T|H|lm|lx|Bq|Gy|Sv|kat)(?:-1|2|3)?"
#: An amount, then perhaps its bounds, then perhaps its unit.
_QUANTITY = re.compile(
    rf"([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)(?:\[[^\]]*\])?(Q\d+|(?:{_SI})(?:[./](?:{_SI}))*|)"
)


def symbol_term(cell: str) -> str:
    """A cell in the place of a subject. A string there names a node, as a symbol does."""
    if WIKIDATA_ID.fullmatch(cell):
        return WD + cell
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return wikidata_term(name_term(unescaped(cell[1:-1] if quoted else cell)))


def value_term(cell: str, is_text: bool = False) -> str:
    """A cell in the place of an object. A label `is_text`, whether or not it is quoted.

    >>> Literal.from_term(value_term("'Côte d\\\\'Ivoire'@fr")).text, value_term("Q42")
    ("Côte d'Ivoire", 'http://www.wikidata.org/entity/Q42')
    """
    first = cell[0]
    if first == "Q" and not is_text:
        return symbol_term(cell)
    if first == "'" and "'@" in cell:
        text, _, language = cell[1:].rpartition("'@")
        return Literal(unescaped(text), language=language.lower()).term
    if first == '"':
        return Literal(unescaped(cell[1:].removesuffix('"'))).term
    if is_text:
        return Literal(unescaped(cell)).term
    if first == "^":
        time, _, precision = cell[1:].partition("/")
        known = time_term(time, int(precision)) if precision.isdecimal() else time_term(time)
        return known or Literal(cell[1:]).term
    if first == "@" and cell.count("/") == 1:
        return point_term(*cell[1:].split("/"))
    if first in "0123456789+-.":
        quantity = _QUANTITY.fullmatch(cell)
        if not quantity:
            return Literal(cell).term
        unit = WD + quantity[2] if quantity[2][:1] == "Q" else quantity[2]
        return quantity_term(quantity[1], unit) if unit else number_term(quantity[1])
    if cell in ("True", "False"):
        return Literal(cell.lower(), XSD + "boolean").term
    return symbol_term(cell)
