"""Analogies of an is-a graph in which one is worth showing, and others are spoilt in one way."""

import pytest

from fcakg import hypernymy
from fcakg.analogy import generate


def members(kind, shared=None):
    """Fifteen terms of a class, of which a few are also something else, though seldom."""
    pairs = [(f"{kind}{n}", kind, 30) for n in range(15)]
    return pairs + [(f"{kind}{n}", shared, 3) for n in range(3) if shared]


def graph(more=(), without=()):
    pairs = members("metal", "commodity") + members("crop", "commodity")
    pairs += [("copper", "metal", 90), ("wheat", "crop", 90)]
    pairs += [(t, h, n) for t in ("copper", "wheat") for h, n in [("commodity", 30), ("export", 3)]]
    pairs += [(f"filler{n}", f"sort{n % 4}", 30) for n in range(1000)]
    return hypernymy.build([pair for pair in pairs if pair[:2] not in without] + list(more))


def test_only_the_sound_analogy_is_given():
    [only] = generate(graph())
    assert only.sentence == "copper is a metal and wheat is a crop; each is also a commodity."


@pytest.mark.parametrize(
    ("more", "without"),
    [
        ([("wheat", "metal", 3)], []),
        ([("metal", "crop", 3)], []),
        ([(f"crop{n}", "metal", 20) for n in range(5, 10)], []),
        ([("metal", "stuff", 20), ("crop", "stuff", 20)], []),
        ([("wheat", "commodity", 10)], [("wheat", "commodity")]),
        (
            [(f"item{n}", "commodity", 3) for n in range(300)]
            + [(f"a{n}", f"b{n}", 3) for n in range(999)],
            [],
        ),
        ([], [("wheat", "export")]),
        ([], [("crop0", "commodity"), ("crop1", "commodity")]),
        ([("wheat", f"use{n}", 60) for n in range(9)], []),
    ],
    ids=["both", "nested", "overlap", "alike", "rare", "broad", "pun", "odd one", "no class"],
)
def test_a_dull_or_doubtful_one_is_not(more, without):
    found = generate(graph(more, without))
    assert not found
    assert "really differ" in found.notes[0]


def test_a_class_that_repeats_the_name_says_nothing():
    pairs = [("heavy rain", "rain", 9), ("gale", "wind", 9)]
    pairs += [(term, "hazard", 5) for term in ("heavy rain", "gale")]
    assert not generate(hypernymy.build(pairs))
    assert generate(
        hypernymy.build([(a.replace("heavy rain", "hail"), *rest) for a, *rest in pairs])
    )
