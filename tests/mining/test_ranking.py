"""Each weight of the rankings has a planted graph on which it is needed."""

import math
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
    found = fcakg.axioms(index_from(triples), min_confidence=0.9, max_premise=2)
    return [str(suspect) for suspect in found.suspects()]


def a_definition_outweighs_a_commonplace(chance):
    size = chance.randint(90, 110)
    triples = linked("salary", range(30)) + typed("Employee", range(1, 30))
    triples += linked("hobby", range(100, 100 + size)) + typed("Adult", range(101, 900))
    return suspects(triples + typed("Thing1", range(1_000, 1_500)))[0] == "e0 lacks Employee"


def the_narrower_class_is_named(chance):
    size = chance.randint(45, 55)
    triples = [("Wife", SUBCLASS, "Woman"), *typed("Wife", range(1, 30))]
    triples += linked("husband", range(30)) + linked("dress", range(size))
    found = suspects(triples + typed("Woman", range(30, size)) + CROWD)
    return "e0 lacks Wife" in found and "e0 lacks Woman" not in found


def a_small_graph_goes_by_its_conjunctions(chance):
    triples = linked("left", range(30), range(100, 400)) + typed("Both", range(1, 30))
    triples += linked("right", range(30), range(400, 700))
    size = chance.randint(12, 16)
    triples += linked("own", range(800, 800 + size)) + typed("Owner", range(801, 800 + size))
    return suspects(triples)[0] == "e0 lacks Both"


NEEDS = [
    (summary, "_FADING", small_group_is_heard_beside_a_large_one),
    (summary, "_REPEATING", one_conclusion_is_not_repeated),
    (summary, "_LENGTHENING", a_short_premise_comes_first),
    (summary, "_WITHIN_A_ROLE", a_fact_about_one_target_is_not_taken_for_a_law),
    (gaps, "_COMMONPLACE", a_definition_outweighs_a_commonplace),
    (gaps, "_LEAST_TYPES", a_small_graph_goes_by_its_conjunctions),
    (gaps, "_NARROWER", the_narrower_class_is_named),
]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("module", "weight", "holds"), NEEDS)
def test_the_ranking_is_right_and_needs_the_weight(monkeypatch, module, weight, holds, seed):
    assert holds(random.Random(seed))
    monkeypatch.setattr(module, weight, 1.0)
    assert not holds(random.Random(seed))


def test_in_a_large_graph_suspects_have_the_scores_of_completion():
    """A stronger axiom says that e3000 is a Town, but what has a type seldom lacks another."""
    triples = typed("Town", range(3_001, 4_000)) + linked("mayor", range(3_000, 4_000))
    triples += typed("Place", range(3_000, 3_003), range(5_000, 5_010))
    triples += typed("Person", range(5, 200)) + linked("born", range(200))
    graph = index_from(triples + CROWD)
    found, model = fcakg.axioms(graph, min_confidence=0.9).suspects(), fcakg.complete(graph)
    found = [it for it in found if str(it.missing) in ("Town", "Person")]
    assert [it.entity for it in found] == ["e0", "e1", "e2", "e3", "e4", "e3000"]
    for suspect in found:
        proposed = model.predict(suspect.entity, "rdf:type")
        score = next(it.score for it in proposed if it.value == str(suspect.missing))
        assert suspect.score == pytest.approx(math.log2(10 * score / (1 - score)), abs=0.05)
