"""From a noisy is-a graph to a hierarchy without cycles."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from fcakg.core import progress
from fcakg.core.bits import Ids, Mask
from fcakg.core.files import FilePath
from fcakg.errors import InputError
from fcakg.graph.adjacency import Adjacency, Edges, paired
from fcakg.graph.assembly import Pairs
from fcakg.graph.sources import index_of
from fcakg.hypernymy.backend import isa_graph
from fcakg.hypernymy.feedback_arcs import closing
from fcakg.hypernymy.isa import IsAGraph
from fcakg.output import skos


class Taxonomy(IsAGraph):
    """An is-a graph without cycles. `notes` says what each step of the pruning removed."""

    def roots(self) -> list[str]:
        """The terms without hypernyms, those with the most hyponyms first."""
        ids = np.flatnonzero(np.diff(self.up.adjacency.offsets) == 0)
        return self.terms.take(ids[np.argsort(-self.down.degrees(ids), kind="stable")])

    def to_skos(
        self, path: FilePath, base: str = skos.DEFAULT_BASE, language: str | None = None
    ) -> None:
        """Write a SKOS concept scheme. A term's IRI starts with `base`."""
        skos.write(skos.skos(self._hierarchy(), skos.Naming(base, language)), path)

    def to_rdfs(
        self, path: FilePath, base: str = skos.DEFAULT_BASE, language: str | None = None
    ) -> None:
        """Write each term as a class, with `rdfs:subClassOf`."""
        skos.write(skos.rdfs(self._hierarchy(), skos.Naming(base, language)), path)

    def _hierarchy(self) -> Iterator[tuple[str, list[str]]]:
        parents = chain.from_iterable(self.terms.take(ids) for _, ids, _ in self.up.batches())
        degrees = np.diff(self.up.adjacency.offsets).tolist()
        for term, degree in zip(progress.track(self.terms, "Writing terms"), degrees, strict=True):
            yield term, list(islice(parents, degree))


def prune(isa: IsAGraph, max_parents: int | None, min_share: float, root: int | None) -> Taxonomy:
    """Drop reversed pairs, stray ones above general terms, surplus parents, and then cycles.

    Of equally frequent pairs, the one whose hypernym has more hyponyms is the stronger.
    """
    with progress.task("Pruning the graph"):
        edges = index_of(isa).forward
        breadth = np.diff(isa.down.adjacency.offsets)[edges.targets]
        kept: Ids = np.lexsort((-breadth, -edges.weights))
        counts = [len(kept)]
        kept = kept[~_contradicted(edges, kept)]
        counts.append(len(kept))
        as_hypernym = np.zeros(len(isa), np.int64)
        np.maximum.at(as_hypernym, edges.targets, edges.weights)
        kept = kept[edges.weights[kept] >= min_share * as_hypernym[edges.sources[kept]]]
        counts.append(len(kept))
        if max_parents is not None:
            kept = kept[_places(edges.sources[kept]) < max_parents]
        counts.append(len(kept))
        kept = kept[~closing(edges.sources[kept], edges.targets[kept])]
        counts.append(len(kept))
        if root is not None:
            kept = kept[_below(root, edges.sources[kept], edges.targets[kept], len(isa))]
            if not len(kept):
                raise InputError(f"nothing lies below {isa.terms[root]!r} in the taxonomy")
        counts.append(len(kept))
        kept.sort()
        pairs = Pairs(edges.sources[kept], edges.targets[kept], edges.weights[kept])
        graph = isa_graph(isa.terms, pairs, transitive=True)
    reasons = [
        "that are more frequent the other way round",
        "that are rare for so general a term",
        f"beyond a term's {max_parents} most frequent",
        "that are the weakest of a cycle",
        "outside the root",
    ]
    dropped = zip(reasons, -np.diff(counts), strict=True)
    notes = tuple(f"dropped pairs {reason}: {count:,}" for reason, count in dropped if count)
    return Taxonomy(replace(graph, notes=notes))


def _contradicted(edges: Edges, order: Ids) -> Mask:
    """Which edges, in this order, come after their converse."""
    ends = edges.sources[order], edges.targets[order]
    return _places(paired(np.minimum(*ends), np.maximum(*ends))) > 0


def _places(keys: Ids) -> Ids:
    """For each key, how many equal ones come before it.

    >>> _places(np.array([7, 3, 7, 7])).tolist()
    [0, 0, 1, 2]
    """
    order = np.argsort(keys, kind="stable")
    positions, places = np.arange(len(keys)), np.empty(len(keys), np.int32)
    firsts = np.where(np.diff(keys[order], prepend=-1) != 0, positions, 0)
    places[order] = positions - np.maximum.accumulate(firsts)
    return places


def _below(root: int, sources: Ids, targets: Ids, size: int) -> Mask:
    inside = np.zeros(size, bool)
    inside[Adjacency.of(targets, sources, size).reach(np.array([root]))] = True
    return inside[targets]
