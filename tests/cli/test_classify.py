import csv
import json

import pytest


@pytest.fixture
def pets(tmp_path):
    lines = ["@prefix : <http://x.org/> ."]
    for i in range(24):
        kind, food = [("cat", "fish"), ("dog", "bone"), ("hen", "corn")][i % 3]
        lines.append(f":p{i} a :Pet ; :eats :{food} " + f'; :kind "{kind}" ' * (i < 21) + ".")
    (tmp_path / "pets.ttl").write_text("\n".join(lines))
    return tmp_path / "pets.ttl"


def test_missing_labels_are_filled_in_and_explained(command, pets, tmp_path):
    done = command(
        "classify", pets, "--target", "kind", "--explain", "p22", "--csv", tmp_path / "a.csv"
    )
    rows = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert {row["name"]: row["label"] for row in rows} == {"p21": "cat", "p22": "dog", "p23": "hen"}
    assert "p22 —eats→ bone" in done.stdout
    assert "follows from eats alone" in done.stderr and "--exclude-role" in done.stderr


def test_features_in_manchester_syntax(command, pets):
    done = command(
        "classify", pets, "--target", "kind", "--explain", "p22", "--syntax", "manchester"
    )
    assert "eats value bone" in done.stdout


def test_json(command, pets):
    done = command("classify", pets, "--target", "kind", "--objects", "p0", "--json")
    found = json.loads(done.stdout)
    assert ([row["label"] for row in found["records"]], found["accuracy"]) == (["cat"], 1)
