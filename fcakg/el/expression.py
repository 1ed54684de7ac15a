"""The expression that users hold: a tree, and the names to write it with."""

from typing import Any
from weakref import WeakValueDictionary

from fcakg.el import build
from fcakg.el.english import english
from fcakg.el.notation import DL, Manchester
from fcakg.el.sparql import select
from fcakg.el.subsumption import subsumed
from fcakg.el.tree import Tree
from fcakg.graph.loading import as_graph
from fcakg.graph.names import Names

NO_NAMES = Names()
_LONGEST_REPR = 200

_expressions: WeakValueDictionary[tuple[Tree, Names], "Expression"] = WeakValueDictionary()


class Expression:
    """A class expression. `str()` gives DL notation, `<=` is subsumption, `&`, `|`, `~` combine.

    Expressions are equal when their reduced forms are, whatever labels they are shown with.
    """

    __slots__ = ("__weakref__", "names", "tree")

    tree: Tree
    names: Names

    def __new__(cls, tree: Tree, names: Names = NO_NAMES) -> "Expression":
        expression = super().__new__(cls)
        expression.tree, expression.names = tree, names
        return _expressions.setdefault((tree, names), expression)

    @property
    def depth(self) -> int:
        """The role depth: how deeply restrictions nest."""
        return self.tree.depth

    @property
    def length(self) -> int:
        """The number of names and operators. `Female ⊓ ∃child.⊤` has 5."""
        return self.tree.length

    @property
    def conjuncts(self) -> tuple["Expression", ...]:
        """The parts that `⊓` joins at the top. ⊤ has none."""
        return tuple(Expression(part, self.names) for part in self.tree.conjuncts)

    def manchester(self) -> str:
        """In Manchester syntax, as Protégé writes class expressions."""
        return Manchester(self.names).write(self.tree)

    def english(self) -> str:
        """In plain English."""
        return english(self.tree, self.names)

    def sparql(self, graph: Any) -> str:
        """A SELECT of one variable that finds the instances in the graph's own statements."""
        return select(self.tree, as_graph(graph))

    def __str__(self) -> str:
        return DL(self.names).write(self.tree)

    def __repr__(self) -> str:
        if self.length > _LONGEST_REPR:
            return f"<Expression of depth {self.depth} and length {self.length:,}>"
        return f"<Expression {self}>"

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __eq__(self, other: object) -> bool:
        return self.tree is other.tree if isinstance(other, Expression) else NotImplemented

    def __hash__(self) -> int:
        return int(self.tree.order[-1])

    def __le__(self, other: "Expression") -> bool:
        return subsumed(self.tree, other.tree) if isinstance(other, Expression) else NotImplemented

    def __lt__(self, other: "Expression") -> bool:
        return self <= other and not other <= self

    def __and__(self, other: "Expression") -> "Expression":
        return self.combined(other, build.conjunction([self.tree, other.tree]))

    def __or__(self, other: "Expression") -> "Expression":
        return self.combined(other, build.union([self.tree, other.tree]))

    def __invert__(self) -> "Expression":
        return Expression(build.negation(self.tree), self.names)

    def combined(self, other: "Expression", tree: Tree) -> "Expression":
        """A tree made from two expressions, with the names of the one that has a graph."""
        return Expression(tree, other.names if self.names is NO_NAMES else self.names)

    def __reduce__(self) -> tuple[Any, ...]:
        return Expression, (self.tree,) if self.names is NO_NAMES else (self.tree, self.names)
