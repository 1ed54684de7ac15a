"""Trees as an OWL 2 ontology, by the W3C's mapping to RDF graphs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from urllib.parse import quote
from zlib import crc32

from pyoxigraph import BlankNode, NamedNode, Triple
from pyoxigraph import Literal as RdfLiteral

from fcakg.el import build
from fcakg.el.syntax.notation import check_printable, is_interval
from fcakg.el.tree import BOTTOM, TOP, Op, Role, Tree
from fcakg.errors import InputError
from fcakg.graph.index import Index
from fcakg.graph.iris import (
    ANY_ROLE,
    COMMENT,
    INDIVIDUAL,
    LABEL,
    OWL,
    RDF,
    RDFS,
    SUBCLASS,
    SUBPROPERTY,
    TYPE,
    XSD,
    as_iri,
)
from fcakg.graph.literals import Literal, is_ill_typed, is_literal
from fcakg.graph.names import local_name
from fcakg.output.intervals import FACETS, XsdInterval, intervals
from fcakg.output.ontology import NOT_IN_XML, Ontology

Node = NamedNode | BlankNode | RdfLiteral
Annotations = Mapping[str, str | int | float]

DEFAULT_BASE = "http://example.org/fcakg#"

#: OWL 2 Profiles, section 2.2.1.
_EL_DATATYPES = {RDF + "langString", RDF + "XMLLiteral", OWL + "real", OWL + "rational"} | {
    XSD + name
    for name in [
        *("decimal", "integer", "nonNegativeInteger", "string", "normalizedString", "token"),
        *("Name", "NCName", "NMTOKEN", "hexBinary", "base64Binary", "anyURI"),
        *("dateTime", "dateTimeStamp"),
    ]
}
_BEYOND_EL = {
    Op.RANGE: "ranges",
    Op.OR: "unions",
    Op.NOT: "negation",
    Op.ONLY: "'only'",
    Op.AT_LEAST: "counts",
    Op.AT_MOST: "counts",
}
#: OWL 2 Structural Specification, section 2.4: no class, role or individual is named in these.
_RESERVED = (RDF, RDFS, XSD, OWL)


def checked_base(base: str) -> str:
    """A namespace for new names, ready to have one appended."""
    closed = base if base.endswith(("#", "/", ":")) or "#" in base else base + "#"
    if as_iri(closed + "name") != closed + "name":
        raise InputError(f"the base must be an IRI such as {DEFAULT_BASE}, not {base!r}")
    return closed


class OwlWriter:
    """Axioms about a graph's classes and roles, with their declarations and labels.

    >>> from fcakg.el.tree import Role
    >>> from fcakg.graph.sources import Graph, index_of
    >>> writer = OwlWriter(index_of(Graph.from_triples([("ann", "child", "bob")])))
    >>> parent = writer.define("Parent", build.some(Role("child")), label="parent")
    >>> writer.ontology().profile
    'The ontology is in the OWL 2 EL profile.'
    """

    def __init__(self, graph: Index, comment: str = "", base: str = DEFAULT_BASE) -> None:
        self.graph, self.comment, self.base = graph, comment, checked_base(base)
        #: What the axioms use that OWL 2 EL lacks.
        self.beyond_el: set[str] = set()
        self._triples: list[Triple] = []
        self._declared: dict[tuple[str, str], NamedNode] = {}
        self._ill_typed: set[str] = set()
        self._blanks = count()

    def define(
        self, name: str, tree: Tree, label: str = "", annotations: Annotations | None = None
    ) -> Tree:
        """Add a class under the base, equivalent to the tree. Gives it as a tree for later axioms.

        An annotation's key is `comment`, or a name under the base.
        """
        check_printable(tree)
        own = self._declare(self.base + name, OWL + "Class")
        self._add(own, OWL + "equivalentClass", self._class(tree))
        self._annotate(own, {"label": label} if label else {}, annotations or {})
        return build.named(own.value)

    def equate(self, named: Tree, tree: Tree, annotations: Annotations | None = None) -> None:
        """Add the axiom `named ≡ tree`, for a class that the graph has."""
        self.include(named, tree, annotations, OWL + "equivalentClass")

    def include(
        self, sub: Tree, sup: Tree, annotations: Annotations | None = None, link: str = SUBCLASS
    ) -> None:
        """Add the axiom `sub ⊑ sup`."""
        check_printable(sub)
        check_printable(sup)
        self._state(self._class(sub), link, self._class(sup), annotations)

    def relate(
        self,
        subject: Role | Tree,
        link: str,
        target: Role | Tree | list[Role] | str,
        annotations: Annotations,
    ) -> None:
        """Add an axiom about roles. A string is a term of OWL itself."""

        def node(part: Role | Tree | list[Role] | str) -> Node:
            if isinstance(part, list):
                return self._list([*map(node, part)])
            if isinstance(part, Role):
                is_data = part.iri in self.graph.names.data_roles
                own = self._declare(part.iri, f"{OWL}{'Datatype' if is_data else 'Object'}Property")
                return self._inverse(own) if part.inverse else own
            return NamedNode(part) if isinstance(part, str) else self._class(part)

        self._state(node(subject), link, node(target), annotations)

    def _inverse(self, link: Node) -> Node:
        self.beyond_el.add("inverse roles")
        return self._blank(None, inverseOf=link)

    def _state(
        self, source: Node, link: str, target: Node, annotations: Annotations | None
    ) -> None:
        self._add(source, link, target)
        if annotations:
            axiom = self._blank(
                OWL + "Axiom",
                annotatedSource=source,
                annotatedProperty=NamedNode(link),
                annotatedTarget=target,
            )
            self._annotate(axiom, annotations)

    def add_members(self, named: Tree, entities: Sequence[str]) -> None:
        """State that some entities are instances of a class."""
        own = self._class(named)
        for entity in entities:
            self._add(self._declare(entity, INDIVIDUAL), TYPE, own)

    def ontology(self, imports: Sequence[str] = ()) -> Ontology:
        """All that has been added, with a header that says what profile it is in."""
        profile, header = self._profile(), NamedNode(self.base.rstrip("#"))
        if imports and profile.endswith("profile."):
            profile = profile.removesuffix(".") + ", apart from what it imports."
        triples = [
            Triple(header, NamedNode(TYPE), NamedNode(OWL + "Ontology")),
            Triple(header, NamedNode(COMMENT), _text(f"{self.comment} {profile}".strip())),
        ]
        triples += [
            Triple(header, NamedNode(OWL + "imports"), NamedNode(as_iri(iri))) for iri in imports
        ]
        by_subject: dict[object, list[Triple]] = {}
        for triple in self._triples:
            by_subject.setdefault(triple.subject, []).append(triple)
        triples += [triple for own in by_subject.values() for triple in own]
        return Ontology(self.base, profile, tuple(triples), self._beyond_owlready())

    def _profile(self) -> str:
        causes = set(self.beyond_el)
        roles = Counter(term for term, kind in self._declared if kind.endswith("Property"))
        causes |= {f"{term} as two kinds of property" for term, uses in roles.items() if uses > 1}
        if reserved := [term for term, _ in self._declared if term.startswith(_RESERVED)]:
            causes.add(f"the reserved name {self.graph.names.abbreviate(min(reserved))}")
        if not causes:
            return "The ontology is in the OWL 2 EL profile."
        return f"The ontology leaves OWL 2 EL, because it uses {', '.join(sorted(causes))}."

    def _beyond_owlready(self) -> str:
        roles = {term for term, kind in self._declared if kind.endswith("Property")}
        for term, kind in self._declared:
            if term in roles and not kind.endswith("Property"):
                return f"{term}, which is a role and also a class or an entity"
        return f"{min(self._ill_typed)}, which does not fit its datatype" if self._ill_typed else ""

    def _class(self, tree: Tree) -> Node:
        if tree is TOP or tree is BOTTOM:
            return NamedNode(OWL + ("Thing" if tree is TOP else "Nothing"))
        if tree.op is Op.CLASS:
            return self._declare(tree.name, OWL + "Class")
        if _is_data(tree) and not tree.parts:
            return self._class(BOTTOM)
        self._note(tree)
        if tree.op is Op.VALUE:
            return self._blank(OWL + "Class", oneOf=self._list([self._value(tree.name)]))
        if tree.op is Op.NOT:
            return self._blank(OWL + "Class", complementOf=self._class(tree.filler))
        if tree.op in (Op.AND, Op.OR):
            return self._junction(OWL + "Class", tree.op, [self._class(p) for p in tree.parts])
        return self._restriction(tree)

    def _restriction(self, tree: Tree) -> Node:
        role, filler = tree.role, tree.filler
        is_data = not role.inverse and (role.iri in self.graph.names.data_roles or _is_data(filler))
        kind = "DatatypeProperty" if is_data else "ObjectProperty"
        if role.iri == ANY_ROLE and (ANY_ROLE, OWL + kind) not in self._declared:
            above = self._declare(ANY_ROLE, OWL + kind)
            for below in self.graph.subroles(ANY_ROLE):
                self._add(self._declare(below, OWL + kind), SUBPROPERTY, above)
        link: Node = self._declare(role.iri, OWL + kind)
        if role.transitive and role.iri not in self.graph.names.data_roles:
            if is_data:
                raise InputError(f"OWL has no path of {role.iri} that ends in a literal")
            link = self._transitive(role.iri)
        if role.inverse:
            link = self._inverse(link)
        if role.iri not in self.graph.names.data_roles and self.graph.leads_to_literals(role.iri):
            self.beyond_el.add("a role that leads to both entities and literals")
        if tree.op is Op.SOME and filler.op is Op.VALUE:
            parts = {"hasValue": self._value(filler.name)}
        else:
            inner = self._data(filler, role.iri) if is_data else self._class(filler)
            parts = {"someValuesFrom" if tree.op is Op.SOME else "allValuesFrom": inner}
            if tree.op in (Op.AT_LEAST, Op.AT_MOST):
                number = RdfLiteral(str(tree.count), datatype=NamedNode(XSD + "nonNegativeInteger"))
                side = "min" if tree.op is Op.AT_LEAST else "max"
                parts = {f"{side}QualifiedCardinality": number}
                parts["onDataRange" if is_data else "onClass"] = inner
        return self._blank(OWL + "Restriction", onProperty=link, **parts)

    def _transitive(self, role: str) -> NamedNode:
        """A new transitive property above a role. A reasoner then finds the paths of the role."""
        name = f"{self.base}{quote(local_name(role))}-transitive-{crc32(as_iri(role).encode()):08x}"
        is_new = (name, OWL + "ObjectProperty") not in self._declared
        own = self._declare(name, OWL + "ObjectProperty")
        if is_new:
            self._add(own, TYPE, NamedNode(OWL + "TransitiveProperty"))
            self._annotate(own, {"label": f"{self.graph.names.plain(role)} (transitive)"})
            self._add(self._declare(role, OWL + "ObjectProperty"), RDFS + "subPropertyOf", own)
        return own

    def _data(self, tree: Tree, role: str) -> Node:
        kind = RDFS + "Datatype"
        if tree is TOP:
            return NamedNode(RDFS + "Literal")
        if is_interval(tree):
            self._note(tree.conjuncts[0])
            if spans := intervals(tree.conjuncts, role, self.graph):
                return self._junction(kind, Op.OR, [self._interval(span) for span in spans])
            return self._data(BOTTOM, role)
        if tree.op is Op.VALUE and is_literal(tree.name):
            return self._blank(kind, oneOf=self._list([self._value(tree.name)]))
        if tree.op in (Op.AND, Op.OR):
            self._note(tree)
            return self._junction(kind, tree.op, [self._data(part, role) for part in tree.parts])
        # What is left is a negation, or something that no literal satisfies.
        self.beyond_el.add(_BEYOND_EL[Op.NOT])
        inner = tree.filler if tree.op is Op.NOT else TOP
        return self._blank(kind, datatypeComplementOf=self._data(inner, role))

    def _interval(self, interval: XsdInterval) -> Node:
        space = NamedNode(interval.datatype)
        facets: list[Node] = []
        for comparison, text in interval.limits:
            facets.append(self._blank(None))
            self._add(facets[-1], XSD + FACETS[comparison], RdfLiteral(text, datatype=space))
        return self._blank(RDFS + "Datatype", onDatatype=space, withRestrictions=self._list(facets))

    def _value(self, term: str) -> Node:
        if not is_literal(term):
            return self._declare(term, INDIVIDUAL)
        text, datatype, language = Literal.from_term(term)
        if is_ill_typed(Literal(text, datatype)):
            self._ill_typed.add(term)
            self.beyond_el.add("a literal that does not fit its datatype")
        if datatype not in _EL_DATATYPES:
            self.beyond_el.add(f"the datatype {self.graph.names.abbreviate(datatype)}")
        if not language:
            return RdfLiteral(text, datatype=NamedNode(as_iri(datatype)))
        try:
            return RdfLiteral(text, language=language)
        except ValueError as error:
            raise InputError(f"the language tag of {term} is not valid") from error

    def _junction(self, kind: str, op: Op, parts: list[Node]) -> Node:
        link = "intersectionOf" if op is Op.AND else "unionOf"
        return parts[0] if len(parts) == 1 else self._blank(kind, **{link: self._list(parts)})

    def _note(self, tree: Tree) -> None:
        if tree.op in _BEYOND_EL:
            self.beyond_el.add(_BEYOND_EL[tree.op])

    def _declare(self, term: str, kind: str) -> NamedNode:
        if (term, kind) not in self._declared:
            node = self._declared[term, kind] = NamedNode(as_iri(term))
            self._add(node, TYPE, NamedNode(kind))
            if label := self.graph.labels.get(term) or (term if node.value != term else ""):
                self._add(node, LABEL, _text(label))
        return self._declared[term, kind]

    def _annotate(self, subject: Node, *annotations: Annotations) -> None:
        for key, said in (item for group in annotations for item in group.items()):
            link = RDFS + key if key in ("label", "comment") else self.base + key
            if link.startswith(self.base):
                self._declare(link, OWL + "AnnotationProperty")
            self._add(subject, link, _text(said) if isinstance(said, str) else _number(said))

    def _list(self, items: list[Node]) -> Node:
        rest: Node = NamedNode(RDF + "nil")
        for item in reversed(items):
            cell = self._blank(None)
            self._add(cell, RDF + "first", item)
            self._add(cell, RDF + "rest", rest)
            rest = cell
        return rest

    def _blank(self, kind: str | None, **links: Node) -> Node:
        node = BlankNode(f"n{next(self._blanks)}")
        if kind:
            self._add(node, TYPE, NamedNode(kind))
        for link, target in links.items():
            self._add(node, OWL + link, target)
        return node

    def _add(self, subject: Node, predicate: str, target: Node) -> None:
        assert not isinstance(subject, RdfLiteral)
        self._triples.append(Triple(subject, NamedNode(predicate), target))


def _is_data(tree: Tree) -> bool:
    """Whether a tree speaks of literals at its root."""
    if tree.op in (Op.AND, Op.OR, Op.NOT):
        return any(map(_is_data, tree.parts))
    return tree.op is Op.RANGE or (tree.op is Op.VALUE and is_literal(tree.name))


def _text(text: str) -> RdfLiteral:
    return RdfLiteral(NOT_IN_XML.sub(" ", text))


def _number(number: int | float) -> RdfLiteral:
    """As an integer or a decimal, since OWL 2 EL has no doubles."""
    if isinstance(number, float):
        return RdfLiteral(f"{number:.6f}", datatype=NamedNode(XSD + "decimal"))
    return RdfLiteral(int(number))
