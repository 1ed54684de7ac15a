"""What lists of implications and of association rules share: access, printing and export."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import islice
from typing import Any, ClassVar, TypeVar, overload

from fcakg.core import files
from fcakg.core.bits import Bits
from fcakg.core.files import FilePath
from fcakg.core.text import Excerpt, counted
from fcakg.errors import require
from fcakg.fca.naming import IMPOSSIBLE, Universe
from fcakg.fca.views.tables import MOST_ROWS

Rule = TypeVar("Rule")


def arrow(premise: Iterable[str], conclusion: Iterable[str]) -> str:
    """A rule on one line."""
    return f"{', '.join(premise) or '∅'} → {', '.join(conclusion) or '∅'}"


def brief_sides(
    attributes: Universe, premise: Bits, conclusion: Bits
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A rule's sides, less what the scales derive. A conclusion that they rule out is ⊥."""
    given = attributes.at(attributes.brief(premise))
    if attributes.clash(premise | conclusion):
        return given, (IMPOSSIBLE,)
    return given, attributes.at(attributes.brief(conclusion, premise))


class Rules(Sequence[Rule]):
    """Rules that stay packed until one is asked for. A slice is a list."""

    _kind: ClassVar[Any]

    @abstractmethod
    def _rule(self, position: int) -> Rule: ...

    def readable(self) -> Iterator[Rule]:
        """The rules as they are printed: without what the context's scales say anyway."""
        return iter(self)

    @overload
    def __getitem__(self, position: int) -> Rule: ...
    @overload
    def __getitem__(self, position: slice) -> list[Rule]: ...
    def __getitem__(self, position: int | slice) -> Rule | list[Rule]:
        found = range(len(self))[position]
        return list(map(self._rule, found)) if isinstance(found, range) else self._rule(found)

    def to_csv(self, path: FilePath | None = None) -> str | None:
        """A row for each rule, safe to open in a spreadsheet."""
        return files.deliver(files.csv_text([self._header(), *map(_cells, self)]), path)

    def to_dataframe(self) -> Any:
        """A pandas DataFrame with a row for each rule."""
        return require("pandas", "pandas").DataFrame(list(map(vars, self)), columns=self._header())

    def _header(self) -> list[str]:
        return [field.name for field in fields(self._kind)]

    def heading(self) -> str:
        """How many rules of which kind there are."""
        return counted(len(self), self._kind.__name__.lower())

    def __repr__(self) -> str:
        return f"<{self.heading()}>"

    def __str__(self) -> str:
        hidden = ", all facts of the scales" * bool(self)
        return "\n".join(map(str, self.readable())) or self.heading() + hidden

    def _repr_html_(self) -> str:
        rows = [
            [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in _cells(rule)]
            for rule in islice(self.readable(), MOST_ROWS)
        ]
        return Excerpt([self._header(), *rows], self.heading()).html()


def _cells(rule: object) -> list[object]:
    return [
        ", ".join(value) if isinstance(value, tuple) else value for value in vars(rule).values()
    ]
