"""`infer="owl"`: the statements that an ontology's axioms add to its data."""
