"""An analogy, and the expressions and the sentence that explain it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace

import numpy as np

from fcakg.analogy.facts import FactTable, Statement
from fcakg.analogy.generation.frames import Frame
from fcakg.analogy.hierarchy.metrics import NONE
from fcakg.core.bits import Ids
from fcakg.core.result import SHOWN, Rows
from fcakg.core.text import Excerpt
from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import Expression
from fcakg.el.language import Language
from fcakg.el.mmsc.specific import Specifics
from fcakg.el.syntax.english import english
from fcakg.el.syntax.grammar import with_article
from fcakg.el.tree import TOP, Op, Role, Tree
from fcakg.graph.adjacency import Adjacency
from fcakg.graph.names import Names

LEVELS = ("instance", "class")
INSTANCE, CLASS = LEVELS
TERMS, INSTANCES = "terms", "instances"

_MOST_CONJUNCTS = 2
_LEAST_SPECIFICITY = 0.55
#: Common hypernyms that take no article: mass nouns (a model-compiled list) and plurals.
_BARE_NOUN = re.compile(
    r"(.* )?(equipment|furniture|machinery|clothing|information|infrastructure|jewell?e?ry|music"
    r"|\w+ware|wildlife|livestock|vegetation|produce|waste|data|media|people|\w+[^suia]s)"
)


@dataclass(frozen=True)
class Analogy:
    """`first : first_class :: second : second_class`, and why.

    Attributes:
        level: "instance" or "class": what `first` and `second` are of the other two.
        kind: "sibling", "parent-child", "distant" or "same-class".
        expression: What both sides satisfy.
        first_expression: What `first` adds to it; likewise `second_expression`.
        holds_of: "terms" if these hold of `first` and `second`, "instances" if of all of theirs.
        sentence: The analogy in English.
        score: Comparable within one level of one run.
    """

    level: str
    kind: str
    first: str
    first_class: str
    second: str
    second_class: str
    expression: Expression
    first_expression: Expression
    second_expression: Expression
    holds_of: str = field(repr=False)
    sentence: str = field(repr=False)
    score: float = field(repr=False)

    @property
    def proportion(self) -> str:
        """The four terms by name, as `a : b :: c : d`."""
        show = self.expression.names.show
        ends = (self.first, self.second)
        a, c = (show(term, "class" if self.level == CLASS else "entity") for term in ends)
        return (
            f"{a} : {show(self.first_class, 'class')} :: {c} : {show(self.second_class, 'class')}"
        )

    def __str__(self) -> str:
        return self.sentence

    def __repr__(self) -> str:
        return f"<Analogy {self.proportion}>"


@dataclass(frozen=True, eq=False, repr=False)
class Analogies(Rows[Analogy]):
    """Explained analogies, best first. Their records have the expressions in DL notation."""

    _noun, _columns = "analogy", ("proportion", *(part.name for part in fields(Analogy)))

    def _row(self, item: Analogy) -> list[object]:
        return [str(v) if isinstance(v, Expression) else v for v in super()._row(item)]

    def _excerpt(self, k: int | None = SHOWN) -> Excerpt:
        rows = [[one.proportion, one.sentence] for one in self[:k]]
        return Excerpt([["analogy", "reason"], *rows] if rows else [], self.status)


def stopped(sentence: str) -> str:
    """With one full stop, even after "Inc."."""
    return sentence.removesuffix(".") + "."


def spoken(name: str, is_a: bool) -> str:
    """Is-a pairs often join words by underscores, and sentences do not."""
    return name.replace("_", " ") if is_a else name


def kind_of(hypernym: str) -> str:
    """What follows "is" in an is-a pair.

    >>> kind_of("crop"), kind_of("heavy equipment")
    ('a crop', 'heavy equipment')
    """
    return hypernym if _BARE_NOUN.fullmatch(hypernym) else with_article(hypernym)


def restriction(statement: Statement) -> Tree:
    """`∃predicate.{value}`."""
    return build.some(Role(statement.predicate), build.value(statement.value))


class Explainer:
    """Finds what entities share, and puts it in words."""

    def __init__(self, facts: FactTable) -> None:
        self._facts, self.graph = facts, facts.graph
        graph, nothing = facts.graph, np.zeros(0, np.int32)
        # The frame supplies the class. Without types, the mmsc is spared the classes of each value.
        untyped = replace(graph, types=Adjacency.of(nothing, nothing, len(graph.entities)))
        roles = graph.roles.take(np.flatnonzero(facts.usable_roles))
        language = Language(1, tuple(map(Role, roles)), values=True)
        self._specifics = Specifics(Evaluator(untyped), language)
        #: Bare labels, for sentences. Expressions tell namesakes apart by their identifiers.
        self.prose = Names(labels=graph.labels)

    def said(self, term: str) -> str:
        """A term in a sentence."""
        return spoken(self.prose.show(term), self._facts.is_a)

    def shared(self, entities: Ids, leading: Iterable[Tree] = ()) -> list[Tree]:
        """The most telling conjuncts of the entities' mmsc, after those that must come first."""
        chosen = list(leading)
        specificity = {
            part: self._facts.specificity(statement)
            for part in self._mmsc(entities)
            if part.op is Op.SOME and part.filler.op is Op.VALUE
            if all(
                map(self._facts.is_readable, statement := Statement(part.name, part.filler.name))
            )
        }
        for part in sorted(specificity, key=lambda part: -specificity[part]):
            if len(chosen) >= _MOST_CONJUNCTS or specificity[part] < _LEAST_SPECIFICITY:
                break
            if all(part.filler is not old.filler and part.name != old.name for old in chosen):
                chosen.append(part)
        return chosen

    def distinctive(self, entities: Ids, others: Ids) -> list[Tree]:
        """A conjunct, if there is one, of the entities' mmsc whose role not all the others have."""
        theirs = {part.name for part in self._mmsc(others)}
        own = [part for part in self._mmsc(entities) if part.name not in theirs]
        return [part for part in own if self._facts.is_readable(part.name)][:1]

    def _mmsc(self, entities: Ids) -> tuple[Tree, ...]:
        self._specifics.renew()
        return self._specifics.mmsc(entities, 1).conjuncts if len(entities) else ()

    def expression(self, class_id: int, parts: Iterable[Tree] = ()) -> Expression:
        head = TOP if class_id == NONE else build.named(self.graph.classes[class_id])
        return Expression(build.conjunction([head, *parts]), self.graph.names)

    def of_instances(
        self, pair: tuple[int, int], links: tuple[Tree, Tree], frame: Frame, score: float
    ) -> Analogy:
        """The analogy of two entities that reach one value by these two restrictions."""
        graph, same_role = self.graph, links[0] is links[1]
        shared = self.shared(np.array(pair), links[:1])[0 if same_role else 1 :]
        both = self.expression(frame.common, shared)
        one = self.expression(frame.first, () if same_role else links[:1])
        other = self.expression(frame.second, () if same_role else links[1:])
        first, second = (graph.entities[entity] for entity in pair)
        a, b = self.said(first), self.said(second)
        predicate = self.predicate
        if one == other:
            sentence = f"{a} is like {b}: each {predicate(both)}"
        else:
            joint = " and" if same_role else ", as"
            reason = "" if both.tree is TOP else f"; each {predicate(both)}"
            sentence = f"{a} {predicate(one)}{joint} {b} {predicate(other)}{reason}"
        terms = first, graph.classes[frame.first], second, graph.classes[frame.second]
        return Analogy(
            INSTANCE, frame.kind, *terms, both, one, other, TERMS, stopped(sentence), score
        )

    def predicate(self, expression: Expression) -> str:
        """An expression as a verb phrase: "is a building that …" or "has architect …"."""
        if self._facts.is_a and expression.tree is not TOP:
            return self._hypernyms(expression.tree)
        phrase = english(expression.tree, self.prose)
        verb = re.sub("^anything with ", "has ", phrase).removeprefix("anything that ")
        return f"is {phrase}" if verb == phrase else verb

    def _hypernyms(self, tree: Tree) -> str:
        """In an is-a graph, a class and a value of the one role both say what a term is."""

        def listed(terms: Iterable[str]) -> str:
            return " and ".join(kind_of(self.said(term)) for term in terms)

        heads = [part.name for part in tree.conjuncts if part.op is Op.CLASS]
        values = [part.filler for part in tree.conjuncts if part.op is Op.SOME]
        more = listed(v.name for v in values if v.op is Op.VALUE and v.name not in heads)
        return "is " + " and ".join(filter(None, [listed(heads), more and f"also {more}"]))
