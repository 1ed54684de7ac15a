"""A clustering: clusters ordered by inclusion, and all that can be done with them."""

from collections.abc import Iterable, Iterator, Sequence
from operator import index as as_index
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

import numpy as np

from fcakg.clustering.clusters import Cluster
from fcakg.clustering.scope import Scope
from fcakg.core import bits, files
from fcakg.core.bits import Bits
from fcakg.core.files import FilePath
from fcakg.core.text import counted
from fcakg.drawing.drawable import Drawable, picture_methods
from fcakg.el.queries import Entities, listed_ids
from fcakg.el.tree import Tree
from fcakg.errors import require, whole_number
from fcakg.fca.context import Context
from fcakg.fca.lattice import Lattice
from fcakg.graph.model import Graph, graph_of

if TYPE_CHECKING:
    import pandas

    from fcakg.drawing.diagram import Diagram
    from fcakg.output.owl import Ontology

_CLUSTERS_AT_ONCE = 256


class Clustering(Drawable, Sequence[Cluster]):
    """Clusters, largest first. Members and descriptions are made when they are asked for.

    `tolerance` is 1 for an exact result. A summary keeps the tolerance and `min_size` of the result
    that it sums up, whose length is its `total`.
    """

    def __init__(self, scope: Scope, lattice: Lattice, trees: dict[int, Tree] | None = None):
        self.scope, self.lattice = scope, lattice
        self.tolerance, self.min_size = lattice.tolerance, lattice.min_size
        self.total = len(lattice)
        self.is_summary = False
        self._trees = trees or {}
        self._summaries: dict[int, Clustering] = {}

    @property
    def exact(self) -> bool:
        """Whether the search found every cluster of at least `min_size` members."""
        return self.tolerance == 1

    @property
    def graph(self) -> Graph:
        return graph_of(self.scope.graph)

    @property
    def depth(self) -> int:
        return self.scope.language.depth

    @property
    def objects(self) -> frozenset[str]:
        """The IRIs of the entities that were clustered."""
        return self.scope.graph.iris(self.scope.level.nodes)

    @property
    def context(self) -> Context:
        """The formal context: the objects, and one attribute for each distinct column."""
        return self.lattice.context

    @property
    def status(self) -> str:
        """What this result holds, in words. Every output carries it."""
        language, least = self.scope.language, self.min_size
        extras = {"values": language.values, "inverses": language.inverse}
        used = [name for name, on in (extras | {"ranges": language.thresholds}).items() if on]
        return "".join(
            [
                counted(self.total, "cluster"),
                f" of {counted(self.scope.width, 'entity')}",
                f" at depth {language.depth}",
                f" with {' and '.join(used).replace(' and', ',', len(used) - 2)}" if used else "",
                f", of size {least:,} or more" if least else "",
                ", exact" if self.exact else f", not exact: tolerance {self.tolerance:,}",
                f"; a summary of {len(self):,}" if self.is_summary else "",
            ]
        )

    def __len__(self) -> int:
        return len(self.lattice)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Cluster: ...
    @overload
    def __getitem__(self, index: slice) -> list[Cluster]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Cluster | list[Cluster]:
        if isinstance(index, slice):
            return self._at(range(len(self))[index])
        if not -len(self) <= as_index(index) < len(self):
            raise IndexError(f"no cluster {as_index(index)} among {len(self):,}")
        return self._at([as_index(index) % len(self)])[0]

    def __iter__(self) -> Iterator[Cluster]:
        for first in range(0, len(self), _CLUSTERS_AT_ONCE):
            yield from self[first : first + _CLUSTERS_AT_ONCE]

    def _at(self, indices: Sequence[int]) -> list[Cluster]:
        extents = self.lattice.extents(np.array(indices, np.int64))
        return [Cluster(self, *pair, self.scope) for pair in zip(indices, extents, strict=True)]

    def tree(self, index: int) -> Tree:
        """The tree of one cluster's description."""
        if index not in self._trees:
            self._trees[index] = self.scope.describe(self.lattice.extents([index])[0])
        return self._trees[index]

    def find(self, entities: Entities) -> Cluster:
        """The smallest cluster that holds these entities: exact, even if this result lacks it.

        Entities that are not among the objects join them for this one answer.
        """
        scope, wanted = self.scope, listed_ids(self.scope.graph, entities)
        chosen = scope.evaluator.mask_of(wanted)
        if bits.count(scope.extent(chosen)) < len(wanted):
            scope = scope.widened(wanted)
        scope, extent = scope.closed(scope.extent(chosen))
        index = self.lattice.index(extent) if scope.width == self.scope.width else None
        return Cluster(self, None, extent, scope) if index is None else self[index]

    def summary(self, k: int = 20) -> "Clustering":
        """At most k clusters, the top included, that show the different kinds of objects."""
        from fcakg.clustering.summary import telling_clusters

        k = whole_number("k", k, 1)
        if len(self) <= k and (self.exact or self.is_summary):
            return self
        if k not in self._summaries:
            among = self.lattice.extents() if self.is_summary else None
            chosen = telling_clusters(self.scope, k - 1, self.min_size, among)
            self._summaries[k] = self.selection(chosen)
        return self._summaries[k]

    def selection(self, described: Iterable[tuple[Bits, Tree]]) -> "Clustering":
        """A summary made of the top and these extents, with their descriptions."""
        pairs = list(described)
        extents = np.stack([bits.full(self.scope.width), *(extent for extent, _ in pairs)])
        lattice = Lattice.of_extents(self.context, extents, "summary")
        part = Clustering(self.scope, lattice, {lattice.index(e) or 0: tree for e, tree in pairs})
        part.tolerance, part.min_size = self.tolerance, self.min_size
        part.total, part.is_summary = self.total, True
        return part

    def outline(self, k: int = 20, width: int = 100) -> str:
        """The summary as an indented hierarchy, which is also what `print` shows."""
        from fcakg.clustering.views import outline

        return outline(self.summary(k), width)

    def diagram(self, k: int | None = None) -> "Diagram":
        """The Hasse diagram of at most k clusters: a larger result is drawn as its summary."""
        from fcakg.clustering.views import diagram

        return diagram(self, k)

    to_svg, to_png, to_pdf, to_dot, to_tikz = picture_methods(diagram)

    def ontology(self, members: bool = False, base: str | None = None) -> "Ontology":
        """The OWL ontology behind `to_owl`. Its `profile` says whether it is in OWL 2 EL."""
        from fcakg.clustering.exports import ontology

        return ontology(self, members, base)

    def to_owl(
        self,
        path: FilePath | None = None,
        *,
        members: bool = False,
        format: str | None = None,
        base: str | None = None,
    ) -> str | None:
        """Every cluster as a defined class, in RDF/XML, or in Turtle for `.ttl`."""
        return self.ontology(members, base).deliver(path, format)

    def to_owlready(self, *, members: bool = False, base: str | None = None) -> Any:
        """The same as an owlready2 ontology, in a world of its own."""
        return self.ontology(members, base).to_owlready()

    def to_shacl(self, path: FilePath | None = None, *, base: str | None = None) -> str | None:
        """Every cluster as a SHACL node shape, to which exactly its instances conform."""
        from fcakg.clustering.exports import shapes

        return files.deliver(shapes(self, base), path)

    def to_html(
        self,
        path: FilePath | None = None,
        *,
        k: int = 20,
        max_clusters: int | None = None,
        title: str | None = None,
    ) -> str | None:
        """An offline explorer that opens on `summary(k)`. It holds 5,000 clusters by default."""
        from fcakg.clustering.page import page

        return files.deliver(page(self, k, max_clusters, title).html(), path)

    def to_json(self, path: FilePath | None = None) -> str | None:
        """The result and the part of the graph that it rests on; `load_clustering` reads it."""
        from fcakg.clustering.saved import dumps

        return files.deliver(dumps(self), path)

    def to_csv(self, path: FilePath | None = None) -> str | None:
        """A row for each cluster, safe to open in a spreadsheet."""
        from fcakg.clustering.exports import table

        return files.deliver(table(self), path)

    def to_dataframe(self) -> "pandas.DataFrame":
        """A row for each cluster: size, description, parents and members."""
        from fcakg.clustering.exports import records

        frame: pandas.DataFrame = require("pandas", "pandas").DataFrame(records(self))
        frame.attrs.update(exact=self.exact, tolerance=self.tolerance, status=self.status)
        return frame.set_index("cluster")

    def to_concepts(self) -> Any:
        """A `concepts.Context`, which for an exact result comes with its lattice."""
        return self.lattice.to_concepts()

    def __repr__(self) -> str:
        return f"<Clustering: {self.status}>"

    def __str__(self) -> str:
        return self.outline(len(self) if self.is_summary else 20)
