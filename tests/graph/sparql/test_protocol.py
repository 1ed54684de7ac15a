"""Waiting, redirects and credentials."""

import time
import traceback
from base64 import b64encode

import pytest

from fcakg import Endpoint, InputError
from tests.graph.helpers import edges
from tests.graphs import load_index

SHORT = "CONSTRUCT WHERE { ?s ?p ?o }"
LONG = f"PREFIX long: <a:{'x' * 2000}> {SHORT}"
SECRET = "s3cr@t/word"
LOGIN = "ann:s3cr%40t%2Fword@"
BASIC = "Basic " + b64encode(f"ann:{SECRET}".encode()).decode()


def test_a_busy_server_is_waited_for(serve, monkeypatch):
    server, waits = serve(), []
    monkeypatch.setattr(time, "sleep", waits.append)
    script = [(429, {"Retry-After": "7"}, b""), (503, {}, b""), (502, {}, b"")]
    server.before = lambda _: script and script.pop(0)
    assert edges(load_index(Endpoint(server.url, LONG, contact="me@example.org"))) == ["a r b"]
    assert waits == [7, 2, 4]
    assert "(me@example.org)" in server.requests[-1].headers["User-Agent"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((429, {"Retry-After": "1"}, b""), "busy"),
        ((429, {"Retry-After": "3600"}, b""), "try again in 3,600 s"),
        ((400, {}, b"bad\nquery"), "HTTP 400.*bad query"),
        ((404, {}, b""), "HTTP 404"),
        ((401, {}, b""), "access is denied.*FCAKG_ENDPOINT_HOST=127.0.0.1"),
        ((200, {}, b"<html>"), "not a SPARQL result"),
        ((200, {}, b"[1]"), "not a SPARQL result"),
        ((200, {}, b'{"head": {"vars": ["s"]}, "results": {"bindings": ['), "cut short"),
        ((200, {"Content-Length": "99"}, b"{"), "closed before the end"),
        ((0, {}, b""), "closed before the end"),
        ((302, {"Location": "/sparql"}, b""), "HTTP 302|moved|redirect"),
    ],
)
def test_a_failure_is_named(serve, monkeypatch, reply, message):
    server = serve()
    monkeypatch.setattr(time, "sleep", lambda _: None)
    server.before = lambda _: reply
    with pytest.raises(InputError, match=message):
        load_index(Endpoint(server.url, "SELECT * { ?s ?p ?o }"))


def test_a_server_that_stalls(serve):
    server = serve()
    server.before = lambda _: time.sleep(0.3) or (0, {}, b"")
    with pytest.raises(InputError, match=r"came in 0\.1 s"):
        load_index(Endpoint(server.url, SHORT, timeout=0.1))


@pytest.mark.parametrize("query", [SHORT, LONG], ids=["get", "post"])
@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_keeps_the_query_and_not_the_password(serve, status, query):
    old, new = serve(""), serve()
    old.before = lambda request: (status, {"Location": new.url + request.path[7:]}, b"")
    assert edges(load_index(Endpoint(old.url, query, user="ann", password=SECRET))) == ["a r b"]
    assert {request.headers["Authorization"] for request in old.requests} == {BASIC}
    assert {request.headers["Authorization"] for request in new.requests} == {None}


@pytest.mark.parametrize(("status", "query"), [(301, SHORT), (303, LONG)], ids=["get", "post"])
def test_a_redirect_that_drops_the_query_gives_the_new_address(serve, status, query):
    old, new = serve(""), serve()
    old.before = lambda _: (status, {"Location": new.url}, b"")
    with pytest.raises(InputError, match=f"moved to {new.url}"):
        load_index(Endpoint(old.url, query))


@pytest.mark.parametrize(
    ("login", "options", "variables", "sent"),
    [
        (LOGIN, {}, {}, BASIC),
        ("", {"token": "t0ken\n"}, {"HOST": "127.0.0.1", "TOKEN": "other"}, "Bearer t0ken"),
        ("", {}, {"HOST": "127.0.0.1", "TOKEN": "t0ken"}, "Bearer t0ken"),
        ("", {}, {"HOST": "127.0.0.1", "USER": "ann", "PASSWORD": SECRET}, BASIC),
        ("ann@", {}, {"HOST": "127.0.0.1", "PASSWORD": SECRET}, BASIC),
        ("", {}, {"HOST": "example.org", "TOKEN": "t0ken"}, None),
        ("", {}, {"TOKEN": "t0ken"}, None),
    ],
)
def test_credentials(serve, monkeypatch, login, options, variables, sent):
    server = serve()
    for name, value in variables.items():
        monkeypatch.setenv(f"FCAKG_ENDPOINT_{name}", value)
    load_index(Endpoint(server.url.replace("//", f"//{login}"), SHORT, **options))
    assert {request.headers["Authorization"] for request in server.requests} == {sent}


@pytest.mark.parametrize(
    "address",
    [
        f"http://{LOGIN}HOST/sparql",
        "http://HOST/sparql?key=s3cr%40t%2Fword",
        f"http://ann:{SECRET}@HOST/sparql",
        f"ftp://{LOGIN}HOST/sparql",
        f"http://{LOGIN}HOST:x/sparql",
    ],
)
def test_no_error_shows_a_secret(serve, address):
    server = serve()
    server.before = lambda r: (500, {}, f"{SECRET} {r.path} {r.headers['Authorization']}".encode())
    with pytest.raises(InputError) as raised:
        load_index(Endpoint(address.replace("HOST", f"127.0.0.1:{server.server_port}"), SHORT))
    printed = "".join(traceback.format_exception(raised.value))
    assert "s3cr" not in printed and BASIC[6:] not in printed


def test_a_proxy_from_the_environment(serve, monkeypatch):
    endpoint, proxy = serve(""), serve()
    monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/sparql"))
    monkeypatch.setenv("no_proxy", "example.org")
    assert edges(load_index(Endpoint(endpoint.url, SHORT))) == ["a r b"]


def test_a_query_or_seeds_are_needed():
    with pytest.raises(InputError, match="either a query or seed"):
        Endpoint("http://127.0.0.1/")


def test_the_command_line_stores_no_password(serve, command, file, tmp_path):
    url = serve().url.replace("//", f"//{LOGIN}")
    query, store = file("one.rq", "DESCRIBE <http://example.org/a>"), tmp_path / "a.fcakg"
    done = command("save", "--endpoint", url, "--query", query, "--to", store)
    assert edges(load_index(store)) == ["a r b"]
    assert "127.0.0.1" in done.stderr
    assert b"s3cr" not in store.read_bytes() + (done.stdout + done.stderr).encode()
