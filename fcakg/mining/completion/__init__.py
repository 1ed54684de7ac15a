"""Missing statements, ranked by the rules that a graph obeys."""
