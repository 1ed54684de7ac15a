"""The export, loaded into a Cypher engine, answers as fcakg does."""

import pytest

from fcakg import hypernymy
from fcakg.output.neo4j import QUERIES
from tests.conftest import ROOT

ladybug = pytest.importorskip("ladybug")

ODD = ["6\" nail, \\'}) //", "null", "=1+1", "café"]


@pytest.fixture(scope="module")
def isa():
    return hypernymy.build(ROOT / "examples/hypernymy/pairs.tsv", [(t, "thing", 5) for t in ODD])


@pytest.fixture(scope="module")
def ask(isa, tmp_path_factory):
    isa.to_neo4j(folder := tmp_path_factory.mktemp("neo4j"))
    script = (folder / "queries.cypher").read_text()
    assert (folder / "terms.csv").read_text().startswith("id:ID,name\n")
    assert (folder / "pairs.csv").read_text().startswith(":START_ID,:END_ID,frequency:long\n")
    engine = ladybug.Connection(ladybug.Database(buffer_pool_size=1 << 28, max_db_size=1 << 30))
    engine.execute("CREATE NODE TABLE Term(id INT64 PRIMARY KEY, name STRING)")
    engine.execute("CREATE REL TABLE IS_A(FROM Term TO Term, frequency INT64)")
    for table, file in {"Term": "terms.csv", "IS_A": "pairs.csv"}.items():
        path = (folder / file).as_posix()
        engine.execute(f"COPY {table} FROM '{path}' (header=true, auto_detect=false)")

    def run(name, **parameters):
        assert QUERIES[name] in script
        return [tuple(row) for row in engine.execute(QUERIES[name], parameters).get_all()]

    return run


def names(paths):
    return sorted(tuple(terms) for (terms,) in paths)


@pytest.mark.parametrize("term", ["apple", "animal", "cat", "thing", "machine", ODD[0]])
def test_the_queries_about_a_term(isa, ask, term):
    assert ask("hypernyms", term=term) == isa.hypernyms(term)
    assert ask("hyponyms", term=term) == isa.hyponyms(term)
    assert ask("siblings", term=term) == isa.siblings(term)
    assert sorted(ask("ancestors", term=term)) == sorted(a[:2] for a in isa.ancestors(term, 2))
    assert names(ask("cycles", term=term)) == sorted(p.terms for p in isa.cycles(term, None, 3))


def test_the_other_queries(isa, ask):
    stats = isa.stats()
    assert ask("size") == [(stats.nodes, stats.edges, stats.mean_degree)]
    assert ask("search", prefix="c") == isa.search("c")
    common = [(found.term, found.frequency) for found in isa.common_hypernyms("apple", "sony")]
    assert ask("common hypernyms", term="apple", other="sony") == common
    for ends in [("lemon", "food"), ("lion", "animal")]:
        paths = sorted(path.terms for path in isa.paths(*ends, None, 3))
        assert names(ask("paths", term=ends[0], other=ends[1])) == paths
