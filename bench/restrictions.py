"""Restrictions that are taken out of an OBO file, and how many of them the first suspects name."""

import random
import re
from collections import Counter

import fcakg

_RESTRICTION = re.compile(r"relationship: (\S+) (\S+)")


def restrictions_found(text, folder, seeds, share=0.02, min_confidence=0.8):
    """Totals over the seeds. A restriction is `lost` if what is left does not imply it.

    A suspect names it if it is about its class, and lacks something that the restriction gives.
    """
    lines, stated, term = text.splitlines(keepends=True), [], None
    for number, line in enumerate(lines):
        if line.startswith("["):
            term = lines[number + 1].split()[1] if line.startswith("[Term]") else None
        elif term and _RESTRICTION.match(line):
            stated.append((number, term))

    def loaded(without):
        (folder / "cut.obo").write_text(
            "".join(it for n, it in enumerate(lines) if n not in without)
        )
        return fcakg.load(folder / "cut.obo", classes=True)

    whole, totals = loaded(()), Counter()
    for seed in seeds:
        gone = dict(random.Random(seed).sample(stated, round(share * len(stated))))
        graph, lost = loaded(gone), set()
        for term in gone.values():
            if (iri := _iri(term)) in graph.entities and _changed(whole, graph, iri):
                lost.add(iri)
        suspects = fcakg.axioms(graph, min_confidence=min_confidence).suspects()
        named = [
            it.entity
            if it.entity in lost and it.entity in fcakg.instances(whole, it.missing)
            else None
            for it in suspects
        ]
        totals.update(stated=len(stated), lost=len(lost), suspects=len(named))
        for key, length in {
            "first": len(lost),
            "in_twice": 2 * len(lost),
            "anywhere": None,
        }.items():
            totals[key] += len(set(named[:length]) - {None})
    return dict(totals)


def _iri(term):
    return "http://purl.obolibrary.org/obo/" + term.replace(":", "_")


def _changed(whole, graph, iri):
    def said(source):
        return {it for it in source.statements(iri) if not str(it[-1]).startswith("_:")}

    return said(whole) != said(graph)
