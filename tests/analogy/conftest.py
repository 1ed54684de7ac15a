import numpy as np
import pytest

from fcakg.analogy import Item, Quadruple
from tests.conftest import ROOT
from tests.graphs import load_index

CULTURE = ROOT / "examples" / "analogy" / "culture.ttl"
MODIFIERS = {"stuff": ["iron", "stone", "silk", "glass"], "where": ["beach", "road", "city", "sea"]}
HEADS = ["wire", "ball", "tent", "boat", "lamp", "door"]


@pytest.fixture(scope="session")
def culture():
    return load_index(CULTURE)


@pytest.fixture(scope="session")
def inferred(tmp_path_factory):
    """Two cars, to which inference adds a wheel, and two real wheels."""
    path = tmp_path_factory.mktemp("inferred") / "cars.ttl"
    path.write_text(
        """@prefix : <http://e/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :Car rdfs:subClassOf [a owl:Restriction; owl:onProperty :part; owl:someValuesFrom :Wheel] .
        :Wheel rdfs:subClassOf :Part . :a a :Car . :b a :Car . :v a :Wheel . :w a :Wheel ."""
    )
    return load_index(path, infer="owl")


@pytest.fixture(scope="session")
def vectors(tmp_path_factory):
    """Word vectors in which the modifiers of one relation lie close together."""
    random = np.random.default_rng(0)
    words = {head: random.normal(size=12) for head in HEADS}
    for members in MODIFIERS.values():
        centre = 2 * random.normal(size=12)
        words |= {word: centre + 0.2 * random.normal(size=12) for word in members}
    path = tmp_path_factory.mktemp("vectors") / "words.txt"
    path.write_text("".join(f"{w} {' '.join(map(str, v))}\n" for w, v in words.items()))
    return path


@pytest.fixture(scope="session")
def quadruples():
    """Positives, then negatives with the same first pairs. The parents tell nothing."""
    random = np.random.default_rng(1)

    def pair(modifier, head):
        return Item(f"{modifier} {head}"), Item(str(head))

    stuff, where = MODIFIERS.values()
    sides = [(stuff, where), (where, stuff)]
    leads = [(m, h, *side) for side in sides for m in side[0] for h in HEADS[:3]]
    return [
        Quadruple(
            *pair(modifier, head),
            *pair(random.choice(same if analogous else other), random.choice(HEADS[3:])),
            analogous,
        )
        for analogous in (True, False)
        for modifier, head, same, other in leads
    ]
