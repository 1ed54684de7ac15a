"""What `discover` found, as text: the kinds and their links, then the groups in each."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fcakg.clustering import naming, portrait
from fcakg.clustering.clusters import Cluster, fitting
from fcakg.core import bits
from fcakg.core.text import counted
from fcakg.el import build
from fcakg.el.expression import Expression
from fcakg.el.tree import TOP, Op, Role

if TYPE_CHECKING:
    from fcakg.clustering.result import Clustering

#: A link is shown if this share of a kind has it, and the second share of its ends are of a kind.
_LINKED, _MOSTLY = 0.25, 0.3
_LINKS, _TYPICAL, _EXAMPLES = 4, 3, 4


class Link(NamedTuple):
    """Where a path of roles leads from a share of a kind: to other `kinds`, or else to classes."""

    route: str
    targets: list[str]
    kinds: list[Cluster]
    share: float

    def __str__(self) -> str:
        share = f" ({self.share:.0%})" * (self.share < 0.995)
        return f"{self.route} → {', '.join(self.targets)}{share}"


class Placed(NamedTuple):
    """A cluster under so many groups, and what its name adds to the one that it stands under."""

    cluster: Cluster
    depth: int
    heading: str


def status(result: "Clustering") -> str:
    kinds = sum(found._is_kind for found in result)
    groups, new = len(result) - kinds - (not result[0]._is_kind), sum(c.is_new for c in result)
    found = f"{counted(kinds, 'kind')} and " * bool(kinds) + counted(groups, "group")
    unstated = f"; no class states {'the one' if new == 1 else f'the {new:,}'} with a +" * bool(new)
    return f"{found} among {counted(result._scope.width, 'entity')}{unstated}"


def chapters(result: "Clustering") -> Iterator[tuple[str, list[Placed]]]:
    """The kinds, then the groups in each, under their titles."""
    kinds = [found for found in result if found._is_kind]
    if kinds:
        yield "Kinds", [Placed(kind, 0, kind.name) for kind in kinds]
    groups = [found for found in result[1:] if not found._is_kind]
    for home in [*kinds, result[0]]:
        own = [found for found in groups if found._home.index == home.index]
        groups = [found for found in groups if found not in own]
        if own:
            title = f"Groups in {home.name}" if home._is_kind else "Other groups"
            yield title if kinds else "Groups", list(_nested(own, home))


def _nested(groups: list[Cluster], home: Cluster) -> Iterator[Placed]:
    """Each group under the smallest that holds it."""
    above = [next((other for other in groups[::-1] if found < other), home) for found in groups]

    def below(parent: Cluster, depth: int) -> Iterator[Placed]:
        for found, upper in zip(groups, above, strict=True):
            if upper is parent:
                yield Placed(found, depth, _heading(found, parent))
                yield from below(found, depth + 1)

    return below(home, 0)


def _heading(found: Cluster, parent: Cluster) -> str:
    if found.description.tree in found.clustering._names:
        return found.name
    known = parent.description.tree.conjuncts
    added = [part for part in found.description.tree.conjuncts if part not in known]
    return naming.name(added, found._scope.graph.names, short=True)


def fresh_examples(found: Cluster, shown: Counter[str]) -> list[str]:
    """Names that have not been shown yet come first, or a few hubs would stand everywhere."""
    terms = portrait.examples(found._scope, found._extent, 3 * _EXAMPLES)
    names = list(dict.fromkeys(map(found._scope.graph.names.plain, terms)))
    names = sorted(names, key=shown.__getitem__)[:_EXAMPLES]
    shown.update(names)
    return names


def report(result: "Clustering", width: int, syntax: str) -> str:
    kinds = [found for found in result if found._is_kind]
    printer = _Printer(result, max(width, 40), syntax)
    lines = [result.status]
    for title, entries in chapters(result):
        lines += ["", title]
        for entry in entries:
            found = entry.cluster
            lines += printer.kind(found, kinds) if found._is_kind else printer.group(*entry)
    return "\n".join(lines)


class _Printer:
    def __init__(self, result: "Clustering", width: int, syntax: str) -> None:
        self.names, self.width, self.syntax = result._scope.graph.names, width, syntax
        self.digits = len(f"{result[0].size:,}")
        self.shown: Counter[str] = Counter()

    def kind(self, kind: Cluster, kinds: list[Cluster]) -> Iterator[str]:
        yield from self._heading(kind, kind.name, "")
        margin = " " * (self.digits + 5)
        for link in links(kind, kinds)[:_LINKS]:
            yield f"{margin}{link}"
        yield from self._examples(kind, margin)

    def group(self, found: Cluster, depth: int, heading: str) -> Iterator[str]:
        indent = "    " * depth
        yield from self._heading(found, heading, indent)
        margin = " " * (self.digits + 5) + indent
        facts = [f"{share:.0%} {self._fact(fact)}" for fact, share in found.typical[:_TYPICAL]]
        if facts:
            yield from self._wrapped("typical: " + "; ".join(facts), margin, margin + "  ")
        yield from self._examples(found, margin)

    def _heading(self, found: Cluster, name: str, indent: str) -> Iterator[str]:
        start = f"{found.size:>{self.digits},} {'+' if found.is_new else ' '} {indent}"
        said = found.description.write(self.syntax, brief=True)
        is_class = found.description.tree.op is Op.CLASS
        text = name if is_class and self.syntax == "english" else f"{name} — {said}"
        return self._wrapped(text, start, " " * (len(start) + 4))

    def _examples(self, found: Cluster, margin: str) -> Iterator[str]:
        names = fresh_examples(found, self.shown)
        if said := fitting(names, found.size, self.width - len(margin) - len("such as: ")):
            yield f"{margin}such as: {said}"

    def _fact(self, fact: Expression) -> str:
        if self.syntax == "english":
            return naming.brief(fact.tree, self.names)
        return fact.write(self.syntax, brief=True)

    def _wrapped(self, text: str, first: str, rest: str) -> Iterator[str]:
        return iter(
            textwrap.wrap(
                text,
                self.width,
                initial_indent=first,
                subsequent_indent=rest,
                break_on_hyphens=False,
            )
        )


def links(kind: Cluster, kinds: list[Cluster]) -> list[Link]:
    """Where the roles of a kind lead: to other kinds first, and else to a class."""
    scope, graph = kind._scope, kind._scope.graph
    shares = bits.count(scope.level.columns & kind._extent) / max(1, kind.size)
    paths = (
        naming.path_of(scope.level.tree(at)) for at in np.flatnonzero(shares >= _LINKED).tolist()
    )
    found: dict[tuple[Role, ...], Link] = {}
    for roles in dict.fromkeys(roles for roles, end in paths if end is TOP and roles):
        reached = scope.mask(kind._extent)
        for role in roles:
            reached = scope.evaluator.image(role, reached)
        ends = np.flatnonzero(reached[: len(graph.entities)])
        if any(role.inverse for role in roles) or 2 * len(ends) <= reached.sum():
            continue
        inside = scope.extent(reached)
        targets = [(int(bits.count(inside & other._extent)), other) for other in kinds]
        named = [other for count, other in targets if count >= _MOSTLY * len(ends)]
        trees, labels = [o.description.tree for o in named], [o.name for o in named]
        if not named:
            tally = np.bincount(graph.types.gather(ends)[1], minlength=1)
            best = np.argsort(-tally, kind="stable")[:3]
            trees = [build.named(graph.classes[at]) for at in best if tally[at] >= 0.2 * len(ends)]
            labels = [naming.name([tree], graph.names) for tree in trees]
        if trees:
            fact = build.union(trees)
            for role in reversed(roles):
                fact = build.some(role, fact)
            share = bits.count(scope.extent(scope.evaluator.mask(fact)) & kind._extent) / kind.size
            found[roles] = Link(naming.route(roles, graph.names), labels, named, float(share))
    passed = {roles[:length] for roles in found for length in range(len(roles))}
    shown = [link for roles, link in found.items() if link.kinds or roles not in passed]
    return sorted(shown, key=lambda link: (not link.kinds, -link.share, len(link.route)))
