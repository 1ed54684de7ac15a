import csv
import json

import pytest

from fcakg import hypernymy
from tests.conftest import ROOT
from tests.hypernymy import planted

PAIRS = ROOT / "examples/hypernymy/pairs.tsv"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("isa") / "isa.fcakg"
    hypernymy.build(PAIRS, store=path)
    return path


@pytest.fixture
def answer(command):
    def run(*arguments):
        done = command("hypernymy", *arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_build_reports_and_saves(command, answer, tmp_path):
    done = command("hypernymy", "build", PAIRS, "--min-frequency", 2, "-o", tmp_path / "a.fcakg")
    assert "dropped pairs below the minimum frequency 2: 1" in done.stderr
    assert done.stdout.splitlines()[1].split() == ["edges", "225"]
    assert answer("stats", tmp_path / "a.fcakg")["edges"] == 225


@pytest.mark.parametrize(
    ("name", "arguments", "first"),
    [
        ("hypernyms", ["citrus_fruit"], {"term": "fruit", "frequency": 48}),
        ("hyponyms", ["organism"], {"term": "animal", "frequency": 52}),
        ("ancestors", ["snake", "--depth", 0], {"term": "reptile", "depth": 1, "frequency": 46}),
        ("descendants", ["tool"], {"term": "equipment", "depth": 1, "frequency": 9}),
        ("siblings", ["cobra"], {"term": "boa", "shared": 3}),
        ("common", ["bird", "fish"], {"term": "animal", "depth": 1, "frequency": 63}),
        ("search", ["orga"], {"term": "organism", "frequency": 99}),
        ("paths", ["snake", "animal"], {"frequency": 46, "terms": ["snake", "reptile", "animal"]}),
        ("cycles", ["cat"], {"frequency": 3, "terms": ["cat", "animal", "cat"]}),
    ],
)
def test_queries(command, answer, store, name, arguments, first):
    assert answer(name, store, *arguments, "-k", 1) == [first]
    assert command("hypernymy", name, store, *arguments).stdout.split()[: len(first)] == list(first)


def test_an_unknown_term_is_one_line(command, store):
    done = command("hypernymy", "senses", store, "aple")
    assert done.returncode == 1
    assert done.stderr.startswith("fcakg: unknown term 'aple'; did you mean 'apple'")


def test_senses_pictures_and_exports(answer, store, tmp_path):
    assert [s["hypernyms"][0] for s in answer("senses", store, "bass")["bass"]] == [
        "instrument",
        "fish",
    ]
    assert "snake" in answer("draw", store, "python", "--svg", tmp_path / "a.svg")["terms"]
    assert "neo4j-admin" in answer("neo4j", store, tmp_path)["command"]
    outputs = [
        "--skos",
        tmp_path / "s.ttl",
        "--rdfs",
        tmp_path / "r.nt",
        "--csv",
        tmp_path / "t.csv",
    ]
    edges = answer("taxonomy", store, "--root", "reptile", *outputs)["edges"]
    assert (tmp_path / "r.nt").read_text().count("subClassOf") == edges
    assert answer("stats", tmp_path / "t.csv")["edges"] == edges
    assert "skos:broader" in (tmp_path / "s.ttl").read_text()


def test_features_are_safe_in_a_spreadsheet(answer, tmp_path):
    (tmp_path / "pairs.csv").write_text("=cat,pet\n")
    (tmp_path / "words.txt").write_text("cat 1 0\npet 1 0\n")
    options = ["--embeddings", tmp_path / "words.txt", "--vectors", "--csv", tmp_path / "f.csv"]
    first, _ = answer("features", tmp_path / "pairs.csv", *options)
    assert list(first.values()) == ["=cat", 1, 1, 0, 0, 0, 0, 1, None, 0.5, 1, 0]
    assert list(csv.reader((tmp_path / "f.csv").read_text().splitlines()))[1][0] == "'=cat"


@pytest.mark.parametrize(
    "arguments",
    [
        "taxonomy pairs.csv --csv pairs.csv",
        "features pairs.csv --csv pairs.csv",
        "neo4j pairs.csv .",
        "polysemy train pairs.csv labels.csv -o pairs.csv",
    ],
)
def test_no_output_replaces_an_input(command, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (pairs := tmp_path / "pairs.csv").write_text("cat,pet\n")
    assert "the input is read from it" in command("hypernymy", *arguments.split()).stderr
    assert pairs.read_text() == "cat,pet\n"


def test_an_empty_list_of_terms_is_not_all_terms(answer, store, tmp_path):
    (tmp_path / "terms.txt").write_text("\n")
    assert answer("features", store, "--terms", tmp_path / "terms.txt") == []


def test_polysemy(command, answer, tmp_path, monkeypatch):
    pytest.importorskip("sklearn")
    monkeypatch.setattr(hypernymy.polysemy.network, "_MOST_STEPS", 50)
    monkeypatch.setattr(hypernymy.polysemy.experiments, "CLASSIFIERS", ["neural network"])
    monkeypatch.chdir(planted.write(tmp_path))
    given = ["pairs.tsv", "labels.tsv", "--embeddings", "vectors.txt"]
    assert len(answer("polysemy", "compare", *given)) == 3
    assert "W, most important" in command("hypernymy", "polysemy", "importance", *given).stdout
    assert "word frequency" in command("hypernymy", "polysemy", "evaluate", *given).stdout
    assert answer("polysemy", "train", *given, "--size", 100, "-o", "model")["terms"] == 100
    one, two = answer("polysemy", "score", "pairs.tsv", "model", "w0", "w1")
    assert one["polysemy"] < 0.5 < two["polysemy"]


def test_an_exported_taxonomy_reads_back_with_its_terms(command, tmp_path):
    pairs = [("'tis", "word"), ("-ism", "suffix"), ("=", "@sign")]
    (tmp_path / "pairs.tsv").write_text("".join(f"{a}\t{b}\t5\n" for a, b in pairs))
    command("hypernymy", "taxonomy", tmp_path / "pairs.tsv", "--csv", tmp_path / "t.csv")
    assert "'-ism" in (tmp_path / "t.csv").read_text()
    assert sorted(pair[:2] for pair in hypernymy.build(tmp_path / "t.csv").pairs()) == pairs


def test_a_query_names_the_command_that_takes_columns(command, tmp_path):
    (tmp_path / "a.csv").write_text("kind,sort\nfir,tree\n")
    done = command("hypernymy", "hypernyms", tmp_path / "a.csv", "fir")
    assert "fcakg hypernymy build --columns header" in done.stderr
