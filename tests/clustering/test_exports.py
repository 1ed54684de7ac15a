import csv
import io
import re
import shutil
from xml.etree import ElementTree

import concepts
import owlready2
import pyshacl
import pytest
import rdflib
from rdflib import OWL, RDF, RDFS, SH
from rdflib.compare import isomorphic

import fcakg
from fcakg.graph.iris import LABEL, TYPE, XSD
from tests.clustering.test_pipeline import members
from tests.el.oracle import EX, PAPER

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")


def shop():
    prices = {"a": '"1"^^<%sinteger>', "b": '"2.5"^^<%sdecimal>', "c": '"7"^^<%sdouble>'}
    triples = [(EX + x, EX + "price", price % XSD) for x, price in prices.items()]
    triples += [(EX + "d", EX + "sells", EX + x) for x in "ab"] + [(EX + "c", TYPE, EX + "Gift")]
    return fcakg.Graph.from_triples([*triples, (EX + "a", EX + "colour", '"red"')])


def reasoned(result):
    """Each defined class by its label, once HermiT has seen the definitions and the data."""
    both = result.graph.to_rdflib() + rdflib.Graph().parse(data=result.to_owl(), format="xml")
    for entity in result.graph.entities:
        both.add((rdflib.URIRef(entity), RDF.type, OWL.NamedIndividual))
    for name in result.graph.classes:
        both.add((rdflib.URIRef(name), RDF.type, OWL.Class))
    for role in result.graph.roles:
        is_data = role in result._scope.graph.names.data_roles
        both.add(
            (rdflib.URIRef(role), RDF.type, OWL.DatatypeProperty if is_data else OWL.ObjectProperty)
        )
    world = owlready2.World()
    source = io.BytesIO(both.serialize(format="xml").encode())
    ontology = world.get_ontology(EX + "test").load(fileobj=source)
    owlready2.sync_reasoner_hermit([ontology], debug=0)
    return {c.label[0]: c for c in world.classes() if c.name.startswith("Cluster_")}


@needs_java
@pytest.mark.parametrize("case", ["paper", "eu", "shop"])
def test_hermit_derives_the_same_hierarchy_and_members(case, eu):
    result = {
        "paper": lambda: fcakg.cluster(PAPER.graph()),
        "eu": lambda: fcakg.cluster(
            eu, 2, "'member of' value 'European Union'", values=True
        ).summary(),
        "shop": lambda: fcakg.cluster(shop(), values=True, inverse=True, ranges=2),
    }[case]()
    classes, chosen_by = reasoned(result), result._scope.expression(result._scope.chosen_by)
    pairs = [(c, classes[(chosen_by & c.description).manchester()]) for c in result if c.size]
    assert len(pairs) == len(classes)
    for found, derived in pairs[1:]:
        assert {individual.iri for individual in derived.instances()} == found.members
        for other, above in pairs[1:]:
            assert (above in derived.ancestors()) == (found.members <= other.members)


def test_the_ontology_defines_and_asserts_nothing_else(result, tmp_path):
    summary = result.summary()
    summary.to_owl(tmp_path / "a.owl")
    summary.to_owl(tmp_path / "a.ttl")
    xml, turtle = (rdflib.Graph().parse(tmp_path / name) for name in ("a.owl", "a.ttl"))
    assert len(xml) == len(turtle) and len(set(xml.subjects(OWL.equivalentClass))) == 20
    assert all("Cluster_" in name for name in xml.subjects(OWL.equivalentClass))
    assert not {RDFS.subClassOf, OWL.disjointWith} & set(xml.predicates())
    assert not set(xml.subjects(RDF.type, OWL.NamedIndividual))
    assert "exact; a summary of 20. The ontology is in the OWL 2 EL profile" in summary.to_owl()
    full = summary.to_owlready(members=True)
    sizes = sorted(len(c.instances()) for c in full.classes() if c.name.startswith("Cluster_"))
    assert sizes == sorted(found.size for found in summary)


def test_leaving_the_profile_is_said():
    assert "leaves OWL 2 EL, because it uses ranges." in fcakg.cluster(shop(), ranges=2).to_owl()
    assert "uses inverse roles." in fcakg.cluster(PAPER.graph(), 1, inverse=True).to_owl()
    doubles = fcakg.Graph.from_triples([(x, "price", f'"{x}"^^<{XSD}double>') for x in "12"])
    assert "the datatype xsd:double" in fcakg.cluster(doubles, values=True).to_owl()


@pytest.mark.parametrize(
    ("triples", "options", "name"),
    [
        ([("a", TYPE, "A"), ("a", "kind", "K"), ("b", "kind", "K")], ["kind"], "rdf:type"),
        ([("a", "p", str(RDFS.Class)), ("b", "p", "c")], None, "rdfs:Class"),
    ],
)
def test_a_reserved_name_is_in_no_profile(triples, options, name):
    result = fcakg.cluster(fcakg.Graph.from_triples(triples, type_predicates=options), values=True)
    assert f"leaves OWL 2 EL, because it uses the reserved name {name}" in result.ontology().profile


def test_an_annotation_that_is_also_a_role_is_in_no_profile():
    result = fcakg.cluster(fcakg.Graph.from_triples([("a", EX + "size", "b")]))
    assert "two kinds of property" in result.ontology(base=EX).profile


def test_exported_names_stay_as_they_were_in_the_first_release():
    result = fcakg.cluster(shop(), values=True, inverse=True, ranges=2)
    classes = "16748e5e7fbae032 31147c03b549e733 41871c57e06ba952 47b0059b46bad8ec "
    classes += "90d300b9219e4ad2 c17c2d3ba8f9c4ef c441b8ebbf61f809 f678ae231f24703a"
    assert set(re.findall("Cluster_([0-9a-f]+)", result.to_owl())) == set(classes.split())
    assert "http://example.org/fcakg#Cluster_85e918ce6c30e320Shape" in result.to_shacl()
    assert "own:size" in result.to_owl(format="turtle")


def test_shapes_hold_for_exactly_the_members():
    result = fcakg.cluster(PAPER.graph())
    shapes = rdflib.Graph().parse(data=result.to_shacl(), format="turtle")
    named = {str(label): shape for shape, label in shapes.subject_objects(RDFS.label)}
    for shape in named.values():
        for entity in result.objects:
            shapes.add((shape, SH.targetNode, rdflib.URIRef(entity)))
    for found in result[:-1]:
        shape = named[found.description.manchester()]
        report = pyshacl.validate(result.graph.to_rdflib(), shacl_graph=shapes, use_shapes=[shape])[
            1
        ]
        assert result.objects - set(map(str, report.objects(None, SH.focusNode))) == found.members


def test_the_concepts_library_gets_the_same_lattice(eu, states):
    result = fcakg.cluster(eu, 1, states)
    context = result.to_concepts()
    assert isinstance(context, concepts.Context)
    again = concepts.Context(context.objects, context.properties, context.bools)
    for lattice in (context.lattice, again.lattice):
        assert {frozenset(concept.extent) for concept in lattice} == set(members(result))


def test_a_large_lattice_is_drawn_as_its_summary_and_says_so(result, tmp_path):
    assert "a summary of 16" in result.to_svg()
    assert len(fcakg.cluster(PAPER.graph()).diagram().nodes) == 6
    assert result.to_png(k=5).startswith(b"\x89PNG") and result.to_pdf(k=5).startswith(b"%PDF")
    assert "digraph" in result.to_dot()


def test_every_export_says_that_it_is_not_exact(eu, states):
    result = fcakg.cluster(eu, objects=states, max_clusters=30)
    for text in (
        result.to_owl(),
        result.to_svg(),
        result.to_shacl(),
        result.to_json(),
        str(result),
    ):
        assert f"not exact: tolerance {result.tolerance}" in text
    assert {row["exact"] for row in csv.DictReader(io.StringIO(result.to_csv()))} == {"False"}
    frame = result.to_dataframe()
    assert set(frame["tolerance"]) == {result.tolerance}
    assert [frozenset(row) for row in frame["members"]] == members(result)


def test_users_text_stays_text():
    nasty = '=1+1 <script>"&\\ ]]> \x07'
    graph = fcakg.Graph.from_triples(
        [
            ("a", TYPE, "C"),
            ("C", LABEL, f'"{nasty}"'),
            ("b", "says", '"<i>\r\n"'),
            ("c", "says", '"x"'),
        ]
    )
    result = fcakg.cluster(graph, values=True)
    assert "<script>" in "".join(ElementTree.fromstring(result.to_svg()).itertext())
    assert "<script>" not in result.find(["a"])._repr_html_()
    xml = rdflib.Graph().parse(data=result.to_owl(members=True), format="xml")
    assert rdflib.Literal("<i>\r\n") in {rdflib.Literal(str(value)) for value in xml.objects()}
    turtle = rdflib.Graph().parse(data=result.to_owl(members=True, format="turtle"))
    assert isomorphic(xml, turtle)
    assert not any(
        cell.startswith("=") for row in csv.reader(io.StringIO(result.to_csv())) for cell in row
    )


def test_shapes_report_a_member_that_no_longer_fits():
    kept = [("urn:x:bob", "urn:x:child", "urn:x:cy")]
    graph = fcakg.Graph.from_triples([("urn:x:ann", "urn:x:child", "urn:x:bob"), *kept])
    shapes = fcakg.cluster(graph, depth=1).to_shacl()
    assert pyshacl.validate(graph.to_rdflib(), shacl_graph=shapes)[0]
    conforms, _, report = pyshacl.validate(
        fcakg.Graph.from_triples(kept).to_rdflib(), shacl_graph=shapes
    )
    assert not conforms and "No longer" in report and "urn:x:ann" in report
