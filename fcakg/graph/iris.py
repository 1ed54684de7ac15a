"""The namespaces that mean something to the backend, and IRIs for terms that have none."""

import re
from urllib.parse import quote

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SWRL = "http://www.w3.org/2003/11/swrl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
DCTERMS = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
SCHEMA = "https://schema.org/"
OLD_SCHEMA = "http://schema.org/"
WIKIDATA = "http://www.wikidata.org/"
WD = WIKIDATA + "entity/"
WDT = WIKIDATA + "prop/direct/"
WIKIDATA_PREFIXES = {"wd": WD, "wdt": WDT}

TYPE = RDF + "type"
SUBCLASS = RDFS + "subClassOf"
SUBPROPERTY = RDFS + "subPropertyOf"
LABEL = RDFS + "label"
COMMENT = RDFS + "comment"
DEFINITION = OBO + "IAO_0000115"
INDIVIDUAL = OWL + "NamedIndividual"
#: The superrole of all roles that lead to entities only. No graph states it.
ANY_ROLE = "urn:fcakg:any%20role"

BLANK = "_:"
#: How the labels start of the blank nodes that inference adds.
WITNESS = BLANK + "w"
SHARED_WITNESS = WITNESS + "s"
_FORBIDDEN = re.compile(r'[\x00-\x20<>"{}|\\^`\x7f-\x9f]|%(?![0-9A-Fa-f]{2})')


def numbered_blanks(prefix: str, count: int, first: int = 0) -> list[str]:
    """Labels for blank nodes that sort as their numbers do.

    >>> numbered_blanks("_:b", 2, first=9)
    ['_:b09', '_:b10']
    """
    width = len(str(first + count - 1))
    return [f"{prefix}{number:0{width}}" for number in range(first, first + count)]


def as_iri(term: str) -> str:
    """A valid IRI for any term, for exports. A valid IRI stays as it is.

    >>> as_iri("http://example.org/New York"), as_iri("AC/DC"), as_iri("_:b7")
    ('http://example.org/New%20York', 'urn:fcakg:name:AC%2FDC', 'urn:fcakg:blank:b7')
    """
    from pyoxigraph import NamedNode

    if term.startswith(BLANK):
        return "urn:fcakg:blank:" + quote(term.removeprefix(BLANK), safe="")
    escaped = _FORBIDDEN.sub(lambda found: quote(found[0]), term) if "://" in term else term
    try:
        return NamedNode(escaped).value
    except ValueError:
        return "urn:fcakg:name:" + quote(term, safe="")
