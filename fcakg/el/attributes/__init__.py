"""The attributes of a graph, as bit columns over its nodes."""
