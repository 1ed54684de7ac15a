"""From the exceptions to axioms, to the statements that are probably missing or wrong.

One missing type breaks many axioms: its own entity's, those about the classes above it, and those
of each entity that links to it. These are traced to the one statement that would mend them all.
A witness that inference added is never blamed, since the data has no statement about it to mend.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fcakg import bits, progress
from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.tree import TOP, Op, Tree
from fcakg.learning.mining.inventory import Inventory, Rule

#: In bits: what an axiom gains if it reaches all of its conclusion, and loses for each name.
_DEFINING, _LENGTHENING = 3.0, 0.3
#: A narrower class takes a wider one's place if it has at least this share of its weight.
_NARROWER = 0.25

#: An entity, and what it lacks.
Gap = tuple[int, Tree]


@dataclass(frozen=True)
class Evidence:
    """All the weight behind a gap, and its weightiest part: a rule and an exception to it."""

    total: float
    weight: float
    rule: int
    exception: int

    def __add__(self, other: "Evidence") -> "Evidence":
        best = self if self.weight >= other.weight else other
        return Evidence(self.total + other.total, best.weight, best.rule, best.exception)


def gaps(inventory: Inventory, rules: Sequence[Rule]) -> list[tuple[Gap, Evidence]]:
    """The gaps that the rules' exceptions point to, the likeliest first."""
    evaluator, direct = Evaluator(inventory.graph), _direct(inventory, rules)
    traced: dict[Gap, Evidence] = {}
    for gap, evidence in progress.track(direct.items(), "Tracing exceptions"):
        cause = _cause(evaluator, gap, direct)
        traced[cause] = traced[cause] + evidence if cause in traced else evidence
    _narrow(inventory, traced)
    return sorted(traced.items(), key=lambda item: (-item[1].total, item[0][0], item[0][1].order))


def _weight(inventory: Inventory, rule: Rule) -> float:
    """The odds that the rule is right, raised if it is short and is nearly a definition."""
    reach = rule.support / inventory.supports[rule.conclusion[0]]
    bonus = _DEFINING * reach - _LENGTHENING * inventory.cost(rule.premise + rule.conclusion)
    return float((rule.support + 1) / (rule.misses + 1) * 2**bonus)


def _direct(inventory: Inventory, rules: Sequence[Rule]) -> dict[Gap, Evidence]:
    """Each exception with its weightiest rule. Rules about one gap are too alike to add up."""
    weights = {index: _weight(inventory, rule) for index, rule in enumerate(rules) if rule.misses}
    found: dict[Gap, Evidence] = {}
    for index in sorted(weights, key=lambda index: -weights[index]):
        rule, weight = rules[index], weights[index]
        lacking = inventory.trees[rule.conclusion[0]]
        exceptions = bits.ids(inventory.exceptions(rule))
        for entity in inventory.graph.without_witnesses(exceptions).tolist():
            if (entity, lacking) not in found:
                found[entity, lacking] = Evidence(weight, weight, index, entity)
    return found


def _cause(evaluator: Evaluator, gap: Gap, direct: dict[Gap, Evidence]) -> Gap:
    """For a lack of `∃r.F`, blame a successor that is suspected of lacking F, or the only one."""
    entity, tree = gap
    if tree.op is not Op.SOME or tree.filler is TOP or tree.filler.op in (Op.VALUE, Op.RANGE):
        return gap
    graph = evaluator.graph
    role = graph.roles.find(tree.name)
    assert role is not None
    parts = [(part, evaluator.mask(part)) for part in tree.filler.conjuncts]
    successors = graph.without_witnesses(graph.successors(entity, role, tree.role.inverse))
    options = [
        (node, build.reduced_conjunction([part for part, mask in parts if not mask[node]]))
        for node in successors.tolist()
        if node < len(graph.entities)
    ]
    suspected = [option for option in options if option in direct]
    if suspected or len(options) == 1:
        likeliest = max(suspected, key=lambda option: direct[option].weight, default=options[0])
        return _cause(evaluator, likeliest, direct)
    return gap


def _narrow(inventory: Inventory, found: dict[Gap, Evidence]) -> None:
    """Where an entity lacks two attributes of which one implies the other, keep that one."""
    places = {tree: place for place, tree in enumerate(inventory.trees)}
    lacking = defaultdict(list)
    for entity, tree in found:
        if tree in places:
            lacking[entity].append(places[tree])
    for entity, own in lacking.items():
        own.sort(key=lambda place: (-inventory.supports[place], -inventory.costs[place], -place))
        for position, wide in enumerate(own[:-1]):
            gap, rest = (entity, inventory.trees[wide]), own[position + 1 :]
            inside = ~(inventory.columns[rest] & ~inventory.columns[wide]).any(axis=1)
            narrower = [
                (entity, inventory.trees[place])
                for place, fits in zip(rest, inside.tolist(), strict=True)
                if fits and _alike(inventory.trees[place], gap[1])
            ]
            best = max(narrower, key=lambda other: found[other].weight, default=None)
            if best is not None and found[best].weight > _NARROWER * found[gap].weight:
                found[best] = replace(found[best], total=found[best].total + found.pop(gap).total)


def _alike(one: Tree, other: Tree) -> bool:
    """Whether one statement could give an entity both: they are classes, or on the same role."""
    return one.op is other.op and (one.op is Op.CLASS or one.role == other.role)
