"""`classes=True`: an expression holds of a class's entity exactly if it subsumes the class."""

import random
import re
import shutil

import pyoxigraph
import pytest

import fcakg
from fcakg.graph.loading import canonical_model
from fcakg.graph.model import graph_of
from tests.graph.helpers import EX, PREFIXES, content, edges, extents, short
from tests.graph.test_inference import both, some
from tests.graphs import load_index

HANDS = f"""
    :part a owl:TransitiveProperty . :Arm rdfs:subClassOf {some(":part", ":Body")} .
    :Hand a owl:Class ; rdfs:subClassOf :Organ, :Thing, {some(":part", ":Arm")} ; :editor :ann .
    :BodyOrgan owl:equivalentClass {both(":Organ", some(":part", ":Body"))} .
    :Organ rdfs:subClassOf :Thing . :Paw owl:deprecated true ; rdfs:subClassOf :Organ .
"""


def test_each_class_is_an_entity_under_its_nearest_superclasses(turtle):
    graph = turtle(HANDS, classes=True)
    assert short(graph.entities) == ["Arm", "Body", "BodyOrgan", "Hand", "Organ", "Thing"]
    assert edges(graph) == [
        "Arm part Body",
        "BodyOrgan part Body",
        "Hand part Arm",
        "Hand part Body",
    ]
    assert short(graph_of(graph).superclasses("Hand", direct=True)) == ["BodyOrgan"]
    assert "obsolete classes are left out: 1" in graph.notes


def test_a_loaded_ontology_and_its_store_give_the_same_model(turtle, tmp_path):
    plain, model = turtle(HANDS), turtle(HANDS, classes=True)
    assert plain.is_ontology and "`classes=True`" in plain.notes[-1]
    assert not model.is_ontology and not turtle(HANDS + ":mine a :Hand .").is_ontology
    graph_of(plain).save(tmp_path / "plain.fcakg")
    graph_of(model).save(tmp_path / "model.fcakg")
    for other in [
        canonical_model(plain),
        canonical_model(turtle(HANDS, infer="owl")),
        load_index(tmp_path / "plain.fcakg", classes=True),
        load_index(tmp_path / "model.fcakg"),
    ]:
        assert content(other) == content(model)
        assert not any("without data" in note for note in other.notes)
    with pytest.raises(fcakg.InputError, match="no other source or option"):
        load_index(tmp_path / "model.fcakg", exclude_roles="part")


def test_a_range_holds_of_the_value_and_not_of_its_class(turtle):
    text = f"""
        :r rdfs:range :R . :Good rdfs:subClassOf :R .
        :A rdfs:subClassOf {some(":r", ":B")} . :C rdfs:subClassOf {some(":r", ":Good")} .
    """
    graph = turtle(text, classes=True)
    assert edges(graph) == ["A r B", "A r _:w0", "C r Good"]
    assert short(fcakg.instances(graph, "r some (B and R)")) == ["A"]
    assert short(fcakg.instances(graph, "R")) == ["Good", "R"]


def test_values_selves_and_data(turtle):
    text = f"""
        :A rdfs:subClassOf {some(":from", ":italy", "hasValue")}, {some(":age", "xsd:int")} .
        :italy a :Country . :spain a :Country . :age rdfs:domain :Aged .
        :Vain owl:equivalentClass {some(":likes", "true", "hasSelf")} .
        :Social rdfs:subClassOf {some(":likes", ":Social")} .
        :Proud rdfs:subClassOf {some(":loves", "true", "hasSelf")} .
        :loves rdfs:subPropertyOf :likes .
    """
    graph = turtle(text, classes=True)
    assert short(fcakg.instances(graph, "Aged and from some Country")) == ["A"]
    assert extents(graph)["Vain"] == ["Proud", "Vain"]
    assert "italy" in short(graph.entities) and "italy" not in short(
        fcakg.instances(graph, "Thing")
    )
    assert graph.notes == ("individuals that no class leads to are left out: 1",)


def test_notes_name_the_unsatisfiable_and_count_the_rest(turtle):
    text = f"""
        [] a owl:AllDisjointClasses ; owl:members (:A :B :C) .
        :X rdfs:subClassOf :A, :C ; rdfs:label "both" . :Y rdfs:subClassOf {some(":r", ":X")} .
        :A rdfs:subClassOf {some(":r", ":B", "allValuesFrom")} .
    """
    graph = turtle(text, classes=True)
    assert short(graph.entities) == short(graph.classes) == ["A", "B", "C"]
    assert graph.notes == (
        "not applied to classes, or only in part: owl:allValuesFrom (1)",
        "unsatisfiable classes are left out: both, Y",
    )


def random_ontology(seed):
    """An OWL 2 EL ontology, and some expressions with the classes that it defines as these."""
    chance = random.Random(seed)
    classes, roles = (
        [f":{it}{seed}_{n}" for n in range(size)] for it, size in [("C", 7), ("r", 4)]
    )

    def expression(depth):
        kind = chance.randrange(4) if depth else 0
        if kind < 2:
            return (name := chance.choice(classes)), name[1:]
        (one, first), role = expression(depth - 1), chance.choice(roles)
        if kind == 2:
            return some(role, one), f"({role[1:]} some {first})"
        other, second = expression(depth - 1)
        return both(one, some(role, other)), f"({first} and ({role[1:]} some {second}))"

    lines = [f"{name} a owl:Class" for name in classes]
    lines += [f"{name} a owl:ObjectProperty" for name in roles]
    for _ in range(12):
        a, b = chance.sample(classes, 2)
        r, s, t = sorted(chance.sample(roles, 3))
        choices = {
            f"{a} rdfs:subClassOf {expression(2)[0]}": 8,
            f"{a} rdfs:subClassOf {some(r, b)}": 4,
            f"{a} owl:equivalentClass {both(b, some(s, expression(1)[0]))}": 3,
            f"{some(t, expression(1)[0])} rdfs:subClassOf {a}": 2,
            f"{s} rdfs:domain {a}": 1,
            # A chain's last role must have the ranges of the role above it, and no chain has r0.
            f"{roles[0]} rdfs:range {a}": 1,
            f"{r} rdfs:subPropertyOf {s}": 1,
            f"{t} a owl:TransitiveProperty": 1,
            f"{t} owl:propertyChainAxiom ({r} {s})": 1,
            f"{a} owl:disjointWith {b}": 0.3,
        }
        lines += chance.choices(list(choices), choices.values())
    questions = {f"Q{seed}_{n}": expression(3) for n in range(12)}
    asked = [
        f":{name} a owl:Class . {it[0]} rdfs:subClassOf :{name}" for name, it in questions.items()
    ]
    questions = {name: it[1] for name, it in questions.items()}
    return " .\n".join([*lines, ""]), " .\n".join([*asked, ""]), questions


def subclasses_by_hermit(text, folder):
    import owlready2

    quads = pyoxigraph.parse(PREFIXES + text, pyoxigraph.RdfFormat.TURTLE)
    pyoxigraph.serialize(quads, path := folder / "own.nt", pyoxigraph.RdfFormat.N_TRIPLES)
    world = owlready2.World()
    with path.open("rb") as file:
        world.get_ontology(EX).load(fileobj=file, format="ntriples")
    owlready2.sync_reasoner_hermit(world, debug=0)
    empty = set(world.inconsistent_classes())
    return {
        short([kind.iri])[0]: short(
            it.iri for it in kind.descendants() - empty if "/Q" not in it.iri
        )
        for kind in world.classes()
        if kind not in empty
    }


def assert_agrees_with_hermit(seeds, turtle, folder):
    texts, asked, questions = zip(*map(random_ontology, seeds), strict=True)
    expected = subclasses_by_hermit("".join(texts + asked), folder)
    graph = turtle("".join(texts), classes=True)
    found = {name: short(fcakg.instances(graph, name)) for name in short(graph.classes)}
    assert found == {name: members for name, members in expected.items() if name[0] == "C"}
    answered = 0
    for name, text in (item for own in questions for item in own.items()):
        try:
            members = short(fcakg.instances(graph, text))
        except fcakg.UnknownNameError:
            members = []  # It names an unsatisfiable class.
        assert members == expected[name]
        answered += bool(members) and "some" in text
    assert answered > len(seeds) / 2


@pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
def test_random_ontologies_give_the_subsumptions_that_hermit_derives(turtle, tmp_path):
    assert_agrees_with_hermit(range(15), turtle, tmp_path)


@pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
def test_pizza_gives_what_hermit_derives_from_its_el_part_and_no_more(data, turtle, tmp_path):
    import pyhornedowl

    def subsumptions(text):
        graph, expected = turtle(text, classes=True), subclasses_by_hermit(text, tmp_path)
        own = {(it, name) for name, found in extents(graph).items() for it in found}
        peers = {(it, name) for name, found in expected.items() for it in found if it != "Thing"}
        return {pair for pair in own if pair[0] in expected}, peers

    ontology = pyhornedowl.open_ontology_from_file(str(data / "kg/pizza/pizza.owl"))
    own, peers = subsumptions(ontology.save_to_string("nt"))
    assert own <= peers
    for axiom in ontology.get_axioms():
        if re.search("AllValues|Union|Complement|OneOf|Cardinality|Inverse|Functional", str(axiom)):
            ontology.remove_axiom(axiom.component)
    own, peers = subsumptions(ontology.save_to_string("nt"))
    assert own == peers and len(own) > 400
