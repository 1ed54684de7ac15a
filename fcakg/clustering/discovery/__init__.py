"""`discover()`: chooses the entities and the language, then the kinds and the groups in them."""
