"""The one compiled search for closed sets: its table, its kernel, and its work units."""
