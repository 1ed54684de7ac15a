"""Formal contexts: which objects have which attributes, and all that follows from that."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from fcakg.core import bits
from fcakg.core.budget import Meter
from fcakg.core.files import FilePath
from fcakg.core.text import counted
from fcakg.errors import InputError
from fcakg.fca import associations, implications, lattice, streaming
from fcakg.fca.associations import Associations
from fcakg.fca.conversion import Convertible
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.enumeration import Budget, irreducible
from fcakg.fca.exploration import Expert, Exploration
from fcakg.fca.implications import Implications, Stated
from fcakg.fca.lattice import Lattice
from fcakg.fca.naming import Names
from fcakg.fca.parquet import write_parquet
from fcakg.fca.subgroups.result import Subgroups, find_subgroups
from fcakg.fca.views.tables import cross_table

_USUAL = Budget()


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Context(Convertible):
    """A cross table. Its methods take one name, several, or a mask such as `concept.intent_bits`.

    Args:
        objects: The names of the rows.
        attributes: The names of the columns.
        rows: For each object a truth value for each attribute, or packed words as in `rows`.

    >>> import fcakg
    >>> birds = fcakg.Context(["duck", "owl"], ["flies", "swims"], [[True, True], [True, False]])
    >>> birds.extent("swims")
    ('duck',)
    """

    # Derivation

    def intent(self, objects: Names) -> tuple[str, ...]:
        """What some objects have in common.

        Args:
            objects: Their names.

        Returns:
            The attributes that all of them have, in the context's order.

        >>> import fcakg
        >>> fcakg.Context.read("examples/tables/vehicles.csv").intent(["car", "glider"])
        ('wheels',)
        """
        table = self._table
        return table.attribute_names.unpack(table.shared(table.object_names.ids(objects)))

    def extent(self, attributes: Names) -> tuple[str, ...]:
        """Who has some attributes.

        Args:
            attributes: Their names.

        Returns:
            The objects that have all of them, in the context's order.

        >>> import fcakg
        >>> fcakg.Context.read("examples/tables/vehicles.csv").extent(["engine", "floats"])
        ('ferry', 'seaplane')
        """
        table = self._table
        return table.object_names.unpack(table.having(table.attribute_names.ids(attributes)))

    def closure(self, attributes: Names) -> tuple[str, ...]:
        """What some attributes imply.

        Args:
            attributes: Their names.

        Returns:
            The intent of their extent.

        >>> import fcakg
        >>> fcakg.Context.read("examples/tables/vehicles.csv").closure("rails")
        ('wheels', 'engine', 'rails')
        """
        table = self._table
        extent = table.having(table.attribute_names.ids(attributes))
        return table.attribute_names.unpack(table.shared(bits.ids(extent)))

    def object_closure(self, objects: Names) -> tuple[str, ...]:
        """Who has all that some objects have in common.

        Args:
            objects: Their names.

        Returns:
            The extent of their intent.

        >>> import fcakg
        >>> fcakg.Context.read("examples/tables/vehicles.csv").object_closure("car")
        ('car', 'tram', 'airliner')
        """
        return self.extent(self.intent(objects))

    def counterexamples(self, premise: Names, conclusion: Names) -> tuple[str, ...]:
        """Who contradicts an implication.

        Args:
            premise: The attributes that are given.
            conclusion: The attributes that should follow.

        Returns:
            The objects that have the premise but not all of the conclusion.

        >>> import fcakg
        >>> fcakg.Context.read("examples/tables/vehicles.csv").counterexamples("flies", "engine")
        ('glider',)
        """
        table = self._table
        given, then = (table.having(table.attribute_names.ids(s)) for s in (premise, conclusion))
        return table.object_names.unpack(given & ~then)

    # Other contexts

    def subcontext(self, objects: Names | None = None, attributes: Names | None = None) -> Self:
        """A part of the table.

        Args:
            objects: The objects to keep. By default, all.
            attributes: The attributes to keep. By default, all.

        Returns:
            A context of these, in the same order as here.

        >>> import fcakg
        >>> fcakg.Context.read("examples/tables/vehicles.csv").subcontext(["car", "tram"]).shape
        (2, 6)
        """
        table = self._table
        kept = (
            np.arange(len(side.names)) if names is None else np.unique(side.ids(names))
            for side, names in ((table.object_names, objects), (table.attribute_names, attributes))
        )
        return self._of(table.restricted(*kept))

    def transpose(self) -> Self:
        """Swap objects and attributes.

        Returns:
            The dual context.

        >>> import fcakg
        >>> fcakg.Context.from_dict({"duck": ["flies", "swims"]}).transpose().objects
        ('flies', 'swims')
        """
        rows = np.ascontiguousarray(self.columns)
        return self._of(CrossTable(self.attributes, self.objects, rows, notes=self.notes))

    def complement(self) -> Self:
        """Swap crosses and blanks.

        Returns:
            The complementary context.

        >>> import fcakg
        >>> fcakg.Context.from_dict({"owl": ["flies"], "cat": []}).complement().extent("flies")
        ('cat',)
        """
        rows = ~self.rows & bits.full(len(self.attributes))
        return self._of(CrossTable(self.objects, self.attributes, rows, notes=self.notes))

    def clarify(self) -> Self:
        """Keep only the first of equal rows, and of equal columns.

        Returns:
            A context whose lattice has the same shape.

        >>> import fcakg
        >>> fcakg.Context.from_dict({"owl": ["flies"], "bat": ["flies"]}).clarify().objects
        ('owl',)
        """
        kept = bits.distinct(self.rows)[0], bits.distinct(self.columns)[0]
        return self._of(self._table.restricted(*kept))

    def reduce(self) -> Self:
        """Clarify, and drop the rows and columns that are intersections of others.

        Returns:
            The smallest context whose lattice has the same shape.

        >>> import fcakg
        >>> fcakg.Context.from_dict({"owl": ["flies"], "cat": []}).reduce().objects
        ('cat',)
        """
        height, width = self.shape
        kept = irreducible(self.rows, width), irreducible(self.columns, height)
        return self._of(self._table.restricted(*kept))

    # Concepts

    def lattice(
        self,
        min_size: int = 0,
        *,
        tolerance: int | None = 1,
        budget: Budget = _USUAL,
        effort: float = 1,
        engine: str = "auto",
    ) -> Lattice:
        """Find the concepts. Raises `LimitError` if they do not fit.

        Args:
            min_size: Keep only concepts with so many objects.
            tolerance: Keep only concepts from which each further attribute removes no object, or
                at least so many. None takes the smallest tolerance that fits.
            budget: The most concepts to keep.
            effort: The work to allow, as a multiple of the usual.
            engine: "compiled", "concepts" (the library of that name), or "auto".

        Returns:
            The concepts, largest first. The top is always among them.

        >>> import fcakg
        >>> fcakg.Context.read("examples/tables/vehicles.csv").lattice()
        <Lattice of 9 × 6: 16 concepts>
        """
        if not isinstance(budget, Budget):
            raise InputError(f"`budget` must be such as Budget(concepts=1000), not {budget!r}")
        most, meter = budget.concepts, Meter.of("lattice", effort)
        return lattice.build(
            self, min_size=min_size, tolerance=tolerance, most=most, meter=meter, engine=engine
        )

    def aoc_poset(self) -> Lattice:
        """Find the object concepts and the attribute concepts, without building the lattice.

        Returns:
            These concepts, largest first.

        >>> import fcakg
        >>> len(fcakg.Context.read("examples/tables/vehicles.csv").aoc_poset())
        13
        """
        return lattice.aoc_poset(self)

    def iter_concepts(
        self, min_size: int = 0, tolerance: int = 1
    ) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
        """Go through the concepts in little memory, however many there are.

        Args:
            min_size: As for `lattice`.
            tolerance: As for `lattice`.

        Returns:
            The extent and the intent of each concept, in the same order on every run.

        >>> import fcakg
        >>> next(fcakg.Context.from_dict({"owl": ["flies"]}).iter_concepts())
        NamedConcept(extent=('owl',), intent=('flies',))
        """
        return streaming.concepts(self, min_size=min_size, tolerance=tolerance)

    def to_parquet(
        self,
        folder: FilePath,
        *,
        min_size: int = 0,
        tolerance: int = 1,
        extents: bool = True,
        client: Any = None,
    ) -> int:
        """Write the size, intent and extent of each concept, however many there are.

        Args:
            folder: A new or empty folder.
            min_size: As for `lattice`.
            tolerance: As for `lattice`.
            extents: False leaves out the extents, which are most of the bytes.
            client: A Dask client, whose workers see the folder under the same path.

        Returns:
            The number of concepts.

        >>> import fcakg
        >>> fcakg.Context.read("examples/tables/vehicles.csv").to_parquet("all-concepts")
        16
        """
        return write_parquet(self._table, folder, min_size, tolerance, extents, client)

    # Rules

    def implications(
        self,
        min_support: float = 0,
        *,
        max_premise: int | None = None,
        background: Iterable[Stated] = (),
        effort: float = 1,
    ) -> Implications:
        """Find the canonical base: the fewest implications from which all that hold follow.

        Args:
            min_support: Keep only implications whose premise so many objects have. A float is a
                share.
            max_premise: Give premises of at most so many attributes. All implications with so
                short a premise follow from them, but the list may not be the shortest.
            background: Known implications, or (premise, conclusion) pairs. What follows from them
                is left out.
            effort: The work to allow, as a multiple of the usual.

        Returns:
            The implications, the best supported first.

        >>> import fcakg
        >>> print(fcakg.Context.read("examples/tables/vehicles.csv").implications(1))
        rails → wheels, engine  [1]
        floats, flies → engine  [1]
        """
        meter = Meter.of("implications", effort)
        return implications.mine(self._table, min_support, max_premise, background, meter)

    def associations(
        self,
        min_support: float = 1,
        min_confidence: float = 0.5,
        *,
        conclusion: str | None = None,
        min_lift: float = 0,
        sort: str = "confidence",
        effort: float = 1,
    ) -> Associations:
        """Find the Luxenburger base of the rules with exceptions, or the rules for one conclusion.

        Args:
            min_support: How many objects must have both sides of a rule. A float is a share.
            min_confidence: Which share of those with the premise must have the conclusion.
            conclusion: The attribute that all rules end in. No premise uses its column.
            min_lift: How many times as common as among all objects the conclusion must be.
            sort: "confidence", "lift" or "support".
            effort: The work to allow, as a multiple of the usual.

        Returns:
            The rules, the best first.

        >>> import fcakg
        >>> vehicles = fcakg.Context.read("examples/tables/vehicles.csv")
        >>> print(vehicles.associations(3, 0.6, conclusion="engine"))
        wheels → engine  [3, 60%, lift 1.08]
        """
        meter = Meter.of("lattice", effort)
        return associations.mine(
            self, min_support, min_confidence, conclusion, min_lift, sort, meter
        )

    def subgroups(
        self,
        target: str | ArrayLike,
        k: int = 10,
        *,
        varied: bool = False,
        low: bool = False,
        effort: float = 1,
    ) -> Subgroups:
        """Find the concepts in which a target is highest, by weighted relative accuracy.

        Args:
            target: An attribute such as "class=bad", a column of numbers or of two values, or a
                number or truth value for each object. No description uses its column.
            k: The most subgroups to give.
            varied: In place of the k best, which tend to be near copies, choose each for what the
                earlier ones leave unexplained.
            low: Look for where the target is lowest.
            effort: The work to allow, as a multiple of the usual.

        Returns:
            The subgroups, the best first. If the work runs out, `exact` is false.

        >>> import fcakg
        >>> vehicles = fcakg.Context.read("examples/tables/vehicles.csv")
        >>> vehicles.subgroups("rails", k=1)[0].description
        ('wheels', 'engine')
        """
        return find_subgroups(self._table, target, k, varied, low, Meter.of("subgroups", effort))

    def explore(
        self,
        expert: Expert | None = None,
        background: Iterable[Stated] = (),
        *,
        resume: FilePath | None = None,
    ) -> Exploration:
        """Start an attribute exploration, with the objects as its first examples.

        Args:
            expert: Answers each question, as in `Exploration.run`. Without one, the result is
                driven step by step.
            background: Implications that are known already, and are not asked.
            resume: A file from `Exploration.save`. Its questions are not asked again.

        Returns:
            The exploration.

        >>> import fcakg
        >>> print(fcakg.Context.from_dict({"duck": ["flies", "swims"]}).explore().question)
        ∅ → flies, swims  [1]
        """
        exploration = Exploration(self, background, resume)
        return exploration if expert is None else exploration.run(expert)

    def to_concepts(self) -> Any:
        """For the concepts library. An attribute that is named like an object gets a prime.

        Returns:
            A `concepts.Context`.

        >>> import fcakg
        >>> fcakg.Context.from_dict({"owl": ["flies"], "cat": []}).to_concepts().properties
        ('flies',)
        """
        return self.lattice(min_size=len(self.objects)).to_concepts()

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
        return cross_table(self._table).text()

    def _repr_html_(self) -> str:
        return cross_table(self._table).html()
