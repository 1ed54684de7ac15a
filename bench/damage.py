"""Remove type statements from a graph at random, and count those that the top suspects name."""

from collections import Counter
from dataclasses import replace

import numpy as np

import fcakg
from fcakg.el import build
from fcakg.graph.adjacency import Adjacency


def recovery(graph, seeds, share=0.01, min_confidence=0.9):
    """Totals over the seeds. A removed statement is `lost` unless the hierarchy still implies it.

    It is `recovered` if a suspect names its entity and its class, among the first as many as were
    lost; `in_twice` and `anywhere` look further down the list.
    """
    types, totals = graph.types, Counter()
    for seed in seeds:
        count = max(1, round(share * len(types.targets)))
        gone = np.random.default_rng(seed).choice(len(types.targets), count, replace=False)
        kept = (np.delete(ends, gone) for ends in (types.sources, types.targets))
        damaged = replace(graph, types=Adjacency.of(*kept, len(types)))
        lost = {
            (graph.entities[entity], fcakg.Expression(build.named(graph.classes[class_id])))
            for entity, class_id in zip(types.sources[gone], types.targets[gone], strict=True)
            if entity not in damaged.extent(class_id)
        }
        suspects = fcakg.axioms(damaged, min_confidence=min_confidence).suspects()
        named = [(suspect.entity, suspect.missing) for suspect in suspects]
        totals.update(removed=count, lost=len(lost), anywhere=len(lost.intersection(named)))
        for key, length in [("recovered", len(lost)), ("in_twice", 2 * len(lost))]:
            totals[key] += len(lost.intersection(named[:length]))
    return dict(totals)
