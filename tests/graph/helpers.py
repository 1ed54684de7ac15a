"""Ways to write small graphs and to look at them."""

import numpy as np

from fcakg.graph.export import triples
from fcakg.graph.names import local_name
from tests.graphs import load_index

EX = "http://example.org/"
PREFIXES = f"""\
@prefix : <{EX}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
"""


def written(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def turtle(folder, text, **options):
    return load_index(written(folder, "graph.ttl", PREFIXES + text), **options)


def short(terms):
    return sorted(term if term.startswith('"') else local_name(term) for term in terms)


def edges(graph):
    """All edges as "source role target", by local names."""
    return sorted(
        " ".join(short([graph.term(s)]) + short([name]) + short([graph.term(t)]))
        for role, name in enumerate(graph.roles)
        for s, t in np.transpose(graph.edges(role))
    )


def extents(graph):
    return {
        local_name(name): short(graph.iris(graph.extent(index)))
        for index, name in enumerate(graph.classes)
    }


def content(graph):
    """What two graphs must share to be the same."""
    return list(graph.entities), list(triples(graph)), graph.qualifiers.of()
