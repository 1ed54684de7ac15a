"""OBO, functional syntax, OWL/XML, and imports through a catalog."""

import pytest

import fcakg
from fcakg import InputError, LimitError
from tests.graph.helpers import EX, PREFIXES, content, edges, extents, short
from tests.graph.test_inference import both, some
from tests.graphs import load_index

TURTLE = f"""
    :p a owl:ObjectProperty, owl:TransitiveProperty . :q a owl:ObjectProperty .
    :q owl:propertyChainAxiom (:q :p) . :Arm rdfs:subClassOf {some(":p", ":Body")} .
    :Hand rdfs:label "hand! {{x}}" ; rdfs:subClassOf :Organ, {some(":p", ":Arm")} .
    :Ring rdfs:subClassOf {some(":q", ":Hand")}, {some(":p", ":Ring", "allValuesFrom")} .
    :Own owl:equivalentClass {both(":Organ", some(":p", ":Body"))} .
    [] a owl:AllDisjointClasses ; owl:members (:Arm :Body :Ring) .
    :None rdfs:subClassOf :Body, :Ring .
"""
OBO = rf"""format-version: 1.2
idspace: X {EX}
! a comment

[Term]
id: X:Arm
relationship: p X:Body ! body
xref: http://example.org/odd\:one
[Term]
id: X:Hand ! hand
name: hand\! {{x}} {{source="me"}} ! a comment
is_a: X:Organ {{source="a ! b"}}
relationship: p X:Arm
relationship: seen X:Ring
[Term]
id: X:Ring
relationship: X:q X:Hand
relationship: p X:Ring {{all_only="true"}}
is_a: X:Organ {{gci_relation="p", gci_filler="X:Body"}}
disjoint_from: X:Body
[Term]
id: X:Own
intersection_of: X:Organ
intersection_of: p X:Body
[Term]
id: X:None
is_a: X:Body
is_a: X:Ring
[Term]
id: X:Old
is_obsolete: true
[Typedef]
id: p
xref: X:p
is_transitive: true
[Typedef]
id: X:q
transitive_over: p
[Typedef]
id: seen
is_metadata_tag: true
"""
FUNCTIONAL = f"""# a comment (
Prefix(:=<{EX}>) Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>)
Ontology(<{EX}o>
TransitiveObjectProperty(:p) SubObjectPropertyOf(ObjectPropertyChain(:q :p) :q)
SubClassOf(:Arm ObjectSomeValuesFrom(:p :Body)) AnnotationAssertion(rdfs:label :Hand "hand! {{x}}")
SubClassOf(:Hand ObjectIntersectionOf(:Organ ObjectSomeValuesFrom(:p :Arm)))
SubClassOf(:Ring ObjectSomeValuesFrom(:q :Hand)) SubClassOf(:Ring ObjectAllValuesFrom(:p :Ring))
EquivalentClasses(:Own ObjectIntersectionOf(:Organ ObjectSomeValuesFrom(:p :Body)))
DisjointClasses(:Arm :Body :Ring) SubClassOf(:None :Body) SubClassOf(:None :Ring))
"""


def as_xml():
    import pyhornedowl

    text = pyhornedowl.open_ontology_from_string(FUNCTIONAL, "ofn").save_to_string("owx")
    root = text[text.index("<Ontology") :].replace(EX, "&ex;")
    return f'<!DOCTYPE Ontology [<!ENTITY ex "{EX}">]>{root}'


@pytest.mark.parametrize("text", [OBO, OBO.replace("\n", "\r\n"), FUNCTIONAL, as_xml])
def test_each_syntax_gives_the_same_classes(turtle, file, text):
    def seen(graph):
        return edges(graph), extents(graph), graph.labels.get(EX + "Hand"), graph.notes[:2]

    graph = load_index(file("a.owl", text() if callable(text) else text), classes=True)
    assert seen(graph) == seen(turtle(TURTLE, classes=True))
    assert "Ring q Body" in edges(graph) and extents(graph)["Own"] == ["Hand", "Own"]


def test_identifiers_and_instances_of_obo(file):
    text = "[Term]\nid: GO:1\n[Instance]\nid: mine\ninstance_of: GO:1\nrelationship: RO:2 GO:3\n"
    graph = fcakg.load(file("a.obo", "ontology: my\n" + text))
    assert graph.instances("GO:1") == ["http://purl.obolibrary.org/obo/my#mine"]
    assert graph.successors("mine", "RO:2") == ["http://purl.obolibrary.org/obo/GO_3"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[Term]\nid: A:1\nrelationship: A:2\n", "line 3: relationship has too few"),
        ("[Term]\nid: A:1\nno tag\n", "line 3: expected a tag"),
        ("[Term]\nname: a\n", r"line 1: a \[Term\] needs one id"),
        ("Ontology(\nSubClassOf(<a:b>", "line 2: not valid functional syntax"),
        ("<Ontology xmlns='http://www.w3.org/2002/07/owl#'><SubClassOf/></Ontology>", "OWL/XML"),
    ],
)
def test_a_broken_ontology_is_refused(file, text, message):
    with pytest.raises(InputError, match=message):
        load_index(file("a.owl", text))


def test_nesting_is_limited(file):
    functional = "Ontology(SubClassOf(<a:a> " + "ObjectComplementOf(" * 300
    xml = "<Ontology xmlns='http://www.w3.org/2002/07/owl#'>" + "<ObjectComplementOf>" * 300
    for text in (functional, xml):
        with pytest.raises(LimitError, match="200 deep"):
            load_index(file("a.owl", text))


def test_a_catalog_gives_the_imports_that_are_on_this_machine(file, tmp_path):
    (tmp_path / "my imports").mkdir()
    main = file("main.ttl", PREFIXES + ":main owl:imports :one, :far . :a a :A .")
    one = file("my imports/one.ttl", PREFIXES + ":one owl:imports :two, :main . :b a [] .")
    file("my imports/two.obo", f"[Term]\nid: {EX}A\nis_a: {EX}B\n")
    assert short(load_index(main).classes) == ["A"]
    file(
        "catalog-v001.xml",
        f"""<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
        <uri name="{EX}main" uri="main.ttl"/> <uri name="{EX}far" uri="{EX}far.owl"/>
        <group xml:base="my%20imports/">
        <uri name="{EX}one" uri="one.ttl"/> <uri name="{EX}two" uri="two.obo"/></group>
        </catalog>""",
    )
    graph = load_index(main)
    assert extents(graph) == {"A": ["a"], "B": ["a"]}
    assert [note.split()[0] for note in graph.notes] == ["one.ttl:", "two.obo:", "owl:imports"]
    assert content(load_index(main, one)) == content(graph)


def test_a_command_names_the_option_and_gives_no_empty_answer(command, file):
    path = file("a.obo", OBO)
    for name in ("cluster", "axioms"):
        done = command(name, path)
        assert (done.returncode, done.stdout) == (1, "") and "give --classes" in done.stderr
    assert "of 6 entities" in command("cluster", path, "--classes").stdout


def test_the_cell_ontology_is_the_same_in_obo_and_in_owl(data):
    folder = data / "kg/cell-ontology"
    obo, owl = (load_index(folder / f"blood.{it}.gz", classes=True) for it in ["obo", "owl"])
    assert len(obo.classes) > 1000 and list(obo.classes) == list(owl.classes)
    assert obo.superclasses.targets.tolist() == owl.superclasses.targets.tolist()
    assert obo.superclasses.offsets.tolist() == owl.superclasses.offsets.tolist()
