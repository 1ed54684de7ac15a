"""Trees in DL notation and in Manchester syntax. The parser reads both back."""

from collections.abc import Sequence
from functools import cached_property

from fcakg.el.syntax.spelling import TRANSITIVE_SIGNS, printable, quote, write_literal, write_name
from fcakg.el.tree import BOTTOM, RESTRICTIONS, TOP, Op, Tree
from fcakg.errors import LimitError
from fcakg.graph.literals import STRING, Literal, is_literal
from fcakg.graph.names import Kind, Names

MAX_PRINTED_LENGTH = 1_000_000
_SIGNS = {">=": "≥", "<=": "≤", ">": ">", "<": "<"}


def check_printable(tree: Tree) -> None:
    """A tree that shares its parts can be exponentially long as text."""
    if tree.length > MAX_PRINTED_LENGTH:
        raise LimitError(
            f"the expression has more than {MAX_PRINTED_LENGTH:,} names and operators, too many to "
            "write out; use a cluster's short description, or lower the depth"
        )


def is_interval(tree: Tree) -> bool:
    """Whether a tree is one bound, or a lower and an upper one."""
    return tree is not TOP and all(part.op is Op.RANGE for part in tree.conjuncts)


class _Notation:
    """What both notations share: brackets, junctions and names."""

    top: str
    bottom: str
    negation: str
    junctions: dict[Op, str]
    #: Whether names with spaces, and literals without their datatype, may stand bare.
    relaxed: bool

    def __init__(self, names: Names, brief: bool = False) -> None:
        self.names, self._cut = names, printable if brief else str
        self._written: dict[Tree, str] = {}

    def write(self, tree: Tree) -> str:
        if tree not in self._written:
            check_printable(tree)
            self._written[tree] = self._compose(tree)
        return self._written[tree]

    def _compose(self, tree: Tree) -> str:
        if tree is TOP or tree is BOTTOM:
            return self.top if tree is TOP else self.bottom
        if is_interval(tree):
            return self.interval(tree.conjuncts)
        if tree.op in self.junctions:
            return self.junctions[tree.op].join([self.operand(part) for part in tree.parts])
        if tree.op is Op.NOT:
            return self.negation + self.operand(tree.filler)
        if tree.op is Op.CLASS:
            return self.name(tree.name, "class")
        return f"{{{self.value(tree.name)}}}" if tree.op is Op.VALUE else self.restriction(tree)

    def operand(self, tree: Tree) -> str:
        return f"({self.write(tree)})" if self.needs_brackets(tree) else self.write(tree)

    def needs_brackets(self, tree: Tree) -> bool:
        return tree.op in self.junctions and tree is not TOP and not is_interval(tree)

    def name(self, term: str, kind: Kind) -> str:
        return write_name(self._cut(self.names.show(term, kind)), spaces=self.relaxed)

    def role_name(self, tree: Tree) -> str:
        name = self.name(tree.name, "role")
        # A bare sign at the end would make the role transitive.
        return quote(name, "'") if name.endswith(TRANSITIVE_SIGNS) else name

    def value(self, term: str) -> str:
        if is_literal(term):
            literal = Literal.from_term(term)
            if self.relaxed and self._is_cell(literal):
                return literal.text
            term = literal._replace(text=self._cut(literal.text)).term
            return write_literal(term, self.names, bare=self.relaxed)
        return self.name(term, "entity")

    def _is_cell(self, literal: Literal) -> bool:
        """Whether this is text from a table that the parser reads back without its quotes."""
        text, terms = literal.text, self.names.terms
        return (
            literal.datatype == STRING
            and literal.term in terms.get("literal", ())
            and self._from_tables
            and write_name(self._cut(text), spaces=True) == text
            and not self.names.matches(text, "entity")
        )

    @cached_property
    def _from_tables(self) -> bool:
        return not any(":" in role for role in self.names.terms.get("role", ()))

    def interval(self, bounds: Sequence[Tree]) -> str:
        raise NotImplementedError

    def restriction(self, tree: Tree) -> str:
        raise NotImplementedError


class DL(_Notation):
    """`Female ⊓ ∃sibling.∃child.⊤`"""

    top, bottom, negation, relaxed = "⊤", "⊥", "¬", True
    junctions = {Op.AND: " ⊓ ", Op.OR: " ⊔ "}  # noqa: RUF012

    def interval(self, bounds: Sequence[Tree]) -> str:
        limits = (write_literal(bound.name, Names(), bare=True) for bound in bounds)
        pairs = zip(bounds, limits, strict=True)
        return f"[{', '.join(f'{_SIGNS[bound.comparison]} {limit}' for bound, limit in pairs)}]"

    def restriction(self, tree: Tree) -> str:
        signs = {Op.AT_LEAST: f"≥{tree.count} ", Op.AT_MOST: f"≤{tree.count} ", Op.ONLY: "∀"}
        role = self.role_name(tree) + "⁻" * tree.role.inverse + "⁺" * tree.role.transitive
        return f"{signs.get(tree.op, '∃')}{role}.{self.operand(tree.filler)}"


class Manchester(_Notation):
    """`Female and (sibling some (child some Thing))`"""

    top, bottom, negation, relaxed = "Thing", "Nothing", "not ", False
    junctions = {Op.AND: " and ", Op.OR: " or "}  # noqa: RUF012

    def needs_brackets(self, tree: Tree) -> bool:
        return tree.op in RESTRICTIONS or tree.op is Op.NOT or super().needs_brackets(tree)

    def interval(self, bounds: Sequence[Tree]) -> str:
        datatype = self.names.abbreviate(Literal.from_term(bounds[0].name).datatype)
        limits = ", ".join(f"{bound.comparison} {self.value(bound.name)}" for bound in bounds)
        # Numbers compare across datatypes, and xsd:integer would leave fractions out.
        return f"{'xsd:decimal' if datatype == 'xsd:integer' else datatype}[{limits}]"

    def restriction(self, tree: Tree) -> str:
        role = "inverse " * tree.role.inverse + self.role_name(tree) + "+" * tree.role.transitive
        if tree.op is Op.SOME and tree.filler.op is Op.VALUE:
            return f"{role} value {self.value(tree.filler.name)}"
        words = {Op.AT_LEAST: f"min {tree.count}", Op.AT_MOST: f"max {tree.count}", Op.ONLY: "only"}
        any_literal = tree.filler is TOP and tree.name in self.names.data_roles
        filler = "rdfs:Literal" if any_literal else self.operand(tree.filler)
        return f"{role} {words.get(tree.op, 'some')} {filler}"
