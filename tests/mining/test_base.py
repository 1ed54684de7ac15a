"""The axioms without exceptions: sound, complete, and none of them idle."""

import random
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcakg
from fcakg.el import build
from fcakg.el.tree import BOTTOM, Role
from fcakg.graph.iris import SUBCLASS, SUBPROPERTY, TYPE
from fcakg.output.owl import OwlWriter
from tests.el.oracle import EX, World, worlds
from tests.graphs import index_from, load_index
from tests.mining import oracle


def random_world(seed, size=6, names="ABC", roles="rs", density=0.2):
    chance, entities = random.Random(seed), tuple(f"e{n}" for n in range(size))
    types = {(x, name) for x in entities for name in names if chance.random() < 0.5}
    links = [(x, role, y) for x in entities for role in roles for y in entities]
    edges = {link for link in links if chance.random() < density}
    return World(entities, frozenset(types), frozenset(edges), frozenset({tuple(names[:2])}))


def written(graph, **options):
    return [str(axiom) for axiom in fcakg.axioms(graph, **options)]


def assert_sound(graph, result):
    for axiom in result:
        having, both = (fcakg.instances(graph, e) for e in (axiom.premise, axiom.conclusion))
        assert (axiom.support, axiom.exceptions) == (len(having & both), having - both), axiom
        assert max(axiom.premise.depth, axiom.conclusion.depth) <= result.depth
    assert [a.support for a in result] == sorted((a.support for a in result), reverse=True)


@given(worlds(), st.integers(0, 2), st.booleans())
def test_every_inclusion_that_holds_follows(world, depth, disjoint):
    graph = world.graph()
    result = fcakg.axioms(graph, depth, disjoint=disjoint)
    assert result.complete
    assert_sound(graph, result)
    assert all(a.confidence == 1 and (disjoint or a.support) for a in result)
    questions = oracle.valid_inclusions(graph, depth, random.Random(0), least=not disjoint)
    assert oracle.unentailed(oracle.pairs(result) + oracle.hierarchy(graph), questions) == []


@given(worlds(), st.integers(0, 1))
def test_no_axiom_follows_from_the_others_and_the_hierarchy(world, depth):
    graph = world.graph()
    theory = oracle.pairs(fcakg.axioms(graph, depth))
    for axiom in theory:
        others = [other for other in theory if other != axiom] + oracle.hierarchy(graph)
        assert oracle.unentailed(others, [axiom])


@pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
def test_hermit_derives_what_holds_from_the_exported_base_and_nothing_else():
    import owlready2

    # The worlds have names of their own, so that one run of the reasoner does for all.
    ontology, expected = OwlWriter(index_from([])), {}
    for seed, depth in enumerate([1, 1, 1, 2]):
        names, roles = [f"{n}{seed}" for n in "ABC"], [f"{r}{seed}" for r in "rs"]
        graph, chance = random_world(seed, 6 - depth, names, roles).graph(), random.Random(seed)
        scope = build.named(f"{EX}World{seed}")
        for sub, sup in oracle.pairs(fcakg.axioms(graph, depth)) + oracle.hierarchy(graph):
            ontology.include(build.conjunction([scope, sub]), sup)
        for role in graph.roles:
            ontology.include(scope, build.only(Role(role), scope))
        valid = chance.sample(oracle.valid_inclusions(graph, depth, chance), 12)
        for number, (sub, sup) in enumerate([*valid, *((p, valid[0][1]) for p, _ in valid)]):
            name = f"Q{seed}_{number}"
            ontology.define(name, build.reduced_conjunction({scope, sub, build.negation(sup)}))
            expected[name] = oracle.members(graph, sub) <= oracle.members(graph, sup)
    loaded = ontology.ontology().to_owlready()
    owlready2.sync_reasoner_hermit(loaded.world, debug=0)
    impossible = set(loaded.world.inconsistent_classes())
    derived = {name: loaded[name] in impossible for name in expected}
    assert derived == expected
    assert set(expected.values()) == {True, False}


@given(worlds(most=7), st.integers(2, 3))
def test_min_support_keeps_that_part_of_the_base(world, least):
    graph = world.graph()
    whole = [axiom for axiom in fcakg.axioms(graph) if axiom.support >= least]
    part = fcakg.axioms(graph, min_support=least)
    assert part.complete
    assert_sound(graph, part)
    assert [axiom.support for axiom in part] == [axiom.support for axiom in whole]
    assert (
        oracle.unentailed(oracle.pairs(part) + oracle.hierarchy(graph), oracle.pairs(whole)) == []
    )


@given(worlds(most=7), st.integers(1, 2))
def test_short_axioms_cover_every_short_inclusion(world, longest):
    graph = world.graph()
    result = fcakg.axioms(graph, max_premise=longest)
    assert not result.complete
    assert result.coverage[longest] == 1
    assert_sound(graph, result)
    assert all(len(axiom.premise.conjuncts) <= longest for axiom in result)
    assert (
        oracle.unentailed(
            oracle.pairs(result) + oracle.hierarchy(graph), oracle.short_inclusions(graph, longest)
        )
        == []
    )


@given(worlds(most=4, extras=True), st.integers(1, 2), st.booleans())
def test_richer_languages_are_sound(world, depth, disjoint):
    graph = world.graph()
    options = world.options | {"disjoint": disjoint, "max_axioms": 60}
    assert_sound(graph, fcakg.axioms(graph, depth, min_confidence=0.6, **options))


def test_what_the_hierarchies_say_is_left_out():
    facts = [("ann", TYPE, "Mother"), ("ann", "son", "bob"), ("cat", "child", "ann")]
    schema = [("Mother", SUBCLASS, "Woman"), ("son", SUBPROPERTY, "child"), ("dot", TYPE, "Woman")]
    graph = index_from(facts + schema)
    result = fcakg.axioms(graph)
    stated, subroles = oracle.hierarchy(graph), [("son", "child")]
    assert "Mother ⊑ ∃son.⊤" in written(graph)
    assert oracle.unentailed(stated, oracle.pairs(result), subroles) == oracle.pairs(result)
    questions = oracle.valid_inclusions(graph, 1, random.Random(0))
    assert oracle.unentailed(oracle.pairs(result) + stated, questions, subroles) == []


def test_a_literal_is_in_no_class_even_if_every_entity_is():
    people = [(name, TYPE, "Person") for name in ("ann", "bob", "cy")] + [("ann", TYPE, "Boss")]
    graph = index_from([*people, ("ann", "aide", "bob"), ("bob", "aide", '"none"')])
    assert written(graph) == ["⊤ ⊑ Person", "Boss ⊑ ∃aide.Person", "∃aide.Person ⊑ Boss"]


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("options", [{"disjoint": True}, {"max_premise": 2}])
def test_a_literal_is_not_counted_among_the_instances_of_an_inverse(depth, options):
    mixed = [("a", "r", "b"), ("a", "r", '"1"'), ("c", "r", '"2"'), ("c", "name", '"2"')]
    graph = index_from([*mixed, ("b", TYPE, "B"), ("c", TYPE, "C")])
    result = fcakg.axioms(graph, depth, min_confidence=0.5, inverse=True, **options)
    assert_sound(graph, result)
    assert any("∃r⁻.⊤" in str(axiom) for axiom in result)


def test_values_inverses_and_ranges():
    age = '"{}"^^<http://www.w3.org/2001/XMLSchema#integer>'.format
    graph = index_from(
        [
            *(("ann", "age", age(40)), ("bob", "age", age(9)), ("ann", TYPE, "Adult")),
            *(("ann", "home", "rome"), ("bob", "home", "oslo")),
            *(("rome", TYPE, "City"), ("oslo", TYPE, "City")),
        ]
    )
    assert "∃home⁻.⊤ ⊑ City" in written(graph, inverse=True)
    assert "∃home.{rome} ⊑ Adult" in written(graph, values=True, roles=["home"])
    assert "∃age.[≥ 40] ⊑ Adult" in written(graph, ranges=1, roles=["age"])


@pytest.mark.parametrize("options", [{"disjoint": True}, {"min_support": 0}])
@pytest.mark.parametrize("longest", [None, 2])
def test_disjointness_is_stated_for_the_widest_classes(options, longest):
    types = [("a", TYPE, "Cat"), ("b", TYPE, "Pet"), ("c", TYPE, "Car"), ("Cat", SUBCLASS, "Pet")]
    graph = index_from(types)
    assert written(graph) == []
    (axiom,) = fcakg.axioms(graph, max_premise=longest, **options)
    assert (str(axiom.premise), axiom.conclusion.tree) == ("Car ⊓ Pet", BOTTOM)
    assert (axiom.support, axiom.confidence) == (0, 1)


@pytest.mark.parametrize("budget", [1, 15, 30])
def test_a_small_budget_says_what_it_covers(budget):
    graph = random_world(1, 14, "ABCDE", density=0.08).graph()
    result = fcakg.axioms(graph, max_axioms=budget)
    assert len(result) <= budget < len(fcakg.axioms(graph))
    assert not result.complete
    assert "not a complete base" in repr(result)
    assert_sound(graph, result)
    rare = [a for a in fcakg.axioms(graph, 0, max_premise=1) if a.support < result.coverage[1]]
    theory = oracle.pairs([*result, *rare]) + oracle.hierarchy(graph)
    for size, least in result.coverage.items():
        assert oracle.unentailed(theory, oracle.short_inclusions(graph, size, least)) == []
    with pytest.raises(fcakg.LimitError, match="Raise `min_support`, `max_axioms`"):
        fcakg.axioms(graph, max_axioms=budget, exact=True)


def test_the_order_of_statements_changes_nothing():
    triples = random_world(2, 10).triples()
    first, second = (index_from(order) for order in (triples, triples[::-1]))
    assert written(first, min_confidence=0.8) == written(second, min_confidence=0.8)


@pytest.mark.parametrize(
    "triples", [[], [("A", SUBCLASS, "B"), ("a", TYPE, "A")], [("a", "r", '"text"')]]
)
@pytest.mark.parametrize("options", [{}, {"disjoint": True}, {"max_premise": 3}])
def test_graphs_with_next_to_nothing(triples, options):
    graph = index_from(triples)
    result = fcakg.axioms(graph, 3, min_confidence=0.5, **options)
    assert_sound(graph, result)
    assert len(result.suspects()) == 0
    assert result.status in str(result)


@pytest.mark.parametrize(
    "options",
    [
        *({"min_confidence": share} for share in (0, 95, "0.9", True, float("nan"))),
        *({"min_support": 0.5}, {"max_premise": 0}, {"max_axioms": 0}, {"depth": -1}),
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(fcakg.InputError, match=next(iter(options))):
        fcakg.axioms(random_world(0).graph(), **options)


def test_family_has_a_complete_base(data):
    graph = load_index(data / "kg/family/family-benchmark_rich_background.owl")
    result = fcakg.axioms(graph)
    assert result.complete
    assert_sound(graph, result)
    assert {"∃hasChild.⊤ ⊑ Parent", "∃married.Male ⊑ Female"} <= set(map(str, result.summary()))
