"""The values of KGTK edge files, whose first character tells their kind."""

import re

from fcakg.graph.iris import WD, XSD
from fcakg.graph.literals import Literal
from fcakg.graph.readers.cells import WIKIDATA_ID, name_term, number_term, wikidata_term
from fcakg.graph.readers.wikidata import point_term, time_term

_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
#: An amount, then perhaps its bounds, then perhaps its unit.
_QUANTITY = re.compile(r"([+-]?[\d.]+(?:[eE][+-]?\d+)?)(\[[^\]]*\])?(Q\d+)?")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda at: _ESCAPED.get(at[1], at[1]), text) if "\\" in text else text


def symbol_term(cell: str) -> str:
    """A cell in the place of a subject. A string there names a node, as a symbol does."""
    if WIKIDATA_ID.fullmatch(cell):
        return WD + cell
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return wikidata_term(name_term(_unescaped(cell[1:-1] if quoted else cell)))


def value_term(cell: str) -> str:
    """A cell in the place of an object.

    >>> Literal.from_term(value_term("'Côte d\\\\'Ivoire'@fr")).text, value_term("Q42")
    ("Côte d'Ivoire", 'http://www.wikidata.org/entity/Q42')
    """
    first = cell[0]
    if first == "Q":
        return symbol_term(cell)
    if first == "'" and "'@" in cell:
        text, _, language = cell[1:].rpartition("'@")
        return Literal(_unescaped(text), language=language.lower()).term
    if first == '"':
        return Literal(_unescaped(cell[1:].removesuffix('"'))).term
    if first == "^":
        time, _, precision = cell[1:].partition("/")
        known = time_term(time, int(precision)) if precision.isdecimal() else time_term(time)
        return known or Literal(cell[1:]).term
    if first == "@" and cell.count("/") == 1:
        return point_term(*cell[1:].split("/"))
    if first in "0123456789+-.":
        quantity = _QUANTITY.fullmatch(cell)
        return (quantity and number_term(quantity[1])) or Literal(cell).term
    if cell in ("True", "False"):
        return Literal(cell.lower(), XSD + "boolean").term
    return symbol_term(cell)
