"""Subsumption, also where shapes do not show it: `A ⊓ ∃r.⊤ ⊑ ∃r.∃r⁻.A`.

A tree without ¬, ∀ or counts is subsumed by another such tree exactly if the other one holds in
each of its least models, one for each way to settle its unions. A range is the union of the pieces
into which the other tree's bounds cut it. `∃r⁺.C` is the union of the paths of each length. Those
with more edges than the other tree has are all alike to it, so the first of them stands for all.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice, product

from fcakg.el import build
from fcakg.el.structure import implies
from fcakg.el.syntax.notation import is_interval
from fcakg.el.tree import BOTTOM, Op, Role, Tree, subtrees
from fcakg.errors import LimitError

MAX_MODEL_SIZE = 200_000
_NOT_POSITIVE = {Op.NOT, Op.ONLY, Op.AT_LEAST, Op.AT_MOST}
_OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">="}


def subsumed(sub: Tree, sup: Tree) -> bool:
    """Whether `sub ⊑ sup` in every graph. Different names are different entities."""
    if implies(sub, sup):
        return True
    nodes = list(subtrees(sub, sup))
    if sub.conjunctive and sup.conjunctive and not any(map(_joins_branches, nodes)):
        return False
    if not sup.conjunctive and (cuts := [tree for tree in subtrees(sup) if tree.op is Op.RANGE]):
        sub = _cut(sub, cuts)
    most_models = MAX_MODEL_SIZE // sub.length
    choices = (
        list(islice(_settled(sub, _steps(sup) + 1), most_models + 1)) if most_models else [sub]
    )
    if len(choices) > most_models:
        raise LimitError(f"the expression unfolds to more than {MAX_MODEL_SIZE:,} symbols")
    models = [model for model in map(_Model.least, choices) if model.consistent()]
    if any(model.satisfies(sub) and not model.satisfies(sup) for model in models):
        return False
    if any(node.op in _NOT_POSITIVE for node in nodes):
        raise LimitError(
            "with negation, 'only' or counts, this subsumption needs a full reasoner; "
            "compare the instances in a graph, or export the expressions as OWL"
        )
    return True


def _joins_branches(tree: Tree) -> bool:
    return tree.op is Op.VALUE or (tree.op is Op.SOME and tree.role.inverse)


def _cut(whole: Tree, cuts: list[Tree]) -> Tree:
    """The tree with each range as a union of pieces that lie on one side of each cut."""
    trees: dict[Tree, Tree] = {}
    for tree in subtrees(whole):
        if not is_interval(tree):
            trees[tree] = build.rebuilt(
                tree.op, tree.name, tree.detail, [trees[part] for part in tree.parts]
            )
            continue
        pieces = [tree]
        for cut in cuts:
            sides = cut, build.bound(_OPPOSITE[cut.comparison], cut.name)
            split = {build.conjunction([piece, side]) for piece in pieces for side in sides}
            # A cut on another scale leaves nothing on either side.
            pieces = list(split - {BOTTOM}) or pieces
        trees[tree] = build.union(pieces)
    return trees[whole]


def _steps(whole: Tree) -> int:
    """How many restrictions a tree has when written out, without the transitive ones."""
    counts: dict[Tree, int] = {}
    for tree in subtrees(whole):
        own = tree.op is Op.SOME and not tree.role.transitive
        counts[tree] = own + sum(counts[part] for part in tree.parts)
    return counts[whole]


def _settled(tree: Tree, longest: int) -> Iterator[Tree]:
    """The tree with one disjunct for each union and one path for each `∃r⁺`, in every way."""
    if tree.op is Op.OR:
        for part in tree.parts:
            yield from _settled(part, longest)
    elif tree.op is Op.AND and not tree.conjunctive:
        options = [list(islice(_settled(part, longest), MAX_MODEL_SIZE)) for part in tree.parts]
        yield from map(build.conjunction, product(*options))
    elif tree.op is Op.SOME and not tree.conjunctive:
        for path in _settled(tree.filler, longest):
            for _ in range(longest if tree.role.transitive else 1):
                yield (path := build.some(tree.role.step, path))
    else:
        yield tree


@dataclass
class _Model:
    """A small graph whose root is element 0. An element with a name exists once."""

    atoms: list[set[Tree]] = field(default_factory=list)
    links: dict[tuple[int, Role], set[int]] = field(default_factory=lambda: defaultdict(set))
    by_name: dict[Tree, int] = field(default_factory=dict)

    @classmethod
    def least(cls, tree: Tree) -> "_Model":
        model = cls()
        model._add(tree)
        return model

    def _add(self, tree: Tree) -> int:
        element = len(self.atoms)
        for part in tree.conjuncts:
            if part.op is Op.VALUE:
                element = self.by_name.setdefault(part, element)
        if element == len(self.atoms):
            self.atoms.append(set())
        for part in tree.conjuncts:
            if part.op in (Op.SOME, Op.AT_LEAST):
                for _ in range(min(part.count, 100)):
                    successor = self._add(part.filler)
                    self.links[element, part.role.step].add(successor)
                    self.links[successor, Role(part.name, not part.role.inverse)].add(element)
                    if len(self.atoms) > MAX_MODEL_SIZE:
                        break
            elif not part.parts:
                self.atoms[element].add(part)
        return element

    def _reached(self, element: int, role: Role) -> set[int]:
        found = frontier = self.links[element, role.step]
        while role.transitive and frontier:
            frontier = {far for near in frontier for far in self.links[near, role.step]} - found
            found = found | frontier
        return found

    def consistent(self) -> bool:
        return all(build.conjunction(atoms) is not BOTTOM for atoms in self.atoms)

    def satisfies(self, root: Tree) -> bool:
        @cache
        def holds(tree: Tree, element: int) -> bool:
            if tree.op in (Op.AND, Op.OR):
                results = (holds(part, element) for part in tree.parts)
                return all(results) if tree.op is Op.AND else any(results)
            if tree.op is Op.NOT:
                return not holds(tree.filler, element)
            if not tree.parts:
                return any(implies(atom, tree) for atom in self.atoms[element])
            fits = [holds(tree.filler, other) for other in self._reached(element, tree.role)]
            if tree.op is Op.ONLY:
                return all(fits)
            return sum(fits) <= tree.count if tree.op is Op.AT_MOST else sum(fits) >= tree.count

        return holds(root, 0)
