"""How a class differs from its parent, as one of the paper's seven categories."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fcakg.analogy.facts import FactTable, Statement
from fcakg.analogy.modelling import cues
from fcakg.analogy.modelling.differences import Difference, Differences, modifier
from fcakg.graph.literals import DATE, Literal, is_literal, magnitude

UNKNOWN = "unknown"
_WORD, _HUMP = re.compile(r"[^\W_]+(?:-owned)?"), re.compile(r"(?<=[a-z])(?=[A-Z])")


class Category(NamedTuple):
    """The `name`, one of `CATEGORIES` or "unknown", and the `evidence` for it in words."""

    name: str
    evidence: str = ""


def from_text(child: str, parent: str, description: str = "") -> Category:
    """The category that two English labels and the child's description point to.

    >>> from_text("iron wire", "wire")
    Category(name='material', evidence='the label adds "iron"')
    >>> from_text("scoreboard", "display", "board used for showing the score").name
    'purpose'
    >>> from_text("dog", "pet").name
    'unknown'
    """
    added = modifier(child, parent)
    words, in_label = _words(added), f'the label adds "{added}"'
    cued = {cues.MODIFIERS[word] for word in words if word in cues.MODIFIERS}
    cued.update(name for name, mark in cues.MARKS.items() if mark.search(added))
    if cued:
        return Category(min(cued, key=cues.CATEGORIES.index), in_label)
    for name, phrase in cues.PHRASES.items():
        if found := phrase.search(description):
            return Category(name, f'the description says "{found[0]}"')
    if words and cues.ADJECTIVE.fullmatch(words[-1]):
        return Category("property", in_label)
    if cues.PROPER_NAME.fullmatch(added) and child == f"{added} {parent}":
        return Category("instance", in_label)
    return Category(UNKNOWN)


class Categoriser:
    """Reads a difference: qualifiers first, then statements, then the label and description."""

    def __init__(self, facts: FactTable) -> None:
        self._facts, self._graph = facts, facts.graph
        self.differences = Differences(facts)
        self._of_thing = cache(self._kind_of_thing)
        self._named = cache(self._kind_of_name)

    def __call__(self, difference: Difference) -> Category:
        label = self._facts.label
        added = set(_words(difference.modifier))
        found = list(self._stated(difference))
        # A statement whose value is in the label is surely the one that the label means.
        for category, statement in found:
            if added.intersection(_words(label(statement.value))):
                return category
        if named := self._named(difference.modifier):
            return named
        text = from_text(
            label(difference.child),
            label(difference.parent),
            self._graph.descriptions.get(difference.child) or "",
        )
        if found and (text.name == "property" or not text.evidence.startswith("the label")):
            return min((pair[0] for pair in found), key=lambda c: cues.CATEGORIES.index(c.name))
        return text

    def _stated(self, difference: Difference) -> Iterator[tuple[Category, Statement]]:
        label = self._facts.label
        sources = [
            ("qualifier", difference.qualifiers),
            ("statement", difference.statements),
            ("all instances", difference.of_instances),
        ]
        for source, statements in sources:
            for statement in statements:
                if name := self._of_statement(statement):
                    said = f"{label(statement.predicate)}: {label(statement.value)}"
                    yield Category(name, f"{source}, {said}"), statement

    def _of_statement(self, statement: Statement) -> str | None:
        predicate, value = statement
        if predicate in cues.PROPERTIES:
            return cues.PROPERTIES[predicate]
        if predicate == cues.OF:
            return self._of_thing(value)
        if is_literal(value) and magnitude(Literal.from_term(value))[0] == DATE:
            return "temporal"
        named = map(cues.PROPERTY_WORDS.get, _words(self._facts.label(predicate)))
        return next(filter(None, named), None)

    def _kind_of_name(self, added: str) -> Category | None:
        """The category of a proper name in a label, such as "of Maryland"."""
        name = re.sub(r"^(of|in|from) (the )?", "", added)
        near = self._graph.names.matches(name, "entity") if name[:1].isupper() else []
        bearers = [term for term in near if self._facts.label(term) == name]
        kind = next(filter(None, map(self._of_thing, bearers)), None)
        # "In Islam" looks like a place until the graph shows that it is none.
        kind = kind or ("property" if bearers and added.startswith("in ") else None)
        return Category(kind, f'the label adds "{added}"') if kind else None

    def _kind_of_thing(self, term: str) -> str | None:
        """Whether a thing is a place, a time, a material or a living being, by its classes."""
        graph = self._graph
        if (entity := graph.entities.find(term)) is None:
            return None
        for iri in graph.classes.take(graph.types[entity]):
            head = _words(re.split(r" (?:of|in|with) ", self._facts.label(iri))[0])[-1:]
            if head and head[0] in cues.CLASS_WORDS:
                return cues.CLASS_WORDS[head[0]]
        return None


def _words(text: str) -> list[str]:
    """In lower case, with camelCase taken apart."""
    return _WORD.findall(_HUMP.sub(" ", text).lower())
