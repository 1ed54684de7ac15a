"""Entities as feature vectors, for scikit-learn."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from fcakg.clustering.pipeline import cluster
from fcakg.el.evaluation import Evaluator
from fcakg.errors import InputError, require, whole_number
from fcakg.graph.sources import GraphSource, index_of

if TYPE_CHECKING:

    class _Transformer: ...

else:
    _base = require("sklearn.base", "ml")

    class _Transformer(_base.TransformerMixin, _base.BaseEstimator): ...


class ClusterFeatures(_Transformer):
    """One column of 0 and 1 for each cluster of the entities that it is fitted on.

    The columns are the `k` clusters of the summary, or with `k=None` all clusters but the top and
    the empty one. Other options are `cluster`'s. Any entity of the graph can be transformed: it
    gets a 1 for each description that it satisfies. Labels are never looked at.

    >>> from fcakg import Graph
    >>> graph = Graph.from_triples([("ann", "child", "bob"), ("bob", "child", "cy")])
    >>> features = ClusterFeatures(graph).fit(["ann", "bob", "cy"])
    >>> features.get_feature_names_out().tolist(), features.transform(["bob"]).tolist()
    (['∃child.⊤', '∃child.∃child.⊤'], [[1.0, 0.0]])
    """

    def __init__(
        self,
        graph: GraphSource,
        k: int | None = 50,
        depth: int = 2,
        roles: Iterable[str] | None = None,
        values: bool = False,
        inverse: bool = False,
        ranges: int = 0,
        min_size: int = 0,
        max_clusters: int = 2_000,
    ) -> None:
        self.graph, self.k, self.depth, self.roles = graph, k, depth, roles
        self.values, self.inverse, self.ranges = values, inverse, ranges
        self.min_size, self.max_clusters = min_size, max_clusters

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster these entities: a list of names, or a table of one column."""
        self.graph_ = index_of(self.graph)
        language = self.roles, self.values, self.inverse, self.ranges
        found = cluster(
            self.graph_, self.depth, _names(X), *language, self.min_size, self.max_clusters
        )
        if self.k is not None:
            found = found.summary(1 + whole_number("k", self.k, 1))
        self.expressions_ = [each.description for each in found[1:] if each.size]
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """A row for each entity, in order."""
        require("sklearn.utils.validation", "ml").check_is_fitted(self)
        evaluator, ids = Evaluator(self.graph_), self.graph_.names.ids(_names(X))
        cells = np.zeros((len(ids), len(self.expressions_)))
        for column, expression in enumerate(self.expressions_):
            cells[:, column] = evaluator.mask(expression.tree)[ids]
        return cells

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The description of each column."""
        require("sklearn.utils.validation", "ml").check_is_fitted(self)
        return np.array([str(expression) for expression in self.expressions_], object)


def _names(entities: Any) -> list[object]:
    # `fit_transform` reads X twice, and would find an iterator empty.
    table = np.asarray(entities if hasattr(entities, "shape") else list(entities), object)
    if isinstance(entities, str | Iterator) or table.size != len(table):
        raise InputError("X must be a list of entities, or a table with one column of them")
    return list(table.ravel())
