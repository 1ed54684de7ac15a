"""What a classifier tells: the labels that it gives, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from fcakg.core.result import SHOWN, Listing
from fcakg.core.text import Excerpt, counted
from fcakg.el.expression import Expression
from fcakg.graph.index import Index
from fcakg.learning.explanation import Triple, sentence

_SHOWN_TRIPLES = 3


@dataclass(frozen=True)
class Labelled:
    """An entity with the label that a classifier gives it.

    Attributes:
        entity: Its IRI.
        label: The likeliest label.
        probability: How likely that is.
    """

    entity: str
    label: Any
    probability: float


@dataclass(frozen=True, eq=False, repr=False)
class Labelling(Listing[Labelled]):
    """The labels that a classifier gives to some entities, the surest first.

    Attributes:
        notes: What was hidden, and how the entities were chosen.
    """

    _labelled: tuple[Labelled, ...]
    _graph: Index
    _shown: Mapping[Any, str]
    _model: str
    notes: tuple[str, ...] = ()

    _columns = ("entity", "name", "label", "label_name", "probability")

    @property
    def status(self) -> str:
        """How many entities were labelled, and how well the model did on inner folds."""
        return f"{counted(len(self), 'entity')} labelled by {self._model}"

    def __len__(self) -> int:
        return len(self._labelled)

    def _item(self, position: int) -> Labelled:
        return self._labelled[position]

    def _row(self, item: Labelled) -> list[object]:
        name = self._graph.names.show(item.entity)
        return [item.entity, name, item.label, self._shown[item.label], item.probability]

    def _excerpt(self, k: int | None = SHOWN) -> Excerpt:
        rows = [[str(row[1]), str(row[3]), f"{row[4]:.3f}"] for row in map(self._row, self[:k])]
        more = f"The surest {len(rows):,} of " * (len(rows) < len(self))
        return Excerpt(
            [["entity", "label", "probability"], *rows] if rows else [], more + self.status
        )


@dataclass(frozen=True)
class Contribution:
    """What one feature did for a label.

    Attributes:
        feature: Its name, such as `∃r.A` or `count(∃r.A)`.
        expression: The expression in that name.
        value: The entity's value: whether the expression holds, or a number, or None for no number.
        weight: What the expression adds to the log odds of the label against the next likeliest,
            beside its usual values. It is negative if it speaks against the label.
        triples: The statements behind the value, along at most ten edges from each entity.
    """

    feature: str
    expression: Expression
    value: bool | float | str | None
    weight: float
    triples: tuple[Triple, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Attribution(Listing[Contribution]):
    """The features that weighed most in the label of one entity, the heaviest first.

    Attributes:
        entity: Its IRI.
        label: The likeliest label.
        probability: How likely that is.
        rival: The next likeliest label.
    """

    entity: str
    label: Any
    probability: float
    rival: Any
    _contributions: tuple[Contribution, ...]
    _graph: Index
    _shown: Mapping[Any, str]

    _columns = ("feature", "value", "weight", "triples")

    @property
    def status(self) -> str:
        """The entity, its label and the rival."""
        name, shown = self._graph.names.show(self.entity), self._shown
        return f"{name}: {shown[self.label]} ({self.probability:.3f}), not {shown[self.rival]}"

    def __len__(self) -> int:
        return len(self._contributions)

    def _item(self, position: int) -> Contribution:
        return self._contributions[position]

    def _row(self, item: Contribution) -> list[object]:
        return [item.feature, item.value, item.weight, [" ".join(each) for each in item.triples]]

    def _excerpt(self, k: int | None = SHOWN) -> Excerpt:
        rows = [
            [f"{each.weight:+.2f}", _fact(each), "; ".join(self._because(each))]
            for each in self[:k]
        ]
        return Excerpt([["weight", "feature", "because"], *rows], self.status)

    def _because(self, item: Contribution) -> list[str]:
        more = len(item.triples) - _SHOWN_TRIPLES
        told = [sentence(self._graph, *triple) for triple in item.triples[:_SHOWN_TRIPLES]]
        return told + [f"and {more:,} more"] * (more > 0)

    def __str__(self) -> str:
        return self._text("dl")

    def _text(self, syntax: str) -> str:
        lines = [self.status]
        for each in self:
            lines.append(f"  {each.weight:+.2f}  {_fact(each, syntax)}")
            lines += [f"           {reason}" for reason in self._because(each)]
        return "\n".join(lines)


def _fact(item: Contribution, syntax: str = "dl") -> str:
    write = partial(item.expression.write, brief=True)
    name, value = item.feature.replace(write(), write(syntax)), item.value
    if isinstance(value, bool):
        return name if value else f"not {name}"
    if value is None:
        return f"no {name}"
    if isinstance(value, str):
        return f"{name} = {value}"
    return f"{name} = {value:{',.0f' if abs(value) >= 1e5 else 'g'}}"
