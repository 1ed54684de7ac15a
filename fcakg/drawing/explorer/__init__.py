"""The explorer: one HTML file that shows ordered clusters and needs no network."""
