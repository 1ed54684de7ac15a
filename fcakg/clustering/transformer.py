"""Entities as feature vectors, for scikit-learn."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fcakg.clustering.pipeline import cluster
from fcakg.el.evaluation import Evaluator
from fcakg.errors import InputError, whole_number
from fcakg.graph.sources import GraphSource, index_of
from fcakg.learning.estimator import EntityEstimator, TransformerMixin, listed


class ClusterFeatures(TransformerMixin, EntityEstimator):
    """One column of 0 and 1 for each cluster of the entities that it is fitted on.

    Any entity of the graph can be transformed: it gets a 1 for each description that it satisfies.
    Labels are never looked at. It needs the extra `ml`.

    Args:
        graph: A `Graph`, or anything that `load` takes.
        k: How many clusters of the summary to use. With None, all but the top and the empty one.
        depth: As for `cluster`.
        roles: As for `cluster`. Leave out a role that states the labels.
        values: As for `cluster`, but on by default.
        inverse: As for `cluster`.
        ranges: As for `cluster`, but on by default.
        min_size: As for `cluster`.
        max_clusters: As for `cluster`.

    Attributes:
        expressions_: The description of each column.

    >>> features = ClusterFeatures("examples/family/family.ttl", depth=0)
    >>> features.fit_transform(["Alpha1", "Alpha2", "Alpha3", "Alpha6"]).shape
    (4, 2)
    """

    def __init__(
        self,
        graph: GraphSource,
        k: int | None = 50,
        depth: int = 2,
        roles: Iterable[str] | None = None,
        values: bool = True,
        inverse: bool = False,
        ranges: bool | int = True,
        min_size: int = 0,
        max_clusters: int = 2_000,
    ) -> None:
        self.graph, self.k, self.depth, self.roles = graph, k, depth, roles
        self.values, self.inverse, self.ranges = values, inverse, ranges
        self.min_size, self.max_clusters = min_size, max_clusters

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster some entities. It is an error if nothing tells them apart.

        Args:
            X: A list of entities, or a table of one column.
            y: Ignored.

        Returns:
            The transformer.

        >>> features = ClusterFeatures("examples/family/family.ttl", depth=0)
        >>> len(features.fit(["Alpha1", "Alpha2", "Alpha3", "Alpha6"]).expressions_)
        2
        """
        graph, language = index_of(self.graph), (self.roles, self.values, self.inverse, self.ranges)
        found = cluster(graph, self.depth, listed(X), *language, self.min_size, self.max_clusters)
        if self.k is not None:
            found = found.summary(1 + whole_number("k", self.k, 1))
        if not (expressions := [each.description for each in found[1:] if each.size]):
            raise InputError(
                "no cluster sets any of these entities apart, so there would be no columns; "
                "try `inverse=True`, a greater `depth` or a lower `min_size`"
            )
        self._graph, self.expressions_ = graph, expressions
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """The descriptions that entities satisfy.

        Args:
            X: A list of entities, or a table of one column.

        Returns:
            A row for each entity, in order.

        >>> features = ClusterFeatures("examples/family/family.ttl", depth=0)
        >>> features.fit(["Alpha1", "Alpha2", "Alpha3", "Alpha6"]).transform(["Beta1"]).shape
        (1, 2)
        """
        self._check_fitted()
        evaluator, ids = Evaluator(self._graph), self._graph.names.ids(listed(X))
        columns = [evaluator.mask(expression.tree)[ids] for expression in self.expressions_]
        return np.stack(columns, axis=1, dtype=np.float64)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the columns.

        Args:
            input_features: Ignored.

        Returns:
            The description of each column, as text.

        >>> features = ClusterFeatures("examples/family/family.ttl", depth=0)
        >>> sorted(features.fit(["Alpha1", "Alpha2", "Alpha3", "Alpha6"]).get_feature_names_out())
        ['Female', 'Male']
        """
        self._check_fitted()
        return np.array([str(expression) for expression in self.expressions_], object)
