"""SHACL shapes: mined from a graph, written and read, and checked on our own backend."""
