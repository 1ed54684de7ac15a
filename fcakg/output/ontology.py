"""A finished OWL ontology, and the syntaxes that it is written in."""

import io
import re
from dataclasses import dataclass, replace
from typing import Any

from pyoxigraph import RdfFormat, Triple, serialize

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.errors import InputError, one_of
from fcakg.graph.iris import OWL, RDF, RDFS, XSD

FORMATS = {"xml": RdfFormat.RDF_XML, "turtle": RdfFormat.TURTLE, "nt": RdfFormat.N_TRIPLES}
FORMATS["jsonld"] = RdfFormat.JSON_LD
_SUFFIXES = {
    ".ttl": "turtle",
    ".turtle": "turtle",
    ".n3": "turtle",
    ".nt": "nt",
    ".jsonld": "jsonld",
}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, eq=False, repr=False)
class Ontology:
    """The OWL 2 form of a result.

    Attributes:
        base: The namespace of its new names.
        profile: A sentence that says whether it is in OWL 2 EL, and if not, why.
    """

    base: str
    profile: str
    _triples: tuple[Triple, ...]
    #: What owlready2 would fail on, if anything.
    _beyond_owlready: str

    def text(self, format: str = "xml") -> str:
        """The ontology in a syntax of RDF.

        Args:
            format: "xml" (RDF/XML), "turtle", "nt" or "jsonld".

        Returns:
            The text.

        >>> import fcakg
        >>> fcakg.cluster("examples/family/family.ttl", depth=0).ontology().text()[:5]
        '<?xml'
        """
        prefixes = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD, "own": self.base}
        chosen = FORMATS[one_of("format", format, FORMATS)]
        text = (serialize(self._triples, format=chosen, prefixes=prefixes) or b"").decode()
        if format != "xml":
            return text
        if NOT_IN_XML.search(text):
            raise InputError("a value has a control character that XML cannot hold; write Turtle")
        # An XML parser would read a bare carriage return as a line feed.
        return text.replace("\r", "&#13;")

    def deliver(self, path: FilePath | None = None, format: str | None = None) -> str | None:
        """Write the ontology.

        Args:
            path: The file to write.
            format: As for `text`. By default as the suffix says, or else RDF/XML.

        Returns:
            The text, if there is no path.

        >>> import fcakg
        >>> fcakg.cluster("examples/family/family.ttl", depth=0).ontology().deliver("classes.ttl")
        """
        chosen = format or _SUFFIXES.get(files.suffix(path or ""), "xml")
        return files.deliver(self.text(chosen), path)

    def to_owlready(self) -> Any:
        """The ontology in owlready2.

        Returns:
            An ontology in a world of its own.

        >>> import fcakg
        >>> fcakg.cluster("examples/family/family.ttl", depth=0).ontology().to_owlready().base_iri
        'http://example.org/fcakg#'
        """
        import owlready2

        if self._beyond_owlready:
            raise InputError(
                f"owlready2 cannot hold {self._beyond_owlready}; leave it out, or write a file "
                "with to_owl"
            )
        # It would fetch what the ontology imports.
        own = tuple(it for it in self._triples if it.predicate.value != OWL + "imports")
        source = io.BytesIO(replace(self, _triples=own).text().encode())
        return owlready2.World().get_ontology(self.base).load(fileobj=source)

    def __repr__(self) -> str:
        return f"<Ontology of {len(self._triples):,} triples. {self.profile}>"
