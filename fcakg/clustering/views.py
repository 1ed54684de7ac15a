"""A clustering for people to read: as an outline, and as a Hasse diagram."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from fcakg.clustering.clusters import Cluster, listing
from fcakg.drawing.diagram import Diagram, Node
from fcakg.errors import whole_number

if TYPE_CHECKING:
    from fcakg.clustering.result import Clustering

#: A result of more clusters than the first number is drawn as a summary of the second.
_READABLE, _DRAWN = 30, 16
_EXAMPLES = 3


def outline(result: "Clustering", width: int) -> str:
    """Each cluster under its smallest parent, with what it adds to that one, and some members."""
    below: dict[int | None, list[Cluster]] = {}
    for found in result[1:]:
        if found.size:
            below.setdefault(found.parents[-1].index, []).append(found)

    def lines(parent: Cluster, indent: str) -> Iterator[tuple[Cluster, str]]:
        children = below.get(parent.index, [])
        for found in children:
            last = found is children[-1]
            text = found.description if parent.index == 0 else f"⊓ {found.beyond(parent)}"
            yield found, f"{indent}{'└' if last else '├'}─ {text}"
            yield from lines(found, indent + ("   " if last else "│  "))

    rows = [(result[0], _top(result)), *lines(result[0], "")]
    digits = len(f"{result[0].size:,}")
    column = min(max(len(text) for _, text in rows), width * 3 // 5)
    printed = [result.status]
    for found, text in rows:
        line = f"{found.size:>{digits},}  {text:<{column}}  "
        printed.append((line + _fitting(found, width - len(line))).rstrip())
    return "\n".join(printed)


def _fitting(found: Cluster, room: int) -> str:
    """As many examples as fit."""
    names = found.examples(2 * _EXAMPLES)
    texts = (listing(names[:count], found.size) for count in range(len(names), 0, -1))
    return next((text for text in texts if len(text) <= room), "")


def _top(result: "Clustering") -> str:
    return str(result.scope.expression(result.scope.chosen_by))


def diagram(result: "Clustering", k: int | None) -> Diagram:
    """Cards that show a cluster's size, what it adds to its parents, and some members."""
    if k is not None:
        result = result.summary(whole_number("k", k, 1))
    elif not result.is_summary and not (result.exact and len(result) <= _READABLE):
        result = result.summary(_DRAWN)
    nodes = [_card(found, result) for found in result]
    edges = [(upper, lower) for upper, lower in result.lattice.edges.tolist()]
    return Diagram(nodes, edges, f"{'Summary: ' * result.is_summary}{result.status}")


def _card(found: Cluster, result: "Clustering") -> Node:
    added = tuple(map(str, found.added.conjuncts)) if found.index else (_top(result),)
    return Node(
        title=f"{found.size:,} {'entity' if found.size == 1 else 'entities'}",
        lines=added,
        footer=listing(found.examples(_EXAMPLES), found.size),
        tooltip=f"{found.description}\n{listing(found.examples(30), found.size)}",
        weight=found.size / max(1, result.scope.width),
    )
