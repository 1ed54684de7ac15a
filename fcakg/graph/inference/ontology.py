"""An ontology's axioms, read from its triples in normal form.

A class expression is a node of the RDF graph, so its term serves as its name, and its definition
gives axioms in both directions. Everything read is Horn, so each conclusion is an entailment.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.graph.adjacency import ends, paired, sorted_set
from fcakg.graph.iris import OWL, RDF, RDFS, SUBCLASS, TYPE, XSD
from fcakg.graph.literals import Literal, canonical
from fcakg.graph.predicates import Predicates
from fcakg.graph.table import TripleTable

#: The terms that a table must have for inference, even if no triple uses them.
NEEDED_TERMS = (TYPE, SUBCLASS, OWL + "Thing", OWL + "Nothing")

_AT_LEAST = ("minCardinality", "minQualifiedCardinality")
_EXACTLY = ("cardinality", "qualifiedCardinality")
_AT_MOST = ("maxCardinality", "maxQualifiedCardinality")
_TO_CLASSES = ("someValuesFrom", "allValuesFrom")
_CONSTRAINTS = (*_TO_CLASSES, "hasValue", "hasSelf", *_AT_LEAST, *_EXACTLY, *_AT_MOST)
_FUNCTIONAL = ("FunctionalProperty", "InverseFunctionalProperty")
#: What is not applied to data; and what is not applied to classes, or only in part.
UNUSED = ("hasKey", "complementOf", *_AT_MOST, "withRestrictions", *_FUNCTIONAL)
BEYOND_EL = (
    *("allValuesFrom", "unionOf", "disjointUnionOf", "oneOf", *_AT_LEAST, *_EXACTLY),
    *("inverseOf", "SymmetricProperty", "sameAs", *UNUSED),
)


def rows_of(*columns: Ids | int) -> Ids:
    """A matrix with these columns. A number stands for a column of it."""
    return np.stack(np.broadcast_arrays(*columns), -1, dtype=np.int32).reshape(-1, len(columns))


def matrix(rows: Sequence[Sequence[int]], width: int) -> Ids:
    return np.fromiter(chain.from_iterable(rows), np.int32).reshape(-1, width)


class NormalForm:
    """Axioms as rows of ids. Ids from `len(table.terms)` on are classes and roles of its own.

    A restriction's row is its name, its role, and its filler or value.
    """

    def __init__(self, table: TripleTable, predicates: Predicates) -> None:
        self.table, self.predicates, self.count = table, predicates, len(table.terms)
        self.thing, self.nothing = table.find(OWL + "Thing"), table.find(OWL + "Nothing")
        self.skipped: Counter[str] = Counter()
        self._read_combinations()
        self._read_restrictions()
        #: Rows of a role and a class.
        self.domains, self.ranges = self.pairs(RDFS + "domain"), self.pairs(RDFS + "range")
        symmetric, inverses = self.declared("SymmetricProperty"), self.pairs(OWL + "inverseOf")
        #: r⁻ ⊑ s, both ways round.
        self.inverses = np.concatenate([inverses, inverses[:, ::-1], rows_of(symmetric, symmetric)])
        #: Each role with a chain of roles that lies below it.
        self.chains = self.lists(OWL + "propertyChainAxiom")
        self.chains += [(r, [r, r]) for r in self.declared("TransitiveProperty").tolist()]

    def fresh(self, count: int = 1) -> Ids:
        """Ids that nothing has yet."""
        self.count += count
        return np.arange(self.count - count, self.count, dtype=np.int32)

    def pairs(self, predicate: str) -> Ids:
        """The distinct subjects and objects of a predicate, as sorted rows."""
        return rows_of(*ends(sorted_set(paired(*self.table.pairs(self.table.named(predicate))))))

    def declared(self, kind: str) -> Ids:
        return np.flatnonzero(self.table.declared(OWL + kind))

    def lists(self, predicate: str) -> list[tuple[int, list[int]]]:
        """Each subject of a predicate with the items of its list, if that is well formed."""
        found, end = [], self.table.find(RDF + "nil")
        for subject, cell in self.pairs(predicate).tolist():
            (firsts, rests), items = self._cells, dict[int, int]()
            while cell not in items and firsts[cell] >= 0 and rests[cell] >= 0:
                items[cell], cell = firsts[cell], rests[cell]
            if items and cell == end:
                found.append((subject, list(items.values())))
            else:
                self.skipped["malformed lists"] += 1
        return found

    @cached_property
    def _cells(self) -> tuple[Sequence[int], Sequence[int]]:
        return self._only(RDF + "first").data, self._only(RDF + "rest").data

    def _only(self, *predicates: str) -> Ids:
        """For each term, its one object of these predicates; -1 if it has none or several."""
        subjects, objects = np.concatenate(list(map(self.pairs, predicates))).T
        found = np.full(len(self.table.terms), -1, np.int32)
        found[subjects] = np.where(np.bincount(subjects)[subjects] == 1, objects, -1)
        return found

    @cached_property
    def datatypes(self) -> Mask:
        table = self.table
        known = table.under(XSD) | table.named(RDFS + "Literal")
        return known | table.declared(RDFS + "Datatype")

    def unused(self, names: Sequence[str]) -> str:
        """How often each of some of OWL's words is used, and how much is malformed."""
        counts = {
            f"owl:{name}": len(self.declared(name) if name[0].isupper() else self.pairs(OWL + name))
            for name in names
        }
        return ", ".join(f"{name} ({n:,})" for name, n in (self.skipped | Counter(counts)).items())

    def _read_combinations(self) -> None:
        above, below, joint = self.predicates.superclasses, [], []
        for name, parts in self.lists(OWL + "intersectionOf"):
            below += [(name, part) for part in parts]
            first = parts[0]
            for part in parts[1:-1]:
                joint.append((first, part, first := int(self.fresh()[0])))
            joint.append((first, parts[-1], name))
        for name, parts in self.lists(OWL + "unionOf") + self.lists(OWL + "disjointUnionOf"):
            below += [(part, name) for part in parts]
        if (resource := self.table.find(RDFS + "Resource")) >= 0:
            below.append((self.thing, resource))
        #: A ⊑ B, as the hierarchy states it and as expressions imply it.
        self.stated, self.implied = rows_of(above.sources, above.targets), matrix(below, 2)
        #: A ⊓ B ⊑ C
        self.conjunctions = matrix(joint, 3)
        listed = self.lists(OWL + "oneOf")
        #: a : B
        self.members = matrix([(it, name) for name, members in listed for it in members], 2)

    def _read_restrictions(self) -> None:
        table = self.table
        roles, classes = (
            self._only(OWL + "onProperty"),
            self._only(OWL + "onClass", OWL + "onDataRange"),
        )
        is_sound = (roles >= 0) & ~table.literals[roles]
        is_sound &= self._only(*(OWL + kind for kind in _CONSTRAINTS)) >= 0
        names, fillers = np.concatenate([self.pairs(OWL + kind) for kind in _TO_CLASSES]).T
        is_sound[names[table.literals[fillers]]] = False
        every = table.set_of(self.declared("Restriction"), self.pairs(OWL + "onProperty")[:, 0])
        self.skipped["malformed restrictions"] = int((every & ~is_sound).sum())

        def read(*kinds: str) -> Ids:
            names, values = np.concatenate([self.pairs(OWL + kind) for kind in kinds]).T
            return rows_of(names, roles[names], values).compress(is_sound[names], 0)

        def counting(kinds: Sequence[str], only_one: bool) -> Ids:
            rows = read(*kinds)
            texts = [text if text.isdecimal() else "0" for text in self._texts(rows[:, 2])]
            rows = rows.compress([it == "1" if only_one else it != "0" for it in texts], 0)
            rows[:, 2] = np.where(classes[rows[:, 0]] < 0, self.thing, classes[rows[:, 0]])
            return rows

        some, selves = read("someValuesFrom"), read("hasSelf")
        some[some[:, 2] == table.find(RDFS + "Resource"), 2] = self.thing
        #: ∃r.A ⊑ B, and B ⊑ ∃r.A
        self.sufficient = np.concatenate([some, counting(_AT_LEAST, only_one=True)])
        self.necessary = np.concatenate([some, counting(_AT_LEAST + _EXACTLY, only_one=False)])
        #: B ⊑ ∀r.A, and B ≡ ∃r.{a}
        self.universal, self.values = read("allValuesFrom"), read("hasValue")
        reflexive = rows_of(self.thing, self.declared("ReflexiveProperty"))
        #: B ≡ ∃r.Self
        self.selves = np.concatenate([selves[self.is_true(selves[:, 2]), :2], reflexive])

    def is_true(self, terms: Ids) -> Mask:
        return np.array([text in ("true", "1") for text in self._texts(terms)], bool)

    def _texts(self, terms: Ids) -> list[str]:
        spelled = (term if term[:1] == '"' else '""' for term in self.table.spelled(terms))
        return [Literal.from_term(canonical(term)).text for term in spelled]
