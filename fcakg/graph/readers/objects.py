"""Sources that are not files, above all the graphs that other libraries hold in memory."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any

import numpy as np

from fcakg.errors import InputError
from fcakg.graph.iris import BLANK, INDIVIDUAL, TYPE
from fcakg.graph.literals import STRING, Literal, is_literal
from fcakg.graph.options import Options
from fcakg.graph.readers.cells import EDGE, Speller
from fcakg.graph.readers.tabular import TableSet
from fcakg.graph.statements import Statements, plain_name
from fcakg.tables.headings import ROLES
from fcakg.tables.spelling import composed, keyword
from fcakg.tables.table import Column
from fcakg.tables.values import text_of


def read(source: Any, options: Options, into: Statements, tables: TableSet) -> None:
    """Add the statements of an endpoint, an rdflib graph, a DataFrame or a NetworkX graph."""
    if _is(source, f"{__package__}.endpoint", "Endpoint"):
        source._read(options, into)
    elif _is(source, "rdflib", "Graph"):
        _read_rdflib(source, into)
    elif _is(source, "pandas", "DataFrame"):
        tables.read_frame(source)
    elif _is(source, "networkx", "Graph"):
        _read_networkx(source, into)
    else:
        raise InputError(
            f"cannot read a graph from {type(source).__name__}; give a path, an Endpoint, "
            "an rdflib graph, a pandas DataFrame or a NetworkX graph"
        )


def _is(source: object, library: str, kind: str) -> bool:
    """`isinstance`, without importing a library that the caller does not use."""
    return library in sys.modules and isinstance(source, getattr(sys.modules[library], kind))


def read_triples(rows: Iterable[Any], into: Statements) -> None:
    """Add rows of interned terms, or of rdflib's."""

    def checked(row: Any) -> Any:
        if isinstance(row, str) or not isinstance(row, Sized) or len(row) != 3:
            raise InputError(f"expected a subject, a predicate and an object, not {row!r}")
        return row

    def spell(node: Any) -> str:
        if type(node) is not str and _is(node, "rdflib.term", "Node"):
            return _rdflib_term(node)
        text = str(node)
        return (
            plain_name(text) if is_literal(text) and Literal.from_term(text).term != text else text
        )

    into.add(map(checked, rows), spell)


def _rdflib_term(node: Any) -> str:
    rdflib = sys.modules["rdflib"]
    if isinstance(node, rdflib.Literal):
        return Literal(str(node), str(node.datatype or STRING), (node.language or "").lower()).term
    return BLANK + str(node) if isinstance(node, rdflib.BNode) else plain_name(str(node))


def _read_rdflib(graph: Any, into: Statements) -> None:
    import rdflib

    # A data set yields quads, from all its graphs.
    into.add((statement[:3] for statement in graph), _rdflib_term)
    own = set(graph.namespaces()) - set(rdflib.Graph().namespaces())
    into.prefixes |= {name: str(namespace) for name, namespace in own}


def _read_networkx(graph: Any, into: Statements) -> None:
    names = {node: text_of(node) or repr(node) for node in graph}
    if len(set(map(composed, names.values()))) < len(names):
        raise InputError("two nodes of the NetworkX graph have the same text; relabel them")
    speller = Speller(into)
    nodes = speller.names(Column.of("", names.values()))
    speller.add(nodes, TYPE, speller.constant(INDIVIDUAL, len(nodes)))
    for rows, column in _attributes(graph.nodes.values()):
        predicate = speller.predicate(column.name)
        speller.add(nodes[rows], predicate, speller.objects(column, predicate, True)[0])

    ids, triples, others = dict(zip(graph, nodes.tolist(), strict=True)), [], []
    for start, end, data in graph.edges(data=True):
        keys = {keyword(str(key)): key for key in data}
        key = next((keys[heading] for heading in ROLES if heading in keys), None)
        for source, target in [(start, end), (end, start)][: 2 - graph.is_directed()]:
            triples.append((ids[source], EDGE if key is None else text_of(data[key]), ids[target]))
            others.append({name: data[name] for name in data if name != key})
    if triples:
        sources, roles, targets = zip(*triples, strict=True)
        edges = np.column_stack([sources, into.intern(roles, speller.predicate), targets])
        into.triples.append(edges.astype(np.int32))
        for rows, column in _attributes(others):
            speller.qualify(into.triples[-1][rows], column)


def _attributes(things: Iterable[Mapping[Any, Any]]) -> Iterator[tuple[list[int], Column]]:
    """Each attribute as a column, with the thing that each of its cells belongs to."""
    found = defaultdict[str, list[tuple[int, str]]](list)
    for row, attributes in enumerate(things):
        for name, value in attributes.items():
            values = value if isinstance(value, list | set | frozenset) else [value]
            found[str(name)] += [(row, text_of(one)) for one in values]
    for name, cells in found.items():
        yield [row for row, _ in cells], Column.of(name, (cell for _, cell in cells))
