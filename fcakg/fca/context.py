"""Formal contexts: which objects have which attributes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids, Mask
from fcakg.core.budget import Meter
from fcakg.core.files import FilePath
from fcakg.core.text import counted
from fcakg.errors import InputError, LimitError, require
from fcakg.fca.enumeration import Budget, irreducible
from fcakg.fca.intervals import Interval
from fcakg.fca.naming import Names, Universe, checked, listed, numbered

if TYPE_CHECKING:
    from fcakg.fca.associations import Associations
    from fcakg.fca.exploration import Expert, Exploration
    from fcakg.fca.implications import Implications, Stated
    from fcakg.fca.lattice import Lattice
    from fcakg.fca.scaling import Scales

#: Four gigabytes of bits.
MOST_CELLS = 1 << 35


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    """A cross table, packed into bitsets: `rows[g]` holds the attributes of object g.

    The names may be any sequences, so that a caller can make them on demand.

    >>> context = Context.from_dict({"duck": ["flies", "swims"], "owl": ["flies"]})
    >>> context.extent("swims"), context.closure("swims")
    (('duck',), ('flies', 'swims'))
    """

    objects: Sequence[str]
    attributes: Sequence[str]
    rows: Bits
    #: If the attributes come from scales, the values that each stands for.
    intervals: Sequence[Interval] = ()

    def __post_init__(self) -> None:
        shape = (len(self.objects), bits.words(len(self.attributes)))
        if getattr(self.rows, "shape", None) != shape or self.rows.dtype != np.uint64:
            raise InputError("Context() takes packed rows; for truth values use Context.from_array")

    @cached_property
    def columns(self) -> Bits:
        """For each attribute, the objects that have it."""
        return bits.transpose(self.rows, len(self.attributes))

    @cached_property
    def object_names(self) -> Universe:
        """Converts between names and packed sets of objects."""
        return Universe("object", self.objects)

    @cached_property
    def attribute_names(self) -> Universe:
        """Converts between names and packed sets of attributes."""
        return Universe("attribute", self.attributes, self.intervals)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of objects and of attributes."""
        return len(self.objects), len(self.attributes)

    # From and to files and other libraries

    @staticmethod
    def read(
        path: FilePath,
        format: str | None = None,
        *,
        separator: str | None = None,
        header: bool | None = None,
        names: bool | str | None = None,
        scales: "Scales | None" = None,
    ) -> "Context":
        """Read a file, compressed or not. `format` is "cxt", "fimi", "table" or "pairs".

        The other options are for delimited text. `header` tells whether the first row names the
        columns, and `names` whether the first column (or which one) names the objects. `scales`
        maps column names to their scales. Whatever is left out is worked out from the file.
        """
        from fcakg.fca import formats

        return formats.read(path, format, formats.Options(separator, header, names, scales))

    def write(self, path: FilePath, format: str | None = None) -> None:
        """Write a file atomically, in the format that its suffix or `format` names."""
        from fcakg.fca import formats

        formats.write(self, path, format)

    @staticmethod
    def from_cells(
        objects: Sequence[str], attributes: Sequence[str], object_ids: Ids, attribute_ids: Ids
    ) -> "Context":
        """The context with a cross at each of these positions."""
        check_size(len(objects), len(attributes))
        rows = bits.from_pairs(object_ids, attribute_ids, len(objects), len(attributes))
        return Context(objects, attributes, rows)

    @staticmethod
    def from_pairs(
        pairs: Iterable[Sequence[object]], objects: Names = (), attributes: Names = ()
    ) -> "Context":
        """From (object, attribute) pairs. `objects` and `attributes` come first, paired or not."""
        firsts, seconds = listed(objects), listed(attributes)
        given = len(firsts), len(seconds)
        for pair in pairs.itertuples(index=False) if hasattr(pairs, "itertuples") else pairs:
            if (
                isinstance(pair, str)
                or not isinstance(pair, Sequence | np.ndarray)
                or len(pair) != 2
            ):
                raise InputError(f"expected an (object, attribute) pair, not {pair!r}")
            firsts.append(str(pair[0]))
            seconds.append(str(pair[1]))
        (objects, object_ids), (attributes, attribute_ids) = numbered(firsts), numbered(seconds)
        names = checked("object", objects), checked("attribute", attributes)
        return Context.from_cells(*names, object_ids[given[0] :], attribute_ids[given[1] :])

    @staticmethod
    def from_dict(rows: Mapping[Any, Names], attributes: Names = ()) -> "Context":
        """From a mapping of each object to its attributes, or to a truth value for each."""
        from fcakg.fca.formats import libraries

        return libraries.from_dict(rows, attributes)

    @staticmethod
    def from_array(
        table: Any, objects: Names | None = None, attributes: Names | None = None
    ) -> "Context":
        """From 0/1 or truth values: a NumPy array, nested lists or a SciPy sparse matrix."""
        from fcakg.fca.formats import libraries

        return libraries.from_array(table, objects, attributes)

    @staticmethod
    def from_dataframe(frame: Any, scales: "Scales | None" = None) -> "Context":
        """From a pandas DataFrame whose index or first column names the objects; scaled."""
        from fcakg.fca.formats import libraries

        return libraries.from_dataframe(frame, scales)

    @staticmethod
    def from_concepts(context: Any) -> "Context":
        """From a `concepts.Context`."""
        if not hasattr(context, "bools"):
            raise InputError(f"expected a concepts.Context, not {context!r}")
        return Context.from_array(context.bools, context.objects, context.properties)

    def to_array(self) -> Mask:
        """The truth values, a row for each object."""
        return bits.unpack(self.rows, len(self.attributes))

    def to_sparse(self) -> Any:
        """A SciPy `csr_array` of truth values."""
        from scipy.sparse import csr_array

        cells = self.cells()
        return csr_array((np.ones(len(cells[0]), bool), cells), shape=self.shape)

    def to_dataframe(self) -> Any:
        """A pandas DataFrame of truth values."""
        pandas = require("pandas", "pandas")
        return pandas.DataFrame(self.to_array(), list(self.objects), list(self.attributes))

    def to_concepts(self) -> Any:
        """A `concepts.Context`. An attribute that is named like an object gets a prime."""
        return self.lattice(min_size=len(self.objects)).to_concepts()

    def to_pairs(self) -> list[tuple[str, str]]:
        """The crosses as (object, attribute) pairs."""
        objects, attributes = (np.fromiter(n, object) for n in (self.objects, self.attributes))
        object_ids, attribute_ids = self.cells()
        return list(zip(objects[object_ids], attributes[attribute_ids], strict=True))

    def cells(self) -> tuple[Ids, Ids]:
        """The object and the attribute of each cross, row by row."""
        return bits.cells(self.rows)

    # Derivation

    def intent(self, objects: Names) -> tuple[str, ...]:
        """The attributes that all these objects have."""
        rows = self.rows[self.object_names.ids(objects)]
        return self.attribute_names.unpack(bits.intersection(rows, len(self.attributes)))

    def extent(self, attributes: Names) -> tuple[str, ...]:
        """The objects that have all these attributes."""
        return self.object_names.unpack(self.having(self.attribute_names.ids(attributes)))

    def closure(self, attributes: Names) -> tuple[str, ...]:
        """The attributes that every object with these attributes has."""
        rows = self.rows[bits.ids(self.having(self.attribute_names.ids(attributes)))]
        return self.attribute_names.unpack(bits.intersection(rows, len(self.attributes)))

    def object_closure(self, objects: Names) -> tuple[str, ...]:
        """The objects that have all that these objects share."""
        return self.extent(self.intent(objects))

    def having(self, attribute_ids: Ids) -> Bits:
        """The packed extent of the attributes at these positions."""
        return bits.intersection(self.columns[attribute_ids], len(self.objects))

    def supports(self, sets: Bits) -> Ids:
        """For each packed set of attributes, how many objects have it."""
        return np.array([bits.count(self.having(bits.ids(row))) for row in sets], np.int64)

    def counterexamples(self, premise: Names, conclusion: Names) -> tuple[str, ...]:
        """The objects that have the premise but not all of the conclusion."""
        given, then = (self.having(self.attribute_names.ids(s)) for s in (premise, conclusion))
        return self.object_names.unpack(given & ~then)

    # Other contexts

    def subcontext(
        self, objects: Names | None = None, attributes: Names | None = None
    ) -> "Context":
        """Only these objects and attributes, in the context's order. None keeps all."""
        kept = (
            np.arange(len(side.names)) if names is None else np.unique(side.ids(names))
            for side, names in ((self.object_names, objects), (self.attribute_names, attributes))
        )
        return self._restricted(*kept)

    def transpose(self) -> "Context":
        """Objects and attributes change places."""
        return Context(self.attributes, self.objects, np.ascontiguousarray(self.columns))

    def complement(self) -> "Context":
        """Crosses and blanks change places."""
        return Context(self.objects, self.attributes, ~self.rows & bits.full(len(self.attributes)))

    def clarify(self) -> "Context":
        """Of equal rows, and of equal columns, only the first. The lattice keeps its shape."""
        return self._restricted(bits.distinct(self.rows)[0], bits.distinct(self.columns)[0])

    def reduce(self) -> "Context":
        """Clarified, and without the rows and columns that are intersections of others."""
        height, width = self.shape
        return self._restricted(irreducible(self.rows, width), irreducible(self.columns, height))

    def _restricted(self, object_ids: Ids, attribute_ids: Ids) -> "Context":
        rows = bits.transpose(self.columns[attribute_ids], len(self.objects))[object_ids]
        names = self.object_names.at(object_ids), self.attribute_names.at(attribute_ids)
        intervals = self.intervals and [self.intervals[m] for m in attribute_ids.tolist()]
        return Context(*names, rows, intervals)

    # Lattices and rules

    def lattice(
        self,
        min_size: int = 0,
        *,
        tolerance: int | None = 1,
        budget: Budget = Budget(),  # noqa: B008
        effort: float = 1,
        engine: str = "auto",
    ) -> "Lattice":
        """The concepts with at least `min_size` objects."""
        from fcakg.fca.lattice import build

        if not isinstance(budget, Budget):
            raise InputError(f"`budget` must be such as Budget(concepts=1000), not {budget!r}")
        most, meter = budget.concepts, Meter.of("lattice", effort)
        return build(
            self, min_size=min_size, tolerance=tolerance, most=most, meter=meter, engine=engine
        )

    def aoc_poset(self) -> "Lattice":
        """The object concepts and the attribute concepts, found without the lattice."""
        from fcakg.fca.summary import aoc_poset

        return aoc_poset(self)

    def iter_concepts(
        self, min_size: int = 0, tolerance: int = 1
    ) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
        """The extent and intent of each concept in turn, with no budget and in little memory."""
        from fcakg.fca.streaming import concepts

        return concepts(self, min_size=min_size, tolerance=tolerance)

    def to_parquet(self, folder: FilePath, **options: Any) -> int:
        """Stream the concepts to Parquet and count them. See `fcakg.fca.parquet.write_parquet`."""
        from fcakg.fca.parquet import write_parquet

        return write_parquet(self, folder, **options)

    def implications(
        self,
        min_support: int = 0,
        *,
        max_premise: int | None = None,
        background: "Iterable[Stated]" = (),
        effort: float = 1,
    ) -> "Implications":
        """The canonical (Duquenne-Guigues) base, the best supported first.

        `min_support` keeps the implications whose premise that many objects have. `max_premise`
        asks only for a set from which all implications with such short premises follow.
        What follows from the `background` implications is left out.
        """
        from fcakg.fca.implications import mine

        return mine(self, min_support, max_premise, background, effort)

    def associations(self, min_support: int = 1, min_confidence: float = 0.5) -> "Associations":
        """The Luxenburger base of the rules that hold for most objects but not for all."""
        from fcakg.fca.associations import mine

        return mine(self, min_support, min_confidence)

    def explore(
        self, expert: "Expert | None" = None, background: "Iterable[Stated]" = ()
    ) -> "Exploration":
        """Attribute exploration, answered by `expert`, or else step by step through the result."""
        from fcakg.fca.exploration import Exploration

        exploration = Exploration(self, background)
        return exploration if expert is None else exploration.run(expert)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Context)
            and np.array_equal(self.rows, other.rows)
            and list(self.objects) == list(other.objects)
            and list(self.attributes) == list(other.attributes)
        )

    def __hash__(self) -> int:
        return hash(self.shape)

    def __repr__(self) -> str:
        objects, attributes = self.shape
        return f"<Context of {counted(objects, 'object')} and {counted(attributes, 'attribute')}>"

    def __str__(self) -> str:
        from fcakg.fca.views.tables import cross_table

        return cross_table(self).text()

    def _repr_html_(self) -> str:
        from fcakg.fca.views.tables import cross_table

        return cross_table(self).html()


def check_size(objects: int, attributes: int) -> None:
    """Refuse a table that would not fit in memory, before it is made."""
    if objects * attributes > MOST_CELLS:
        raise LimitError(
            f"{objects:,} objects by {attributes:,} attributes is past the limit of"
            f" {MOST_CELLS:,} cells; leave out rare attributes"
        )
