"""Analogies between classes: siblings, and children that add the same thing to their parents."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from itertools import combinations, compress, islice
from typing import NamedTuple

import numpy as np

from fcakg.analogy.facts import FactTable, Statement
from fcakg.analogy.generation.contrasts import Contrasts
from fcakg.analogy.generation.diversity import Theme, varied
from fcakg.analogy.generation.explanation import (
    CLASS,
    INSTANCES,
    TERMS,
    Analogy,
    Explainer,
    restriction,
    stopped,
)
from fcakg.analogy.generation.frames import PARENT_CHILD, SIBLING, Frames
from fcakg.analogy.hierarchy.metrics import NONE
from fcakg.analogy.modelling.differences import Differences
from fcakg.core.bits import Mask
from fcakg.el import build
from fcakg.graph.adjacency import sorted_set

#: How many classes with one mark are paired with each other.
_MEMBERS = 6


class _Source(Enum):
    """Where a mark comes from, and what an analogy is worth that rests on it."""

    INSTANCES = 1.5
    QUALIFIER = 1.3
    STATEMENT = 1.2
    LABEL = 0.6
    PARENT = 0.35


class _Side(NamedTuple):
    child: int
    parent: int
    worth: float
    #: What sets the child apart, unless only its label does.
    statement: Statement | None = None


class _Mark(NamedTuple):
    """What the sides of an analogy have in common."""

    kind: str
    source: _Source
    key: object


class ClassAnalogies:
    """The analogies among some classes, best first, from the `limit` largest subclass pairs."""

    def __init__(
        self,
        facts: FactTable,
        frames: Frames,
        eligible: Mask,
        limit: int,
        contrasts: Contrasts | None,
    ) -> None:
        self._facts, self._frames, self._graph = facts, frames, facts.graph
        self._differences = Differences(facts)
        columns = frames.pairs
        rows = np.flatnonzero(eligible[columns.parent])
        if contrasts:
            ends = (contrasts.terms(side[rows]) for side in (columns.child, columns.parent))
            rows = rows[contrasts.main(*ends)]
        rows = rows[:limit]
        sizes = np.log2(2 + columns.instance_count[rows]).clip(max=7)
        # The largest classes of an ontology are its vaguest.
        vagueness = frames.counts[columns.parent[rows]] / max(10_000, len(self._graph.entities))
        worth = frames.worth[rows] * sizes * (1 - columns.class_overlap[rows] / 2)
        worth /= 1 + 8 * vagueness
        groups: dict[_Mark, list[_Side]] = defaultdict(list)
        order = np.argsort(-worth, kind="stable")
        ordered = (columns.child[rows[order]], columns.parent[rows[order]], worth[order])
        for side in map(_Side, *(column.tolist() for column in ordered)):
            for mark, statement in self._marks(side):
                specificity = facts.specificity(statement) if statement else 1
                groups[mark].append(_Side(*side[:2], side.worth * specificity, statement))
        self._candidates = [
            (number, mark, one, other)
            for number, (mark, sides) in enumerate(groups.items())
            for one, other in combinations(islice(sides, _MEMBERS), 2)
            if _fit(mark, one, other)
            if not (contrasts and mark.source is _Source.LABEL and len(sides) > _MEMBERS)
        ]
        if contrasts:
            # Siblings must differ themselves, and namesakes by their parents.
            sides = [
                s[mark.kind == PARENT_CHILD] for _, mark, *two in self._candidates for s in two
            ]
            terms = contrasts.terms(np.array(sides, np.int64))
            differ = contrasts.differ(terms[::2], terms[1::2])
            self._candidates = list(compress(self._candidates, differ))

    def __len__(self) -> int:
        return len(self._candidates)

    def _marks(self, side: _Side) -> Iterator[tuple[_Mark, Statement | None]]:
        found = self._differences.of(side.child, side.parent)
        sources = {
            _Source.INSTANCES: found.of_instances,
            _Source.QUALIFIER: found.qualifiers,
            _Source.STATEMENT: found.statements,
        }
        for source, statements in sources.items():
            for statement in statements:
                if all(map(self._facts.is_readable, statement)):
                    yield _Mark(PARENT_CHILD, source, statement), statement
                    yield _Mark(SIBLING, source, (side.parent, statement.predicate)), statement
        if found.modifier:
            yield _Mark(PARENT_CHILD, _Source.LABEL, found.modifier.lower()), None
        yield _Mark(SIBLING, _Source.PARENT, side.parent), None

    def explained(self, explainer: Explainer, kinds: frozenset[str]) -> Iterator[Analogy]:
        candidates = [found for found in self._candidates if found[1].kind in kinds]
        sources = np.array([mark.source.value for _, mark, _, _ in candidates])
        scores = sources * [min(a.worth, b.worth) for _, _, a, b in candidates]
        keys = np.array([(n, *a[:2], *b[:2]) for n, _, a, b in candidates], int).reshape(-1, 5).T
        themes = [Theme([keys[1], keys[3]], 1), Theme([keys[2], keys[4]], 0.5), Theme([keys[0]], 1)]
        themes.append(Theme([np.unique(sources, return_inverse=True)[1]], 0.15))
        seen = set()
        for index, score in varied(scores, themes, lambda at: self._check(*candidates[at][1:])):
            _, mark, one, other = candidates[index]
            if (pair := frozenset((one.child, other.child))) not in seen:
                seen.add(pair)
                yield self._explain(explainer, mark, one, other, score)

    def _check(self, mark: _Mark, one: _Side, other: _Side) -> float:
        """0 if one child lies above the other, and little if the sides are nearly the same."""
        above, term = self._frames.above, self._differences.term
        if one.child in above((other.child,)) or other.child in above((one.child,)):
            return 0
        if not all(self._facts.is_readable(term(c)) for c in (*one[:2], *other[:2])):
            return 0.2
        nested = one.parent in above((other.parent,)) or other.parent in above((one.parent,))
        return 0.5 if nested and mark.kind == PARENT_CHILD else 1

    def _explain(
        self, explainer: Explainer, mark: _Mark, one: _Side, other: _Side, score: float
    ) -> Analogy:
        graph, sides, source = self._graph, (one, other), mark.source
        a, b, c, d = terms = [graph.classes[index] for index in (*one[:2], *other[:2])]
        names = [explainer.said(term) for term in terms]
        own = [[restriction(side.statement)] if side.statement else [] for side in sides]
        alike = mark.kind == PARENT_CHILD
        leading = []
        if source in (_Source.STATEMENT, _Source.INSTANCES):
            leading = own[0] if alike else [build.some(own[0][0].role)]

        reasons = []
        if source is _Source.STATEMENT:
            # The classes are entities too, and it is of these that the statements hold.
            holds_of, members, heads = TERMS, graph.names.ids([a, c]), [NONE] * 3
        else:
            extents = [graph.extent(side.child) for side in sides]
            holds_of, members = INSTANCES, sorted_set(np.concatenate(extents))
            common = self._frames.nearest((one.parent,), (other.parent,)) if alike else one.parent
            heads = [common, one.child, other.child]
            if source is _Source.LABEL:
                reasons.append(f'each name adds "{self._differences.modifier(*one[:2])}"')
            elif source is _Source.PARENT:
                reasons.append(self._shares(one, other, len(members)))
            if min(map(len, extents)) < 2:
                members = members[:0]  # All that is said of a lone instance would seem typical.
            elif source is _Source.PARENT:
                own = [explainer.distinctive(*pair) for pair in (extents, extents[::-1])]
        every = "" if source in (_Source.STATEMENT, _Source.QUALIFIER) else "every "
        clauses = [
            f"{every}{name} {explainer.predicate(explainer.expression(NONE, parts))}"
            for name, parts in zip(names[::2], own, strict=True)
            if parts
        ]
        reasons += [", and ".join(clauses)] * bool(clauses)
        sentence = stopped("{} is to {} as {} is to {}: {}".format(*names, "; ".join(reasons)))
        # A qualifier is about the subclass statement, which no expression can speak of.
        added = [[], []] if source is _Source.QUALIFIER else own
        both, first, second = map(
            explainer.expression, heads, [explainer.shared(members, leading), *added]
        )
        return Analogy(CLASS, mark.kind, a, b, c, d, both, first, second, holds_of, sentence, score)

    def _shares(self, one: _Side, other: _Side, either: int) -> str:
        """How two siblings divide their parent's instances."""
        first, second, total = self._frames.counts[[one.child, other.child, one.parent]].tolist()
        if not either:
            return "both are kinds of it"
        common = f"{first + second - either:,}" if first + second > either else "none"
        return f"they hold {first:,} and {second:,} of its {total:,} instances, {common} in common"


def _fit(mark: _Mark, one: _Side, other: _Side) -> bool:
    """Parents differ under one statement, and statements differ under one parent."""
    if one.child == other.child:
        return False
    if mark.kind == PARENT_CHILD:
        return one.parent != other.parent
    return mark.source is _Source.PARENT or one.statement != other.statement
