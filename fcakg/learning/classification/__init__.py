"""A classifier for any number of classes: `features`, the `models` on them, and its results."""
