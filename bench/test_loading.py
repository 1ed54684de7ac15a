"""Loading: each syntax beside rdflib, tables, the store, and inference."""

import pyoxigraph
import pytest

from bench import generate
from bench.processes import python
from fcakg import load
from fcakg.core.files import csv_text, write
from fcakg.graph.export import triples

#: Each load runs in a process of its own, so that its peak memory is its own too.
MEASURE = """
import sys, time
{setup}
start = time.perf_counter()
graph = {call}(sys.argv[1])
print(time.perf_counter() - start)
"""
FCAKG = MEASURE.format(setup="from fcakg import load", call="load")
RDFLIB = MEASURE.format(setup="import rdflib", call="rdflib.Graph().parse")


def measured(script, path):
    seconds, megabytes = python("-c", script, path)
    return {"seconds": float(seconds), "megabytes": megabytes}


def generated(folder, size, suffix):
    path = folder / f"generated.{suffix}"
    if suffix in ("nt", "fcakg"):
        return generate.write(path, size)
    if suffix == "csv":
        write(path, csv_text([("source", "role", "target"), *triples(generate.generate(size))]))
        return path
    quads = pyoxigraph.parse(path=generated(folder, size, "nt"))
    by_subject = sorted(quads, key=lambda quad: quad.subject.value)
    pyoxigraph.serialize(by_subject, path, prefixes={"ex": generate.NAMESPACE})
    return path


def run(benchmark, path):
    figures = benchmark.pedantic(measured, (FCAKG, path), rounds=1)
    benchmark.extra_info.update(figures)
    return figures["seconds"]


@pytest.mark.parametrize("suffix", ["nt", "ttl", "rdf"])
@pytest.mark.parametrize("size", [100_000, pytest.param(1_000_000, marks=pytest.mark.large)])
def test_beside_rdflib(benchmark, tmp_path, size, suffix):
    path = generated(tmp_path, size, suffix)
    seconds, peer = run(benchmark, path), measured(RDFLIB, path)
    benchmark.extra_info.update(rdflib=peer, speedup=peer["seconds"] / seconds)


def test_an_edge_list_of_a_million_rows(benchmark, tmp_path):
    run(benchmark, generated(tmp_path, 1_000_000, "csv"))


@pytest.mark.large
def test_ten_million_triples(benchmark, tmp_path):
    run(benchmark, generated(tmp_path, 10_000_000, "nt"))


def test_opening_the_store_of_ten_million_triples(benchmark, tmp_path):
    run(benchmark, generated(tmp_path, 10_000_000, "fcakg"))


def test_the_first_name_among_a_million_entities(benchmark, tmp_path):
    store = generated(tmp_path, 10_000_000, "fcakg")

    def show(graph):
        return graph.names.show(graph.entities[0])

    benchmark.pedantic(show, setup=lambda: ((load(store),), {}), rounds=3)


@pytest.mark.parametrize(
    ("pattern", "infer"),
    [
        ("lexical/wikidata-[fs]*/*.gz", None),
        ("kg/wd50k/*.gz", None),
        ("kg/spell-owl2bench/owl2bench-1/*.gz", "owl"),
        ("kg/sml-carcinogenesis/*.gz", "owl"),
        ("kg/sml-nctrer/*.gz", "owl"),
    ],
)
def test_public_data(benchmark, data_folder, pattern, infer):
    if data_folder is None:
        pytest.skip("no data folder; set FCAKG_DATA")
    paths = sorted(data_folder.glob(pattern))
    graph = benchmark.pedantic(load, paths, {"infer": infer}, rounds=3)
    benchmark.extra_info["graph"] = repr(graph)
