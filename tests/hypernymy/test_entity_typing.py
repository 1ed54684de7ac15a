import json

import pytest

import fcakg
from fcakg import Graph, InputError
from fcakg.graph.iris import LABEL, SUBCLASS, TYPE
from tests.conftest import ROOT

EX = "http://example.org/"


def labelled(statements, **labels):
    triples = [(EX + s, p if "/" in p else EX + p, EX + o) for s, p, o in statements]
    return Graph.from_triples(triples + [(EX + s, LABEL, f'"{t}"') for s, t in labels.items()])


def members(graph, kind):
    return {term.removeprefix(EX) for term in fcakg.instances(graph, kind)}


@pytest.fixture
def namesakes():
    statements = [(body, "orbits", "sun") for body in ("q1", "Venus", "Mars")]
    statements += [(metal, "minedIn", "Peru") for metal in ("q2", "iron", "zinc")]
    return labelled(statements, q1="Mercury", q2="Mercury")


@pytest.mark.parametrize("pruned", [False, True])
def test_peers_choose_the_sense(example, namesakes, pruned):
    typed = (example.taxonomy() if pruned else example).typed(namesakes)
    assert members(typed, "planet") == {"q1", "Venus", "Mars"}
    assert members(typed, "metal") == {"q2", "iron", "zinc"}
    assert typed.notes[-1].startswith("typed 6 of 8 untyped entities")
    assert not namesakes.classes


def test_neighbours_choose_where_all_have_one_role(example):
    rings = [("q1", "venus", "mars"), ("q2", "iron", "zinc")]
    links = [(ring[n - 1], "near", ring[n]) for ring in rings for n in range(3)]
    typed = example.typed(labelled(links, q1="mercury", q2="mercury"))
    assert members(typed, "planet") == set(rings[0])
    assert members(typed, "metal") == set(rings[1])


@pytest.mark.parametrize("namesakes", [["cat"], ["cat", "eagle"]])
def test_a_person_called_cat_is_no_animal(example, namesakes):
    people = [*namesakes, *(f"person{n}" for n in range(12))]
    pets = [(people[2 * n], "owns", pet) for n, pet in enumerate(["boa", "turtle", "cobra"])]
    typed = example.typed(labelled([(person, "worksFor", "acme") for person in people] + pets))
    assert members(typed, "reptile") == {"boa", "turtle", "cobra"}
    assert not {*people} & set().union(*(members(typed, kind) for kind in typed.classes))


def test_stated_types_stay_and_are_used(example):
    statements = [("x", TYPE, "Planet"), ("Planet", SUBCLASS, "Body"), ("apple", TYPE, "Probe")]
    statements += [(body, "orbits", "sun") for body in ("x", "mercury", "apple")]
    typed = example.typed(labelled(statements))
    assert set(typed.classes) == {EX + "Planet", EX + "Body", EX + "Probe"}
    assert members(typed, "Body") == {"x", "mercury"}
    assert members(typed, "Probe") == {"apple"}


@pytest.mark.parametrize("name", ["nobody", "organism", "cat"])
def test_without_evidence_nothing_is_typed(example, name):
    assert not example.typed(Graph.from_triples([(name, "knows", "ann")])).classes


def test_the_result_is_stored_and_clustered(namesakes, tmp_path, command):
    namesakes.save(source := tmp_path / "in.fcakg")
    pairs, store = ROOT / "examples/hypernymy/pairs.tsv", tmp_path / "typed.fcakg"
    done = command("hypernymy", "types", source, "--isa", pairs, "-o", store, "--json")
    rows = json.loads(done.stdout)
    assert {row["class"] for row in rows if row["entity"] == EX + "q1"} == {"planet"}
    assert members(fcakg.load(store), "planet") == {"q1", "Venus", "Mars"}
    assert any("planet" in str(cluster.description) for cluster in fcakg.cluster(store, depth=0))
    assert len(fcakg.discover(store)) > 1


def test_equal_names_do_not_join_an_is_a_graph_to_another(example, namesakes):
    with pytest.raises(InputError, match="classes by label"):
        fcakg.load(example, namesakes)
