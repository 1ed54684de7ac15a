import pickle
import random
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.utils import estimator_checks, get_tags

import fcakg
from fcakg import Classifier, InputError
from fcakg.graph.iris import TYPE
from tests.learning import planted

GRAPH = planted.graph(400)
ENTITIES = [f"e{i}" for i in range(400)]


def labels(*targets):
    """For each entity, how many of the expressions it satisfies."""
    extents = [fcakg.instances(GRAPH, target) for target in targets]
    return np.array([sum(x in extent for extent in extents) for x in ENTITIES])


@cache
def fitted(model):
    return Classifier(GRAPH, depth=2, model=model).fit(ENTITIES[:300], labels("∃s.A")[:300])


@pytest.mark.parametrize(
    "targets", [("≥2 r.C",), ("∃t.∃weight.[≥ 50]",), ("∃s⁻.A",), ("A", "∃colour.{red}")]
)
def test_counts_numbers_inverses_and_three_classes_are_learned(targets):
    y = labels(*targets)
    model = Classifier(GRAPH, depth=2).fit(ENTITIES[:300], y[:300])
    assert model.score(ENTITIES[300:], y[300:]) >= 0.97


@cache
def weak_signs(kinds=3, size=450):
    """Each of an entity's twelve tags is one of its kind's forty a little more often than not."""
    draw, triples = random.Random(0), []
    for i in range(size):
        for _ in range(12):
            kind = i % kinds if draw.random() < 0.45 else draw.randrange(kinds)
            triples.append((f"x{i}", "tag", f"t{kind}_{draw.randrange(40)}"))
        triples += [(f"x{i}", TYPE, "Item"), (f"x{i}", "near", f"x{draw.randrange(size)}")]
    return triples


def test_many_weak_signs_are_added_up_and_missing_labels_are_filled_in():
    stated = [(f"x{i}", "kind", f"k{i % 3}") for i in range(330)]
    graph = fcakg.Graph.from_triples(
        [*weak_signs(), *stated, *((k, "of", x) for x, _, k in stated)]
    )
    model = Classifier(graph, target="kind").fit()
    assert (model.model_, model.classes_.tolist()) == ("linear", ["k0", "k1", "k2"])
    assert model.notes_[0].endswith("repeat: of.")
    found = model.fill()
    assert {each.entity for each in found} == {f"x{i}" for i in range(330, 450)}
    right = np.mean([each.label == f"k{int(each.entity[1:]) % 3}" for each in found])
    assert right > 0.8
    assert np.mean([each.probability for each in found]) == pytest.approx(right, abs=0.08)


def test_an_interaction_takes_the_boosted_model():
    y = labels("A", "C") % 2
    model = Classifier(GRAPH, depth=0).fit(ENTITIES, y)
    assert (model.model_, model.accuracy_) == ("boosted", 1)


@pytest.mark.parametrize("kind", ["linear", "boosted"])
def test_an_explanation_names_the_cause_with_stated_triples(kind):
    model, y = fitted(kind), labels("∃s.A")
    for entity, label in zip(ENTITIES[300:312], y[300:], strict=False):
        reason = model.explain(entity)
        assert (reason.label, reason.rival) == (label, 1 - label)
        assert reason.probability == pytest.approx(model.predict_proba([entity]).max())
        assert (str(reason[0].expression), bool(reason[0].value)) == ("∃s.A", label)
        assert reason[0].weight > 0 and bool(reason[0].triples) == label
        assert {triple for each in reason for triple in each.triples} <= {*planted.triples(400)}


def test_numbers_and_dates_are_explained_in_their_own_units():
    y = labels('∃weight.[≥ 50] ⊓ ∃made.[≥ "2000-01-01"^^xsd:date]')
    entity = ENTITIES[y.argmax()]
    reason = Classifier(GRAPH, depth=1, model="boosted").fit(ENTITIES, y).explain(entity, k=2)
    (weight,), (made,) = (GRAPH.successors(entity, role) for role in ("weight", "made"))
    assert {each.value for each in reason} == {float(weight.text), made.text}


def test_random_labels_get_a_note_and_flat_probabilities():
    y = np.random.default_rng(1).permutation(np.arange(200) % 4 == 0)
    model = Classifier(GRAPH, depth=1).fit(ENTITIES[:200], y)
    assert "no better" in model.notes_[0]
    assert model.predict_proba(ENTITIES[200:]).max(axis=1).mean() < 0.85


def test_it_keeps_the_contract_of_scikit_learn():
    model = fitted("linear")
    chances = model.predict_proba(pd.DataFrame({"item": ENTITIES[::-1]}))[::-1]
    assert chances.sum(axis=1) == pytest.approx(1)
    assert model.predict(pd.Series(ENTITIES)).tolist() == chances.argmax(axis=1).tolist()
    assert pickle.loads(pickle.dumps(model)).predict_proba(ENTITIES) == pytest.approx(chances)
    assert model.predict([]).shape == (0,)
    assert (
        cross_val_score(
            Classifier(GRAPH, depth=0, model="linear"), ENTITIES, labels("A"), cv=2
        ).min()
        == 1
    )
    with pytest.raises(NotFittedError):
        Classifier(GRAPH).predict(ENTITIES)


@pytest.mark.parametrize("kind", [Classifier, fcakg.ClusterFeatures])
@pytest.mark.parametrize(
    "check",
    [
        *("estimator_cloneable", "estimator_repr", "estimator_tags_renamed", "valid_tag_types"),
        *("no_attributes_set_in_init", "parameters_default_constructible", "mixin_order"),
        *("get_params_invariance", "set_params", "do_not_raise_errors_in_init_or_set_params"),
    ],
)
def test_the_estimator_checks_that_need_no_numbers_as_input(kind, check):
    estimator = kind("family.ttl")
    assert get_tags(estimator).input_tags.string
    getattr(estimator_checks, f"check_{check}")(kind.__name__, estimator)


@pytest.mark.parametrize(
    ("options", "arguments", "message"),
    [
        ({}, (), "fit needs entities"),
        ({}, (ENTITIES[:3], [0, 1]), "one label for each of the 3"),
        ({}, (ENTITIES[:3], [0, 0, 0]), "two or more"),
        ({}, (ENTITIES[:3], ["a", np.nan, "b"]), "missing labels"),
        ({}, (ENTITIES[:3], pd.array([1, None, 0])), "missing labels"),
        ({}, (ENTITIES[:50], np.linspace(0, 1, 50)), "measurements"),
        ({}, (["red", "blue"], [0, 1]), "tells any of them apart"),
        ({"target": "t"}, (["red"],), "red has no t"),
        ({"model": "deep"}, (ENTITIES[:2], [0, 1]), "one of linear, boosted"),
    ],
)
def test_bad_input_gets_a_clear_error(options, arguments, message):
    with pytest.raises(InputError, match=message):
        Classifier(GRAPH, inverse=False, **options).fit(*arguments)
