"""Our own model: logistic regression on similarities of meaning, wording and category."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from fcakg.analogy.classification import folds, learners
from fcakg.analogy.classification.features import Matrix, Similarities
from fcakg.analogy.classification.placement import Placement
from fcakg.analogy.classification.quadruples import Quadruple, Quadruples, read_quadruples
from fcakg.analogy.facts import opened
from fcakg.core.result import Item, Rows
from fcakg.embeddings import DEFAULT_MODEL, Embedder, Source, load
from fcakg.errors import InputError
from fcakg.graph.sources import GraphSource


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Predictions(Rows[Item]):
    """A probability or a verdict for each quadruple; None where there is nothing to compare."""

    _quadruples: Sequence[Quadruple]
    _heading: str

    _noun = "prediction"

    @property
    def _columns(self) -> tuple[str, str]:
        return "quadruple", self._heading

    def _rows(self) -> Iterator[tuple[str, Item]]:
        return zip(map(str, self._quadruples), self, strict=True)


@dataclass(frozen=True, eq=False, repr=False)
class QuadrupleClassifier:
    """Tells analogies from other quadruples. `train` makes one.

    Attributes:
        notes: What the training data lacked.
    """

    _model: Embedder
    _blocks: Sequence[str]
    _placement: Placement | None
    _scorer: learners.Scorer
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<QuadrupleClassifier: by {', '.join(self._blocks)}>"

    def probabilities(self, quadruples: Quadruples) -> Predictions[float | None]:
        """How likely each quadruple is to be an analogy.

        Args:
            quadruples: Quadruples, or a file of them.

        Returns:
            The probabilities; None where the texts give nothing to compare.

        >>> from fcakg import analogy
        >>> rows = analogy.dataset("examples/analogy/culture.ttl", 40)
        >>> classifier = analogy.train(rows, "examples/vectors.txt")
        >>> 0 < classifier.probabilities(rows)[0] < 1
        True
        """
        chances, notes = [], []
        if rows := read_quadruples(quadruples):
            features = Similarities(rows, self._model, self._placement)
            scores = self._scorer(np.hstack([features.block(name) for name in self._blocks]))
            known = zip(np.exp(-np.logaddexp(0, -scores)).tolist(), features.readable, strict=True)
            chances = [chance if readable else None for chance, readable in known]
            notes = gaps(rows) + features.notes
        return Predictions(chances, tuple(notes), _quadruples=rows, _heading="probability")

    def predict(self, quadruples: Quadruples) -> Predictions[bool | None]:
        """Whether each quadruple is an analogy.

        Args:
            quadruples: Quadruples, or a file of them.

        Returns:
            The verdicts; None where the texts give nothing to compare.

        >>> from fcakg import analogy
        >>> rows = analogy.dataset("examples/analogy/culture.ttl", 40)
        >>> classifier = analogy.train(rows, "examples/vectors.txt")
        >>> classifier.predict(rows)[:1]
        [True]
        """
        chances = self.probabilities(rows := read_quadruples(quadruples))
        verdicts = [None if chance is None else chance > 0.5 for chance in chances]
        return Predictions(verdicts, chances.notes, _quadruples=rows, _heading="analogous")


def train(
    quadruples: Quadruples, embeddings: Source = DEFAULT_MODEL, *, graph: GraphSource | None = None
) -> QuadrupleClassifier:
    """Learn to tell analogies from labelled quadruples.

    Args:
        quadruples: Quadruples, or a file of them.
        embeddings: The source of vectors.
        graph: A class hierarchy with labels, as background knowledge. It need not hold the items.

    Returns:
        The classifier.

    >>> from fcakg import analogy
    >>> rows = analogy.dataset("examples/analogy/culture.ttl", 40)
    >>> analogy.train(rows, "examples/vectors.txt")
    <QuadrupleClassifier: by sentences, words, topics, wording, categories, labels>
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
    return QuadrupleClassifier(
        features.model, features.available(), features.placement, scorer, notes
    )


def features_of(
    rows: Sequence[Quadruple], embeddings: Source, graph: GraphSource | None
) -> Similarities:
    model = load(embeddings)
    return Similarities(rows, model, None if graph is None else Placement(opened(graph), model))


def own_model(features: Similarities) -> tuple[Matrix, learners.Learner]:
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
