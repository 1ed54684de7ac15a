"""Where a text would belong in a class hierarchy, judged by the classes that read most like it.

Two texts that share no word, such as those of a pen and of a keyboard, may still lead to classes
with a near common ancestor.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from fcakg.analogy.classification.quadruples import Item
from fcakg.analogy.hierarchy.metrics import NO_HIERARCHY, instance_counts, metrics, steps_up
from fcakg.embeddings import Embedder, Vectors, units
from fcakg.errors import InputError
from fcakg.graph.index import Index

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_CLASSES = 50_000
_NEIGHBOURS = 50
#: How steeply a neighbour's weight grows with its cosine, and falls with each step above it.
_SHARPNESS, _DECAY = 25, 0.7
_STEPS = 4
_TEXTS_AT_ONCE = 512


class Placement:
    """Embeds the classes of a graph, or the largest of them, once."""

    def __init__(self, graph: Index, model: Embedder) -> None:
        from scipy.sparse import csr_array

        if not len(metrics(graph)):
            raise InputError(NO_HIERARCHY)
        largest = np.argsort(-instance_counts(graph), kind="stable")[:_MOST_CLASSES]
        labels, descriptions = dict(graph.labels.items()), dict(graph.descriptions.items())
        found = model.embed(
            Item(labels.get(term) or graph.names.plain(term), descriptions.get(term, "")).sentence
            for term in graph.classes.take(largest)
        )
        if not found.known.any():
            raise InputError(f"{model.name} knows no word of the graph's classes")
        self._vectors = units(found.vectors[found.known])
        cells = [
            (row, upper, steps)
            for row, lower in enumerate(largest[found.known].tolist())
            for upper, steps in steps_up(graph, (lower,), _STEPS).items()
        ]
        rows, uppers, steps = np.array(cells).T
        weights = _DECAY**steps * np.log(1 + len(self._vectors) / np.bincount(uppers)[uppers])
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        self._ancestors = csr_array((weights, (rows, uppers)))

    def of(self, vectors: Vectors) -> "csr_array[Any]":
        """For each text, a weight for each class; all 0 if the text has no vector."""
        from scipy.sparse import csr_array, vstack

        count = min(_NEIGHBOURS, len(self._vectors))
        parts = []
        for start in range(0, len(vectors), _TEXTS_AT_ONCE):
            cosines = units(vectors[start : start + _TEXTS_AT_ONCE]) @ self._vectors.T
            nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
            weights = np.exp(_SHARPNESS * np.take_along_axis(cosines, nearest, axis=1))
            weights = np.nan_to_num(weights / weights.sum(axis=1, keepdims=True))
            cells = weights.ravel(), nearest.ravel(), np.arange(len(nearest) + 1) * count
            parts.append(csr_array(cells, shape=cosines.shape))
        return csr_array(vstack(parts) @ self._ancestors).sqrt()


def likeness(one: "csr_array[Any]", other: "csr_array[Any]") -> Vectors:
    """The cosine of each placement with its counterpart; NaN where one is empty."""
    lengths = np.sqrt((one * one).sum(axis=1) * (other * other).sum(axis=1))
    return np.asarray((one * other).sum(axis=1) / np.where(lengths > 0, lengths, np.nan))
