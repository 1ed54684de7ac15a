"""Is-a graphs: build one from counted pairs, query it, and find the senses of its terms."""

import pathlib
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from fcakg.core.files import FilePath
from fcakg.errors import InputError, OutputError, optional_number
from fcakg.graph.model import Graph
from fcakg.graph.options import Options as ReadingOptions
from fcakg.graph.readers.source import Source
from fcakg.graph.sources import index_of
from fcakg.graph.sources import load as load_graph
from fcakg.graph.store import is_store
from fcakg.hypernymy.answers import Ancestor, Path, Related, Sibling, Stats
from fcakg.hypernymy.isa import IsAGraph, Taxonomy
from fcakg.hypernymy.layout import choices_of
from fcakg.hypernymy.neighbourhood import Neighbourhood
from fcakg.hypernymy.patterns import chosen, top_patterns
from fcakg.hypernymy.senses import Sense, Senses
from fcakg.hypernymy.textual import Textual
from fcakg.tables.schema import Columns

if TYPE_CHECKING:
    from fcakg.hypernymy import polysemy

__all__ = [
    "Ancestor",
    "IsAGraph",
    "Neighbourhood",
    "Path",
    "Related",
    "Sense",
    "Senses",
    "Sibling",
    "Stats",
    "Taxonomy",
    "Textual",
    "build",
    "load",
    "polysemy",
    "top_patterns",
]

DEFAULT_MEMORY = "4GB"
#: A larger store is verified when a job first needs all of it, so that it opens at once.
_VERIFIED_BYTES = 1 << 28


def build(
    *sources: FilePath | Iterable[FilePath] | Iterable[Sequence[Any]],
    min_frequency: int | None = None,
    patterns: Iterable[str] | FilePath | None = None,
    top_patterns: int | None = None,
    columns: Columns | None = None,
    header: bool | None = None,
    store: FilePath | None = None,
    memory: str = DEFAULT_MEMORY,
) -> IsAGraph:
    """Add up is-a pairs into a graph.

    Args:
        *sources: Files, folders, DataFrames, or rows of (hyponym, hypernym[, count[, pattern]]).
        min_frequency: The least total of a pair that stays: 3 if there are counts, else 1.
        patterns: Keep only the rows that have one of these: a list, or a file.
        top_patterns: Keep this many of the most precise; `patterns` is then a table of precisions.
        columns: What columns hold, in order or as in `"kind=hypernym"`. See docs/tables.md.
        header: Whether the first row is one, where that is not plain.
        store: Where to save the graph. A store that is there stays whole until the new one is.
        memory: How much DuckDB may use before it spills to disk.

    Returns:
        The graph, whose `notes` say how columns were read, and what was dropped.

    >>> build([("cat", "pet", 9), ("cat", "mammal", 4), ("pet", "animal", 5)])
    <IsAGraph: 4 terms, 3 pairs>
    """
    from fcakg.hypernymy.ingestion import Ingestion, ingest

    options = Ingestion(
        optional_number("min_frequency", min_frequency),
        chosen(patterns, top_patterns),
        choices_of(columns, header),
        memory,
    )
    if store is not None and not pathlib.Path(store).absolute().parent.is_dir():
        raise OutputError(f"{store}: cannot be written: there is no such folder")
    isa = IsAGraph(ingest(sources, options))
    if store is not None:
        isa.save(store)
    return isa


def load(source: FilePath | Graph | IsAGraph) -> IsAGraph:
    """Open an is-a graph.

    Args:
        source: A store, a graph, or a file of pairs, which is built with the defaults.

    Returns:
        The graph.

    >>> load("examples/hypernymy/pairs.tsv")
    <IsAGraph: 110 terms, 223 pairs>
    """
    if isinstance(source, IsAGraph):
        return source
    if isinstance(source, Graph):
        return IsAGraph(index_of(source))
    if not (
        pathlib.Path(source).is_file() and is_store(Source(source, str(source), ReadingOptions()))
    ):
        return build(source)
    small = pathlib.Path(source).stat().st_size <= _VERIFIED_BYTES
    graph = index_of(load_graph(source, verify=small))
    try:
        return IsAGraph(graph)
    except InputError as error:
        raise InputError(error.cause, file=source) from None


def __getattr__(name: str) -> Any:
    if name == "polysemy":
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
