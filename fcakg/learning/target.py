"""Labels that a role of the graph states, and the roles that would give them away."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.core.text import abridged
from fcakg.errors import InputError, unknown
from fcakg.graph.adjacency import Adjacency, paired, sorted_set, within
from fcakg.graph.index import Index
from fcakg.graph.iris import OWL, TYPE
from fcakg.graph.literals import Literal, is_literal

_TYPE_WORDS = ("a", "type", "class")
_YES = ("true", "yes", "y", "1", "positive")
#: A role gives the labels away if it leaves this share of the errors of the best constant guess,
#: and that guess makes enough of them to rule chance out.
_LEAKING, _LEAST_ERRORS = 0.02, 10
#: A role is an inverse, declared or not, if this share of its edges mirror those of the target.
_MIRRORED = 0.9
_NAMED = 5


@dataclass(frozen=True, eq=False)
class LabelRole:
    """The role that states labels, or with `role=None` the types.

    Entity `entities[i]` has the label `values[i]`, which is a node or else a class.
    """

    source: Index
    role: int | None
    entities: Ids
    values: Ids

    @classmethod
    def of(cls, graph: Index, name: str) -> Self:
        if not isinstance(name, str):
            raise InputError(f"`target` must name a role or a column, not {name!r}")
        if _names_types(graph, name):
            found = cls(graph, None, graph.types.sources, graph.types.targets)
        else:
            role = _role_of(graph, name)
            found = cls(graph, role, *graph.edges(role))
        stated = within(found.entities, graph.without_witnesses(sorted_set(found.entities)))
        if not stated.any():
            raise InputError(f"no entity has a label under {name!r}")
        return replace(found, entities=found.entities[stated], values=found.values[stated])

    @classmethod
    def with_value(cls, graph: Index, text: str) -> tuple[Self, str | None]:
        """From `role` or `role=value`."""
        if isinstance(text, str) and "=" in text and not graph.names.matches(text, "role"):
            name, _, value = text.partition("=")
            return cls.of(graph, name.strip()), value.strip()
        return cls.of(graph, text), None

    @property
    def name(self) -> str:
        return "class" if self.role is None else self._role_names([self.role])

    @cached_property
    def graph(self) -> Index:
        """The graph to learn from, of which `roles` may be used."""
        none = np.zeros(0, np.int32)
        untyped = Adjacency.of(none, none, len(self.source.entities))
        return replace(self.source, types=untyped) if self.role is None else self.source

    @cached_property
    def hidden(self) -> Mask:
        """The role and its inverses, with the roles below and above them."""
        graph, hidden = self.source, np.zeros(len(self.source.roles), bool)
        if self.role is None:
            return hidden
        names = {*graph.subroles(graph.roles[self.role])}
        for pair in graph.axioms.pairs(OWL + "inverseOf"):
            if names & {*pair}:
                names.update(below for iri in pair for below in graph.subroles(iri))
        hidden[graph.names.ids([iri for iri in names if iri in graph.roles], "role")] = True
        backward, sizes = graph.backward, np.diff(graph.backward.offsets)
        mirrors = within(
            paired(backward.sources, backward.targets), paired(*graph.edges(self.role))
        )
        tally = np.bincount(np.repeat(np.arange(len(sizes)), sizes)[mirrors], minlength=len(sizes))
        hidden |= tally > _MIRRORED * sizes
        # The edges of a role are those of its superroles too.
        hidden[graph.superroles.reach(np.flatnonzero(hidden))] = True
        return hidden

    def roles(self, asked: object) -> tuple[str, ...]:
        """The roles that may be used, of all or of those that were asked for."""
        graph, allowed = self.source, ~self.hidden
        if asked is not None:
            allowed &= np.isin(np.arange(len(allowed)), graph.names.ids(asked, "role"))  # type: ignore[arg-type]
        return tuple(graph.roles.take(np.flatnonzero(allowed)))

    def term(self, value: int) -> str:
        """A label as an IRI, or as the text of a literal."""
        term = self.source.classes[value] if self.role is None else self.source.term(value)
        return Literal.from_term(term).text if is_literal(term) else term

    def shown(self, value: int) -> str:
        if self.role is not None and value >= len(self.source.entities):
            return self.term(value)
        return self.source.names.show(self.term(value), "class" if self.role is None else "entity")

    def having(self, text: str) -> Ids:
        """The entities with a label, which is given by its text or its name."""
        graph, kind = self.source, "class" if self.role is None else "entity"
        terms = {value: self.term(value) for value in sorted_set(self.values).tolist()}
        meant = {text, *graph.names.matches(text, kind)}  # type: ignore[arg-type]
        found = [value for value, term in terms.items() if term in meant]
        found = found or [value for value, term in terms.items() if term.lower() == text.lower()]
        if not found:
            raise unknown(f"value of {self.name}", text, map(self.shown, terms))
        if self.role is None:
            return graph.without_witnesses(graph.extent(found[0]))
        return sorted_set(self.entities[np.isin(self.values, found)])

    def positive_value(self) -> str:
        """Of two labels, the one that says yes, or else the rarer."""
        values, tally = np.unique(self.values, return_counts=True)
        labels = [self.shown(value) for value in values[np.argsort(tally, kind="stable")].tolist()]
        if len(labels) != 2:
            some = abridged(labels[::-1][: _NAMED + 1], _NAMED, len(labels))
            raise InputError(
                f"{self.name} has {len(labels):,} values ({some}), not two; name the one to "
                f'learn, as in `target="{self.name}={labels[-1]}"`, or use the classifier'
            )
        return next((label for label in labels if label.lower() in _YES), labels[0])

    def one_each(self, wanted: Ids | None = None) -> tuple[Ids, Ids]:
        """Some entities or all, each with that one of its labels which most entities have."""
        order = np.lexsort((-np.bincount(self.values)[self.values], self.entities))
        entities, first = np.unique(self.entities[order], return_index=True)
        wanted = entities if wanted is None else wanted
        if len(lacking := wanted[~within(wanted, entities)]):
            name = self.source.names.show(self.source.term(int(lacking[0])))
            raise InputError(f"{name} has no {self.name}; give its label in y, or leave it out")
        return wanted, self.values[order[first[entities.searchsorted(wanted)]]]

    def notes(self, entities: Ids, labels: Ids, roles: tuple[str, ...]) -> Iterator[str]:
        """What else was hidden, and which of the other roles tell these labels by themselves."""
        if others := [role for role in np.flatnonzero(self.hidden).tolist() if role != self.role]:
            names = self._role_names(others)
            yield f"Hidden with {self.name}, whose statements they repeat: {names}."
        allowed = self.source.names.ids(roles, "role").tolist()
        if leaks := list(_leaks(self.source, allowed, entities, labels)):
            yield (
                f"The label follows from {'each of ' * (len(leaks) > 1)}{self._role_names(leaks)} "
                "alone. If that is derived from the label, leave it out with `exclude_roles`."
            )

    def _role_names(self, roles: list[int]) -> str:
        graph = self.source
        return abridged([graph.names.show(graph.roles[role], "role") for role in roles], 2 * _NAMED)


def _names_types(graph: Index, name: str) -> bool:
    if graph.names.matches(name, "role"):
        return False
    predicates = {TYPE, *graph.vocabulary.types}
    spellings = {*_TYPE_WORDS, *predicates, *map(graph.names.plain, predicates)}
    return graph.names.expand(name) in spellings


def _role_of(graph: Index, name: str) -> int:
    if not graph.names.matches(name, "role") and any(f": {name}: " in n for n in graph.notes):
        raise InputError(
            f'the column {name!r} was not read as a role; load it with `columns="rows,{name}=text"`'
        )
    return int(graph.names.ids(name, "role")[0])


def _leaks(graph: Index, roles: list[int], entities: Ids, labels: Ids) -> Iterator[int]:
    """The roles whose values, or the order of whose numbers, tell nearly all labels."""
    guessed = len(labels) - np.bincount(labels).max()
    if guessed < _LEAST_ERRORS:
        return
    place = np.full(graph.node_count, -1)
    place[entities] = np.arange(len(entities))
    # With random weights, the sum over an entity's values stands for the set of them.
    marks = np.random.default_rng(0).random(graph.node_count)
    numbers = np.r_[np.full(len(graph.entities), np.nan), graph.magnitudes.positions]
    for role in roles:
        for sources, targets in (graph.edges(role), graph.edges(role, inverse=True)):
            rows = place[sources]
            rows, targets = rows[rows >= 0], targets[rows >= 0]
            if len(rows) < (1 - _LEAKING) * guessed:
                continue
            sets = np.bincount(rows, marks[targets], len(entities))
            highest = np.where(sets > 0, np.inf, -np.inf)
            highest[rows] = np.where(np.isnan(numbers[targets]), np.inf, numbers[targets])
            if (
                min(_errors(sets, labels), _errors(_runs(highest, labels), labels))
                <= _LEAKING * guessed
            ):
                yield role
                break


def _runs(numbers: np.ndarray, labels: Ids) -> Ids:
    """For each entity, its interval of the numbers, where the order keeps the labels together."""
    distinct, ranks = np.unique(numbers, return_inverse=True)
    label_at = np.zeros(len(distinct), np.int64)
    label_at[ranks] = labels
    runs: Ids = np.cumsum(np.diff(label_at, prepend=-1) != 0)
    # With many short runs, any order would do.
    return runs[ranks] if runs[-1] <= 2 * (labels.max() + 1) else np.zeros_like(ranks)


def _errors(keys: np.ndarray, labels: Ids) -> int:
    """The errors in guessing each label from the other entities with the same key."""
    groups = np.unique(keys, return_inverse=True)[1]
    pairs, tally = np.unique(paired(groups, labels), return_counts=True)
    most = np.zeros(len(labels), np.int64)
    np.maximum.at(most, pairs >> 32, tally * (tally > 1))
    return len(labels) - int(most.sum())
