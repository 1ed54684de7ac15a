"""Exports for other tools. Each takes plain inputs, not a result object."""
