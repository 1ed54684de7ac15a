"""The few axioms that say most.

The best supported axioms are mostly accidents: nearly all people have an occupation, so nearly any
group of people implies it. An axiom is therefore worth the bits that it saves over the best guess
from a more general premise. Each one chosen makes its entities count for less, so that the next
tends to be about something else.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.el.attributes.level import Level
from fcakg.el.tree import TOP, Op
from fcakg.mining.background import AttributeRule
from fcakg.mining.inventory import Inventory

_MOST_JUDGED, _DISJOINT_SHARE = 3_000, 4
#: What an entity counts for after an axiom about it; and for the same role or class concluded.
_FADING, _REPEATING = 0.7, 0.2
#: What an axiom counts for with each more name in its premise.
_LENGTHENING = 0.8
#: An axiom from one filler of a role to another rests on the few entities that the role leads to.
_WITHIN_A_ROLE = 0.25


def most_telling(inventory: Inventory, rules: Sequence[AttributeRule], count: int) -> list[int]:
    """The positions of so many rules, ascending. Those of support 0 come last, and get a share."""
    held = sum(rule.support > 0 for rule in rules)
    apart = min(len(rules) - held, max(count // _DISJOINT_SHARE, count - held))
    last = _greedy(inventory, rules[held:], apart)
    return _greedy(inventory, rules[:held], count - apart) + [held + index for index in last]


def _greedy(inventory: Inventory, rules: Sequence[AttributeRule], count: int) -> list[int]:
    if len(rules) <= count:
        return list(range(len(rules)))
    judge, weights = _Judge(inventory), np.ones(len(inventory.graph.entities))
    hopes = np.array([judge.hope(rule) for rule in rules])
    shortlist = np.argsort(-hopes, kind="stable")[: max(_MOST_JUDGED, count)].tolist()
    worth = {index: judge.worth(rules[index]) for index in shortlist}
    queue = sorted((-value, index) for index, value in worth.items())
    chosen: list[int] = []
    concluded: dict[str, Bits] = defaultdict(lambda: bits.from_ids([], len(weights)))
    while len(chosen) < count:
        _, index = heapq.heappop(queue)
        members = judge.members(rules[index])
        subject = inventory.trees[rules[index].conclusion[0]].name
        repeats = bits.unpack(concluded[subject], len(weights))[members]
        own = weights[members] * np.where(repeats, _REPEATING, 1)
        value = worth[index] * own.mean() if len(members) else 0
        if queue and (-value, index) > queue[0]:
            heapq.heappush(queue, (-value, index))
        else:
            chosen.append(index)
            weights[members] *= _FADING
            concluded[subject] |= bits.from_ids(members, len(weights))
    return sorted(chosen)


class _Judge:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory, self.entities = inventory, inventory.size
        nodes = np.arange(len(inventory.graph.entities))
        self._level = Level(nodes, inventory.columns, inventory.costs, inventory.trees)
        self._is_class = np.array([tree.op is Op.CLASS for tree in inventory.trees])
        self._information = inventory.information.tolist()

    def members(self, rule: AttributeRule) -> Ids:
        """The entities that a rule is about."""
        if rule.support:
            return bits.ids(self.inventory.extent(rule.premise))
        return bits.ids(self.inventory.extent(rule.premise[-1:]))

    def hope(self, rule: AttributeRule) -> float:
        """The most that a rule can be worth."""
        if not rule.support:
            return self.worth(rule)
        surprise = max([self._information[attribute] for attribute in rule.conclusion])
        return float(rule.support * surprise * self._brevity(rule))

    def worth(self, rule: AttributeRule) -> float:
        inventory = self.inventory
        if not rule.support:
            # The entities that would have all conjuncts, were these independent.
            shares = inventory.supports[list(rule.premise)] / max(1, self.entities)
            return float(self.entities * shares.prod() * self._brevity(rule))
        extent, size = inventory.extent(rule.premise), rule.support + rule.misses
        general = self._level.holding(extent)
        general = general[inventory.supports[general] > size]
        expected = min(self._expected(general, attribute) for attribute in rule.conclusion)
        return _saving(rule, expected) * self._brevity(rule)

    def _expected(self, general: Ids, attribute: int) -> float:
        """The largest share that has an attribute, among all entities or those of a general one."""
        columns, supports = self.inventory.columns, self.inventory.supports
        both = bits.count(columns[general] & columns[attribute])
        # That a class is most of the class above it takes nothing from it.
        above = self._is_class[attribute] & self._is_class[general] & (both == supports[attribute])
        shares = (both / supports[general])[~above & (both < supports[general])]
        return float(shares.max(initial=supports[attribute] / (self.entities + 1)))

    def _brevity(self, rule: AttributeRule) -> float:
        trees = self.inventory.trees
        qualified = {trees[a].name for a in rule.premise if trees[a].parts not in ((), (TOP,))}
        within = all(trees[attribute].name in qualified for attribute in rule.conclusion)
        return float(_LENGTHENING ** self.inventory.cost(rule.premise) * _WITHIN_A_ROLE**within)


def _saving(rule: AttributeRule, expected: float) -> float:
    """The bits saved by coding with the rule's confidence, and not with the expected share."""
    confidence = rule.support / (rule.support + rule.misses)
    if confidence <= expected:
        return 0.0
    lost = rule.misses * np.log2((1 - expected) / (1 - confidence)) if rule.misses else 0
    return float(rule.support * np.log2(confidence / expected) - lost)
