"""A term's senses, as concepts of the lattice whose attributes are its hypernyms.

The objects are the *witnesses*: other terms that are mostly what this one is. A concept such as
({pear, peach, plum}, {fruit, crop, food}) says that these hypernyms belong together. The strongest
concept is the first sense. Each further one is the strongest that is unlike all before it, judged
by everything that the witnesses are, not only by what they share with the term.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fcakg.core import bits
from fcakg.core.bits import Ids, Mask
from fcakg.core.result import Rows
from fcakg.fca.context import Context
from fcakg.hypernymy.index import IsAIndex

Floats = NDArray[np.float64]

MOST_HYPERNYMS = 24
#: How many of a hypernym's hyponyms are considered, and how many become witnesses.
_CANDIDATES, _WITNESSES = 200, 12
#: A term has a hypernym only if that is at least this share of its most frequent one.
_LEAST_SHARE = 0.05
#: Concepts whose witnesses have profiles with a greater cosine are one sense.
_ALIKE = 0.07
#: Two hypernyms belong together if one weighs this much in the profile of the other.
_PAIRED = 0.25
#: A further sense needs this share of the term's frequency, and this many witnesses.
_LEAST_WEIGHT, _LEAST_WITNESSES = 0.03, 3
_EXAMPLES = 5


@dataclass(frozen=True)
class Sense:
    """One meaning of a term.

    Attributes:
        core: The intent of the sense's concept, most frequent first.
        hypernyms: The core, and the other hypernyms that fit this sense best.
        examples: Other terms that have the whole core.
        share: The part of the frequency of the term's main hypernyms that falls to these.
    """

    core: tuple[str, ...]
    hypernyms: tuple[str, ...]
    examples: tuple[str, ...]
    share: float

    def __str__(self) -> str:
        return ", ".join(self.hypernyms[:3])


@dataclass(frozen=True, eq=False, repr=False)
class Senses(Rows[Sense]):
    """The senses of one term, most frequent first."""

    _noun, _columns = "sense", ("core", "hypernyms", "examples", "share")


@dataclass(frozen=True, eq=False)
class _Evidence:
    """The context of one term, with what is needed to weigh its concepts."""

    hypernyms: Ids
    frequencies: Ids
    witnesses: Ids
    incidence: Mask
    #: The cosine of each two witnesses' whole hypernym profiles.
    likeness: Floats
    #: Which two of the hypernyms form a pair themselves, in either direction.
    paired: Mask


def context(isa: IsAIndex, term: int) -> Context:
    """The witnesses of a term, and which of its hypernyms they have."""
    return _context(isa, _evidence(isa, term))


def senses(isa: IsAIndex, term: int) -> list[Sense]:
    """The senses, most frequent first. A term without hypernyms has none."""
    found = _evidence(isa, term)
    if not len(found.hypernyms):
        return []
    lattice = _context(isa, found).lattice(min_size=1)
    extents = bits.unpack(lattice.extents(), len(found.witnesses))
    intents = bits.unpack(lattice.intents(), len(found.hypernyms))
    shares = np.maximum(found.frequencies, 1) / np.maximum(found.frequencies, 1).sum()
    chosen = _distinct(extents, intents, shares, found)
    if not chosen:
        names = tuple(isa.terms.take(found.hypernyms))
        return [Sense(names[:1], names, (), 1.0)]

    extents, intents = extents[chosen], intents[chosen]
    fit = _cosines(found.incidence.T, extents, found.likeness) + intents.T
    fit += _ALIKE * (found.paired @ intents.T)
    homes = np.where(fit.max(axis=1) >= _ALIKE, fit.argmax(axis=1), -1)
    result = []
    for sense, (extent, intent) in enumerate(zip(extents, intents, strict=True)):
        own = homes == sense
        typical = np.argsort(-(found.incidence[extent] @ (shares * own)), kind="stable")[:_EXAMPLES]
        ids = found.hypernyms[intent], found.hypernyms[own], found.witnesses[extent][typical]
        core, hypernyms, examples = (tuple(isa.terms.take(some)) for some in ids)
        result.append(Sense(core, hypernyms, examples, float(shares[own].sum())))
    return sorted(result, key=lambda sense: -sense.share)


def _distinct(extents: Mask, intents: Mask, shares: Floats, found: _Evidence) -> list[int]:
    """The strongest concept, then the strongest unlike it, and so on."""
    sizes = extents.sum(axis=1)
    strength = intents @ np.sqrt(shares) * np.log1p(sizes)
    further = (intents @ shares >= _LEAST_WEIGHT) & (
        sizes >= min(_LEAST_WITNESSES, int(sizes.max()) - 1)
    )
    chosen: list[int] = []
    while strength.max() > 0:
        # Rounded, so that a tie goes to the lattice's order on every machine.
        best = int(strength.round(9).argmax())
        chosen.append(best)
        alike = _cosines(extents, extents[[best]], found.likeness)[:, 0] > _ALIKE
        alike |= ~intents[:, ~found.paired[intents[best]].any(axis=0)].any(axis=1)
        strength[alike | intents[:, intents[best]].any(axis=1) | ~further] = 0
    return chosen


def _cosines(left: Mask, right: Mask, likeness: Floats) -> Floats:
    """The cosine between the summed profiles of each two sets of witnesses."""
    left_sums, right_sums = left @ likeness, right @ likeness
    squares = np.outer((left_sums * left).sum(axis=1), (right_sums * right).sum(axis=1))
    return np.asarray(left_sums @ right.T / np.sqrt(squares).clip(1e-9))


def _context(isa: IsAIndex, found: _Evidence) -> Context:
    names = isa.terms.take(found.witnesses), isa.terms.take(found.hypernyms)
    return Context(*names, bits.pack(found.incidence))


def _evidence(isa: IsAIndex, term: int) -> _Evidence:
    hypernyms, frequencies = isa.up[term].strongest(MOST_HYPERNYMS)
    below = [isa.down[hypernym].strongest(_CANDIDATES).ids for hypernym in hypernyms]
    others = np.setdiff1d(np.concatenate([hypernyms, *below]), [term, *hypernyms])
    profiles = _Profiles.of(isa, others)
    own = profiles.matrix(np.arange(len(others)), hypernyms)

    # For each hypernym, the frequent terms that have it and little but the term's hypernyms.
    merit = (own**2).sum(axis=1) * np.log1p(profiles.strongest) * np.sqrt((own > 0).sum(axis=1))
    merits = (own > 0) * merit.round(9)[:, None]
    best = np.argsort(-merits, axis=0, kind="stable")[:_WITNESSES]
    rows = np.unique(best[np.take_along_axis(merits, best, axis=0) > 0])
    rows = rows[np.argsort(-profiles.strongest[rows], kind="stable")]

    whole = profiles.matrix(rows, np.unique(profiles.hypernyms[np.isin(profiles.owners, rows)]))
    paired = _Profiles.of(isa, hypernyms).matrix(np.arange(len(hypernyms)), hypernyms) > _PAIRED
    return _Evidence(
        hypernyms, frequencies, others[rows], own[rows] > 0, whole @ whole.T, paired | paired.T
    )


@dataclass(frozen=True, eq=False)
class _Profiles:
    """For each of some terms, a sparse unit vector over its main hypernyms."""

    owners: Ids
    hypernyms: Ids
    values: Floats
    #: The frequency of each term's most frequent hypernym.
    strongest: Ids

    @classmethod
    def of(cls, isa: IsAIndex, terms: Ids) -> "_Profiles":
        owners, above, counts = isa.up.gather(terms)
        strongest = np.zeros(len(terms), np.int64)
        np.maximum.at(strongest, owners, counts.clip(1))
        kept = counts.clip(1) >= _LEAST_SHARE * strongest[owners]
        owners, above, counts = owners[kept], above[kept], counts[kept]
        # A hypernym of very many terms, such as "thing", says little about any of them.
        values = np.sqrt(counts.clip(1)) * np.log1p(len(isa.terms) / isa.down.degrees(above))
        return cls(
            owners, above, values / np.sqrt(np.bincount(owners, values**2))[owners], strongest
        )

    def matrix(self, owners: Ids, hypernyms: Ids) -> Floats:
        """The values of some of the terms on some hypernyms."""
        used = np.isin(self.owners, owners) & np.isin(self.hypernyms, hypernyms)
        values = np.zeros((len(owners), len(hypernyms)))
        cells = _positions(self.owners[used], owners), _positions(self.hypernyms[used], hypernyms)
        values[cells] = self.values[used]
        return values


def _positions(wanted: Ids, among: Ids) -> Ids:
    order = np.argsort(among)
    return order[among[order].searchsorted(wanted)]
