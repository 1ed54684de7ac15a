"""The one graph backend and its readers. Knows nothing of logic."""
