"""The way in: files, stores, endpoints and other libraries' graphs."""

from collections.abc import Iterable, Iterator, Set
from io import IOBase
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, Union

from fcakg.core.files import FilePath
from fcakg.errors import InputError
from fcakg.graph.index import Index
from fcakg.graph.loading import read_index
from fcakg.graph.model import Graph, graph_of, unwrapped
from fcakg.graph.options import Options

if TYPE_CHECKING:
    import networkx
    import pandas
    import rdflib

    from fcakg.graph.readers.endpoint import Endpoint


class HasGraph(Protocol):
    """A result that was computed from a graph."""

    @property
    def graph(self) -> Graph: ...


#: What every `graph` argument takes: a graph, a result that has one, or whatever `load` takes.
GraphSource: TypeAlias = Union[
    Graph,
    Index,
    HasGraph,
    FilePath,
    "Endpoint",
    "rdflib.Graph",
    "pandas.DataFrame",
    "networkx.Graph",
    Iterable["GraphSource"],
]


def load(*sources: GraphSource, **options: Any) -> Graph:
    """Read one graph from all the sources.

    A source is a path (`-` for standard input), a list of sources, an `Endpoint`, an rdflib graph,
    a DataFrame, a NetworkX graph or a `Graph`. docs/inputs.md has the formats and their meaning.

    format: the files' format, where their content and suffix do not tell.
    language: the language of labels and descriptions, or several in order of preference.
    type_predicates: the predicates that state types, in place of `rdf:type` and `wdt:P31`.
    exclude_roles: predicates whose statements are left out.
    columns: the source, role and target columns of an edge list, or its source and target.
    skip_errors: skip broken lines, and count them in `graph.notes`.
    infer: "owl" applies an ontology's axioms, beyond its hierarchies.
    verify: False opens a store without reading it, and leaves the checks to `graph.verify()`.
    """
    chosen = Options.of(**options)
    parts = [part for source in sources for part in _parts(source)]
    if not parts:
        raise InputError("nothing to load; give at least one file")
    return graph_of(read_index(parts, chosen))


def index_of(source: GraphSource) -> Index:
    """The index behind a `graph` argument, which is loaded if it is not a graph yet."""
    held = unwrapped(source)
    found: Index = held if isinstance(held, Index) else unwrapped(load(source))
    return found


def _parts(source: Any) -> list[Any]:
    if isinstance(source, Set):
        source = sorted(source, key=str)
    if isinstance(source, list | tuple | Iterator) and not isinstance(source, IOBase):
        return [part for inner in source for part in _parts(inner)]
    if isinstance(source, str) and "\n" in source:
        raise InputError("expected a path, not a file's content; write that to a file first")
    if isinstance(source, str) and source.startswith(("http://", "https://")):
        raise InputError(
            "files are not downloaded; save it first, or for a SPARQL endpoint use "
            "--endpoint (fcakg.Endpoint)",
            file=source,
        )
    return [unwrapped(source)]
