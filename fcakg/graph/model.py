"""The graph that users hold. It answers by name, and keeps the ids of its index to itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from fcakg.core.files import FilePath
from fcakg.graph import export, loading, store
from fcakg.graph.index import Index
from fcakg.graph.literals import Literal, is_literal
from fcakg.graph.names import Names
from fcakg.graph.options import Options
from fcakg.graph.qualifiers import Qualifiers
from fcakg.graph.terms import Terms

if TYPE_CHECKING:
    import rdflib


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A knowledge graph, as `fcakg.load` returns it."""

    _index: Index

    @staticmethod
    def from_triples(
        triples: Iterable[tuple[str, str, str]],
        *,
        language: str | Iterable[str] | None = None,
        type_predicates: str | Iterable[str] | None = None,
        exclude_roles: str | Iterable[str] | None = None,
        infer: str | None = None,
    ) -> "Graph":
        """A graph from statements in memory.

        Args:
            triples: Rows of subject, predicate and object: IRIs, plain names, `_:` labels,
                literals such as `'"text"@en'`, or rdflib's terms.
            language: As in `load`.
            type_predicates: As in `load`.
            exclude_roles: As in `load`.
            infer: As in `load`.

        Returns:
            The graph.

        >>> Graph.from_triples([("ann", "knows", "bob"), ("ann", "nickname", '"Annie"')])
        <Graph: 2 entities, 2 edges, 2 roles, 0 classes>
        """
        options = Options.of(
            language=language,
            type_predicates=type_predicates,
            exclude_roles=exclude_roles,
            infer=infer,
        )
        return graph_of(loading.from_triples(triples, options))

    @property
    def entities(self) -> Terms:
        """The IRIs of the entities, sorted."""
        return self._index.entities

    @property
    def roles(self) -> Terms:
        """The IRIs of the roles, sorted."""
        return self._index.roles

    @property
    def classes(self) -> Terms:
        """The IRIs of the classes, sorted."""
        return self._index.classes

    @property
    def names(self) -> Names:
        """What things are called: `names.show(iri)` and `names.resolve(name)`."""
        return self._index.names

    @property
    def qualifiers(self) -> Qualifiers:
        """The statements about statements."""
        return self._index.qualifiers

    @property
    def notes(self) -> tuple[str, ...]:
        """How the sources were read, and what was left out."""
        return self._index.notes

    @property
    def stored_notes(self) -> tuple[str, ...]:
        """The notes of the loads that made the stores which this graph comes from."""
        return self._index.stored_notes

    def successors(self, entity: str, role: str, inverse: bool = False) -> list[str | Literal]:
        """Where a role leads from an entity: IRIs, and then literals.

        >>> Graph.from_triples([("ann", "knows", "bob")]).successors("ann", "knows")
        ['bob']
        """
        index, names = self._index, self._index.names
        index.verify()
        nodes = index.successors(names.ids(entity)[0], names.ids(role, "role")[0], inverse)
        terms = map(index.term, nodes.tolist())
        return [Literal.from_term(term) if is_literal(term) else term for term in terms]

    def save(self, path: FilePath) -> None:
        """Write a store, which `load` opens at once."""
        store.save(self._index, path)

    def verify(self) -> None:
        """Read all of a store that was opened unverified; raise `InputError` if it is damaged."""
        self._index.verify()

    def to_rdflib(self) -> "rdflib.Graph":
        """The graph in RDF, with valid IRIs, and types as `rdf:type` too if its source differs."""
        return export.to_rdflib(self._index)

    def __reduce__(self) -> tuple[Any, ...]:
        return graph_of, (self._index,)

    def __repr__(self) -> str:
        return (
            f"<Graph: {len(self.entities):,} entities, {len(self._index.forward.sources):,} edges, "
            f"{len(self.roles):,} roles, {len(self.classes):,} classes>"
        )


# A graph keeps its index alive, so the id in a key is never another's.
_graphs: WeakValueDictionary[int, Graph] = WeakValueDictionary()


def graph_of(index: Index) -> Graph:
    """The one public face of an index, so that `result.graph is graph`."""
    return _graphs.setdefault(id(index), Graph(index))


def unwrapped(source: Any) -> Any:
    """The index of a graph, or of a result's graph. Any other source stays as it is."""
    held = getattr(source, "graph", source)
    if isinstance(held, Graph):
        return held._index
    return held if isinstance(held, Index) else source
