"""An ontology's axioms, read from its triples as rules in normal form.

A class expression is a node of the RDF graph, so its term serves as its name, and its definition
gives rules in both directions. Everything read is Horn, so each conclusion is an entailment.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from fcakg.graph.iris import OWL, RDF, RDFS
from fcakg.graph.literals import Literal
from fcakg.graph.table import TripleTable

#: `owl:Thing`, whether or not the table has that term.
THING = -1

_UNUSED_PREDICATES = "hasKey complementOf maxCardinality maxQualifiedCardinality"
_UNUSED_CLASSES = "FunctionalProperty InverseFunctionalProperty"


class Some(NamedTuple):
    """The class `name` and ∃role.filler, or ∃role⁻.filler."""

    name: int
    role: int
    filler: int
    inverse: bool = False


class Value(NamedTuple):
    """The class `name` is ∃role.{value}; without a value, it is ∃role.Self."""

    name: int
    role: int
    value: int | None


@dataclass
class Ontology:
    #: A1 ⊓ … ⊓ An ⊑ B
    conjunctions: list[tuple[list[int], int]] = field(default_factory=list)
    #: ∃r.A ⊑ B, which domains, ranges and `only` come down to
    sufficient: list[Some] = field(default_factory=list)
    #: B ⊑ ∃r.A
    necessary: list[Some] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    #: a : B
    members: list[tuple[list[int], int]] = field(default_factory=list)
    #: r⁻ ⊑ s
    inverses: list[tuple[int, int]] = field(default_factory=list)
    #: r1 ∘ … ∘ rn ⊑ s
    chains: list[tuple[list[int], int]] = field(default_factory=list)
    #: What is not applied, and how often it occurs.
    unused: Counter[str] = field(default_factory=Counter)


class _Reader:
    def __init__(self, table: TripleTable) -> None:
        self.table = table
        self.things = {table.find(OWL + "Thing"), table.find(RDFS + "Resource")}
        self.objects = cache(self._objects)
        self.found = Ontology()

    def _objects(self, predicate: str) -> dict[int, list[int]]:
        by_subject = defaultdict(list)
        for subject, value in self.pairs(predicate):
            by_subject[subject].append(value)
        return dict(by_subject)

    def pairs(self, predicate: str) -> list[tuple[int, int]]:
        subjects, objects = self.table.pairs(self.table.named(predicate))
        return sorted(set(zip(subjects.tolist(), objects.tolist(), strict=True)))

    def properties(self, kind: str) -> list[int]:
        return list(map(int, self.table.declared(OWL + kind).nonzero()[0]))

    def name(self, term: int) -> int:
        return THING if term in self.things else term

    def text(self, term: int) -> str:
        return Literal.from_term(self.table.terms[term]).text if self.table.literals[term] else ""

    def lists(self, predicate: str) -> list[tuple[int, list[int]]]:
        """Each subject of a predicate with the items of its list, if that is well formed."""
        firsts, rests = self.objects(RDF + "first"), self.objects(RDF + "rest")
        found = []
        for subject, cell in self.pairs(predicate):
            items: dict[int, int] = {}
            while cell not in items and len(firsts.get(cell, ())) == len(rests.get(cell, ())) == 1:
                items[cell], cell = firsts[cell][0], rests[cell][0]
            if items and cell == self.table.find(RDF + "nil"):
                found.append((subject, list(items.values())))
            else:
                self.found.unused["malformed lists"] += 1
        return found

    def read_properties(self) -> None:
        found = self.found
        for predicate, inverse in [(RDFS + "domain", False), (RDFS + "range", True)]:
            for role, kind in self.pairs(predicate):
                found.sufficient.append(Some(self.name(kind), role, THING, inverse))
        for role, other in self.pairs(OWL + "inverseOf"):
            found.inverses += [(role, other), (other, role)]
        found.inverses += [(role, role) for role in self.properties("SymmetricProperty")]
        found.chains += [([role, role], role) for role in self.properties("TransitiveProperty")]
        found.chains += [(chain, role) for role, chain in self.lists(OWL + "propertyChainAxiom")]
        found.values += [Value(THING, role, None) for role in self.properties("ReflexiveProperty")]

    def read_combinations(self) -> None:
        found = self.found
        for name, parts in self.lists(OWL + "intersectionOf"):
            found.conjunctions.append((list(map(self.name, parts)), name))
            found.conjunctions += [([name], self.name(part)) for part in parts]
        for name, parts in self.lists(OWL + "unionOf"):
            found.conjunctions += [([self.name(part)], name) for part in parts]
        found.members += [(listed, name) for name, listed in self.lists(OWL + "oneOf")]

    def read_restrictions(self) -> None:
        roles = self.objects(OWL + "onProperty")
        for name in sorted({*roles, *self.properties("Restriction")}):
            if len(roles.get(name, ())) != 1 or not self.read_restriction(name, roles[name][0]):
                self.found.unused["malformed restrictions"] += 1

    def read_restriction(self, name: int, role: int) -> bool:
        """Add a restriction's rules, unless it lacks one role and one constraint."""
        kinds = ["someValuesFrom", "allValuesFrom", "hasValue", "hasSelf"]
        kinds += ["minCardinality", "cardinality", "maxCardinality"]
        kinds += ["minQualifiedCardinality", "qualifiedCardinality", "maxQualifiedCardinality"]
        stated = [(kind, it) for kind in kinds for it in self.objects(OWL + kind).get(name, ())]
        if len(stated) != 1:
            return False
        (kind, value), found = stated[0], self.found
        if self.table.literals[[role, value] if kind.endswith("From") else [role]].any():
            return False
        if kind == "allValuesFrom":
            found.sufficient.append(Some(self.name(value), role, name, inverse=True))
        elif kind == "hasValue":
            found.values.append(Value(name, role, value))
        elif kind == "hasSelf":
            found.values += [Value(name, role, None)] * (self.text(value) in ("true", "1"))
        elif kind == "someValuesFrom":
            found.sufficient.append(Some(name, role, self.name(value)))
            found.necessary.append(Some(name, role, self.name(value)))
        elif not kind.startswith("max") and self.text(value).strip("0").isdecimal():
            on = self.objects(OWL + "onClass").get(name) or self.objects(OWL + "onDataRange").get(
                name
            )
            some = Some(name, role, self.name(on[0]) if on else THING)
            found.necessary.append(some)
            found.sufficient += [some] * (kind.startswith("min") and self.text(value) == "1")
        return True


def read_ontology(table: TripleTable) -> Ontology:
    """The axioms of a table, apart from its class and property hierarchies."""
    reader = _Reader(table)
    reader.read_properties()
    reader.read_combinations()
    reader.read_restrictions()
    unused = reader.found.unused
    for name in [*_UNUSED_PREDICATES.split(), "withRestrictions"]:
        unused[f"owl:{name}"] = len(reader.pairs(OWL + name))
    for name in _UNUSED_CLASSES.split():
        unused[f"owl:{name}"] = len(reader.properties(name))
    return reader.found
