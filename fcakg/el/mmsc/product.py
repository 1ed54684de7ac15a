"""The least common subsumer, as the product of description trees, reduced at every node."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import attrgetter

from fcakg.core.budget import Meter
from fcakg.el import build
from fcakg.el.structure import implies, most_specific, position
from fcakg.el.tree import BOTTOM, Op, Role, Tree
from fcakg.graph.literals import UNORDERED

#: The mmsc engine counts steps, each about a visit to one conjunct. This is the work of one.
STEP = 333
_STEPS_OF_A_PAIR = 20
_ORDER = attrgetter("order")


@dataclass
class Product:
    """Multiplies trees, remembering each pair, until its work is used up.

    It takes its steps in a fixed order, so what a turn leaves behind is the same in every process.
    """

    meter: Meter
    _pairs: dict[tuple[Tree, Tree], Tree] = field(default_factory=dict)
    _nameless: dict[Tree, Tree] = field(default_factory=dict)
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
        """The most specific fillers that follow from one of `left` and from one of `right`.

        No filler implies another of its own side.
        """
        left, right = set(left), set(right)
        # A filler on both sides implies all its products, so it takes part in none.
        shared = left & right
        found = set(shared)
        ours, theirs = (sorted(side - shared, key=_ORDER) for side in (left, right))
        self.spend(len(ours) + len(theirs))
        if ours and theirs:
            our_names, their_names = _by_value(ours), _by_value(theirs)
            for name in filter(their_names.__contains__, our_names):
                found.update(self._products(our_names[name], their_names[name]))
            # Among all other pairs the name is lost, and many fillers are alike without it.
            if our_names or their_names:
                ours, theirs = (most_specific(map(self.without_name, s)) for s in (ours, theirs))
            if len(ours) > 1 and len(theirs) > 1:
                # One that follows from the other side also implies all its products.
                strongest = set(most_specific([*shared, *ours, *theirs]))
                implied = ({*ours, *theirs} - strongest) | (set(ours) & set(theirs))
                found |= implied
                ours, theirs = ([f for f in side if f not in implied] for side in (ours, theirs))
            found.update(self._products(ours, theirs))
        self.spend(sum(len(tree.parts) + 1 for tree in found))
        return most_specific(found)

    @contextmanager
    def turn(self, steps: int) -> Iterator[None]:
        """Allow a block no more than so many of the steps that are left."""
        whole = self.meter
        self.meter = Meter(min(whole.left, steps * STEP), whole.deadline, whole)
        try:
            yield
        finally:
            self.meter = whole

    def spend(self, steps: int) -> None:
        """Pay in advance, so what does not fit is never done and costs only what was left."""
        meter, work = self.meter, steps * STEP
        if work > meter.allowance - meter.spent or meter.is_late:
            meter.spend(min(work, meter.left))
            raise meter.refusal(
                "the most specific expression",
                "lower `depth`, choose fewer `roles`, leave `values` and `inverse` out",
            )
        meter.spend(work)

    def _products(self, left: list[Tree], right: list[Tree]) -> list[Tree]:
        self.spend(_STEPS_OF_A_PAIR * len(left) * len(right))
        return [self.lcs(one, other) for one in left for other in right]

    def _multiply(self, left: Tree, right: Tree) -> Tree:
        one, other = left.root, right.root
        parts = list(one.names & other.names)
        if one.bounds or other.bounds:
            shared = [limit for limit in one.bounds if implies(right, limit)]
            parts += most_specific(shared + [b for b in other.bounds if implies(left, b)])
        for role in filter(other.fillers.__contains__, one.fillers):
            key = role, one.fillers[role], other.fillers[role]
            if key not in self._restrictions:
                self._restrictions[key] = [build.some(role, f) for f in self.fillers(*key[1:])]
            parts += self._restrictions[key]
        self.spend(len(parts))
        return build.reduced_conjunction(parts)

    def without_name(self, tree: Tree) -> Tree:
        if tree not in self._nameless:
            first, *rest = tree.conjuncts or [tree]
            # A number or date keeps its name, which may satisfy the other side's bounds.
            drops = first.op is Op.VALUE and position(first.name)[0] == UNORDERED
            self._nameless[tree] = build.reduced_conjunction(rest) if drops else tree
        return self._nameless[tree]


def _by_value(trees: list[Tree]) -> dict[Tree, list[Tree]]:
    named = defaultdict(list)
    for tree in trees:
        if (parts := tree.conjuncts) and parts[0].op is Op.VALUE:
            named[parts[0]].append(tree)
    return named
