"""What can be done with a hypothesis: predicting, explaining, exporting and validating."""

import numpy as np
import pytest
import rdflib
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import fcakg
from fcakg import InputError, UnknownNameError, cross_validate, learn
from fcakg.el.evaluation import Evaluator
from fcakg.graph.iris import LABEL, TYPE
from fcakg.graph.sources import index_of
from fcakg.learning.explanation import explain
from tests.graphs import index_from
from tests.learning import planted

GRAPH = planted.graph(200)
POSITIVES, NEGATIVES = planted.examples(GRAPH, "G ⊓ ∃r.C", noise=0.1)


@pytest.fixture(scope="module")
def best():
    return learn(GRAPH, POSITIVES, NEGATIVES)


def test_scores_are_those_of_the_predictions(best):
    truth = [True] * len(POSITIVES) + [False] * len(NEGATIVES)
    assert len({each.expression for each in best.runners_up} - {best.expression}) >= 2
    for found in [best, *best.runners_up]:
        predicted = found.predict(POSITIVES + NEGATIVES)
        for name in ("f1", "accuracy", "precision", "recall"):
            expected = getattr(metrics, f"{name}_score")(truth, predicted)
            assert getattr(found, name) == pytest.approx(expected)
        assert found.instances == fcakg.instances(GRAPH, found.expression.manchester())
        assert found.score(POSITIVES, NEGATIVES) == found.scores


def test_negatives_alone_can_be_scored(best):
    scores = best.score([], NEGATIVES)
    assert scores.accuracy == 1 - len(best.false_positives) / len(NEGATIVES)


def test_predictions_keep_their_order_and_work_on_another_graph(best):
    other = index_from([("x", TYPE, "G"), ("x", "r", "y"), ("y", TYPE, "C")])
    assert best.predict(["y", "x", "y"], other) == [False, True, False]
    assert best.predict("x", other) is True
    with pytest.raises(UnknownNameError):
        best.predict(["x"])


@pytest.mark.parametrize(
    "text", ["G ⊓ ∃r.(C ⊔ ∃colour.{red})", "∃s⁻.∃weight.[≥ 50]", "≥2 r.G", "A ⊓ ∀s.C ⊓ ¬B"]
)
def test_witnesses_are_stated_and_are_enough(text):
    expression, stated = fcakg.parse(text, GRAPH), set(planted.triples(200))
    inside, evaluator = fcakg.instances(GRAPH, expression), Evaluator(index_of(GRAPH))
    for node, entity in list(enumerate(GRAPH.entities))[:60]:
        reason = explain(evaluator, expression.tree, node)
        assert bool(reason) == (entity in inside) == (not reason.unmet)
        if reason:
            assert set(reason) <= stated
            assert entity in fcakg.instances(index_from(reason), expression)
            assert len(reason.closed) == 2 * ("¬" in text)
        assert not any(entity in fcakg.instances(GRAPH, part) for part in reason.unmet)


def test_the_owl_export_defines_the_class(best):
    ontology = rdflib.Graph().parse(data=best.to_owl(name="My class", base="urn:x:"), format="xml")
    definition = ontology.value(rdflib.URIRef("urn:x:My_class"), rdflib.OWL.equivalentClass)
    assert len(list(ontology.items(ontology.value(definition, rdflib.OWL.intersectionOf)))) == 2


def test_labels_stay_text_in_html():
    label = '"<script>alert(1)</script>"'
    triples = [(x, TYPE, "A") for x in "abc"] + [("d", TYPE, "B")]
    graph = index_from([*triples, ("A", LABEL, label), ("c", LABEL, label)])
    page = learn(graph, ["a", "b"], ["c", "d"])._repr_html_()
    assert "<script" not in page
    assert page.count("&lt;script&gt;") >= 3


def test_each_example_is_held_out_once_and_scored_by_a_fit_without_it():
    tested = cross_validate(GRAPH, POSITIVES, NEGATIVES, folds=3, seed=5, depth=1)
    assert sorted(x for fold in tested.folds for x in fold.held_out) == sorted(
        POSITIVES + NEGATIVES
    )
    for fold in tested.folds:
        wanted, unwanted = set(POSITIVES) & fold.held_out, set(NEGATIVES) & fold.held_out
        assert abs(len(wanted) - len(POSITIVES) / 3) < 1
        found = learn(GRAPH, set(POSITIVES) - wanted, set(NEGATIVES) - unwanted, depth=1)
        assert (fold.expression, fold.scores) == (found.expression, found.score(wanted, unwanted))
    assert tested.baseline_accuracy == pytest.approx(len(POSITIVES) / 200, abs=0.01)


def test_folds_need_enough_examples():
    with pytest.raises(InputError, match="10 folds need 10 positives"):
        cross_validate(GRAPH, POSITIVES[:4], NEGATIVES)


def test_cluster_features_hold_for_unseen_entities():
    features = fcakg.ClusterFeatures(GRAPH, k=8, depth=1).fit(POSITIVES)
    cells = features.transform(np.array(NEGATIVES)[:, None])
    assert cells.shape == (len(NEGATIVES), 8)
    for column, name in zip(cells.T, features.get_feature_names_out(), strict=True):
        assert column.tolist() == [x in fcakg.instances(GRAPH, name) for x in NEGATIVES]
    with pytest.raises(InputError, match="one column"):
        features.transform([["e1", "e2"]])
    with pytest.raises(InputError, match="must be a list"):
        features.fit_transform(iter(POSITIVES))


def test_cluster_features_use_values_and_never_come_back_empty():
    graph = fcakg.Graph.from_triples((f"x{i}", "size", planted.number(i)) for i in range(12))
    assert fcakg.ClusterFeatures(graph).fit_transform(list(graph.entities)).shape[1] > 1
    with pytest.raises(InputError, match="no columns"):
        fcakg.ClusterFeatures(graph, values=False, ranges=False).fit(list(graph.entities))


def test_cluster_features_work_in_a_pipeline():
    positives, negatives = planted.examples(GRAPH, "A ⊓ C")
    model = make_pipeline(fcakg.ClusterFeatures(GRAPH, k=None, depth=0), LogisticRegression(C=10))
    labels = [1] * len(positives) + [0] * len(negatives)
    assert cross_val_score(model, positives + negatives, labels, cv=2).min() > 0.95
