"""The most specific expression of some entities, and who else satisfies it."""
