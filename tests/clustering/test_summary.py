import random
from itertools import combinations
from statistics import median

import pytest

import fcakg
from fcakg.graph.iris import TYPE
from tests.clustering.test_pipeline import assert_described, members


def jaccard(one, other):
    return len(one & other) / len(one | other)


def best_f1(wanted, summary):
    return max(2 * len(wanted & found) / (len(wanted) + len(found)) for found in members(summary))


@pytest.mark.parametrize("k", [1, 2, 8, 20])
def test_a_summary_is_a_small_clustering_of_true_clusters(result, k):
    summary = result.summary(k)
    assert len(summary) == k and summary[0].members == result.objects
    assert set(members(summary)) <= set(members(result))
    assert all(jaccard(*pair) <= 0.8 for pair in combinations(members(summary)[1:], 2))
    assert f"a summary of {k}" in repr(summary) and summary.total == len(result)
    assert_described(summary)
    assert set(members(summary.summary(4))) <= set(members(summary))


def test_a_small_distinct_group_is_not_lost_among_variations_of_a_large_one():
    draw = random.Random(0)
    people = [
        (f"p{i}", f"trait{j}", '"yes"') for i in range(900) for j in draw.sample(range(40), 12)
    ]
    people += [(f"p{i}", TYPE, "person") for i in range(900)]
    planets = [(f"planet{i}", role, '"1"') for i in range(12) for role in ("mass", "orbit")]
    result = fcakg.cluster(fcakg.Graph.from_triples(people + planets), max_clusters=100)
    assert result.tolerance > 12
    assert {f"planet{i}" for i in range(12)} in members(result.summary(20))


def test_the_summary_keeps_to_min_size(eu, states):
    assert all(c.size >= 9 for c in fcakg.cluster(eu, objects=states, min_size=9).summary(10))


def test_the_outline_indents_what_a_cluster_adds(result):
    status, top, *rest = str(result).splitlines()
    assert status == "2,071 clusters of 27 entities at depth 2, exact; a summary of 20"
    assert top.startswith("27  sovereign state") and len(rest) == 19
    assert any("─ ⊓ " in line for line in rest)


@pytest.mark.parametrize("hidden", [[], ["wdt:P31"]])
def test_the_summary_of_codex_covers_it_and_finds_its_kinds(data, hidden):
    path = data / "kg" / "codex-s" / "codex-s.nt.gz"
    result = fcakg.cluster(fcakg.load(path, exclude_roles=hidden), values=True, inverse=True)
    summary = result.summary(20)
    extents = members(summary)[1:]
    assert len(frozenset().union(*extents)) >= 0.75 * len(result.objects)
    assert all(jaccard(*pair) <= 0.8 for pair in combinations(extents, 2))
    assert median(found.description.length for found in summary[1:]) <= 7
    for kind in ("human", "sovereign state"):
        assert best_f1(fcakg.instances(path, kind), summary) >= 0.9
    assert_described(result, [*summary, *result[::40]])
