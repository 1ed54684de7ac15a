"""Trees in plain English. A role's own words decide whether it reads as a noun or a verb.

Where they make no sentence, it is written as a field: `runways: at least 4`.
"""

import re

from fcakg.el.structure import position
from fcakg.el.syntax.grammar import (
    Form,
    Reading,
    passive,
    plural,
    plural_verb,
    reading,
    spaced,
    takes_article,
    verb_and_noun,
    with_article,
)
from fcakg.el.syntax.notation import check_printable, is_interval
from fcakg.el.syntax.spelling import printable, visible
from fcakg.el.tree import BOTTOM, RESTRICTIONS, TOP, Op, Tree
from fcakg.graph.iris import ANY_ROLE
from fcakg.graph.literals import DATE, STRING, Literal, is_literal
from fcakg.graph.names import Names

_NUMBER_BOUNDS = {">=": "at least", ">": "more than", "<=": "at most", "<": "less than"}
_DATE_BOUNDS = {">=": "on or after", ">": "after", "<=": "on or before", "<": "before"}
#: For a bound on 1 January.
_YEAR_BOUNDS = {">=": "in or after", "<": "before"}
_MIDNIGHT, _NEW_YEAR = re.compile(r"T00:00:00Z?$"), re.compile(r"(-?\d+)(?:-01){0,2}")
_NOUNS = (Form.NOUN, Form.QUALIFIED_NOUN, Form.PLURAL)
_ANY_LEVEL = " (at any level)"


def english(tree: Tree, names: Names) -> str:
    """A noun phrase for any one instance of the tree."""
    return English(names).write(tree)


class English:
    """Writes phrases, and each clause once."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self._clauses: dict[Tree, str] = {}

    def write(self, tree: Tree) -> str:
        check_printable(tree)
        return self._thing(tree, "anything")

    def clause(self, tree: Tree) -> str:
        """A verb phrase for one conjunct, such as "has a child" or "has runways: at least 4"."""
        if tree not in self._clauses:
            field = self._field(tree)
            self._clauses[tree] = f"has {field}" if field else self._compose(tree)
        return self._clauses[tree]

    def _thing(self, tree: Tree, unknown: str = "something") -> str:
        if tree is BOTTOM:
            return "nothing"
        if tree.op is Op.OR:
            things = [self._thing(part, unknown) for part in tree.parts]
            is_simple = not any(part.parts for part in tree.parts)
            return _listed(things, "or") if is_simple else "either " + ", or ".join(things)
        if is_interval(tree):
            return self._interval(tree)
        heads = [part for part in tree.conjuncts if part.op in (Op.CLASS, Op.VALUE)]
        if not heads:
            return unknown + self._that(tree.conjuncts)
        head, rest = self._head(heads[0]), tuple(p for p in tree.conjuncts if p != heads[0])
        return head + (self._aside(head, rest) or self._that(rest))

    def _aside(self, head: str, parts: tuple[Tree, ...]) -> str | None:
        """Such as "(playlist track of: Jazz)" after "a Track", which a clause would repeat."""
        if len(parts) != 1 or (part := parts[0]).op is not Op.SOME or not part.role.inverse:
            return None
        form, words = self._reading(part)
        if form is not Form.NOUN or not head.lower().endswith(" " + words.split()[-1]):
            return None
        return f" ({words} of{_ANY_LEVEL * part.role.transitive}: {self._thing(part.filler)})"

    def _class(self, tree: Tree) -> str:
        name = printable(self.names.show(tree.name, "class"))
        return name if self.names.labels.get(tree.name) else spaced(name)

    def _uncounted(self, tree: Tree, words: str) -> str | None:
        """The class that a role leads to, if an article before it may be wrong."""
        if tree.op is not Op.SOME or tree.filler.op is not Op.CLASS:
            return None
        noun = self._class(tree.filler)
        return None if takes_article(words, noun) else noun

    def _head(self, tree: Tree) -> str:
        if tree.op is Op.CLASS:
            return with_article(self._class(tree))
        if not is_literal(tree.name):
            return printable(self.names.show(tree.name))
        literal = Literal.from_term(tree.name)
        text = visible(printable(literal.text))
        if literal.language or literal.datatype == STRING:
            return f'"{text}"'
        # Wikidata signs every number, and gives every day a time.
        return _MIDNIGHT.sub("", text.removeprefix("+"))

    def _interval(self, tree: Tree) -> str:
        bounds = tree.conjuncts
        if [bound.comparison for bound in bounds] == [">=", "<="]:
            return " to ".join(map(self._head, bounds))
        return " and ".join(map(self._bound, bounds))

    def _bound(self, bound: Tree) -> str:
        limit = self._head(bound)
        if position(bound.name)[0] != DATE:
            return f"{_NUMBER_BOUNDS[bound.comparison]} {limit}"
        if bound.comparison in _YEAR_BOUNDS and (year := _NEW_YEAR.fullmatch(limit)):
            return f"{_YEAR_BOUNDS[bound.comparison]} {year[1]}"
        return f"{_DATE_BOUNDS[bound.comparison]} {limit}"

    def _that(self, parts: tuple[Tree, ...], several: bool = False) -> str:
        """What follows a noun: its fields if it has nothing else, and otherwise its clauses."""
        fields = [field for part in parts if (field := self._field(part))]
        if len(fields) == len(parts):
            return f" with {'; '.join(fields)}" if fields else ""
        clauses = [plural_verb(self.clause(p)) if several else self.clause(p) for p in parts]
        said = _listed(clauses, "and")
        return f" that {said.removeprefix('is what ') if len(parts) == 1 else said}"

    def _reading(self, tree: Tree) -> Reading:
        of_literals = tree.name in self.names.data_roles or _is_data(tree.filler)
        return reading(printable(self.names.show(tree.name, "role")), of_literals)

    def _field(self, tree: Tree) -> str | None:
        """`role: value`, where the role's name makes no sentence, or only labels a literal."""
        negated = tree.op is Op.NOT
        inner = tree.filler if negated else tree
        if inner.op not in ((Op.SOME,) if negated else RESTRICTIONS) or inner.role.inverse:
            return None
        form, words = self._reading(inner)
        is_label = form in _NOUNS and tree.op is Op.SOME and _is_data(inner.filler)
        bare = self._uncounted(tree, words) if form in (*_NOUNS, Form.PLAIN) else None
        if form is not Form.PLAIN and not is_label and not bare:
            return None
        said = bare or self._others(inner, "no" if negated else _amount(inner))
        words = words.removeprefix("is ") if inner.filler.op is Op.VALUE else words
        return f"{words}{_ANY_LEVEL * inner.role.transitive}: {said}"

    def _compose(self, tree: Tree) -> str:
        if tree.op is Op.NOT and tree.filler.op is Op.SOME:
            return self._restriction(tree.filler, "no") + _ANY_LEVEL * tree.filler.role.transitive
        if tree.op is Op.NOT:
            return f"is not {self._nested(tree.filler)}"
        if tree.op in RESTRICTIONS:
            return self._restriction(tree, _amount(tree)) + _ANY_LEVEL * tree.role.transitive
        return f"is {self._nested(tree)}"

    def _nested(self, tree: Tree) -> str:
        """A phrase, in brackets if the reader could not tell where it ends."""
        is_list = len(tree.parts) > 1 and not is_interval(tree) and not _is_named(tree)
        return f"({self._thing(tree)})" if is_list else self._thing(tree)

    def _others(self, tree: Tree, amount: str) -> str:
        """What is at the far end of a restriction's role."""
        filler = tree.filler
        if amount in ("", "only"):
            return f"{amount} {self._nested(filler)}".lstrip()
        things = "nothing" if amount == "no" else f"{amount} thing{'s' * (amount[-2:] != ' 1')}"
        return things if filler is TOP else f"{things} ({self._thing(filler)})"

    def _restriction(self, tree: Tree, amount: str) -> str:
        if tree.name == ANY_ROLE:
            side = "from" if tree.role.inverse else "to"
            return f"is linked {side} {self._others(tree, amount)}"
        form, words = self._reading(tree)
        filler = tree.filler
        if tree.role.inverse:
            return self._inverse(form, words, tree, amount)
        if not amount and (bare := self._uncounted(tree, words)):
            return f"{words}: {bare}"
        parts = verb_and_noun(words) if form is Form.VERB else None
        if parts and amount != "only" and (amount or not _is_named(filler)):
            return self._counted(*parts, tree, amount)
        if form in (Form.VERB, Form.RELATION):
            return f"{words} {self._others(tree, amount)}"
        if amount == "only":
            return f"has as {words} {self._others(tree, amount)}"
        if form is Form.PLURAL:
            if filler is TOP and amount in ("", "no"):
                return f"has {amount and 'no '}{words}"
            return self._having(tree, amount, f"among its {words}")
        if _is_named(filler) and not amount:
            if form is Form.QUALIFIED_NOUN:
                return self._having(tree, amount, f"as {with_article(words)}")
            return f"has {words} {self._thing(filler)}"
        return self._counted("has", words, tree, amount)

    def _counted(self, verb: str, words: str, tree: Tree, amount: str) -> str:
        """Such as "has a child that is a doctor" or "teaches no course"."""
        filler, several = tree.filler, tree.count != 1 and amount != "no"
        noun = plural(words) if several else words
        subject = f"{amount} {noun}" if amount else with_article(words)
        if is_interval(filler):
            return f"{verb} {subject} that {'are' if several else 'is'} {self._interval(filler)}"
        said = self._that(filler.conjuncts, several)
        return f"{verb} {subject}{f' ({said.lstrip()})' if len(filler.conjuncts) > 1 else said}"

    def _inverse(self, form: Form, words: str, tree: Tree, amount: str) -> str:
        others = self._others(tree, amount)
        if form is Form.RELATION:
            return self._having(tree, amount, "as " + " ".join(words.split()[1:-1]))
        if form is Form.PLAIN:
            return f"is listed as {words} by {others}"
        if words == "is part of":
            return self._having(tree, amount, "as a part")
        if backwards := passive(words):
            return f"{backwards} {others}"
        if form is Form.VERB and (parts := verb_and_noun(words)):
            return f"is the {parts[1]} that {others} {parts[0]}"
        if form is Form.VERB:
            return f"is what {others} {words}"
        one = f"among the {words}" if form is Form.PLURAL else with_article(words)
        return f"is {one} of {others}"

    def _having(self, tree: Tree, amount: str, capacity: str) -> str:
        """Such as "has France as a member". A filler with a clause of its own goes last."""
        others = self._others(tree, amount)
        return f"has {capacity} {others}" if tree.filler.depth else f"has {others} {capacity}"


def _listed(items: list[str], word: str) -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else items[0]


def _amount(restriction: Tree) -> str:
    if restriction.op is Op.AT_MOST and restriction.count == 0:
        return "no"
    words = {Op.AT_LEAST: "at least {}", Op.AT_MOST: "at most {}", Op.ONLY: "only"}
    return words.get(restriction.op, "").format(restriction.count)


def _is_named(filler: Tree) -> bool:
    """Whether a filler is a value, or one of several."""
    return all(part.op is Op.VALUE for part in filler.disjuncts)


def _is_data(filler: Tree) -> bool:
    return all(
        is_interval(part) or (part.op is Op.VALUE and is_literal(part.name))
        for part in filler.disjuncts
    )
