"""The facts that nodes have themselves. Unlike a level, this keeps all that share an extent."""

from collections.abc import Iterator

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits
from fcakg.el import build
from fcakg.el.attributes.candidates import Candidates
from fcakg.el.attributes.classes import class_candidates
from fcakg.el.attributes.generator import Offer, lift
from fcakg.el.attributes.level import Level
from fcakg.el.evaluation import Evaluator
from fcakg.el.language import Language
from fcakg.el.tree import Role, Tree

#: The most classes of values, and the most cells that they take.
_FILLERS, _FILLER_CELLS = 1_000, 1 << 27


def direct_facts(
    evaluator: Evaluator, language: Language, level: Level, most: int
) -> tuple[dict[Tree, Bits], bool]:
    """The `most` commonest over a level's nodes with their columns, and whether those are all.

    They are the classes and, for each role of the language, its values and ranges, that it is
    filled, and the commonest classes that values are stated to be.
    """
    offer = Offer(evaluator, language, level.nodes, level if language.depth else None, depth=1)
    named = (kind for edges in offer.edges for kind in offer.named(edges, intervals=False))
    kinds = [offer.classes(), *named, *_lifted(offer)]
    sizes = np.concatenate([kind.sizes for kind in kinds])
    count = int(np.count_nonzero(sizes))
    kept = np.zeros(len(sizes), bool)
    kept[np.argsort(-sizes, kind="stable")[: min(most, count)]] = True
    ends = np.cumsum([len(kind.keys) for kind in kinds])
    facts: dict[Tree, Bits] = {}
    for kind, own in zip(kinds, np.split(kept, ends[:-1]), strict=True):
        if len(keys := kind.keys[own]):
            trees = (level.cook(kind.recipe(key)) for key in keys.tolist())
            facts.update(zip(trees, kind.columns(keys), strict=True))
    return facts, count <= most


def _lifted(offer: Offer) -> Iterator[Candidates]:
    """For each role r, `∃r.⊤` and `∃r.C`."""
    graph, used = offer.evaluator.graph, [edges for edges in offer.edges if len(edges.targets)]
    is_reached = offer.evaluator.mask_of(offer.nodes[:0])
    for edges in used:
        is_reached[edges.targets] = True
    reached = np.flatnonzero(is_reached[: len(graph.entities)])
    classes = class_candidates(graph, reached)
    stated = len(np.unique(graph.types.gather(reached)[1]))
    keys = classes.keys[: min(stated, _FILLERS, _FILLER_CELLS // max(1, len(reached)))]
    # A literal has the position -1, and so the last row, which is empty.
    holds = np.pad(bits.transpose(classes.columns(keys), len(reached)), ((0, 1), (0, 0)))
    positions, fillers = offer.positions(reached), list(map(build.named, graph.classes.take(keys)))
    for edges in used:

        def recipe(at: int, role: Role = edges.role) -> Tree:
            return build.some(role, fillers[at])

        lifted = lift(edges, positions[edges.targets], holds, classes.costs[: len(keys)], recipe)
        yield lifted.candidates(np.flatnonzero(lifted.local.any(axis=1)), len(offer.nodes))
