"""SPARQL servers that the tests start on the loopback address. Each holds a Turtle file."""

import json
import shutil
import socket
import subprocess
import sysconfig
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import pyoxigraph

VIRTUOSO = shutil.which("virtuoso-t")
VIRTUOSO_SETTINGS = """
[Database]
DatabaseFile = data.db
ErrorLogFile = data.log
LockFile = data.lck
TransactionFile = data.trx
xa_persistent_file = data.pxa
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
DirsAllowed = .
NumberOfBuffers = 10000
MaxQueryMem = 500M
CaseMode = 2
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = 10000
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _process(arguments, folder, ready):
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(arguments, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while ready not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.02)
        yield
    finally:
        server.kill()
        server.wait()


@contextmanager
def oxigraph(data):
    program = shutil.which("oxigraph", path=sysconfig.get_path("scripts")) or "oxigraph"
    load = [program, "load", "--location", "store", "--file", data.name]
    subprocess.run(load, cwd=data.parent, check=True, capture_output=True)
    address = f"127.0.0.1:{free_port()}"
    serve = [program, "serve-read-only", "--location", "store", "--bind", address]
    with _process(serve, data.parent, "Listening"):
        yield f"http://{address}/query"


@contextmanager
def virtuoso(data):
    sql, http, folder = free_port(), free_port(), data.parent
    (folder / "virtuoso.ini").write_text(VIRTUOSO_SETTINGS.format(sql=sql, http=http))
    with _process([VIRTUOSO, "+foreground"], folder, "Server online at"):
        load = f"exec=DB.DBA.TTLP(file_to_string_output('{data.name}'), '', 'urn:data', 255);"
        isql = VIRTUOSO.replace("virtuoso-t", "isql")
        subprocess.run(
            [isql, f"127.0.0.1:{sql}", "dba", "dba", load], check=True, capture_output=True
        )
        yield f"http://127.0.0.1:{http}/sparql?default-graph-uri=urn:data"


class Faulty(ThreadingHTTPServer):
    """Oxigraph's engine, with the faults of other servers.

    `cap` cuts each answer without a sign, `label` renames blank nodes, and `before` may answer a
    request itself, with a status, headers and a body.
    """

    cap = label = None

    def __init__(self, turtle):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/sparql"
        self.store, self.requests = pyoxigraph.Store(), []
        self.store.load(turtle, pyoxigraph.RdfFormat.TURTLE, lenient=True)
        threading.Thread(target=self.serve_forever, args=(0.005,)).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def before(self, request):
        return None

    def result(self, query):
        try:
            found = self.store.query(query)
        except SyntaxError as error:
            return 400, {}, str(error).encode()
        if isinstance(found, pyoxigraph.QueryTriples):
            triples = list(found)[: self.cap]
            return 200, {}, pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.N_TRIPLES)
        answer = json.loads(found.serialize(format=pyoxigraph.QueryResultsFormat.JSON))
        rows = answer["results"]["bindings"] = answer["results"]["bindings"][: self.cap]
        seen = {}
        for term in (term for row in rows for term in row.values()):
            if self.label and term["type"] == "bnode":
                term["value"] = self.label(term["value"], seen.setdefault(term["value"], len(seen)))
        # QLever adds a key of its own.
        return 200, {}, json.dumps(answer | {"meta": {"query-time-ms": 1}}).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(self.path.partition("?")[2])

    def do_POST(self):
        self.answer(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def answer(self, form):
        self.query = parse_qs(form).get("query", [""])[0]
        self.server.requests.append(self)
        description = 200, {}, b"<a:service> <a:is> <a:this> ."
        reply = self.server.before(self)
        status, headers, body = reply or (
            self.server.result(self.query) if self.query else description
        )
        if status:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
