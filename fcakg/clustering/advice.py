"""What would tell more about a graph: other options, or other files."""

import numpy as np

from fcakg.clustering.result import Clustering
from fcakg.core import bits
from fcakg.el import build
from fcakg.el.language import Language
from fcakg.el.tree import Role, Tree
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.iris import BLANK, WDT

_TRIED, _SHOWN = 30, 2
#: A group is worth a hint if it holds between these shares of the objects, and overlaps no short
#: attribute by more than the third.
_SMALLEST, _LARGEST, _KNOWN = 0.05, 0.8, 0.7
#: A graph lacks data if under one in so many of its classes have instances.
_USED_CLASSES = 10
#: A summary may leave this share of the objects out without a word.
_LEFT_OUT = 0.25


def hints(result: Clustering) -> list[str]:
    """Sentences for whoever reads a result on the command line."""
    if lack := _lack_of_data(result):
        return [lack]
    lacks = _lack_of_classes(result), _lack_of_labels(result), _left_out(result)
    said = [hint for hint in lacks if hint]
    for option, trees in missed_groups(result).items():
        groups = " and ".join(str(result._scope.expression(tree)) for tree in trees)
        said.append(
            f"Try --{option}{' 3' * (option == 'ranges')}: it finds groups such as {groups}."
        )
    return said


def _lack_of_data(result: Clustering) -> str | None:
    """Clusters come from statements about entities, and an ontology has few or none."""
    graph = result._scope.graph
    used = len(graph.superclasses.reach(sorted_set(graph.types.targets)))
    if _USED_CLASSES * used < len(graph.classes) and len(graph.types.targets) < len(graph.classes):
        return (
            f"This looks like an ontology without its data: {used or 'none'} of its "
            f"{len(graph.classes):,} classes {'has' if used < 2 else 'have'} instances. Clusters "
            "group entities, not classes, so give the data's file as well."
        )
    if not len(graph.entities):
        return "The graph has no entities: nothing in it has a type or a role."
    return None if result._scope.width else "No entity fits `objects`."


def _lack_of_classes(result: Clustering) -> str | None:
    if len(result._scope.graph.classes):
        return None
    return "The graph has no classes. If a role states types, name it with `type_predicates`."


def _lack_of_labels(result: Clustering) -> str | None:
    graph = result._scope.graph
    roles = [role for role in graph.roles if role.startswith(WDT)]
    bare = [role for role in roles if graph.labels.get(role) is None]
    if 2 * len(bare) <= len(roles):
        return None
    return (
        f"Properties such as {graph.names.show(bare[0], 'role')} have no label here. Give a file "
        "with their labels as well, to read names in their place."
    )


def _left_out(result: Clustering) -> str | None:
    if not result.is_summary:
        return None
    columns, width = result._scope.level.columns, result._scope.width
    shown, telling = result.lattice.extents()[1:], columns[bits.count(columns) < width]
    outside, bare = (width - bits.count(np.bitwise_or.reduce(sets)) for sets in (shown, telling))
    if outside <= _LEFT_OUT * width:
        return None
    remedy = (
        "most have no class or role that sets them apart"
        if 2 * bare > outside
        else "raise `top` to see more"
    )
    return f"{outside / width:.0%} of the entities are in no cluster below the top; {remedy}."


def missed_groups(result: Clustering) -> dict[str, list[Tree]]:
    """For each option that is off, sizeable groups that it would find and this result cannot."""
    language = result._scope.language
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
    scope, counted = result._scope, []
    objects = scope.evaluator.mask_of(scope.level.nodes)
    for role in roles:
        sources, targets = scope.evaluator.edges(role)
        tally = np.bincount(targets[objects[sources]])
        for node in np.flatnonzero(_sizeable(tally, scope.width)).tolist():
            counted.append((-int(tally[node]), role, result._scope.graph.term(node)))
    named = (entry for entry in sorted(counted)[:_TRIED] if not entry[2].startswith(BLANK))
    return [build.some(role, build.value(term)) for _, role, term in named]


def _halves(result: Clustering, roles: list[Role]) -> list[Tree]:
    split = Language.of(result._scope.graph, 1, [role.iri for role in roles], ranges=1)
    return [build.some(role, bound) for role in roles for bound in split.bounds(role)[:1]]


def _sizeable(sizes: bits.Ids, width: int) -> bits.Mask:
    return (sizes >= max(3, _SMALLEST * width)) & (sizes <= _LARGEST * width)


def _new(result: Clustering, trees: list[Tree]) -> list[Tree]:
    scope, new = result._scope, []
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
