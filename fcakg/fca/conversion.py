"""The half of `Context` that comes from and goes to files and other libraries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Mask
from fcakg.core.files import FilePath, deliver
from fcakg.errors import InputError, require
from fcakg.fca import formats
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.formats import libraries
from fcakg.fca.naming import Names
from fcakg.fca.scaling import Scales
from fcakg.fca.views.latex import tabular
from fcakg.tables.schema import Columns

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Convertible:
    """A cross table behind its constructors and exports."""

    _table: CrossTable

    def __init__(self, objects: Sequence[str], attributes: Sequence[str], rows: Any) -> None:
        packed = isinstance(rows, np.ndarray) and rows.dtype == np.uint64
        if packed and rows.shape == (len(objects), bits.words(len(attributes))):
            table = CrossTable(objects, attributes, rows)
        else:
            table = libraries.from_array(rows, objects, attributes)
        object.__setattr__(self, "_table", table)

    @classmethod
    def _of(cls, table: CrossTable) -> Self:
        context = cls.__new__(cls)
        object.__setattr__(context, "_table", table)
        return context

    @property
    def objects(self) -> Sequence[str]:
        """The names of the objects."""
        return self._table.objects

    @property
    def attributes(self) -> Sequence[str]:
        """The names of the attributes."""
        return self._table.attributes

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of objects and of attributes."""
        return self._table.shape

    @property
    def notes(self) -> tuple[str, ...]:
        """How the table was read: what became of each column, and what was left out."""
        return self._table.notes

    @property
    def rows(self) -> Bits:
        """Each object's attributes, packed: attribute i is bit i % 64 of word i // 64."""
        return self._table.rows

    @property
    def columns(self) -> Bits:
        """Each attribute's objects, packed in the same way."""
        return self._table.columns

    @classmethod
    def read(
        cls,
        path: FilePath,
        format: str | None = None,
        *,
        separator: str | None = None,
        header: bool | None = None,
        names: bool | str | None = None,
        scales: Scales | None = None,
        columns: Columns | None = None,
    ) -> Self:
        """Read a file, compressed or not. Options that are left out are worked out from it.

        Args:
            path: The file.
            format: "cxt", "cex", "fimi", "baskets", "table" or "pairs".
            separator: What parts the cells.
            header: Whether the first row names the columns.
            names: Whether the first column, or which one, names the objects.
            scales: The scale of each column, by its name.
            columns: What columns mean, as in `"price=number,note=skip"`; or the two that hold
                objects and attributes. See docs/tables.md.

        Returns:
            The context. Its `notes` say how each column was read.

        >>> import fcakg
        >>> fcakg.Context.read("examples/tables/vehicles.csv")
        <Context of 9 objects and 6 attributes>
        """
        table = formats.read(
            path,
            format,
            separator=separator,
            header=header,
            names=names,
            scales=scales,
            columns=columns,
        )
        return cls._of(table)

    def write(self, path: FilePath, format: str | None = None) -> None:
        """Write a file, atomically.

        Args:
            path: The file.
            format: "cxt", "fimi", "table" or "pairs". By default, the suffix says.

        >>> import fcakg
        >>> fcakg.Context.from_dict({"owl": ["flies"]}).write("owl.cxt")
        """
        formats.write(self._table, path, format)

    @classmethod
    def from_pairs(
        cls, pairs: Iterable[Sequence[object]], objects: Names = (), attributes: Names = ()
    ) -> Self:
        """From a list of crosses.

        Args:
            pairs: An object and an attribute for each cross. If one is None or NaN, the pair only
                names the other.
            objects: Objects that come first, with or without a cross.
            attributes: Attributes that come first, likewise.

        Returns:
            The context.

        >>> import fcakg
        >>> fcakg.Context.from_pairs([("owl", "flies")], objects=["cat"]).objects
        ('cat', 'owl')
        """
        return cls._of(CrossTable.from_pairs(pairs, objects, attributes))

    @classmethod
    def from_dict(cls, rows: Mapping[Any, Names], attributes: Names = ()) -> Self:
        """From a mapping.

        Args:
            rows: For each object its attributes, or a mapping of attributes to truth values.
            attributes: Attributes that come first, with or without a cross.

        Returns:
            The context.

        >>> import fcakg
        >>> fcakg.Context.from_dict({"duck": ["flies", "swims"], "cat": []}).shape
        (2, 2)
        """
        return cls._of(libraries.from_dict(rows, attributes))

    @classmethod
    def from_array(
        cls, table: Any, objects: Names | None = None, attributes: Names | None = None
    ) -> Self:
        """From a matrix of 0 and 1, or of truth values.

        Args:
            table: A NumPy array, nested lists or a SciPy sparse matrix.
            objects: The names of the rows. By default, 1, 2 and so on.
            attributes: The names of the columns, likewise.

        Returns:
            The context.

        >>> import fcakg
        >>> fcakg.Context.from_array([[1, 0], [1, 1]]).extent("2")
        ('2',)
        """
        return cls._of(libraries.from_array(table, objects, attributes))

    @classmethod
    def from_dataframe(cls, frame: "pandas.DataFrame", scales: Scales | None = None) -> Self:
        """From a pandas DataFrame, whose columns are scaled.

        Args:
            frame: Its index names the objects, or else a first column such as `name` or `id`.
            scales: The scale of each column, by its name.

        Returns:
            The context.

        >>> import fcakg, pandas
        >>> frame = pandas.DataFrame({"food": ["mice", "mice", "weeds"]}, ["owl", "cat", "duck"])
        >>> fcakg.Context.from_dataframe(frame).attributes
        ('food=mice', 'food=weeds')
        """
        return cls._of(libraries.from_dataframe(frame, scales))

    @classmethod
    def from_concepts(cls, context: Any) -> Self:
        """From the concepts library.

        Args:
            context: A `concepts.Context`.

        Returns:
            The context.

        >>> import concepts, fcakg
        >>> fcakg.Context.from_concepts(concepts.Context(["owl"], ["flies"], [[True]])).shape
        (1, 1)
        """
        if not hasattr(context, "bools"):
            raise InputError(f"expected a concepts.Context, not {context!r}")
        return cls(context.objects, context.properties, context.bools)

    def to_array(self) -> Mask:
        """As a NumPy array.

        Returns:
            A row of truth values for each object.

        >>> import fcakg
        >>> fcakg.Context.from_dict({"owl": ["flies"], "cat": []}).to_array().tolist()
        [[True], [False]]
        """
        return self._table.to_array()

    def to_sparse(self) -> Any:
        """As a sparse matrix.

        Returns:
            A SciPy `csr_array` of truth values.

        >>> import fcakg
        >>> fcakg.Context.from_dict({"owl": ["flies"], "cat": []}).to_sparse().nnz
        1
        """
        from scipy.sparse import csr_array

        cells = self._table.cells()
        return csr_array((np.ones(len(cells[0]), bool), cells), shape=self.shape)

    def to_dataframe(self) -> Any:
        """As a table. It needs the extra `pandas`.

        Returns:
            A DataFrame of truth values, with the objects as its index.

        >>> import fcakg
        >>> fcakg.Context.from_dict({"owl": ["flies"]}).to_dataframe()
             flies
        owl   True
        """
        library = require("pandas", "pandas")
        return library.DataFrame(self.to_array(), list(self.objects), list(self.attributes))

    def to_latex(self, path: FilePath | None = None, *, arrows: bool = True) -> str | None:
        """As a LaTeX `tabular`. For attribute names of over three letters it needs `graphicx`.

        Args:
            path: The file to write.
            arrows: Whether blank cells show the arrow relations.

        Returns:
            The text, if there is no path.

        >>> import fcakg
        >>> fcakg.Context.read("examples/tables/vehicles.csv").to_latex("vehicles.tex")
        """
        return deliver(tabular(self._table, arrows), path)

    def to_pairs(self) -> list[tuple[str, str]]:
        """As a list of crosses.

        Returns:
            An object and an attribute for each cross, row by row.

        >>> import fcakg
        >>> fcakg.Context.from_dict({"owl": ["flies"]}).to_pairs()
        [('owl', 'flies')]
        """
        return self._table.to_pairs()
