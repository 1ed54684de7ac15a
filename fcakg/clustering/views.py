"""A clustering for people to read: as an outline, and as a Hasse diagram."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fcakg.clustering.clusters import Cluster, fitting, listing
from fcakg.core.text import counted
from fcakg.drawing.diagram import Diagram, Node
from fcakg.el.expression import Expression
from fcakg.errors import whole_number

if TYPE_CHECKING:
    from fcakg.clustering.result import Clustering

#: A result of more clusters than the first number is drawn as a summary of the second.
_READABLE, _DRAWN = 30, 16
_EXAMPLES = 3


def outline(result: "Clustering", width: int, syntax: str) -> str:
    """Each cluster under its smallest parent, with what it adds to that one, and some members."""
    below: dict[int | None, list[Cluster]] = {}
    for found in result[1:]:
        if found.size:
            below.setdefault(found.parents[-1].index, []).append(found)

    def written(said: Expression) -> str:
        return said.write(syntax, brief=True)

    def lines(parent: Cluster, indent: str) -> Iterator[tuple[Cluster, str]]:
        children = below.get(parent.index, [])
        for found in children:
            last = found is children[-1]
            said = found.description if parent.index == 0 else found.beyond(parent)
            text = ("⊓ " if syntax == "dl" else "and ") * bool(parent.index) + written(said)
            yield found, f"{indent}{'└' if last else '├'}─ {text}"
            yield from lines(found, indent + ("   " if last else "│  "))

    rows = [
        (result[0], written(result._scope.expression(result._scope.common()))),
        *lines(result[0], ""),
    ]
    digits = len(f"{result[0].size:,}")
    column = min(max(len(text) for _, text in rows), width * 3 // 5)
    printed, examples = [result.status], _examples(result, 2 * _EXAMPLES)
    for found, text in rows:
        line = f"{found.size:>{digits},}  {text:<{column}}  "
        printed.append(
            (line + fitting(examples[found.index], found.size, width - len(line))).rstrip()
        )
    return "\n".join(printed)


def _examples(result: "Clustering", count: int) -> dict[int | None, list[str]]:
    """Well-known members of each cluster. Smaller clusters pick first, and repeat each other
    as little as they can, or the same few hubs would stand everywhere."""
    shown: Counter[str] = Counter()
    chosen = {}
    for found in result[::-1]:
        chosen[found.index] = sorted(found.examples(4 * count), key=shown.__getitem__)[:count]
        shown.update(chosen[found.index][:_EXAMPLES])
    return chosen


def diagram(result: "Clustering", k: int | None) -> Diagram:
    """Cards that show a cluster's size, what it adds to its parents, and some members."""
    if k is not None:
        result = result.summary(whole_number("k", k, 1))
    elif not result.is_summary and not (result.exact and len(result) <= _READABLE):
        result = result.summary(_DRAWN)
    examples = _examples(result, _EXAMPLES)
    nodes = [_card(found, examples[found.index], result) for found in result]
    edges = [(upper, lower) for upper, lower in result.lattice.edges.tolist()]
    return Diagram(nodes, edges, result.status)


def _card(found: Cluster, examples: list[str], result: "Clustering") -> Node:
    said = found.added if found.index else result._scope.expression(result._scope.common())
    added = tuple(map(str, said.conjuncts)) or (("⊤",) if found.index == 0 else ())
    return Node(
        title=counted(found.size, "entity"),
        lines=added,
        footer=listing(examples, found.size),
        tooltip=f"{found.description}\n{listing(found.examples(30), found.size)}",
        weight=found.size / max(1, result._scope.width),
    )
