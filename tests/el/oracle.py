"""The clustering paper's definitions, as slowly and plainly as they are stated.

A tree is a pair: a set of atoms, and a set of (role, tree) branches. An atom is a class name, or
`{name}` for a value, and a role that ends in `-` is read backwards.
"""

from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations

from hypothesis import strategies as st

from fcakg.graph.iris import INDIVIDUAL, SUBCLASS, TYPE
from tests.graphs import index_from

EX = "http://example.org/"
LITERALS = ('"p"', '"q"')


@dataclass(frozen=True)
class World:
    entities: tuple
    types: frozenset
    edges: frozenset
    subclasses: frozenset = frozenset()
    values: bool = False
    inverse: bool = False

    def triples(self):
        return [
            *((EX + x, TYPE, INDIVIDUAL) for x in self.entities),
            *((EX + x, TYPE, EX + name) for x, name in sorted(self.types)),
            *((EX + sub, SUBCLASS, EX + sup) for sub, sup in sorted(self.subclasses)),
            *(
                (EX + x, EX + role, y if y in LITERALS else EX + y)
                for x, role, y in sorted(self.edges)
            ),
        ]

    def graph(self):
        return index_from(self.triples())

    def turtle(self):
        spelled = ((s, p, o if o in LITERALS else f"<{o}>") for s, p, o in self.triples())
        return "".join(f"<{s}> <{p}> {o} .\n" for s, p, o in spelled)

    @property
    def options(self):
        return {"values": self.values, "inverse": self.inverse}

    @property
    def roles(self):
        forward = {role for _, role, _ in self.edges}
        return forward | {role + "-" for role in forward if self.inverse}

    def classes(self, x):
        found = {name for entity, name in self.types if entity == x}
        while more := {sup for sub, sup in self.subclasses if sub in found} - found:
            found |= more
        return frozenset(found)

    def atoms(self, x):
        return self.classes(x) | ({f"{{{x}}}"} if self.values else set())

    def branches(self, x):
        if x in LITERALS:
            return []
        backward = [(role + "-", y) for y, role, z in self.edges if z == x and self.inverse]
        return [(role, z) for y, role, z in self.edges if y == x] + backward


@st.composite
def worlds(draw, most=5, extras=False):
    entities = tuple("abcdefg"[: draw(st.integers(1, most))])
    entity, name = st.sampled_from(entities), st.sampled_from("ABC")
    target = st.sampled_from(entities + LITERALS) if extras else entity
    return World(
        entities,
        draw(st.frozensets(st.tuples(entity, name), max_size=7)),
        draw(
            st.frozensets(st.tuples(entity, st.sampled_from("rs"), target), min_size=2, max_size=9)
        ),
        draw(st.frozensets(st.tuples(name, name), max_size=2)),
        extras and draw(st.booleans()),
        extras and draw(st.booleans()),
    )


def unravel(world, x, depth):
    below = [(role, unravel(world, y, depth - 1)) for role, y in world.branches(x) if depth]
    return world.atoms(x), frozenset(below)


@cache
def product(one, other):
    pairs = ((r, product(f, g)) for r, f in one[1] for s, g in other[1] if r == s)
    return one[0] & other[0], frozenset(pairs)


def mmsc(world, entities, depth):
    return reduce(product, [unravel(world, x, depth) for x in entities])


@cache
def holds(world, tree, x):
    return tree[0] <= world.atoms(x) and all(
        any(role == wanted and holds(world, filler, y) for role, y in world.branches(x))
        for wanted, filler in tree[1]
    )


@cache
def subsumes(general, specific):
    return general[0] <= specific[0] and all(
        any(r == s and subsumes(f, g) for s, g in specific[1]) for r, f in general[1]
    )


def subsets(entities):
    return [s for size in range(len(entities)) for s in combinations(entities, size + 1)]


def attributes(world, objects, depth):
    """All but ⊥ and ⊤, with equivalent ones repeated."""
    names = {name for x in objects for name in world.classes(x)}
    nodes = (*world.entities, *{y for _, _, y in world.edges if y in LITERALS})
    fillers = {mmsc(world, chosen, depth - 1) for chosen in subsets(nodes) if depth}
    return [(frozenset([name]), frozenset()) for name in names] + [
        (frozenset(), frozenset([(role, filler)])) for role in world.roles for filler in fillers
    ]


def clusters(world, objects, depth):
    extents = {frozenset(objects), frozenset()}
    for tree in attributes(world, objects, depth):
        column = {x for x in objects if holds(world, tree, x)}
        extents |= {extent & column for extent in extents}
    return {iris(extent) for extent in extents}


def strongly_closed(extents, tolerance):
    """The top, the empty set, and each extent from which all smaller ones lack that many."""
    top = max(extents, key=len)
    return {top} | {e for e in extents if all(len(e - f) >= tolerance for f in extents if f < e)}


def iris(names):
    return frozenset(EX + name for name in names)


def text(tree):
    """The tree in DL notation."""
    branches = [f"∃{role.replace('-', '⁻')}.({text(filler)})" for role, filler in tree[1]]
    return " ⊓ ".join([*sorted(tree[0]), *sorted(branches)]) or "⊤"


def trees():
    atoms = st.frozensets(st.sampled_from("ABC"), max_size=2)
    return st.recursive(
        st.tuples(atoms, st.just(frozenset())),
        lambda below: st.tuples(
            atoms, st.frozensets(st.tuples(st.sampled_from("rs"), below), max_size=3)
        ),
        max_leaves=8,
    )


PAPER = World(
    tuple("abcde"),
    frozenset({("a", "Female"), ("b", "Female")}),
    frozenset(
        {("a", "sibling", "b"), ("b", "sibling", "c"), ("b", "child", "d"), ("c", "child", "e")}
    ),
)
