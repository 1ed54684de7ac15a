"""Is-a graphs: build one from counted pairs, query it, and find the senses of its terms."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fcakg.core.files import FilePath
from fcakg.errors import InputError, OutputError, optional_number
from fcakg.graph.model import Graph
from fcakg.graph.sources import index_of
from fcakg.graph.sources import load as load_graph
from fcakg.hypernymy.isa import IsAGraph
from fcakg.hypernymy.patterns import chosen, top_patterns

if TYPE_CHECKING:
    from fcakg.hypernymy import polysemy

__all__ = ["IsAGraph", "build", "load", "polysemy", "top_patterns"]

DEFAULT_MEMORY = "4GB"
#: A larger store is verified when a job first needs all of it, so that it opens at once.
_VERIFIED_BYTES = 1 << 28


def build(
    *sources: FilePath | Iterable[FilePath] | Iterable[Sequence[Any]],
    min_frequency: int | None = None,
    patterns: Iterable[str] | FilePath | None = None,
    top_patterns: int | None = None,
    columns: Sequence[str] | str | None = None,
    header: bool | None = None,
    store: FilePath | None = None,
    memory: str = DEFAULT_MEMORY,
) -> IsAGraph:
    """The graph of the pairs in files, folders, or rows of (hyponym, hypernym[, count[, pattern]]).

    min_frequency: the least total of a pair that stays; 3 if there are counts, else 1.
    patterns: keep only the rows that have one of these: a list, or a file.
    top_patterns: keep this many of the most precise; `patterns` is then a table of precisions.
    columns: what each column holds, where neither a header nor the content tells.
    header: whether the first row is one, where that is not plain.
    store: where to save the graph. A store that is there stays whole until the new one is.
    memory: how much DuckDB may use before it spills to disk.
    """
    from fcakg.hypernymy.ingestion import Options, ingest

    options = Options(
        optional_number("min_frequency", min_frequency),
        chosen(patterns, top_patterns),
        columns.split(",") if isinstance(columns, str) else columns,
        header,
        memory,
    )
    if store is not None and not Path(store).absolute().parent.is_dir():
        raise OutputError(f"{store}: cannot be written: there is no such folder")
    isa = IsAGraph(ingest(sources, options))
    if store is not None:
        isa.save(store)
    return isa


def load(source: FilePath | Graph | IsAGraph) -> IsAGraph:
    """Open a store. A file of pairs is built, with the defaults."""
    from fcakg.graph.options import Options
    from fcakg.graph.readers.source import Source
    from fcakg.graph.store import is_store

    if isinstance(source, IsAGraph):
        return source
    if isinstance(source, Graph):
        return IsAGraph(index_of(source))
    if not (Path(source).is_file() and is_store(Source(source, str(source), Options()))):
        return build(source)
    graph = index_of(load_graph(source, verify=Path(source).stat().st_size <= _VERIFIED_BYTES))
    try:
        return IsAGraph(graph)
    except InputError as error:
        raise InputError(error.cause, file=source) from None


def __getattr__(name: str) -> Any:
    if name == "polysemy":
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
