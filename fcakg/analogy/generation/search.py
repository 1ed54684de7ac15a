"""Finding the analogies in a graph, which the paper leaves as future work."""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

import numpy as np

from fcakg.analogy.facts import FactTable, opened
from fcakg.analogy.generation.classes import ClassAnalogies
from fcakg.analogy.generation.contrasts import Contrasts
from fcakg.analogy.generation.explanation import (
    CLASS,
    INSTANCE,
    LEVELS,
    Analogies,
    Analogy,
    Explainer,
)
from fcakg.analogy.generation.frames import DISTANT, KINDS, SIBLING, Frames
from fcakg.analogy.generation.instances import InstanceAnalogies
from fcakg.analogy.hierarchy.metrics import NO_HIERARCHY, Filters
from fcakg.core.bits import Mask
from fcakg.core.budget import Meter, checked_effort
from fcakg.core.progress import track
from fcakg.errors import LimitError, one_of, whole_number
from fcakg.graph.sources import GraphSource

#: Up to this many analogies, the candidates are the same, so a short list starts a longer one.
_USUAL_MOST = 2_000
#: The work of a candidate, and the share of all work that candidates get.
_CANDIDATE, _SHARE = 50_000, 0.1
_CLASS_ANALOGY_EVERY = 10
_WEAK = 0.25


def generate(
    graph: GraphSource,
    k: int = 20,
    *,
    filters: Filters | None = None,
    level: str | None = None,
    kind: str | None = None,
    within: str | None = None,
    roles: Iterable[str] | str | None = None,
    effort: float = 1,
) -> Analogies:
    """Find the analogies in a graph, each with its reason.

    Args:
        graph: The graph.
        k: The most to give.
        filters: Use only the subclass pairs that pass these. Without them, the paper's bounds rank
            the pairs and remove none.
        level: "instance" or "class". By default both are mixed, but for an is-a graph.
        kind: "sibling", "parent-child", "distant" or "same-class".
        within: A class that both sides belong to.
        roles: The roles through which values may be shared.
        effort: The work to allow, as a multiple of the usual.

    Returns:
        The analogies, specific and varied ones first.

    >>> from fcakg import analogy
    >>> analogy.generate("examples/analogy/culture.ttl")[0]
    <Analogy Fallingwater : residential building :: Unity Temple : religious building>
    """
    k = whole_number("k", k)
    meter = Meter.of("analogies", checked_effort(effort) * max(1, k / _USUAL_MOST))
    limit = round(_SHARE * meter.allowance / _CANDIDATE)
    levels = LEVELS if level is None else (one_of("level", level, LEVELS),)
    kinds = frozenset(KINDS if kind is None else [one_of("kind", kind, KINDS)])
    facts = FactTable(opened(graph), roles)
    if not len(facts.graph.classes):
        return Analogies([], ("the graph has no classes; name its `type_predicates`",))
    frames, explainer = Frames(facts, filters, meter), Explainer(facts)
    classes, entities = _eligible(frames, within)
    contrasts = Contrasts(facts.graph) if facts.is_a and kinds & {SIBLING, DISTANT} else None
    if contrasts and level is None and kind is None:
        levels = (INSTANCE,)
    notes = list(frames.table.notes) if frames.strict else []

    def found(wanted: str) -> Iterator[Analogy]:
        if wanted not in levels:
            return
        source = (
            InstanceAnalogies(facts, frames, entities, limit, contrasts)
            if wanted == INSTANCE
            else ClassAnalogies(facts, frames, classes, limit, contrasts)
        )
        analogies = source.explained(explainer, kinds)
        if (first := next(analogies, None)) is None:
            notes.append(f"no {wanted} analogies: {_obstacle(wanted, len(source), facts, frames)}")
        else:
            yield from chain([first], analogies)

    chosen = []
    try:
        for one in track(islice(_mixed(found(INSTANCE), found(CLASS)), k), "Explaining analogies"):
            chosen.append(one)
    except LimitError as error:
        notes.append(str(error))
    return Analogies(chosen, tuple(notes))


def _eligible(frames: Frames, within: str | None) -> tuple[Mask, Mask]:
    """The classes and the entities that may take part."""
    graph = frames.graph
    classes = np.ones(len(graph.classes), bool)
    entities = np.diff(graph.types.offsets) > 0
    scopes = [] if within is None else [graph.names.ids([within], "class")]
    for tops in scopes + [frames.pairs.parent] * frames.strict:
        below = np.isin(np.arange(len(classes)), graph.subclasses.reach(tops))
        members = graph.types.sources[below[graph.types.targets]]
        classes &= below
        entities &= np.bincount(members, minlength=len(entities)) > 0
    return classes, entities


def _mixed(instances: Iterator[Analogy], classes: Iterator[Analogy]) -> Iterator[Analogy]:
    """Now and then a class analogy, and every other one once the instance analogies are weak."""
    best, latest = 0.0, 0.0
    for turn in count(1):
        period = 2 if latest < _WEAK * best else _CLASS_ANALOGY_EVERY
        due = (instances, classes) if turn % period else (classes, instances)
        if (analogy := next(chain(*due), None)) is None:
            return
        if analogy.level == INSTANCE:
            best, latest = max(best, analogy.score), analogy.score
        yield analogy


def _obstacle(level: str, candidates: int, facts: FactTable, frames: Frames) -> str:
    """Why a level gave nothing."""
    if level == INSTANCE and not len(facts.value):
        return "the graph has no statements besides types and subclasses"
    if not len(frames.table) and (level == CLASS or frames.strict):
        return NO_HIERARCHY if NO_HIERARCHY in frames.table.notes else "no subclass pair is left"
    if facts.is_a:
        return "no two well-attested pairs have sides that really differ"
    if candidates:
        return f"none of {candidates:,} candidates has classes that fit the filters and the kind"
    if level == INSTANCE:
        return "no two entities of the classes in question share a value"
    return "no class has two subclasses left, and no two subclasses add the same thing"
