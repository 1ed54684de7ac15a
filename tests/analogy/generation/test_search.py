import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcakg
from fcakg import InputError
from fcakg.analogy import Filters, generate, metrics
from fcakg.analogy.generation import frames
from fcakg.el.evaluation import Evaluator
from fcakg.graph.iris import SUBCLASS, TYPE
from tests.analogy import oracle
from tests.graphs import index_from, load_index

subjects = oracle.entities | oracle.classes
values = oracle.entities | st.sampled_from(['"red"', "_:b", "Paris"])
statements = st.lists(st.tuples(subjects, st.sampled_from("rst"), values), max_size=40)


def assert_true(graph, analogies):
    evaluator = Evaluator(graph)
    for each in analogies:
        sides = [
            (each.first, each.first_class, each.first_expression),
            (each.second, each.second_class, each.second_expression),
        ]
        assert each.first != each.second
        for term, upper, own in sides:
            holder = graph.classes.find(upper)
            if each.level == "instance":
                assert graph.entities.find(term) in graph.extent(holder)
            else:
                assert holder in graph.superclasses[graph.classes.find(term)]
            if each.holds_of == "terms":
                members = [graph.entities.find(term)]
            else:
                members = graph.extent(graph.classes.find(term))
            assert evaluator.mask((each.expression & own).tree)[members].all()


@given(oracle.hierarchies, statements, st.sampled_from([None, Filters(0, None, 0.9, None)]))
def test_every_explanation_holds(hierarchy, stated, filters):
    graph = index_from(hierarchy + stated)
    found = generate(graph, 60, filters=filters)
    assert found or found.notes
    assert_true(graph, found)
    assert len({(a.level, frozenset((a.first, a.second))) for a in found}) == len(found)
    again = generate(index_from((hierarchy + stated)[::-1]), 7, filters=filters)
    assert again == found[:7]


def test_the_papers_three_examples(culture):
    found = {analogy.proportion: analogy for analogy in generate(culture, 12)}
    wright = found["Fallingwater : residential building :: Unity Temple : religious building"]
    assert wright.kind == "sibling"
    assert wright.expression <= fcakg.parse(
        "building and architect value Frank_Lloyd_Wright", culture
    )
    assert found["Amélie : film :: Boulevard Montmartre at Night : painting"].sentence == (
        "Amélie is a film that has narrative location Paris, as Boulevard Montmartre at Night is "
        "a painting that depicts Paris; each is an artwork."
    )
    assert found["IBM 3790 : computer :: Watson : supercomputer"].kind == "parent-child"


def test_class_analogies_say_what_the_children_add(culture):
    found = {each.proportion: each for each in generate(culture, 200, level="class")}
    assert str(found["iron bridge : bridge :: iron tower : tower"].expression) == "∃material.{iron}"
    assert found["film : artwork :: opera : artwork"].sentence.endswith(
        "every film has a director, and every opera has a composer."
    )
    assert_true(culture, found.values())


def pairs_sharing(value, count):
    names = [f"{value} {'ab'[i % 2]}{i}" for i in range(count)]
    return [t for i, n in enumerate(names) for t in [(n, TYPE, "AB"[i % 2]), (n, "by", value)]]


def test_rare_values_come_first_and_no_value_takes_over():
    triples = [*pairs_sharing("all", 60), *pairs_sharing("few", 6), *pairs_sharing("two", 2)]
    found = generate(index_from(triples), 8)
    values = [analogy.first[:3] for analogy in found]
    assert values[:2] == ["two", "few"] and "all" in values  # though "few" has nine pairs


def test_filters_keep_only_passing_classes(culture):
    filters = Filters(min_instances=2)
    passing = {row.child for row in metrics(culture).passing(filters)}
    found = generate(culture, 100, filters=filters, level="instance", kind="sibling")
    assert found and {c for a in found for c in (a.first_class, a.second_class)} <= passing


def test_options_narrow_the_search(culture):
    inside = generate(culture, within="artwork", level="instance")
    assert inside and {a.first for a in inside} <= fcakg.instances(culture, "artwork")
    assert len(generate(culture, roles="architect", level="instance")) == 3
    assert generate(culture, 0) == []


@pytest.mark.parametrize(
    ("triples", "options", "reason"),
    [
        ([("a", "r", "b")], {}, "no classes"),
        ([("a", TYPE, "A")], {}, "no statements besides types"),
        ([("a", TYPE, "A"), ("a", "r", "b")], {}, "no two entities"),
        ([("A", SUBCLASS, "B")], {}, "no class has two subclasses"),
        ([("A", SUBCLASS, "B")], {"filters": Filters()}, "instance count > 1,000 removed 1"),
        (pairs_sharing("two", 2), {"kind": "sibling"}, "none of 1 candidates"),
    ],
)
def test_an_empty_result_says_why(triples, options, reason):
    found = generate(index_from(triples), **options)
    assert found == [] and reason in repr(found)


@pytest.mark.parametrize("options", [{"k": -1}, {"level": "x"}, {"kind": "x"}, {"filters": 3}])
def test_bad_options(culture, options):
    with pytest.raises(InputError):
        generate(culture, **options)


def test_an_is_a_graph_names_terms_by_their_strongest_hypernym():
    pairs = [("ruby", "language", 9), ("ruby", "gem", 5), ("jade", "stone", 9), ("jade", "gem", 5)]
    pairs += [("ruby", "thing", 3), ("oak", "thing", 3), ("elm", "thing", 3)]
    best = generate(fcakg.hypernymy.build(pairs))[0]
    assert best.proportion == "jade : stone :: ruby : language"
    assert best.sentence == "jade is a stone and ruby is a language; each is also a gem."


def test_one_contrast_does_not_fill_the_list():
    triples = []
    for value, sides in enumerate(["AB"] * 4 + ["CD"]):
        for side in sides:
            triples += [(f"{side}{value}x", TYPE, side), (f"{side}{value}x", "by", f"v{value}")]
    found = generate(index_from(triples), 2, level="instance")
    assert {each.first_class for each in found} == {"A", "C"}


def test_a_deep_chain_costs_no_more_than_its_length():
    triples = [(f"c{n}", SUBCLASS, f"c{n + 1}") for n in range(1000)]
    triples += [
        t for n in range(1000) for t in [(f"e{n}", TYPE, f"c{n}"), (f"e{n}", "r", f"v{n // 2}")]
    ]
    # The allowance covers 100 ancestors for each class, and they have 500 on average.
    found = generate(index_from(triples), 500, level="instance", effort=0.01)
    assert len(found) == 400 and not found.notes


def test_a_search_that_runs_out_of_work_keeps_what_it_has(culture, monkeypatch):
    monkeypatch.setattr(frames, "_ANCESTOR", 10**9)
    found = generate(culture, 100)
    assert "raise `effort`" in found.notes[0]
    more = generate(culture, 100, effort=10)
    assert 0 < len(found) < len(more) and found == more[: len(found)]


def test_wikidata(data):
    graph = load_index(*data.glob("lexical/wikidata-[fs]*/*.gz"))
    found = generate(graph, 1000)
    assert len(found) == 1000
    assert_true(graph, found)
    assert len({term for each in found[:50] for term in (each.first, each.second)}) > 90
    assert sum("human" in each.proportion for each in found[:50]) < 2
    assert sum("3D film" in each.proportion for each in found[:50]) < 3
