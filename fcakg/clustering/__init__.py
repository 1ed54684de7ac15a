"""`cluster()`: attributes, then context, lattice and summary."""
