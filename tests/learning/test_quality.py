"""Generated problems on which the result gets worse if the named weight is set to 1."""

import numpy as np
import pytest
from scipy import sparse

import fcakg
from fcakg.core.budget import Meter
from fcakg.graph.iris import TYPE
from fcakg.learning.classification.models import affordable_columns
from tests.learning import planted

PLAIN = {"inverse": False, "counts": False, "any_role": False}
THREE_RULES = "(A ⊓ B) ⊔ (C ⊓ D ⊓ E) ⊔ (F ⊓ ∃t.A)"
TWO_RULES = "(A ⊓ ∃s.B) ⊔ (C ⊓ ∃t.D)"
INTERVAL = "C ⊓ ∃weight.[≥ 30, ≤ 60]"
#: The target, the size and the noise of its sample, a seed, the F1 to reach, and options.
CASES = {
    "price share, symbol, recall": ("A ⊓ B ⊓ ∃s.C", 140, 0.04, 3, 1, PLAIN),
    "cautious joins, exact number, bits of an example": (TWO_RULES, 70, 0.1, 5, 0.8, PLAIN),
    "later caution, doubt": (THREE_RULES, 140, 0.04, 1, 1, PLAIN),
    "leanings": (THREE_RULES, 50, 0, 1, 0.7, PLAIN),
    "price of a language": (INTERVAL, 140, 0.15, 2, 0.8, {}),
}


@pytest.mark.parametrize("weights", CASES)
def test_the_truth_is_recovered_from_a_sample(weights):
    *problem, least, options = CASES[weights]
    assert planted.recovery(*problem, **options)[1] >= least


def test_few_examples_are_fitted_at_any_length():
    steps = [("x", "r", "y"), ("y", "s", "z")]
    triples = [(f"{a}{i}", role, f"{b}{i}") for a, role, b in steps for i in range(8)]
    graph = fcakg.Graph.from_triples(triples + [(f"z{i}", f"t{i}", "end") for i in range(8)])
    examples = [f"x{i}" for i in range(8)]
    assert fcakg.learn(graph, examples[:4], examples[4:], **PLAIN).f1 == 1


def test_the_first_error_is_worth_one_more_part():
    examples = [f"x{i}" for i in range(80)]
    triples = [(x, TYPE, "Item") for x in examples] + [
        (x, TYPE, "A") for x in [*examples[:39], "y"]
    ]
    graph = fcakg.Graph.from_triples([*triples, ("x39", "r", "y"), ("x79", "r", "z")])
    assert str(fcakg.learn(graph, examples[:40], examples[40:]).expression) == "A ⊔ ∃r.A"


def test_the_luckiest_guess_at_random_labels_has_no_clear_margin():
    found = [planted.recovery("⊤", 80, 0.5, seed, **PLAIN)[0] for seed in range(6)]
    assert sum(each._outcome.weak for each in found) >= 4


def test_with_little_room_a_common_cause_outlives_rare_signs():
    labels, rare = np.arange(200) % 2, np.arange(8000)
    signs = sparse.csr_array((np.ones(len(rare)), (rare * 2 % 200, rare // 2)), (200, 4000))
    rows = sparse.hstack([signs, sparse.csr_array(labels[:, None])], format="csr")
    kept = affordable_columns(rows, labels, np.zeros(rows.shape[1]), Meter(0))
    assert len(kept) < rows.shape[1] == kept[-1] + 1


def test_near_paths_weigh_more_in_a_linear_model():
    graph, entities = planted.graph(300), [f"e{i}" for i in range(300)]
    truth = fcakg.instances(graph, "A ⊔ ∃colour.{red}")
    labels = [x in truth for x in entities]
    model = fcakg.Classifier(graph, model="linear").fit(entities[:150], labels[:150])
    assert model.score(entities[150:], labels[150:]) >= 0.85
