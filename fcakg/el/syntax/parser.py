"""One parser for Manchester syntax and DL notation, which may be mixed.

union        := conjunction (("or" | "⊔") conjunction)*
conjunction  := primary (("and" | "that" | "⊓") primary)*
primary      := ("not" | "¬") primary | "(" union ")" | "{" values "}" | datatype? "[" bounds "]"
              | ("∃" | "∀" | "≥" n | "≤" n) role "." primary
              | role ("some" | "only" | "min" n | "max" n | "exactly" n) primary
              | role "value" value | "⊤" | "⊥" | "Thing" | "Nothing" | class
role         := "inverse"? name "⁻"? ("⁺" | "+")?
"""

import re
from collections.abc import Callable
from typing import NoReturn

from fcakg.el import build
from fcakg.el.syntax import spelling
from fcakg.el.tree import (
    BOTTOM,
    MAX_NESTING,
    RESTRICTIONS,
    TOP,
    Op,
    Role,
    Tree,
    subtrees,
    too_nested,
)
from fcakg.errors import InputError, UnknownNameError
from fcakg.graph.iris import XSD
from fcakg.graph.literals import LANGUAGE_STRING, Literal, is_literal
from fcakg.graph.names import Kind, Names

_LETTER = rf"[^\s{re.escape(spelling.SYMBOLS)}]"
# An apostrophe inside a word belongs to it, as in Côte d'Ivoire.
_WORD = re.compile(rf"{_LETTER}+(?:'{_LETTER}+)*")
# A dot ends the role of a DL restriction, unless it is in the host name of an IRI.
_DOTLESS_WORD = re.compile(rf"(?:\w+://[^/\s]*/)?(?:(?!\.){_LETTER}|(?<=\w)'(?=\w))+")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_SPACE = re.compile(r"\s*")
_QUOTED = re.compile(r"'(?:[^'\\]|\\.)*'", re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"', re.DOTALL)
_IRI = re.compile(r"<[^<>]*>")
_COUNT = re.compile(r"[0-9]{1,9}(?![0-9])")
_LANGUAGE = re.compile(r"@[A-Za-z]+(?:-+[A-Za-z0-9]+)*")
_COMPARISON = re.compile(r"[<>]=?|[≤≥]")
_COMPARISONS = {"≥": ">=", "≤": "<="}
_QUANTIFIERS = {"∃": "some", "∀": "only", "≥": "min", "≤": "max"}
_KINDS: dict[Op, Kind] = {Op.CLASS: "class", Op.VALUE: "entity"}
_KINDS |= dict.fromkeys(RESTRICTIONS, "role")
#: For a name that is of another kind than its place asks for.
_MISPLACED: dict[tuple[Kind, Kind], str] = {
    ("class", "entity"): "is an entity, not a class; write it in braces, or after 'value'",
    ("class", "role"): "is a role, not a class; follow it with 'some' or 'value'",
    ("entity", "class"): "is a class, not an entity; write it after 'some'",
}
TYPE_WORDS = frozenset({"a", "type", "rdf:type", "P31", "wdt:P31", "instance of"})


def parse_tree(text: str, names: Names) -> Tree:
    """The tree that a text stands for. Without a graph behind `names`, names stand as written."""
    if found := _SURROGATE.search(text):
        raise InputError(f"cannot read the expression (column {found.end()}): it is not Unicode")
    parser = _Parser(text, names)
    tree = parser.union()
    if parser.skip() < len(text):
        parser.fail("expected 'and', 'or' or the end")
    return tree


def resolved(tree: Tree, names: Names) -> Tree:
    """A tree that was parsed without a graph, with its names read as a graph's.

    An IRI that the graph lacks stays, and holds for nothing.
    """
    trees: dict[Tree, Tree] = {}
    for part in subtrees(tree):
        name, kind = part.name, _KINDS.get(part.op)
        if kind and not is_literal(name) and "://" not in name:
            name = (kind == "entity" and _text_value(name, names)) or names.resolve(name, kind)
        trees[part] = build.rebuilt(part.op, name, part.detail, [trees[p] for p in part.parts])
    return trees[tree]


def _text_value(name: str, names: Names) -> str | None:
    """The graph's string of this text, where no entity has it as a name."""
    term = Literal(name).term
    is_text = term in names.terms.get("literal", ()) and not names.matches(name, "entity")
    return term if is_text else None


class _Parser:
    def __init__(self, text: str, names: Names) -> None:
        self.text, self.names = text, names
        self.at = 0

    def union(self, nesting: int = 0) -> Tree:
        disjuncts = []
        while True:
            conjuncts = [self.primary(nesting + 1)]
            while self.symbol("⊓") or self.keyword("and", "that"):
                conjuncts.append(self.primary(nesting + 1))
            disjuncts.append(build.conjunction(conjuncts))
            if not (self.symbol("⊔") or self.keyword("or")):
                return build.union(disjuncts)

    def primary(self, nesting: int) -> Tree:
        # Each level of a tree may come with a pair of brackets.
        if nesting > 2 * MAX_NESTING:
            raise too_nested()
        if self.symbol("¬") or self.keyword("not"):
            return build.negation(self.primary(nesting + 1))
        if self.symbol("("):
            tree = self.union(nesting)
            self.expect(")")
            return tree
        if self.symbol("{"):
            return build.union(self.listed(self.value, "}"))
        if constant := self.symbol("⊤", "⊥"):
            return TOP if constant == "⊤" else BOTTOM
        if quantifier := self.symbol(*_QUANTIFIERS):
            count = self.count(_QUANTIFIERS[quantifier])
            role = self.role(_DOTLESS_WORD)
            filler = self.primary(nesting + 1) if self.symbol(".") else TOP
            return _restriction(_QUANTIFIERS[quantifier], count, role, filler)
        if self.symbol("["):
            return self.range(None)
        return self.class_or_restriction(nesting)

    def class_or_restriction(self, nesting: int) -> Tree:
        start = self.skip()
        if not self.keyword("inverse"):
            name, bare = self.name(_WORD)
            if self.symbol("["):
                return self.range(self.names.expand(name))
            marked = self.symbol("⁻", *spelling.TRANSITIVE_SIGNS)
            if not (marked or self.keyword(*_QUANTIFIERS.values(), "exactly", "value")):
                if bare and name in spelling.TOP_WORDS | spelling.BOTTOM_WORDS:
                    return TOP if name in spelling.TOP_WORDS else BOTTOM
                return build.named(self.resolve(name, "class"))
        self.at = start
        role = self.role(_WORD)
        word = self.keyword(*_QUANTIFIERS.values(), "exactly", "value")
        if word is None:
            self.fail("expected 'some', 'only', 'value', 'min', 'max' or 'exactly'")
        if word == "value":
            return build.some(role, self.value())
        count = self.count(word)
        filler = (
            TOP if word not in ("some", "only") and self.ends_here() else self.primary(nesting + 1)
        )
        return _restriction(word, count, role, filler)

    def role(self, word: re.Pattern[str]) -> Role:
        inverse = bool(self.keyword("inverse"))
        bracketed = inverse and self.symbol("(")
        name, bare = self.name(word)
        signed = bare and name.endswith(spelling.TRANSITIVE_SIGNS)
        if signed and not self.names.matches(name, "role"):
            name, transitive = name[:-1].rstrip(), True
        else:
            transitive = bool(self.symbol(*spelling.TRANSITIVE_SIGNS))
        if bracketed:
            self.expect(")")
        inverse ^= bool(self.symbol("⁻"))
        transitive = transitive or bool(self.symbol(*spelling.TRANSITIVE_SIGNS))
        return Role(self.resolve(name, "role"), inverse, transitive)

    def count(self, word: str) -> int:
        if word in ("some", "only"):
            return 0
        return int(self.match(_COUNT) or self.fail("expected a count of at most nine digits"))

    def value(self) -> Tree:
        if literal := self.literal():
            return build.value(self.names.value(literal))
        name, bare = self.name(_WORD)
        term = spelling.bare_literal(name, self.names) if bare else None
        if term is not None and term in self.names.terms.get("literal", ()):
            return build.value(term)
        # A number that is no literal of the graph may be the name of an entity, or a code.
        if term is None or self.names.matches(name, "entity"):
            return build.value(_text_value(name, self.names) or self.resolve(name, "entity"))
        return build.value(_text_value(name, self.names) or term)

    def literal(self) -> str | None:
        quoted = self.match(_STRING)
        if quoted is None:
            return None
        text = spelling.unquote(quoted)
        if language := self.match(_LANGUAGE):
            return Literal(text, LANGUAGE_STRING, language[1:].lower()).term
        if self.symbol("^^"):
            datatype = self.match(_IRI) or self.match(_WORD) or self.fail("expected a datatype")
            return Literal(text, self.names.expand(datatype)).term
        return Literal(text).term

    def range(self, datatype: str | None) -> Tree:
        def bound() -> Tree:
            sign = self.match(_COMPARISON) or self.fail("expected >=, >, <= or <")
            term = self.literal()
            if term is None:
                text = self.match(_WORD) or self.fail("expected a number or a date")
                is_year = datatype == XSD + "gYear"
                term = None if is_year else spelling.bare_literal(text)
                term = term or Literal(text, datatype or XSD + "string").term
            return build.bound(_COMPARISONS.get(sign, sign), term)

        return build.conjunction(self.listed(bound, "]"))

    def listed(self, item: Callable[[], Tree], closing: str) -> list[Tree]:
        items = [item()]
        while self.symbol(","):
            items.append(item())
        self.expect(closing)
        return items

    def name(self, word: re.Pattern[str]) -> tuple[str, bool]:
        """A name, and whether it was bare. Bare words run on until a keyword or a symbol."""
        if quoted := self.match(_QUOTED) or self.match(_STRING):
            return spelling.unquote(quoted), False
        if iri := self.match(_IRI):
            return iri, False
        words = []
        while (found := word.match(self.text, self.skip())) and not spelling.keyword(found[0]):
            words.append(found[0])
            self.at = found.end()
        if not words:
            unclosed = self.text.startswith(("'", '"', "<"), self.at)
            self.fail("this quotation or IRI is never closed" if unclosed else "expected a name")
        return " ".join(words), True

    def resolve(self, name: str, kind: Kind) -> str:
        if kind not in self.names.terms:
            return self.names.expand(name)
        try:
            return self.names.resolve(name, kind)
        except UnknownNameError as error:
            if self.names.matches(name, kind):
                raise
            if kind == "role" and name in TYPE_WORDS:
                raise UnknownNameError(
                    f"{name!r} states types, and is no role; write the class alone"
                ) from error
            for (wanted, other), advice in _MISPLACED.items():
                if wanted == kind and self.names.matches(name, other):
                    raise UnknownNameError(f"{name!r} {advice}") from error
            raise

    def ends_here(self) -> bool:
        start = self.skip()
        ends = self.symbol(")", "⊓", "⊔") or self.keyword("and", "that", "or")
        self.at = start
        return bool(ends) or start == len(self.text)

    def skip(self) -> int:
        space = _SPACE.match(self.text, self.at)
        self.at = space.end() if space else self.at
        return self.at

    def match(self, pattern: re.Pattern[str]) -> str | None:
        found = pattern.match(self.text, self.skip())
        if found is None:
            return None
        self.at = found.end()
        return found[0]

    def symbol(self, *symbols: str) -> str | None:
        found = next((s for s in symbols if self.text.startswith(s, self.skip())), None)
        self.at += len(found or "")
        return found

    def keyword(self, *wanted: str) -> str | None:
        found = _WORD.match(self.text, self.skip())
        word = spelling.keyword(found[0]) if found else None
        if word not in wanted or found is None:
            return None
        self.at = found.end()
        return word

    def expect(self, symbol: str) -> None:
        if not self.symbol(symbol):
            self.fail(f"expected {symbol!r}")

    def fail(self, cause: str) -> NoReturn:
        rest = self.text[self.skip() :]
        place = f"column {self.at + 1}, at {rest[:20]!r}" if rest else "at the end"
        raise InputError(f"cannot read the expression ({place}): {cause}")


def _restriction(word: str, count: int, role: Role, filler: Tree) -> Tree:
    if word in ("some", "only"):
        return build.some(role, filler) if word == "some" else build.only(role, filler)
    lower = build.at_least(count, role, filler) if word != "max" else TOP
    upper = build.at_most(count, role, filler) if word != "min" else TOP
    return build.conjunction([lower, upper])
