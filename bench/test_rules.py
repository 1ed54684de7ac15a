"""Reading contexts, and finding their implications and association rules.

P is the time that pyfim takes to count the closed sets of the mushroom data in the same run.
"""

import timeit

import numpy as np
import pytest

from fcakg import Context

#: Objects, attributes and density.
SHAPES = {
    "tall": (100_000, 18, 0.3),
    "wide": (50, 200, 0.1),
    "dense": (100, 32, 0.5),
    "sparse": (1_000, 50, 0.1),
    "sparse, ten times taller": (10_000, 50, 0.1),
}


def generated(objects, attributes, density):
    return Context.from_array(np.random.default_rng(0).random((objects, attributes)) < density)


@pytest.fixture(scope="module")
def find(data_folder, tmp_path_factory):
    """The path of a public context, or of a generated one in the same format."""

    def find(name):
        if data_folder:
            return data_folder / "contexts" / name
        path = tmp_path_factory.mktemp("contexts") / name
        generated(5_000, 30, 0.3).write(path)
        return path

    return find


@pytest.fixture(scope="module")
def measure_p(find):
    fim = pytest.importorskip("fim")
    rows = [line.split() for line in find("mushroom.dat").read_text().splitlines()]

    def count():
        return fim.fpgrowth(rows, target="c", supp=-1, report="#")

    return min(timeit.repeat(count, number=1, repeat=3))


@pytest.fixture
def timed(benchmark, measure_p):
    def timed(job):
        result = benchmark.pedantic(job, rounds=3, warmup_rounds=1)
        if benchmark.stats:
            benchmark.extra_info |= {"P": measure_p, "in P": benchmark.stats["min"] / measure_p}
        benchmark.extra_info["result"] = repr(result)
        return result

    return timed


@pytest.mark.parametrize(
    "name", ["mushroom.dat", "retail.dat.gz", "nursery.csv.gz", "bob-ross.cxt"]
)
def test_reading(timed, find, name):
    path = find(name)
    assert min(timed(lambda: Context.read(path)).shape) > 0


@pytest.mark.parametrize(
    ("name", "min_support"),
    [("mushroom.dat", 0), ("nursery.dat.gz", 0), ("chess.dat", 1279), ("retail.dat.gz", 50)],
)
def test_canonical_base(timed, find, name, min_support):
    context = Context.read(find(name))
    base = timed(lambda: context.implications(min_support))
    assert not any(context.counterexamples(rule.premise, rule.conclusion) for rule in base[:20])


@pytest.mark.parametrize("shape", [*SHAPES, "contranominal"])
def test_canonical_base_of_generated_shapes(timed, shape):
    context = generated(*SHAPES[shape]) if shape in SHAPES else Context.from_array(1 - np.eye(22))
    assert (len(timed(context.implications)) == 0) == (shape == "contranominal")


def test_luxenburger_base(timed, find):
    context = Context.read(find("mushroom.dat"))
    assert timed(lambda: context.associations(min_confidence=0.25))[0].confidence < 1


def test_picture(timed, find):
    context = Context.read(find("bob-ross.cxt"))
    assert "A summary" in context.lattice().to_svg()
    timed(lambda: len(context.lattice().to_svg()))
