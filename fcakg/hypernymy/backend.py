"""How is-a pairs lie in the graph backend: one weighted role, and each hypernym a class too."""

import numpy as np

from fcakg.core.bits import Ids, Mask
from fcakg.errors import InputError
from fcakg.graph.assembly import NO_PAIRS, Pairs, assemble
from fcakg.graph.index import Index
from fcakg.graph.terms import Terms

ROLE = "hypernym"


def isa_graph(terms: Terms, edges: Pairs, *, transitive: bool = False) -> Index:
    """The graph of these pairs, without the terms that are in none.

    The classes let `fcakg.cluster` name its clusters. They form a hierarchy only if `transitive`:
    in a noisy graph, nearly everything lies above everything.
    """
    general = np.bincount(edges.targets, minlength=len(terms)) > 0
    used = general | (np.bincount(edges.sources, minlength=len(terms)) > 0)
    classes, class_ids = _subset(terms, general)
    superclasses = NO_PAIRS
    if transitive:
        inner = general[edges.sources]
        superclasses = Pairs(class_ids[edges.sources[inner]], class_ids[edges.targets[inner]])
    kinds = class_ids[edges.targets]
    if not used.all():
        terms, ids = _subset(terms, used)
        edges = Pairs(ids[edges.sources], ids[edges.targets], edges.weights)
    types = Pairs(edges.sources, kinds)
    roles = Terms.of([ROLE])
    return assemble(terms, roles, [edges], classes=classes, types=types, superclasses=superclasses)


def check(graph: Index) -> None:
    """Refuse any other kind of graph."""
    weighted = len(graph.forward.weights) == len(graph.forward.targets) > 0
    if list(graph.roles) != [ROLE] or len(graph.literals) or not weighted:
        raise InputError("not an is-a graph; make one with `fcakg hypernymy build`")


def _subset(terms: Terms, kept: Mask) -> tuple[Terms, Ids]:
    """Some of the terms, and for each old id the new one."""
    lengths = np.diff(terms.offsets)
    text, offsets = terms.text[np.repeat(kept, lengths)], np.append(0, lengths[kept].cumsum())
    return Terms(text, offsets), np.cumsum(kept, dtype=np.int32) - 1
