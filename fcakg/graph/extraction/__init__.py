"""A part of a dump that is too large to load: `surroundings` asks, and `passes` reads."""
