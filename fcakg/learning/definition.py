"""A logical definition for a class of an ontology, learned from its subclasses.

In the canonical model, an ℰℒ expression holds of a class exactly if it subsumes it. So one that
holds of the subclasses and of no other class would, as a definition, leave the hierarchy as it is.
"""

from dataclasses import replace

import numpy as np

from fcakg.core.bits import Mask
from fcakg.el import build
from fcakg.el.queries import entity_ids
from fcakg.el.tree import TOP, Op, Role, Tree
from fcakg.errors import InputError
from fcakg.graph.adjacency import Adjacency, sorted_set
from fcakg.graph.index import Index
from fcakg.graph.loading import canonical_model
from fcakg.learning.fitting import Outcome, fit
from fcakg.learning.options import LearningOptions
from fcakg.learning.problem import Problem


def definition(graph: Index, name: str, options: LearningOptions) -> Outcome:
    """The best definitions of a class, each with a genus."""
    if options.values or options.ranges or options.inverse:
        raise InputError("a definition is in ℰℒ; leave out `values`, `ranges` and `inverse`")
    model = graph if graph.vocabulary.inference == "classes" else canonical_model(graph)
    own = model.names.ids([name], "class")
    iri, below = model.classes[int(own[0])], np.zeros(len(model.classes), bool)
    below[model.subclasses.reach(own)] = True
    # The class and its equivalents are no examples: they may lack what all subclasses have.
    strictly = below.copy()
    strictly[model.superclasses.reach(own)] = False
    entities = entity_ids(model, None)
    positives, negatives = (
        entities[strictly[model.class_of[entities]]],
        entities[~below[model.class_of[entities]]],
    )
    shown = model.names.show(iri, "class")
    if not len(positives) or not len(negatives):
        cause = "all other classes are below it" if len(positives) else "it has no subclasses"
        raise InputError(f"no definition of {shown} can be learned, since {cause}")
    note = f"The positives are the classes below {shown}, and the negatives all others."
    problem = Problem(_without(model, below), positives, negatives, options, (note,), model, iri)
    outcome = fit(problem)
    parents = sorted_set(model.superclasses.gather(np.flatnonzero(below & ~strictly))[1])
    genera = [build.named(parent) for parent in model.classes.take(parents[~below[parents]])]
    trees = (_with_genus(problem, _with_subroles(problem, tree), genera) for tree in outcome.trees)
    return replace(outcome, trees=tuple(dict.fromkeys(trees)))


def _without(model: Index, classes: Mask) -> Index:
    """The model in which nothing is of these classes, but all is still of those above them."""
    owners, stated = model.types.sources, model.types.targets
    affected = sorted_set(owners[classes[stated]])
    inherited = model.memberships(affected)
    owners, stated = (
        np.append(owners, affected[inherited.sources]),
        np.append(stated, inherited.targets),
    )
    kept = ~classes[stated]
    return replace(model, types=Adjacency.of(owners[kept], stated[kept], len(model.entities)))


def _with_subroles(problem: Problem, tree: Tree) -> Tree:
    """Each conjunct with the rarest subrole that keeps its positives."""
    mask, graph = problem.evaluator.mask, problem.graph
    allowed, covered = set(problem.language.roles), problem.positives[mask(tree)[problem.positives]]

    def narrowest(part: Tree) -> Tree:
        roles = [Role(iri) for iri in graph.subroles(part.name) if Role(iri) in allowed]
        roles.sort(key=lambda role: len(problem.evaluator.edges(role)[0]))
        variants = (build.some(role, part.filler) for role in roles)
        return next(each for each in variants if mask(each)[covered].all())

    return build.conjunction(narrowest(p) if p.op is Op.SOME else p for p in tree.conjuncts)


def _with_genus(problem: Problem, tree: Tree, parents: list[Tree]) -> Tree:
    """A parent of the class takes the place of a class above it, or is added if there is none."""
    mask = problem.evaluator.mask
    named = [part for part in tree.conjuncts if part.op is Op.CLASS] or [TOP]
    for above in named:
        below = [parent for parent in parents if not (mask(parent) & ~mask(above)).any()]
        if below and above not in parents:
            genus = min(below, key=lambda each: ((mask(each) & mask(tree)).sum(), mask(each).sum()))
            needed = [part for part in tree.conjuncts if (mask(genus) & ~mask(part)).any()]
            tree = build.conjunction([genus, *needed])
    return tree
