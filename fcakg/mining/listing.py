"""What the lists of axioms and of suspects share: a table to read, and whole exports."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from fcakg.core import files, progress
from fcakg.core.files import FilePath
from fcakg.core.text import Excerpt
from fcakg.errors import optional_number, require

if TYPE_CHECKING:
    import pandas

SHOWN = 20

Item = TypeVar("Item")
Record = dict[str, Any]


class Table(NamedTuple):
    """Some items, as people read them."""

    title: str
    header: list[str]
    rows: list[list[object]]

    def excerpt(self) -> Excerpt:
        rows = [[f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in self.rows]
        return Excerpt([self.header, *rows], self.title)


class Listing(Sequence[Item]):
    """Items that are made when they are asked for. A slice is a list."""

    _columns: ClassVar[tuple[str, ...]]

    @abstractmethod
    def table(self, k: int | None = SHOWN) -> Table:
        """The k items to read first, or all."""

    @abstractmethod
    def _values(self, item: Item) -> tuple[object, ...]: ...

    @abstractmethod
    def _rule(self, position: int) -> Item: ...

    @abstractmethod
    def heading(self) -> str: ...

    def __getitem__(self, position: Any) -> Any:
        found = range(len(self))[position]
        return list(map(self._rule, found)) if isinstance(found, range) else self._rule(found)

    def __repr__(self) -> str:
        return f"<{self.heading()}>"

    def records(self, k: int | None = None) -> list[Record]:
        """Plain values for each item, or for the first k."""
        items = map(
            self._rule, progress.track(range(len(self))[: optional_number("k", k)], "Writing")
        )
        return [dict(zip(self._columns, self._values(item), strict=True)) for item in items]

    def to_csv(self, path: FilePath | None = None) -> str | None:
        """A row for each item, safe to open in a spreadsheet. A list has an IRI on each line."""
        rows = (
            ["\n".join(cell) if isinstance(cell, list) else cell for cell in record.values()]
            for record in self.records()
        )
        return files.deliver(files.csv_text([self._columns, *rows]), path)

    def to_dataframe(self) -> "pandas.DataFrame":
        """A row for each item."""
        library = require("pandas", "pandas")
        frame: pandas.DataFrame = library.DataFrame(self.records(), columns=self._columns)
        frame.attrs.update(status=self.heading())
        return frame

    def __str__(self) -> str:
        return self.table().excerpt().text()

    def _repr_html_(self) -> str:
        return self.table().excerpt().html()
