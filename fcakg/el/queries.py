"""The public questions about expressions and graphs."""

import os
from collections.abc import Iterable
from functools import partial, reduce
from itertools import chain
from typing import Protocol, runtime_checkable

import numpy as np

from fcakg.core.bits import Ids
from fcakg.core.budget import Meter
from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import NO_NAMES, Expression, read, together
from fcakg.el.language import Language
from fcakg.el.mmsc.product import Product
from fcakg.el.mmsc.specific import Specifics
from fcakg.el.tree import BOTTOM
from fcakg.errors import InputError
from fcakg.graph.adjacency import sorted_set
from fcakg.graph.index import Index
from fcakg.graph.readers.lists import listed_entities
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

    Args:
        text: The expression. The two notations may be mixed.
        graph: Where to look up labels, local names, prefixed names and IRIs. Without one, names
            stand as written until the expression meets a graph.

    Returns:
        The expression, reduced.

    >>> print(parse("Female and sibling some (child some Thing)"))
    Female ⊓ ∃sibling.∃child.⊤
    """
    if not isinstance(text, str | Expression):
        raise InputError(f"an expression must be text, not {type(text).__name__}")
    return read(text, NO_NAMES if graph is None else index_of(graph).names)


def instances(graph: GraphSource, expression: Expression | str) -> frozenset[str]:
    """The IRIs of the entities that satisfy an expression, under a closed world.

    Args:
        graph: A `Graph`, or anything that `load` takes.
        expression: An expression, or its text.

    Returns:
        A set of IRIs.

    >>> len(instances("examples/family/family.ttl", "spouse some Female"))
    22
    """
    held = index_of(graph)
    return held.iris(entity_ids(held, read(expression, held.names)))


def selection(graph: Index, entities: Entities | None) -> Iterable[object] | Expression | None:
    """One string names a class or else an entity of the graph, or else it is an expression."""
    names = graph.names
    if isinstance(entities, os.PathLike):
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
        graph.check_has_data()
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

    Args:
        expressions: Expressions, their texts, or collections of those.

    Returns:
        The expression. Beyond ⊓ and ∃ it is their union.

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
    ranges: bool | int = False,
    effort: float = 1,
) -> Expression:
    """The most specific expression of at most this role depth that all the entities satisfy.

    Args:
        graph: A `Graph`, or anything that `load` takes.
        entities: Their names, a file of names, a cluster, a class or an expression.
        depth: The greatest role depth.
        roles: The roles to use. By default, all.
        values: Allow `∃r.{a}`.
        inverse: Allow `∃r⁻.C`.
        ranges: The thresholds to allow on each role with numbers or dates. True means 3.
        effort: The work to allow, as a multiple of the usual.

    Returns:
        The expression, which may be very long.

    >>> print(mmsc("examples/family/family.ttl", "Male", depth=0))
    Male ⊓ Person
    """
    held = index_of(graph)
    language = Language.of(held, depth, roles, values, inverse, ranges)
    specifics = Specifics(Evaluator(held), language, Meter.of("mmsc", effort))
    return Expression(specifics.mmsc(listed_ids(held, entities), language.depth), held.names)
