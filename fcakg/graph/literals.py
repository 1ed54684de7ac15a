"""Literals, and the order of those that are numbers or dates."""

from typing import NamedTuple, Self

XSD = "http://www.w3.org/2001/XMLSchema#"
STRING = XSD + "string"
LANGUAGE_STRING = "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString"

#: Scales. Only literals on one scale compare.
UNORDERED, NUMBER, DATE = range(3)


class Literal(NamedTuple):
    """An RDF literal. Two are the same value when text, datatype and language agree."""

    text: str
    datatype: str = STRING
    language: str = ""

    @property
    def term(self) -> str:
        """The form in which a graph interns it. Only a literal starts with a quote.

        >>> Literal("chat", LANGUAGE_STRING, "fr").term
        '"chat"@fr'
        """
        if self.language:
            return f'"{self.text}"@{self.language}'
        return f'"{self.text}"' if self.datatype == STRING else f'"{self.text}"^^<{self.datatype}>'

    @classmethod
    def from_term(cls, term: str) -> Self:
        text, _, tail = term[1:].rpartition('"')
        if tail.startswith("@"):
            return cls(text, LANGUAGE_STRING, tail[1:])
        return cls(text, tail[3:-1] or STRING)


def is_literal(term: str) -> bool:
    """Whether an interned term is a literal, not an IRI or a blank node."""
    return term.startswith('"')
