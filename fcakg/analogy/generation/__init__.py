"""Finding analogies and solving them, each with its reason: section 4.3, made automatic."""
