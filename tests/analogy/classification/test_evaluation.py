import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from fcakg import InputError, embeddings
from fcakg.analogy import Item, Quadruple, evaluate, probes, read_quadruples, train
from fcakg.analogy.classification import folds, learners
from fcakg.analogy.classification.features import Similarities
from fcakg.analogy.classification.placement import Placement, likeness
from fcakg.graph.iris import SUBCLASS
from tests.analogy.conftest import HEADS, MODIFIERS
from tests.graphs import index_from


@pytest.fixture(scope="module")
def evaluation(quadruples, vectors):
    rows = [*quadruples, Quadruple("iron wire", "wire", "qqq", "zzz", True)]
    return evaluate(rows, vectors, word_vectors=vectors, folds=3, repeats=2)


@pytest.fixture(scope="module")
def hierarchy():
    kinds = {"iron": "stuff", "wire": "stuff", "beach": "place", "door": "place"}
    return index_from([(child, SUBCLASS, parent) for child, parent in kinds.items()])


def test_models_find_the_relation_and_the_control_does_not(evaluation):
    for model in ("fcakg", "offsets: words.txt", "sentence similarity"):
        assert evaluation[model].accuracy > 0.85
    assert evaluation["control: parents alone"].accuracy < 0.65


def test_rows_without_vectors_are_counted_and_left_out(evaluation):
    assert {score.rows for score in evaluation.scores} == {48}
    notes = " ".join(evaluation.notes)
    assert "196 of 196 items have no description" in notes
    assert "lacks 2 words, such as 'qqq', 'zzz'" in notes
    assert "1 of 49 rows lack a vector" in notes


def test_random_truth_cannot_be_learnt(quadruples, vectors):
    truth = np.random.default_rng(0).permutation(48) < 24
    rows = [replace(row, analogous=bool(t)) for row, t in zip(quadruples, truth, strict=True)]
    assert evaluate(rows, vectors, folds=3, repeats=1)["fcakg"].accuracy < 0.7


def test_folds_keep_groups_whole(quadruples):
    rows = [*quadruples[:-1], replace(quadruples[-1], child1=Item("retyped"))]
    groups = folds.groups(rows)
    assert groups[:24].tolist() == groups[24:].tolist() and len(set(groups)) == 24
    splits = folds.splits(folds.truth(rows), groups, 10, seed=3)
    assert sorted(row for _, test in splits for row in test) == list(range(48))
    assert all(set(groups[known]).isdisjoint(groups[test]) for known, test in splits)


def test_the_papers_rows_keep_their_counterparts(data):
    rows = read_quadruples(data / "lexical" / "wikidata-analogies" / "quadruples.tsv")
    groups = folds.groups(rows)
    assert groups[:100].tolist() == groups[100:].tolist()
    assert (rows[0].kind, rows[0].category1, rows[199].kind) == ("direct", "purpose", "negative")


def test_threshold_search():
    similarities, truth = np.array([0.105, 0.205, 0.405, 0.9]), np.array([0, 0, 1, 1], bool)
    assert learners.best_threshold(similarities, truth) == 0.31


def test_features_ignore_the_order_of_the_pairs_and_other_rows(quadruples, vectors, hierarchy):
    model = embeddings.load(vectors)
    placement = Placement(hierarchy, model)
    swapped = [Quadruple(*row.items[2:], *row.items[:2]) for row in quadruples[:5]]
    one, other = (Similarities(rows, model, placement) for rows in (quadruples, swapped))
    for name in one.available():
        np.testing.assert_allclose(one.block(name)[:5], other.block(name), atol=1e-5)


def test_a_hierarchy_brings_unlike_words_together(vectors, hierarchy):
    model = embeddings.load(vectors)
    left, right = (
        Placement(hierarchy, model).of(model.embed(words).vectors)
        for words in (["iron", "iron", "iron"], ["wire", "door", "qqq"])
    )
    related, unrelated, unknown = likeness(left, right)
    assert related > unrelated + 0.2 and np.isnan(unknown)


def test_a_trained_classifier(quadruples, vectors, hierarchy):
    new = [("silk tent", "tent"), ("sea tent", "tent"), ("qqq", "zzz")]
    rows = [Quadruple("iron door", "door", *pair) for pair in new]
    assert train(quadruples, vectors, graph=hierarchy).predict(rows) == [True, False, None]


def test_too_little_to_learn_from(quadruples, vectors):
    with pytest.raises(InputError, match="too few quadruples"):
        train(quadruples[:24], vectors)
    with pytest.raises(InputError, match="no value for `analogous`"):
        evaluate([Quadruple("a", "b", "c", "d")], vectors)


def test_figures(evaluation, tmp_path):
    paths = evaluation.figures(tmp_path / "new")
    titles = ["Accuracy by threshold", "by kind of analogy", "t-SNE of"]
    assert all(title in path.read_text() for title, path in zip(titles, paths, strict=True))


def test_compounds(vectors, tmp_path):
    lines = [
        f"{word},{head},{relation},{'train' if head in HEADS[:3] else 'test'}\n"
        for relation, words in MODIFIERS.items()
        for word in words
        for head in HEADS
    ]
    (tmp_path / "c.csv").write_text("modifier,head,relation,split\n" + "".join(lines))
    scores = {r.model: r.accuracy for r in probes.compounds(tmp_path / "c.csv", vectors)}
    assert max(scores.pop("chance"), scores.pop("control: parents alone")) < 0.7
    assert len(scores) == 3 and min(scores.values()) > 0.9


def test_questions(vectors, tmp_path):
    asked = [
        {"stem": [word, "wire"], "choice": [["sea", "wire"], ["silk", "wire"]], "answer": 1}
        for word in [*MODIFIERS["stuff"], "qqq"]
    ]
    path = tmp_path / "q.jsonl"
    path.write_text("\n".join(map(json.dumps, asked)))
    assert probes.questions(path, vectors, training=path) == [
        ("chance", 0.5, 5, 5),
        ("offsets", 1.0, 4, 5),
        ("control: parents alone", 0.5, 5, 5),
        ("fcakg", pytest.approx(0.9), 5, 5),
    ]
    path.write_text('{"stem": ["a", "b"], "choice": [["c"]], "answer": 0}')
    with pytest.raises(InputError, match="line 1: expected a stem"):
        probes.questions(path, vectors)


def test_the_support_vector_machine_is_scikit_learns(monkeypatch):
    monkeypatch.setattr(learners, "_MARGINS", (10.0,))
    known, new = np.random.default_rng(0).normal(size=(2, 60, 5))
    truth = known[:, 0] * known[:, 1] > 0
    expected = SVC(C=10).fit(known, truth).decision_function(new)
    scorer = learners.support_vectors(known, truth, np.arange(60))
    np.testing.assert_allclose(scorer(new), expected, atol=1e-6)


@pytest.mark.parametrize("row", [("a", "b", "c", "d", "no"), (1, "b", "c", "d")])
def test_a_quadruple_is_checked(row):
    with pytest.raises(InputError, match="must be"):
        Quadruple(*row)
