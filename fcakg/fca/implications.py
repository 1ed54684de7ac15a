"""Implications between attributes, by name."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Ids
from fcakg.core.budget import Meter
from fcakg.errors import InputError, LimitError, optional_number, whole_number
from fcakg.fca.base import canonical, next_closure
from fcakg.fca.context import Context
from fcakg.fca.naming import Names, Universe
from fcakg.fca.rules import Rules, arrow, brief_sides

#: Up to this size, plain Python finishes sooner than the kernel loads.
FEW_CELLS = 2_000
FEW_CLOSED_SETS = 300


@dataclass(frozen=True)
class Implication:
    """Every object with the premise has the conclusion. `support` counts those objects."""

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    support: int = 0

    def __str__(self) -> str:
        return f"{arrow(self.premise, self.conclusion)}  [{self.support:,}]"


#: An implication as users may state one.
Stated = Implication | tuple[Names, Names]


@dataclass(frozen=True, eq=False, repr=False)
class Implications(Rules[Implication]):
    """A list of implications, and what follows from them.

    >>> context = Context.from_dict({"duck": ["bird", "swims"], "owl": ["bird"], "cat": []})
    >>> base = context.implications()
    >>> print(base)
    swims → bird  [1]
    >>> base.closure("swims"), base.entails("bird", "swims")
    (('bird', 'swims'), False)
    """

    attributes: Universe
    premises: Bits
    conclusions: Bits
    supports: Ids

    _kind = Implication

    @staticmethod
    def of(implications: Iterable[Stated], context: Context) -> "Implications":
        """Implications of one's own over a context's attributes, whether or not they hold in it."""
        names, stated = context.attribute_names, list(map(_sides, implications))
        packed = np.zeros((2, len(stated), context.rows.shape[1]), np.uint64)
        for position, (premise, conclusion) in enumerate(stated):
            packed[:, position] = names.pack(premise), names.pack(conclusion)
        return Implications(names, packed[0], packed[1], context.supports(packed[0]))

    def closure(self, attributes: Names) -> tuple[str, ...]:
        """The attributes, and all that the implications add to them."""
        return self.attributes.unpack(self._close(attributes))

    def entails(self, premise: Names | Implication, conclusion: Names | None = None) -> bool:
        """Whether an implication, given whole or as premise and conclusion, follows from these."""
        premise, conclusion = _sides(premise if conclusion is None else (premise, conclusion))
        return not (self.attributes.pack(conclusion) & ~self._close(premise)).any()

    def readable(self) -> Iterator[Implication]:
        if not self.attributes.intervals:
            yield from self
            return
        rules = zip(self.premises, self.conclusions, self.supports.tolist(), strict=True)
        for premise, conclusion, support in rules:
            if not self.attributes.clash(premise):
                given, then = brief_sides(self.attributes, premise, conclusion)
                if then:
                    yield Implication(given, then, support)

    def _close(self, attributes: Names) -> Bits:
        return canonical.close(self.attributes.pack(attributes), self.premises, self.conclusions)

    def __len__(self) -> int:
        return len(self.supports)

    def _rule(self, position: int) -> Implication:
        return Implication(
            self.attributes.unpack(self.premises[position]),
            self.attributes.unpack(self.conclusions[position]),
            int(self.supports[position]),
        )


def _sides(stated: object) -> tuple[Names, Names]:
    match stated:
        case object(premise=premise, conclusion=conclusion) | (premise, conclusion):  # type: ignore[misc]
            return premise, conclusion
    raise InputError(f"expected an implication or a (premise, conclusion) pair, not {stated!r}")


def holding(implications: Iterable[Stated], context: Context) -> Implications:
    """Background implications, which no object of the context may contradict."""
    known = Implications.of(implications, context)
    broken = context.supports(known.premises | known.conclusions) < known.supports
    if broken.any():
        rule = known[int(broken.argmax())]
        culprit = context.counterexamples(rule.premise, rule.conclusion)[0]
        raise InputError(f"{culprit!r} contradicts {arrow(rule.premise, rule.conclusion)}")
    return known


def mine(
    context: Context,
    min_support: int,
    max_premise: int | None,
    background: Iterable[Stated],
    effort: float,
) -> Implications:
    """The base that `Context.implications` describes."""
    min_support = whole_number("min_support", min_support)
    meter, known = Meter.of("implications", effort), holding(background, context)
    found = _few(context, known) if max_premise is None else None
    found = found or canonical.canonical_base(
        context.rows,
        len(context.attributes),
        meter,
        background=(known.premises, known.conclusions),
        min_support=min_support,
        max_premise=optional_number("max_premise", max_premise),
    )
    if not found.complete:
        what = f"the base, of over {len(found.supports):,} implications,"
        way_out = "raise `min_support`, set `max_premise`"
        if meter.left:
            raise LimitError(f"{what} outgrows the memory; {way_out}")
        raise meter.refusal(what, way_out)
    order = np.lexsort((*found.premises.T, bits.count(found.premises), -found.supports))
    order = order[found.supports[order] >= min_support]
    sides = found.premises[order], found.conclusions[order]
    return Implications(context.attribute_names, *sides, found.supports[order])


def _few(context: Context, known: Implications) -> canonical.Base | None:
    """The whole base by Next Closure, if that is the quicker way to it."""
    height, width = context.shape
    if height * width > FEW_CELLS or width > 64:
        return None
    walk = next_closure.Walk(context.rows, width, known.premises, known.conclusions)
    for _ in range(FEW_CLOSED_SETS):
        walk.accept()
        if walk.current is None:
            premises, conclusions = walk.accepted()
            return canonical.Base(premises, conclusions, context.supports(premises))
    return None
