import pytest
from hypothesis import given

from tests.hypernymy import oracle


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("apple", [{"fruit", "food", "crop"}, {"company", "brand", "technology company"}]),
        ("mercury", [{"metal", "element"}, {"planet", "celestial body"}]),
        ("pear", [{"fruit", "food", "crop"}]),
        ("cat", [{"animal", "mammal"}]),
        ("organism", []),
    ],
)
def test_the_examples_senses(example, term, expected):
    assert [set(sense.hypernyms) for sense in example.senses(term)] == expected


def test_one_witness_for_each_sense_is_enough_in_a_tiny_graph():
    pairs = [("apple", "fruit"), ("apple", "company"), ("pear", "fruit"), ("sony", "company")]
    isa, _ = oracle.both(dict.fromkeys(pairs, 1))
    assert {(str(s), s.examples, s.share) for s in isa.senses("apple")} == {
        ("fruit", ("pear",), 0.5),
        ("company", ("sony",), 0.5),
    }


@given(oracle.weighted_pairs())
def test_senses_are_concepts_that_share_no_hypernym(pairs):
    isa, graph = oracle.both(pairs)
    for term in list(graph)[:3]:
        senses, context = isa.senses(term), isa.context(term)
        named = [hypernym for sense in senses for hypernym in sense.hypernyms]
        assert len(named) == len(set(named))
        assert set(named) <= set(graph.succ[term])
        assert bool(senses) == bool(graph.succ[term])
        for sense in senses:
            assert set(sense.core) <= set(sense.hypernyms)
            assert not sense.examples or set(context.closure(sense.core)) == set(sense.core)
            assert all(graph.has_edge(other, h) for other in sense.examples for h in sense.core)


def test_hearst(hearst):
    assert [sense.hypernyms[0] for sense in hearst.senses("apple")] == ["fruit", "company"]
    assert len(hearst.senses("aspirin")) == 1
