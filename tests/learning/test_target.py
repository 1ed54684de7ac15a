"""Labels that a role states, and what is hidden with it."""

import pytest

import fcakg
from fcakg import InputError, learn
from fcakg.graph.iris import OWL, SUBPROPERTY, TYPE
from tests.learning import planted

SIZE = 120
TRUTH = fcakg.instances(planted.graph(SIZE), "A ⊓ ∃r.C")
NOISY = set(planted.examples(planted.graph(SIZE), "A ⊓ ∃r.C", noise=0.05)[0])
LABELS = {f"e{i}": "on" if f"e{i}" in NOISY else "off" for i in range(SIZE)}


def graph(*more, role="status"):
    labels = [(x, role, label) for x, label in LABELS.items()]
    return fcakg.Graph.from_triples([*planted.triples(SIZE), *labels, *more])


@pytest.mark.parametrize(
    ("arguments", "target"),
    [((), "status"), ((), "status=on"), ((), "status = ON"), (("status value on",), "status")],
)
def test_the_labels_come_from_the_role(arguments, target):
    found = learn(graph(), *arguments, target=target, el=True)
    assert found.instances == TRUTH
    assert found.scores.true_positives + found.scores.false_negatives == len(NOISY)
    assert sum(
        found.scores.to_dict()[k] for k in ("true_negatives", "false_positives")
    ) == SIZE - len(NOISY)


MIRRORED = [(label, "statusOf", x) for x, label in LABELS.items()]


@pytest.mark.parametrize(
    ("more", "role", "hidden"),
    [
        ([("status", SUBPROPERTY, "about")], "status", "about"),
        ([("state", SUBPROPERTY, "status")], "state", "state"),
        (MIRRORED, "status", "statusOf"),
        (
            [
                *MIRRORED[:50],
                *(("on", "statusOf", f"new{i}") for i in range(50)),
                ("statusOf", OWL + "inverseOf", "status"),
            ],
            "status",
            "statusOf",
        ),
    ],
)
def test_roles_that_repeat_it_are_hidden_too(more, role, hidden):
    found = learn(graph(*more, role=role), target="status=on", depth=1, counts=False)
    assert "stat" not in found.to_csv() and "about" not in found.to_csv()
    assert found.notes[0].endswith(f"repeat: {hidden}.")


@pytest.mark.parametrize(
    "leak",
    [
        lambda x, i: '"yes"' if x in NOISY else f'"no{i % 3}"',
        lambda x, i: planted.number(i + 1000 * (x in NOISY)),
        lambda x, i: f'"text {i}"' if x in NOISY else None,
    ],
)
def test_a_role_that_gives_the_label_away_is_named(leak):
    told = [(x, "tell", leak(x, i)) for i, x in enumerate(LABELS) if leak(x, i)]
    unique = [(x, "id", f'"{i}"') for i, x in enumerate(LABELS)]
    notes = learn(graph(*told, *unique), target="status=on", depth=1).notes
    assert notes[0].startswith("The label follows from tell alone")
    assert "follows" not in str(learn(graph(*unique), target="status=on", depth=1))


def test_types_may_be_the_target():
    triples = [(x, TYPE, "Cat") for x in "ab"] + [(x, TYPE, "Dog") for x in "cde"]
    found = learn(
        fcakg.Graph.from_triples([*triples, ("a", "eats", "m"), ("b", "eats", "m")]),
        target="rdf:type",
    )
    assert str(found.expression) == "∃eats.⊤"
    assert found.notes == ("The positives are the entities whose class is Cat.",)


@pytest.mark.parametrize("heading", ["churn", "class", "label", "target"])
def test_a_table_needs_no_id_column(tmp_path, heading):
    rows = [f"{20 + i},{['Oslo', 'Rome'][i % 2]},{'yes' if i >= 30 else 'no'}" for i in range(50)]
    (tmp_path / "a.csv").write_text("\n".join([f"age,city,{heading}", *rows]))
    assert str(learn(tmp_path / "a.csv", target=heading).expression) == "∃age.[≥ 50]"


def test_a_table_that_looks_like_edges_gets_the_way_out(tmp_path):
    (tmp_path / "a.csv").write_text("source,target,fraud\na,b,yes\nb,c,no\na,c,yes\n")
    with pytest.raises(InputError, match="rows,fraud=text"):
        learn(tmp_path / "a.csv", target="fraud")
    graph = fcakg.load(tmp_path / "a.csv", columns="rows,fraud=text")
    assert str(learn(graph, target="fraud").expression) == "∃source.{a}"


def test_folds_take_a_target():
    assert fcakg.cross_validate(graph(), target="status", folds=2, el=True).accuracy > 0.8


@pytest.mark.parametrize(
    ("arguments", "target", "message"),
    [
        ((), "colour", "colour has 4 values"),
        ((), "status=of", "did you mean 'off'"),
        ((), "statos", "did you mean 'status'"),
        ((["e1"],), "status=on", "not both"),
        ((), 3, "must name a role"),
    ],
)
def test_a_bad_target_is_refused(arguments, target, message):
    with pytest.raises(InputError, match=message):
        learn(graph(), *arguments, target=target)
