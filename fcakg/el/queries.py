"""The public questions about expressions and graphs."""

import os
from collections.abc import Iterable, Sequence
from functools import partial, reduce
from itertools import chain
from typing import Protocol, overload, runtime_checkable

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.core.budget import Meter
from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import NO_NAMES, Expression, read, together
from fcakg.el.language import Language
from fcakg.el.mmsc.product import Product
from fcakg.el.mmsc.specific import Specifics
from fcakg.el.tree import BOTTOM, TOP, Tree
from fcakg.errors import InputError, LimitError
from fcakg.fca.enumeration import closed_extents
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.index import Index
from fcakg.graph.sources import GraphSource, index_of


@runtime_checkable
class HasMembers(Protocol):
    """A cluster, or the like."""

    @property
    def members(self) -> frozenset[str]: ...


#: Some entities: their IRIs, prefixed names or labels, a file of those, or what they belong to.
Entities = Iterable[object] | Expression | str | os.PathLike[str] | HasMembers


def parse(text: str, graph: GraphSource | None = None) -> Expression:
    """An expression from Manchester syntax or DL notation.

    With a graph, a name is a label, a local name, a prefixed name or an IRI of that graph.

    >>> print(parse("Female and sibling some (child some Thing)"))
    Female ⊓ ∃sibling.∃child.⊤
    """
    if not isinstance(text, str | Expression):
        raise InputError(f"an expression must be text, not {type(text).__name__}")
    return read(text, NO_NAMES if graph is None else index_of(graph).names)


def instances(graph: GraphSource, expression: Expression | str) -> frozenset[str]:
    """The IRIs of the entities that satisfy an expression, under a closed world."""
    held = index_of(graph)
    return held.iris(entity_ids(held, read(expression, held.names)))


def selection(graph: Index, entities: Entities | None) -> Iterable[object] | Expression | None:
    """One string names a class or else an entity of the graph, or else it is an expression."""
    names = graph.names
    if isinstance(entities, os.PathLike):
        from fcakg.graph.readers.lists import listed_entities

        return listed_entities(entities, names)
    if isinstance(entities, HasMembers):
        members = entities.members
        # In a table, that is only the name of a column.
        if isinstance(members, frozenset):
            return members
    if isinstance(entities, str):
        if names.matches(str(entities), "class"):
            return Expression(build.named(names.resolve(entities, "class")), names)
        if names.matches(str(entities), "entity"):
            return [entities]
        try:
            return read(entities, names)
        except InputError as error:
            if not os.path.isfile(entities):  # noqa: PTH113 (Path fails on a long expression)
                raise
            raise InputError(
                f"text is read as a name or an expression; for the file, give Path({entities!r})"
            ) from error
    if isinstance(entities, Expression):
        return read(entities, names)
    if entities is not None and not isinstance(entities, Iterable):
        raise InputError(f"expected entities or an expression, not {entities!r}")
    return entities


def entity_ids(graph: Index, entities: Entities | None) -> Ids:
    """The distinct entities that a user means, ascending; for None, all that the data has."""
    chosen = selection(graph, entities)
    if chosen is None:
        return graph.without_witnesses(np.arange(len(graph.entities)))
    if isinstance(chosen, Expression):
        return graph.without_witnesses(Evaluator(graph).instances(chosen.tree))
    return sorted_set(graph.names.ids(chosen))


def listed_ids(graph: Index, entities: Entities) -> Ids:
    """As `entity_ids`, where one string is an entity, unless only a class has that name."""
    if isinstance(entities, str):
        matches = partial(graph.names.matches, str(entities))
        entities = [entities] if matches("entity") or not matches("class") else entities
    return entity_ids(graph, entities)


def lcs(*expressions: Expression | str | Iterable[Expression | str]) -> Expression:
    """The least common subsumer: the most specific expression that all of these imply.

    >>> print(lcs("A and r some (B and C)", "A and D and r some B"))
    A ⊓ ∃r.B
    """
    several = (
        one if isinstance(one, Iterable) and not isinstance(one, str) else [one]
        for one in expressions
    )
    trees, names = together(list(chain.from_iterable(several)))
    return Expression(reduce(Product(Meter.of("mmsc")).lcs, trees, BOTTOM), names)


def mmsc(
    graph: GraphSource,
    entities: Entities,
    depth: int = 2,
    *,
    roles: Iterable[str] | None = None,
    values: bool = False,
    inverse: bool = False,
    ranges: int = 0,
) -> Expression:
    """The most specific expression of at most this role depth that all the entities satisfy."""
    held = index_of(graph)
    language = Language.of(held, depth, roles, values, inverse, ranges)
    tree = Specifics(Evaluator(held), language).mmsc(listed_ids(held, entities), language.depth)
    return Expression(tree, held.names)


def attributes(
    graph: GraphSource,
    depth: int = 2,
    objects: Entities | None = None,
    *,
    roles: Iterable[str] | None = None,
) -> Sequence[Expression]:
    """The attributes as the clustering paper defines them, each built when it is first read.

    They are the classes of the objects, ⊥, ⊤, and `∃r.mmsc(S, depth − 1)` for every role r and
    non-empty set S of the graph's entities.
    """
    from fcakg.el.attributes.levels import Allowance, attribute_level

    held = index_of(graph)
    language = Language.of(held, depth, roles)
    classes = sorted_set(held.memberships(entity_ids(held, objects)).targets)
    names = [*map(build.named, held.classes.take(classes)), BOTTOM, TOP]
    evaluator, everything = Evaluator(held), np.arange(len(held.entities))
    closed = np.zeros((0, 1), np.uint64)
    if language.depth and language.roles:
        most, meter = 10_000_000, Meter(10**10)
        below = Language(language.depth - 1, language.roles)
        try:
            level = attribute_level(
                evaluator, below, everything, Allowance(most, meter.left, exact=True)
            )
            closed = closed_extents(level.columns, len(everything), most, meter, exact=True).extents
        except LimitError as error:
            raise LimitError(
                f"at depth {depth} there are too many attributes to list; lower the depth or "
                "choose fewer roles. cluster() needs only a few of them, and always answers"
            ) from error
        sizes = bits.count(closed)
        closed = closed[np.lexsort((*closed.T, -sizes))[: np.count_nonzero(sizes)]]
    return _Attributes(evaluator, language, names, closed)


class _Attributes(Sequence[Expression]):
    def __init__(
        self, evaluator: Evaluator, language: Language, names: list[Tree], closed: Bits
    ) -> None:
        self._specifics = Specifics(evaluator, language)
        self._names, self._closed = names, closed

    def __len__(self) -> int:
        return len(self._names) + len(self._specifics.language.roles) * len(self._closed)

    @overload
    def __getitem__(self, index: int) -> Expression: ...
    @overload
    def __getitem__(self, index: slice) -> list[Expression]: ...
    def __getitem__(self, index: int | slice) -> Expression | list[Expression]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        specifics, index = self._specifics, range(len(self))[index]
        if index < len(self._names):
            return Expression(self._names[index], specifics.graph.names)
        role, closed = divmod(index - len(self._names), len(self._closed))
        specifics.renew()
        filler = specifics.mmsc(bits.ids(self._closed[closed]), specifics.language.depth - 1)
        return Expression(build.some(specifics.language.roles[role], filler), specifics.graph.names)

    def __repr__(self) -> str:
        return f"<{len(self):,} attributes>"
