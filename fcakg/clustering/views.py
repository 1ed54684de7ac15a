"""A clustering as an outline for people to read."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fcakg.clustering import portrait
from fcakg.clustering.clusters import Cluster, fitting
from fcakg.el.expression import Expression

if TYPE_CHECKING:
    from fcakg.clustering.result import Clustering

_EXAMPLES, _CANDIDATES = 3, 24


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
    printed, examples = [result.status], varied_examples(result, 2 * _EXAMPLES)
    for found, text in rows:
        line = f"{found.size:>{digits},}  {text:<{column}}  "
        names = list(map(result._scope.graph.names.show, examples[found.index]))
        printed.append((line + fitting(names, found.size, width - len(line))).rstrip())
    return "\n".join(printed)


def varied_examples(result: "Clustering", count: int) -> dict[int | None, list[str]]:
    """The IRIs of well-known members of each cluster. Smaller clusters pick first, and repeat each
    other as little as they can, or the same few hubs would stand everywhere."""
    shown: Counter[str] = Counter()
    chosen = {}
    for found in result[::-1]:
        terms = portrait.examples(found._scope, found._extent, max(count, _CANDIDATES))
        chosen[found.index] = sorted(terms, key=shown.__getitem__)[:count]
        shown.update(chosen[found.index][:_EXAMPLES])
    return chosen
