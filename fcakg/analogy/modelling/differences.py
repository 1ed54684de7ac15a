"""What a graph says that sets a class apart from its parent."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from fcakg.analogy.facts import HOUSEKEEPING, FactTable, Statement
from fcakg.analogy.hierarchy.metrics import NONE, instance_counts, subclass_pairs
from fcakg.graph.adjacency import paired, within
from fcakg.graph.index import Index
from fcakg.graph.predicates import SUBCLASSES


@dataclass(frozen=True)
class Difference:
    """A class, its parent, and what the one adds to the other, as `Compound` describes them."""

    child: str
    parent: str
    modifier: str
    qualifiers: tuple[Statement, ...]
    statements: tuple[Statement, ...]
    of_instances: tuple[Statement, ...]


def modifier(child: str, parent: str) -> str:
    """What is left of a label without the parent's label; nothing if it does not contain that.

    >>> modifier("animal rights", "right"), modifier("Islam in Denmark", "Islam")
    ('animal', 'in Denmark')
    >>> modifier("RedWine", "Wine"), modifier("dog", "pet")
    ('Red', '')
    """
    child, parent = child.replace("_", " "), parent.replace("_", " ").lower()
    lowered = child.lower()
    start = lowered.rfind(parent)
    if start < 0 or not parent:
        return ""
    # A few letters change their length with their case.
    text = child if len(child) == len(lowered) else lowered
    after = re.sub(r"^e?s\b", "", text[start + len(parent) :])
    return " ".join(f"{text[:start]} {after}".split()).strip(" -,")


class Differences:
    """Finds the difference of any child and parent, given as class ids."""

    def __init__(self, facts: FactTable) -> None:
        self._facts = facts
        self.graph: Index = facts.graph
        self.term = cache(self.graph.classes.__getitem__)
        #: For each statement, the classes of whose instances it is known to hold, or not to.
        self._verdicts: dict[Statement, dict[int, bool]] = defaultdict(dict)

    def pairs(self) -> list[tuple[int, int]]:
        """Each class and each of its parents."""
        return list(zip(*(side.tolist() for side in subclass_pairs(self.graph)), strict=True))

    def modifier(self, child: int, parent: int) -> str:
        added = modifier(self._facts.label(self.term(child)), self._facts.label(self.term(parent)))
        return added if added and self._facts.is_readable(self.term(child)) else ""

    def of(self, child: int, parent: int) -> Difference:
        lower, upper = self.term(child), self.term(parent)
        if self._facts.is_a:
            return Difference(lower, upper, self.modifier(child, parent), (), (), ())
        own = [found for found in self._stated.get(lower, ()) if found.value != upper]
        common = self._of_instances.get(child, ())
        return Difference(
            lower,
            upper,
            self.modifier(child, parent),
            tuple(self._qualifiers.get((lower, upper), ())),
            tuple(found for found in own if found not in self._stated.get(upper, ())),
            tuple(found for found in common if not self._holds_throughout(found, parent)),
        )

    @cached_property
    def _qualifiers(self) -> dict[tuple[str, str], list[Statement]]:
        terms, rows = self.graph.qualifier_rows.terms, self.graph.qualifier_rows.rows
        predicates = [terms.find(iri) for iri in SUBCLASSES if iri in terms]
        found = defaultdict(list)
        for row in rows[np.isin(rows[:, 1], np.array(predicates))]:
            child, _, parent, qualifier, value = terms.take(row)
            if qualifier not in HOUSEKEEPING:
                found[child, parent].append(Statement(qualifier, value))
        return found

    @cached_property
    def _stated(self) -> dict[str, list[Statement]]:
        """The statements about each class that is an entity too."""
        facts, graph = self._facts, self.graph
        classes = set(graph.classes)
        subjects = np.flatnonzero(np.bincount(facts.subject))
        punned = subjects[[term in classes for term in graph.entities.take(subjects)]]
        found = defaultdict(list)
        for row in np.flatnonzero(np.isin(facts.subject, punned)).tolist():
            found[graph.entities[facts.subject[row]]].append(self._statement(row))
        return found

    @cached_property
    def _of_instances(self) -> dict[int, list[Statement]]:
        """What all instances of a class share, for the classes whose instances are all stated."""
        facts, graph = self._facts, self.graph
        counts = instance_counts(graph)
        rows, classes = graph.types.gather(facts.subject)
        whole = (counts > 1) & (np.diff(graph.stated_instances.offsets) == counts)
        whole &= np.diff(graph.superclasses.offsets) > 0
        rows, classes = rows[whole[classes]], classes[whole[classes]]
        kinds = np.unique(paired(facts.role[rows], facts.value[rows]), return_inverse=True)[1]
        _, first, tally = np.unique(paired(classes, kinds), return_index=True, return_counts=True)
        found = defaultdict(list)
        for index in first[tally == counts[classes[first]]].tolist():
            found[int(classes[index])].append(self._statement(rows[index]))
        return found

    def _holds_throughout(self, statement: Statement, class_id: int) -> bool:
        """Verdicts are kept for all classes on the way down, so a deep chain is walked once."""
        graph, known, counts = self.graph, self._verdicts[statement], instance_counts(self.graph)
        if class_id in known:
            return known[class_id]
        holders = self._facts.holders(statement)
        queue, ways = [class_id], {class_id: NONE}
        for upper in queue:
            if known.get(upper):
                continue
            stated = graph.stated_instances[upper]
            if upper in known or counts[upper] > len(holders) or not within(stated, holders).all():
                while upper != NONE:
                    known[upper], upper = False, ways[upper]
                return False
            below = graph.subclasses[upper]
            new = [lower for lower in below[counts[below] > 0].tolist() if lower not in ways]
            ways |= dict.fromkeys(new, upper)
            queue += new
        known |= dict.fromkeys(queue, True)
        return True

    def _statement(self, row: int) -> Statement:
        facts = self._facts
        return Statement(self.graph.roles[facts.role[row]], self.graph.term(facts.value[row]))
