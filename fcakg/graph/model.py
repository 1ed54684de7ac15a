"""The graph that users hold. It answers by name, and keeps the ids of its index to itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from fcakg.core.files import FilePath
from fcakg.graph import export, loading, store
from fcakg.graph.adjacency import Adjacency
from fcakg.graph.index import Index
from fcakg.graph.literals import Literal, is_literal
from fcakg.graph.names import Kind
from fcakg.graph.options import Options
from fcakg.graph.qualifiers import Qualifiers
from fcakg.graph.views import GraphNames, Iris

if TYPE_CHECKING:
    import rdflib


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A knowledge graph, as `fcakg.load` returns it.

    Its methods take any name of a thing: a label, a local name, a prefixed name or an IRI. They
    give IRIs, which `graph.names.show` turns into names.
    """

    _index: Index

    @staticmethod
    def from_triples(
        triples: Iterable[tuple[str, str, str]],
        *,
        language: str | Iterable[str] | None = None,
        type_predicates: str | Iterable[str] | None = None,
        exclude_roles: str | Iterable[str] | None = None,
        infer: str | None = None,
        classes: bool = False,
    ) -> "Graph":
        """A graph from statements in memory.

        Args:
            triples: Rows of subject, predicate and object: IRIs, plain names, `_:` labels,
                literals such as `'"text"@en'`, or rdflib's terms.
            language: As in `load`.
            type_predicates: As in `load`.
            exclude_roles: As in `load`.
            infer: As in `load`.
            classes: As in `load`.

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
            classes=classes,
        )
        return graph_of(loading.from_triples(triples, options))

    @property
    def entities(self) -> Iris:
        """The IRIs of the entities, sorted."""
        return Iris(self._index.entities)

    @property
    def roles(self) -> Iris:
        """The IRIs of the roles, sorted."""
        return Iris(self._index.roles)

    @property
    def classes(self) -> Iris:
        """The IRIs of the classes, sorted."""
        return Iris(self._index.classes)

    @property
    def names(self) -> GraphNames:
        """What things are called: `names.show(iri)` and `names.resolve(name)`."""
        return GraphNames(self._index.names)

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
        """Where a role leads from an entity.

        Args:
            entity: The entity.
            role: The role. The roles below it count too.
            inverse: Follow the role backwards.

        Returns:
            IRIs, sorted, and then literals.

        >>> Graph.from_triples([("ann", "knows", "bob")]).successors("ann", "knows")
        ['bob']
        """
        nodes = self._index.successors(self._id(entity), self._id(role, "role"), inverse)
        return list(map(self._value, nodes.tolist()))

    def statements(self, entity: str, inverse: bool = False) -> list[tuple[str, str | Literal]]:
        """All the edges of an entity.

        Args:
            entity: The entity.
            inverse: Give the edges that lead to it.

        Returns:
            The role and the other end of each edge, sorted by role.

        >>> Graph.from_triples([("ann", "knows", "bob")]).statements("bob", inverse=True)
        [('knows', 'ann')]
        """
        roles, nodes = self._index.statements(self._id(entity), inverse)
        return list(
            zip(self._index.roles.take(roles), map(self._value, nodes.tolist()), strict=True)
        )

    def types(self, entity: str, direct: bool = False) -> list[str]:
        """The classes of an entity.

        Args:
            entity: The entity.
            direct: Leave out those that only the class hierarchy gives.

        Returns:
            IRIs, sorted.

        >>> import fcakg
        >>> graph = fcakg.load("examples/wikidata_eu/eu.ttl")
        >>> "sovereign state" in map(graph.names.show, graph.types("Austria"))
        True
        """
        index = self._index
        stated = index.types[self._id(entity)]
        return index.classes.take(stated if direct else index.superclasses.reach(stated))

    def instances(self, class_name: str, direct: bool = False) -> list[str]:
        """The entities of a class. `fcakg.instances` takes any expression.

        Args:
            class_name: The class.
            direct: Leave out those that only the class hierarchy gives.

        Returns:
            IRIs, sorted.

        >>> import fcakg
        >>> graph = fcakg.load("examples/wikidata_eu/eu.ttl")
        >>> "Austria" in map(graph.names.show, graph.instances("sovereign state"))
        True
        """
        index, at = self._index, self._id(class_name, "class")
        found = index.stated_instances[at] if direct else index.extent(at)
        return index.entities.take(index.without_witnesses(found))

    def superclasses(self, class_name: str, direct: bool = False) -> list[str]:
        """The other classes above a class.

        Args:
            class_name: The class.
            direct: Give only those one step above it.

        Returns:
            IRIs, sorted.

        >>> from rdflib import RDFS
        >>> Graph.from_triples([("Cat", RDFS.subClassOf, "Animal")]).superclasses("Cat")
        ['Animal']
        """
        return self._relatives(self._index.superclasses, class_name, direct)

    def subclasses(self, class_name: str, direct: bool = False) -> list[str]:
        """The other classes below a class.

        Args:
            class_name: The class.
            direct: Give only those one step below it.

        Returns:
            IRIs, sorted.

        >>> from rdflib import RDFS
        >>> Graph.from_triples([("Cat", RDFS.subClassOf, "Animal")]).subclasses("Animal")
        ['Cat']
        """
        return self._relatives(self._index.subclasses, class_name, direct)

    def save(self, path: FilePath) -> None:
        """Write a store, which `load` opens at once.

        Args:
            path: The file, by convention `NAME.fcakg`. It may replace another store.

        >>> Graph.from_triples([("ann", "knows", "bob")]).save("friends.fcakg")
        """
        store.save(self._index, path)

    def verify(self) -> None:
        """Read all of a store that was opened unverified; raise `InputError` if it is damaged.

        >>> Graph.from_triples([("ann", "knows", "bob")]).verify()
        """
        self._index.verify()

    def to_rdflib(self) -> "rdflib.Graph":
        """The graph in RDF, with valid IRIs, and types as `rdf:type` too if its source differs.

        Returns:
            A new graph of rdflib.

        >>> len(Graph.from_triples([("ann", "knows", "bob")]).to_rdflib())
        1
        """
        return export.to_rdflib(self._index)

    def _id(self, name: str, kind: Kind = "entity") -> int:
        self._index.verify()
        return int(self._index.names.ids([name], kind)[0])

    def _value(self, node: int) -> str | Literal:
        term = self._index.term(node)
        return Literal.from_term(term) if is_literal(term) else term

    def _relatives(self, hierarchy: Adjacency, class_name: str, direct: bool) -> list[str]:
        own = self._id(class_name, "class")
        found = hierarchy[own] if direct else hierarchy.reach(hierarchy[own])
        return self._index.classes.take(found[found != own])

    def __deepcopy__(self, _memo: object) -> "Graph":
        return self  # It never changes, and scikit-learn copies it for each fold.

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
