"""`complete()`: the rules of a graph, and the statements that they propose."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fcakg.core import parallel, progress
from fcakg.core.bits import Ids, Mask
from fcakg.core.budget import Meter, checked_effort
from fcakg.core.result import Result
from fcakg.core.text import counted
from fcakg.el.syntax.parser import TYPE_WORDS
from fcakg.errors import whole_number
from fcakg.graph.adjacency import paired, sorted_set, within
from fcakg.graph.index import Index
from fcakg.graph.iris import TYPE
from fcakg.graph.sources import GraphSource, index_of
from fcakg.mining.census import Census
from fcakg.mining.completion.chains import (
    ChainRules,
    batches,
    counted_rules,
    found_rules,
    sources_by_need,
)
from fcakg.mining.completion.fillers import fillers_of
from fcakg.mining.completion.kernel import NONE, Floats
from fcakg.mining.completion.missing_types import type_ranker
from fcakg.mining.completion.predictions import RankedStatements
from fcakg.mining.completion.ranker import Ranker, strongest
from fcakg.mining.completion.reasons import WebNames
from fcakg.mining.completion.signs import ANSWERS, CONFIDENT, Inquiry, Signs
from fcakg.mining.completion.training import examples
from fcakg.mining.web import Triples, Web

_QUERIES_AT_ONCE = 512
#: A graph of so many statements gets all the work of finding rules, and a small
#: one no less than this share.
_USUAL_SIZE, _LEAST_SHARE = 150_000, 0.1
_FINDING_SHARE, _COUNTING_SHARE = 0.2, 0.4
#: In the search of the whole graph: the least plausible query that is screened, and how many
#: are then scored in full.
_PLAUSIBLE, _SHORTLIST = 0.02, 5_000
#: Below the score of any answer that a rule speaks for.
_UNLIKELY = 1e-9
_KEPT_INQUIRIES = 16


def complete(graph: GraphSource, *, effort: float = 1) -> "Completion":
    """Learn the rules of a graph, to rank the statements that it lacks.

    Args:
        graph: A `Graph`, or anything that `load` takes.
        effort: The work to allow, as a multiple of the usual. More finds longer and rarer rules.

    Returns:
        The model, which has `predict`, `scores` and `missing`.

    >>> model = complete("examples/family/family.ttl")
    >>> len(model.predict("Alpha1", "child", k=3))
    3
    """
    held, effort = index_of(graph), checked_effort(effort)
    held.verify()
    triples, fillers = Triples.of(held), fillers_of(held)
    size = min(1, max(_LEAST_SHARE, len(triples.roles) / _USUAL_SIZE))
    meter, web = Meter.of("completion", effort), Web.of(triples, fillers)
    sources = sources_by_need(web, len(held.entities))
    rules = found_rules(web, sources, meter.part(_FINDING_SHARE * size))
    rules = counted_rules(web, rules, sources, meter.part(_COUNTING_SHARE))
    ranker = Ranker.fitted(
        examples(triples, fillers, rules, sources, meter.part(_COUNTING_SHARE)), web.step_count
    )
    return Completion(held, web, rules, ranker, type_ranker(held, triples, fillers), effort)


@dataclass(frozen=True, eq=False, repr=False)
class Completion(Result):
    """Ranks missing statements. Its records are its rules over chains of roles, the best first."""

    _graph: Index
    _web: Web
    _rules: ChainRules
    _ranker: Ranker
    _type_ranker: Ranker
    _effort: float
    _inquiries: dict[int, Inquiry] = field(default_factory=dict)

    _columns = ("rule", "support", "confidence", "pca_confidence")

    @property
    def status(self) -> str:
        """How many rules there are."""
        rules = counted(int(np.count_nonzero(self._rules.heads % 2 == 0)), "rule")
        return f"Completion by {rules} over chains of roles, and by values and types"

    @property
    def notes(self) -> tuple[str, ...]:
        """Whether the graph was too large for all rules."""
        sampled = (
            "The graph is too large for all rules, so the best supported ones were found and "
            "counted on a sample of its entities. Raise `effort` for more."
        )
        return () if self._rules.is_whole else (sampled,)

    def predict(
        self, entity: str, role: str, inverse: bool = False, k: int = 10
    ) -> RankedStatements:
        """The likeliest answers to (entity, role, ?) that the graph lacks.

        Args:
            entity: Its label, prefixed name or IRI.
            role: A role, or "rdf:type" for the entity's missing types.
            inverse: Ask for (?, role, entity). With "rdf:type", the entity is then a class.
            k: The most answers to give, up to 256.

        Returns:
            The statements, each with its score, its rules and the triples that fire them.

        >>> found = complete("examples/family/family.ttl").predict("Alpha1", "rdf:type", k=1)
        >>> print(found.status)
        1 proposed statement, the likeliest first
        """
        k, way = whole_number("`k`", k), self._way(role, inverse)
        sources = self._sources([entity], way)
        return self._listed([self._scored(self._inquiry(way), sources)], k)

    def scores(self, entities: Iterable[str], role: str, inverse: bool = False) -> Floats:
        """The scores of `predict`, for many entities and all answers.

        A statement of the graph scores 1. An answer that is not among a query's 256 most promising
        scores next to 0, in order of how often it is an answer.

        Args:
            entities: Their labels, prefixed names or IRIs, in any order and with repeats.
            role: A role, or "rdf:type".
            inverse: Ask for (?, role, entity).

        Returns:
            An array of entities × `graph.entities`; for "rdf:type", entities × `graph.classes`.

        >>> complete("examples/family/family.ttl").scores(["Alpha1", "Alpha2"], "rdf:type").shape
        (2, 3)
        """
        graph, way = self._graph, self._way(role, inverse)
        sources, rows = np.unique(self._sources(entities, way), return_inverse=True)
        is_type, inquiry = way == self._wording.type_step, self._inquiry(way)
        first, width = (
            (graph.node_count, len(graph.classes)) if is_type else (0, len(graph.entities))
        )
        popularity = inquiry.head.popularity[first : first + width]
        table = np.tile(_UNLIKELY * popularity / popularity.max(initial=1), (len(sources), 1))
        for found, scores in parallel.each(
            self._scored, inquiry, batches(sources, _QUERIES_AT_ONCE)
        ):
            inside = (found[:, 2] >= first) & (found[:, 2] < first + width)
            table[sources.searchsorted(found[inside, 0]), found[inside, 2] - first] = scores[inside]
        for row, source in enumerate(sources.tolist()):
            known = self._known(source, way) - first
            table[row, known[known < width]] = 1
        return table[rows]

    def missing(self, k: int = 1_000) -> RankedStatements:
        """The likeliest missing statements of the whole graph.

        Args:
            k: The most statements to give.

        Returns:
            The statements that a rule of at least 10% confidence speaks for, the likeliest first.

        >>> len(complete("examples/wikidata_eu/eu.ttl").missing(5))
        5
        """
        k, meter = whole_number("`k`", k), Meter.of("completion", self._effort)
        stated = np.flatnonzero(np.append(Census(self._graph).roles, True))
        ways, queries, hopes, is_whole = (2 * stated).tolist(), [], [], True
        screened = parallel.each(
            self._screened, meter.allowance / max(1, len(self._web.targets)), ways
        )
        for way, (sources, hope, whole) in zip(
            ways, progress.track(screened, "Screening"), strict=True
        ):
            queries.append(paired(np.full(len(sources), way), sources))
            hopes.append(hope)
            is_whole &= whole
        best = np.argsort(-np.concatenate(hopes), kind="stable")[: max(_SHORTLIST, 2 * k)]
        chosen = np.sort(np.concatenate(queries)[best])

        def scored(_: None, way: int) -> list[tuple[Ids, Floats]]:
            inquiry, sources = Inquiry(self._web, self._rules, way), chosen[chosen >> 32 == way]
            parts = batches(sources & 0xFFFFFFFF, _QUERIES_AT_ONCE)
            return [self._scored(inquiry, part, CONFIDENT) for part in parts]

        results = parallel.each(scored, None, sorted_set(chosen >> 32).tolist())
        cut = "Only the most plausible entities were searched. Raise `effort` for more."
        notes = self.notes + (cut,) * (not is_whole)
        return self._listed([part for parts in results for part in parts], k, notes)

    def _screened(self, work_of_an_edge: float, way: int) -> tuple[Ids, Floats, bool]:
        """The sources for which a confident rule has a new answer, and the best confidence."""
        inquiry = Inquiry(self._web, self._rules, way, CONFIDENT)
        meter = Meter(int(2 * work_of_an_edge * inquiry.head.popularity.sum()))
        entities = self._graph.without_witnesses(np.arange(len(self._graph.entities)))
        plausibility = inquiry.plausibility(entities)
        order = np.argsort(-plausibility, kind="stable")
        sources = entities[order[plausibility[order] >= _PLAUSIBLE]]
        hopes = [np.zeros(0, np.float32)]
        for part in batches(sources, 16 * _QUERIES_AT_ONCE):
            signs = inquiry.signs(part, 4)
            hopes.append((strongest(signs) * self._is_new(part, signs)).max(axis=1))
            meter.spend(signs.work)
            if meter.is_over:
                break
        hope = np.concatenate(hopes)
        return sources[: len(hope)][hope > 0], hope[hope > 0], len(hope) == len(sources)

    def _scored(self, inquiry: Inquiry, sources: Ids, least: float = 0) -> tuple[Ids, Floats]:
        """Rows of a source, the step and a new answer, and their scores."""
        signs = inquiry.signs(sources, ANSWERS)
        rows, places = np.nonzero(self._is_new(sources, signs) & (strongest(signs) >= least))
        found = np.stack([sources[rows], signs.ways[rows], signs.answers[rows, places]], axis=1)
        ranker = self._type_ranker if inquiry.way == self._wording.type_step else self._ranker
        return found, ranker.scores(signs)[rows, places]

    def _is_new(self, sources: Ids, signs: Signs) -> Mask:
        """A type that follows from the hierarchy is not missing."""
        graph, way, answers = self._graph, signs.ways[0], signs.answers
        is_new: Mask = answers != NONE
        if way < self._wording.type_step:
            return is_new
        ends = np.broadcast_arrays(sources[:, None], answers)
        entities, classes = (side[is_new] for side in (ends[::-1] if way % 2 else ends))
        asked = sorted_set(entities)
        known = graph.memberships(asked)
        pairs = paired(asked[known.sources], known.targets + graph.node_count)
        is_new[is_new] = ~within(paired(entities, classes), pairs)
        return is_new

    def _known(self, source: int, way: int) -> Ids:
        graph, type_step = self._graph, self._wording.type_step
        if way == type_step:
            return graph.memberships(np.array([source])).targets + graph.node_count
        return (
            graph.extent(source - graph.node_count)
            if way > type_step
            else self._web.run(source, way)
        )

    def _listed(
        self, parts: list[tuple[Ids, Floats]], k: int, notes: tuple[str, ...] = ()
    ) -> RankedStatements:
        found = np.concatenate([np.zeros((0, 3), np.int64), *(rows for rows, _ in parts)])
        scores = np.concatenate([np.zeros(0, np.float32), *(own for _, own in parts)])
        best = np.lexsort((*found.T[::-1], -scores))[:k]
        return RankedStatements(self._wording, self._inquiry, found[best], scores[best], notes)

    def _way(self, role: str, inverse: bool) -> int:
        names = self._graph.names
        if role in (TYPE, *TYPE_WORDS) and not names.matches(role, "role"):
            return self._wording.type_step + bool(inverse)
        return 2 * int(names.ids([role], "role")[0]) + bool(inverse)

    def _sources(self, entities: Iterable[str], way: int) -> Ids:
        if way > self._wording.type_step:
            return self._graph.names.ids(entities, "class") + self._graph.node_count
        return self._graph.names.ids(entities)

    def _inquiry(self, way: int) -> Inquiry:
        if len(self._inquiries) > _KEPT_INQUIRIES:
            self._inquiries.clear()
        return self._inquiries.setdefault(way, Inquiry(self._web, self._rules, way))

    @cached_property
    def _wording(self) -> WebNames:
        return WebNames(self._graph)

    def _rows(self) -> Iterator[tuple[object, ...]]:
        rules = self._rules.take(self._rules.heads % 2 == 0)
        for rule in np.argsort(-rules.confidence, kind="stable").tolist():
            support, cases, complete_cases = rules.counts[rule].tolist()
            text = self._wording.chain(rules.steps(int(rules.chains[rule])), int(rules.heads[rule]))
            yield text, support, support / cases, support / complete_cases
