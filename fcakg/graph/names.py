"""What IRIs are called: the label if there is one, and never one name for two things."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Literal
from urllib.parse import unquote

import numpy as np

from fcakg.bits import Ids
from fcakg.errors import InputError, UnknownNameError, unknown
from fcakg.graph.terms import Terms, Texts

Kind = Literal["entity", "role", "class"]

WELL_KNOWN_PREFIXES = {
    "dbo": "http://dbpedia.org/ontology/",
    "dbr": "http://dbpedia.org/resource/",
    "dcterms": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "https://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
#: What a terminal would obey rather than show.
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
#: What may follow a prefix. SPARQL and Turtle lack some of Python's word characters, such as ².
_SUFFIX = re.compile(r"(?!-)(?:[^\W\x80-\xbf\u2190-\u2bff]|-)+")
_MOST_SUGGESTION_CANDIDATES = 200_000


def local_name(term: str) -> str:
    """The last part of an IRI. A blank node, or a plain name from a table, stays whole.

    >>> local_name("http://example.org/people#Ann"), local_name("AC/DC")
    ('Ann', 'AC/DC')
    """
    if "://" in term:
        trimmed = term.rstrip("/#")
        return unquote(trimmed[max(trimmed.rfind("/"), trimmed.rfind("#")) + 1 :])
    if term.startswith("urn:"):
        return unquote(re.split("[:#]", term)[-1]) or term
    return term


@dataclass(frozen=True, eq=False)
class Names:
    """Shows and resolves the names of a graph's entities, roles and classes.

    `resolve(show(term, kind), kind) == term` always holds.
    """

    terms: Mapping[str, Terms] = field(default_factory=dict)
    labels: Texts = field(default_factory=lambda: Texts.of({}))
    declared_prefixes: Mapping[str, str] = field(default_factory=dict)
    #: The roles that lead to literals only.
    data_roles: frozenset[str] = frozenset()
    _shown: dict[tuple[str, str], str] = field(default_factory=dict, repr=False)
    _indexes: dict[tuple[str, str], dict[str, list[str]]] = field(default_factory=dict, repr=False)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Names, (self.terms, self.labels, self.declared_prefixes, self.data_roles)

    @cached_property
    def prefixes(self) -> dict[str, str]:
        return dict(sorted((WELL_KNOWN_PREFIXES | dict(self.declared_prefixes)).items()))

    def show(self, term: str, kind: Kind = "entity") -> str:
        """The label or else the local name; with the identifier added where that is shared."""
        term = str(term)  # An rdflib term is a str, but equals none.
        if (term, kind) not in self._shown:
            self._shown[term, kind] = self._unambiguous(term, kind)
        return self._shown[term, kind]

    def plain(self, term: str) -> str:
        """The label or else the local name, which other things may share."""
        return _plain(term, self.labels.get(term))

    def is_opaque(self, term: str) -> bool:
        """Whether a term has no label and its local name is a mere number, such as Q42."""
        numbered = not term.startswith('"') and re.fullmatch(r"\w{0,4}?\d{2,}", local_name(term))
        return bool(numbered) and self.labels.get(term) is None

    def abbreviate(self, term: str) -> str:
        """A prefixed name if a prefix fits, or else the IRI in angle brackets."""
        for prefix, namespace in self.prefixes.items():
            if term.startswith(namespace) and _SUFFIX.fullmatch(term, len(namespace)):
                return f"{prefix}:{term[len(namespace) :]}"
        return f"<{term}>"

    def expand(self, text: str) -> str:
        """The IRI that a prefixed name or `<IRI>` stands for. Other text stays as it is."""
        if text.startswith("<") and text.endswith(">"):
            return text[1:-1]
        prefix, colon, rest = text.partition(":")
        return self.prefixes[prefix] + rest if colon and prefix in self.prefixes else text

    def resolve(self, text: object, kind: Kind = "entity") -> str:
        """The term that an IRI, a prefixed name, a label or a local name stands for."""
        name = str(text)
        found = self.matches(name, kind)
        if len(found) == 1:
            return found[0]
        if found:
            choices = " or ".join(repr(self.show(term, kind)) for term in found[:6])
            raise UnknownNameError(f"the {kind} {name!r} is ambiguous; write {choices}")
        raise unknown(kind, name, islice(self._spellings(name, kind), _MOST_SUGGESTION_CANDIDATES))

    def ids(self, texts: Iterable[object] | str, kind: Kind = "entity") -> Ids:
        """The ids of the terms that these names stand for, in the same order."""
        terms = self.terms[kind]
        known = ((terms.find(name), name) for name in _listed(texts, kind))
        found = [terms.find(self.resolve(name, kind)) if at is None else at for at, name in known]
        return np.array(found, np.int64)

    def matches(self, text: str, kind: Kind) -> list[str]:
        """All that a name may stand for, by the first way of reading it that fits anything."""
        terms = self.terms.get(kind)
        if terms is None:
            return []
        for identifier in (text, self.expand(text)):
            if identifier in terms:
                return [identifier]
        if text in self._called(kind):
            return self._called(kind)[text]
        if qualified := re.fullmatch(r"(.*) \((<.*>|\S+)\)", text):
            namesakes = self._called(kind).get(qualified[1], [])
            if found := [term for term in namesakes if qualified[2] in self._identifiers(term)]:
                return found
        stripped = text.strip()
        by_local_name = self._index("local", kind, ((local_name(term), term) for term in terms))
        if stripped in by_local_name:
            return by_local_name[stripped]
        called = self._called(kind).items()
        loosely = ((_loose(name), term) for name, namesakes in called for term in namesakes)
        return sorted(self._index("loose", kind, loosely).get(_loose(stripped), []))

    def _unambiguous(self, term: str, kind: Kind) -> str:
        name = self.plain(term)
        if term not in self.terms.get(kind, ()):
            return name if self.matches(name, kind) == [] else f"<{term}>"
        spellings = [name, *(f"{name} ({identifier})" for identifier in self._identifiers(term))]
        return next((text for text in spellings if self.matches(text, kind) == [term]), f"<{term}>")

    def _identifiers(self, term: str) -> list[str]:
        local = local_name(term)
        short = [local] if local != self.plain(term) and re.fullmatch(r"\S+", local) else []
        return [*short, self.abbreviate(term)]

    def _called(self, kind: Kind) -> dict[str, list[str]]:
        return self._index("plain", kind, self._plain_names(kind))

    def _plain_names(self, kind: Kind) -> Iterator[tuple[str, str]]:
        few = 20 * len(self.terms[kind]) < len(self.labels.terms)
        labels = self.labels if few else dict(self.labels.items())
        for term in self.terms[kind]:
            yield _plain(term, labels.get(term)), term

    def _index(
        self, way: str, kind: Kind, named: Iterator[tuple[str, str]]
    ) -> dict[str, list[str]]:
        """The terms under each name. `named` is only read the first time."""
        if (way, kind) not in self._indexes:
            index = defaultdict(list)
            for name, term in named:
                index[name].append(term)
            self._indexes[way, kind] = dict(index)
        return self._indexes[way, kind]

    def _spellings(self, like: str, kind: Kind) -> Iterator[str]:
        """Known names, written the way that `like` is."""
        if kind not in self.terms:
            return iter(())
        if "://" in self.expand(like):
            terms = iter(self.terms[kind])
            return terms if "://" in like else map(self.abbreviate, terms)
        return chain(self._called(kind), map(local_name, self.terms[kind]))


def _listed(given: object, kind: Kind) -> Iterator[str]:
    """One name, several, or a table of one column, such as the answer to a query."""
    if not isinstance(given, Iterable):
        raise InputError(f"expected {kind} names, not {given!r}")
    rows = [given] if isinstance(given, str) else given
    if getattr(given, "ndim", 1) == 2:
        rows = map(tuple, np.asarray(given).tolist())
    for row in rows:
        if isinstance(row, tuple) and len(row) != 1:
            raise InputError(f"expected one column of {kind} names, not rows of {len(row)}")
        yield str(row[0] if isinstance(row, tuple) else row)


def _plain(term: str, label: str | None) -> str:
    return _one_line(label or "") or _one_line(local_name(term)) or term


def _one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else CONTROLS.sub(" ", text)).split())


def _loose(name: str) -> str:
    return name.casefold().replace("_", " ")
