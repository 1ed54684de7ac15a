"""What follows from an ontology: for its data (`infer="owl"`), or its classes (`classes=True`)."""
