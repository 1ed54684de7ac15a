"""Data sets of quadruples, and models that tell which are analogies: section 3."""
