"""Learning: cross-validated scores, and the time of one fit on a loaded graph."""

from functools import cache
from statistics import fmean, pstdev

import numpy as np
import pytest

import fcakg
from bench.generate import generate, hidden_kinds
from bench.processes import whole_process
from bench.test_clustering import EXAMPLE
from fcakg.core.files import read_lines

#: The first is the one to report, and the others show the spread.
SEEDS = range(5)
FAMILY = [
    *("Aunt", "Brother", "Cousin", "Daughter", "Father", "Granddaughter", "Grandfather"),
    *("Grandgranddaughter", "Grandgrandfather", "Grandgrandmother", "Grandgrandson"),
    *("Grandmother", "Grandson", "Mother", "PersonWithASibling", "Sister", "Son", "Uncle"),
]
#: The roles that state the label, or were derived from the measurement behind it.
LEAKS = {
    "mutagenesis": ("act",),
    "nctrer": (
        *("ActivityOutcome_NCTRER", "ActivityScore_NCTRER", "ActivityCategory_ER_RBA"),
        *("ActivityCategory_Rationale_ChemClass_ERB", "ER_RBA", "LOG_ER_RBA"),
        *("Mean_ER_RBA_ChemClass", "ChemClass_ERB", "Note_NCTRER"),
    ),
}
SML = ["lymphography", "mammographic", "carcinogenesis", "hepatitis", "mutagenesis", "nctrer"]
SPELL = [f"owl2bench/owl2bench-{n}" for n in (1, 2, 4)]
SPELL += [f"synthetic/test-hard-deep-conj-{n}" for n in (2, 4, 8, 12, 16)]

load = cache(fcakg.load)


@pytest.fixture
def kg(data_folder):
    if data_folder is None:
        pytest.skip("no data folder; the generated problems still run")
    return data_folder / "kg"


def examples(folder):
    return read_lines(folder / "pos.txt"), read_lines(folder / "neg.txt")


def sml_file(kg, name):
    return next(file for kind in ("owl", "nt") for file in kg.glob(f"sml-{name}/*.{kind}*"))


def validate(benchmark, graph, positives, negatives):
    """Time a fit on all examples, and note what ten-fold cross-validation gives."""
    found = benchmark.pedantic(fcakg.learn, (graph, positives, negatives), rounds=3)
    runs = [fcakg.cross_validate(graph, positives, negatives, seed=seed) for seed in SEEDS]
    benchmark.extra_info["expression"] = str(found.expression)
    for name in ("baseline_f1", "baseline_accuracy", "f1", "accuracy", "length"):
        values = [getattr(run, name) for run in runs]
        benchmark.extra_info[name] = values[0]
        benchmark.extra_info[f"{name}_over_seeds"] = fmean(values), pstdev(values), min(values)


@pytest.mark.parametrize("name", FAMILY)
def test_family(benchmark, kg, name):
    graph = load(kg / "family" / "family-benchmark_rich_background.owl")
    validate(benchmark, graph, *examples(kg / "family" / "problems" / name))


@pytest.mark.parametrize(
    ("name", "excluded"),
    [*((name, ()) for name in SML), *LEAKS.items()],
    ids=[*SML, *(f"{name}-without-leaks" for name in LEAKS)],
)
def test_sml_bench(benchmark, kg, name, excluded):
    graph = load(sml_file(kg, name), exclude_roles=excluded)
    validate(benchmark, graph, *examples(next(kg.glob(f"sml-{name}/problems/*"))))


@pytest.mark.parametrize("case", ["tc02", "tc05", "tc07", "tc09"])
def test_dlcc(benchmark, kg, case):
    folder = kg / "dlcc" / case

    def part(name):
        rows = [line.split() for line in read_lines(folder / f"{name}.txt")]
        return [[x.strip("<>") for x, label in rows if label == wanted] for wanted in "10"]

    graph = load(folder / "graph.nt.gz", folder / "ontology.nt.gz")
    found = benchmark.pedantic(fcakg.learn, (graph, *part("train")))
    accuracy = found.score(*part("test")).accuracy
    benchmark.extra_info.update(expression=str(found.expression), accuracy=accuracy)


def test_definitions_of_cell_types(benchmark, kg):
    """Every cell type with 3 to 60 subclasses, whether or not the ontology defines it."""
    graph = load(kg / "cell-ontology" / "blood.owl.gz", classes=True)
    cells = fcakg.instances(graph, "cell") & set(graph.classes)
    chosen = sorted(c for c in cells if 3 < len(fcakg.instances(graph, f"<{c}>")) <= 61)
    found = benchmark.pedantic(lambda: [fcakg.learn(graph, define=each) for each in chosen])
    benchmark.extra_info.update(
        classes=len(found),
        exact=sum(each.f1 == 1 for each in found),
        f1=fmean(each.f1 for each in found),
        length=fmean(each.expression.length for each in found),
    )


@pytest.mark.parametrize("name", SPELL)
def test_first_fit_of_spells_problems(benchmark, kg, name):
    folder = kg / f"spell-{name}"

    def fresh():
        return (fcakg.load(next(folder.glob("*.owl*"))), *examples(folder)), {}

    found = benchmark.pedantic(fcakg.learn, setup=fresh, rounds=3)
    benchmark.extra_info.update(f1=found.f1, length=found.expression.length)


@pytest.mark.parametrize(("triples", "count"), [(100_000, 200), (1_000_000, 2_000)])
def test_a_hidden_kind_of_a_generated_graph(benchmark, triples, count):
    graph, wanted = generate(triples), hidden_kinds(triples) == 3
    both = [graph.entities.take(np.flatnonzero(kind)) for kind in (wanted, ~wanted)]
    found = benchmark.pedantic(fcakg.learn, (graph, *(kind[:count] for kind in both)), rounds=3)
    benchmark.extra_info["unseen_f1"] = found.score(*(kind[count:] for kind in both)).f1


def test_the_command(benchmark):
    family = EXAMPLE.parent / "family"
    lists = "-p", family / "aunts.txt", "-n", family / "others.txt"
    whole_process(benchmark, "-m", "fcakg", "learn", family / "family.ttl", *lists)
