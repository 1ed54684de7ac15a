"""Pictures of ordered sets, from plain nodes and edges."""
