"""The is-a graph and the questions that it answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakg.bits import Ids
from fcakg.errors import InputError, unknown, whole_number
from fcakg.files import FilePath
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.assembly import Pairs, assemble
from fcakg.graph.model import Graph
from fcakg.graph.terms import Terms
from fcakg.hypernymy.links import Links, Reached

if TYPE_CHECKING:
    from fcakg import embeddings
    from fcakg.drawing.diagram import Diagram
    from fcakg.hypernymy.senses import Sense
    from fcakg.hypernymy.taxonomy import Taxonomy
    from fcakg.hypernymy.textual import Textual

ROLE = "hypernym"
_SUGGESTION_WINDOW = 500


class Related(NamedTuple):
    """A term in an answer, and what it is ranked by."""

    term: str
    frequency: int


class Ancestor(NamedTuple):
    """`frequency` is that of the weakest edge on the strongest path of length `depth`."""

    term: str
    depth: int
    frequency: int


class Sibling(NamedTuple):
    """`shared` counts the hypernyms in common."""

    term: str
    shared: int


class Path(NamedTuple):
    """Each term is a hyponym of the next. `frequency` is that of the weakest edge."""

    terms: tuple[str, ...]
    frequency: int


@dataclass(frozen=True)
class Stats:
    """Table 1 of the paper. Components are weakly connected."""

    nodes: int
    edges: int
    components: int
    largest_component: int
    mean_degree: float


def isa_graph(terms: Terms, edges: Pairs) -> Graph:
    """The graph of these pairs. A hypernym is a class too, so that clusters can be named by it."""
    general = np.bincount(edges.targets, minlength=len(terms)) > 0
    lengths = np.diff(terms.offsets)
    classes = Terms(
        terms.text[np.repeat(general, lengths)], np.append(0, lengths[general].cumsum())
    )
    types = Pairs(edges.sources, (np.cumsum(general, dtype=np.int32) - 1)[edges.targets])
    return assemble(terms, Terms.of([ROLE]), [edges], classes=classes, types=types)


class IsAGraph:
    """Terms, joined by counted is-a pairs. `k` limits an answer; ties go by the alphabet.

    >>> from fcakg import hypernymy
    >>> isa = hypernymy.build([("cat", "pet", 9), ("cat", "mammal", 4), ("pet", "animal", 5)])
    >>> isa.hypernyms("cat", k=1)
    [Related(term='pet', frequency=9)]
    >>> isa.paths("cat", "animal")
    [Path(terms=('cat', 'pet', 'animal'), frequency=5)]
    """

    def __init__(self, graph: Graph) -> None:
        edges = graph.forward
        if (
            list(graph.roles) != [ROLE]
            or len(graph.literals)
            or edges.weights.size != edges.targets.size
        ):
            raise InputError("not an is-a graph; make one with `fcakg hypernymy build`")
        self.graph = graph
        self.terms = graph.entities
        self.up = Links(graph.forward, len(self.terms))
        self.down = Links(graph.backward, len(self.terms))

    def __repr__(self) -> str:
        pairs = len(self.up.edges.targets)
        return f"<{type(self).__name__}: {len(self):,} terms, {pairs:,} pairs>"

    def __len__(self) -> int:
        return len(self.terms)

    def __contains__(self, term: str) -> bool:
        return self.find(term) is not None

    @property
    def notes(self) -> tuple[str, ...]:
        """What the build dropped or assumed."""
        return self.graph.notes

    def find(self, term: str) -> int | None:
        """The id of a term: as written, else with `_` and spaces swapped, else in lower case."""
        ids = (self.terms.find(spelling) for spelling in _spellings(str(term)))
        return next((found for found in ids if found is not None), None)

    def id(self, term: str) -> int:
        """The id of a term that must be here."""
        if (found := self.find(term)) is not None:
            return found
        near = self.terms.starting_with(str(term)).start
        window = range(max(0, near - _SUGGESTION_WINDOW), min(len(self), near + _SUGGESTION_WINDOW))
        raise unknown("term", term, (self.terms[index] for index in window))

    def ids(self, terms: Iterable[str] | str | None) -> Ids:
        """The ids of these terms, or of all."""
        if terms is None:
            return np.arange(len(self))
        return np.fromiter(map(self.id, [terms] if isinstance(terms, str) else terms), np.int64)

    def pairs(self) -> Iterator[tuple[str, str, int]]:
        """Each hyponym, hypernym and frequency, in alphabetical order."""
        edges = self.up.edges
        for start in range(0, len(edges.targets), 1 << 16):
            some = slice(start, start + (1 << 16))
            ends = self.terms.take(edges.sources[some]), self.terms.take(edges.targets[some])
            yield from zip(*ends, edges.weights[some].tolist(), strict=True)

    def frequency(self, hyponym: str, hypernym: str) -> int:
        """How often a pair was seen; 0 if it, or one of its terms, is not here."""
        lower, upper = self.find(hyponym), self.find(hypernym)
        if lower is None or upper is None:
            return 0
        ids, frequencies = self.up[lower]
        return int(frequencies[ids == upper].sum())

    def stats(self) -> Stats:
        """The size and connectedness of the graph."""
        sizes = np.bincount(self.up.components(strong=False), minlength=1)
        edges = len(self.up.edges.targets)
        degree = 2 * edges / max(1, len(self))
        return Stats(len(self), edges, int(np.count_nonzero(sizes)), int(sizes.max()), degree)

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
        above = [{a.term: a for a in self.ancestors(term, depth)} for term in terms]
        common = [
            Ancestor(
                term,
                max(found[term].depth for found in above),
                min(found[term].frequency for found in above),
            )
            for term in set.intersection(*map(set, above))
        ]
        return sorted(common, key=lambda a: (a.depth, -a.frequency, a.term))[: _limit("k", k)]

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
        return self._first(self.up.cycles(self.up.components(strong=True), longest), k)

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

    def save(self, path: FilePath) -> None:
        """Write a store, which `hypernymy.load` and `fcakg.load` open at once."""
        self.graph.save(path)

    def _ranked(self, reached: Reached, k: int | None) -> Iterator[tuple[str, int]]:
        ids, frequencies = reached.strongest(_limit("k", k))
        return zip(self.terms.take(ids), frequencies.tolist(), strict=True)

    def _within(self, links: Links, term: str, depth: int | None, k: int | None) -> list[Ancestor]:
        found: list[Ancestor] = []
        for steps, ring in enumerate(links.rings(self.id(term), _limit("depth", depth)), 1):
            ranked = self._ranked(ring, k and k - len(found))
            found += [Ancestor(name, steps, frequency) for name, frequency in ranked]
            if len(found) == k:
                break
        return found

    def _first(self, by_length: Iterator[Reached], k: int | None) -> list[Path]:
        found: list[Path] = []
        for paths in by_length:
            rows, frequencies = paths.strongest(_limit("k", k and k - len(found)))
            names = (tuple(self.terms.take(row)) for row in rows)
            found += map(Path, names, frequencies.tolist())
            if len(found) == k:
                break
        return found


def _spellings(term: str) -> Iterator[str]:
    for cased in (term, term.strip().lower()):
        yield from (cased, cased.replace(" ", "_"), cased.replace("_", " "))


def _limit(name: str, value: int | None) -> int | None:
    return None if value is None else whole_number(name, value)
