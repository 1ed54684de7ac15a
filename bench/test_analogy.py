"""Metrics, generation and classification of analogies."""

from dataclasses import replace
from math import log2

import numpy as np
import pytest

from bench.glove import glove_file
from fcakg import analogy
from fcakg.graph.assembly import Pairs, assemble
from fcakg.graph.sources import index_of
from fcakg.graph.terms import Terms


def generated(classes, instances, second_parents=0.2, statements=0, seed=0):
    """A random recursive hierarchy with cycles. A third of the instances have a second type."""
    random = np.random.default_rng(seed)
    child = np.arange(1, classes)
    child = np.append(child, child[random.random(len(child)) < second_parents])
    parent = random.integers(child)
    looped = random.choice(len(child), len(child) // 1000)
    lower, upper = np.append(child, parent[looped]), np.append(parent, child[looped])
    typed = np.append(np.arange(instances), random.integers(instances, size=instances // 3))
    types = (classes * random.random(len(typed)) ** 3).astype(np.int32)
    shuffled = random.permutation(classes)
    edges = [Pairs(*random.integers(instances, size=(2, statements // 20))) for _ in range(20)]

    def names(prefix, count):
        return Terms.of(f"{prefix} {number:08}" for number in range(count))

    return assemble(
        names("thing", instances),
        names("role", len(edges)),
        edges,
        classes=names("class", classes),
        types=Pairs(typed, shuffled[types]),
        superclasses=Pairs(shuffled[lower], shuffled[upper]),
    )


def wikidata(folder, *parts):
    if folder is None:
        return generated(15_000, 60_000, statements=220_000)
    return index_of([file for part in parts for file in (folder / "lexical" / part).glob("*.gz")])


def afresh(benchmark, job, graph, rounds=3):
    """Time a job on copies of the graph, which have none of its caches."""
    return benchmark.pedantic(job, setup=lambda: ((replace(graph),), {}), rounds=rounds)


def with_networkx(graph):
    """The peer: the metrics as an analyst would script them, with sets and NetworkX."""
    networkx = pytest.importorskip("networkx")
    above = graph.superclasses
    down = networkx.DiGraph(zip(above.targets.tolist(), above.sources.tolist(), strict=True))
    stated = {c: graph.stated_instances[c].tolist() for c in down}
    extents = {
        c: {e for below in networkx.descendants(down, c) | {c} for e in stated[below]} for c in down
    }
    rows = []
    for parent, whole in extents.items():
        children = sorted(set(down[parent]) - {parent}, key=lambda c: (-len(extents[c]), c))
        shares = [len(extents[c]) / max(1, len(whole)) for c in children]
        entropy = -sum(share * log2(share) for share in shares if share)
        for child, share in zip(children, shares, strict=True):
            own = extents[child]
            rival = next((extents[c] for c in children if c != child), set())
            common = len(own & rival)
            overlap = common / max(1, len(own) + len(rival) - common)
            rows.append((len(own), 1 - share, overlap, entropy))
    return rows


@pytest.fixture(scope="module")
def fragment(data_folder):
    return wikidata(data_folder, "wikidata-fragment")


@pytest.fixture(scope="module")
def statements(data_folder):
    return wikidata(data_folder, "wikidata-fragment", "wikidata-statements")


@pytest.fixture
def lexical(data_folder):
    if data_folder is None:
        pytest.skip("quality is measured on the public data sets only")
    return data_folder / "lexical"


@pytest.mark.benchmark(group="analogy metrics")
@pytest.mark.parametrize("job", [analogy.metrics, with_networkx], ids=["fcakg", "networkx"])
def test_metrics(benchmark, fragment, job):
    benchmark.extra_info["pairs"] = len(afresh(benchmark, job, fragment))


@pytest.mark.large
@pytest.mark.parametrize("second_parents", [0.2, 1.0])
def test_metrics_of_a_million_classes(benchmark, second_parents):
    graph = generated(1_000_000, 10_000_000, second_parents)
    benchmark.extra_info["pairs"] = len(afresh(benchmark, analogy.metrics, graph, rounds=1))


def test_thousand_analogies(benchmark, statements):
    assert len(afresh(benchmark, lambda graph: analogy.generate(graph, 1000), statements)) == 1000


def test_audit(benchmark, statements):
    benchmark.extra_info |= afresh(benchmark, analogy.audit, statements).counts


@pytest.mark.parametrize("size", [200, 2000])
def test_evaluation(benchmark, lexical, statements, size):
    rows = analogy.dataset(statements, size, seed=7)
    benchmark.pedantic(analogy.evaluate, [rows], {"repeats": 1}, warmup_rounds=1)


@pytest.mark.parametrize("grouping", ["halves", "first pairs"])
@pytest.mark.parametrize("background", [False, pytest.param(True, marks=pytest.mark.large)])
def test_classification(benchmark, lexical, fragment, background, grouping):
    rows = analogy.read_quadruples(lexical / "wikidata-analogies" / "quadruples.tsv")
    if grouping == "halves":
        rows = [replace(row, group=str(number % 100)) for number, row in enumerate(rows)]
    options = {"word_vectors": glove_file(), "graph": fragment if background else None}
    benchmark.extra_info["scores"] = benchmark.pedantic(analogy.evaluate, [rows], options).records()


@pytest.mark.parametrize("name", ["coarse", "fine"])
def test_compounds(benchmark, lexical, name):
    file = lexical / "tratz-compounds" / f"{name}_lexical.tsv.gz"
    results = benchmark.pedantic(analogy.probes.compounds, [file])
    benchmark.extra_info |= {result.model: result.accuracy for result in results}


@pytest.mark.parametrize("name", ["u2", "u4", "google", "bats"])
def test_questions(benchmark, lexical, name):
    test, valid = (lexical / "word-analogies" / f"{name}_{s}.jsonl.gz" for s in ("test", "valid"))
    results = benchmark.pedantic(analogy.probes.questions, [test], {"training": valid})
    benchmark.extra_info |= {result.model: result.accuracy for result in results}
