"""Class expressions: their logic, their syntaxes, and their meaning on a graph."""
