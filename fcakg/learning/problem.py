"""A learning problem: examples in a graph, and the language of its hypotheses."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from fcakg.bits import Ids
from fcakg.el.evaluation import Evaluator
from fcakg.el.language import Language
from fcakg.el.queries import Entities, entity_ids
from fcakg.errors import InputError, UnknownNameError
from fcakg.graph.loading import as_graph
from fcakg.graph.model import Graph
from fcakg.learning.options import Options

#: How far the depth grows unless the user sets it.
DEEPEST = 32
_NAMED = 5


@dataclass(frozen=True, eq=False)
class Problem:
    """The examples are distinct and ascending. Without negatives, learning is from positives."""

    graph: Graph
    positives: Ids
    negatives: Ids
    options: Options
    language: Language

    @classmethod
    def of(cls, graph: Any, positives: Entities, negatives: Entities | None, **given: Any) -> Self:
        """From what users give."""
        options, held = Options.of(**given), as_graph(graph)
        depth = DEEPEST if options.depth is None else options.depth
        language = Language.of(held, depth, options.roles, options.values, options.inverse)
        wanted = _examples(held, () if positives is None else positives, "positive")
        unwanted = _examples(held, () if negatives is None else negatives, "negative")
        if not len(wanted):
            raise InputError("there are no positive examples; give at least one")
        if len(both := np.intersect1d(wanted, unwanted, assume_unique=True)):
            raise InputError(
                f"{named(held, both)} {'is' if len(both) == 1 else 'are'} among both the positive "
                "and the negative examples; keep each example in one list"
            )
        return cls(held, wanted, unwanted, options, language)

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.graph)


def _examples(graph: Graph, entities: Entities, kind: str) -> Ids:
    if isinstance(entities, Iterable) and not isinstance(entities, str):
        entities = list(entities)
    try:
        return entity_ids(graph, entities)
    except UnknownNameError as error:
        raise UnknownNameError(f"in the {kind} examples: {error}") from None


def named(graph: Graph, entities: Ids, most: int = _NAMED) -> str:
    """The first few of some entities, for a sentence."""
    names = ", ".join(map(graph.names.show, graph.entities.take(entities[:most])))
    return names + (f" and {len(entities) - most:,} more" if len(entities) > most else "")
