"""The way in: files, stores, endpoints and other libraries' graphs."""

import os
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from io import IOBase
from typing import Any

from fcakg.errors import InputError
from fcakg.graph.export import numbered
from fcakg.graph.interpretation import data_of, interpret
from fcakg.graph.iris import SUBCLASS, TYPE
from fcakg.graph.model import Graph
from fcakg.graph.options import Options
from fcakg.graph.predicates import SUBCLASSES, TYPES, classify
from fcakg.graph.readers import formats
from fcakg.graph.readers.source import opened
from fcakg.graph.reification import folded
from fcakg.graph.statements import Statements
from fcakg.graph.store import is_store, open_store
from fcakg.graph.table import Table
from fcakg.progress import task


def load(*sources: Any, **options: Any) -> Graph:
    """Read one graph from all the sources.

    A source is a path (`-` for standard input), a list of sources, an `Endpoint`, an rdflib graph,
    a DataFrame, a NetworkX graph or a `Graph`. docs/inputs.md has the formats and their meaning.

    format: the files' format, where their content and suffix do not tell.
    language: the language of labels and descriptions, or several in order of preference.
    type_predicates: the predicates that state types, in place of `rdf:type` and `wdt:P31`.
    exclude_roles: predicates whose statements are left out.
    columns: the source, role and target columns of an edge list, or its source and target.
    skip_errors: skip broken lines, and count them in `graph.notes`.
    infer: "owl" applies an ontology's axioms, beyond its hierarchies.
    verify: False opens a store without reading it, and leaves the checks to `graph.verify()`.
    """
    chosen = Options.of(**options)
    parts = [part for source in sources for part in _parts(source)]
    if not parts:
        raise InputError("nothing to load; give at least one file")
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


def as_graph(source: Any) -> Graph:
    """A graph itself, the graph of a result, or else whatever `load` makes of the source."""
    held = getattr(source, "graph", source)
    return held if isinstance(held, Graph) else load(source)


def from_triples(rows: Iterable[tuple[str, str, str]], **options: Any) -> Graph:
    """The graph of some triples of interned terms, or of rdflib's."""
    from fcakg.graph.readers.objects import read_triples

    statements = Statements()
    read_triples(rows, statements)
    return _graph(statements, Options.of(**options))


def _parts(source: Any) -> list[Any]:
    if isinstance(source, Set):
        source = sorted(source, key=str)
    if isinstance(source, list | tuple | Iterator) and not isinstance(source, IOBase):
        return [part for inner in source for part in _parts(inner)]
    if isinstance(source, str) and "\n" in source:
        raise InputError("expected a path, not a file's content; write that to a file first")
    if isinstance(source, str) and source.startswith(("http://", "https://")):
        raise InputError(
            "files are not downloaded; save it first, or for a SPARQL endpoint use "
            "--endpoint (fcakg.Endpoint)",
            file=source,
        )
    return [source]


def _read(part: Any, options: Options, into: Statements) -> Graph | None:
    """Add a source's statements, unless it is a finished graph: that is returned."""
    if isinstance(held := getattr(part, "graph", part), Graph):
        return held
    if not isinstance(part, str | os.PathLike):
        from fcakg.graph.readers import objects

        objects.read(part, options, into)
        return None
    with opened(part, options) as source:
        if is_store(source):
            return open_store(source)
        formats.read(source, into)
    return None


def _own_types(graph: Graph, alone: bool) -> tuple[str, ...]:
    """The type predicates with which a finished graph means what it did, if not the usual ones."""
    own = graph.vocabulary.types
    displaced = [name for name in TYPES if name in graph.roles]
    if alone:
        return own[:1] if displaced or set(own).isdisjoint(TYPES) else ()
    if displaced:
        raise InputError(
            f"<{displaced[0]}> is a role in the store, and would state types in the other "
            "sources; say which predicates state types with --type-predicate (type_predicates=)"
        )
    return ()


def _reopen(graph: Graph, options: Options, into: Statements) -> None:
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


def _graph(statements: Statements, options: Options) -> Graph:
    with task("Indexing the graph"):
        table = folded(statements.table())
        if options.infer == "owl":
            table = _inferred(table, options, statements)
        graph = interpret(table, classify(table, options, statements.prefixes), statements.prefixes)
    return replace(graph, notes=(*statements.notes, *graph.notes))


def _inferred(table: Table, options: Options, statements: Statements) -> Table:
    from fcakg.graph.inference.entailment import entailed
    from fcakg.graph.inference.sharing import shared

    with task("Inferring"):
        table, _ = shared(table).with_terms([TYPE])
        predicates = classify(table, options, statements.prefixes)
        table, notes = entailed(table, predicates, data_of(table, predicates))
    statements.notes += notes
    return table
