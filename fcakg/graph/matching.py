"""Where the terms of one list lie in another, as entities do among the terms that have labels."""

import numpy as np

from fcakg.core import spill
from fcakg.core.bits import Ids
from fcakg.graph.terms import Terms

#: With so many terms in both lists, starting the kernels pays.
MANY_TERMS = 400_000


def positions(terms: Terms, among: Terms) -> Ids:
    """The position of each term among the others, or -1."""
    if len(terms) > len(among):
        found, back = np.full(len(terms) + 1, -1, np.int32), positions(among, terms)
        found[back] = np.arange(len(among))
        return found[:-1]
    if len(terms) < MANY_TERMS:
        places = map(among.finder(len(terms)), terms)
        return np.fromiter((-1 if at is None else at for at in places), np.int32)
    from fcakg.graph.pool import Hashed, TermPool

    def hashed(some: Terms, block: slice) -> Hashed:
        return Hashed.copy_of(some.part(block.start, block.stop))

    pool = TermPool()
    for block in spill.blocks(len(among)):
        pool.intern(hashed(among, block))
    return spill.filled(len(terms), np.int32, lambda block: pool.find(hashed(terms, block)))
