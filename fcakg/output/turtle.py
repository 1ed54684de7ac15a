"""Turtle laid out for people: nested blank nodes, lists, and only the prefixes that are used."""

import re
from collections.abc import Iterable, Mapping, Sequence

from fcakg.el.syntax.sparql import source_name
from fcakg.el.syntax.spelling import quote
from fcakg.errors import InputError
from fcakg.graph.index import Index
from fcakg.graph.iris import BLANK, as_iri
from fcakg.graph.literals import STRING, Literal, is_literal

_WIDTH = 90
_LOCAL = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)


def string(text: str) -> str:
    return quote(text, '"')


def blank(statements: Sequence[str]) -> str:
    """A blank node with these predicates and their objects."""
    return _enclosed("[", statements, " ;", "]")


def collection(items: Iterable[str]) -> str:
    return _enclosed("(", list(items), "", ")")


def described(subject: str, statements: Sequence[str]) -> str:
    body = " ;\n".join(statements).replace("\n", "\n  ")
    return f"{subject} {body} .\n"


def _enclosed(opening: str, items: Sequence[str], separator: str, closing: str) -> str:
    """On one line if that fits. Only layout breaks lines, since strings escape theirs."""
    if sum(map(len, items)) < _WIDTH and not any("\n" in item for item in items):
        return f"{opening} {f'{separator} '.join(items)} {closing}"
    body = f"{separator}\n".join(items).replace("\n", "\n  ")
    return f"{opening}\n  {body}\n{closing}"


class Turtle:
    """Writes the terms of one document, which has at least these `prefixes`."""

    def __init__(self, graph: Index, prefixes: Mapping[str, str]) -> None:
        self.graph, self._own, self._used = graph, prefixes, dict(prefixes)

    def term(self, term: str) -> str:
        if is_literal(term):
            text, datatype, language = Literal.from_term(term)
            if language:
                return f"{string(text)}@{language}"
            return string(text) + ("" if datatype == STRING else f"^^{self.term(datatype)}")
        if term.startswith(BLANK):
            raise InputError(f"SHACL cannot name the blank node {term}")
        for prefix, namespace in self._own.items():
            if term.startswith(namespace) and _LOCAL.fullmatch(term, len(namespace)):
                return f"{prefix}:{term.removeprefix(namespace)}"
        written = source_name(self.graph, term)
        if written.startswith("<"):
            return written
        prefix = written.partition(":")[0]
        namespace = self.graph.names.prefixes[prefix]
        is_free = self._used.setdefault(prefix, namespace) == namespace
        return written if is_free else f"<{as_iri(term)}>"

    def document(
        self, parts: Iterable[str], comment: str, prefix: str = "@prefix {}: <{}> ."
    ) -> str:
        body = list(parts)
        head = [f"# {line}\n" for line in comment.splitlines()]
        head += [prefix.format(*pair) + "\n" for pair in sorted(self._used.items())]
        return "\n".join(["".join(head), *body])
