"""A term's senses, as concepts of the lattice whose attributes are its hypernyms.

The objects are the *witnesses*: other terms that are mostly what this one is. A concept such as
({pear, peach, plum}, {fruit, crop, food}) says that these hypernyms belong together. The strongest
concept is the first sense. Each further one is the strongest that is unlike all before it, judged
by everything that the witnesses are, not only by what they share with the term.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fcakg import bits
from fcakg.bits import Ids, Mask
from fcakg.fca.context import Context

if TYPE_CHECKING:
    from fcakg.hypernymy.isa import IsAGraph

Floats = NDArray[np.float64]

MOST_HYPERNYMS = 24
#: How many of a hypernym's hyponyms are considered, and how many become witnesses.
_CANDIDATES, _WITNESSES = 200, 12
#: A term has a hypernym only if that is at least this share of its most frequent one.
_LEAST_SHARE = 0.05
#: Concepts whose witnesses have profiles with a greater cosine are one sense.
_ALIKE = 0.07
#: A further sense needs this share of the term's frequency, and this many witnesses.
_LEAST_WEIGHT, _LEAST_WITNESSES = 0.03, 3
_EXAMPLES = 5


@dataclass(frozen=True)
class Sense:
    """`share` is the part of the frequency of the term's main hypernyms that falls to these."""

    #: The intent of the sense's concept, most frequent first.
    core: tuple[str, ...]
    #: The core, and the other hypernyms that fit this sense best, most frequent first.
    hypernyms: tuple[str, ...]
    #: From the extent: other terms that have the whole core.
    examples: tuple[str, ...]
    share: float

    def __str__(self) -> str:
        return ", ".join(self.hypernyms[:3])


@dataclass(frozen=True, eq=False)
class _Evidence:
    """The context of one term, with what is needed to weigh its concepts."""

    hypernyms: Ids
    frequencies: Ids
    witnesses: Ids
    incidence: Mask
    #: The cosine of each two witnesses' whole hypernym profiles.
    likeness: Floats


def context(isa: "IsAGraph", term: int) -> Context:
    """The witnesses of a term, and which of its hypernyms they have."""
    return _context(isa, _evidence(isa, term))


def senses(isa: "IsAGraph", term: int) -> list[Sense]:
    """The senses, most frequent first. A term without hypernyms has none."""
    found = _evidence(isa, term)
    if not len(found.hypernyms):
        return []
    lattice = _context(isa, found).lattice(min_size=1)
    extents = bits.unpack(lattice.extents(), len(found.witnesses))
    intents = bits.unpack(lattice.intents(), len(found.hypernyms))
    shares = np.maximum(found.frequencies, 1) / np.maximum(found.frequencies, 1).sum()
    chosen = _distinct(extents, intents, shares, found.likeness)
    if not chosen:
        names = tuple(isa.terms.take(found.hypernyms))
        return [Sense(names[:1], names, (), 1.0)]

    extents, intents = extents[chosen], intents[chosen]
    fit = _cosines(found.incidence.T, extents, found.likeness) + intents.T
    homes = np.where(fit.max(axis=1) > 0, fit.argmax(axis=1), -1)
    result = []
    for sense, (extent, intent) in enumerate(zip(extents, intents, strict=True)):
        typical = np.argsort(
            -(found.incidence[extent] @ (shares * (homes == sense))), kind="stable"
        )
        result.append(
            Sense(
                tuple(isa.terms.take(found.hypernyms[intent])),
                tuple(isa.terms.take(found.hypernyms[homes == sense])),
                tuple(isa.terms.take(found.witnesses[extent][typical[:_EXAMPLES]])),
                float(shares[homes == sense].sum()),
            )
        )
    return sorted(result, key=lambda sense: -sense.share)


def _distinct(extents: Mask, intents: Mask, shares: Floats, likeness: Floats) -> list[int]:
    """The strongest concept, then the strongest unlike it, and so on."""
    sizes = extents.sum(axis=1)
    strength = intents @ np.sqrt(shares) * np.log1p(sizes)
    further = (intents @ shares >= _LEAST_WEIGHT) & (
        sizes >= min(_LEAST_WITNESSES, sizes.max() - 1)
    )
    chosen: list[int] = []
    while strength.max() > 0:
        # Rounded, so that a tie goes to the lattice's order on every machine.
        best = int(strength.round(9).argmax())
        chosen.append(best)
        alike = _cosines(extents, extents[[best]], likeness)[:, 0] > _ALIKE
        strength[alike | intents[:, intents[best]].any(axis=1) | ~further] = 0
    return chosen


def _cosines(left: Mask, right: Mask, likeness: Floats) -> Floats:
    """The cosine between the summed profiles of each two sets of witnesses."""
    left_sums, right_sums = left @ likeness, right @ likeness
    squares = np.outer((left_sums * left).sum(axis=1), (right_sums * right).sum(axis=1))
    return np.asarray(left_sums @ right.T / np.sqrt(squares).clip(1e-9))


def _context(isa: "IsAGraph", found: _Evidence) -> Context:
    names = isa.terms.take(found.witnesses), isa.terms.take(found.hypernyms)
    return Context(*names, bits.pack(found.incidence))


def _evidence(isa: "IsAGraph", term: int) -> _Evidence:
    hypernyms, frequencies = isa.up[term].strongest(MOST_HYPERNYMS)
    below = [isa.down[hypernym].strongest(_CANDIDATES).ids for hypernym in hypernyms]
    candidates = np.setdiff1d(np.concatenate([hypernyms, *below]), [term, *hypernyms])

    owners, above, counts = isa.up.gather(candidates)
    strongest = np.zeros(len(candidates), np.int64)
    np.maximum.at(strongest, owners, counts)
    kept = counts >= _LEAST_SHARE * strongest[owners]
    owners, above, counts = owners[kept], above[kept], counts[kept]
    # A hypernym of very many terms, such as "thing", says little about any of them.
    values = np.sqrt(counts.clip(1)) * np.log1p(len(isa) / isa.down.degrees(above))
    values /= np.sqrt(np.bincount(owners, values**2))[owners]

    own = np.zeros((len(candidates), len(hypernyms)))
    order = np.argsort(hypernyms)
    shared = np.isin(above, hypernyms)
    own[owners[shared], order[hypernyms[order].searchsorted(above[shared])]] = values[shared]
    # For each hypernym, the terms that have it and are best explained by the term's hypernyms.
    merit = (own > 0) * ((own**2).sum(axis=1) * np.log1p(strongest) * (own > 0).sum(1) ** 0.5)[
        :, None
    ]
    best = np.argsort(-merit.round(9), axis=0, kind="stable")[:_WITNESSES]
    rows = np.unique(best[np.take_along_axis(merit, best, axis=0) > 0])
    rows = rows[np.argsort(-strongest[rows], kind="stable")]

    position = np.full(len(candidates), -1)
    position[rows] = np.arange(len(rows))
    used = position[owners] >= 0
    dimensions, columns = np.unique(above[used], return_inverse=True)
    profiles = np.zeros((len(rows), len(dimensions)))
    profiles[position[owners[used]], columns] = values[used]
    return _Evidence(hypernyms, frequencies, candidates[rows], own[rows] > 0, profiles @ profiles.T)
