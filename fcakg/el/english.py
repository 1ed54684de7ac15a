"""Trees in plain English. A role's own words decide whether it reads as a noun or a verb."""

import re

from fcakg.el.notation import check_printable, is_interval
from fcakg.el.structure import position
from fcakg.el.tree import BOTTOM, TOP, Op, Tree
from fcakg.graph.literals import DATE, STRING, Literal, is_literal
from fcakg.graph.names import Names

_PREPOSITIONS = frozenset(
    {"about", "after", "as", "at", "by", "for", "from", "in", "into", "of", "on", "to", "with"}
)
_AUXILIARIES = frozenset({"is", "was", "has", "had", "can", "does"})
_NUMBER_BOUNDS = {">=": "at least", ">": "more than", "<=": "at most", "<": "less than"}
_DATE_BOUNDS = {">=": "on or after", ">": "after", "<=": "on or before", "<": "before"}


def english(tree: Tree, names: Names) -> str:
    """A noun phrase for any one instance of the tree."""
    check_printable(tree)
    return _Phrases(names).thing(tree, "anything")


def clause(tree: Tree, names: Names) -> str:
    """A verb phrase for one conjunct, such as "has a child"."""
    return _Phrases(names).clause(tree)


class _Phrases:
    def __init__(self, names: Names) -> None:
        self.names = names

    def thing(self, tree: Tree, unknown: str = "something") -> str:
        if tree is BOTTOM:
            return "nothing"
        if tree.op is Op.OR:
            return "either " + ", or ".join(self.thing(part, unknown) for part in tree.parts)
        if is_interval(tree):
            return self._interval(tree)
        heads = [part for part in tree.conjuncts if part.op in (Op.CLASS, Op.VALUE)]
        if not heads:
            return unknown + self._that(tree.conjuncts)
        return self._head(heads[0]) + self._that(tuple(p for p in tree.conjuncts if p != heads[0]))

    def _head(self, tree: Tree) -> str:
        if tree.op is Op.CLASS:
            return with_article(self.names.show(tree.name, "class"))
        if not is_literal(tree.name):
            return self.names.show(tree.name)
        literal = Literal.from_term(tree.name)
        return (
            f'"{literal.text}"' if literal.language or literal.datatype == STRING else literal.text
        )

    def _interval(self, tree: Tree) -> str:
        words = _DATE_BOUNDS if position(tree.conjuncts[0].name)[0] == DATE else _NUMBER_BOUNDS
        return " and ".join(f"{words[b.comparison]} {self._head(b)}" for b in tree.conjuncts)

    def _that(self, parts: tuple[Tree, ...]) -> str:
        clauses = [self.clause(part) for part in parts]
        if len(clauses) > 1:
            return f" that {', '.join(clauses[:-1])} and {clauses[-1]}"
        return f" that {clauses[0]}" if clauses else ""

    def clause(self, tree: Tree) -> str:
        """What follows "that"."""
        if tree.op is Op.NOT and tree.filler.op is Op.SOME:
            return self._restriction(tree.filler, "no")
        if tree.op is Op.NOT:
            return f"is not {self._nested(tree.filler)}"
        if tree.op in (Op.AT_LEAST, Op.AT_MOST):
            side = "least" if tree.op is Op.AT_LEAST else "most"
            return self._restriction(tree, f"at {side} {tree.count}")
        if tree.op in (Op.SOME, Op.ONLY):
            return self._restriction(tree, "only" if tree.op is Op.ONLY else "")
        return f"is {self._nested(tree)}"

    def _nested(self, tree: Tree) -> str:
        """A phrase, in brackets if the reader could not tell where it ends."""
        is_list = len(tree.parts) > 1 and not is_interval(tree)
        return f"({self.thing(tree)})" if is_list else self.thing(tree)

    def _others(self, filler: Tree, amount: str) -> str:
        """What is at the far end of a role."""
        if amount in ("", "only"):
            return f"{amount} {self._nested(filler)}".lstrip()
        things = "nothing" if amount == "no" else f"{amount} thing{'s' * (amount[-2:] != ' 1')}"
        return things if filler is TOP else f"{things} ({self.thing(filler)})"

    def _restriction(self, tree: Tree, amount: str) -> str:
        words, is_noun = _reading(self.names.show(tree.name, "role"))
        filler = tree.filler
        if tree.role.inverse:
            others = self._others(filler, amount)
            return f"is the {words} of {others}" if is_noun else f"is what {others} {words}"
        if not is_noun:
            return f"{words} {self._others(filler, amount)}"
        if amount == "only":
            return f"has as {words} {self._others(filler, amount)}"
        if filler.op is Op.VALUE and not amount:
            return f"has {words} {self._head(filler)}"
        noun = _plural(words) if tree.op is not Op.SOME and tree.count != 1 else words
        subject = f"{amount} {noun}" if amount else with_article(words)
        if is_interval(filler):
            return f"has {subject} that is {self._interval(filler)}"
        if len(filler.conjuncts) > 1:
            return f"has {subject} ({self._that(filler.parts).lstrip()})"
        return f"has {subject}{self._that(filler.conjuncts)}"


def _reading(role: str) -> tuple[str, bool]:
    """A role as words, and whether they are a noun. Otherwise they start with a verb.

    >>> [_reading(role) for role in ("hasChild", "member of", "depicts")]
    [('child', True), ('is member of', False), ('depicts', False)]
    """
    if " " not in role:
        role = re.sub(r"(?<=[a-z])[A-Z](?![A-Z])", lambda m: " " + m[0].lower(), role)
        role = role.replace("_", " ").strip() or role
    first, *rest = role.split()
    ends_open = role.split()[-1] in _PREPOSITIONS
    if first == "has" and rest and not ends_open:
        return " ".join(rest), True
    # A plural noun looks like a verb too, but seldom stands first before a preposition or alone.
    is_verb = re.fullmatch(r"[a-z]+[^suia]s", first) and (ends_open or not rest)
    if first in _AUXILIARIES or is_verb:
        return role, False
    if re.fullmatch(r"\w{3,}ed", first) and rest and rest[0] in _PREPOSITIONS:
        return f"is {role}", False
    return (
        (f"is {role}", False) if ends_open or re.fullmatch(r"\w{3,}[^e]ed", role) else (role, True)
    )


def with_article(noun: str) -> str:
    vowel = re.match(r"(?i)(?!uni|use|eu|one)[aeiou]", noun)
    return f"{'an' if vowel else 'a'} {noun}"


def _plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    for ending, plural in [
        ("child", "children"),
        ("(?<=[^aeiou])y", "ies"),
        ("(?<=ss|ch|sh)", "es"),
    ]:
        if re.search(f"{ending}$", head):
            return re.sub(f"{ending}$", plural, head) + of + rest
    return head.removesuffix("s") + "s" + of + rest
