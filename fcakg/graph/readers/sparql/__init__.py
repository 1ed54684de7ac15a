"""The client of SPARQL endpoints. Terms are kept as N-Triples spells them until all is fetched."""
