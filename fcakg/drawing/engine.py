"""The Graphviz that comes with pygraphviz, which lays pictures out and paints them."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

#: Graphviz keeps global state, and so does `_quiet`.
_lock = threading.Lock()


def run_graphviz(source: str, program: str, output: str, **attributes: str) -> bytes:
    """A graph, laid out by a program and written in a format.

    The graph's `attributes` bypass the parser, which takes quadratic time over long strings.
    """
    from pygraphviz import AGraph

    with _lock, _quiet():
        graph = AGraph(string=source)
        graph.graph_attr.update(attributes)
        return bytes(graph.draw(format=output, prog=program))


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the bundled Fontconfig's complaints about the newer settings of the system's own."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
