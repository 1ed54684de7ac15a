"""Sources that are not files, above all the graphs that other libraries hold in memory."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any

from fcakg.errors import InputError
from fcakg.graph.iris import BLANK
from fcakg.graph.literals import STRING, Literal, is_literal
from fcakg.graph.options import Options
from fcakg.graph.readers.cells import EDGE, text_of
from fcakg.graph.readers.columns import Column, Speller, add_columns
from fcakg.graph.readers.layout import Layout, by_header, role_key
from fcakg.graph.statements import Statements, plain_name
from fcakg.tables import composed


def read(source: Any, options: Options, into: Statements) -> None:
    """Add the statements of an endpoint, an rdflib graph, a DataFrame or a NetworkX graph."""
    if _is(source, f"{__package__}.endpoint", "Endpoint"):
        source._read(options, into)
    elif _is(source, "rdflib", "Graph"):
        _read_rdflib(source, into)
    elif _is(source, "pandas", "DataFrame"):
        _read_frame(source, options, into)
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


def _read_frame(frame: Any, options: Options, into: Statements) -> None:
    if any(frame.index.names):
        frame = frame.reset_index()
    header = list(map(str, frame.columns))
    layout = by_header(header, options.columns)
    if layout is None and len(header) not in (2, 3):
        raise InputError(
            f"the DataFrame has the columns {', '.join(header)}; "
            "say which hold source, role and target with columns="
        )
    layout = layout or (Layout(0, 1, 2) if len(header) == 3 else Layout(0, target=1))
    cells = frame.astype(object).where(frame.notna(), None)
    columns: list[Column] = [list(map(text_of, column.tolist())) for _, column in cells.items()]
    add_columns(into, "the DataFrame", layout, columns)


def _read_networkx(graph: Any, into: Statements) -> None:
    names = {node: text_of(node) or repr(node) for node in graph}
    if len(set(map(composed, names.values()))) < len(names):
        raise InputError("two nodes of the NetworkX graph have the same text; relabel them")
    speller = Speller(into)
    speller.declare(list(names.values()))
    facts = [(names[node], *fact) for node, data in graph.nodes.items() for fact in _facts(data)]
    speller.add(*_columns(facts, 3))

    edges: list[tuple[str, str, str]] = []
    qualified, qualifiers = [], []
    for start, end, data in graph.edges(data=True):
        key = role_key(list(data))
        role = EDGE if key is None else text_of(data[key])
        facts_of_edge = list(_facts({name: data[name] for name in data if name != key}))
        for source, target in (
            [(start, end)] if graph.is_directed() else [(start, end), (end, start)]
        ):
            qualified += [len(edges)] * len(facts_of_edge)
            qualifiers += facts_of_edge
            edges.append((names[source], role, names[target]))
    speller.qualify(speller.link(*_columns(edges, 3))[qualified], *_columns(qualifiers, 2))


def _facts(attributes: Mapping[Any, Any]) -> Iterator[tuple[str, str]]:
    """Each attribute with each of its values."""
    for name, value in attributes.items():
        values = value if isinstance(value, list | set | frozenset) else [value]
        yield from ((str(name), text) for text in map(text_of, values) if text)


def _columns(rows: list[Any], width: int) -> list[Column]:
    return [[row[at] for row in rows] for at in range(width)]
