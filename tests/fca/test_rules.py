from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fcakg import Context, InputError, LimitError
from fcakg.core.budget import Meter
from fcakg.fca import implications
from fcakg.fca.forecast import estimated_size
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
        patch.setattr("fcakg.fca.implications.FEW_CLOSED_SETS", 0)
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


@given(oracle.tables(8, 5), st.integers(1, 2), st.sampled_from([0, 0.6]))
def test_the_rules_for_a_conclusion_match_or_beat_all_others(table, min_support, min_confidence):
    rows, width = table
    if len({0 in row for row in rows}) < 2:
        return
    context, holders = named(*table), [row for row in rows if 0 in row]
    rules = context.associations(min_support, min_confidence, conclusion="0")
    found = {numbers(rule.premise): rule for rule in rules}
    expected = set()
    for premise in (some for some in oracle.subsets(width) if 0 not in some):
        support = oracle.support(holders, premise)
        if support >= min_support and support / oracle.support(rows, premise) >= min_confidence:
            expected.add(oracle.closure(holders, width, premise) - {0})
    assert set(found) == expected
    for (premise, rule), brief in zip(found.items(), rules.readable(), strict=True):
        confidence = oracle.support(holders, premise) / oracle.support(rows, premise)
        assert (rule.conclusion, rule.confidence) == (("0",), pytest.approx(confidence))
        assert rule.lift == pytest.approx(confidence * len(rows) / len(holders))
        assert context.extent(brief.premise) == context.extent(rule.premise)


@pytest.mark.parametrize("sort", ["confidence", "lift", "support"])
def test_rules_are_filtered_by_lift_and_sorted(sort):
    context = Context.from_array(np.random.default_rng(0).random((100, 7)) < 0.5)
    rules = context.associations(0.07, 0.3, min_lift=1, sort=sort)
    assert set(rules) == {rule for rule in context.associations(7, 0.3) if rule.lift >= 1}
    figures = [getattr(rule, sort) for rule in rules]
    assert figures == sorted(figures, reverse=True)
    assert list(context.implications(0.07)) == list(context.implications(7))


def test_a_hopeless_base_is_refused_after_a_small_part_of_the_work():
    table, meter = Context.from_array(1 - np.eye(45))._table, Meter(10**10)
    with pytest.raises(LimitError, match="`effort`"):
        implications.mine(table, 0, None, (), meter)
    assert meter.spent < meter.allowance / 20


@pytest.mark.parametrize(("shape", "min_size"), [((300, 30), 0), ((2000, 25), 40)])
def test_the_size_of_a_lattice_is_foreseen(shape, min_size):
    context = Context.from_array(np.random.default_rng(0).random(shape) < 0.4)
    estimate, _ = estimated_size(context.columns, shape[0], min_size)
    assert 0.5 < estimate / len(context.lattice(min_size)) < 2


@given(oracle.tables(), st.integers(0, 3))
def test_an_exploration_resumed_after_every_answer_asks_the_same(tmp_path_factory, table, known):
    world, path, asked = named(*table), tmp_path_factory.mktemp("answers") / "a.json", []
    examples = world.subcontext(world.objects[:known])

    def expert(question):
        asked.append(question)
        for name in world.counterexamples(question.premise, question.conclusion):
            return name, world.intent(name)
        return True

    whole = examples.explore(expert)
    examples.explore().save(path)
    for question in list(asked):
        resumed = examples.explore(resume=path)
        assert resumed.question == question
        answers = iter([expert(question), None])
        resumed.run(lambda _, answers=answers: next(answers)).save(path)
    resumed = examples.explore(resume=path)
    assert resumed.complete and resumed.context == whole.context
    assert list(resumed.implications) == list(whole.implications)


def test_answers_of_version_1_open_and_must_fit_the_table(tmp_path):
    path = tmp_path / "a.json"
    path.write_text(
        '{"format": "fcakg exploration", "version": 1, "counterexamples": {"bat": ["flies"]},'
        ' "accepted": [{"premise": ["swims"], "conclusion": ["flies"]}]}'
    )
    resumed = BIRDS.explore(resume=path)
    assert resumed.complete and resumed.context.objects[-1] == "bat"
    with pytest.raises(InputError, match="do not fit the table: 'cod' contradicts swims → flies"):
        Context.from_dict({"cod": "swims"}, BIRDS.attributes).explore(resume=path)
    for damaged in (path.read_text().replace("bat", r"\ud800"), "[]"):
        path.write_text(damaged)
        with pytest.raises(InputError, match="not a file of answers"):
            BIRDS.explore(resume=path)
