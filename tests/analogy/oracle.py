"""The metrics from their definitions, and random graphs to try them on."""

from math import log2

from hypothesis import strategies as st

from fcakg.graph.iris import SUBCLASS, TYPE

classes = st.sampled_from([f"C{i}" for i in range(9)])
entities = st.sampled_from([f"e{i}" for i in range(14)])
hierarchies = st.tuples(
    st.lists(st.tuples(classes, st.just(SUBCLASS), classes), max_size=16),
    st.lists(st.tuples(entities, st.just(TYPE), classes), max_size=30),
).map(lambda parts: parts[0] + parts[1])


def extent(triples, name):
    below = {name}
    while more := {s for s, p, o in triples if p == SUBCLASS and o in below} - below:
        below |= more
    return {s for s, p, o in triples if p == TYPE and o in below}


def all_metrics(triples):
    """For each child and parent: the four metrics and the largest sibling."""
    pairs = {(s, o) for s, p, o in triples if p == SUBCLASS and s != o}
    extents = {name: extent(triples, name) for pair in pairs for name in pair}
    found = {}
    for child, parent in pairs:
        own, whole = extents[child], extents[parent]
        children = sorted(lower for lower, upper in pairs if upper == parent)
        siblings = [other for other in children if other != child]
        sibling = max(siblings, key=lambda name: len(extents[name]), default=None)
        rival = extents.get(sibling, set())
        shares = [len(extents[other]) / len(whole) for other in children if extents[other]]
        found[child, parent] = (
            len(own),
            1 - len(own) / len(whole) if whole else 0,
            len(own & rival) / len(own | rival) if own else 0,
            -sum(share * log2(share) for share in shares),
            sibling,
        )
    return found
