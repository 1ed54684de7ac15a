"""Terms that stand for one thing become one term: equal values, and names that are `owl:sameAs`.

Each merge gives rows for `Index.aliases`, so that the other spellings are still known.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from fcakg.core import spill
from fcakg.core.bits import Mask
from fcakg.graph.adjacency import components, ends, paired, sorted_set
from fcakg.graph.iris import BLANK, OWL
from fcakg.graph.literals import Literal, canonical
from fcakg.graph.predicates import LANGUAGES, Predicates
from fcakg.graph.table import TripleTable

#: The term that is kept, the role on which another was used ("" for a name), and that other.
Alias = tuple[str, str, str]


def with_values_merged(table: TripleTable, roles: Mask) -> tuple[TripleTable, list[Alias]]:
    """Of the spellings of one value, a word such as true, or else the shortest, stands for all."""
    valued = table.having(roles | table.named(OWL + "hasValue"))
    is_value = table.set_in(
        table.narrowed(valued, table.objects, table.typed_literals), table.objects
    )
    ids = np.flatnonzero(is_value)
    unusual = defaultdict(list)
    for at, term in zip(ids.data, table.terms.each(ids), strict=True):
        if (usual := canonical(term)) != term:
            unusual[usual].append(at)
    same, is_merged = np.arange(len(table.terms), dtype=np.int32), table.set_of()
    for at, group in zip(table.ids(list(unusual)).tolist(), unusual.values(), strict=True):
        if at >= 0 and is_value[at]:
            group.insert(0, at)
        if len(group) > 1:
            texts = {at: Literal.from_term(table.terms[at]).text for at in group}
            same[group] = min(group, key=lambda at: len(texts[at]) * (not texts[at].isalpha()))
            is_merged[group] = True
    if not is_merged.any():
        return table, []
    rows = table.narrowed(table.having(roles), table.objects, is_merged)
    used, spellings = ends(sorted_set(paired(table.predicates[rows], table.objects[rows])))
    aliases = list(zip(*map(table.spelled, [same[spellings], used, spellings]), strict=True))
    qualifiers = table.qualifiers.copy()
    qualifiers[:, 2] = same[qualifiers[:, 2]]
    objects = spill.looked_up(same, table.objects)
    np.copyto(objects, table.objects, where=~valued)
    return replace(table, objects=objects, qualifiers=qualifiers), aliases


def with_names_merged(
    table: TripleTable, predicates: Predicates
) -> tuple[TripleTable, list[Alias]]:
    """Of the names of one thing, the IRI that has the most statements stands for all."""
    left, right = table.pairs(predicates.identities)
    fixed = table.under(*LANGUAGES, '"')
    left, right = (side[~fixed[left] & ~fixed[right]] for side in (left, right))
    if not len(left):
        return table, []
    count, is_blank = len(table.terms), table.under(BLANK)
    groups = components(count, np.append(left, right), np.append(right, left))
    said = np.bincount(table.subjects[~predicates.identities[table.predicates]], minlength=count)
    names = np.flatnonzero(table.set_of(left, right))
    names = names[np.lexsort([-said[names], is_blank[names], groups[names]])]
    is_best = np.diff(groups[names], prepend=-1) != 0
    same = np.arange(count, dtype=np.int32)
    same[names] = names[is_best][np.cumsum(is_best) - 1]
    others = names[~is_best & ~is_blank[names]]
    spelled = zip(table.spelled(same[others]), table.spelled(others), strict=True)
    # The other names keep their labels, to answer to these too.
    labels = table.where(
        predicates.labelling[table.predicates] & table.set_of(others)[table.subjects]
    )
    merged = table.where(
        ~predicates.identities[table.predicates] | predicates.roles[table.predicates]
    )
    merged = merged.renamed(same).with_triples(labels.triples)
    return merged, [(kept, "", other) for kept, other in spelled]
