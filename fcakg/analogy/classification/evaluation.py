"""The paper's Table 4, with controls and our own model, under repeated nested cross-validation."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fcakg.analogy.classification import figures, learners
from fcakg.analogy.classification.classifier import features_of, gaps, own_model
from fcakg.analogy.classification.features import Matrix, Similarities, offsets
from fcakg.analogy.classification.folds import check_enough, groups, splits, truth
from fcakg.analogy.classification.quadruples import Quadruples, read_quadruples
from fcakg.core.bits import Ids, Mask
from fcakg.core.files import FilePath
from fcakg.core.progress import track
from fcakg.core.result import Result
from fcakg.embeddings import DEFAULT_MODEL, Embedder, Source, cosine, load
from fcakg.errors import InputError, unknown, whole_number
from fcakg.graph.sources import GraphSource

SENTENCES, SVM, OWN = "sentence similarity", "sentence SVM", "fcakg"
PARENTS, GAPS = "control: parents alone", "control: which texts are missing"


@dataclass(frozen=True)
class ModelScore:
    """A row of the paper's Table 4.

    Attributes:
        model: Its name.
        supervised: Whether it learns more than a threshold.
        rows: The quadruples that it has vectors for. The others are left out, not scored as 0.
        accuracy: The mean over the repeats; None if there are too few rows.
        spread: Their standard deviation.
        threshold: The best threshold on all rows, which is the paper's method.
        tuned_accuracy: Its accuracy on the same rows.
    """

    model: str
    supervised: bool
    rows: int
    accuracy: float | None
    spread: float | None
    threshold: float | None = None
    tuned_accuracy: float | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Result):
    """The scores of all models on one data set. `evaluation["fcakg"]` is fcakg's own.

    Attributes:
        scores: One for each model.
        notes: What the data lacked.
    """

    scores: tuple[ModelScore, ...]
    #: For each model with a threshold, the similarity of each quadruple; NaN if it has none.
    _similarities: dict[str, Matrix]
    _features: Similarities
    notes: tuple[str, ...] = ()

    _columns = tuple(part.name for part in fields(ModelScore))

    @property
    def status(self) -> str:
        """How many models were scored, on how many quadruples."""
        return f"{len(self.scores)} models on {len(self._features.quadruples):,} quadruples"

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        return map(astuple, self.scores)

    def __getitem__(self, model: str) -> ModelScore:
        scores = {score.model: score for score in self.scores}
        if model not in scores:
            raise unknown("model", model, scores)
        return scores[model]

    def figures(self, folder: FilePath, format: str = "svg") -> list[Path]:
        """Draw the paper's Figures 1 to 3. It needs the extra `plot`.

        Args:
            folder: Where to write them.
            format: "svg", "png" or "pdf".

        Returns:
            The three files.

        >>> from fcakg import analogy
        >>> rows = analogy.dataset("examples/analogy/culture.ttl", 40)
        >>> scores = analogy.evaluate(rows, "examples/vectors.txt", folds=2, repeats=1)
        >>> [path.stem for path in scores.figures("figures")]
        ['thresholds', 'similarities', 'categories']
        """
        return figures.draw(self._similarities, self._features, Path(folder), format)


class _Method(NamedTuple):
    name: str
    table: Matrix
    learner: learners.Learner
    usable: Mask


def evaluate(
    quadruples: Quadruples,
    embeddings: Source = DEFAULT_MODEL,
    *,
    word_vectors: Iterable[Source] | Source = (),
    graph: GraphSource | None = None,
    folds: int = 10,
    repeats: int = 5,
    seed: int = 0,
) -> Evaluation:
    """Compare the paper's baselines and fcakg's model by nested cross-validation.

    Args:
        quadruples: Labelled quadruples, or a file of them.
        embeddings: The sentence model, in the place of the paper's BERT.
        word_vectors: GloVe or word2vec files, for the baselines of vector offsets.
        graph: A class hierarchy that fcakg's model may use as background knowledge.
        folds: How many outer folds.
        repeats: How often to draw them.
        seed: The seed of all random choices.

    Returns:
        The paper's Table 4, with controls.

    >>> from fcakg import analogy
    >>> rows = analogy.dataset("examples/analogy/culture.ttl", 40)
    >>> scores = analogy.evaluate(rows, "examples/vectors.txt", folds=2, repeats=1)
    >>> scores["fcakg"].rows
    40
    """
    folds, repeats = whole_number("folds", folds, 2), whole_number("repeats", repeats, 1)
    seeds = np.random.SeedSequence(whole_number("seed", seed)).generate_state(repeats).tolist()
    rows = read_quadruples(quadruples)
    analogous, group = truth(rows), groups(rows)
    check_enough(analogous, group)
    single = isinstance(word_vectors, str | os.PathLike | Embedder)
    sources: Any = [word_vectors] if single else word_vectors
    features = features_of(rows, embeddings, graph)
    words = [Similarities(rows, load(source)) for source in sources]
    methods = list(_methods(features, words))

    plans = [splits(analogous, group, folds, each) for each in seeds]
    with learners.small_fits():
        scores = [_score(method, analogous, group, plans) for method in methods]
    similarities = {m.name: m.table[:, 0] for m in methods if m.learner is learners.threshold}
    notes = gaps(rows) + [note for each in (features, *words) for note in each.notes]
    for method in methods:
        if not method.usable.all():
            kept = analogous[method.usable]
            notes.append(
                f"{method.name}: {len(rows) - len(kept):,} of {len(rows):,} rows lack a vector "
                f"and are left out; {kept.sum():,} of the other {len(kept):,} are analogies"
            )
    if len(plans[0]) < folds:
        notes.append(f"there are only enough groups of rows for {len(plans[0])} folds")
    return Evaluation(tuple(scores), similarities, features, tuple(notes))


def _methods(features: Similarities, words: list[Similarities]) -> Iterator[_Method]:
    def baseline(name: str, table: Any, learner: learners.Learner = learners.threshold) -> _Method:
        matrix = np.asarray(table, float).reshape(len(features.quadruples), -1)
        return _Method(name, matrix, learner, ~np.isnan(matrix).any(axis=1))

    names = [Path(each.model.name).name for each in words]
    for each, name in zip(words, names, strict=True):
        shown = name if names.count(name) == 1 else each.model.name
        yield baseline(f"offsets: {shown}", offsets(each.labels))
    a, b, c, d = features.sentences
    yield baseline(SENTENCES, cosine(a, c))
    yield baseline(SVM, np.hstack([abs(a - c), a * c]), learners.support_vectors)
    yield baseline(PARENTS, cosine(b, d))
    texts = ((i.label, i.description) for row in features.quadruples for i in row.items)
    absent = np.array([not text for both in texts for text in both]).reshape(-1, 8)
    if (absent != absent[0]).any():
        yield baseline(GAPS, absent, learners.logistic([np.arange(absent.shape[1])]))
    yield _Method(OWN, *own_model(features), features.readable)


def _score(
    method: _Method, analogous: Mask, group: Ids, plans: list[list[tuple[Ids, Ids]]]
) -> ModelScore:
    name, table, learner, usable = method
    supervised, count = learner is not learners.threshold, int(usable.sum())
    try:
        check_enough(analogous[usable], group[usable])
    except InputError:
        return ModelScore(name, supervised, count, None, None)
    hits = np.zeros(len(plans))
    turns = [(repeat, split) for repeat, plan in enumerate(plans) for split in plan]
    for repeat, split in track(turns, f"Cross-validating {name}"):
        train, test = (side[usable[side]] for side in split)
        if len(test):
            scorer = learner(table[train], analogous[train], group[train])
            hits[repeat] += ((scorer(table[test]) > 0) == analogous[test]).sum()
    result = name, supervised, count, float(hits.mean() / count), float(hits.std() / count)
    if supervised:
        return ModelScore(*result)
    known = table[usable, 0], analogous[usable]
    return ModelScore(
        *result, learners.best_threshold(*known), float(learners.accuracies(*known).max())
    )
