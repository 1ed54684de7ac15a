import random
import shutil

import numpy as np
import pyoxigraph
import pytest

from fcakg import LimitError, cluster, instances
from fcakg.graph import adjacency
from fcakg.graph.inference import witnesses
from fcakg.graph.model import graph_of
from tests.graph.helpers import EX, PREFIXES, content, edges, extents, short
from tests.graphs import load_index


def some(role, filler, kind="someValuesFrom"):
    return f"[ a owl:Restriction ; owl:onProperty {role} ; owl:{kind} {filler} ]"


def both(first, second):
    return f"[ a owl:Class ; owl:intersectionOf ( {first} {second} ) ]"


def test_domains_ranges_and_the_kinds_of_property(turtle):
    text = """
        :child rdfs:domain :Parent ; rdfs:range :Child ; owl:inverseOf :parent .
        :age rdfs:domain :Aged ; rdfs:range xsd:integer ; a owl:SymmetricProperty .
        :sibling a owl:SymmetricProperty . :above a owl:TransitiveProperty .
        :child rdfs:subPropertyOf :above . :aunt owl:propertyChainAxiom (:parent :sibling) .
        :a :child :b . :c :parent :b . :d :sibling :a . :d :age 3 .
    """
    graph = turtle(text, infer="owl")
    assert extents(graph) == {"Aged": ["d"], "Child": ["b", "c"], "Parent": ["a", "b"]}
    gained = set(edges(graph)) - set(edges(turtle(text)))
    assert gained == {
        "a above c",
        "b above c",
        "a sibling d",
        "b aunt d",
        "b child c",
        "b parent a",
    }


def test_a_cyclic_axiom_ends_in_a_shared_witness(turtle):
    text = f":P rdfs:subClassOf {some(':r', ':P')} . :a a :P . :b a :P ; :r :a ."
    graph = turtle(text, infer="owl")
    assert edges(graph) == ["_:w0 r _:w1", "_:w1 r _:ws0", "_:ws0 r _:ws0", "a r _:w0", "b r a"]
    assert "3, labelled _:w" in graph.notes[0]


@pytest.mark.parametrize("most", [0, 50_000])
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_the_way_back_from_a_witness_gives_no_false_member(turtle, monkeypatch, most, depth):
    monkeypatch.setattr(witnesses, "MOST_UNSHARED", most)
    text = f":P rdfs:subClassOf {some(':r', ':P')} . :a a :P, :King . :b a :P ."
    graph = turtle(text, infer="owl")
    back = "r some (" * depth + "inverse r some (" * depth + "King" + "))" * depth
    assert short(instances(graph, back)) == ["a"] * (most > 0 and depth <= 2)
    assert short(instances(graph, "r some (" * 9 + "P" + ")" * 9)) == ["a", "b"]
    for group in cluster(graph, depth=4, inverse=True):
        assert instances(graph, group.description) == group.members


def test_a_witness_is_not_shared_where_facts_flow_to_it(turtle):
    text = f"""
        :A rdfs:subClassOf {some(":r", ":B")} .
        :C rdfs:subClassOf {some(":r", ":D", "allValuesFrom")} .
        :E owl:equivalentClass {some(":r", ":D")} . :a a :A, :C . :b a :A .
    """
    assert extents(turtle(text, infer="owl"))["E"] == ["a"]


def test_witnesses_of_their_own_stop_at_a_depth(turtle):
    text = f":P rdfs:subClassOf {some(':r', ':P')} . :s owl:inverseOf :r . :a a :P ."
    graph = turtle(text, infer="owl")
    assert len(graph.entities) == 5
    assert "some are missing" in graph.notes[1]


def test_a_stores_witnesses_are_made_anew(turtle, file, tmp_path):
    text = f":P rdfs:subClassOf {some(':r', ':Q')} . :a a :P . :b a :P ."
    graph_of(turtle(text, infer="owl")).save(store := tmp_path / "a.fcakg")
    joined = load_index(store, file("more.ttl", PREFIXES + ":a :r _:w0 . _:w0 a :Q ."))
    assert edges(joined) == ["a r _:b0", "b r _:w0"]
    assert short(instances(joined, "Thing")) == ["_:b0", "a", "b"]


def test_values_unions_enumerations_and_datatypes(turtle):
    text = f"""
        :Red owl:equivalentClass {some(":colour", ":red", "hasValue")} .
        :Vain owl:equivalentClass {some(":likes", "true", "hasSelf")} .
        :Aged owl:equivalentClass {some(":age", "xsd:integer")} .
        :Parent owl:equivalentClass {some(":child", 1, "minCardinality")} .
        :Either owl:unionOf (:Red :Vain) . :Colour owl:oneOf (:red :blue) .
        :a a :Red ; :age 3 . :b :colour :red ; :age "old" ; :child :c . :c :likes :c . :d a :Vain .
    """
    graph = turtle(text, infer="owl")
    assert extents(graph) == {
        "Aged": ["a"],
        "Colour": ["blue", "red"],
        "Either": ["a", "b", "c", "d"],
        "Parent": ["b"],
        "Red": ["a", "b"],
        "Vain": ["c", "d"],
    }
    assert {"a colour red", "d likes d"} <= set(edges(graph))


def test_malformed_axioms_are_counted_and_change_nothing(turtle):
    text = """
        :A rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :r ] .
        :A rdfs:subClassOf [ owl:intersectionOf _:ring ] .
        :A rdfs:subClassOf [ owl:onProperty "r" ; owl:someValuesFrom "B" ] .
        _:ring rdf:first :B ; rdf:rest _:ring . :a a :A .
    """
    graph = turtle(text, infer="owl")
    assert content(graph) == content(turtle(text))
    assert graph.notes == (
        "inference does not apply malformed lists (1), malformed restrictions (2)",
    )


def test_a_restriction_that_is_spelled_out_for_each_entity(turtle):
    text = "".join(f":e{n} a {some(':r', ':B')} ." for n in range(2000))
    graph = turtle(text, infer="owl")
    assert (len(graph.entities), len(graph.forward.sources)) == (4000, 2000)


@pytest.mark.parametrize(
    "axioms",
    [
        ":r a owl:TransitiveProperty, owl:SymmetricProperty",
        ":s owl:inverseOf :r . :t owl:propertyChainAxiom (:s :r)",
    ],
)
def test_too_many_edges_are_refused(turtle, monkeypatch, axioms):
    text = f"{axioms} . :hub :r " + ", ".join(f":e{n}" for n in range(40)) + "."
    assert len(turtle(text, infer="owl").forward.sources) > 1600
    monkeypatch.setattr(adjacency, "MOST_PAIRS", 1000)
    with pytest.raises(LimitError, match="exclude_roles"):
        turtle(text, infer="owl")


def test_a_chain_through_a_hub_is_refused_before_it_is_applied(turtle):
    text = ":t owl:propertyChainAxiom (:r [ owl:inverseOf :r ]) ."
    with pytest.raises(LimitError, match="the chain of"):
        turtle(text + "".join(f":e{n} :r :hub ." for n in range(8000)), infer="owl")


def test_long_chains_of_classes_and_of_edges(turtle):
    text = f"{some(':r', ':C3000')} rdfs:subClassOf :C0 . :e0 a :C0 ."
    text += "".join(f":C{n} rdfs:subClassOf :C{n + 1} . :e{n + 1} :r :e{n} ." for n in range(3000))
    assert len(instances(turtle(text, infer="owl"), "C0")) == 3001


def test_a_class_with_many_definitions(turtle):
    text = "".join(f":D{n} owl:equivalentClass {both(':G', f':C{n}')} ." for n in range(200))
    for types in [":G, :C7, :C99", ":C7, :C99, :H . :H rdfs:subClassOf :G"]:
        found = extents(turtle(f"{text} :a a {types} .", infer="owl"))
        assert {name for name in found if found[name] and name[0] == "D"} == {"D7", "D99"}


def random_ontology(seed):
    """Axioms and assertions over names of their own, with existentials that form no cycle."""
    chance = random.Random(seed)
    classes, roles, things = ([f":{it}{seed}_{n}" for n in range(5)] for it in "Cre")
    lines = [f"{name} a owl:Class ." for name in classes]
    lines += [f"{name} a owl:ObjectProperty ." for name in roles]
    for _ in range(7):
        a, b, c = sorted(chance.sample(classes, 3))
        r, s, t = sorted(chance.sample(roles[:4], 3))
        choices = [
            f"{a} rdfs:subClassOf {b}",
            f"{a} rdfs:subClassOf {some(r, b)}",
            f"{a} rdfs:subClassOf {some(s, both(b, some(t, c)))}",
            f"{some(r, b)} rdfs:subClassOf {c}",
            f"{some(s, some(t, a))} rdfs:subClassOf {c}",
            f"{c} owl:equivalentClass {both(a, b)}",
            f"{a} rdfs:subClassOf {some(r, c, 'allValuesFrom')}",
            f"{r} rdfs:{chance.choice(['domain', 'range'])} {classes[4]}",
            f"{r} rdfs:subPropertyOf {s}",
            f"{roles[4]} owl:inverseOf {roles[3]}",
            f"{t} a owl:{chance.choice(['Transitive', 'Symmetric'])}Property",
            f"{t} owl:propertyChainAxiom ({r} {s})",
        ]
        lines.append(chance.choice(choices) + " .")
    lines += [f"{name} a owl:NamedIndividual, {chance.choice(classes[:3])} ." for name in things]
    lines += [" ".join(map(chance.choice, [things, roles, things])) + " ." for _ in range(5)]
    # Classes that only ask a question, so that existentials show among the named classes.
    for n, role in enumerate(roles):
        asked = some(role, chance.choice([*classes, some(*map(chance.choice, [roles, classes]))]))
        lines.append(f":Q{seed}_{n} a owl:Class . {asked} rdfs:subClassOf :Q{seed}_{n} .")
    return "\n".join(lines) + "\n"


def hermit(text, folder):
    """The instances of each class, and the edges, that HermiT derives."""
    import owlready2

    quads = pyoxigraph.parse(PREFIXES + text, pyoxigraph.RdfFormat.TURTLE)
    pyoxigraph.serialize(quads, path := folder / "own.nt", pyoxigraph.RdfFormat.N_TRIPLES)
    world = owlready2.World()
    with path.open("rb") as file:
        world.get_ontology(EX).load(fileobj=file, format="ntriples")
    owlready2.sync_reasoner_hermit(world, infer_property_values=True, debug=0)
    members = {kind.iri: {it.iri for it in kind.instances()} for kind in world.classes()}
    # owlready2 does not store an edge that follows from another by a subproperty or an inverse.
    implied, due = (
        set(),
        [(it, *ends) for it in world.object_properties() for ends in it.get_relations()],
    )
    while due:
        role, source, target = edge = due.pop()
        if edge not in implied:
            implied.add(edge)
            due += [(it, source, target) for it in role.is_a if it.iri.startswith(EX)]
            due += [(role, target, source)] * (owlready2.SymmetricProperty in role.is_a)
            due += [(role.inverse_property, target, source)] * bool(role.inverse_property)
    links = {
        " ".join(short([iri])[0] for iri in (source.iri, role.iri, target.iri))
        for role, source, target in implied
    }
    return {short([kind])[0]: short(found) for kind, found in members.items()}, links


def assert_agrees_with_hermit(seeds, turtle, folder):
    text = "".join(map(random_ontology, seeds))
    members, links = hermit(text, folder)
    graph = turtle(text, infer="owl")
    named = {kind: [it for it in found if it[0] != "_"] for kind, found in extents(graph).items()}
    assert named == members
    assert {edge for edge in edges(graph) if "_:" not in edge} == links
    assert members != extents(turtle(text))


@pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
def test_random_ontologies_give_what_hermit_derives(turtle, tmp_path):
    assert_agrees_with_hermit(range(12), turtle, tmp_path)


def test_the_target_of_owl2bench_finds_every_positive(data):
    folder = data / "kg/spell-owl2bench/owl2bench-1"
    graph = load_index(folder / "owl2bench-1.owl.gz", infer="owl")
    names = graph.names

    def kind(name):
        return graph.extent(names.ids(name, "class")[0])

    def having(role, fillers):
        sources, targets = graph.edges(names.ids(role, "role")[0])
        return sources[np.isin(targets, fillers)]

    teachers = np.intersect1d(kind("Man"), having("likes", kind("Music")))
    found = graph.iris(np.intersect1d(kind("UGCourse"), having("isTaughtBy", teachers)))
    positives, negatives = (
        next(folder.rglob(it)).read_text().split() for it in ["pos.txt", "neg.txt"]
    )
    assert (len(found & set(positives)), len(found & set(negatives))) == (83, 0)
