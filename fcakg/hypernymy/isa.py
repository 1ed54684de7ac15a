"""The is-a graph and the questions that it answers."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fcakg.core.bits import Ids
from fcakg.core.files import FilePath
from fcakg.errors import InputError, optional_number, unknown, whole_number
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.index import Index
from fcakg.graph.model import Graph, graph_of
from fcakg.hypernymy import backend
from fcakg.hypernymy.answers import Ancestor, Path, Related, Sibling, Stats
from fcakg.hypernymy.links import Links, Reached

if TYPE_CHECKING:
    from fcakg import embeddings
    from fcakg.fca.context import Context
    from fcakg.hypernymy.neighbourhood import Neighbourhood
    from fcakg.hypernymy.senses import Sense
    from fcakg.hypernymy.taxonomy import Taxonomy
    from fcakg.hypernymy.textual import Textual

_SUGGESTION_WINDOW = 500


class IsAGraph:
    """Terms, joined by counted is-a pairs. `k` limits an answer; ties go by the alphabet.

    >>> from fcakg import hypernymy
    >>> isa = hypernymy.build([("cat", "pet", 9), ("cat", "mammal", 4), ("pet", "animal", 5)])
    >>> isa.hypernyms("cat", k=1)
    [Related(term='pet', frequency=9)]
    >>> isa.paths("cat", "animal")
    [Path(terms=('cat', 'pet', 'animal'), frequency=5)]
    """

    def __init__(self, graph: Index) -> None:
        backend.check(graph)
        self._graph = graph
        self.terms = graph.entities
        self.up = Links(graph.forward, len(self.terms), graph.verify)
        self.down = Links(graph.backward, len(self.terms), graph.verify)

    def __repr__(self) -> str:
        pairs = len(self.up.edges.targets)
        return f"<{type(self).__name__}: {len(self):,} terms, {pairs:,} pairs>"

    def __len__(self) -> int:
        return len(self.terms)

    def __contains__(self, term: str) -> bool:
        return self.find(term) is not None

    @property
    def graph(self) -> Graph:
        """The same graph as the rest of fcakg sees it."""
        self._graph.verify()
        return graph_of(self._graph)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the build dropped or assumed."""
        return self._graph.stored_notes + self._graph.notes

    @property
    def fresh_notes(self) -> tuple[str, ...]:
        """The notes, unless they were made earlier and came from a store."""
        return self._graph.notes

    def find(self, term: str) -> int | None:
        """The id of a term: as written, else with `_` and spaces swapped, else in lower case."""
        return _found(term, self.terms.find)

    def find_all(self, terms: Sequence[str]) -> Ids:
        """The id of each term, or -1 if it is not here."""
        look_up = self.graph.entities.finder(len(terms))
        ids = (_found(term, look_up) for term in terms)
        return np.fromiter((-1 if found is None else found for found in ids), np.int64)

    def id(self, term: str) -> int:
        """The id of a term that must be here."""
        if (found := self.find(term)) is None:
            raise self._unknown(term)
        return found

    def ids(self, terms: Iterable[str] | str | None) -> Ids:
        """The ids of these terms, or of all."""
        if terms is None:
            return np.arange(len(self))
        names = [terms] if isinstance(terms, str) else list(terms)
        if ((ids := self.find_all(names)) < 0).any():
            raise self._unknown(names[ids.argmin()])
        return ids

    def pairs(self) -> Iterator[tuple[str, str, int]]:
        """Each hyponym, hypernym and frequency, in alphabetical order."""
        for lower, upper, frequencies in self.up.batches():
            yield from zip(*map(self.terms.take, (lower, upper)), frequencies.tolist(), strict=True)

    def frequency(self, hyponym: str, hypernym: str) -> int:
        """How often a pair was seen; 0 if it, or one of its terms, is not here."""
        lower, upper = self.find(hyponym), self.find(hypernym)
        if lower is None or upper is None:
            return 0
        ids, frequencies = self.up[lower]
        return int(frequencies[ids == upper].sum())

    def stats(self) -> Stats:
        """The size and connectedness of the graph."""
        sizes = np.bincount(self.up.components(strong=False))
        edges = len(self.up.edges.targets)
        degree = 2 * edges / len(self)
        return Stats(len(self), edges, len(sizes), int(sizes.max()), degree)

    def hypernyms(self, term: str, k: int | None = None) -> list[Related]:
        """What the term is, most frequent first."""
        return list(map(Related._make, self._ranked(self.up[self.id(term)], k)))

    def hyponyms(self, term: str, k: int | None = None) -> list[Related]:
        """What is of this kind, most frequent first."""
        return list(map(Related._make, self._ranked(self.down[self.id(term)], k)))

    def ancestors(self, term: str, depth: int | None = 2, k: int | None = None) -> list[Ancestor]:
        """The terms up to `depth` steps above, nearest first; None sets no limit."""
        return self._within(self.up, term, depth, k)

    def descendants(self, term: str, depth: int | None = 2, k: int | None = None) -> list[Ancestor]:
        """The terms up to `depth` steps below, nearest first; None sets no limit."""
        return self._within(self.down, term, depth, k)

    def siblings(self, term: str, k: int | None = None) -> list[Sibling]:
        """The terms that share a hypernym with this one, those that share most first."""
        own = self.id(term)
        _, found, _ = self.down.gather(self.up[own].ids)
        counted = np.unique(found[found != own], return_counts=True)
        return list(map(Sibling._make, self._ranked(Reached(*counted), k)))

    def common_hypernyms(
        self, *terms: str, depth: int | None = 1, k: int | None = None
    ) -> list[Ancestor]:
        """What lies within `depth` steps above all the terms, by its worst depth and frequency."""
        if not terms:
            raise InputError("give the terms whose common hypernyms you want")
        steps = optional_number("depth", depth)
        ids, depths, frequencies = self.up.within(self.id(terms[0]), steps)
        for term in terms[1:]:
            others, their_depths, their_frequencies = self.up.within(self.id(term), steps)
            ids, ours, theirs = np.intersect1d(ids, others, True, return_indices=True)
            depths = np.maximum(depths[ours], their_depths[theirs])
            frequencies = np.minimum(frequencies[ours], their_frequencies[theirs])
        best = np.lexsort((ids, -frequencies, depths))[: optional_number("k", k)]
        columns = self.terms.take(ids[best]), depths[best].tolist(), frequencies[best].tolist()
        return list(map(Ancestor, *columns))

    def search(self, prefix: str, k: int | None = None) -> list[Related]:
        """The terms that start so, by the total frequency of their pairs."""
        matches = map(self.terms.starting_with, _spellings(prefix))
        ids = sorted_set(np.concatenate([np.arange(found.start, found.stop) for found in matches]))
        totals = self.up.totals(ids) + self.down.totals(ids)
        return list(map(Related._make, self._ranked(Reached(ids, totals), k)))

    def paths(
        self, hyponym: str, hypernym: str, k: int | None = 10, max_length: int = 6
    ) -> list[Path]:
        """The ways up from one term to the other: shortest first, then strongest."""
        longest = whole_number("max_length", max_length, 1)
        return self._first(self.up.paths(self.id(hyponym), self.id(hypernym), longest), k)

    def cycles(
        self, term: str | None = None, k: int | None = 10, max_length: int = 6
    ) -> list[Path]:
        """The cycles through a term, or anywhere: shortest first, then strongest."""
        if term is not None:
            return self.paths(term, term, k, max_length)
        longest = whole_number("max_length", max_length, 1)
        return self._first(self.up.cycles(longest), k)

    def neighbourhood(self, term: str, k: int = 4) -> "Neighbourhood":
        """The term with `k` hypernyms, `k` hyponyms and some of theirs, to be drawn."""
        from fcakg.hypernymy.neighbourhood import Neighbourhood

        return Neighbourhood(self, self.id(term), whole_number("k", k, 1))

    def topology(
        self, terms: Iterable[str] | str | None = None, *, client: Any = None
    ) -> NDArray[np.int64]:
        """Components, nodes and edges of G−+, then of G+−, for these terms or for `self.terms`.

        `client` is a Dask client, whose workers then do the work.
        """
        from fcakg.hypernymy.topology import topology

        return topology(self.up, self.down, self.ids(terms), client)

    def textual(
        self, terms: Iterable[str] | str | None, embeddings: "embeddings.Source"
    ) -> "Textual":
        """The vector, Δin, Δout and Gini index of these terms, or of all."""
        from fcakg.embeddings import load
        from fcakg.hypernymy.textual import textual

        return textual(self.terms, self.up, self.down, self.ids(terms), load(embeddings))

    def senses(self, term: str) -> "list[Sense]":
        """The groups that the term's hypernyms fall into, most frequent first."""
        from fcakg.hypernymy.senses import senses

        return senses(self, self.id(term))

    def context(self, term: str) -> "Context":
        """The formal context whose lattice holds the term's senses."""
        from fcakg.hypernymy.senses import context

        return context(self, self.id(term))

    def taxonomy(
        self, max_parents: int | None = 3, *, min_share: float = 0.05, root: str | None = None
    ) -> "Taxonomy":
        """The graph pruned until it has no cycles; with `root`, only what lies below that."""
        from fcakg.hypernymy.taxonomy import prune

        most = optional_number("max_parents", max_parents, 1)
        if not 0 <= min_share <= 1:
            raise InputError(f"min_share must be from 0 to 1, not {min_share!r}")
        return prune(self, most, min_share, None if root is None else self.id(root))

    def to_neo4j(self, folder: FilePath) -> None:
        """Write the files for `neo4j-admin database import`, and the queries in Cypher."""
        from fcakg.output.neo4j import write_import

        batches = (np.column_stack(batch).tolist() for batch in self.up.batches())
        write_import(folder, self.graph.entities, chain.from_iterable(batches))

    def save(self, path: FilePath) -> None:
        """Write a store, which `hypernymy.load` and `fcakg.load` open at once."""
        self.graph.save(path)

    def _unknown(self, term: str) -> InputError:
        # Capitals sort far from small letters, so look around the term in either case.
        places = {self.terms.starting_with(spelling).start for spelling in _spellings(str(term))}
        near = np.add.outer(sorted(places), np.arange(-_SUGGESTION_WINDOW, _SUGGESTION_WINDOW))
        return unknown("term", term, self.terms.take(near.ravel().clip(0, len(self) - 1)))

    def _ranked(self, reached: Reached, k: int | None) -> Iterator[tuple[str, int]]:
        ids, frequencies = reached.strongest(optional_number("k", k))
        return zip(self.terms.take(ids), frequencies.tolist(), strict=True)

    def _within(self, links: Links, term: str, depth: int | None, k: int | None) -> list[Ancestor]:
        found: list[Ancestor] = []
        for steps, ring in enumerate(
            links.rings(self.id(term), optional_number("depth", depth)), 1
        ):
            ranked = self._ranked(ring, k and k - len(found))
            found += [Ancestor(name, steps, frequency) for name, frequency in ranked]
            if len(found) == k:
                break
        return found

    def _first(self, by_length: Iterator[Reached], k: int | None) -> list[Path]:
        found: list[Path] = []
        for paths in by_length:
            rows, frequencies = paths.strongest(optional_number("k", k and k - len(found)))
            names = (tuple(self.terms.take(row)) for row in rows)
            found += map(Path, names, frequencies.tolist())
            if len(found) == k:
                break
        return found


def _found(term: str, look_up: Callable[[str], int | None]) -> int | None:
    for spelling in _spellings(str(term).strip()):
        if (found := look_up(spelling)) is not None:
            return found
    return None


def _spellings(term: str) -> Iterator[str]:
    """The distinct ways in which the graph may spell a term, the surest first."""
    composed = unicodedata.normalize("NFC", term).replace("\N{NO-BREAK SPACE}", " ")
    for cased in dict.fromkeys([composed, composed.lower()]):
        yield from dict.fromkeys([cased, cased.replace(" ", "_"), cased.replace("_", " ")])
