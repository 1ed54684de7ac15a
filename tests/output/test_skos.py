import pytest
import rdflib
from rdflib.namespace import RDF, RDFS, SKOS

from fcakg import InputError
from fcakg.graph.iris import as_iri
from fcakg.output import skos

ODD = '6" <nail> & co\x01'
HIERARCHY = [("hot_dog", ["food"]), ("food", []), (ODD, ["food", "hot_dog"])]


@pytest.mark.parametrize("name", ["a.ttl", "a.nt", "a.rdf", "a.jsonld"])
def test_skos_reads_back(tmp_path, name):
    skos.write(skos.skos(HIERARCHY, skos.Naming("http://example.org/t", "en")), tmp_path / name)
    graph = rdflib.Graph().parse(tmp_path / name)
    label = {node: str(text) for node, text in graph.subject_objects(SKOS.prefLabel)}
    assert {(label[a], label[b]) for a, b in graph.subject_objects(SKOS.broader)} == {
        ("hot dog", "food"),
        ('6" <nail> & co ', "food"),
        ('6" <nail> & co ', "hot dog"),
    }
    assert set(graph.subjects(RDF.type, SKOS.Concept)) == set(label)
    (top,) = graph.subject_objects(SKOS.topConceptOf)
    assert list(map(str, top)) == ["http://example.org/t/food", "http://example.org/t"]


def test_rdfs_names_terms_as_other_exports_do(tmp_path):
    skos.write(skos.rdfs(HIERARCHY, skos.Naming()), tmp_path / "a.ttl")
    pairs = rdflib.Graph().parse(tmp_path / "a.ttl").subject_objects(RDFS.subClassOf)
    expected = {(as_iri(term), as_iri(parent)) for term, above in HIERARCHY for parent in above}
    assert {(str(a), str(b)) for a, b in pairs} == expected


def test_refusals(tmp_path):
    with pytest.raises(InputError, match="the base must be an IRI"):
        skos.Naming("my terms")
    with pytest.raises(InputError, match=r"must end in \.ttl"):
        skos.write([], tmp_path / "a.txt")
