import random

from hypothesis import given
from hypothesis import strategies as st

from tests.graph.helpers import content
from tests.graphs import index_from, load_index


def relabelled(rows, seed):
    chance = random.Random(seed)
    labels = {term: f"_:{chance.random()}" for row in rows for term in row if term[0] == "_"}
    return chance.sample([tuple(labels.get(term, term) for term in row) for row in rows], len(rows))


def assert_canonical(rows):
    graph = index_from(rows)
    assert len(graph.entities) == len({term for s, _, o in rows for term in (s, o)})
    for seed in range(3):
        assert content(index_from(relabelled(rows, seed))) == content(graph)


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from("rrs"), st.booleans()), max_size=14))
def test_forests_of_blank_nodes_get_the_same_labels_in_any_order(links):
    rows = [
        ("root" if parent > child else f"_:{parent}", role, f"_:{child + 1}")[:: 1 if down else -1]
        for child, (parent, role, down) in enumerate(links)
    ]
    assert_canonical(rows)


def test_twins_chains_and_rings():
    assert_canonical(
        [row for n in range(3000) for row in [("_:x", "r", f"_:{n}"), (f"_:{n}", "r", f"_:c{n}")]]
    )
    assert_canonical([(f"_:{n}", "r", f"_:{n + 1}") for n in range(60)])
    assert_canonical(
        [(f"_:{k}.{n}", "r", f"_:{k}.{(n + 1) % k}") for k in (3, 6) for n in range(k)]
    )


def test_the_same_label_in_two_files_is_two_nodes(file):
    first, second = file("a.nt", "_:x <a:r> <a:b> .\n"), file("b.ttl", "_:x <a:s> <a:b> .")
    assert list(load_index(first, second).entities) == ["_:b0", "_:b1", "a:b"]
    assert content(load_index(first, second)) == content(load_index(second, first))
