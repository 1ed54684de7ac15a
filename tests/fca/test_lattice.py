import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fcakg import InputError, LimitError, UnknownNameError
from fcakg.core import bits
from fcakg.fca import keys
from fcakg.fca.context import Context
from fcakg.fca.enumeration import Budget
from fcakg.fca.lattice import Lattice
from fcakg.fca.stability import stability_bounds
from tests.fca import lattice_oracle as oracle

build = Context.lattice
ENGINES = st.sampled_from(["auto", "compiled", "concepts"])
LONG_KEYS = st.builds(
    oracle.random_context, st.integers(0, 99), st.sampled_from([40, 70]), st.just(50), st.just(0.03)
)
SHAPES = st.one_of(
    oracle.contexts(9, 9), oracle.contexts(70, 5), oracle.contexts(5, 140), LONG_KEYS
)


@given(SHAPES, st.integers(0, 4), st.sampled_from([1, 1, 2, 3, None]), ENGINES)
def test_all_engines_give_the_concepts_in_one_order(context, min_size, tolerance, other):
    budget = Budget(1000 if tolerance else 9)
    compiled, library = (
        build(context, min_size=min_size, tolerance=tolerance, budget=budget, engine=engine)
        for engine in ("compiled", other)
    )
    extents = oracle.numbers(compiled.extents())
    assert compiled.tolerance == library.tolerance
    assert extents == oracle.numbers(library.extents())
    assert sorted(extents) == sorted(oracle.extents(context, min_size, compiled.tolerance))
    assert compiled.sizes.tolist() == sorted(map(int.bit_count, extents), reverse=True)
    for lattice in compiled, library:
        assert oracle.numbers(lattice.intents()) == [oracle.intent(context, e) for e in extents]
        assert [lattice.index(extent) for extent in lattice.extents()] == [*range(len(lattice))]


@given(SHAPES, ENGINES, st.integers(0, 3), st.integers(1, 2), st.booleans(), st.randoms())
def test_the_order(context, engine, min_size, tolerance, thinned, random):
    lattice = build(context, min_size=min_size, tolerance=tolerance, engine=engine)
    if thinned:
        lattice = Lattice.of_extents(context, lattice.extents()[::2])
    extents = oracle.numbers(lattice.extents())
    edges = oracle.edges(extents)
    assert list(map(tuple, lattice.edges.tolist())) == edges
    i, j = (random.randrange(len(lattice)) for _ in "ij")
    assert lattice.parents(i).tolist() == [parent for parent, child in edges if child == i]
    assert lattice.children(i).tolist() == [child for parent, child in edges if parent == i]
    assert oracle.numbers(lattice.ideal(i).extents()) == [e for e in extents if not e & ~extents[i]]
    assert oracle.numbers(lattice.filter(i).extents()) == [
        e for e in extents if not extents[i] & ~e
    ]
    below = [k for k, e in enumerate(extents) if not e & ~(extents[i] & extents[j])]
    above = [k for k, e in enumerate(extents) if not (extents[i] | extents[j]) & ~e]
    meets = [lattice[k] for k in below if all(lattice[other] <= lattice[k] for other in below)]
    joins = [lattice[k] for k in above if all(lattice[k] <= lattice[other] for other in above)]
    assert lattice.meet(i, lattice[j]) == next(iter(meets), None)
    assert lattice.join(i, lattice[j]) == next(iter(joins), None)


@pytest.mark.parametrize("shape", [(40, 14, 0.6), (13, 90, 0.5), (130, 100, 0.07)])
@pytest.mark.parametrize("tolerance", [1, 2])
def test_the_edges_of_larger_lattices(shape, tolerance):
    lattice = build(oracle.random_context(3, *shape), tolerance=tolerance)
    lattice = lattice if len(lattice) < 1200 else lattice.ideal(1)
    assert list(map(tuple, lattice.edges.tolist())) == oracle.edges(
        oracle.numbers(lattice.extents())
    )


def test_the_edges_of_a_cube():
    lattice = build(oracle.context_of(~np.eye(14, dtype=bool)))
    parents, children = lattice.extents()[lattice.edges.T]
    assert len(lattice.edges) == 14 * 2**13
    assert (bits.count(parents ^ children) == 1).all()


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(0, 9)), min_size=1))
def test_canonical_order_is_by_size_and_then_key(concepts):
    sizes = np.array([size for size, _, _ in concepts])
    words = np.array([high << 62 | low for _, high, low in concepts], np.uint64)
    ordered = [concepts[i] for i in keys.order(sizes, words)]
    assert ordered == sorted(concepts, key=lambda concept: (-concept[0], concept[1:]))


def test_the_order_of_many_concepts_is_sorted_on_threads(monkeypatch):
    monkeypatch.setenv("FCAKG_THREADS", "3")
    random = np.random.default_rng(0)
    sizes, words = (
        random.integers(999, size=600_001),
        random.integers(2**64, size=600_001, dtype="u8"),
    )
    assert np.array_equal(keys.order(sizes, words), np.lexsort((words, -sizes)))


@given(oracle.contexts(8, 7), st.randoms())
def test_stability_and_generators(context, random):
    concept = random.choice(build(context))
    (extent,) = oracle.numbers(concept.lattice.extents([concept.index]))
    assert concept.stability == pytest.approx(oracle.stability(context, extent))
    found = [sum(1 << int(name[1:]) for name in names) for names in concept.generators()]
    assert sorted(found) == sorted(oracle.generators(context, extent))


@pytest.mark.parametrize("shape", [(24, 12, 0.7), (40, 13, 0.85), (150, 12, 0.9), (22, 14, 0.5)])
def test_stability_beyond_the_truth_table(shape):
    context = oracle.random_context(5, *shape)
    lattice = build(context)
    extents, with_intent = oracle.numbers(lattice.extents()), {}
    for extent in reversed(extents):
        inside = sum(count for other, count in with_intent.items() if not other & ~extent)
        with_intent[extent] = 2 ** extent.bit_count() - inside
    for index, extent in enumerate(extents[:4]):
        low, high = stability_bounds(context, lattice.extents([index])[0])
        expected = with_intent[extent] / 2 ** extent.bit_count()
        assert low - 1e-12 <= expected <= high + 1e-12
        assert high - low < 1e-9


@given(SHAPES)
def test_the_library_gets_the_lattice_that_it_would_compute(context):
    if len(context.objects):
        given = build(context).to_concepts()
        own = type(given)(given.objects, given.properties, given.bools)
        assert "lattice" in vars(given)
        assert given.todict() == own.todict()


def test_the_library_gets_names_that_it_accepts():
    given = build(Context(["a", "b"], ["a", "c"], bits.pack([[1, 0], [1, 1]]))).to_concepts()
    assert given.properties == ("a′", "c")


def test_concepts_by_name():
    lattice = build(Context(["cat", "bat"], ["fur", "wings"], bits.pack([[1, 0], [1, 1]])))
    assert lattice.object_concept("cat").intent == ("fur",)
    assert lattice.attribute_concept("wings").extent == ("bat",)
    assert lattice[-1].extent_bits.to01() == "01"
    assert lattice[0].children == (lattice[1],)
    assert lattice[lattice.ideal(1)[0]] == lattice[1]
    assert lattice.to_dataframe(stability=True).to_numpy().tolist() == [
        [2, ("cat", "bat"), ("fur",), 0.5],
        [1, ("bat",), ("fur", "wings"), 1.0],
    ]
    with pytest.raises(UnknownNameError, match="did you mean 'wings'"):
        lattice.attribute_concept("wing")


def test_a_concept_has_its_number_in_each_part_that_holds_it():
    lattice = build(oracle.context_of(~np.eye(4, dtype=bool)))
    part = lattice.ideal(1)
    assert [part.index(concept) for concept in lattice if concept in part] == [*range(8)]
    assert (part.exact, lattice.ideal(0).exact, lattice.summary(3).exact) == (False, True, False)
    for stranger in lattice[0], build(oracle.context_of([[1]]))[0], "g0":
        assert stranger not in part
        with pytest.raises(ValueError, match="is not in"):
            part.index(stranger)


def test_a_concept_shows_in_a_notebook_with_its_names_as_text():
    concept = build(Context(["<b>"], ["a&b"], bits.pack([[1]])))[0]
    assert "<td>1</td><td>a&amp;b</td><td>&lt;b&gt;</td>" in concept._repr_html_()


def test_a_lattice_pickles():
    lattice = build(oracle.random_context(1, 100, 20, 0.5))
    again = pickle.loads(pickle.dumps(lattice))
    assert np.array_equal(again.extents(), lattice.extents())
    assert np.array_equal(again.edges, lattice.edges)


@pytest.mark.parametrize("engine", ["compiled", "concepts"])
def test_a_lattice_past_the_budget_is_refused(engine):
    with pytest.raises(LimitError, match="raise `min_size`"):
        build(
            oracle.context_of(~np.eye(40, dtype=bool)),
            budget=Budget(100),
            effort=0.003,
            engine=engine,
        )


@pytest.mark.parametrize(
    "options",
    [{"min_size": -1}, {"tolerance": 0}, {"engine": "fast"}, {"budget": 5}, {"effort": 0}],
)
def test_bad_options(options):
    with pytest.raises(InputError, match=next(iter(options))):
        build(oracle.context_of([[1]]), **options)


def test_a_tiny_lattice_needs_no_numba():
    program = """
import sys, numpy
from fcakg.core import bits
from fcakg.fca.context import Context
from fcakg.fca.lattice import build
lattice = build(Context("abcde", "vwxyz", bits.pack(1 - numpy.eye(5))))
print(len(lattice.edges), lattice[1].stability, "numba" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["80", "0.0625", "False"]


def test_options_past_the_size_of_the_context_leave_the_extremes():
    context = oracle.context_of(~np.eye(5, dtype=bool))
    assert build(context, min_size=10**30, engine="compiled").sizes.tolist() == [5]
    assert build(context, tolerance=10**30, engine="compiled").sizes.tolist() == [5, 0]


def test_concepts_of_different_contexts_compare_by_their_objects():
    context = Context.from_dict({"a": "x", "b": "y", "c": "y"})
    whole, part = context.lattice(), context.subcontext(["b", "c"]).lattice()
    assert part[0] <= whole.attribute_concept("y") <= part[0]
    assert not whole.attribute_concept("x") <= part[0]
    assert part[0] < whole[0]
    with pytest.raises(TypeError):
        assert whole[0] < 1
