"""A range as XSD intervals. A range spans datatypes, and an interval keeps to one."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fcakg.core.bits import Ids
from fcakg.el.structure import COMPARE, position
from fcakg.el.tree import Tree
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.index import Index
from fcakg.graph.iris import XSD
from fcakg.graph.literals import NUMBER, UNORDERED, Literal, canonical

#: What XSD, and SHACL after it, call each comparison.
FACETS = {">=": "minInclusive", ">": "minExclusive", "<=": "maxInclusive", "<": "maxExclusive"}

#: Typed literals other than plain integers and days, and with a year that Python has.
_RESPELLED = re.compile(r'"(?![1-9]\d*".*integer>|-?\d{4,}-\d\d-\d\d"|(-\d+|0000|\d{5,})-).*>')


class XsdInterval(NamedTuple):
    datatype: str
    #: Comparisons, each with the text of its limit.
    limits: list[tuple[str, str]]


def stated_literals(graph: Index, literals: Ids, role: str | None = None) -> list[str]:
    """Some literals in each spelling that the source has for them."""
    merged = {kept for kept, _, _ in graph.aliases.starting_with()}
    terms = graph.literals.take(sorted_set(literals))
    return [
        it for term in terms for it in (graph.spellings(term, role) if term in merged else [term])
    ]


def with_rdflib_spellings(terms: Iterable[str]) -> list[str]:
    """Some terms, and how rdflib respells them. pySHACL reads data so, but shapes as written.

    >>> [term[:5] for term in with_rdflib_spellings([Literal("1e0", XSD + "double").term])]
    ['"1e0"', '"1.0"']
    """
    found = dict.fromkeys(terms)
    for term in filter(_RESPELLED.fullmatch, list(found)):
        import rdflib

        literal = Literal.from_term(term)
        if position(term)[0] != UNORDERED or literal.text in ("0", "1"):
            text = str(rdflib.Literal(literal.text, datatype=literal.datatype, normalize=True))
            if canonical(respelled := literal._replace(text=text).term) == canonical(term):
                found[respelled] = None
    return list(found)


def intervals(bounds: tuple[Tree, ...], role: str, graph: Index) -> list[XsdInterval]:
    """Intervals whose union holds just those of a role's values that are within the bounds."""
    scale, literals = position(bounds[0].name)[0], graph.literals_of(role)
    terms = stated_literals(graph, literals[graph.magnitudes.scales[literals] == scale], role)
    by_datatype: dict[str, list[str]] = {}
    for term in terms:
        by_datatype.setdefault(Literal.from_term(term).datatype, []).append(term)
    if scale != NUMBER:
        return list(_of_dates(bounds, by_datatype))
    # In OWL no double is a float, and neither is a decimal. The other numbers are decimals.
    floating = by_datatype.keys() & {XSD + "double", XSD + "float"}
    spaces = sorted(floating) + [XSD + "decimal"] * (len(by_datatype) > len(floating) or not terms)
    limits = [(bound.comparison, Literal.from_term(bound.name).text) for bound in bounds]
    return [XsdInterval(space, limits) for space in spaces]


def _of_dates(bounds: tuple[Tree, ...], by_datatype: dict[str, list[str]]) -> Iterator[XsdInterval]:
    """A limit of another datatype gives way to the outermost value that is within it."""
    own = {Literal.from_term(bound.name).datatype for bound in bounds}
    for datatype in sorted(own | by_datatype.keys()):
        limits = [_limit(bound, datatype, by_datatype.get(datatype, [])) for bound in bounds]
        if all(limits):
            yield XsdInterval(datatype, list(filter(None, limits)))


def _limit(bound: Tree, datatype: str, terms: list[str]) -> tuple[str, str] | None:
    if Literal.from_term(bound.name).datatype == datatype:
        return bound.comparison, Literal.from_term(bound.name).text
    side, limit = bound.comparison[0], position(bound.name)[1]
    placed = ((position(term)[1], term) for term in terms)
    within = [pair for pair in placed if COMPARE[bound.comparison](pair[0], limit)]
    if not within:
        return None
    return side + "=", Literal.from_term((min if side == ">" else max)(within)[1]).text
