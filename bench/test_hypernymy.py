"""Is-a graphs: building, look-ups, features beside NetworkX, polysemy, senses, pruning."""

import json
import os
import time
import timeit
import zlib
from collections import Counter
from dataclasses import asdict
from functools import partial

import networkx as nx
import numpy as np
import pytest

from bench.glove import glove_file
from bench.isa_pairs import write_pairs
from bench.processes import whole_process
from fcakg import embeddings, hypernymy
from fcakg.hypernymy import polysemy
from fcakg.tables.dialect import dialect_of, records
from tests.hypernymy import oracle

EVALUATION_SETS = ["bless", "eval", "leds", "shwartz", "wbless"]
BUILD = """
import json, sys, time
from fcakg import hypernymy
stats = hypernymy.build(sys.argv[1], store=sys.argv[2]).stats()
print(json.dumps({**vars(stats), "CPU seconds": time.process_time()}))
"""


def rows_of(path):
    return [row for _, row in records(dialect_of(path).batches())]


@pytest.fixture(scope="module")
def lexical(data_folder):
    return data_folder / "lexical" if data_folder else pytest.skip("needs the data folder")


@pytest.fixture(scope="module")
def pairs(data_folder, tmp_path_factory):
    if data_folder:
        return data_folder / "lexical/hearst-counts/hearst_counts.txt.gz"
    write_pairs(path := tmp_path_factory.mktemp("isa") / "pairs.tsv", 0.005)
    return path


@pytest.fixture(scope="module")
def isa(pairs):
    return hypernymy.build(pairs)


def networkx_graph(pairs):
    totals, graph = Counter(), nx.DiGraph()
    for _, (hyponym, hypernym, count) in records(dialect_of(pairs).batches()):
        totals[hyponym, hypernym] += int(count)
    graph.add_weighted_edges_from((a, b, n) for (a, b), n in totals.items() if n >= 3 and a != b)
    return graph


def sample(isa, count):
    return isa.terms.take(np.random.default_rng(0).choice(len(isa), count, replace=False))


def test_build(benchmark, pairs):
    benchmark.pedantic(hypernymy.build, [pairs], rounds=3)
    benchmark.extra_info["NetworkX"] = timeit.timeit(partial(networkx_graph, pairs), number=1)


def test_features(benchmark, isa, pairs):
    found = benchmark.pedantic(isa.topology, rounds=3, warmup_rounds=1)
    graph, terms, start = networkx_graph(pairs), sample(isa, 200), time.process_time()
    expected = [oracle.topology(graph, term) for term in terms]
    seconds = (time.process_time() - start) * len(isa) / len(terms)
    benchmark.extra_info["NetworkX, scaled up from 200 terms"] = seconds
    assert found[isa._index.ids(terms)].tolist() == expected


@pytest.mark.large
@pytest.mark.parametrize("scale", [0.1, 1])
def test_the_papers_size(benchmark, tmp_path, scale):
    source, store = tmp_path / "pairs.tsv", tmp_path / "isa.fcakg"
    write_pairs(source, scale)
    try:
        printed = whole_process(benchmark, "-c", BUILD, source, store, rounds=1, warmup=0)
        benchmark.extra_info |= json.loads(printed)
        benchmark.extra_info["open"] = timeit.timeit(partial(hypernymy.load, store), number=1)
        isa = hypernymy.load(store)
        times = [timeit.timeit(partial(isa.hypernyms, term), number=1) for term in sample(isa, 999)]
        benchmark.extra_info["median look-up"] = np.median(times)
    finally:
        source.unlink()
        store.unlink(missing_ok=True)


def test_senses(benchmark, isa):
    busiest = isa.terms.take(np.argsort(-isa._index.up.degrees(isa._index.ids(None)))[:200])
    benchmark.pedantic(lambda: [isa.senses(term) for term in busiest], warmup_rounds=1)


@pytest.mark.large
@pytest.mark.parametrize("single_words", [False, True])
@pytest.mark.parametrize("sources", ["GloVe+MiniLM+FCAKG_VECTORS", "GloVe+MiniLM", "MiniLM"])
def test_polysemy(benchmark, isa, lexical, sources, single_words):
    labels = lexical / "wordnet-senses/noun_senses.tsv.gz"
    truth = polysemy.ground_truth(isa, labels, size=10_000, single_words=single_words)
    known = {"GloVe": glove_file(), "MiniLM": embeddings.DEFAULT_MODEL}
    chosen = [known.get(name) or os.environ.get(name) for name in sources.split("+")]
    if not all(chosen):
        pytest.skip("set FCAKG_VECTORS to the file that bench/spacy_vectors.py writes")
    scores = benchmark.pedantic(polysemy.cross_validate, [isa, truth, chosen])
    benchmark.extra_info |= {score.features: str(score.f1) for score in scores}


@pytest.mark.large
def test_the_papers_tables(benchmark, isa, lexical):
    truth = polysemy.ground_truth(isa, lexical / "wordnet-senses/noun_senses.tsv.gz")
    scores = benchmark.pedantic(polysemy.compare, [isa, truth, glove_file()])
    benchmark.extra_info |= {f"{s.classifier}, {s.features}": str(s.f1) for s in scores}
    rows = polysemy.associations(isa, truth, glove_file())
    benchmark.extra_info["Table 3"] = [asdict(row) for row in rows[:9]]


def test_senses_against_homonyms(benchmark, isa, lexical):
    """Each homonym beside two other words with as many hypernyms. Settings saw the even half."""
    from sklearn.metrics import roc_auc_score

    def lot(term):
        return zlib.crc32(term.encode())

    rows = rows_of(lexical / "wordnet-homonyms/noun_homonyms.tsv.gz")[1:]
    groups = {term: int(count) for term, count in rows if lot(term) % 2 and term in isa.terms}
    degree = dict(zip(groups, isa._index.up.degrees(isa._index.ids(groups)).tolist(), strict=True))
    terms = [term for term in groups if degree[term] >= 2]
    homonyms = [term for term in terms if groups[term] > 1]
    others, matched = sorted((term for term in terms if groups[term] == 1), key=lot), []
    for term in homonyms * 2:
        matched.append(min(others, key=lambda other: abs(degree[other] - degree[term])))
        others.remove(matched[-1])
    counts = benchmark.pedantic(lambda: {term: len(isa.senses(term)) for term in terms})

    def area(values, some):
        return roc_auc_score([groups[term] > 1 for term in some], [values[term] for term in some])

    benchmark.extra_info |= {
        "homonyms": len(homonyms),
        "others": len(terms) - len(homonyms),
        "homonyms split": np.mean([counts[term] > 1 for term in homonyms]),
        "matched others split": np.mean([counts[term] > 1 for term in matched]),
        "AUC of the senses, matched": area(counts, homonyms + matched),
        "AUC of the degree, matched": area(degree, homonyms + matched),
        "AUC of the senses, all": area(counts, terms),
        "AUC of the degree, all": area(degree, terms),
    }


def test_pruning(benchmark, isa, lexical):
    """Precision and recall on the test folds, of the pairs stated and of those within 3 steps."""
    taxonomy = benchmark.pedantic(isa.taxonomy, rounds=3)
    benchmark.extra_info["after"] = [repr(taxonomy), *taxonomy.notes]
    for name in EVALUATION_SETS:
        rows = rows_of(lexical / f"hypernymy-eval/{name}.tsv.gz")
        rows = [row for row in rows if row[-1] == "test"]
        true = np.array([row[2] == "True" for row in rows])
        for stage, graph in {"before": isa, "after": taxonomy}.items():
            above = {
                term: {found.term: found.depth for found in graph.ancestors(term, 3)}
                for term in {row[0] for row in rows if row[0] in graph.terms}
            }
            depths = np.array([above.get(row[0], {}).get(row[1], 9) for row in rows])
            for steps in (1, 3):
                hits = true[depths <= steps]
                figures = f"precision {hits.mean():.3f}, recall {hits.sum() / true.sum():.3f}"
                benchmark.extra_info[f"{name}, {stage}, {steps} steps"] = figures
