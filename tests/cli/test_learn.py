import json

import pytest

from tests.conftest import ROOT

FAMILY = ROOT / "examples" / "family"
GRAPH = FAMILY / "family.ttl"
EXAMPLES = ("-p", FAMILY / "aunts.txt", "-n", FAMILY / "others.txt")
AUNT = "Female ⊓ (∃sibling.∃child.⊤ ⊔ ∃spouse.∃sibling.∃child.⊤)"


def test_the_hypothesis_comes_first(command, tmp_path):
    done = command("learn", GRAPH, *EXAMPLES, "--explain", "Alpha1", "--owl", tmp_path / "a.ttl")
    assert done.stdout.splitlines()[0] == AUNT
    assert "Alpha1 does not match" in done.stdout
    assert "owl:unionOf" in (tmp_path / "a.ttl").read_text()


def test_json_has_mistakes_blockers_and_folds(command):
    found = json.loads(command("learn", GRAPH, *EXAMPLES, "--el", "--folds", 3, "--json").stdout)
    assert "⊔" not in found["expression"]
    assert found["false_positives"] or found["false_negatives"]
    assert found["blockers"]
    assert len(found["cross_validation"]["folds"]) == 3


def test_examples_may_be_names_and_expressions(command):
    done = command("learn", GRAPH, "-p", "Alpha1", "-p", "Beta1", "-n", "Male", "-k", 1)
    assert done.stdout.splitlines()[0] == "Female"
    assert "runner-up" not in done.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Alpha1\nAlpha99x\n", "list.txt: unknown entity 'Alpha99x'"),
        ("\n", "there are no examples in"),
        ("Alpha2\n", "Alpha2 is among both"),
    ],
)
def test_a_bad_list_is_refused(command, tmp_path, text, message):
    (tmp_path / "list.txt").write_text(text)
    done = command("learn", GRAPH, "-p", tmp_path / "list.txt", "-n", "Male")
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("--target", "state=open"),
        ("-p", 'state value "open"', "-n", 'state value "shut"', "--exclude-role", "state"),
    ],
)
def test_the_role_that_states_the_labels_is_hidden(command, tmp_path, arguments):
    (tmp_path / "shops.ttl").write_text(
        '@prefix : <http://x.org/> . :a a :Shop ; :state "shut" . :b a :Shop ; :state "shut" .'
        ':c a :Shop ; :state "open" ; :clerk :x . :d a :Shop ; :state "open" ; :clerk :y .'
    )
    assert command("learn", tmp_path / "shops.ttl", *arguments).stdout.startswith("∃clerk.⊤\n")
