"""Which reader a file needs."""

import re
from importlib import import_module

from fcakg.errors import one_of
from fcakg.files import suffix
from fcakg.graph.readers.source import Source
from fcakg.graph.statements import Statements

#: Each format's module and function. A module is imported when a file needs it.
READERS = {
    "turtle": ("rdf", "read_turtle"),
    "trig": ("rdf", "read_turtle"),
    "ntriples": ("rdf", "read_lines"),
    "nquads": ("rdf", "read_lines"),
    "rdfxml": ("rdf", "read_xml"),
    "jsonld": ("rdf", "read_json"),
}


def read(source: Source, into: Statements) -> None:
    """Add a file's statements."""
    module, function = READERS[one_of("format", source.options.format or _guess(source), READERS)]
    getattr(import_module(f"{__package__}.{module}"), function)(source, into)
    into.notes += source.notes


def _guess(source: Source) -> str:
    if re.match(rb"\s*<(\?xml|!|[\w:]+\s)", source.head):
        return "rdfxml"
    known = {".nt": "ntriples", ".nq": "nquads", ".jsonld": "jsonld"}
    return known.get(suffix(source.path), "turtle")
