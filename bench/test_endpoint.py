"""Loading 100,000 triples from a server on this machine."""

import pytest

import fcakg
from tests.graph.helpers import PREFIXES, written
from tests.graph.sparql import servers
from tests.graph.sparql.test_real_servers import people


@pytest.mark.parametrize("server", ["oxigraph", "virtuoso"])
def test_endpoint(benchmark, server, tmp_path, monkeypatch):
    if server == "virtuoso" and not servers.VIRTUOSO:
        pytest.skip("Virtuoso is not installed")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with getattr(servers, server)(written(tmp_path, "data.ttl", PREFIXES + people(20_000))) as url:
        endpoint = fcakg.Endpoint(url, "SELECT ?s ?p ?o { ?s ?p ?o }")
        graph = benchmark.pedantic(fcakg.load, [endpoint], rounds=2)
    assert len(graph.entities) == 40_005
