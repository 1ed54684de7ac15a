"""Each weight of the rankings has a planted graph on which it is needed."""

import random

import pytest

import fcakg
from fcakg.graph.iris import SUBCLASS, TYPE
from fcakg.mining import gaps, summary
from tests.graphs import index_from


def typed(name, *groups):
    return [(f"e{n}", TYPE, name) for group in groups for n in group]


def linked(role, *groups):
    return [(f"e{n}", role, '"v"') for group in groups for n in group]


CROWD = typed("Thing1", range(1_000, 3_000))


def first(triples, k, **options):
    found = fcakg.axioms(index_from(triples + CROWD), max_premise=2, **options).summary(k)
    return [str(axiom) for axiom in found]


def small_group_is_heard_beside_a_large_one(chance):
    triples = typed("Small", range(500, 560)) + linked("own", range(500, 561))
    for n in range(6):
        members = chance.sample(range(200), 100)
        triples += typed(f"Large{n}", members) + linked(f"r{n}", members, [600 + n])
    return "Small ⊑ ∃own.⊤" in first(triples, 6)


def one_conclusion_is_not_repeated(chance):
    triples = typed("Small", range(500, 520)) + linked("own", range(500, 521))
    triples += linked("common", range(101))
    for n in range(4):
        triples += typed(f"Large{n}", chance.sample(range(100), 90))
    return "Small ⊑ ∃own.⊤" in first(triples, 2)


def a_short_premise_comes_first(chance):
    size = chance.randint(70, 80)
    triples = typed("Short", range(500, 540)) + linked("own", range(500, 541))
    triples += linked("left", range(size), range(1_000, 1_900))
    triples += linked("right", range(size), range(2_000, 2_900))
    return first(triples + linked("other", range(size), [600]), 1) == ["Short ⊑ ∃own.⊤"]


def a_fact_about_one_target_is_not_taken_for_a_law(chance):
    size = chance.randint(300, 350)
    triples = [(f"e{n}", "citizen", "uk") for n in range(size)] + [("e600", "citizen", "cuba")]
    triples += [("uk", TYPE, "Kingdom"), ("uk", TYPE, "Island"), ("cuba", TYPE, "Island")]
    triples += [(f"e{n}", "citizen", "chad") for n in range(1_000, 2_000)]
    triples += [("spain", TYPE, "Kingdom")]
    triples += typed("Small", range(500, 540)) + linked("own", range(500, 541))
    return first(triples, 1) == ["Small ⊑ ∃own.⊤"]


def suspects(triples):
    found = fcakg.axioms(index_from(triples + CROWD), min_confidence=0.9, max_premise=2)
    return [str(suspect) for suspect in found.suspects()]


def a_definition_outweighs_a_commonplace(chance):
    size = chance.randint(90, 110)
    triples = linked("salary", range(30)) + typed("Employee", range(1, 30))
    triples += linked("hobby", range(100, 100 + size)) + typed("Adult", range(101, 900))
    return suspects(triples)[0] == "e0 lacks Employee"


def strong_evidence_outweighs_one_more_conjunct(chance):
    size = chance.randint(190, 210)
    triples = typed("Cat", range(500, 520)) + typed("Pet", range(501, 521))
    triples += typed("Left", range(size), range(1_000, 1_500))
    triples += typed("Right", range(size), range(2_000, 2_500)) + linked("both", range(1, size))
    triples += typed("Pet", [521]) + linked("both", range(600, 640))
    return suspects(triples)[0] == "e0 lacks ∃both.⊤"


def the_narrower_class_is_named(chance):
    size = chance.randint(45, 55)
    triples = [("Wife", SUBCLASS, "Woman"), *typed("Wife", range(1, 30))]
    triples += linked("husband", range(30)) + linked("dress", range(size))
    found = suspects(triples + typed("Woman", range(30, size)))
    return "e0 lacks Wife" in found and "e0 lacks Woman" not in found


NEEDS = [
    (summary, "_FADING", small_group_is_heard_beside_a_large_one),
    (summary, "_REPEATING", one_conclusion_is_not_repeated),
    (summary, "_LENGTHENING", a_short_premise_comes_first),
    (summary, "_WITHIN_A_ROLE", a_fact_about_one_target_is_not_taken_for_a_law),
    (gaps, "_DEFINING", a_definition_outweighs_a_commonplace),
    (gaps, "_LENGTHENING", strong_evidence_outweighs_one_more_conjunct),
    (gaps, "_NARROWER", the_narrower_class_is_named),
]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("module", "weight", "holds"), NEEDS)
def test_the_ranking_is_right_and_needs_the_weight(monkeypatch, module, weight, holds, seed):
    assert holds(random.Random(seed))
    monkeypatch.setattr(module, weight, 1.0)
    assert not holds(random.Random(seed))
