"""Our own model: logistic regression on similarities of meaning, wording and category."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import numpy as np

from fcakg.analogy.classification import folds, learners
from fcakg.analogy.classification.features import Features, Matrix
from fcakg.analogy.classification.placement import Placement
from fcakg.analogy.classification.quadruples import Quadruple, Quadruples, read_quadruples
from fcakg.analogy.listing import Listing
from fcakg.analogy.statements import opened
from fcakg.embeddings import DEFAULT_MODEL, Embedder, Source, load
from fcakg.errors import InputError
from fcakg.graph.sources import GraphSource


@dataclass(frozen=True, eq=False)
class Classifier:
    """Tells analogies from other quadruples. `train` makes one."""

    model: Embedder
    blocks: tuple[str, ...]
    _placement: Placement | None = field(repr=False)
    _scorer: learners.Scorer = field(repr=False)
    #: What the training data lacked.
    notes: tuple[str, ...] = field(repr=False)

    def probabilities(self, quadruples: Quadruples) -> Listing[float | None]:
        """How likely each is to be an analogy; None where the texts give nothing to compare."""
        if not (rows := read_quadruples(quadruples)):
            return Listing()
        features = Features(rows, self.model, self._placement)
        scores = self._scorer(np.hstack([features.block(name) for name in self.blocks]))
        chances = np.exp(-np.logaddexp(0, -scores)).tolist()
        readable = features.readable.tolist()
        return Listing(
            [chance if known else None for chance, known in zip(chances, readable, strict=True)],
            gaps(rows) + features.notes,
        )

    def predict(self, quadruples: Quadruples) -> Listing[bool | None]:
        """Whether each is an analogy."""
        chances = self.probabilities(quadruples)
        return Listing([None if p is None else p > 0.5 for p in chances], chances.notes)


def train(
    quadruples: Quadruples, embeddings: Source = DEFAULT_MODEL, *, graph: GraphSource | None = None
) -> Classifier:
    """A classifier that has learnt from labelled quadruples.

    graph: a class hierarchy with labels, as background knowledge. It need not hold the items.
    """
    rows = read_quadruples(quadruples)
    analogous, groups = folds.truth(rows), folds.groups(rows)
    folds.check_enough(analogous, groups)
    features = features_of(rows, embeddings, graph)
    if not features.readable.any():
        raise InputError(f"{features.model.name} knows too few of the quadruples' words")
    table, learner = own_model(features)
    with learners.small_fits():
        scorer = learner(table, analogous, groups)
    notes = (*gaps(rows), *features.notes)
    return Classifier(
        features.model, tuple(features.available()), features.placement, scorer, notes
    )


def features_of(rows: Sequence[Quadruple], embeddings: Source, graph: GraphSource) -> Features:
    model = load(embeddings)
    return Features(rows, model, None if graph is None else Placement(opened(graph), model))


def own_model(features: Features) -> tuple[Matrix, learners.Learner]:
    """The columns, and a learner that chooses how many of their blocks to use."""
    names = features.available()
    blocks = [features.block(name) for name in names]
    ends = pairwise(accumulate((block.shape[1] for block in blocks), initial=0))
    columns = {name: np.arange(*span) for name, span in zip(names, ends, strict=True)}
    choices = [names[:count] for count in sorted({1, 2, 3, 5, len(names)})]
    if "hierarchy" in names:
        choices += [[*names[:count], "hierarchy"] for count in range(3)]
    sets = [np.concatenate([columns[name] for name in choice]) for choice in choices]
    return np.hstack(blocks), learners.logistic(sets)


def gaps(quadruples: Sequence[Quadruple]) -> list[str]:
    """How many labels and descriptions are missing, as sentences for the user."""
    items = [item for row in quadruples for item in row.items]
    missing = {
        "label": sum(not item.label for item in items),
        "description": sum(not item.description for item in items),
    }
    return [f"{n:,} of {len(items):,} items have no {part}" for part, n in missing.items() if n]
