from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fcakg import Context, InputError, LimitError
from fcakg.fca.implications import Implications
from tests.fca import rule_oracle as oracle
from tests.fca.rule_oracle import named, numbers

BIRDS = Context.from_dict({"duck": ["flies", "swims"], "owl": ["flies"], "cat": []})


def pairs(rules):
    return {(numbers(rule.premise), numbers(rule.conclusion)) for rule in rules}


@given(oracle.tables(), st.integers(0, 2))
def test_both_searches_give_the_canonical_base_in_one_order(table, min_support):
    context = named(*table)
    plain = context.implications(min_support)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fcakg.fca.implications.FEW_CELLS", -1)
        compiled = context.implications(min_support)
    expected = oracle.canonical_base(*table)
    assert list(plain) == list(compiled)
    assert pairs(plain) == {r for r in expected if oracle.support(table[0], r[0]) >= min_support}


@given(oracle.tables())
def test_the_base_entails_just_what_holds(table):
    base = named(*table).implications()
    for premise in oracle.subsets(table[1], 3):
        closed = oracle.closure(*table, premise)
        assert numbers(base.closure(premise)) == closed
        assert [m for m in range(table[1]) if base.entails(premise, [m])] == sorted(closed)
    assert all(map(base.entails, base))


def test_implications_of_ones_own():
    own = Implications.of([("flies", "swims")], BIRDS)
    assert own.closure("flies") == ("flies", "swims")
    with pytest.raises(InputError, match="'owl' contradicts flies → swims"):
        BIRDS.implications(background=own)
    with pytest.raises(InputError, match="premise, conclusion"):
        own.entails("flies")


def test_past_the_budget():
    context = Context.from_array(np.random.default_rng(0).random((40, 20)) < 0.5)
    with pytest.raises(LimitError, match="min_support"):
        context.implications(effort=1e-7)


def test_printing_and_export(tmp_path):
    base = BIRDS.implications()
    assert str(base) == "swims → flies  [1]"
    assert str(BIRDS.implications(2)) == "0 implications"
    assert base[-1:] == [base[0]]
    assert base.to_dataframe().iloc[0].tolist() == [("swims",), ("flies",), 1]
    assert list(BIRDS.implications(2).to_dataframe()) == ["premise", "conclusion", "support"]
    hostile = Context.from_dict({"g": ["=1", "<b>"]}).implications()
    hostile.to_csv(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == 'premise,conclusion,support\n,"\'=1, <b>",1\n'
    assert "<td>=1, &lt;b&gt;</td>" in hostile._repr_html_()


@given(oracle.tables(8, 5), st.integers(1, 3), st.sampled_from([0, 0.5, 0.7]))
def test_the_luxenburger_base(table, min_support, min_confidence):
    rows, width = table
    intents = {oracle.closure(rows, width, some) for some in oracle.subsets(width)}
    expected = {}
    for upper, lower in permutations(intents, 2):
        support = oracle.support(rows, lower)
        covers = upper < lower and not any(upper < other < lower for other in intents)
        if covers and support >= min_support:
            confidence = support / oracle.support(rows, upper)
            lift = confidence * len(rows) / oracle.support(rows, lower - upper)
            if confidence >= min_confidence:
                expected[upper, lower - upper] = pytest.approx((support, confidence, lift))
    rules = named(*table).associations(min_support, min_confidence)
    assert len(rules) == len(expected)
    for rule in rules:
        figures = rule.support, rule.confidence, rule.lift
        assert figures == expected[numbers(rule.premise), numbers(rule.conclusion)]
    assert [r.confidence for r in rules] == sorted((r.confidence for r in rules), reverse=True)


def test_a_confidence_is_a_share():
    with pytest.raises(InputError, match="from 0 to 1"):
        BIRDS.associations(min_confidence=80)


@given(oracle.tables(), st.integers(0, 3))
def test_exploration_finds_the_base_of_the_whole_domain(table, known):
    world = named(*table)

    def expert(question):
        for name in world.counterexamples(question.premise, question.conclusion):
            return name, world.intent(name)
        return True

    exploration = world.subcontext(world.objects[:known]).explore(expert)
    assert exploration.complete
    assert pairs(exploration.implications) == set(oracle.canonical_base(*table))
    assert pairs(exploration.context.implications()) == pairs(exploration.implications)
    assert world.explore(background=exploration.implications).question is None


def test_a_refused_answer_loses_nothing():
    exploration = Context.from_dict({"g": ["a", "b", "c"], "h": "a"}).explore()
    exploration.accept()
    question = exploration.question
    assert str(question) == "a, b → c  [1]"
    for answer, message in [
        (("i", "a"), "lacks b"),
        (("i", ["a", "b", "c"]), "all of the conclusion"),
        (("g", ["a", "b"]), "new name"),
        (False, "an expert answers"),
    ]:
        with pytest.raises(InputError, match=message):
            exploration.run(lambda _, answer=answer: answer)
    assert exploration.run(lambda _: None).question == question
    assert exploration.run(lambda _: True).complete
    with pytest.raises(InputError, match="complete"):
        exploration.accept()


def test_a_counterexample_must_respect_what_is_accepted():
    exploration = Context.from_dict({"g": ["a", "b", "c"], "h": []}).explore(
        background=[("c", "b")]
    )
    with pytest.raises(InputError, match="also has b"):
        exploration.refute("i", ["a", "c"])
