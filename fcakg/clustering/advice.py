"""Which further options would tell more about a graph."""

import numpy as np

from fcakg import bits
from fcakg.clustering.result import Clustering
from fcakg.el import build
from fcakg.el.language import Language
from fcakg.el.tree import Role, Tree
from fcakg.graph.iris import BLANK

_TRIED, _SHOWN = 30, 2
#: A group is worth a hint if it holds between these shares of the objects, and overlaps no short
#: attribute by more than the third.
_SMALLEST, _LARGEST, _KNOWN = 0.05, 0.8, 0.7


def missed_groups(result: Clustering) -> dict[str, list[Tree]]:
    """For each option that is off, sizeable groups that it would find and this result cannot."""
    language = result.scope.language
    if language.depth == 0:
        return {}
    forward = [role for role in language.roles if not role.inverse]
    offers = {
        "values": [] if language.values else _common_values(result, forward),
        "inverse": [] if language.inverse else [build.some(Role(r.iri, True)) for r in forward],
        "ranges": [] if language.thresholds else _halves(result, forward),
    }
    missed = {option: _new(result, trees) for option, trees in offers.items()}
    return {option: trees for option, trees in missed.items() if trees}


def _common_values(result: Clustering, roles: list[Role]) -> list[Tree]:
    scope, counted = result.scope, []
    objects = scope.evaluator.mask_of(scope.level.nodes)
    for role in roles:
        sources, targets = scope.evaluator.edges(role)
        tally = np.bincount(targets[objects[sources]])
        for node in np.flatnonzero(_sizeable(tally, scope.width)).tolist():
            counted.append((-int(tally[node]), role, result.graph.term(node)))
    named = (entry for entry in sorted(counted)[:_TRIED] if not entry[2].startswith(BLANK))
    return [build.some(role, build.value(term)) for _, role, term in named]


def _halves(result: Clustering, roles: list[Role]) -> list[Tree]:
    split = Language.of(result.graph, 1, [role.iri for role in roles], ranges=1)
    return [build.some(role, bound) for role in roles for bound in split.bounds(role)[:1]]


def _sizeable(sizes: bits.Ids, width: int) -> bits.Mask:
    return (sizes >= max(3, _SMALLEST * width)) & (sizes <= _LARGEST * width)


def _new(result: Clustering, trees: list[Tree]) -> list[Tree]:
    scope, new = result.scope, []
    short = scope.level.columns[scope.level.costs <= 4]
    sizes = bits.count(short)
    for tree in trees:
        extent = scope.extent(scope.evaluator.mask(tree))
        size = bits.count(extent)
        if _sizeable(size, scope.width):
            similar = np.flatnonzero((sizes > _KNOWN * size) & (_KNOWN * sizes < size))
            shared = bits.count(short[similar] & extent)
            if not (shared > _KNOWN * (sizes[similar] + size - shared)).any():
                new.append(tree)
        if len(new) == _SHOWN:
            break
    return new
