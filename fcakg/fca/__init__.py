"""Formal concept analysis: contexts, lattices and rules. Knows nothing of RDF."""
