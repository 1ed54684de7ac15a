"""Description trees, hash-consed: equal trees are one object, so a tree is really a DAG.

A tree holds IRIs and no labels. Build trees with `fcakg.el.build`, which keeps them reduced.
"""

import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from fcakg.errors import LimitError

MAX_DEPTH = 64
MAX_NESTING = 150


class Op(IntEnum):
    """What stands at the root of a tree. Conjuncts of one depth are written in this order."""

    BOTTOM = 0
    VALUE = 1  # {name}: an entity or a literal
    CLASS = 2  # name
    RANGE = 3  # [comparison name], where the name is a literal
    SOME = 4  # ∃role.filler
    AT_LEAST = 5  # ≥count role.filler
    AT_MOST = 6  # ≤count role.filler
    ONLY = 7  # ∀role.filler
    NOT = 8  # ¬filler
    OR = 9
    AND = 10  # of no parts, it is ⊤


class Role(NamedTuple):
    """A property, read forwards or backwards, for one step or for one or more."""

    iri: str
    inverse: bool = False
    transitive: bool = False

    @property
    def step(self) -> "Role":
        """The role that a transitive one repeats."""
        return Role(self.iri, self.inverse)


RESTRICTIONS = frozenset({Op.SOME, Op.AT_LEAST, Op.AT_MOST, Op.ONLY})
_BEYOND_EL = frozenset({Op.AT_LEAST, Op.AT_MOST, Op.ONLY, Op.NOT, Op.OR})


class Root(NamedTuple):
    """A tree's conjuncts by kind: classes and values, bounds, and the fillers of each `∃role`."""

    names: frozenset["Tree"]
    bounds: tuple["Tree", ...]
    fillers: dict[Role, frozenset["Tree"]]


class Tree:
    """One node and all below it. Never changed, and compared by identity."""

    __slots__ = (
        *("op", "name", "detail", "parts"),
        *("depth", "length", "nesting", "conjunctive", "order", "_root", "__weakref__"),
    )

    op: Op
    #: The IRI of a class or role, or the term of a value or bound.
    name: str
    #: (inverse, count) for a restriction, and then 1 if transitive; (upper, strict) for a range.
    detail: tuple[int, ...]
    parts: tuple["Tree", ...]
    #: Roles on the longest path; names and operators when written out; nodes on the longest path.
    depth: int
    length: int
    nesting: int
    #: Built from ⊓ and ∃ alone, with no transitive role.
    conjunctive: bool
    #: Sorts trees the same way in every process.
    order: tuple[Any, ...]
    _root: Root | None

    @property
    def root(self) -> Root:
        if self._root is None:
            parts, fillers = self.conjuncts, defaultdict(list)
            for part in parts:
                if part.op is Op.SOME:
                    fillers[part.role].append(part.parts[0])
            self._root = Root(
                frozenset(part for part in parts if part.op in (Op.CLASS, Op.VALUE)),
                tuple(part for part in parts if part.op is Op.RANGE),
                {role: frozenset(own) for role, own in fillers.items()},
            )
        return self._root

    @property
    def role(self) -> Role:
        return _role(self.name, self.detail)

    @property
    def count(self) -> int:
        return self.detail[1]

    @property
    def comparison(self) -> str:
        """Of a range: `>=`, `>`, `<=` or `<`."""
        upper, strict = self.detail
        return ("<" if upper else ">") + ("" if strict else "=")

    @property
    def filler(self) -> "Tree":
        return self.parts[0]

    @property
    def conjuncts(self) -> tuple["Tree", ...]:
        return self.parts if self.op is Op.AND else (self,)

    @property
    def disjuncts(self) -> tuple["Tree", ...]:
        return self.parts if self.op is Op.OR else (self,)

    @property
    def needs_statement(self) -> bool:
        """Whether a conjunct holds only for nodes that are named, or are in a certain statement."""
        return any(part.op in (Op.CLASS, Op.SOME, Op.AT_LEAST, Op.VALUE) for part in self.conjuncts)

    def __reduce__(self) -> tuple[Any, ...]:
        return intern, (self.op, self.name, self.detail, self.parts)

    def __repr__(self) -> str:
        return f"<Tree {self.op.name} {self.name} of depth {self.depth}>"


_interned: WeakValueDictionary[tuple[Any, ...], Tree] = WeakValueDictionary()
_interning = threading.Lock()


def intern(
    op: Op, name: str = "", detail: tuple[int, ...] = (), parts: tuple[Tree, ...] = ()
) -> Tree:
    """The one tree with this root and these parts, taken as they are."""
    key = (op, name, detail, parts)
    tree = _interned.get(key)
    if tree is not None:
        return tree
    tree = Tree()
    tree._root = None
    tree.op, tree.name, tree.detail, tree.parts = key
    tree.nesting = 1 + max([part.nesting for part in parts], default=0)
    if tree.nesting > MAX_NESTING:
        raise too_nested()
    tree.depth = max([part.depth for part in parts], default=0) + (op in RESTRICTIONS)
    tree.length = _own_length(tree) + sum([part.length for part in parts])
    plain = op not in _BEYOND_EL and len(detail) < 3
    tree.conjunctive = plain and all([part.conjunctive for part in parts])  # noqa: C419
    checksum = zlib.crc32(name.encode(errors="replace"))
    digest = hash((int(op), checksum, *detail, *[part.order[-1] for part in parts]))
    leading = detail if op is Op.RANGE else ()
    below = parts[0].name if parts else ""
    tree.order = (tree.depth, op, leading, name, detail, tree.length, below, digest)
    with _interning:
        return _interned.setdefault(key, tree)


@lru_cache(maxsize=1 << 12)
def _role(name: str, detail: tuple[int, ...]) -> Role:
    return Role(name, bool(detail[0]), len(detail) > 2)


def too_nested() -> LimitError:
    return LimitError(f"the expression is nested more than {MAX_NESTING} levels deep")


def _own_length(tree: Tree) -> int:
    if tree.op in RESTRICTIONS:
        return len(tree.detail) + tree.detail[0] + (tree.op in (Op.AT_LEAST, Op.AT_MOST))
    return max(1, len(tree.parts) - 1)


def subtrees(*roots: Tree) -> Iterator[Tree]:
    """Each distinct tree in the roots once, parts before the trees that hold them."""
    seen: set[Tree] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        tree, opened = stack.pop()
        if opened:
            yield tree
        elif tree not in seen:
            seen.add(tree)
            stack.append((tree, True))
            stack.extend((part, False) for part in reversed(tree.parts))


TOP = intern(Op.AND)
BOTTOM = intern(Op.BOTTOM)
