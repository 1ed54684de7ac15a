"""Trees in plain English. A role's own words decide whether it reads as a noun or a verb."""

from fcakg.el.structure import position
from fcakg.el.syntax.grammar import Form, plural, plural_verb, reading, verb_and_noun, with_article
from fcakg.el.syntax.notation import check_printable, is_interval
from fcakg.el.syntax.spelling import cut_short, visible
from fcakg.el.tree import BOTTOM, RESTRICTIONS, TOP, Op, Tree
from fcakg.graph.iris import ANY_ROLE
from fcakg.graph.literals import DATE, STRING, Literal, is_literal
from fcakg.graph.names import Names

_NUMBER_BOUNDS = {">=": "at least", ">": "more than", "<=": "at most", "<": "less than"}
_DATE_BOUNDS = {">=": "on or after", ">": "after", "<=": "on or before", "<": "before"}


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
        """A verb phrase for one conjunct, such as "has a child"."""
        if tree not in self._clauses:
            self._clauses[tree] = self._compose(tree)
        return self._clauses[tree]

    def _thing(self, tree: Tree, unknown: str = "something") -> str:
        if tree is BOTTOM:
            return "nothing"
        if tree.op is Op.OR:
            return "either " + ", or ".join(self._thing(part, unknown) for part in tree.parts)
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
        if literal.language or literal.datatype == STRING:
            return f'"{visible(cut_short(literal.text))}"'
        # Wikidata signs every number, and gives every day a time.
        return visible(cut_short(literal.text)).removeprefix("+").removesuffix("T00:00:00Z")

    def _interval(self, tree: Tree) -> str:
        words = _DATE_BOUNDS if position(tree.conjuncts[0].name)[0] == DATE else _NUMBER_BOUNDS
        return " and ".join(f"{words[b.comparison]} {self._head(b)}" for b in tree.conjuncts)

    def _that(self, parts: tuple[Tree, ...], several: bool = False) -> str:
        clauses = [plural_verb(self.clause(p)) if several else self.clause(p) for p in parts]
        if len(clauses) > 1:
            return f" that {', '.join(clauses[:-1])} and {clauses[-1]}"
        return f" that {clauses[0]}" if clauses else ""

    def _compose(self, tree: Tree) -> str:
        if tree.op in RESTRICTIONS and tree.role.transitive:
            return f"{self._restriction(tree, 'only' * (tree.op is Op.ONLY))} (at any distance)"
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
        return f"({self._thing(tree)})" if is_list else self._thing(tree)

    def _others(self, filler: Tree, amount: str) -> str:
        """What is at the far end of a role."""
        if amount in ("", "only"):
            return f"{amount} {self._nested(filler)}".lstrip()
        things = "nothing" if amount == "no" else f"{amount} thing{'s' * (amount[-2:] != ' 1')}"
        return things if filler is TOP else f"{things} ({self._thing(filler)})"

    def _restriction(self, tree: Tree, amount: str) -> str:
        if tree.name == ANY_ROLE:
            side = "from" if tree.role.inverse else "to"
            return f"is linked {side} {self._others(tree.filler, amount)}"
        form, words = reading(self.names.show(tree.name, "role"))
        filler = tree.filler
        if tree.role.inverse:
            return self._inverse(form, words, filler, amount)
        parts = verb_and_noun(words) if form is Form.VERB else None
        if parts and amount != "only" and (amount or filler.op is not Op.VALUE):
            return self._counted(*parts, tree, amount)
        if form in (Form.VERB, Form.RELATION):
            return f"{words} {self._others(filler, amount)}"
        if amount == "only":
            return f"has as {words} {self._others(filler, amount)}"
        if form is Form.PLURAL:
            if filler is TOP and amount in ("", "no"):
                return f"has {amount and 'no '}{words}"
            return self._having(filler, amount, f"among its {words}")
        if filler.op is Op.VALUE and not amount:
            if form is Form.QUALIFIED_NOUN:
                return self._having(filler, amount, f"as {with_article(words)}")
            return f"has {words} {self._head(filler)}"
        return self._counted("has", words, tree, amount)

    def _counted(self, verb: str, words: str, tree: Tree, amount: str) -> str:
        """Such as "has a child that is a doctor" or "teaches no course"."""
        filler, several = tree.filler, tree.count != 1
        noun = plural(words) if several else words
        subject = f"{amount} {noun}" if amount else with_article(words)
        if is_interval(filler):
            return f"{verb} {subject} that {'are' if several else 'is'} {self._interval(filler)}"
        said = self._that(filler.conjuncts, several)
        return f"{verb} {subject}{f' ({said.lstrip()})' if len(filler.conjuncts) > 1 else said}"

    def _inverse(self, form: Form, words: str, filler: Tree, amount: str) -> str:
        others = self._others(filler, amount)
        if form is Form.RELATION:
            return self._having(filler, amount, "as " + " ".join(words.split()[1:-1]))
        if form is Form.VERB and (parts := verb_and_noun(words)):
            return f"is the {parts[1]} that {others} {parts[0]}"
        if form is Form.VERB:
            return f"is what {others} {words}"
        return f"is {'among ' * (form is Form.PLURAL)}the {words} of {others}"

    def _having(self, filler: Tree, amount: str, capacity: str) -> str:
        """Such as "has France as a member". A filler with a clause of its own goes last."""
        others = self._others(filler, amount)
        return f"has {capacity} {others}" if filler.parts else f"has {others} {capacity}"
