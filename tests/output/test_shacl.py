"""pySHACL, run on the source, agrees with the graph about who is an instance."""

from urllib.parse import urljoin

import pyoxigraph
import pyshacl
import pytest
import rdflib
from rdflib.namespace import RDF, RDFS, SH

import fcakg
from fcakg.el import build
from fcakg.el.tree import BOTTOM, Role
from fcakg.output.shacl import Inclusion, definition_shapes, inclusion_shapes
from tests.graphs import index_from, load_index

PREFIXES = """
@prefix : <http://example.org/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix sh: <http://example.org/shop#> .
"""
FACTS = """
:s rdfs:subPropertyOf :r . :lonely a owl:NamedIndividual . :A a owl:Class ; rdfs:label "A" .
:a :r :b , :c . :b :s :c ; :name "B\\"b" . :c :r :c , "text" . :d :s :e ; sh:sells :a .
:a :n 0.3 . :b :n 3.0e-1 . :c :n 7 , "2001-01-01"^^xsd:date . :d :n "many"^^xsd:integer .
:a :t "2001-05-06"^^xsd:date . :b :t "2001-05-06T12:00:00+02:00"^^xsd:dateTime .
:c :t "2001"^^xsd:gYear . :d :t "-0044-03-15"^^xsd:date .
:a :leaf "lobed"^^xsd:string , 1 . :b :leaf "lobed" , "1"^^xsd:boolean . :c :leaf "1" , true .
:e :t "2001-05-06T11:00:00"^^xsd:dateTime . :a :u :b . :b :u :c . :c :u :d , "end" .
"""
SOURCES = {
    "plain": ":a a :A . :b a :B . :c a :C . :B rdfs:subClassOf :A .",
    "wikidata": ":a wdt:P31 :A . :b wdt:P31 :B . :c a :C . :B wdt:P279 :A . :A wdt:P279 :B .",
    "owl": """:a a :A . :b a :B . :c a :C . :A owl:equivalentClass :C . :B rdfs:subClassOf :C .
              :ontology a owl:Ontology , :A ; :r :a , :nobody . :e :r :ontology .""",
}
EXPRESSIONS = [
    *("Thing", "Nothing", "A", "B and r some C", "r some Thing", "r some (r some A)"),
    *("r value c", "inverse r some Thing", "inverse s some B", "not A", "A or s some Thing"),
    *("r only A", "r min 2 Thing", "r max 1 C", "r some (not C)", 'name value "B\\"b"'),
    *("sells some A", "∃n.[≥ 0.3]", "∃n.[> 0.3]", "∃n.[≥ 0.1, < 1]", "∃n.[≤ 7]", "{a}"),
    *("∃t.[≥ 2001-05-06]", "∃t.[< 2001-05-06T10:30:00Z]", "∃t.[≥ 2001-05-06T10:00:00Z]"),
    *("u+ value d", "inverse u+ value a", "u+ only A", 'u+ value "end"'),
    *("∃t.[> -0100-01-01]", "(A or B) and (C or r some C)"),
    *('leaf value "lobed"', "leaf value 1", 'leaf some ({1} or {"1"})'),
    *("name some (inverse name some Thing)", "name some (inverse name only Nothing)"),
]


@pytest.fixture(params=SOURCES)
def source(request, tmp_path):
    path = tmp_path / "source.ttl"
    path.write_text(PREFIXES + SOURCES[request.param] + FACTS)
    return load_index(path), rdflib.Graph().parse(path)


def violations(data, shapes):
    """(shape, focus node) for each result of the validation."""
    _, report, _ = pyshacl.validate(data, shacl_graph=shapes)
    results = report.objects(next(report.subjects(RDF.type, SH.ValidationReport)), SH.result)
    return [
        (str(report.value(result, SH.sourceShape)), str(report.value(result, SH.focusNode)))
        for result in results
    ]


def turtle(text):
    return rdflib.Graph().parse(data=text, format="turtle")


def test_exactly_the_instances_conform_to_a_definition(source):
    graph, data = source
    named = {f"urn:shape:{n}": fcakg.parse(text, graph) for n, text in enumerate(EXPRESSIONS)}
    shapes = turtle(definition_shapes([(n, str(e), e.tree, ()) for n, e in named.items()], graph))
    assert violations(data, shapes) == []
    terms = [*data.subjects(unique=True), *data.objects(unique=True)]
    terms = [term for term in terms if isinstance(term, rdflib.URIRef)] + [rdflib.Literal("text")]
    for name in named:
        shapes.add((rdflib.URIRef(f"{name}:all"), SH.node, rdflib.URIRef(name)))
        shapes += [(rdflib.URIRef(f"{name}:all"), SH.targetNode, term) for term in terms]
    failed = set(violations(data, shapes))
    for name, expression in named.items():
        conforming = {str(term) for term in terms if (f"{name}:all", str(term)) not in failed}
        assert conforming == fcakg.instances(graph, expression), expression


def test_a_query_finds_exactly_the_instances(source, tmp_path):
    graph, data = source
    store = pyoxigraph.Store()
    store.load(path=tmp_path / "source.ttl")
    for text in [*EXPRESSIONS[-5:-2]]:
        query, expected = fcakg.parse(text, graph).sparql(graph), fcakg.instances(graph, text)
        assert {str(row[0]) for row in data.query(query)} == expected
        assert {row[0].value for row in store.query(query)} == expected


ODD_SOURCES = {
    ":a :n 1 . :b :n 01 . :c :n 1.0e0 . :d :n 2 , true . :e :n '1'^^xsd:boolean .": [
        *("n value 1", "n value true", "∃n.[≤ 1]", "n some ({1} or {2})")
    ],
    "<ann> a <Person> ; :in <USA> , <#home> . <bob> :in <../uk> .": [
        *("Person", "in value USA", "in some Thing")
    ],
    ":o a owl:Ontology , :A ; :r :a . :p a owl:Ontology , :A ; :r :a . :a :cites :p .": [
        *("A", "r some Thing", "Thing")
    ],
}


@pytest.mark.parametrize("text", ODD_SOURCES, ids=["values", "relative", "header"])
def test_exports_find_the_instances_however_the_source_spells_them(tmp_path, text, monkeypatch):
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
    path = tmp_path / "source.ttl"
    path.write_text(PREFIXES + text)
    graph, data, store = load_index(path), rdflib.Graph().parse(path), pyoxigraph.Store()
    store.load(path=path, base_iri=path.as_uri())
    for expression in (fcakg.parse(one, graph) for one in ODD_SOURCES[text]):
        expected = {urljoin(path.as_uri(), iri) for iri in fcakg.instances(graph, expression)}
        answers = store.query(expression.sparql(graph), base_iri=path.as_uri())
        assert {row[0].value for row in answers} == expected, expression
        # pySHACL turns this on again.
        monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
        never = Inclusion("urn:shape", "", expression.tree, BOTTOM)
        shapes = rdflib.Graph().parse(data=inclusion_shapes([never], graph), publicID=path.as_uri())
        assert {focus for _, focus in violations(data, shapes)} == expected, expression


def test_a_query_finds_no_reifier(tmp_path):
    path = tmp_path / "source.ttl"
    annotated = ":a :r :b {| :by :wiki ; a :A |} . :c :by :book ; a :A ."
    path.write_text(
        PREFIXES + annotated + ":a :r :c ~ :claim . :claim :by :ann . :ann :made :claim ."
    )
    graph, store = load_index(path), pyoxigraph.Store()
    store.load(path=path)
    for text in ("by some Thing", "A", "Thing", "inverse by some Thing"):
        answers = store.query(fcakg.parse(text, graph).sparql(graph))
        assert {row[0].value for row in answers} == fcakg.instances(graph, text), text


def test_an_inclusion_reports_each_exception_once(source):
    graph, data = source
    premises = [fcakg.parse(text, graph) for text in EXPRESSIONS[:12]]
    conclusions = [fcakg.parse(text, graph) for text in ("Nothing", "A and r some C")]
    pairs = {f"urn:shape:{p}:{c}": (p, c) for p in range(len(premises)) for c in range(2)}
    inclusions = [
        Inclusion(name, "", premises[p].tree, conclusions[c].tree) for name, (p, c) in pairs.items()
    ]
    expected = [
        (name, entity)
        for name, (p, c) in pairs.items()
        for entity in fcakg.instances(graph, premises[p] & ~conclusions[c])
    ]
    assert sorted(violations(data, turtle(inclusion_shapes(inclusions, graph)))) == sorted(expected)


def test_labels_and_comments_stay_text():
    graph = index_from([("a b", "r", "c")])
    label = 'x" . <a> <b> "\\\n\r c'
    text = definition_shapes([("urn:x", label, build.some(Role("r")), ())], graph, comment=label)
    assert [str(found) for found in turtle(text).objects(None, RDFS.label)] == [label]


def test_a_blank_node_cannot_be_a_value():
    graph = index_from([("a", "r", "_:b")])
    with pytest.raises(fcakg.InputError, match="blank node"):
        definition_shapes([("urn:x", "", build.some(Role("r"), build.value("_:b")), ())], graph)


@pytest.mark.parametrize(
    "value", ["1.5e3", '"07"^^xsd:int', '"1"^^xsd:boolean', '"2001-05-06T00:00:00Z"^^xsd:dateTime']
)
def test_files_conform_though_the_validator_respells_values(tmp_path, value):
    data, shapes = tmp_path / "data.ttl", tmp_path / "shapes.ttl"
    data.write_text(f"{PREFIXES} :a a :A ; :v {value} . :b a :A ; :v {value} . :c a :C .")
    fcakg.axioms(data, values=True).to_shacl(shapes)
    assert ":v" in shapes.read_text() and violations(str(data), str(shapes)) == []
