"""Class expressions learned from examples, and axioms mined from a graph."""
