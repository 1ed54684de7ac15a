"""From sources to an index: read them, join them with finished graphs, and infer."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from fcakg.core.progress import task
from fcakg.errors import InputError
from fcakg.graph.export import numbered
from fcakg.graph.index import Index
from fcakg.graph.interpretation import data_of, interpret
from fcakg.graph.iris import SUBCLASS, TYPE
from fcakg.graph.options import Options
from fcakg.graph.predicates import SUBCLASSES, TYPES, classify
from fcakg.graph.readers import formats, objects
from fcakg.graph.readers.source import opened
from fcakg.graph.reification import folded
from fcakg.graph.statements import Statements
from fcakg.graph.store import is_store, open_store
from fcakg.graph.table import TripleTable


def read_index(parts: list[Any], chosen: Options) -> Index:
    """One index from files, endpoints, other libraries' graphs and finished indexes."""
    statements, stored_notes = Statements(), list[str]()
    for part in parts:
        statements.source += 1
        finished = _read(part, chosen, statements)
        if finished is None:
            continue
        if len(parts) == 1:
            if chosen.language or chosen.infer == "owl":
                raise InputError(
                    "a store keeps one language and no axioms; give language and infer "
                    "when it is saved"
                )
            if not chosen.type_predicates and not chosen.exclude_roles:
                return finished
        if not chosen.type_predicates:
            chosen = replace(chosen, type_predicates=_own_types(finished, alone=len(parts) == 1))
        _reopen(finished, chosen, statements)
        stored_notes += finished.stored_notes
    return replace(_graph(statements, chosen), stored_notes=tuple(stored_notes))


def from_triples(rows: Iterable[tuple[str, str, str]], options: Options) -> Index:
    """The graph of some triples of interned terms, or of rdflib's."""
    statements = Statements()
    objects.read_triples(rows, statements)
    return _graph(statements, options)


def _read(part: Any, options: Options, into: Statements) -> Index | None:
    """Add a source's statements, unless it is a finished graph: that is returned."""
    if isinstance(part, Index):
        return part
    if not isinstance(part, str | os.PathLike):
        objects.read(part, options, into)
        return None
    with opened(part, options) as source:
        if is_store(source):
            return open_store(source)
        formats.read(source, into)
    return None


def _own_types(graph: Index, alone: bool) -> tuple[str, ...]:
    """The type predicates with which a finished graph means what it did, if not the usual ones."""
    own = graph.vocabulary.types
    displaced = [name for name in TYPES if name in graph.roles]
    if alone:
        return own[:1] if displaced or set(own).isdisjoint(TYPES) else ()
    if displaced:
        raise InputError(
            f"<{displaced[0]}> is a role in the store, and would state types in the other "
            "sources; say which predicates state types with `type_predicates`"
        )
    return ()


def _reopen(graph: Index, options: Options, into: Statements) -> None:
    """Turn a finished graph back into statements, to join it with others or to filter it."""
    graph.verify()
    words, first = graph.vocabulary, len(into.terms)
    types = [name for name in words.types if options.type_predicates or name in TYPES]
    subclasses = [name for name in SUBCLASSES if name in words.subclasses]
    terms, blocks = numbered(graph, types[:1] or [TYPE], subclasses[:1] or [SUBCLASS])
    ids = into.intern(terms)
    into.triples += [ids[block] for block in blocks]
    qualifiers = graph.qualifiers
    into.qualifiers.append(into.intern(qualifiers.terms)[qualifiers.rows])
    into.keep_witnesses(first)
    into.prefixes |= words.prefixes
    into.notes += graph.notes


def _graph(statements: Statements, options: Options) -> Index:
    with task("Indexing the graph"):
        table = folded(statements.table())
        if options.infer == "owl":
            table = _inferred(table, options, statements)
        graph = interpret(table, classify(table, options, statements.prefixes), statements.prefixes)
    return replace(graph, notes=(*statements.notes, *graph.notes))


def _inferred(table: TripleTable, options: Options, statements: Statements) -> TripleTable:
    from fcakg.graph.inference.entailment import entailed
    from fcakg.graph.inference.sharing import shared

    with task("Inferring"):
        table, _ = shared(table).with_terms([TYPE])
        predicates = classify(table, options, statements.prefixes)
        table, notes = entailed(table, predicates, data_of(table, predicates))
    statements.notes += notes
    return table
