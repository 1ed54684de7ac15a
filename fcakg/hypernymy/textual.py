"""The textual features of Faralli, Finocchi, Ponzetto and Velardi (2019), section 3."""

from dataclasses import dataclass

import numpy as np

from fcakg import embeddings
from fcakg.bits import Ids
from fcakg.embeddings import Embedded, Embedder, Vectors
from fcakg.graph.adjacency import offsets_of, sorted_set
from fcakg.graph.terms import Terms
from fcakg.hypernymy.links import Links

NAMES = ("Δin", "Δout", "Gini")
_TERMS_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class Textual:
    """For each term. A value is NaN if the term, or all its neighbours, have no vector."""

    #: The term's vector; its `note` tells of unknown words.
    embedded: Embedded
    #: Its cosine with the mean vector of its hypernyms, and with that of its hyponyms.
    delta_in: Vectors
    delta_out: Vectors
    gini: Vectors

    @property
    def matrix(self) -> Vectors:
        """Δin, Δout, Gini, and then the vector."""
        return np.column_stack([self.delta_in, self.delta_out, self.gini, self.embedded.vectors])


def textual(names: Terms, up: Links, down: Links, terms: Ids, model: Embedder) -> Textual:
    """The paper draws its edges downwards, so what comes *in* to a term are its hypernyms."""
    own = model.embed(names.take(terms))
    delta_in, delta_out = (
        embeddings.cosine(own.vectors, _neighbour_sums(names, links, terms, model))
        for links in (up, down)
    )
    return Textual(own, delta_in, delta_out, gini(own.vectors))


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


def _neighbour_sums(names: Terms, links: Links, terms: Ids, model: Embedder) -> Vectors:
    """The sum of the known vectors around each term. Each neighbour is embedded once."""
    from scipy.sparse import csr_array

    owners, found, _ = links.gather(terms)
    distinct = sorted_set(found)
    around = csr_array(
        (
            np.ones(len(found), np.float32),
            distinct.searchsorted(found),
            offsets_of(owners, len(terms)),
        ),
        shape=(len(terms), len(distinct)),
    ).tocsc()
    sums = np.zeros((len(terms), model.dimensions), np.float32)
    for start in range(0, len(distinct), _TERMS_AT_ONCE):
        some = slice(start, start + _TERMS_AT_ONCE)
        sums += around[:, some] @ np.nan_to_num(model.embed(names.take(distinct[some])).vectors)
    return sums
