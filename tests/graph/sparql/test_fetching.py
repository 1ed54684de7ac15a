"""A load is whole, or an error."""

import pytest

from fcakg import Endpoint, InputError, LimitError
from fcakg.graph.readers.sparql import fetching
from tests.graph.helpers import EX, content, edges
from tests.graphs import load_index

DATA = "".join(f":p{i} :home [ :city :c{i % 2} ] ; :knows :p{i // 2} .\n" for i in range(12))
SELECT, CONSTRUCT = "SELECT ?s ?p ?o { ?s ?p ?o }", "CONSTRUCT { ?s ?p ?o } WHERE { ?s ?p ?o }"
LABELS = {
    "kept": lambda label, _: f"nodeID://{label}",
    "counted anew": lambda _, number: f"b{number}",
    "random": None,
}


def refusing(word):
    return lambda request: (400, {}, b"no") if word in request.query else None


@pytest.mark.parametrize("cap", [None, 11])
@pytest.mark.parametrize(
    "query",
    [
        SELECT + " # no LIMIT {",
        SELECT + " ORDER BY ?p LIMIT 1000",
        "SELECT * { ?z ?a $m }",
        "SELECT * { ?b ?c ?a FILTER(?a != ?b || true) } VALUES ?c { :home :city :knows }",
        "SELECT * { ?object ^:home|^:city|^:knows ?subject . ?subject ?predicate ?object }",
        "SELECT ?c (SAMPLE(?p) AS ?b) (IF(true, ?o, ?c) AS ?a) { ?c ?p ?o } GROUP BY ?c ?o",
        "PREFIX select: <a:#> CONSTRUCT WHERE { ?s ?p ?o }",
        "construct{?s ?p ?o}{?s ?p ?o.FILTER(STR(?p) != '} LIMIT')}",
        f"#{'long enough to be posted' * 100}\n{CONSTRUCT}",
    ],
    ids=lambda query: query[:40],
)
def test_queries_of_every_shape(serve, turtle, query, cap):
    server = serve(DATA)
    server.cap = cap
    graph = load_index(Endpoint(server.url, f"PREFIX : <{EX}>\n{query}"))
    assert (content(graph), graph.notes) == (content(turtle(DATA)), ())


@pytest.mark.parametrize("form", ["SELECT *", "CONSTRUCT", "CONSTRUCT { ?s ?p ?o }"])
def test_the_graphs_that_a_query_names(serve, form):
    server = serve()
    server.store.update("INSERT DATA { GRAPH <a:g> { <a:x> <a:r> <a:y> } }")
    graph = load_index(Endpoint(server.url, f"{form} FROM <a:g> FROM <a:h> WHERE {{ ?s ?p ?o }}"))
    assert (list(graph.entities), graph.notes) == (["a:x", "a:y"], ())


def test_what_fits_one_answer_is_not_sorted(serve):
    server = serve(DATA)
    load_index(Endpoint(server.url, SELECT))
    assert ["ORDER" in request.query for request in server.requests] == [False, False]


def test_solutions_that_make_no_triple_do_not_end_a_construct(serve):
    server = serve(DATA + ":z :last :y .")
    query = f"CONSTRUCT {{ ?s <a:r> ?x }} {{ ?s ?p ?o OPTIONAL {{ ?s <{EX}last> ?x }} }}"
    assert len(edges(load_index(Endpoint(server.url, query, page_size=3)))) == 1


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("page_size", [1, 5])
def test_a_blank_node_is_one_across_pages(serve, turtle, labels, page_size):
    server = serve(DATA)
    server.label = LABELS[labels] or (lambda label, _: f"{label}{len(server.requests)}")
    graph = load_index(Endpoint(server.url, CONSTRUCT, page_size=page_size))
    assert content(graph) == content(turtle(DATA))


def test_blank_nodes_that_cannot_be_joined_are_an_error(serve):
    server = serve(DATA)
    server.label, server.cap = LABELS["counted anew"], 11
    with pytest.raises(InputError, match="24 rows have blank nodes"):
        load_index(Endpoint(server.url, SELECT))


def test_odd_iris_and_triple_terms(serve, turtle):
    data = f':a :r <{EX}New York>, <{EX}a|b> . :a :r :b {{| :since "_:x" ; :by [ :r :c ] |}} .'
    assert content(load_index(Endpoint(serve(data).url, SELECT))) == content(turtle(data))


@pytest.mark.parametrize(
    ("status", "headers", "message"),
    [(206, {}, "out of time"), (200, {"X-SQL-State": "S1TAT"}, "out of time"), (200, {}, "of 36")],
)
def test_an_answer_that_time_cut_short_is_an_error(serve, status, headers, message):
    server, part = serve(DATA), serve(DATA[: DATA.index(":p7 :home")])
    server.before = lambda request: (
        None if "COUNT" in request.query else (status, headers, part.result(request.query)[2])
    )
    with pytest.raises(InputError, match=message):
        load_index(Endpoint(server.url, SELECT))


@pytest.mark.parametrize("cap", [None, 11])
def test_a_server_that_cannot_count(serve, turtle, cap):
    server = serve(DATA)
    server.before, server.cap = refusing("COUNT"), cap
    graph = load_index(Endpoint(server.url, SELECT))
    assert content(graph) == content(turtle(DATA))
    assert "no count" in graph.notes[0]


@pytest.mark.parametrize("query", [CONSTRUCT, "DESCRIBE ?s { ?s ?p ?o }"])
def test_a_query_that_cannot_be_paged_is_checked_against_the_cap(serve, turtle, query):
    server = serve(DATA)
    server.before = refusing("SELECT")
    assert content(load_index(Endpoint(server.url, query))) == content(turtle(DATA))
    server.cap = 11
    with pytest.raises(InputError, match="stops at 11 rows"):
        load_index(Endpoint(server.url, query))


def test_too_many_rows_are_refused_before_they_are_fetched(serve, monkeypatch):
    server = serve(DATA)
    monkeypatch.setattr(fetching, "MOST_ROWS", 20)
    with pytest.raises(LimitError, match="more than 20 rows"):
        load_index(Endpoint(server.url, SELECT))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT ?s { ?s ?p ?o }", "three variables"),
        ("SELECT * { ?a ?b [] . [] ?b ?c }", "name the subject, predicate and object"),
        ("SELECT ?o ?p ?s { ?s ?p ?o }", r"\?o, \?p, \?s are not subject"),
        ("ASK { ?s ?p ?o }", "must be a CONSTRUCT"),
        ("SELECT ?s ?p ?o {\n\n?s ?p }", "HTTP 400.*at 3:"),
    ],
)
def test_bad_queries(serve, query, message):
    with pytest.raises(InputError, match=message):
        load_index(Endpoint(serve(":a :r 1 .").url, query))
