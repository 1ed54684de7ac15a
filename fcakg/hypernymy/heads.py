"""The broader term within a term's name: a jazz musician is a musician."""

import re
from collections.abc import Iterator

import numpy as np

from fcakg.core.bits import Ids
from fcakg.hypernymy.index import IsAIndex

#: Model-compiled lists. A kind of fish is a fish, and a producer of cereals is a producer.
_KINDS = "array category class form host kind number piece range series sort species type variety"
_PREPOSITIONS = "about against at by for from in of on to with"
_KIND_OF = re.compile(rf"(?:.*?[ _])?(?:{_KINDS.replace(' ', '|')})[ _]of[ _]")
_PHRASE = re.compile(rf"[ _](?:{_PREPOSITIONS.replace(' ', '|')})[ _].*")
_GAP = re.compile("[ _]")
#: Names end in their heads if this share of a sample of the pairs shows it.
_LEAST_SHARE, _SAMPLE = 0.02, 10_000


def heads(isa: IsAIndex, terms: Ids) -> Ids:
    """For each term, the longest end of its name that is a hypernym in the graph; else -1.

    No term has one unless the graph's own pairs show that names end in their heads.
    """
    if not _end_in_heads(isa):
        return np.full(len(terms), -1)
    general = np.flatnonzero(np.diff(isa.down.adjacency.offsets))
    ids = dict(zip(isa.terms.take(general), general.tolist(), strict=True))
    found = (
        next((ids[end] for end in _endings(name) if end in ids), -1)
        for name in isa.terms.take(terms)
    )
    return np.fromiter(found, np.int64, len(terms))


def _endings(name: str) -> Iterator[str]:
    """What the head may be, longest first.

    >>> list(_endings("rare kind of sea bird")), list(_endings("big exporter of rice"))
    (['sea bird', 'bird'], ['big exporter', 'exporter'])
    """
    kind = _KIND_OF.match(name)
    core = _PHRASE.sub("", name[kind.end() :] if kind else name)
    if core != name:
        yield core
    yield from (core[gap.end() :] for gap in _GAP.finditer(core))


def _end_in_heads(isa: IsAIndex) -> bool:
    edges = isa.up.edges
    some = slice(None, None, -(-len(edges.sources) // _SAMPLE))
    pairs = list(zip(*map(isa.terms.take, (edges.sources[some], edges.targets[some])), strict=True))
    last = sum(lower.endswith((f" {upper}", f"_{upper}")) for lower, upper in pairs)
    first = sum(lower.startswith((f"{upper} ", f"{upper}_")) for lower, upper in pairs)
    return last > first and last >= _LEAST_SHARE * len(pairs)
