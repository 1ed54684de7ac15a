"""Graphs by ids, for the tests of what lies behind the public interface."""

import fcakg
from fcakg.graph.sources import index_of


def load_index(*sources, **options):
    return index_of(fcakg.load(*sources, **options))


def index_from(triples, **options):
    return index_of(fcakg.Graph.from_triples(triples, **options))
