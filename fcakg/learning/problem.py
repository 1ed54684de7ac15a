"""A learning problem: examples in a graph, and the language of its hypotheses."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import Self

import numpy as np

from fcakg.core.bits import Ids
from fcakg.core.text import abridged
from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import Expression
from fcakg.el.language import Language
from fcakg.el.queries import Entities, entity_ids
from fcakg.errors import InputError, UnknownNameError
from fcakg.graph.index import Index
from fcakg.graph.loading import NO_DATA
from fcakg.graph.sources import GraphSource, index_of
from fcakg.learning.options import LearningOptions
from fcakg.learning.target import LabelRole

#: How far the depth grows unless the user sets it.
DEEPEST = 32
_NAMED = 5


@dataclass(frozen=True, eq=False)
class Problem:
    """The examples are distinct and ascending. Without negatives, learning is from positives."""

    graph: Index
    positives: Ids
    negatives: Ids
    options: LearningOptions
    #: How the examples were chosen, and what was hidden.
    notes: tuple[str, ...] = ()
    #: The user's graph, if `graph` is that with some classes hidden.
    source: Index | None = None
    #: The class that is to be defined, if it exists already.
    defined: str | None = None

    @classmethod
    def of(
        cls,
        graph: GraphSource,
        positives: Entities | None,
        negatives: Entities | None,
        options: LearningOptions,
        target: str | None = None,
    ) -> Self:
        """From what users give."""
        held = index_of(graph)
        if target is not None:
            return cls._of_target(
                *LabelRole.with_value(held, target), positives, negatives, options
            )
        wanted, unwanted = example_ids(held, positives, negatives)
        if not len(wanted) and held.is_ontology:
            raise InputError(f"{NO_DATA}; `define` learns a definition for one of them")
        if not len(wanted):
            raise InputError("there are no positive examples; give `positives` or `target`")
        if not len(unwanted) and isinstance(negatives, str | Expression | PathLike):
            raise InputError(
                f"there are no negative examples in {str(negatives)!r}; "
                "leave it out to learn from positives alone"
            )
        return cls(held, wanted, unwanted, options)

    @classmethod
    def _of_target(
        cls,
        target: LabelRole,
        value: str | None,
        positives: Entities | None,
        negatives: Entities | None,
        options: LearningOptions,
    ) -> Self:
        """Examples that are not given come from the labels."""
        graph, notes = target.source, []
        if positives is None:
            if value is None:
                value = target.positive_value()
                notes.append(f"The positives are the entities whose {target.name} is {value}.")
            positives = graph.entities.take(target.having(value))
        elif value is not None:
            raise InputError("give `positives` or a value in `target`, not both")
        given = cls.of(graph, positives, negatives, options)
        wanted, unwanted = given.positives, given.negatives
        if not len(unwanted):
            unwanted = np.setdiff1d(target.entities, wanted)
        roles = target.roles(options.roles)
        labels = np.repeat([1, 0], [len(wanted), len(unwanted)])
        notes += target.notes(np.concatenate([wanted, unwanted]), labels, roles)
        options = replace(options, roles=roles)
        return cls(target.graph, wanted, unwanted, options, tuple(notes), graph)

    def with_options(self, options: LearningOptions) -> Self:
        """The same examples, and what has been worked out of the graph."""
        other = replace(self, options=options)
        other.__dict__["evaluator"] = self.evaluator
        return other

    @property
    def labelled(self) -> bool:
        """Whether there are negatives."""
        return len(self.negatives) > 0

    @cached_property
    def language(self) -> Language:
        options = self.options
        depth = DEEPEST if options.depth is None else options.depth
        ranges = 0 if options.every_bound else options.ranges or 0
        return Language.of(
            self.graph, depth, options.roles, options.values, bool(options.inverse), ranges
        )

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.graph)


def example_ids(
    graph: Index, positives: Entities | None, negatives: Entities | None
) -> tuple[Ids, Ids]:
    """The positives and the negatives, of which none may be both."""
    wanted, unwanted = _ids(graph, positives, "positive"), _ids(graph, negatives, "negative")
    if len(both := np.intersect1d(wanted, unwanted, assume_unique=True)):
        raise InputError(
            f"{named(graph, both)} {'is' if len(both) == 1 else 'are'} among both the positive "
            "and the negative examples; keep each example in one list"
        )
    return wanted, unwanted


def _ids(graph: Index, entities: Entities | None, kind: str) -> Ids:
    if isinstance(entities, Mapping):
        raise InputError(
            f"the {kind} examples are a mapping, whose values would be ignored; "
            "give the positives and the negatives as two lists"
        )
    try:
        return entity_ids(graph, () if entities is None else entities)
    except UnknownNameError as error:
        raise UnknownNameError(f"in the {kind} examples: {error}") from None


def named(graph: Index, entities: Ids) -> str:
    """The first few of some entities, for a sentence."""
    first = graph.entities.take(entities[: _NAMED + 1])
    return abridged([*map(graph.names.show, first)], _NAMED, len(entities))
