"""The axioms that a graph obeys, or nearly obeys."""
