"""`discover`: how much it explains, what it finds again, and how long it takes."""

from collections import defaultdict
from statistics import mean

import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

import fcakg
from bench.cutting import cut, recovered
from bench.generate import write
from bench.processes import whole_process
from bench.test_clustering import EXAMPLE, GRAPHS, graph_file
from fcakg.graph.sources import index_of

K = 20


def fact_table(graph):
    """A unit TF-IDF row for each entity, of its classes, roles and values in both directions, if
    three entities have them; and the entities' weights, the logarithm of their facts."""
    index, holders = index_of(graph), defaultdict(set)
    count = len(index.entities)
    for entity, kind in zip(
        index.types.sources.tolist(), index.types.targets.tolist(), strict=True
    ):
        holders["class", kind].add(entity)
    for role in range(len(index.roles)):
        for inverse in (False, True):
            for entity, value in zip(
                *(end.tolist() for end in index.edges(role, inverse)), strict=True
            ):
                if entity < count:
                    holders[role, inverse, value].add(entity)
                    holders[role, inverse].add(entity)
    columns = [sorted(rows) for rows in holders.values() if len(rows) >= 3]
    places = np.repeat(np.arange(len(columns)), list(map(len, columns)))
    rarity = np.log(count / np.bincount(places))[places]
    table = sparse.csr_matrix((rarity, (np.concatenate(columns), places)), (count, len(columns)))
    return normalize(table), np.log1p(table.getnnz(axis=1))


def explained(table, weights, memberships):
    """The variance that a weighted linear fit explains, as a share of what K dimensions could."""
    roots = np.sqrt(weights)
    scaled = sparse.diags(roots) @ table

    def fitted(*columns):
        vectors, values, _ = np.linalg.svd(np.column_stack(columns) * roots[:, None], False)
        return np.square(scaled.T @ vectors[:, values > 1e-8]).sum()

    ones = np.ones(len(roots))
    limit = np.square(randomized_svd(scaled, K, random_state=0)[1]).sum()
    return round((fitted(ones, memberships) - fitted(ones)) / (limit - fitted(ones)), 3)


@pytest.mark.parametrize("name", ["codex-s", "codex-m", "wd50k", "physh"])
def test_explained_beside_k_means(benchmark, data_folder, name):
    if data_folder is None:
        pytest.skip("needs the data sets")
    file = GRAPHS.get(name, "physh-skos/physh_skos_compat.ttl.gz")
    graph = fcakg.load(data_folder / "kg" / file)
    found = benchmark.pedantic(fcakg.discover, (graph, K))
    table, weights = fact_table(graph)
    labels = KMeans(K, n_init=3, random_state=0).fit_predict(table, sample_weight=weights)
    members = np.array([np.isin(list(graph.entities), cluster.extent) for cluster in found]).T
    ours, theirs = (explained(table, weights, sets) for sets in (members, np.eye(K)[labels]))
    benchmark.extra_info.update(discover=ours, k_means=theirs)


def test_cut_cell_types_are_proposed_again(benchmark, data_folder, tmp_path):
    """The weights were chosen on the seeds 0 to 5."""
    if data_folder is None:
        pytest.skip("needs the data sets")
    source, shares = data_folder / "kg" / "cell-ontology" / "blood.obo.gz", []
    for seed in range(10, 20):
        wanted = cut(source, tmp_path / "cut.obo", "cell", seed)
        shares.append(recovered(wanted, fcakg.discover(tmp_path / "cut.obo", 100, "cell")))
    benchmark.pedantic(fcakg.discover, (tmp_path / "cut.obo", 100, "cell"))
    benchmark.extra_info.update(recovered=round(mean(shares), 2), each=shares)


def test_the_example_as_a_process(benchmark):
    whole_process(benchmark, "-m", "fcakg", "discover", EXAMPLE / "eu.ttl", rounds=5)


@pytest.mark.parametrize("name", ["codex-m", "wd50k"])
def test_file_to_print(benchmark, data_folder, tmp_path, name):
    whole_process(benchmark, "-m", "fcakg", "discover", graph_file(data_folder, name, tmp_path))


@pytest.mark.large
@pytest.mark.parametrize("size", [1_000_000, 10_000_000])
def test_generated_file_to_print(benchmark, tmp_path, size):
    write(tmp_path / "big.nt", size)
    whole_process(benchmark, "-m", "fcakg", "discover", tmp_path / "big.nt", rounds=1, warmup=0)
