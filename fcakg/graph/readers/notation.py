"""How tables write the terms of RDF and of Wikidata."""

import re

from fcakg.graph.iris import COMMENT, LABEL, SKOS, SUBCLASS, TYPE, WD, WDT, XSD
from fcakg.graph.literals import STRING, literal_term
from fcakg.graph.names import WELL_KNOWN_PREFIXES
from fcakg.graph.statements import plain_name
from fcakg.tables.spelling import composed, keyword

WIKIDATA_ID = re.compile(r"[QPL][1-9]\d*(?:-[FS]\d+)?")
_PREDICATES = {
    **dict.fromkeys(["a", "type", "class", "instanceof"], TYPE),
    **dict.fromkeys(["label", "name"], LABEL),
    **dict.fromkeys(["description", "comment"], COMMENT),
    "alias": SKOS + "altLabel",
    "subclassof": SUBCLASS,
}
_LITERAL = re.compile(r'"(.*)"(?:@([A-Za-z][A-Za-z0-9-]*)|\^\^(\S+))?', re.DOTALL)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}


def name_term(cell: str) -> str:
    """An IRI, in angle brackets or with a well-known prefix or bare, or else a plain name."""
    if cell[:1] == "<" and cell[-1] == ">" and len(cell) > 2:
        return plain_name(cell[1:-1])
    if ":" in cell:
        prefix, _, rest = cell.partition(":")
        if prefix in WELL_KNOWN_PREFIXES:
            return WELL_KNOWN_PREFIXES[prefix] + rest
    return plain_name(composed(cell))


def wikidata_term(term: str) -> str:
    """The IRI of a bare Wikidata identifier. Other terms stay as they are."""
    return WD + term if WIKIDATA_ID.fullmatch(term) else term


def predicate_term(cell: str, wikidata: bool) -> str:
    """A role's name, or the predicate that a keyword such as `type` or `label` stands for."""
    if wikidata and re.fullmatch(r"P[1-9]\d*", cell):
        return WDT + cell
    return _PREDICATES.get(keyword(cell)) or name_term(cell)


def number_term(number: str) -> str:
    """The literal of a number in digits."""
    if "e" in number.lower() or "inf" in number:
        return literal_term(number.replace("inf", "INF"), XSD + "double")
    return f'"{number}"^^<{XSD}{"decimal" if "." in number else "integer"}>'


def rdf_literal(cell: str, verbatim: bool) -> str | None:
    """A literal in RDF's syntax. Bare quotes and escapes count only in a `verbatim` file."""
    parts = _LITERAL.fullmatch(cell)
    if not parts or not (verbatim or parts[2] or parts[3]):
        return None
    text = unescaped(parts[1]) if verbatim else parts[1]
    return literal_term(text, name_term(parts[3]) if parts[3] else STRING, (parts[2] or "").lower())


def unescaped(text: str) -> str:
    """Text without its backslashes."""

    def letter(escape: re.Match[str]) -> str:
        return chr(int(escape[1][1:], 16)) if escape[1][1:] else _ESCAPED.get(escape[1], escape[1])

    if "\\" not in text:
        return text
    # Two escapes may be the halves of one character.
    return _ESCAPE.sub(letter, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
