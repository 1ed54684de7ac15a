"""Contexts and lattices as tables, pictures and pages."""
