"""One node for each class expression, however often a file spells it out."""

from dataclasses import replace

import numpy as np

from fcakg.graph.adjacency import paired, sorted_set
from fcakg.graph.axioms import CELLS, DEFINING
from fcakg.graph.blanks import mix
from fcakg.graph.iris import BLANK
from fcakg.graph.predicates import LANGUAGES
from fcakg.graph.table import TripleTable

#: Each round merges one more level of nesting. What stays apart costs time, and nothing else.
_MOST_ROUNDS = 12


def shared(table: TripleTable) -> TripleTable:
    """The table in which blank nodes with the same definition, by a 64-bit hash, are one."""
    _, values = table.pairs(~table.under(*LANGUAGES))
    mergeable = table.under(BLANK) & ~table.set_of(values)
    rows = table.where(table.named(*CELLS, *DEFINING)[table.predicates] & mergeable[table.subjects])
    nodes, same = sorted_set(rows.subjects), np.arange(len(table.terms), dtype=np.int32)
    owners = nodes.searchsorted(rows.subjects)
    for _ in range(_MOST_ROUNDS):
        hashes = np.zeros(len(nodes), np.uint64)
        parts = paired(rows.predicates, same[rows.objects]).astype(np.uint64)
        np.add.at(hashes, owners, mix(parts, 0))
        _, first, kinds = np.unique(hashes, return_index=True, return_inverse=True)
        if (same[nodes] == nodes[first][kinds]).all():
            break
        same[nodes] = nodes[first][kinds]
    return replace(table, subjects=same[table.subjects], objects=same[table.objects])
