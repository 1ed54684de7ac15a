"""OBO 1.2 and 1.4, as the triples that its mapping to OWL gives.

Names, definitions and logical tags are read. The libraries for OBO refuse published files over a
cross-reference, and take `{all_only="true"}` for an existential restriction, so none is used.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

from fcakg.core.progress import track
from fcakg.graph.iris import (
    BLANK,
    COMMENT,
    DEFINITION,
    INDIVIDUAL,
    LABEL,
    OBO,
    OWL,
    RDF,
    RDFS,
    SUBCLASS,
    SUBPROPERTY,
    TYPE,
    XSD,
)
from fcakg.graph.literals import literal_term
from fcakg.graph.readers.source import Source
from fcakg.graph.statements import Statements

_KINDS = {"Term": OWL + "Class", "Typedef": OWL + "ObjectProperty", "Instance": INDIVIDUAL}
_TEXTS = {"name": LABEL, "comment": COMMENT, "def": DEFINITION}
_LINKS = {
    ("Term", "equivalent_to"): OWL + "equivalentClass",
    ("Term", "disjoint_from"): OWL + "disjointWith",
    ("Typedef", "is_a"): SUBPROPERTY,
    ("Typedef", "equivalent_to"): OWL + "equivalentProperty",
    ("Typedef", "inverse_of"): OWL + "inverseOf",
    ("Typedef", "domain"): RDFS + "domain",
    ("Typedef", "range"): RDFS + "range",
    ("Instance", "instance_of"): TYPE,
}
_FLAGS = {
    "is_obsolete": (OWL + "deprecated", literal_term("true", XSD + "boolean")),
    "is_transitive": (TYPE, OWL + "TransitiveProperty"),
    "is_symmetric": (TYPE, OWL + "SymmetricProperty"),
    "is_reflexive": (TYPE, OWL + "ReflexiveProperty"),
    "is_functional": (TYPE, OWL + "FunctionalProperty"),
    "is_inverse_functional": (TYPE, OWL + "InverseFunctionalProperty"),
}
_ANNOTATING = ("is_metadata_tag", "is_class_level")
_CHAINS = ("holds_over_chain", "equivalent_to_chain", "transitive_over")
_CARDINALITIES = {
    "cardinality": "qualifiedCardinality",
    "minCardinality": "minQualifiedCardinality",
    "maxCardinality": "maxQualifiedCardinality",
}
#: The tags that are read, each with the least and the most words of its value.
_WORDS = {
    **dict.fromkeys([*(tag for _, tag in _LINKS), *_FLAGS, *_ANNOTATING], (1, 1)),
    **dict.fromkeys(["id", "union_of", "transitive_over", "ontology", "import"], (1, 1)),
    **dict.fromkeys(["relationship", "holds_over_chain", "equivalent_to_chain"], (2, 2)),
    "intersection_of": (1, 2),
    "idspace": (2, 99),
}
_QUOTED = r'"((?:\\.|[^"\\])*)"'
_QUALIFIER = re.compile(rf"([\w:]+)\s*=\s*(?:{_QUOTED}|([^\s,}}]+))")
_END = re.compile(r"\s+(?:\{[\w:]+\s*=.*|!(?:\s.*)?)$|\s*(?<!\\)!\s.*$")
_ESCAPED = {"n": "\n", "t": "\t", "W": " "}

Triple = tuple[str, str, str]


class _Clause(NamedTuple):
    words: list[str]
    qualifiers: dict[str, str]


class _Stanza(NamedTuple):
    kind: str
    line: int
    clauses: dict[str, list[_Clause]]

    def words(self, *tags: str) -> list[str]:
        return [clause.words[0] for tag in tags for clause in self.clauses.get(tag, ())]


def read(source: Source, into: Statements) -> None:
    header, *stanzas = _stanzas(source)
    for stanza in stanzas:
        if stanza.kind in _KINDS and len(stanza.words("id")) != 1:
            source.broken(f"a [{stanza.kind}] needs one id", stanza.line)
    stanzas = [it for it in stanzas if it.kind in _KINDS and len(it.words("id")) == 1]
    mapping = _Mapping(header, stanzas)
    into.add(mapping.triples)
    into.prefixes |= mapping.prefixes


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda at: _ESCAPED.get(at[1], at[1]), text) if "\\" in text else text


def _stanzas(source: Source) -> list[_Stanza]:
    """The header and the stanzas, with the tags that are read."""
    found = [_Stanza("", 1, defaultdict(list))]
    with source.open() as raw:
        lines = re.split(r"\r\n?|\n", raw.read().decode())
    for number, line in enumerate(track(map(str.strip, lines), f"Reading {source.name}: line"), 1):
        tag, colon, value = line.partition(":")
        if line.startswith("["):
            found.append(_Stanza(line[1:].partition("]")[0], number, defaultdict(list)))
        elif not colon and line[:1] not in ("", "!"):
            source.broken("expected a tag, a colon and a value", number)
        elif tag in _TEXTS:
            quoted = re.match(_QUOTED, value.lstrip()) if tag == "def" else None
            text = quoted[1] if quoted else _END.sub("", value).strip()
            found[-1].clauses[tag].append(_Clause([_unescaped(text)], {}))
        elif tag in _WORDS or (tag == "xref" and found[-1].kind == "Typedef"):
            words = _unescaped(_END.sub("", value)).split()
            least, most = _WORDS.get(tag, (1, len(words)))
            if not least <= len(words) <= most:
                source.broken(
                    f"{tag} has too {'few' if len(words) < least else 'many'} words", number
                )
                continue
            qualifiers = _QUALIFIER.findall(value.partition("{")[2])
            found[-1].clauses[tag].append(_Clause(words, {k: a or b for k, a, b in qualifiers}))
    return found


class _Mapping:
    """The `triples` of a document, and the `prefixes` of its identifiers."""

    def __init__(self, header: _Stanza, stanzas: list[_Stanza]) -> None:
        self.triples, self._blanks = list[Triple](), (f"{BLANK}{n}" for n in count())
        self.prefixes = {"owl": OWL, "rdfs": RDFS, "xsd": XSD}
        self.prefixes |= {it.words[0]: it.words[1] for it in header.clauses.get("idspace", ())}
        name = (header.words("ontology") or ["TEMP"])[0]
        self._own, self._aliases = f"{name if '://' in name else OBO + name}#", dict[str, str]()
        ontology = name if "://" in name else f"{OBO}{name}.owl"
        self.triples.append((ontology, TYPE, OWL + "Ontology"))
        for other in header.words("import"):
            iri = other if re.search(r"[:.]", other) else f"{OBO}{other}.owl"
            self.triples.append((ontology, OWL + "imports", iri))
        roles = {it.words("id")[0]: it for it in stanzas if it.kind == "Typedef"}
        self._annotating = {role for role, it in roles.items() if "true" in it.words(*_ANNOTATING)}
        # A role such as part_of is short for the relation that it refers to.
        for role, stanza in roles.items():
            others = sorted(stanza.words("xref"), key=lambda it: not it.startswith(("BFO:", "RO:")))
            if ":" not in role and others and re.fullmatch(r"\w+:\w+", others[0]):
                self._aliases[role] = others[0]
        for stanza in stanzas:
            if stanza.words("id")[0] not in self._annotating:
                own = list(self._of_stanza(stanza))  # This adds the triples of its expressions.
                self.triples += own

    def _iri(self, name: str) -> str:
        prefix, colon, rest = self._aliases.get(name, name).partition(":")
        if not colon:
            return self._own + name
        if rest.startswith("//") or prefix == "urn":
            return name
        return self.prefixes.setdefault(prefix, f"{OBO}{prefix}_") + rest

    def _of_stanza(self, stanza: _Stanza) -> Iterator[Triple]:
        subject, kind = self._iri(stanza.words("id")[0]), stanza.kind
        yield subject, TYPE, _KINDS[kind]
        if (
            kind == "Typedef"
            and "name" not in stanza.clauses
            and stanza.words("id")[0] in self._aliases
        ):
            yield subject, LABEL, literal_term(stanza.words("id")[0])
        for tag, clauses in stanza.clauses.items():
            for clause in clauses:
                first = clause.words[0]
                if tag in _TEXTS:
                    yield subject, _TEXTS[tag], literal_term(first)
                elif tag in _FLAGS and first == "true":
                    yield subject, *_FLAGS[tag]
                elif (kind, tag) in _LINKS:
                    yield subject, _LINKS[kind, tag], self._iri(first)
                elif kind == "Typedef" and tag in _CHAINS:
                    chain = [subject] * (tag == "transitive_over") + [*map(self._iri, clause.words)]
                    yield subject, OWL + "propertyChainAxiom", self._list(chain)
                elif tag in ("is_a", "relationship") and first not in self._annotating:
                    if kind == "Term":
                        yield self._condition(subject, clause), SUBCLASS, self._expression(clause)
                    elif kind == "Instance" and tag == "relationship":
                        yield subject, self._iri(first), self._iri(clause.words[1])
        for tag, predicate in [("intersection_of", "intersectionOf"), ("union_of", "unionOf")]:
            if kind == "Term" and (
                parts := list(map(self._expression, stanza.clauses.get(tag, ())))
            ):
                yield subject, OWL + "equivalentClass", self._node({predicate: self._list(parts)})

    def _condition(self, subject: str, clause: _Clause) -> str:
        """The class of which a clause holds. Qualifiers may narrow it."""
        words = [clause.qualifiers.get(key, "") for key in ("gci_relation", "gci_filler")]
        if not all(words):
            return subject
        parts = [subject, self._expression(_Clause(words, {}))]
        return self._node({"intersectionOf": self._list(parts)})

    def _expression(self, clause: _Clause) -> str:
        *role, filler = map(self._iri, clause.words)
        if not role:
            return filler
        given = clause.qualifiers
        ways = [
            {name: literal_term(given[key], XSD + "nonNegativeInteger"), "onClass": filler}
            for key, name in _CARDINALITIES.items()
            if key in given
        ]
        ways += [{"allValuesFrom": filler}] * (given.get("all_only") == "true")
        ways += [{"someValuesFrom": filler}] * (not ways or given.get("all_some") == "true")
        parts = [self._node({"onProperty": role[0], **way}) for way in ways]
        return parts[0] if len(parts) == 1 else self._node({"intersectionOf": self._list(parts)})

    def _node(self, said: dict[str, str]) -> str:
        node = next(self._blanks)
        self.triples += [(node, OWL + name, value) for name, value in said.items()]
        return node

    def _list(self, items: list[str]) -> str:
        cells = [*(next(self._blanks) for _ in items), RDF + "nil"]
        for item, (cell, rest) in zip(items, pairwise(cells), strict=True):
            self.triples += [(cell, RDF + "first", item), (cell, RDF + "rest", rest)]
        return cells[0]
