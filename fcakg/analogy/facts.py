"""A graph's statements, and how much each one tells about its subject."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids, Mask
from fcakg.graph.adjacency import Adjacency, paired, sorted_set, within
from fcakg.graph.assembly import NO_IDS
from fcakg.graph.index import Index
from fcakg.graph.iris import BLANK, WDT, WITNESS
from fcakg.graph.literals import Literal, is_literal
from fcakg.graph.names import Names, local_name
from fcakg.graph.sources import index_of

#: Wikidata's properties about its own pages and about names: different from, said to be the same
#: as, on focus list, described by source, main category and template, given and family name.
HOUSEKEEPING = frozenset(
    WDT + name for name in ["P1889", "P460", "P5008", "P1343", "P910", "P1424", "P735", "P734"]
)
_CODE = re.compile(r"[A-Z]\d+|[A-Za-z]*[_:]?\d{5,}")


class Statement(NamedTuple):
    """A property and its value, as terms."""

    predicate: str
    value: str


class FactTable:
    """The statements that may explain an analogy, as columns sorted by role and subject."""

    def __init__(self, graph: Index, roles: Iterable[str] | str | None = None) -> None:
        self.graph, self.is_a = graph, is_a(graph)
        if roles is None:
            usable = np.array([iri not in HOUSEKEEPING for iri in graph.roles], bool)
        else:
            usable = np.isin(np.arange(len(graph.roles)), graph.names.ids(roles, "role"))
        self.usable_roles = usable
        edges = graph.forward
        role = np.repeat(np.arange(len(graph.roles)), np.diff(edges.offsets))
        blank = graph.entities.starting_with(BLANK)
        kept = usable[role] & (edges.sources != edges.targets)
        for end in (edges.sources, edges.targets):
            kept &= (end < blank.start) | (end >= blank.stop)
        self.role, self.subject, self.value = role[kept], edges.sources[kept], edges.targets[kept]
        self._weights = edges.weights[kept] if len(edges.weights) else None
        self._mentions = np.bincount(self.value, minlength=graph.node_count)
        self._uses = np.diff(edges.offsets)
        self.specificity = cache(self._specificity)

    @cached_property
    def bits(self) -> NDArray[np.float64]:
        """How much each statement tells.

        A value counts for less among many: two films with long casts will share an actor.
        """
        holders = _repeats(paired(self.role, self.value))
        fellows = _repeats(paired(self.role, self.subject))
        bits = self._rarity(self.role, self.value, holders) / (1 + np.log2(fellows) / 4)
        if self._weights is not None:
            # Where the source counts its edges, those seen seldom are often wrong.
            bits *= np.log1p(self._weights) / np.log1p(self._weights.max(initial=1))
        return np.asarray(bits)

    def holders(self, statement: Statement) -> Ids:
        """The entities of which a statement holds."""
        node, role = self._ids(statement)
        return NO_IDS if node is None or role is None else self.graph.successors(node, role, True)

    def _specificity(self, statement: Statement) -> float:
        """The rarity of a statement, as a share of that of the rarest one possible."""
        node, role = self._ids(statement)
        if node is None or role is None:
            return 1
        rarity = self._rarity(role, node, len(self.holders(statement)))
        return float(rarity / np.log2(1 + len(self.graph.entities) / 2))

    def _ids(self, statement: Statement) -> tuple[int | None, int | None]:
        return self.graph.node(statement.value), self.graph.roles.find(statement.predicate)

    def _rarity(self, role: Ids | int, value: Ids | int, holders: Ids | int) -> Any:
        """The mean surprise, in bits, of the value in the whole graph and among the role's."""
        in_graph = len(self.graph.entities) / np.maximum(2, self._mentions[value])
        in_role = self._uses[role] / np.maximum(2, holders)
        return (np.log2(1 + in_graph) + np.log2(1 + in_role)) / 2

    @cached_property
    def types(self) -> Adjacency:
        """Each entity's stated classes; in an is-a graph, only its most frequent hypernym."""
        types, edges = self.graph.types, self.graph.forward
        if not self.is_a:
            return types
        order = np.lexsort((-edges.weights, edges.sources))
        best = order[np.diff(edges.sources, prepend=-1) != 0]
        return Adjacency.of(edges.sources[best], types.targets[best], len(types))

    @cached_property
    def fame(self) -> NDArray[np.float64]:
        """From 0 to 1 for each node, by how much is said of it.

        It falls again for hubs such as countries, which have something in common with anything.
        """
        leaving = np.bincount(self.subject, minlength=self.graph.node_count)
        said = np.log1p(leaving) + np.log1p(self._mentions)
        usual = np.quantile(said[said > 0], 0.95) if said.any() else 1
        return np.asarray(np.minimum(said / usual, (usual / np.maximum(said, usual)) ** 2))

    @cached_property
    def mutual(self) -> Mask:
        """The roles that mostly hold both ways, as between twin towns."""
        returned = np.zeros(len(self.graph.roles), bool)
        for role in np.flatnonzero(self.usable_roles).tolist():
            there, back = (paired(*self.graph.edges(role, way)) for way in (False, True))
            returned[role] = within(back, there).sum() > 0.4 * len(there)
        return returned

    @cached_property
    def spread(self) -> NDArray[np.float64]:
        """For each role, its distinct values for each use: low for colours, high for authors."""
        distinct = sorted_set(paired(self.role, self.value)) >> 32
        return np.bincount(distinct, minlength=len(self._uses)) / np.maximum(1, self._uses)

    @cached_property
    def _labels(self) -> dict[str, str]:
        return dict(self.graph.labels.items())

    def label(self, term: str) -> str:
        """The label or else the local name, for very many terms; the text of a literal."""
        if is_literal(term):
            return Literal.from_term(term).text
        return self._labels.get(term) or local_name(term)

    def is_readable(self, term: str) -> bool:
        """Whether a term has more of a name than a code such as Q42."""
        if term in self._labels:
            return True
        return not (term.startswith(BLANK) or _CODE.fullmatch(local_name(term)))


_untyped: WeakKeyDictionary[Index, Index] = WeakKeyDictionary()


def opened(source: Any) -> Index:
    """A graph in which what inference added only fills roles, and is no instance of any class."""
    graph = index_of(source)
    added, types = graph.entities.starting_with(WITNESS), graph.types
    if types.offsets[added.start] == types.offsets[added.stop]:
        return graph
    if graph not in _untyped:
        kept = np.isin(types.sources, added, invert=True)
        stated = Adjacency.of(types.sources[kept], types.targets[kept], len(types))
        _untyped[graph] = replace(graph, types=stated)
    return _untyped[graph]


def shown(term: str, names: Names) -> str:
    """The name of a term, or the text of a literal."""
    return Literal.from_term(term).text if is_literal(term) else names.plain(term)


def is_a(graph: Index) -> bool:
    """Whether the edges are counted is-a pairs: the types again, and noisy ones."""
    edges = graph.forward
    return len(edges.weights) > 0 and np.array_equal(graph.types.sources, edges.sources)


def _repeats(keys: Ids) -> Ids:
    """How often each key occurs."""
    _, position, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[position]
