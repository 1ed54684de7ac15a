"""A taxonomy in RDF: as a SKOS concept scheme, or as RDFS classes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.errors import InputError
from fcakg.graph.iris import LABEL, RDFS, SKOS, SUBCLASS, TYPE

#: The namespace in which `as_iri` puts plain names, so that all exports agree.
DEFAULT_BASE = "urn:fcakg:name:"

_FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".rdf": RdfFormat.RDF_XML,
    ".rdfs": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}
# XML cannot hold control characters.
_SPACES = re.compile("[\x00-\x1f_\ufffe\uffff]")
#: Many terms share few parents.
_PARENTS = 1 << 16

#: Each term with its parents.
Hierarchy = Iterable[tuple[str, Iterable[str]]]


@dataclass(frozen=True)
class Naming:
    """A term's IRI is `base` and the escaped term. Its label has spaces for underscores."""

    base: str = DEFAULT_BASE
    language: str | None = None

    def __post_init__(self) -> None:
        try:
            NamedNode(self.base)
            self.node("a term")
            self.label("a term")
        except ValueError as error:
            raise InputError(
                f"the base must be an IRI and the language a tag such as en, "
                f"not {self.base!r} and {self.language!r}: {error}"
            ) from None

    def node(self, term: str) -> NamedNode:
        closed = self.base.endswith(("/", "#", ":"))
        return NamedNode(f"{self.base}{'' if closed else '/'}{quote(term, safe='')}")

    def label(self, term: str) -> Literal:
        return Literal(_SPACES.sub(" ", term), language=self.language)


def skos(hierarchy: Hierarchy, naming: Naming) -> Iterator[Triple]:
    """Concepts with `skos:broader`, in a scheme whose IRI is the base."""
    scheme, kind, concept = NamedNode(naming.base), NamedNode(TYPE), NamedNode(SKOS + "Concept")
    label, broader, inside, top = (
        NamedNode(SKOS + name) for name in ("prefLabel", "broader", "inScheme", "topConceptOf")
    )
    yield Triple(scheme, kind, NamedNode(SKOS + "ConceptScheme"))
    parent_node = lru_cache(_PARENTS)(naming.node)
    for term, parents in hierarchy:
        node = naming.node(term)
        yield Triple(node, kind, concept)
        yield Triple(node, label, naming.label(term))
        yield Triple(node, inside, scheme)
        upward = [Triple(node, broader, parent_node(parent)) for parent in parents]
        yield from upward or [Triple(node, top, scheme)]


def rdfs(hierarchy: Hierarchy, naming: Naming) -> Iterator[Triple]:
    """Classes with `rdfs:subClassOf`."""
    kind, class_, label, above = map(NamedNode, (TYPE, RDFS + "Class", LABEL, SUBCLASS))
    parent_node = lru_cache(_PARENTS)(naming.node)
    for term, parents in hierarchy:
        node = naming.node(term)
        yield Triple(node, kind, class_)
        yield Triple(node, label, naming.label(term))
        yield from (Triple(node, above, parent_node(parent)) for parent in parents)


def write(triples: Iterable[Triple], path: FilePath) -> None:
    """Stream triples to a file, in the syntax that its suffix names."""
    if files.suffix(path) not in _FORMATS:
        raise InputError(f"the name must end in {', '.join(_FORMATS)}", file=path)
    with files.writing(path) as raw:
        serialize(triples, raw, _FORMATS[files.suffix(path)], prefixes={"rdfs": RDFS, "skos": SKOS})
