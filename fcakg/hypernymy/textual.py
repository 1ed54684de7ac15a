"""The textual features of Faralli, Finocchi, Ponzetto and Velardi (2019), section 3."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fcakg import embeddings
from fcakg.core.bits import Ids
from fcakg.core.result import Result
from fcakg.core.text import counted
from fcakg.embeddings import Embedded, Embedder, Vectors
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.terms import Terms
from fcakg.hypernymy.index import IsAIndex
from fcakg.hypernymy.links import Links

NAMES = ("Δin", "Δout", "Gini")
_EDGES_AT_ONCE = 1 << 16


@dataclass(frozen=True, eq=False, repr=False)
class Textual(Result):
    """The textual features of some terms. A value is NaN where there is no vector to compare.

    Attributes:
        terms: The terms, as the graph spells them.
        embedded: Their vectors.
        delta_in: Each one's cosine with the mean vector of its hypernyms.
        delta_out: The same for its hyponyms.
        gini: The Gini index of the magnitudes in its vector.
    """

    terms: tuple[str, ...]
    embedded: Embedded
    delta_in: Vectors
    delta_out: Vectors
    gini: Vectors

    _columns = ("term", *NAMES)

    @property
    def status(self) -> str:
        """How many terms there are."""
        return f"textual features of {counted(len(self.terms), 'term')}"

    @property
    def notes(self) -> tuple[str, ...]:
        """Which words have no vector."""
        return tuple(filter(None, [self.embedded.note]))

    def _rows(self) -> Iterator[list[object]]:
        return ([term, *own] for term, own in zip(self.terms, cells(self.measures), strict=True))

    @property
    def measures(self) -> Vectors:
        """Δin, Δout and Gini."""
        return np.column_stack([self.delta_in, self.delta_out, self.gini])

    @property
    def matrix(self) -> Vectors:
        """The measures, and then the vector."""
        return np.column_stack([self.measures, self.embedded.vectors])


def cells(matrix: Vectors, undefined: object = None) -> Iterator[list[object]]:
    """Rows of plain values, without NaN and without the noise of single precision."""
    for row in matrix:
        yield [x if x == x else undefined for x in row.astype(float).round(6).tolist()]


def names(columns: int) -> list[str]:
    """What the first columns of `Textual.matrix` are called."""
    return [*NAMES, *(f"W{index}" for index in range(columns - len(NAMES)))]


def textual(isa: IsAIndex, terms: Ids, model: Embedder) -> Textual:
    """The paper draws its edges downwards, so what comes *in* to a term are its hypernyms."""
    own = model.embed(spelled := tuple(isa.terms.take(terms)))
    delta_in, delta_out = (
        embeddings.cosine(own.vectors, _sums(isa.terms, links, terms, own, model))
        for links in (isa.up, isa.down)
    )
    return Textual(spelled, own, delta_in, delta_out, gini(own.vectors))


def gini(vectors: Vectors) -> Vectors:
    """The Gini index of each row's magnitudes: 0 if all are equal, near 1 if one has it all.

    >>> gini(np.array([[1.0, -1, 1, 1], [0, 0, 0, 5]])).tolist()
    [0.0, 0.75]
    """
    ordered = np.sort(np.abs(vectors), axis=1)
    length = vectors.shape[1]
    with np.errstate(invalid="ignore"):
        balance = ordered @ np.arange(1 - length, length, 2, dtype=np.float32)
        return np.asarray(balance / (length * ordered.sum(axis=1)))


def neighbour_vectors(
    spellings: Terms, neighbours: Ids, model: Embedder
) -> Iterator[tuple[Ids, Vectors]]:
    """Some positions in `neighbours` and their vectors, in batches. Unknown ones are left out."""
    order = np.argsort(neighbours, kind="stable")
    for start in range(0, len(order), _EDGES_AT_ONCE):
        positions = order[start : start + _EDGES_AT_ONCE]
        distinct = sorted_set(neighbours[positions])
        embedded = model.embed(spellings.take(distinct))
        rows = distinct.searchsorted(neighbours[positions])
        known = embedded.known[rows]
        yield positions[known], embedded.vectors[rows[known]]


def add_rows(sums: Vectors, owners: Ids, vectors: Vectors) -> None:
    """Add each vector to its owner's row, many times faster than `np.add.at`."""
    from scipy.sparse import csr_array

    rows, which = np.unique(owners, return_inverse=True)
    ones = np.ones(len(owners), np.float32), (which, np.arange(len(owners)))
    sums[rows] += csr_array(ones, shape=(len(rows), len(owners))) @ vectors


def _sums(spellings: Terms, links: Links, terms: Ids, own: Embedded, model: Embedder) -> Vectors:
    """Of each term's neighbours. Those that are among the terms are not embedded again."""
    from scipy.sparse import csr_array

    owners, neighbours, _ = links.gather(terms)
    order = np.argsort(terms)
    rows = order.take(terms[order].searchsorted(neighbours), mode="clip")
    among = terms[rows] == neighbours
    known = among & own.known[rows]
    ones = np.ones(known.sum(), np.float32), (owners[known], rows[known])
    sums: Vectors = csr_array(ones, shape=(len(terms), len(terms))) @ own.vectors
    owners = owners[~among]
    for positions, vectors in neighbour_vectors(spellings, neighbours[~among], model):
        add_rows(sums, owners[positions], vectors)
    return sums
