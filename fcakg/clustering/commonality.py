"""What some entities have in common, and who else fits. It needs no lattice."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fcakg.core.budget import Meter
from fcakg.core.result import Result
from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import Expression
from fcakg.el.language import Language
from fcakg.el.mmsc.closure import separating
from fcakg.el.mmsc.specific import Specifics
from fcakg.el.queries import Entities, entity_ids, listed_ids
from fcakg.el.shortening import shorten
from fcakg.el.tree import Op, Tree
from fcakg.errors import InputError
from fcakg.graph.sources import GraphSource, index_of


@dataclass(frozen=True, eq=False, repr=False)
class Commonality(Result):
    """What some entities have in common. Its records are the shared facts.

    Attributes:
        entities: The IRIs of the entities that were asked about.
        others: Those of the objects that share with the entities all that these share.
        description: A short expression that picks the members out of the objects.
        shared: Facts that hold for all the entities, rarest first, each with the number of objects
            that it holds for.
    """

    entities: frozenset[str]
    others: frozenset[str]
    description: Expression
    shared: tuple[tuple[Expression, int], ...]

    _columns = ("fact", "holds_for")

    @property
    def members(self) -> frozenset[str]:
        """The entities and the others."""
        return self.entities | self.others

    @property
    def status(self) -> str:
        """The number of members, and their description."""
        return f"Commonality of {len(self.members):,}: {self.description}"

    def _rows(self) -> Iterable[tuple[str, int]]:
        return ((str(fact), count) for fact, count in self.shared)


def describe(
    graph: GraphSource,
    entities: Entities,
    depth: int = 2,
    objects: Entities | None = None,
    roles: Iterable[str] | None = None,
    values: bool = False,
    inverse: bool = False,
    ranges: bool | int = False,
    effort: float = 1,
) -> Commonality:
    """What the entities have in common, exactly: the smallest cluster around them.

    Args:
        graph: A graph, or anything that `load` takes.
        entities: The entities to describe.
        depth: How deeply roles nest.
        objects: The entities among which to look for others that fit. By default, all.
        roles: The roles that the description may use. By default, all.
        values: Also allow `∃r.{a}`.
        inverse: Also allow `∃r⁻.C`.
        ranges: Also allow up to so many thresholds on each role with numbers or dates.
        effort: The work to allow, as a multiple of the usual.

    Returns:
        The description, who else fits it, and the shared facts.

    >>> describe("examples/wikidata_eu/eu.ttl", ["Estonia", "Latvia"], depth=1, values=True)
    <Commonality of 2: ...>
    """
    held = index_of(graph)
    language = Language.of(held, depth, roles, values, inverse, ranges)
    given, evaluator = listed_ids(held, entities), Evaluator(held)
    if len(given) == 0:
        raise InputError("name at least one entity to describe")
    chosen = evaluator.mask_of(given)
    among = evaluator.mask_of(entity_ids(held, objects)) | chosen
    specifics = Specifics(evaluator, language, Meter.of("mmsc", effort))
    near = specifics.mmsc(given, min(1, language.depth))
    facts = [_brief(evaluator, part) for part in near.conjuncts]
    deeper, others = separating(specifics, given, among & ~chosen & evaluator.mask(near))
    draft = build.reduced_conjunction({*facts, *deeper})
    description = shorten(evaluator, draft, among & ~chosen & ~others)
    # Of facts that hold for the same objects, one says it all.
    by_extent = {}
    for fact in sorted(facts, key=lambda fact: (fact.length, fact.order), reverse=True):
        holders = np.packbits(evaluator.mask(fact) & among)
        by_extent[holders.tobytes()] = fact, int(np.bitwise_count(holders).sum())
    ranked = sorted(by_extent.values(), key=lambda pair: (pair[1], pair[0].order))
    return Commonality(
        held.iris(given),
        held.iris(np.flatnonzero(others)),
        Expression(description, held.names),
        tuple((Expression(fact, held.names), count) for fact, count in ranked),
    )


def _brief(evaluator: Evaluator, fact: Tree) -> Tree:
    """The fact with only those names of its filler that matter in this graph."""
    if fact.op is not Op.SOME or len(fact.filler.conjuncts) < 2:
        return fact
    if fact.filler.conjuncts[0].op is Op.VALUE:
        return build.some(fact.role, fact.filler.conjuncts[0])
    others = evaluator.image(fact.role, ~evaluator.mask(fact))
    return build.some(fact.role, shorten(evaluator, fact.filler, others))
