"""One node for each class expression, however often a file spells it out."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from fcakg.graph.iris import BLANK, OWL, RDF
from fcakg.graph.predicates import LANGUAGES
from fcakg.graph.table import TripleTable

_DEFINING = (
    "onProperty onClass onDataRange someValuesFrom allValuesFrom hasValue hasSelf "
    "minCardinality cardinality maxCardinality minQualifiedCardinality qualifiedCardinality "
    "maxQualifiedCardinality intersectionOf unionOf oneOf complementOf inverseOf"
)
#: Each round merges one more level of nesting. What stays apart costs time, and nothing else.
_MOST_ROUNDS = 12


def shared(table: TripleTable) -> TripleTable:
    """The table in which blank nodes with the same definition are one."""
    defining = table.named(RDF + "first", RDF + "rest", *(OWL + it for it in _DEFINING.split()))
    _, values = table.pairs(~table.under(*LANGUAGES))
    mergeable = table.under(BLANK) & ~table.set_of(values)
    rows = table.where(defining[table.predicates] & mergeable[table.subjects])
    same = np.arange(len(table.terms), dtype=np.int32)
    for _ in range(_MOST_ROUNDS):
        definitions = defaultdict(set)
        columns = rows.subjects.tolist(), rows.predicates.tolist(), same[rows.objects].tolist()
        for node, predicate, value in zip(*columns, strict=True):
            definitions[node].add((predicate, value))
        nodes = sorted(definitions)
        first: dict[frozenset[tuple[int, int]], int] = {}
        chosen = [first.setdefault(frozenset(definitions[node]), node) for node in nodes]
        if same[nodes].tolist() == chosen:
            break
        same[nodes] = chosen
    return replace(table, subjects=same[table.subjects], objects=same[table.objects])
