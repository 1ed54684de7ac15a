"""Why an answer is proposed: the rules that fire, and the statements that fire them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fcakg.core.bits import Ids
from fcakg.el.syntax.notation import DL
from fcakg.graph.adjacency import spans, within
from fcakg.graph.index import Index
from fcakg.graph.iris import TYPE
from fcakg.mining.completion import kernel
from fcakg.mining.completion.chains import ChainRules, new_walk
from fcakg.mining.completion.kernel import DOUBT
from fcakg.mining.completion.signs import Inquiry
from fcakg.mining.web import Web

#: A subject, a predicate and an object, as IRIs or literal terms.
Statement = tuple[str, str, str]
_MOST_REASONS, _MOST_FACTS = 5, 2_000


@dataclass(frozen=True)
class Reason:
    """A rule that speaks for an answer.

    Attributes:
        rule: The rule, such as `spouse ∘ child ⊑ child` or `∃wife.⊤ ⊑ Male`.
        support: The pairs, or the entities, that have both sides.
        cases: Those that have the left side.
        triples: The statements of the graph that make the left side hold here.
    """

    rule: str
    support: int
    cases: int
    triples: tuple[Statement, ...]

    @property
    def confidence(self) -> float:
        """`support / cases`."""
        return self.support / self.cases

    def __str__(self) -> str:
        return f"{self.rule} ({self.support:,} of {self.cases:,})"


class WebNames:
    """The terms and names of a web's nodes and steps."""

    def __init__(self, graph: Index) -> None:
        self.graph, self._notation = graph, DL(graph.names, brief=True)
        self.type_step = 2 * len(graph.roles)

    def term(self, node: int) -> str:
        nodes = self.graph.node_count
        return self.graph.term(node) if node < nodes else self.graph.classes[node - nodes]

    def statement(self, source: int, way: int, target: int) -> Statement:
        role = TYPE if way >= self.type_step else self.graph.roles[way // 2]
        subject, value = (target, source) if way % 2 else (source, target)
        return self.term(subject), role, self.term(value)

    def step(self, way: int) -> str:
        is_type = way >= self.type_step
        name = "rdf:type" if is_type else self._notation.name(self.graph.roles[way // 2], "role")
        return name + "⁻" * (way % 2)

    def fact(self, way: int, node: int) -> str:
        if way == self.type_step:
            return self._notation.name(self.term(node), "class")
        return f"∃{self.step(way)}.{{{self._notation.value(self.term(node))}}}"

    def chain(self, steps: list[int], head: int) -> str:
        """With its conclusion read forwards."""
        steps = [way ^ 1 for way in reversed(steps)] if head % 2 else steps
        return f"{' ∘ '.join(map(self.step, steps))} ⊑ {self.step(head & ~1)}"


def reasons(inquiry: Inquiry, wording: WebNames, source: int, answer: int) -> tuple[Reason, ...]:
    """The rules for an answer that are most confident, and short."""
    web, way = inquiry.web, inquiry.way
    found = [
        *_chains(inquiry, wording, source, answer),
        *_facts(web, wording, source, way, answer),
        *_facts(web, wording, answer, way ^ 1, source),
    ]
    graph, usual = wording.graph, len(web.run(answer, way ^ 1))
    everyone = len(graph.classes if way > wording.type_step else graph.entities)
    found.sort(key=lambda it: -it.support / (it.cases + DOUBT) / (1 + len(it.triples) / 10))
    commonplace = Reason(f"⊤ ⊑ {wording.fact(way, answer)}", usual, everyone, ())
    return tuple(found[:_MOST_REASONS]) or (commonplace,)


def _chains(inquiry: Inquiry, wording: WebNames, source: int, answer: int) -> Iterator[Reason]:
    rules: ChainRules = inquiry.rules
    web, trie, walk = inquiry.web, inquiry.trie, new_walk(inquiry.web)
    groups, _ = kernel.walk_from(web, trie, walk, np.int32(source), rules.longest, len(walk.node))
    paths = np.flatnonzero(walk.node[: walk.first_path[groups]] == answer)
    places = walk.chain[walk.first_path[: groups + 1].searchsorted(paths, "right") - 1]
    for place, path in dict(zip(places.tolist(), paths.tolist(), strict=True)).items():
        for rule in range(trie.first_rule[place], trie.first_rule[place + 1]):
            steps, nodes = rules.steps(int(rules.chains[rule])), [answer]
            for _ in steps:
                path = walk.before[path]
                nodes.insert(0, int(walk.node[path]))
            edges = zip(steps, pairwise(nodes), strict=True)
            triples = tuple(wording.statement(start, way, end) for way, (start, end) in edges)
            support, cases, _ = rules.counts[rule].tolist()
            yield Reason(wording.chain(steps, inquiry.way), support, cases, triples)


def _facts(web: Web, wording: WebNames, node: int, way: int, value: int) -> Iterator[Reason]:
    """The best rules from a fact of a node to `∃way.{value}`."""
    having, runs = np.sort(web.run(value, way ^ 1)), len(web.run_step)
    facts = web.facts[web.first_fact[node] : web.first_fact[node + 1]][-_MOST_FACTS:]
    named, conclusion = facts[facts < runs], wording.fact(way, value)
    starts, ends = web.first_target[named], web.first_target[named + 1]
    owners = np.repeat(np.arange(len(named)), ends - starts)
    supports = np.bincount(
        owners[within(web.targets[spans(starts, ends)], having)], minlength=len(named)
    )
    for at in _best(supports, ends - starts):
        step, end = int(web.run_step[named[at]]) ^ 1, int(web.run_node[named[at]])
        rule, triple = (
            f"{wording.fact(step, end)} ⊑ {conclusion}",
            wording.statement(node, step, end),
        )
        yield Reason(rule, int(supports[at]), int(ends[at] - starts[at]), (triple,))
    existentials = facts[facts >= runs][:-1].tolist()
    holders = [web.holding(fact) for fact in existentials]
    supports = np.array([within(having, own).sum() for own in holders], np.int64)
    cases = np.array([len(own) for own in holders], np.int64)
    for at in _best(supports, cases):
        premise, triples = _existential(web, wording, node, existentials[at] - runs)
        yield Reason(f"{premise} ⊑ {conclusion}", int(supports[at]), int(cases[at]), triples)


def _existential(
    web: Web, wording: WebNames, node: int, number: int
) -> tuple[str, tuple[Statement, ...]]:
    """`∃step.⊤` with an edge of the node; or `∃step.C`, with a type of that edge's target too."""
    if number < web.step_count:
        edge = wording.statement(node, number, int(web.run(node, number)[0]))
        return f"∃{wording.step(number)}.⊤", (edge,)
    graph, typing = wording.graph, wording.type_step
    way, filler = divmod(int(web.qualified[number - web.step_count]), 1 << 32)
    targets = web.run(node, way)
    targets = targets[targets < len(graph.entities)]
    owners, stated = graph.types.gather(targets)
    fitting = stated == filler
    if not fitting.any():
        fitting = np.isin(stated, graph.subclasses.reach(np.array([filler])))
    target, kind = int(targets[owners[fitting][0]]), graph.node_count + int(stated[fitting][0])
    triples = wording.statement(node, way, target), wording.statement(target, typing, kind)
    return f"∃{wording.step(way)}.{wording.fact(typing, graph.node_count + filler)}", triples


def _best(supports: Ids, cases: Ids) -> list[int]:
    order = np.argsort(-supports / (cases + DOUBT), kind="stable")[:_MOST_REASONS]
    return list(order[supports[order] > 0].tolist())
