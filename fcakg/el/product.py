"""The least common subsumer, as the product of description trees, reduced at every node."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from fcakg.el import build
from fcakg.el.structure import implies, most_specific, position
from fcakg.el.tree import BOTTOM, Op, Role, Tree
from fcakg.errors import LimitError
from fcakg.graph.literals import UNORDERED

#: The work allowed for one product, counted in conjuncts visited.
MAX_WORK = 30_000_000
_WORK_OF_A_PAIR = 20


@dataclass(frozen=True)
class _Root:
    """The conjuncts of a tree, by kind."""

    names: frozenset[Tree]
    bounds: list[Tree]
    fillers: dict[Role, frozenset[Tree]]
    #: The tree without the entity that it names.
    anonymous: Tree


@dataclass
class Product:
    """Multiplies trees, remembering each pair, until its work is used up."""

    work_left: int = MAX_WORK
    _pairs: dict[tuple[Tree, Tree], Tree] = field(default_factory=dict)
    _roots: dict[Tree, _Root] = field(default_factory=dict)
    _restrictions: dict[tuple[Role, frozenset[Tree], frozenset[Tree]], list[Tree]] = field(
        default_factory=dict
    )

    def lcs(self, left: Tree, right: Tree) -> Tree:
        """The most specific tree that both imply. Beyond ⊓ and ∃, that is their union."""
        if left is right or BOTTOM in (left, right):
            return right if left is BOTTOM else left
        if not (left.conjunctive and right.conjunctive):
            return build.union([left, right])
        if (left, right) not in self._pairs:
            self._pairs[left, right] = self._pairs[right, left] = self._multiply(left, right)
        return self._pairs[left, right]

    def fillers(self, left: Iterable[Tree], right: Iterable[Tree]) -> list[Tree]:
        """The most specific fillers that follow from one of `left` and from one of `right`."""
        left, right = set(left), set(right)
        # A filler on both sides implies all its products, so it takes part in none.
        found = left & right
        left, right = left - found, right - found
        if left and right:
            left_named, right_named = self._by_value(left), self._by_value(right)
            for name in left_named.keys() & right_named.keys():
                found.update(self._products(left_named[name], right_named[name]))
            # Among all other pairs the name is lost, and many fillers are alike without it.
            unnamed = [{self._root(tree).anonymous for tree in side} for side in (left, right)]
            found.update(self._products(*map(most_specific, unnamed)))
        self.spend(len(found) + len(left) + len(right))
        return most_specific(found)

    def renew(self) -> None:
        """Start the next question with a full allowance, and with what is remembered."""
        self.work_left = MAX_WORK

    def spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise LimitError(
                "the most specific expression is too large to build; "
                "lower the depth, choose fewer roles, or leave values and inverses out"
            )

    def _products(self, left: list[Tree], right: list[Tree]) -> list[Tree]:
        self.spend(_WORK_OF_A_PAIR * len(left) * len(right))
        return [self.lcs(one, other) for one in left for other in right]

    def _multiply(self, left: Tree, right: Tree) -> Tree:
        one, other = self._root(left), self._root(right)
        parts = list(one.names & other.names)
        if one.bounds or other.bounds:
            shared = [limit for limit in one.bounds if implies(right, limit)]
            parts += most_specific(shared + [b for b in other.bounds if implies(left, b)])
        for role in one.fillers.keys() & other.fillers.keys():
            key = role, one.fillers[role], other.fillers[role]
            if key not in self._restrictions:
                self._restrictions[key] = [build.some(role, f) for f in self.fillers(*key[1:])]
            parts += self._restrictions[key]
        self.spend(len(parts))
        return build.reduced_conjunction(parts)

    def _by_value(self, trees: set[Tree]) -> dict[Tree, list[Tree]]:
        named = defaultdict(list)
        for tree in trees:
            if tree.conjuncts and tree.conjuncts[0].op is Op.VALUE:
                named[tree.conjuncts[0]].append(tree)
        return named

    def _root(self, tree: Tree) -> _Root:
        if tree not in self._roots:
            parts = tree.conjuncts
            fillers = defaultdict(list)
            for part in parts:
                if part.op is Op.SOME:
                    fillers[part.role].append(part.filler)
            bounds = [part for part in parts if part.op is Op.RANGE]
            names = frozenset(part for part in parts if part.op in (Op.CLASS, Op.VALUE))
            # A number or date keeps its name, which may satisfy the other side's bounds.
            is_entity = parts and parts[0].op is Op.VALUE and not _ordered(parts[0])
            anonymous = build.reduced_conjunction(parts[1:]) if is_entity else tree
            by_role = {role: frozenset(below) for role, below in fillers.items()}
            self._roots[tree] = _Root(names, bounds, by_role, anonymous)
        return self._roots[tree]


def _ordered(value: Tree) -> bool:
    return position(value.name)[0] != UNORDERED
