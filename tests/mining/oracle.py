"""Entailment in ℰℒ⊥ by the completion rules, and every expression of a small world."""

from itertools import combinations

import fcakg
from fcakg.el import build
from fcakg.el.tree import BOTTOM, TOP, Op, Role, subtrees


def hierarchy(graph):
    """The stated subclass axioms, as pairs of trees."""
    pairs = zip(graph.superclasses.sources, graph.superclasses.targets, strict=True)
    return [(build.named(graph.classes[a]), build.named(graph.classes[b])) for a, b in pairs]


def pairs(axioms):
    return [(axiom.premise.tree, axiom.conclusion.tree) for axiom in axioms]


def unentailed(theory, questions, subroles=()):
    """The questions that do not follow (Baader, Brandt and Lutz, Pushing the EL envelope, 2005)."""
    trees = list(subtrees(TOP, *(side for pair in [*theory, *questions] for side in pair)))
    conjunctions = [tree for tree in trees if tree.op is Op.AND]
    restrictions = [tree for tree in trees if tree.op is Op.SOME]
    known = {root: {root} for root in [p for p, _ in questions] + [r.filler for r in restrictions]}
    growing = True
    while growing:
        growing = False
        for found in known.values():
            links = {(t.name, t.filler) for t in found if t.op is Op.SOME}
            links |= {(sup, f) for name, f in links for sub, sup in subroles if sub == name}
            more = {sup for sub, sup in theory if sub in found}
            more.update(part for tree in found for part in tree.conjuncts)
            more.update(tree for tree in conjunctions if found.issuperset(tree.parts))
            more.update(BOTTOM for _, filler in links if BOTTOM in known[filler])
            reached = {(name, above) for name, filler in links for above in known[filler]}
            more.update(tree for tree in restrictions if (tree.name, tree.filler) in reached)
            growing |= not more <= found
            found |= more
    return [(sub, sup) for sub, sup in questions if not known[sub] & {sup, BOTTOM}]


def expressions(graph, depth, random, count=30):
    """Random trees over the graph's names, and all of up to two atoms."""
    names = [build.named(iri) for iri in graph.classes]
    roles = [Role(iri) for iri in graph.roles]

    def draw(left):
        parts = random.sample(names, random.randint(0, min(2, len(names))))
        for _ in range(random.randint(0, 2) if left else 0):
            parts.append(build.some(random.choice(roles), draw(left - 1)))
        return build.conjunction(parts)

    small = [build.conjunction(pair) for pair in combinations(atoms(graph, min(depth, 1)), 2)]
    return [*dict.fromkeys([TOP, *small, *(draw(depth) for _ in range(count))])]


def atoms(graph, depth):
    """The classes, and the chains of roles that end in one or in ⊤."""
    found = [TOP, *(build.named(iri) for iri in graph.classes)]
    below = atoms(graph, depth - 1) if depth else []
    return found + [build.some(Role(iri), filler) for iri in graph.roles for filler in below]


def members(graph, tree):
    return fcakg.instances(graph, fcakg.Expression(tree))


def valid_inclusions(graph, depth, random, least=1):
    """Expressions with so many instances, each with the most specific one that those satisfy."""
    extents = {tree: members(graph, tree) for tree in expressions(graph, depth, random)}
    return [
        (tree, fcakg.mmsc(graph, sorted(extent), depth).tree)
        for tree, extent in extents.items()
        if len(extent) >= least
    ]


def short_inclusions(graph, longest, least=1, confidence=1):
    """From so many atoms of depth 1 to one, with at least this support and confidence."""
    extents = {atom: members(graph, atom) for atom in atoms(graph, 1)}
    found = []
    for size in range(longest + 1):
        for parts in combinations(extents, size):
            having = extents[TOP].intersection(*(extents[part] for part in parts))
            needed = max(least, confidence * len(having))
            premise = build.conjunction(parts)
            found += [(premise, atom) for atom in extents if len(having & extents[atom]) >= needed]
    return found
