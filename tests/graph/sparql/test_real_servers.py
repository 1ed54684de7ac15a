"""Oxigraph, and Virtuoso if `virtuoso-t` is on the path, give what the file gives."""

import pytest

from fcakg import Endpoint
from tests.graph.helpers import EX, PREFIXES, content, edges, turtle, written
from tests.graph.sparql import servers
from tests.graphs import load_index

PREFIX = f"PREFIX : <{EX}>\n"
ODDITIES = f"""
    :shop :sells :pen ; :at [ :in [ :is :rome ] ] ; rdfs:label "Laden"@de-CH ;
        :note "é \\"a\\"\\n_:b1"@en-GB, "{"long " * 3000}", true, 1.5, "2020-01-02"^^xsd:date .
    :pen a :Tool . :Tool rdfs:subClassOf :Thing . :rome a :City .
"""


def people(count):
    """Five triples each."""
    return "".join(
        f':p{i} a :C{i % 7} ; :home [ :city :c{i % 5} ] ; :n {i % 13}, "x{i % 3}"@en .\n'
        for i in range(count)
    )


@pytest.fixture(scope="module", params=["oxigraph", "virtuoso"])
def real(request, tmp_path_factory):
    """A server's address, its data as a graph, how many people it has, and a page size."""
    start, count, page_size, text = servers.oxigraph, 200, 150, ODDITIES
    if request.param == "virtuoso":
        if not servers.VIRTUOSO:
            pytest.skip("Virtuoso is not installed")
        start, count, page_size = servers.virtuoso, 20_000, None
        text += f":shop :sells <{EX}a|b> . <{EX}a|b> a :Tool .\n"
    data = written(tmp_path_factory.mktemp("server"), "data.ttl", PREFIXES + text + people(count))
    with start(data) as url:

        def load(query=None, **options):
            return load_index(
                Endpoint(url, query and PREFIX + query, page_size=page_size, **options)
            )

        load.count, load.small = count, turtle(data.parent, text)
        load.whole = load_index(data)
        yield load


@pytest.mark.parametrize("query", ["SELECT * { ?s ?p ?o }", "CONSTRUCT WHERE { ?s ?p ?o }"])
def test_everything(real, query):
    graph = real(query)
    assert content(graph) == content(real.whole)
    assert graph.notes == real.whole.notes


def test_a_template_with_blank_nodes_and_unbound_variables(real):
    graph = real(
        "CONSTRUCT { ?s :via [ :to ?c ] ; :never ?x } "
        "{ ?s :home/:city ?c OPTIONAL { ?s :none ?x } }"
    )
    assert len(edges(graph)) == 2 * real.count
    assert len(graph.entities) == 2 * real.count + 5


def test_a_limit_of_the_query_s_own_that_is_above_the_server_s(real):
    limit = real.count * 5 // 4
    assert (
        len(edges(real(f"SELECT ?s ?p ?o {{ ?s ?p ?o FILTER(?p = :n) }} LIMIT {limit}"))) == limit
    )


def test_describe(real):
    assert 'p3 n "x0"@en' in edges(real("DESCRIBE :p3"))


def test_seeds(real):
    assert content(real(seeds=EX + "shop")) == content(real.small)
    many = real(seeds=[f"{EX}p{i}" for i in range(min(real.count, 2500))])
    assert len(edges(many)) == 4 * min(real.count, 2500)
