import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcakg
from fcakg import InputError
from fcakg.hypernymy.feedback_arcs import closing
from tests.hypernymy import oracle


@pytest.mark.parametrize("seed", range(8))
def test_an_edge_closes_a_cycle_if_earlier_ones_lead_back(seed):
    edges = list(oracle.skewed_pairs(seed, 5 + 6 * seed, 10 + 20 * seed))
    graph, expected = nx.DiGraph(), []
    for source, target in edges:
        graph.add_edge(source, target)
        expected.append(nx.has_path(graph, target, source))
    ends = np.array([[int(end[1:]) for end in edge] for edge in edges])
    assert closing(*ends.T).tolist() == expected


@given(oracle.weighted_pairs(), st.none() | st.integers(1, 3))
def test_a_taxonomy_is_an_acyclic_part_of_the_graph(pairs, most):
    isa, whole = oracle.both(pairs)
    taxonomy = isa.taxonomy(most, min_share=0)
    graph = nx.DiGraph((a, b) for a, b, _ in taxonomy.pairs())
    assert nx.is_directed_acyclic_graph(graph)
    assert all(pairs[a, b] == n >= pairs.get((b, a), 0) for a, b, n in taxonomy.pairs())
    assert most is None or max(degree for _, degree in graph.out_degree) <= most
    assert set(taxonomy.roots()) == {term for term, degree in graph.out_degree if not degree}
    if most is None:
        assert all(nx.has_path(whole, b, a) for a, b in pairs if not graph.has_edge(a, b))


def test_the_weakest_pairs_go(example):
    dropped = set(example.pairs()) - set(example.taxonomy(None).pairs())
    assert dropped == {("animal", "cat", 3), ("organization", "company", 5), ("tool", "machine", 4)}


def test_a_general_term_loses_its_stray_hypernyms():
    isa, _ = oracle.both({("dog", "animal"): 400, ("animal", "issue"): 19, ("animal", "life"): 20})
    assert isa.taxonomy().roots() == ["life"]


def test_a_root_keeps_what_lies_below(example):
    reptiles = example.taxonomy(root="reptile")
    assert reptiles.roots() == ["reptile"]
    assert "python" in reptiles
    assert "language" not in reptiles
    with pytest.raises(InputError, match="nothing lies below 'pear'"):
        example.taxonomy(root="pear")


def test_its_classes_form_a_hierarchy(example):
    assert "lion" in fcakg.instances(example.taxonomy(), "organism")
    assert "lion" not in fcakg.instances(example, "organism")
