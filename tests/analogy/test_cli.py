import json

import pytest

from fcakg.analogy import read_quadruples
from fcakg.analogy.classification.quadruples import write_quadruples
from tests.analogy.conftest import CULTURE


@pytest.fixture
def analogy(command):
    return lambda *arguments: command("analogy", *arguments)


def test_generate(analogy, tmp_path):
    assert "1. Fallingwater : residential building ::" in analogy("generate", CULTURE).stdout
    done = analogy("generate", CULTURE, "-k", 3, "--json", "--csv", tmp_path / "a.csv")
    assert "∃architect.{Frank Lloyd Wright}" in json.loads(done.stdout)[0]["expression"]
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 4


@pytest.mark.parametrize("arguments", [["generate", "--filter"], ["metrics"]])
def test_the_papers_filters_say_what_they_removed(analogy, arguments):
    done = analogy(*arguments, CULTURE)
    assert (done.returncode, done.stdout) == (0, "")
    assert "instance count > 1,000 removed 41" in done.stderr


def test_metrics(analogy, tmp_path):
    done = analogy("metrics", CULTURE, "--child", "film", "--parent", "artwork", "--json")
    assert [row["reduction_ratio"] for row in json.loads(done.stdout)] == [0.7]
    done = analogy("metrics", CULTURE, "--all", "-k", 1, "--csv", tmp_path / "m.csv")
    assert done.stdout.split()[7:10] == ["artwork", "work", "10"]
    assert len((tmp_path / "m.csv").read_text().splitlines()) == 42
    assert analogy("metrics", CULTURE, "--child", "film").returncode == 1


def test_solve_and_audit(analogy):
    done = analogy("solve", CULTURE, "France", "Paris", "Japan", "--json")
    assert json.loads(done.stdout)[0]["name"] == "Tokyo"
    assert "29 of 41 subclass pairs" in analogy("audit", CULTURE).stdout
    assert json.loads(analogy("audit", CULTURE, "--json").stdout)["explained"] == 10


def test_dataset(analogy, tmp_path):
    analogy("dataset", CULTURE, "--size", 12, "-o", tmp_path / "rows.jsonl")
    assert len(read_quadruples(tmp_path / "rows.jsonl")) == 12
    assert "must end in .csv" in analogy("dataset", CULTURE, "-o", tmp_path / "rows.xls").stderr


def test_evaluate_and_classify(analogy, quadruples, vectors, tmp_path):
    write_quadruples(quadruples, file := tmp_path / "rows.csv")
    done = analogy("evaluate", file, "--embeddings", vectors, "--folds", 2, "--repeats", 1)
    assert "control: parents alone" in done.stdout and "have no description" in done.stderr
    done = analogy("classify", file, "--train", file, "--embeddings", vectors, "--json")
    assert [row["probability"] > 0.5 for row in json.loads(done.stdout)] == [True] * 24 + [
        False
    ] * 24


def test_an_empty_table_of_analogies_has_its_header(analogy, tmp_path):
    analogy("generate", CULTURE, "--filter", "--csv", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().startswith("proportion,level,kind,first,")


def test_probabilities_never_replace_the_quadruples(analogy, quadruples, vectors, tmp_path):
    write_quadruples(quadruples, file := tmp_path / "rows.csv")
    done = analogy("classify", file, "--train", file, "--embeddings", vectors, "--csv", file)
    assert "give --csv another file" in done.stderr
    assert read_quadruples(file) == quadruples
