"""Against a SPARQL server that the test starts on this machine."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import pyoxigraph
import pytest

from fcakg import InputError
from fcakg.graph.iris import WDT
from fcakg.graph.readers import protocol
from fcakg.graph.readers.endpoint import Endpoint
from tests.graph.helpers import PREFIXES, content, edges, extents
from tests.graphs import load_index

DATA = """
    wd:Q1 wdt:P47 wd:Q2 ; wdt:P31 wd:Q10 ; <http://www.wikidata.org/prop/P47> :statement .
    wd:Q2 wdt:P47 wd:Q3 ; wdt:P31 wd:Q11 ; rdfs:label "two"@en, "zwei"@de .
    wd:Q3 wdt:P47 wd:Q4 . wd:Q11 wdt:P279 wd:Q12 . wd:Q12 wdt:P279 wd:Q11, wd:Q13 .
    wd:P47 rdfs:label "borders"@en .
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(self.path.partition("?")[2])

    def do_POST(self):
        self.answer(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def answer(self, form):
        server = self.server
        server.agents.append(self.headers["User-Agent"])
        if server.script == ["stall"]:
            server.released.wait(5)
            return
        status, headers, body = server.script.pop(0) if server.script else self.result(form)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def result(self, form):
        try:
            found = self.server.store.query(parse_qs(form)["query"][0])
        except SyntaxError as error:
            return 400, {}, str(error).encode()
        if isinstance(found, pyoxigraph.QueryTriples):
            return 200, {}, found.serialize(format=pyoxigraph.RdfFormat.N_TRIPLES)
        return 200, {}, found.serialize(format=pyoxigraph.QueryResultsFormat.JSON)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.store = pyoxigraph.Store()
        running.store.load(PREFIXES + DATA, pyoxigraph.RdfFormat.TURTLE)
        running.agents, running.script, running.released = [], [], threading.Event()
        running.url = f"http://127.0.0.1:{running.server_port}/sparql"
        threading.Thread(target=running.serve_forever, args=(0.005,)).start()
        yield running
        running.released.set()
        running.shutdown()


EVERYTHING = "SELECT ?s ?p ?o { ?s ?p ?o }"


@pytest.mark.parametrize(
    "query",
    [
        EVERYTHING + " # no LIMIT",
        EVERYTHING + " ORDER BY ?p",
        "PREFIX select: <a:#> CONSTRUCT WHERE { ?s ?p ?o }",
        f"#{'long enough to be posted' * 100}\n{EVERYTHING}",
    ],
)
def test_a_query_is_fetched_in_pages(server, turtle, query):
    graph = load_index(Endpoint(server.url, query, page_size=5, contact="me@example.org"))
    assert content(graph) == content(turtle(DATA))
    assert len(server.agents) == 4
    assert server.agents[0].startswith("fcakg/")
    assert "(me@example.org)" in server.agents[0]


def test_a_query_with_its_own_limit_is_sent_once(server):
    graph = load_index(Endpoint(server.url, f"CONSTRUCT WHERE {{ ?s <{WDT}P47> ?o }} LIMIT 2"))
    assert (len(edges(graph)), len(server.agents)) == (2, 1)


def test_seeds_bring_their_surroundings_with_types_and_labels(server):
    graph = load_index(Endpoint(server.url, seeds=["Q1", "wd:Q99"]))
    assert edges(graph) == ["Q1 P47 Q2"]
    assert extents(graph) == {"Q10": ["Q1"], "Q11": ["Q2"], "Q12": ["Q2"], "Q13": ["Q2"]}
    assert set(graph.labels.texts) == {"borders", "two"}
    assert "nothing of <http://www.wikidata.org/entity/Q99>" in graph.notes[0]
    assert len(edges(load_index(Endpoint(server.url, seeds="Q1", depth=2)))) == 2


def test_a_seed_stays_an_iri_in_the_query(server):
    graph = load_index(Endpoint(server.url, seeds="http://example.org/> } ?s ?p ?o { <a:"))
    assert len(graph.entities) == 0


def test_a_busy_server_is_waited_for(server, monkeypatch):
    waits = []
    monkeypatch.setattr(protocol.time, "sleep", waits.append)
    past = {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}
    server.script = [(429, {"Retry-After": "7"}, b""), (503, past, b""), (503, {}, b"")]
    assert len(load_index(Endpoint(server.url, EVERYTHING)).entities) > 0
    assert waits == [7, 0, 4]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ([(429, {"Retry-After": "0"}, b"")] * 5, "busy"),
        ([(429, {"Retry-After": "3600"}, b"")], "try again in 3,600 s"),
        ([(400, {}, b"bad\nquery")], "HTTP 400.*bad query"),
        ([(200, {}, b"<html>")], "not a SPARQL result"),
        (
            [(200, {}, b'{"head": {"vars": ["s", "p", "o"]}, "results": {"bindings": [')],
            "cut short",
        ),
        ([(200, {"Content-Length": "99"}, b"{")], "closed before the end"),
        (["stall"], "none came in 0.3 s"),
    ],
)
def test_a_failure_is_named(server, script, message):
    server.script = list(script)
    with pytest.raises(InputError, match=message):
        load_index(Endpoint(server.url, EVERYTHING, timeout=0.3 if script == ["stall"] else 30))


def test_bad_requests(server):
    with pytest.raises(InputError, match="three variables"):
        load_index(Endpoint(server.url, "SELECT ?s { ?s ?p ?o }"))
    with pytest.raises(InputError, match="either a query or seed"):
        Endpoint(server.url)
    with pytest.raises(InputError, match="starts with http"):
        Endpoint("data.ttl", EVERYTHING)


def test_the_command_line(server, command, file, tmp_path):
    query, store = file("all.rq", EVERYTHING), tmp_path / "a.fcakg"
    assert (
        command("save", "--endpoint", server.url, "--query", query, "--to", store).returncode == 0
    )
    assert "Q3 P47 Q4" in edges(load_index(store))
