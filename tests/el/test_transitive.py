"""Roles that take one step or more: their meaning, their logic and their spelling."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcakg
from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.tree import TOP, Op, Role
from fcakg.graph.sources import index_of
from tests.el.oracle import EX, LITERALS, World, iris, worlds

ROLES = st.builds(Role, st.sampled_from([EX + "r", EX + "s"]), st.booleans(), st.booleans())
LEAVES = st.sampled_from([TOP, build.value(EX + "a"), *(build.named(EX + name) for name in "AB")])


def trees(*restrictions):
    def grown(below):
        junctions = [build.conjunction, build.union]
        return st.one_of(
            *(st.builds(restriction, ROLES, below) for restriction in restrictions),
            *(st.lists(below, min_size=2, max_size=2).map(junction) for junction in junctions),
        )

    return st.recursive(LEAVES, grown, max_leaves=4)


def reached(world, x, role):
    name = role.iri.removeprefix(EX)
    edges = [(z, y) if role.inverse else (y, z) for y, r, z in world.edges if r == name]
    found = {z for y, z in edges if y == x and x not in LITERALS}
    for _ in range(len(edges) * role.transitive):
        found |= {z for y, z in edges if y in found and y not in LITERALS}
    return found


@cache
def holds(world, tree, x):
    if tree.op in (Op.AND, Op.OR):
        return (all if tree.op is Op.AND else any)(holds(world, part, x) for part in tree.parts)
    if tree.op in (Op.SOME, Op.ONLY):
        fits = (holds(world, tree.filler, y) for y in reached(world, x, tree.role))
        return any(fits) if tree.op is Op.SOME else all(fits)
    return tree.name.removeprefix(EX) in ({x} if tree.op is Op.VALUE else world.classes(x))


def members(world, tree):
    return {x for x in world.entities if holds(world, tree, x)}


@given(worlds(extras=True), trees(build.some, build.only))
def test_instances_are_those_of_the_definition(world, tree):
    graph = world.graph()
    assert graph.iris(Evaluator(graph).instances(tree)) == iris(members(world, tree))


@given(worlds(extras=True), ROLES)
def test_edges_and_images_are_the_paths(world, role):
    graph = world.graph()
    evaluator = Evaluator(graph)
    sources, targets = evaluator.edges(role)
    assert (np.diff(sources) >= 0).all()
    for x in world.entities:
        node = graph.node(EX + x)
        image = np.flatnonzero(evaluator.image(role, evaluator.mask_of([node])))
        assert image.tolist() == targets[sources == node].tolist()
        assert {graph.term(y).removeprefix(EX) for y in image} == reached(world, x, role)


@given(worlds(), trees(build.some), trees(build.some))
def test_subsumption_and_reduction_are_sound(world, one, other):
    first, second = members(world, one), members(world, other)
    assert members(world, build.conjunction([one, other])) == first & second
    assert members(world, build.union([one, other])) == first | second
    assert first <= second or not fcakg.Expression(one) <= fcakg.Expression(other)


def test_subsumption_of_paths_is_that_of_all_chains():
    def path(kinds):
        tree = build.named(EX + "A")
        for transitive in kinds:
            tree = build.some(Role(EX + "r", transitive=transitive), tree)
        return tree

    edges = frozenset((f"x{n + 1}", "r", f"x{n}") for n in range(8))
    chain = World(tuple(f"x{n}" for n in range(9)), frozenset({("x0", "A")}), edges)
    paths = [path(kinds) for size in (1, 2, 3) for kinds in product([False, True], repeat=size)]
    for sub, sup in product(paths, paths):
        expected = members(chain, sub) <= members(chain, sup)
        assert (fcakg.Expression(sub) <= fcakg.Expression(sup)) == expected


@pytest.mark.parametrize(
    ("sub", "sup", "expected"),
    [
        ("∃r⁺.A", "∃r.A ⊔ ∃r.∃r⁺.A", True),
        ("∃r⁺.A", "∃r.A ⊔ ∃r.∃r.A", False),
        ("B ⊓ ∃r⁺.A", "∃r⁺.(A ⊓ ∃r⁻⁺.B)", True),
        ("∀r⁺.A", "∀r.A", True),
    ],
)
def test_known_subsumptions(sub, sup, expected):
    assert (fcakg.parse(sub) <= sup) == expected


@given(trees(build.some, build.only))
def test_both_notations_read_back(tree):
    types, edges = {("a", "A"), ("a", "B")}, {("a", "r", "a"), ("a", "s", "a")}
    graph = World(("a",), frozenset(types), frozenset(edges)).graph()
    expression = fcakg.Expression(tree, index_of(graph).names)
    for text in (str(expression), expression.manchester()):
        assert fcakg.parse(text, graph) == expression


def test_a_sign_that_ends_a_name_stays_part_of_it():
    graph = fcakg.Graph.from_triples([("a", "C++", "b"), ("b", "C++", "c"), ("a", "part of", "b")])
    assert fcakg.instances(graph, "C++ value c") == {"b"}
    assert fcakg.instances(graph, "C+++ value c") == {"a", "b"}
    for text in ["∃'C++'.⊤", "∃'C++'⁺.{c}", "∃part of⁻⁺.⊤"]:
        expression = fcakg.parse(text, graph)
        assert (str(expression), fcakg.parse(expression.manchester(), graph)) == (text, expression)


def test_paths_are_not_counted():
    with pytest.raises(fcakg.InputError, match="cannot be counted"):
        fcakg.parse("r+ min 2")
