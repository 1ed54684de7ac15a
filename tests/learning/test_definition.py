"""Definitions for the classes of an ontology."""

import pytest
import rdflib

import fcakg
from fcakg import InputError, learn

HEAD = """@prefix : <http://x.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . :topping rdfs:subPropertyOf :part ."""
AXIOMS = {
    "Food": "Thing1", "Tool": "Thing1", "Pie": "Food", "Soup": "Food", "Fruit": "Food",
    "Meat": "Food", "Apple": "Fruit", "Plum": "Fruit", "Pear": "Fruit", "Beef": "Meat",
    "FruitPie": "Pie",
    "ApplePie": "FruitPie topping:Apple", "PlumPie": "FruitPie topping:Plum",
    "PearPie": "FruitPie topping:Pear", "BeefPie": "Pie topping:Beef",
    "PlainPie": "Pie part:Apple2", "PieTin": "Tool holds:ApplePie",
}  # fmt: skip


@pytest.fixture
def ontology(tmp_path):
    def write(**more):
        lines = [HEAD]
        for name, text in (AXIOMS | more).items():
            for role, _, above in (word.rpartition(":") for word in text.split()):
                some = (
                    f"[ a owl:Restriction ; owl:onProperty :{role} ; owl:someValuesFrom :{above} ]"
                )
                lines.append(
                    f":{name} a owl:Class ; rdfs:subClassOf {some if role else ':' + above} ."
                )
        (tmp_path / "pies.ttl").write_text("\n".join(lines))
        return tmp_path / "pies.ttl"

    return write


def test_a_genus_is_added_and_the_narrowest_role_is_used(ontology):
    graph = fcakg.load(ontology(), classes=True)
    for source in (graph, ontology(), fcakg.load(ontology())):
        found = learn(source, define="FruitPie")
        assert (str(found.expression), found.f1) == ("Pie ⊓ ∃topping.Fruit", 1)
    assert learn(graph, define="FruitPie").graph is graph


def test_neither_the_class_nor_one_below_it_is_used(ontology):
    below = {
        name: f"FruitPie like:{other}"
        for name, other in [
            ("ApplePie", "PlumPie"),
            ("PlumPie", "PearPie"),
            ("PearPie", "ApplePie"),
        ]
    }
    found = learn(
        ontology(**below, FruitPie="Pie Tart", Tart="FruitPie"), define="FruitPie", runners_up=20
    )
    assert str(found.expression) == "Pie ⊓ ∃like.⊤"
    for row in found.records():
        assert not any(name in row["expression"] for name in [*below, "FruitPie", "Tart"])


def test_what_the_definition_would_change_is_reported(ontology):
    found = learn(ontology(Crumble="Pie topping:Apple"), define="FruitPie")
    assert found.false_positives == {"http://x.org/Crumble"}
    assert "would make subclasses" in found.notes[1]


def test_the_exports_define_the_class_itself(ontology, command, tmp_path):
    owl, robot = tmp_path / "out.ttl", tmp_path / "out.tsv"
    done = command("learn", ontology(), "--define", "FruitPie", "--owl", owl, "--robot", robot)
    assert done.stdout.startswith("Pie ⊓ ∃topping.Fruit\n")
    (defined,) = rdflib.Graph().parse(owl).subjects(rdflib.OWL.equivalentClass)
    assert str(defined) == "http://x.org/FruitPie"
    row = robot.read_text().splitlines()[-1]
    assert "FruitPie" in row.split("\t")[0] and "topping" in row and " some " in row


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"define": "Soup"}, "no subclasses"),
        ({"define": "FruitPi"}, "did you mean"),
        ({"define": "Pie", "values": True}, "in ℰℒ"),
        ({"define": "Pie", "positives": ["Soup"]}, "chooses the examples"),
        ({"positives": "Pie"}, "classes=True"),
    ],
)
def test_bad_input_gets_a_clear_error(ontology, options, message):
    with pytest.raises(InputError, match=message):
        learn(ontology(), **options)
