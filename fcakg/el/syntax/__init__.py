"""Expressions as text: DL notation, Manchester syntax, English and SPARQL."""
