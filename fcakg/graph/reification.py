"""Statements about statements, folded into plain statements and their qualifiers."""

from dataclasses import replace
from functools import cache

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.graph.adjacency import Adjacency, paired
from fcakg.graph.iris import BLANK, OLD_SCHEMA, RDF, TYPE, WD, WDT, WIKIDATA
from fcakg.graph.literals import Literal
from fcakg.graph.table import TripleTable, among
from fcakg.graph.units import quantities, quantity_term

REIFIES = RDF + "reifies"
WIKIBASE = "http://wikiba.se/ontology#"
PROPERTY = WIKIDATA + "prop/"
_VALUE = PROPERTY + "statement/"
_QUALIFIER = PROPERTY + "qualifier/"
_NODES = ("entity/statement/", "reference/", "value/", "wiki/Special:EntityData/")

DEPRECATED, NORMAL, PREFERRED = range(3)
RANKS = {"deprecated": DEPRECATED, "normal": NORMAL, "preferred": PREFERRED}


def best_ranked(subjects: Ids, predicates: Ids, ranks: Ids) -> Mask:
    """Which statements count: the preferred ones of a subject and predicate, or else the normal."""
    keys = paired(subjects, predicates)
    outranked = np.isin(keys, keys[ranks == PREFERRED])
    return np.asarray((ranks == PREFERRED) | ((ranks == NORMAL) & ~outranked))


def folded(table: TripleTable) -> tuple[TripleTable, list[str]]:
    """The table without the nodes that stand for statements, and those that stay entities."""
    staying: list[str] = []
    if table.under(_VALUE, WIKIBASE).any():
        table = _truthy(_with_units(table))
    if len(table.reifiers):
        table, staying = _unreified(table)
    if len(table.qualifiers):
        # What qualifies a statement that is only quoted, or is outranked, goes with it.
        stated = table.where(table.set_of(table.qualifiers[:, 0])[table.subjects]).triples
        table = replace(table, qualifiers=table.qualifiers[among(table.qualifiers[:, :3], stated)])
    return table, staying


def _unreified(table: TripleTable) -> tuple[TripleTable, list[str]]:
    # In RDF 1.2, a node stands for the triple term that it reifies.
    nodes, terms = table.pairs(table.named(REIFIES))
    which, statements = _lookup(table, terms, table.reifiers)
    reifiers = np.concatenate([table.reifiers, np.column_stack([nodes[which], statements])])
    is_reifier = table.set_of(reifiers[:, 0])
    is_about = is_reifier[table.subjects]
    about = table.where(is_about & (table.predicates != table.find(REIFIES)))
    which, statements = _lookup(table, about.subjects, reifiers)
    rows = np.column_stack([statements, about.predicates[which], about.objects[which]])
    # One that has a name, and that the data points at, is an entity as well.
    stays = is_reifier & table.set_of(table.objects[~is_about]) & ~table.under(BLANK)
    plain = table.where(~is_about | stays[table.subjects])
    return replace(plain, qualifiers=np.concatenate([table.qualifiers, rows])), table.spelled(stays)


def _with_units(table: TripleTable) -> TripleTable:
    """The values of statements and qualifiers with the units that their value nodes have."""
    amounts, units = (
        dict(zip(*map(np.ndarray.tolist, table.pairs(table.named(WIKIBASE + name))), strict=True))
        for name in ["quantityAmount", "quantityUnit"]
    )
    links = table.under(_VALUE + "value/P", _QUALIFIER + "value/P")[table.predicates]
    bare, measured = [], []
    simple_of = cache(lambda link: table.find(table.terms[link].replace("/value/", "/")))
    for statement, link, node in table.where(links).triples.tolist():
        simple = simple_of(link)
        if simple >= 0 and node in amounts and node in units and table.literals[amounts[node]]:
            amount = Literal.from_term(table.terms[amounts[node]]).text
            bare.append((statement, simple, amounts[node]))
            measured.append(quantity_term(amount, table.terms[units[node]]))
    if not bare:
        return table
    table, moved = table.without_triples(np.array(bare)).with_terms(measured)
    rows = moved[np.array(bare)]
    rows[:, 2] = table.ids(measured)
    return table.with_triples(rows)


def _lookup(table: TripleTable, keys: Ids, rows: Ids) -> tuple[Ids, Ids]:
    """The rows that start with each key: the key's position, and the rest of the row."""
    index = Adjacency.of(rows[:, 0], np.arange(len(rows)), len(table.terms))
    which, found = index.gather(keys)
    return which, rows[found, 1:]


def _truthy(table: TripleTable) -> TripleTable:
    """Wikidata's full RDF as its best-rank statements and their qualifiers, under `wdt:`."""
    spellings = (PROPERTY + "P", _VALUE + "P", _QUALIFIER + "P")
    twins = {term: WDT + term.rpartition("/")[2] for term in table.spelled(table.under(*spellings))}
    table, _ = table.with_terms(twins.values())
    direct = np.arange(len(table.terms), dtype=np.int32)
    direct[table.ids(list(twins))] = table.ids(list(twins.values()))

    rank = np.full(len(table.terms), NORMAL)
    ranked, stated = table.pairs(table.named(WIKIBASE + "rank"))
    for name, level in RANKS.items():
        rank[ranked[stated == table.find(f"{WIKIBASE}{name.title()}Rank")]] = level
    claims = table.where(table.under(PROPERTY + "P")[table.predicates])
    best = claims.where(best_ranked(claims.subjects, claims.predicates, rank[claims.objects]))
    values = np.column_stack(table.pairs(table.under(_VALUE + "P")))
    which, value = _lookup(table, best.objects, values)
    statements = np.column_stack([best.subjects[which], direct[best.predicates[which]], value])
    reifiers = np.column_stack([best.objects[which], statements])

    qualifying = table.where(table.under(_QUALIFIER + "P")[table.predicates])
    which, qualified = _lookup(table, qualifying.subjects, reifiers)
    rows = [qualified, direct[qualifying.predicates[which]], qualifying.objects[which]]
    qualifiers = np.concatenate([table.qualifiers, np.column_stack(rows)])

    plain = table.where(~_machinery(table, claims.objects))
    # A dump states each best value twice, and an unknown one as two different blank nodes.
    known = paired(plain.subjects, plain.predicates)
    missing = ~np.isin(paired(statements[:, 0], statements[:, 1]), known)
    missing |= quantities(table)[statements[:, 2]]
    return replace(plain.with_triples(statements[missing]), qualifiers=qualifiers)


def _machinery(table: TripleTable, statements: Ids) -> Mask:
    """The triples about statements, references, values, site links and the dump itself."""
    words = (table.under(PROPERTY) & ~table.under(WDT)) | table.under(WIKIBASE)
    words &= ~table.named(WIKIBASE + "lexicalCategory", WIKIBASE + "grammaticalFeature")
    nodes = words | table.set_of(statements)
    nodes |= table.under(*(WIKIDATA + folder for folder in _NODES))
    pages, topics = table.pairs(table.named(OLD_SCHEMA + "about"))
    is_page = table.set_of(pages[table.under(WD)[topics]])
    nodes |= is_page & table.declared(OLD_SCHEMA + "Article", OLD_SCHEMA + "Dataset")
    nodes |= table.declared(*(WIKIBASE + kind for kind in ["Statement", "Reference"]))
    upkeep = table.named(OLD_SCHEMA + "version", OLD_SCHEMA + "dateModified")
    is_upkeep = upkeep[table.predicates] & table.under(WIKIDATA)[table.subjects]
    is_declaration = (table.predicates == table.find(TYPE)) & words[table.objects]
    return np.asarray(nodes[table.subjects] | words[table.predicates] | is_declaration | is_upkeep)
