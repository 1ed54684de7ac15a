import io
import json

import numpy as np
import pytest

from fcakg import Context
from tests.conftest import ROOT

VEHICLES = ROOT / "examples" / "tables" / "vehicles.csv"
RENTALS = VEHICLES.with_name("rentals.csv")


def test_concepts(command):
    printed = command("lattice", VEHICLES).stdout
    assert printed.startswith("9 objects, 6 attributes, 16 concepts\n")
    assert "   2  engine, floats  " in printed
    result = json.loads(command("lattice", VEHICLES, "--min-size", 5, "--json").stdout)
    assert [concept["intent"] for concept in result["listed"]] == [[], ["wheels"], ["engine"]]
    assert result["edges"] == [[0, 1], [0, 2]]


def test_a_long_list_is_summarised_and_says_so(command, tmp_path):
    run = command("lattice", RENTALS, "--top", 5, "--json", "--csv", tmp_path / "a.csv")
    result = json.loads(run.stdout)
    assert result["summary"]
    assert len(result["listed"]) <= 5
    assert len((tmp_path / "a.csv").read_text("utf-8").splitlines()) == 1 + result["concepts"]
    assert "summary" in command("lattice", RENTALS, "-k", 5).stderr


def test_parquet_and_the_aoc_poset(command, tmp_path):
    assert "16 concepts" in command("lattice", VEHICLES, "--parquet", tmp_path / "out").stdout
    assert list((tmp_path / "out").glob("*.parquet"))
    assert json.loads(command("lattice", VEHICLES, "--aoc", "--json").stdout)["concepts"] == 13


def test_rules(command):
    assert "rails → wheels, engine  [1]" in command("lattice", VEHICLES, "--implications").stdout
    result = json.loads(command("lattice", VEHICLES, "--min-confidence", 0.65, "--json").stdout)
    assert [rule["premise"] for rule in result["listed"]] == [["flies"], ["flies"]]


def test_scaling_and_files(command, tmp_path):
    options = ["--scale", "*=drop", "--scale", "rent=binned:1000", "--save", tmp_path / "a.cxt"]
    command("lattice", RENTALS, *options, "--svg", tmp_path / "a", "--picture", tmp_path / "a.pdf")
    assert Context.read(tmp_path / "a.cxt").attributes == ("rent<1000", "rent≥1000")
    assert "rent&lt;1000" in (tmp_path / "a").read_text("utf-8")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_exploration_survives_bad_answers_and_an_early_end(command, monkeypatch, tmp_path):
    Context.from_dict({"g": ["a", "b", "c"]}).write(tmp_path / "a.cxt")
    answers = ["what", "n", "h", "z", "n", "h", "a", "y"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(answers)))
    run = command("lattice", tmp_path / "a.cxt", "--explore", "--save", tmp_path / "b.cxt")
    assert "unknown attribute 'z'" in run.stderr
    assert "questions open" in run.stderr
    assert run.stdout == "2 objects, 3 attributes, 1 implication\n\n∅ → a  [2]\n"
    assert Context.read(tmp_path / "b.cxt").intent("h") == ("a",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--scale", "rnt=drop"], "did you mean 'rent'"),
        (["--picture", "a.bmp"], "must end in"),
        (["--min-size", -1], "0 or more"),
    ],
)
def test_refusals_are_one_line(command, options, message):
    run = command("lattice", RENTALS, *options)
    errors = [line for line in run.stderr.splitlines() if "rentals.csv: " not in line[:60]]
    assert (run.returncode, run.stdout) == (1, "") and len(errors) <= 1
    assert message in run.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--implications", "--associations"], "choose one"),
        (["--scale", "rent"], "COLUMN=SCALE"),
        (["--aoc", "--min-size", 2], "does not go with"),
        (["--implications", "--tolerance", 2], "not rules"),
        (["--explore", "--min-size", 2], "does not go with"),
        (["--top", -1], "--top"),
    ],
)
def test_options_that_cannot_apply_are_usage_errors(command, options, message):
    run = command("lattice", RENTALS, *options)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr


def test_a_part_of_the_lattice_says_so(command):
    assert "concepts with at least 3 objects" in command("lattice", RENTALS, "--min-size", 3).stdout


def test_any_column_can_name_the_objects(command, tmp_path):
    (tmp_path / "a.csv").write_text("id,code,big\n1,p,x\n2,q,\n")
    run = command("lattice", tmp_path / "a.csv", "--name-column", "code", "--scale", "id=drop")
    assert run.stdout.splitlines()[-1].split() == ["1", "big", "p"]


@pytest.mark.parametrize("options", [["--csv"], ["--save"], ["--explore", "--save"], ["--html"]])
def test_no_export_replaces_the_table(command, tmp_path, options):
    table = tmp_path / "rentals.csv"
    table.write_bytes(RENTALS.read_bytes())
    run = command("lattice", table, *options, table)
    assert f"give {options[-1]} another file" in run.stderr
    assert table.read_bytes() == RENTALS.read_bytes()


def test_a_lattice_that_does_not_fit_comes_with_a_tolerance(command, tmp_path):
    Context.from_array(np.random.default_rng(0).random((500, 40)) < 0.6).write(tmp_path / "a.cxt")
    run = command("lattice", tmp_path / "a.cxt", "--effort", 0.001, "--json")
    result = json.loads(run.stdout)
    assert not result["exact"] and result["tolerance"] > 1 and result["concepts"] > 100
    assert "too large" in run.stderr
    run = command("lattice", tmp_path / "a.cxt", "--effort", 0.001, "--tolerance", 1)
    assert run.returncode == 3 and "raise --effort" in run.stderr


def test_subgroups_and_rules_for_a_target(command):
    result = json.loads(command("lattice", VEHICLES, "--target", "rails", "-k", 1, "--json").stdout)
    assert [one["description"] for one in result["best"]] == [["wheels", "engine"]]
    assert result["varied"] == []
    assert (
        "best low subgroups for rent"
        in command("lattice", RENTALS, "--target", "rent", "--low").stdout
    )
    options = "--target", "engine", "--min-lift", 1.05, "--min-support", 0.3
    assert command("lattice", VEHICLES, *options).stdout.endswith(
        "\nwheels → engine  [3, 60%, lift 1.08]\n"
    )


@pytest.mark.parametrize("second", [["a.cxt", "--save", "b.cxt"], ["b.cxt"]])
def test_an_exploration_resumes_without_repeating_a_question(
    command, monkeypatch, tmp_path, second
):
    monkeypatch.chdir(tmp_path)
    Context.from_dict({"g": ["a", "b", "c"]}).write("a.cxt")
    monkeypatch.setattr("sys.stdin", io.StringIO("n\nh\na\ny\nquit\n"))
    first = command("lattice", "a.cxt", "--save", "b.cxt", "--explore")
    monkeypatch.setattr("sys.stdin", io.StringIO("y\ny\n"))
    run = command("lattice", *second, "--explore")
    assert "Does every object have a?" in first.stderr
    assert "Does every object have" not in run.stderr and "questions open" not in run.stderr
    assert run.stdout.startswith("2 objects, 3 attributes, 3 implications")
