"""What the constants of senses and taxonomies are for, on graphs in which the truth is planted."""

import numpy as np
import pytest

from fcakg import hypernymy


def topic(name, terms=12):
    """Terms that each have most of a topic's four hypernyms."""
    random = np.random.default_rng(len(name))
    return [
        (f"{name} term {term}", f"{name} {kind}", int(random.integers(20, 100)))
        for term in range(terms)
        for kind in random.choice(4, 3, replace=False)
    ]


def word(name, count=50):
    return [("word", f"{name} {kind}", count) for kind in range(4)]


def senses(pairs):
    found = hypernymy.build(pairs + topic("elsewhere", 200), min_frequency=1).senses("word")
    return sorted(sorted(sense.hypernyms) for sense in found)


def kinds(*names):
    return [[f"{name} {kind}" for kind in range(4)] for name in names]


@pytest.mark.parametrize("names", [["fish"], ["fish", "music"], ["fish", "music", "planets"]])
def test_each_planted_sense_is_found_whole(names):
    assert senses([pair for name in names for pair in topic(name) + word(name)]) == kinds(*names)


def test_a_stray_match_is_no_sense():
    assert senses(topic("fish") + word("fish") + topic("music") + word("music", 1)) == kinds("fish")


def test_one_other_term_is_too_few_for_a_sense():
    odd = [(term, "oddity", 50) for term in ("word", "other")]
    assert senses(topic("fish") + word("fish") + odd) == [[*kinds("fish")[0], "oddity"]]


def test_a_hypernym_of_a_hypernym_is_no_further_sense():
    pairs = [(f"dog {n}", "dog", 50) for n in range(6)] + [("dog", "animal", 50)]
    pairs += [(f"beast {n}", "animal", 50) for n in range(6)]
    assert senses([*pairs, ("word", "dog", 50), ("word", "animal", 50)]) == [["animal", "dog"]]


def test_pruning_keeps_the_planted_hierarchy_and_drops_the_noise():
    random = np.random.default_rng(0)
    true = {(f"t{n}", f"t{n // 4}") for n in range(1, 400)}
    true |= {(f"t{n}", f"t{n // 4 - 1}") for n in range(100, 400, 2)}
    stray = {(f"t{n}", f"t{random.integers(100, 400)}") for n in range(100)}
    stray |= {(upper, lower) for lower, upper in sorted(true)[::9]}
    pairs = [(*pair, int(random.integers(100, 400))) for pair in sorted(true)]
    pairs += [(*pair, 3) for pair in sorted(stray)]
    assert {pair[:2] for pair in hypernymy.build(pairs).taxonomy().pairs()} == true


def test_of_two_equally_frequent_pairs_the_one_that_leads_up_stays():
    pairs = [("animal", "cat", 5), ("cat", "animal", 5), ("dog", "animal", 5)]
    assert hypernymy.build(pairs).taxonomy().roots() == ["animal"]


def test_likeness_is_that_of_the_graph_without_the_terms_profile(example):
    """The companies are summed afresh, from dense rows, with the term's row left out."""
    from fcakg.hypernymy import links, profiles

    isa = example._index
    found = profiles.Profiles(isa, np.arange(len(example)))
    rows, sources = found._profiles.toarray(), found._sources.toarray()
    words = found._company.toarray() - sources @ rows
    for term in isa.ids(["jaguar", "orange", "fish"]):
        above, others = isa.up[term].ids, np.arange(len(rows)) != term
        company = (sources * others @ rows + words)[above]
        company /= np.linalg.norm(company, axis=1)[:, None]
        witnesses = (found._witnesses.toarray() * others)[above]
        included = (witnesses @ (rows[:, above] > 0)) / (witnesses.sum(axis=1) + 2)[:, None]
        expected = company @ company.T + np.maximum(included, included.T) / 2
        couples = links.couples(np.array([0, len(above)]))
        likeness = found.likeness(np.full(len(above), term), above, *couples)
        assert likeness == pytest.approx(expected[couples], abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_agglomeration_is_average_linkage(seed):
    from scipy.cluster.hierarchy import fcluster, linkage

    from fcakg.hypernymy.senses_kernel import agglomerate

    likeness = np.zeros((12, 12))
    likeness[lower := np.tril_indices(12, -1)] = np.random.default_rng(seed).random(66)
    found = agglomerate(np.array([0, 12]), likeness[lower], np.ones(12), 0.55)
    tree = linkage(1 - likeness.T[np.triu_indices(12, 1)], "average")
    expected = fcluster(tree, 0.45, "distance")
    assert ((found == found[:, None]) == (expected == expected[:, None])).all()
