"""Two tests of the relation itself, in which similar parents give nothing away."""

from collections import defaultdict
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from fcakg.analogy.classification import learners
from fcakg.analogy.classification.classifier import train
from fcakg.analogy.classification.features import Matrix, Similarities, offsets
from fcakg.analogy.classification.folds import truth
from fcakg.analogy.classification.quadruples import Item, Quadruple, records
from fcakg.analogy.modelling.differences import modifier
from fcakg.core.files import FilePath
from fcakg.core.result import Rows
from fcakg.embeddings import DEFAULT_MODEL, Embedder, Source, cosine, load, units
from fcakg.errors import InputError, require, whole_number

_TRIES = 20


class ProbeScore(NamedTuple):
    """A `model`'s `accuracy` on the `scored` cases, of the `total`, that it has vectors for."""

    model: str
    accuracy: float | None
    scored: int
    total: int


@dataclass(frozen=True, eq=False, repr=False)
class ProbeScores(Rows[ProbeScore]):
    """How well each model passes a probe, beginning with chance."""

    _noun, _columns = "model", ProbeScore._fields


class _Compound(NamedTuple):
    modifier: str
    head: str
    relation: str


def compounds(
    path: FilePath, embeddings: Source = DEFAULT_MODEL, *, size: int = 2000, seed: int = 0
) -> ProbeScores:
    """Do two noun compounds without a common word have the same relation?

    Args:
        path: A table with the columns modifier, head, relation and split. Models learn on the
            split "train", and are scored on "test".
        embeddings: The source of vectors.
        size: The most quadruples from each split, half of them analogous.
        seed: The seed of all random choices.

    Returns:
        The accuracy of each model.

    >>> compounds("examples/analogy/compounds.csv", "examples/vectors.txt")[0].model
    'chance'
    """
    size, random = whole_number("size", size, 2), Random(whole_number("seed", seed))
    splits = defaultdict(list)
    for line, row in records(path):
        if missing := [name for name in (*_Compound._fields, "split") if not row.get(name)]:
            raise InputError(f"this row has no {missing[0]}", file=path, line=line)
        splits[str(row["split"]).lower()].append(
            _Compound(*(str(row[c]) for c in _Compound._fields))
        )
    known, new = (_contrasts(splits[name], size, random) for name in ("train", "test"))
    if not (known and new):
        raise InputError("the splits train and test each need two relations or more", file=path)
    model = load(embeddings)
    chances = train(known, model).probabilities(new)
    seen, unseen = (_baselines(rows, model) for rows in (known, new))
    scores = {}
    for name, values in seen.items():
        usable = ~np.isnan(values)
        scores[name] = unseen[name] - learners.best_threshold(values[usable], truth(known)[usable])
    scores["fcakg"] = np.array(chances, float) - 0.5
    scores["fcakg, taught the relations"] = _same_relation(splits["train"], new, model) - 1
    hits = {name: ((s > 0) == truth(new))[~np.isnan(s)] for name, s in scores.items()}
    results = [_result(name, right, len(new)) for name, right in hits.items()]
    return ProbeScores(
        [ProbeScore("chance", 0.5, len(new), len(new)), *results], _unknown_words(new, model)
    )


def questions(
    path: FilePath, embeddings: Source = DEFAULT_MODEL, *, training: FilePath | None = None
) -> ProbeScores:
    """Which of some pairs is analogous to the stem?

    Args:
        path: JSON Lines with `stem` (two words), `choice` (pairs) and `answer` (from 0).
        embeddings: The source of vectors.
        training: Other questions, from which fcakg's model then learns.

    Returns:
        The accuracy of each model.

    >>> questions("examples/analogy/questions.jsonl", "examples/vectors.txt")[0].accuracy
    0.5
    """
    asked, model = _questions(path), load(embeddings)
    rows = [row for choices in asked for row in choices]
    scores = _baselines(rows, model)
    if training is not None:
        known = [row for choices in _questions(training) for row in choices]
        scores["fcakg"] = np.array(train(known, model).probabilities(rows), float)
    chance = float(np.mean([1 / len(choices) for choices in asked]))
    results = [ProbeScore("chance", chance, len(asked), len(asked))]
    ends = np.cumsum([len(choices) for choices in asked])[:-1]
    for name, values in scores.items():
        by_question = zip(np.split(values, ends), np.split(truth(rows), ends), strict=True)
        # A tie earns its share, so that the order of the choices does not count.
        hits = [right[s == s.max()].mean() for s, right in by_question if not np.isnan(s).any()]
        results.append(_result(name, np.array(hits), len(asked)))
    return ProbeScores(results, _unknown_words(rows, model))


def _result(name: str, hits: Matrix, total: int) -> ProbeScore:
    return ProbeScore(name, float(hits.mean()) if len(hits) else None, len(hits), total)


def _same_relation(known: list[_Compound], rows: list[Quadruple], model: Embedder) -> Matrix:
    """The likelihood ratio of one relation to any two, from a classifier of single compounds."""

    def vectors(pairs: list[tuple[str, str]]) -> Matrix:
        words = model.embed(word for pair in pairs for word in pair).vectors
        return units(words).reshape(len(pairs), -1).astype(float)

    examples = vectors([compound[:2] for compound in known])
    usable = ~np.isnan(examples).any(axis=1)
    relations = np.array([compound.relation for compound in known])[usable]
    classifier = require("sklearn.linear_model", "ml").LogisticRegression(max_iter=1000)
    with learners.small_fits():
        classifier.fit(examples[usable], relations, sample_weight=10)
    halves = [half for row in rows for half in (row.items[:2], row.items[2:])]
    asked = vectors([(modifier(child.label, head.label), head.label) for child, head in halves])
    chances = classifier.predict_proba(np.nan_to_num(asked))
    chances[np.isnan(asked).any(axis=1)] = np.nan
    priors = np.unique(relations, return_counts=True)[1] / len(relations)
    return np.asarray((chances[::2] * chances[1::2] / priors).sum(axis=1))


def _unknown_words(rows: list[Quadruple], model: Embedder) -> tuple[str, ...]:
    note = model.embed({item.label: None for row in rows for item in row.items}).note
    return (note,) if note else ()


def _baselines(rows: list[Quadruple], model: Embedder) -> dict[str, Matrix]:
    vectors = Similarities(rows, model).labels
    found = {"offsets": offsets(vectors), "control: parents alone": cosine(vectors[1], vectors[3])}
    return {name: values.astype(float) for name, values in found.items()}


def _contrasts(split: list[_Compound], size: int, random: Random) -> list[Quadruple]:
    """For each of some compounds, one of the same relation and one of another."""
    by_relation = defaultdict(list)
    for compound in split:
        by_relation[compound.relation].append(compound)
    rows: list[Quadruple] = []
    for one in random.sample(split, len(split)):
        partners = []
        for analogous, pool in ((True, by_relation[one.relation]), (False, split)):
            drawn = (random.choice(pool) for _ in range(_TRIES))
            apart = (other for other in drawn if set(one[:2]).isdisjoint(other[:2]))
            fitting = (other for other in apart if (other.relation == one.relation) == analogous)
            if other := next(fitting, None):
                partners.append(Quadruple(*_pair(one), *_pair(other), analogous))
        if len(partners) == 2:
            rows += partners
        if len(rows) + 2 > size:
            break
    return rows


def _pair(compound: _Compound) -> tuple[Item, Item]:
    return Item(f"{compound.modifier} {compound.head}"), Item(compound.head)


def _questions(path: FilePath) -> list[list[Quadruple]]:
    found = []
    for line, row in records(path):
        match row:
            case {"stem": [str(a), str(b)], "choice": list(choices), "answer": int(answer)} if (
                0 <= answer < len(choices) and all(map(_is_pair, choices))
            ):
                pairs = enumerate((Item(c), Item(d)) for c, d in choices)
                found.append([Quadruple(Item(a), Item(b), *pair, n == answer) for n, pair in pairs])
            case _:
                cause = "expected a stem of two words, a choice of pairs, and the answer's position"
                raise InputError(cause, file=path, line=line)
    return found


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and [type(word) for word in value] == [str, str]
