"""One module for each kind of input. Each adds what it reads to a `Statements`."""
