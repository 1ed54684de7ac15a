"""What sets a subclass apart from its parent, and in which category: sections 2 and 3.1."""
