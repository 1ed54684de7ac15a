"""Quantities. Readers give them their unit as datatype, and here each role gets one unit.

The numbers of a role's commonest unit become plain, and so do those that can be converted to it.
The others keep their unit as datatype, which puts them in no range.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from decimal import Context, Decimal

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.core.text import abridged
from fcakg.graph.adjacency import ends, paired, within
from fcakg.graph.iris import WD, XSD
from fcakg.graph.literals import NUMBER, Literal, magnitude
from fcakg.graph.names import local_name
from fcakg.graph.table import TripleTable

#: The namespace of units that are written as symbols.
SYMBOL = "urn:fcakg:unit:"
#: Wikidata's item for the unit of plain numbers.
ONE = WD + "Q199"

#: For each dimension, units as: symbol, Wikidata's item, and size in the first of them.
_DIMENSIONS = [
    "m Q11573 1, km Q828224 1000, cm Q174728 0.01, mm Q174789 0.001, in Q218593 0.0254, "
    "ft Q3710 0.3048, yd Q482798 0.9144, mi Q253276 1609.344",
    "m2 Q25343 1, km2 Q712226 1000000, ha Q35852 10000, acre Q81292 4046.8564224, "
    "mi2 Q232291 2589988.110336",
    "m3 Q25517 1, l Q11582 0.001",
    "kg Q11570 1, g Q41803 0.001, t Q191118 1000, lb Q100995 0.45359237",
    "s Q11574 1, min Q7727 60, h Q25235 3600, d Q573 86400, week Q23387 604800",
]
_UNITS = [
    (dimension, symbol, WD + item, Decimal(size))
    for dimension, units in enumerate(_DIMENSIONS)
    for symbol, item, size in map(str.split, units.split(", "))
]
_ITEMS = {symbol: item for _, symbol, item, _ in _UNITS}
_SYMBOLS = {item: symbol for symbol, item in _ITEMS.items()}
_SIZES = {item: (dimension, size) for dimension, _, item, size in _UNITS}
_ARITHMETIC = Context(prec=15, traps=[])


def quantity_term(amount: str, unit: str) -> str:
    """A number in a unit, which is a Wikidata item's IRI, a symbol, or "1" or empty for none."""
    if unit in ("", "1", ONE):
        return _number(amount)
    return Literal(amount, unit if unit.startswith(WD) else _ITEMS.get(unit, SYMBOL + unit)).term


def quantities(table: TripleTable) -> Mask:
    """The literals that have a unit."""
    typed, marks = np.flatnonzero(table.typed_literals), (f'"^^<{WD}Q', f'"^^<{SYMBOL}')
    found = [term.startswith(marks, term.rfind('"')) for term in table.terms.each(typed)]
    return table.set_of(typed[np.array(found, bool)])


def in_one_unit(
    table: TripleTable, known: Mapping[str, str]
) -> tuple[TripleTable, dict[str, str], list[str]]:
    """The table with each role's quantities made comparable, each role's unit, and notes.

    The plain numbers of the roles in `known` have the unit given there.
    """
    is_quantity, more = quantities(table), table.qualifiers
    if not is_quantity.any():
        return table, dict(known), []
    table = _without_bare_copies(table, is_quantity)
    roles = np.concatenate([table.predicates, more[:, 3]])
    values = np.concatenate([table.objects, more[:, 4]])
    rows = table.set_of(roles[is_quantity[values]])[roles] & table.typed_literals[values]
    pairs, counts = np.unique(paired(roles[rows], values[rows]), return_counts=True)
    found = [(role, Literal.from_term(value)) for role, value in _spelled(table, pairs)]

    def unit_of(role: str, value: Literal) -> str | None:
        if value.datatype.startswith((WD, SYMBOL)):
            return value.datatype
        return known.get(role, ONE) if magnitude(value)[0] == NUMBER else None

    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for (role, value), count in zip(found, counts.tolist(), strict=True):
        if unit := unit_of(role, value):
            tallies[role][unit] += count
    units = {role: known.get(role) or _commonest(tally) for role, tally in tallies.items()}
    terms = [
        _in_unit(value, unit, units[role]) if (unit := unit_of(role, value)) else value.term
        for role, value in found
    ]
    units = dict(known) | {role: unit for role, unit in units.items() if unit != ONE}
    return _respelled(table, pairs, terms), units, _notes(tallies, units)


def _spelled(table: TripleTable, pairs: Ids) -> list[tuple[str, str]]:
    roles, values = ends(pairs)
    return list(zip(table.spelled(roles), table.spelled(values), strict=True))


def _number(amount: str) -> str:
    return Literal(amount, XSD + ("double" if "e" in amount.lower() else "decimal")).term


def _without_bare_copies(table: TripleTable, is_quantity: Mask) -> TripleTable:
    """Wikidata's RDF states a quantity once more without its unit."""
    measured = table.where(is_quantity[table.objects])
    bare = [_number(Literal.from_term(term).text) for term in table.spelled(measured.objects)]
    copies = replace(measured, objects=table.ids(bare))
    return table.without_triples(copies.triples[copies.objects >= 0])


def _dimension(unit: str) -> object:
    return _SIZES[unit][0] if unit in _SIZES else unit


def _commonest(tally: Counter[str]) -> str:
    """The commonest unit of the commonest dimension."""
    dimensions: Counter[object] = Counter()
    for unit, count in tally.items():
        dimensions[_dimension(unit)] += count
    return max(sorted(tally), key=lambda unit: (dimensions[_dimension(unit)], tally[unit]))


def _in_unit(value: Literal, unit: str, wanted: str) -> str:
    if unit == wanted:
        return _number(value.text) if value.datatype == unit else value.term
    amount = _ARITHMETIC.create_decimal(value.text)
    if _dimension(unit) != _dimension(wanted) or not amount.is_finite():
        return Literal(value.text, unit).term
    amount = _ARITHMETIC.divide(_ARITHMETIC.multiply(amount, _SIZES[unit][1]), _SIZES[wanted][1])
    return _number(
        format(_ARITHMETIC.normalize(amount), "f" if abs(amount.adjusted()) < 30 else "e")
    )


def _respelled(table: TripleTable, pairs: Ids, terms: list[str]) -> TripleTable:
    """The table in which each of the `paired` roles and values has its new term."""
    table, moved = table.with_terms(terms)
    roles, values = ends(pairs)
    pairs, new = paired(moved[roles], moved[values]), table.ids(terms)

    def respelled(roles: Ids, values: Ids) -> Ids:
        keys, values = paired(roles, values), values.copy()
        rows = within(keys, pairs)
        values[rows] = new[pairs.searchsorted(keys[rows])]
        return values

    more = table.qualifiers.copy()
    more[:, 2], more[:, 4] = respelled(more[:, 1], more[:, 2]), respelled(more[:, 3], more[:, 4])
    return replace(table, objects=respelled(table.predicates, table.objects), qualifiers=more)


def _notes(tallies: Mapping[str, Counter[str]], units: Mapping[str, str]) -> list[str]:
    measured, apart = [], []
    for role, tally in tallies.items():
        unit, name = units.get(role, ONE), local_name(role)
        if unit != ONE:
            measured.append(f"{name} in {_SYMBOLS.get(unit) or local_name(unit)}")
        if count := sum(tally[other] for other in tally if _dimension(other) != _dimension(unit)):
            apart.append(f"{name} ({count:,})")
    said = {
        "quantities have one unit for each role": measured,
        "quantities in units that cannot be converted are in no range": apart,
    }
    return [f"{what}: {abridged(which, 5)}" for what, which in said.items() if which]
