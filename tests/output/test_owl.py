import shutil

import pytest
import rdflib
from rdflib.compare import isomorphic

import fcakg
from fcakg import InputError
from fcakg.graph.iris import TYPE, XSD
from fcakg.output.intervals import intervals
from fcakg.output.owl import OwlWriter
from tests.graphs import index_from


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph")
@pytest.mark.parametrize("suffix", [".ttl", ".nt", ".jsonld"])
def test_the_suffix_tells_the_syntax(tmp_path, suffix):
    result = fcakg.cluster(index_from([("ann", "child", "bob"), ("bob", TYPE, "Boy")]))
    result.to_owl(tmp_path / f"a{suffix}")
    expected = rdflib.Graph().parse(data=result.to_owl(), format="xml")
    assert isomorphic(rdflib.Graph().parse(tmp_path / f"a{suffix}"), expected)


@pytest.mark.parametrize(
    ("triples", "cause"),
    [
        ([("a", "x", "b"), ("b", TYPE, "x")], "a role and also a class"),
        ([("a", "n", f'"many"^^<{XSD}integer>'), ("b", "n", '"few"')], "not fit its datatype"),
    ],
)
def test_what_owlready_cannot_hold_is_named(triples, cause):
    result = fcakg.cluster(index_from(triples), values=True)
    with pytest.raises(InputError, match=cause):
        result.to_owlready()
    assert len(rdflib.Graph().parse(data=result.to_owl(), format="xml"))


def test_a_range_of_dates_has_an_interval_for_each_datatype():
    dates = [("1990", "gYear"), ("2005", "gYear"), ("2020", "gYear"), ("2000-05-01", "date")]
    dates += [("1980-01-01T00:00:00Z", "dateTime")]
    graph = index_from((text, "on", f'"{text}"^^<{XSD}{kind}>') for text, kind in dates)
    bounds = fcakg.parse('[>= 2000-05-01, < "2020"^^xsd:gYear]').tree.conjuncts
    assert intervals(bounds, "on", graph) == [
        (XSD + "date", [(">=", "2000-05-01"), ("<=", "2000-05-01")]),
        (XSD + "gYear", [(">=", "2005"), ("<", "2020")]),
    ]
    assert "gYear" in fcakg.cluster(graph, ranges=1).to_owl()


@pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
def test_hermit_follows_a_transitive_role():
    import owlready2

    chain = [(f"urn:x:{a}", "urn:x:in", f"urn:x:{b}") for a, b in ["ab", "bc", "cd", "ed"]]
    graph = index_from(chain)
    writer, expression = OwlWriter(graph), fcakg.parse("in+ value c", graph)
    writer.define("Inside", expression.tree)
    for subject, _, target in chain:
        writer.include(
            *(fcakg.parse(t, graph).tree for t in (f"{{{subject}}}", f"in value {target}"))
        )
    assert "is in the OWL 2 EL" in writer.ontology().profile
    loaded = writer.ontology().to_owlready()
    owlready2.sync_reasoner_hermit(loaded.world, debug=0)
    assert {x.iri for x in loaded["Inside"].instances()} == fcakg.instances(graph, expression)
