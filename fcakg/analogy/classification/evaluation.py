"""The paper's Table 4, with controls and our own model, under repeated nested cross-validation."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fcakg.analogy.classification import learners
from fcakg.analogy.classification.classifier import features_of, gaps, own_model
from fcakg.analogy.classification.features import Features, Matrix, offsets
from fcakg.analogy.classification.folds import check_enough, groups, splits, truth
from fcakg.analogy.classification.quadruples import Quadruple, Quadruples, read_quadruples
from fcakg.core.bits import Ids, Mask
from fcakg.core.files import FilePath
from fcakg.core.progress import track
from fcakg.embeddings import DEFAULT_MODEL, Embedder, Source, cosine, load
from fcakg.errors import InputError, unknown, whole_number
from fcakg.graph.sources import GraphSource

SENTENCES, SVM, OWN = "sentence similarity", "sentence SVM", "fcakg"
PARENTS, GAPS = "control: parents alone", "control: which texts are missing"


@dataclass(frozen=True)
class Score:
    """A row of the table."""

    model: str
    supervised: bool
    #: The quadruples that the model has vectors for. The others are left out, not scored as 0.
    rows: int
    #: The mean over the repeats, and their standard deviation. None if there are too few rows.
    accuracy: float | None
    spread: float | None
    #: The paper's method: the best threshold on all rows, and its accuracy on the same rows.
    threshold: float | None = None
    tuned_accuracy: float | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """The scores of all models on one data set. `evaluation["fcakg"]` is our own."""

    scores: tuple[Score, ...]
    quadruples: tuple[Quadruple, ...]
    #: For each model with a threshold, the similarity of each quadruple; NaN if it has none.
    similarities: dict[str, Matrix]
    notes: tuple[str, ...]
    _features: Features = field(repr=False)

    def __getitem__(self, model: str) -> Score:
        scores = {score.model: score for score in self.scores}
        if model not in scores:
            raise unknown("model", model, scores)
        return scores[model]

    def __repr__(self) -> str:
        return f"<Evaluation: {len(self.scores)} models on {len(self.quadruples):,} quadruples>"

    def to_dict(self) -> dict[str, Any]:
        return {"scores": [vars(score) for score in self.scores], "notes": list(self.notes)}

    def figures(self, folder: FilePath, format: str = "svg") -> list[Path]:
        """Draw the paper's Figures 1 to 3 into a folder, as SVG, PNG or PDF."""
        from fcakg.analogy.classification.figures import draw

        return draw(self.similarities, self._features, Path(folder), format)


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
    """Compare the paper's baselines and our own model on labelled quadruples.

    embeddings: the sentence model, in the place of the paper's BERT.
    word_vectors: GloVe or word2vec files, for the vector offset baselines.
    graph: a class hierarchy that our own model may use as background knowledge.
    """
    folds, repeats = whole_number("folds", folds, 2), whole_number("repeats", repeats, 1)
    seeds = np.random.SeedSequence(whole_number("seed", seed)).generate_state(repeats).tolist()
    rows = read_quadruples(quadruples)
    analogous, group = truth(rows), groups(rows)
    check_enough(analogous, group)
    single = isinstance(word_vectors, str | os.PathLike | Embedder)
    sources: Any = [word_vectors] if single else word_vectors
    features = features_of(rows, embeddings, graph)
    words = [Features(rows, load(source)) for source in sources]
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
    return Evaluation(tuple(scores), tuple(rows), similarities, tuple(notes), features)


def _methods(features: Features, words: list[Features]) -> Iterator[_Method]:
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
    absent = np.array(
        [
            [not text for i in q.items for text in (i.label, i.description)]
            for q in features.quadruples
        ]
    )
    if (absent != absent[0]).any():
        yield baseline(GAPS, absent, learners.logistic([np.arange(absent.shape[1])]))
    yield _Method(OWN, *own_model(features), features.readable)


def _score(
    method: _Method, analogous: Mask, group: Ids, plans: list[list[tuple[Ids, Ids]]]
) -> Score:
    name, table, learner, usable = method
    supervised, count = learner is not learners.threshold, int(usable.sum())
    try:
        check_enough(analogous[usable], group[usable])
    except InputError:
        return Score(name, supervised, count, None, None)
    hits = np.zeros(len(plans))
    turns = [(repeat, split) for repeat, plan in enumerate(plans) for split in plan]
    for repeat, split in track(turns, f"Cross-validating {name}"):
        train, test = (side[usable[side]] for side in split)
        if len(test):
            scorer = learner(table[train], analogous[train], group[train])
            hits[repeat] += ((scorer(table[test]) > 0) == analogous[test]).sum()
    result = name, supervised, count, float(hits.mean() / count), float(hits.std() / count)
    if supervised:
        return Score(*result)
    known = table[usable, 0], analogous[usable]
    return Score(*result, learners.best_threshold(*known), float(learners.accuracies(*known).max()))
