"""Trees as SPARQL 1.1 queries that need no reasoner: they spell the graph's hierarchies out."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from itertools import count, product

import numpy as np

from fcakg.el import build
from fcakg.el.structure import position
from fcakg.el.syntax.notation import check_printable
from fcakg.el.syntax.spelling import quote
from fcakg.el.tree import BOTTOM, Op, Role, Tree
from fcakg.errors import InputError
from fcakg.graph.index import Index
from fcakg.graph.iris import BLANK, INDIVIDUAL, OWL, RDF, RDFS, TYPE, XSD, as_iri
from fcakg.graph.literals import DATE, STRING, Literal, is_literal
from fcakg.graph.predicates import LANGUAGES

_ZONE = "(Z|[+-][0-9]{2}:[0-9]{2})?$"
#: Rewritings that complete a date of each type to the next, and finally give it a time zone.
#: No letter follows `$1`, since some engines would read it as part of the group's name.
_COMPLETIONS = [
    (XSD + "gYear", "^(-?[0-9]{4,})" + _ZONE, "$1-01$2"),
    (XSD + "gYearMonth", "^(-?[0-9]{4,}-[0-9]{2})" + _ZONE, "$1-01$2"),
    (XSD + "date", "^(-?[0-9]{4,}-[0-9]{2}-[0-9]{2})" + _ZONE, "$1@00:00:00$2"),
    (XSD + "date", "@", "T"),
    (XSD + "dateTime", "(T[0-9:.]+)$", "$1+00:00"),
]
_SCHEME, _ANY_BASE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:"), "file:///"
_INDIVIDUALS = (INDIVIDUAL, OWL + "Thing")

Lines = list[str]


def _block(head: str, lines: Lines, tail: str = "") -> Lines:
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in lines), f"}} {tail}".rstrip()]


def _either(groups: Iterable[Lines]) -> Lines:
    return [line for n, group in enumerate(groups) for line in _block("UNION" * (n > 0), group)]


def _is_literal_value(tree: Tree) -> bool:
    return tree.op is Op.VALUE and is_literal(tree.name)


def as_stated(terms: Iterable[str], write: Callable[[str], str]) -> list[str]:
    """Terms in Turtle or SPARQL. A string comes with and without its datatype: RDF 1.1 makes
    these one term, but rdflib keeps them apart."""
    written = []
    for term in terms:
        written.append(write(term))
        if is_literal(term) and Literal.from_term(term).datatype == STRING:
            written.append(f"{write(term)}^^{write(STRING)}")
    return written


def source_name(graph: Index, term: str) -> str:
    """An IRI in Turtle or SPARQL. One that was relative in the source stays so."""
    if graph.vocabulary.relative and not _SCHEME.match(term):
        return f"<{as_iri(_ANY_BASE + term).removeprefix(_ANY_BASE)}>"
    return graph.names.abbreviate(as_iri(term))


class Sparql:
    """Writes queries for one graph, and looks each name up once."""

    def __init__(self, graph: Index) -> None:
        self.graph = graph
        self._prefixes: set[str] = set()
        self._numbers = count(1)
        self._subroles, self._has_subclasses = cache(graph.subroles), cache(self._is_superclass)
        self._leads_to_literals = cache(graph.leads_to_literals)
        self._abbreviated = cache(partial(source_name, graph))

    def write(self, tree: Tree) -> str:
        """A query whose one variable, `?x`, takes the instances of the tree."""
        check_printable(tree)
        self._prefixes, self._numbers = set(), count(1)
        body = self._group(tree, "?x")
        if not tree.needs_statement or any(_is_literal_value(part) for part in tree.conjuncts):
            body.append("FILTER(!isLiteral(?x))")
        spaces = self.graph.names.prefixes
        head = [f"PREFIX {name}: <{spaces[name]}>" for name in sorted(self._prefixes)]
        return "\n".join([*head, *_block("SELECT DISTINCT ?x WHERE", body)])

    def _group(self, tree: Tree, x: str) -> Lines:
        """Patterns that bind x to the nodes that satisfy the tree."""
        bound = tree.needs_statement or any(
            part.op in (Op.OR, Op.BOTTOM) for part in tree.conjuncts
        )
        return ([] if bound else self._anything(x)) + self._patterns(tree, x)

    def _patterns(self, tree: Tree, x: str) -> Lines:
        parts = tree.conjuncts
        branching = sum(part.op is Op.SOME and part.filler.op is not Op.VALUE for part in parts)
        lines = []
        # MINUS takes from what stands before it, so it comes last.
        for part in sorted(parts, key=lambda part: part.op in (Op.NOT, Op.ONLY, Op.AT_MOST)):
            own = self._conjunct(part, x)
            # Side by side, branches would multiply their rows.
            if branching > 1 and part.op is Op.SOME and part.filler.op is not Op.VALUE:
                own = _block("", _block(f"SELECT DISTINCT {x} WHERE", own))
            lines += own
        return lines

    def _conjunct(self, tree: Tree, x: str) -> Lines:
        if tree is BOTTOM:
            return [f"{x} {self._iri(TYPE)} {self._iri(OWL + 'Nothing')} .", "FILTER(1 = 0)"]
        if tree.op is Op.CLASS:
            types = self._types(self._has_subclasses(tree.name))
            return [f"{x} {types} {self._iri(tree.name)} .", *self._not_structural(x)]
        if all(part.op is Op.VALUE for part in tree.disjuncts):
            terms = (term for part in tree.disjuncts for term in self._stated(part))
            return [f"VALUES {x} {{ {' '.join(terms)} }}"]
        if tree.op is Op.RANGE:
            return [f"FILTER({self._comparison(tree, x)})"]
        if tree.op is Op.OR:
            return _either(self._group(part, x) for part in tree.parts)
        if tree.op in (Op.NOT, Op.ONLY, Op.AT_MOST):
            return _block("MINUS", self._group(_opposite(tree), x))
        if tree.op is Op.SOME and tree.filler.op is Op.VALUE:
            term, *others = self._stated(tree.filler)
            if not others:
                return self._edge(x, tree.role, term)
        y = self._variable()
        lines = self._edge(x, tree.role, y) + self._patterns(tree.filler, y)
        if tree.op is Op.SOME:
            return lines
        having = f"GROUP BY {x} HAVING(COUNT(DISTINCT {y}) >= {tree.count})"
        return _block("", _block(f"SELECT {x} WHERE", lines, having))

    def _stated(self, value: Tree) -> list[str]:
        return as_stated(self.graph.spellings(value.name), self._term)

    def _edge(self, x: str, role: Role, y: str) -> Lines:
        subject, value = (y, x) if role.inverse else (x, y)
        variables = [end for end in (subject, value) if end.startswith("?")]
        path = self._path(self._subroles(role.iri)) + "+" * role.transitive
        lines = [f"{subject} {path} {value} ."]
        if role.inverse and self._leads_to_literals(role.iri):
            lines.append(f"FILTER(!isLiteral({x}))")
        return lines + self._not_structural(*variables)

    def _not_structural(self, *variables: str) -> Lines:
        """An ontology's own nodes and reifiers have statements too, but they are not entities."""
        vocabulary, lines = self.graph.vocabulary, []
        signs = [f"a {self._iri(kind)}" for kind in vocabulary.structural]
        signs += [f"{self._iri(RDF + 'reifies')} []"] if vocabulary.reified else []
        for x, sign in product(variables, signs):
            test = f"NOT EXISTS {{ {x} {sign} }}"
            if kept := [self._iri(term) for term in vocabulary.kept if not term.startswith(BLANK)]:
                test = f"({x} IN ({', '.join(kept)}) || {test})"
            lines.append(f"FILTER {test}")
        return lines

    def _is_superclass(self, iri: str) -> bool:
        index = self.graph.classes.find(iri)
        return index is not None and len(self.graph.subclasses[index]) > 0

    def _types(self, upwards: bool) -> str:
        """The path from an entity to its stated classes, or also to all above them."""
        vocabulary = self.graph.vocabulary
        path = self._path(vocabulary.types or [TYPE])
        if not upwards:
            return path
        steps = [self._iri(step) for step in vocabulary.subclasses + vocabulary.equivalences]
        steps += [f"^{self._iri(step)}" for step in vocabulary.equivalences]
        return f"{path}/({'|'.join(steps or [self._iri(RDFS + 'subClassOf')])})*"

    def _anything(self, x: str) -> Lines:
        """Every node: whatever has a type, or is at either end of an edge."""
        kind, role, other = self._variable(), self._variable(), self._variable()
        declared = ", ".join(map(self._iri, _INDIVIDUALS))
        real = " && ".join(f'!STRSTARTS(STR({kind}), "{space}")' for space in LANGUAGES)
        typed = [
            f"{x} {self._types(len(self.graph.superclasses.targets) > 0)} {kind} .",
            f"FILTER(isBlank({kind}) || {kind} IN ({declared}) || {real})",
            *self._not_structural(x),
        ]
        roles = f"VALUES {role} {{ {' '.join(map(self._iri, self.graph.roles))} }}"
        linked = [
            [roles, f"{subject} {role} {value} .", *self._not_structural(x, other)]
            for subject, value in [(x, other), (other, x)]
        ]
        branches = _either([typed, *linked] if len(self.graph.roles) else [typed])
        return _block("", _block(f"SELECT DISTINCT {x} WHERE", branches))

    def _comparison(self, bound: Tree, x: str) -> str:
        limit = Literal.from_term(bound.name)
        if position(bound.name)[0] != DATE:
            return f"isNumeric({x}) && {x} {bound.comparison} {limit.text}"
        # Engines differ on dates without a time or a zone, so both sides get them.
        datatypes = sorted(self._date_types | {limit.datatype})
        left = self._moment(f"STR({x})", datatypes)
        right = self._moment(quote(limit.text, '"'), [limit.datatype])
        kinds = ", ".join(map(self._iri, datatypes))
        return f"DATATYPE({x}) IN ({kinds}) && {left} {bound.comparison} {right}"

    @cached_property
    def _date_types(self) -> set[str]:
        dates = self.graph.literals.take(np.flatnonzero(self.graph.magnitudes.scales == DATE))
        return {Literal.from_term(term).datatype for term in dates}

    def _moment(self, text: str, datatypes: list[str]) -> str:
        needed = False
        for datatype, pattern, replacement in _COMPLETIONS:
            if needed := needed or datatype in datatypes:
                text = f'REPLACE({text}, "{pattern}", "{replacement}")'
        return f"{self._iri(XSD + 'dateTime')}({text})"

    def _variable(self) -> str:
        return f"?x{next(self._numbers)}"

    def _path(self, iris: Iterable[str]) -> str:
        steps = [self._iri(iri) for iri in iris]
        return steps[0] if len(steps) == 1 else f"({'|'.join(steps)})"

    def _iri(self, term: str) -> str:
        if term.startswith(BLANK):
            raise InputError(f"SPARQL cannot name the blank node {term}")
        written = self._abbreviated(term)
        if not written.startswith("<"):
            self._prefixes.add(written.partition(":")[0])
        return written

    def _term(self, term: str) -> str:
        if not is_literal(term):
            return self._iri(term)
        text, datatype, language = Literal.from_term(term)
        # SPARQL decodes \u before it reads strings, so a backslash must not stand before a u.
        quoted = re.sub(r"(?<=\\)[uU]", lambda u: f"\\U{ord(u[0]):08X}", quote(text, '"'))
        if language:
            return f"{quoted}@{language}"
        return quoted if datatype == STRING else f"{quoted}^^{self._iri(datatype)}"


def _opposite(tree: Tree) -> Tree:
    """What a node must not satisfy, for a negation, an `only` or an upper count."""
    if tree.op is Op.NOT:
        return tree.filler
    if tree.op is Op.ONLY:
        return build.some(tree.role, build.negation(tree.filler))
    return build.at_least(tree.count + 1, tree.role, tree.filler)
