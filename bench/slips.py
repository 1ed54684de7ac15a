"""Kinds of error to plant in an rdflib graph, one at a time.

Each picks a random statement of the kind that it needs, whether or not any shape covers it, and
returns the statements to remove and to add. It raises `LookupError` if there is no such statement.
"""

from collections import Counter, defaultdict

from rdflib import RDF, RDFS, SKOS, XSD, Literal, URIRef

LABELS = (RDFS.label, SKOS.prefLabel)
NUMBERS = (XSD.integer, XSD.decimal, XSD.double)


class Planter:
    """Knows the uses of each property by each class of 20 or more entities."""

    def __init__(self, graph, chance):
        self.graph, self.chance = graph, chance
        self.members = defaultdict(list)
        for entity, kind in sorted(graph.subject_objects(RDF.type)):
            if isinstance(entity, URIRef) and "w3.org/2002/07/owl" not in kind:
                self.members[kind].append(entity)
        self.members = {kind: some for kind, some in self.members.items() if len(some) >= 20}
        self.uses = defaultdict(list)
        for kind, entities in self.members.items():
            for entity in entities:
                for statement in sorted(graph.triples((entity, None, None))):
                    if statement[1] != RDF.type:
                        self.uses[kind, statement[1]].append(statement)

    def _pick(self, fits, labels=False):
        """A class and property that fit, one of their statements, and all of them."""
        options = [
            rows
            for (kind, role), rows in self.uses.items()
            if len(rows) >= 20 and (role in LABELS) == labels and fits(self.members[kind], rows)
        ]
        if not options:
            raise LookupError
        rows = self.chance.choice(options)
        return self.chance.choice(rows), rows

    def _replace(self, fits, make):
        (entity, role, value), rows = self._pick(lambda _, rows: fits(rows))
        return [(entity, role, value)], [(entity, role, make(value, rows))]

    def _links(self, rows):
        return all((value, RDF.type, None) in self.graph for *_, value in rows[:200])

    def _other_class(self, entity):
        own = set(self.graph.objects(entity, RDF.type))
        alone = [
            kind
            for kind, some in self.members.items()
            if not any(
                (other, RDF.type, mine) in self.graph for other in some[:200] for mine in own
            )
        ]
        if not alone:
            raise LookupError
        return self.chance.choice(alone)

    def missing_value(self, labels=False):
        (entity, role, _), _ = self._pick(
            lambda who, rows: len({s for s, *_ in rows}) == len(who), labels
        )
        return list(self.graph.triples((entity, role, None))), []

    def missing_label(self):
        return self.missing_value(labels=True)

    def second_value(self):
        def single(_, rows):
            return len({s for s, *_ in rows}) == len(rows) and len({o for *_, o in rows}) > 1

        (entity, role, value), rows = self._pick(single)
        return [], [(entity, role, self.chance.choice([o for *_, o in rows if o != value]))]

    def wrong_datatype(self):
        return self._replace(_typed, lambda value, _: Literal(str(value)))

    def ill_typed(self):
        return self._replace(_typed, lambda value, _: Literal("n/a", datatype=value.datatype))

    def text_for_a_link(self):
        return self._replace(self._links, lambda value, _: Literal(str(value)))

    def link_for_a_value(self):
        return self._replace(_literals, lambda _, rows: rows[0][0])

    def dangling_link(self):
        return self._replace(self._links, lambda value, _: URIRef(f"{value}-gone"))

    def wrong_class(self):
        def other(value, _):
            return self.chance.choice(self.members[self._other_class(value)])

        return self._replace(self._links, other)

    def misspelt_value(self):
        def listed(rows):
            return _literals(rows) and not _typed(rows) and len({o for *_, o in rows}) <= 10

        return self._replace(listed, lambda value, _: Literal(f"{value}x", lang=value.language))

    def outlier(self):
        def far(value, rows):
            greatest = max(abs(float(o)) for *_, o in rows)
            return Literal(str(100 * int(greatest + 1)), datatype=value.datatype)

        return self._replace(lambda rows: _typed(rows) and rows[0][2].datatype in NUMBERS, far)

    def repeated_key(self):
        def unique(rows):
            is_code = all(" " not in o and len(o) < 30 for *_, o in rows)
            return _literals(rows) and is_code and len({o for *_, o in rows}) == len(rows)

        return self._replace(unique, lambda value, rows: next(o for *_, o in rows if o != value))

    def one_way_link(self):
        def mirrored(_, rows):
            back = Counter(p for s, _, o in rows[:200] for p in self.graph.predicates(o, s))
            return max(back.values(), default=0) == len(rows[:200])

        return [self._pick(mirrored)[0]], []

    def missing_type(self):
        (entity, *_), _ = self._pick(lambda *_: True)
        return list(self.graph.triples((entity, RDF.type, None))), []

    def second_class(self):
        (entity, *_), _ = self._pick(lambda *_: True)
        return [], [(entity, RDF.type, self._other_class(entity))]


def _literals(rows):
    return all(isinstance(value, Literal) for *_, value in rows)


def _typed(rows):
    return _literals(rows) and rows[0][2].datatype not in (None, XSD.string, XSD.anyURI)


KINDS = [name for name in vars(Planter) if not name.startswith("_")]
