"""Reading answers, as servers really write them. Each term is spelled as in N-Triples."""

import json
import re
from sys import intern
from typing import Any, NamedTuple

from pyoxigraph import NamedNode, RdfFormat, parse

from fcakg.graph.iris import XSD
from fcakg.graph.readers.rdf import cause_of, shallow
from fcakg.graph.readers.sparql.protocol import Client, QueryError
from fcakg.graph.readers.streams import stream_of

#: A term for each variable, or for subject, predicate and object. An unbound one is empty.
Row = tuple[str, ...]

_UNSAFE = re.compile(r'[\x00-\x20<>"{}|^`\\]')
#: Virtuoso gives these for what was stated as true and false.
_TRUTH = {'"1"': '"true"', '"0"': '"false"'}
_quoted = json.JSONEncoder(ensure_ascii=False).encode


class Bindings(NamedTuple):
    variables: list[str]
    rows: list[Row]


def iri_term(iri: str) -> str:
    r"""Any IRI, valid or not.

    >>> print(iri_term("a:New York"))
    <a:New\u0020York>
    """
    return "<" + _UNSAFE.sub(lambda odd: f"\\u{ord(odd[0]):04X}", iri) + ">"


def iri_of(term: str) -> str:
    """The inverse of `iri_term`."""
    return str(json.loads(f'"{term[1:-1]}"')) if "\\" in term else term[1:-1]


def is_iri(term: str) -> bool:
    return term[:1] == "<" and term[1] != "<"


def is_blank(term: str) -> bool:
    return term[:1] == "_"


def select(client: Client, query: str) -> Bindings:
    """The answer to a SELECT, with its variables in alphabetical order."""
    body = client.ask(query, "application/sparql-results+json")
    try:
        answer = json.loads(body, object_hook=_term, strict=False)
        names = sorted(answer["head"]["vars"])
        rows = [
            tuple([row.get(name, "") for name in names]) for row in answer["results"]["bindings"]
        ]
        "".join({term for row in rows for term in row}).encode()  # Only text, and whole characters.
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise _unreadable(client, getattr(error, "msg", "a part is missing or wrong")) from None
    return Bindings(names, rows)


def construct(client: Client, query: str) -> list[Row]:
    """The answer to a CONSTRUCT or a DESCRIBE."""
    body = client.ask(query, "application/n-triples, text/turtle")
    quads = parse(stream_of(shallow([body], client.name)), RdfFormat.TURTLE, lenient=True)
    try:
        return [tuple(map(_spelled, quad.triple)) for quad in quads]
    except SyntaxError as error:
        raise _unreadable(client, cause_of(error)) from None


def _unreadable(client: Client, cause: str) -> QueryError:
    cause = f"the answer is cut short, or is not a SPARQL result: {client.access.censored(cause)}"
    return QueryError(cause, file=client.name)


def _spelled(node: object) -> str:
    if isinstance(node, NamedNode):
        return iri_term(node.value)
    return f"<<( {node} )>>" if hasattr(node, "predicate") else str(node)


def _term(part: dict[str, Any]) -> Any:
    """A JSON object as a term, if it is one. Doing so while parsing spares most of the memory."""
    match part.get("type"):
        case "uri":
            return intern(iri_term(part["value"]))
        case "literal" | "typed-literal":
            text = _quoted(str(part["value"]))
            if language := part.get("xml:lang"):
                direction = f"--{part['its:dir']}" if "its:dir" in part else ""
                return text + "@" + re.sub(r"[^a-z0-9]+", "-", language.lower() + direction)
            if part.get("datatype") == XSD + "boolean":
                text = _TRUTH.get(text, text)
            return f"{text}^^{iri_term(part['datatype'])}" if "datatype" in part else text
        case "bnode":
            # A label may be anything, such as Virtuoso's nodeID://b10000.
            return intern("_:b" + part["value"].encode().hex())
        case "triple":
            return "<<( {subject} {predicate} {object} )>>".format_map(part["value"])
    return part
