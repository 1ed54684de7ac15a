"""Graphs that other libraries hold in memory."""

import sys
from typing import Any

from fcakg.errors import InputError
from fcakg.graph.iris import BLANK
from fcakg.graph.literals import STRING, Literal
from fcakg.graph.options import Options
from fcakg.graph.readers.rdf import plain_name
from fcakg.graph.statements import Statements


def read(source: Any, options: Options, into: Statements) -> None:
    """Add the statements of an rdflib graph."""
    if _is(source, "rdflib", "Graph"):
        _read_rdflib(source, into)
    else:
        raise InputError(f"cannot read a graph from {type(source).__name__}")


def _is(source: object, library: str, kind: str) -> bool:
    """`isinstance`, without importing a library that the caller does not use."""
    return library in sys.modules and isinstance(source, getattr(sys.modules[library], kind))


def _read_rdflib(graph: Any, into: Statements) -> None:
    import rdflib

    def spell(node: Any) -> str:
        if isinstance(node, rdflib.Literal):
            return Literal(
                str(node), str(node.datatype or STRING), (node.language or "").lower()
            ).term
        return BLANK + str(node) if isinstance(node, rdflib.BNode) else plain_name(str(node))

    # A data set yields quads, from all its graphs.
    into.add((statement[:3] for statement in graph), spell)
    stock = set(rdflib.Graph().namespaces())
    into.prefixes |= {
        name: str(iri) for name, iri in graph.namespaces() if (name, iri) not in stock
    }
