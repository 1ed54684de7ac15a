"""Classes, roles and values as paths and tests that need no reasoner on the graph's source."""

from functools import cache, cached_property

import numpy as np

from fcakg.graph.adjacency import paired, within
from fcakg.graph.index import Index
from fcakg.graph.iris import LABEL, SUBCLASS, TYPE
from fcakg.mining.shapes.model import ComplexPath, Path, Shape, Test, any_of, inverse


class SourceVocabulary:
    """How one graph's source states its types, hierarchies and labels."""

    def __init__(self, graph: Index) -> None:
        self.graph, words = graph, graph.vocabulary
        self.type_path = any_of(*words.types or [TYPE])
        self.label_path = any_of(*words.labels or [LABEL])
        self.role_path, self.instance_test = cache(self._role_path), cache(self._instance_test)
        steps = [*words.subclasses, *words.equivalences, *map(inverse, words.equivalences)]
        above = [ComplexPath("zeroOrMore", (any_of(*steps),))] if steps else []
        self._class_path = (
            ComplexPath("sequence", (self.type_path, *above)) if above else self.type_path
        )

    def _role_path(self, role: int, backwards: bool = False) -> Path:
        """A role with its subroles."""
        graph = self.graph
        path = any_of(*graph.subroles(graph.roles[role]))
        return inverse(path) if backwards else path

    def role_name(self, role: int) -> str:
        return f"“{self.graph.names.show(self.graph.roles[role], 'role')}”"

    def class_name(self, class_id: int) -> str:
        return self.graph.names.show(self.graph.classes[class_id], "class")

    def _instance_test(self, class_id: int) -> Test:
        """What the instances of a class pass."""
        iri = self.graph.classes[class_id]
        if self.type_path == TYPE and not self._unseen_by_shacl[class_id]:
            return Test("class", iri)
        return Test(
            "node", Shape((Test("property", Shape((Test("hasValue", iri),), self._class_path)),))
        )

    def targeting(self, class_id: int, shapes: list[Shape]) -> Shape:
        """A node shape that holds the instances of a class to some property shapes."""
        graph, tests = self.graph, tuple(Test("property", shape) for shape in shapes)
        iri = graph.classes[class_id]
        if self.type_path != TYPE:
            # SHACL targets classes by rdf:type alone, so the shape walks down from the class.
            walk = Test("property", Shape(tests, inverse(self._class_path)))
            return Shape((walk,) if tests else (), targets=(Test("targetNode", iri),))
        classes = [class_id]
        if self._unseen_by_shacl[class_id]:
            below = graph.subclasses.reach(np.array([class_id]))
            classes += [at for at in below if at != class_id and len(graph.stated_instances[at])]
        return Shape(tests, targets=tuple(Test("targetClass", graph.classes[at]) for at in classes))

    @cached_property
    def _unseen_by_shacl(self) -> np.ndarray:
        """The classes that get instances by another way than `rdfs:subClassOf`."""
        graph, words = self.graph, self.graph.vocabulary
        lower, upper = graph.superclasses.sources, graph.superclasses.targets
        mutual = within(paired(upper, lower), paired(lower, upper)) & bool(words.equivalences)
        other = mutual | bool(set(words.subclasses) - {SUBCLASS})
        typed = np.flatnonzero(np.diff(graph.stated_instances.offsets))
        other &= within(lower, graph.superclasses.reach(typed))
        # A class and its equivalent lead to each other, and only the way up from instances counts.
        other &= ~mutual | ~within(upper, typed) | within(lower, typed)
        found = np.zeros(len(graph.classes), bool)
        found[graph.superclasses.reach(upper[other])] = True
        return found
