"""The way in: files, stores, endpoints and other libraries' graphs."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from io import IOBase
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, Union
from urllib.parse import urlsplit

from fcakg.core import spill
from fcakg.core.files import FilePath
from fcakg.core.text import abridged
from fcakg.errors import InputError, whole_number
from fcakg.graph.index import Index
from fcakg.graph.loading import read_index
from fcakg.graph.model import Graph, graph_of, unwrapped
from fcakg.graph.options import Options
from fcakg.graph.readers.endpoint import Endpoint
from fcakg.tables.schema import Columns

if TYPE_CHECKING:
    import networkx
    import pandas
    import rdflib

_NAMED_SOURCES = 3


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
    Endpoint,
    "rdflib.Graph",
    "pandas.DataFrame",
    "networkx.Graph",
    Iterable["GraphSource"],
]


def load(
    *sources: GraphSource,
    format: str | None = None,
    language: str | Iterable[str] | None = None,
    type_predicates: str | Iterable[str] | None = None,
    exclude_roles: str | Iterable[str] | None = None,
    columns: Columns | None = None,
    skip_errors: bool = False,
    infer: str | None = None,
    classes: bool = False,
    verify: bool = True,
    memory: str | None = None,
) -> Graph:
    """Read one graph from all the sources.

    Args:
        sources: Files, folders of tables, `-` for standard input, lists of sources, `Endpoint`s,
            rdflib graphs, DataFrames, NetworkX graphs or `Graph`s.
        format: The files' format, where their content and suffix do not tell.
        language: The language of labels and descriptions, or several in order of preference.
        type_predicates: The predicates that state types, in place of `rdf:type` and `wdt:P31`.
        exclude_roles: Predicates whose statements are left out.
        columns: What columns of tables mean, as in `"age=number,orders.buyer=link:people"`; or
            the source, role and target columns of an edge list. See docs/tables.md.
        skip_errors: Skip broken lines, and count them in `graph.notes`.
        infer: "owl" applies an ontology's axioms, beyond its hierarchies.
        classes: Make each class of an ontology an entity, of which an expression holds exactly
            if it subsumes the class.
        verify: False opens a large store without reading it, and leaves that to `graph.verify()`.
        memory: A size such as "4GB". Large arrays then lie in scratch files, to stay within it.

    Returns:
        The graph. Its `notes` say how tables were read, and what was left out.

    >>> load("examples/family/family.ttl")
    <Graph: ... entities, ... edges, ... roles, ... classes>
    """
    chosen = Options.of(
        format=format,
        language=language,
        type_predicates=type_predicates,
        exclude_roles=exclude_roles,
        columns=columns,
        skip_errors=skip_errors,
        infer=infer,
        classes=classes,
        verify=verify,
    )
    parts = _all_parts(*sources)
    with spill.limited(memory):
        return _named(read_index(parts, chosen), parts)


def extract(
    *sources: FilePath | Iterable[FilePath],
    around: str | Iterable[str],
    hops: int = 1,
    inverse: bool = False,
    format: str | None = None,
    language: str | Iterable[str] | None = None,
    type_predicates: str | Iterable[str] | None = None,
    exclude_roles: str | Iterable[str] | None = None,
    skip_errors: bool = False,
    client: Any = None,
) -> Graph:
    """The surroundings of some entities, from a dump that is too large to load.

    Up to depth `hops`, these entities have the clusters that they have in the whole dump.

    Args:
        sources: Files of N-Triples, N-Quads or Wikidata's JSON lines, or folders of them.
        around: A class, for its instances and those of its subclasses; or a list of entities.
        hops: How many edges to follow from them.
        inverse: Follow edges backwards as well.
        format: As for `load`.
        language: As for `load`.
        type_predicates: As for `load`, but by IRI, prefixed name or Wikidata's identifier.
        exclude_roles: The same. These are not followed.
        skip_errors: As for `load`.
        client: A Dask client, whose workers see the files under the same paths.

    Returns:
        The edges on those paths, with the types, hierarchies and labels of all that they reach.

    >>> from pathlib import Path
    >>> _ = Path("dump.nt").write_text("<a:ann> <a:knows> <a:bob> .\\n<a:bob> <a:owns> <a:rex> .")
    >>> sorted(extract("dump.nt", around=["a:ann"], hops=1).entities)
    ['a:ann', 'a:bob']
    """
    from fcakg.graph.extraction.surroundings import extracted

    chosen = Options.of(
        format=format,
        language=language,
        type_predicates=type_predicates,
        exclude_roles=exclude_roles,
        skip_errors=skip_errors,
    )
    parts, hops = _all_parts(*sources), whole_number("hops", hops)
    return _named(extracted(parts, chosen, around, hops, inverse, client), parts)


def _named(index: Index, parts: list[Any]) -> Graph:
    source = abridged(list(dict.fromkeys(filter(None, map(_source_name, parts)))), _NAMED_SOURCES)
    return graph_of(index if index.source == source else replace(index, source=source))


def index_of(source: GraphSource) -> Index:
    """The index behind a `graph` argument, which is loaded if it is not a graph yet."""
    held = unwrapped(source)
    found: Index = held if isinstance(held, Index) else unwrapped(load(source))
    return found


def stated_index(source: GraphSource) -> Index:
    """As `index_of`, but what is yet to be loaded keeps its triples as they are."""
    held = unwrapped(source)
    return held if isinstance(held, Index) else read_index(_all_parts(source), Options(), True)


def _source_name(part: Any) -> str:
    """A file's name without its folder, or an endpoint's host: a page with it may be passed on."""
    if isinstance(part, str | PathLike):
        return "" if part == "-" else Path(part).name
    if isinstance(part, Endpoint):
        return urlsplit(part.url).hostname or ""
    return part.source if isinstance(part, Index) else ""


def _all_parts(*sources: Any) -> list[Any]:
    parts = [part for source in sources for part in _parts(source)]
    if not parts:
        raise InputError("nothing to load; give at least one file")
    return parts


def _parts(source: Any) -> list[Any]:
    if isinstance(source, Set):
        source = sorted(source, key=str)
    if isinstance(source, list | tuple | Iterator) and not isinstance(source, IOBase):
        return [part for inner in source for part in _parts(inner)]
    if isinstance(source, str) and "\n" in source:
        raise InputError("expected a path, not a file's content; write that to a file first")
    if isinstance(source, str) and source.startswith(("http://", "https://")):
        raise InputError(
            "a web address is not downloaded; save the file first, or for a SPARQL endpoint "
            "give an `endpoint` (fcakg.Endpoint)"
        )
    return [unwrapped(source)]
