"""The facts in which two sets of entities differ, in the language that `discover` chooses."""

from dataclasses import replace

import numpy as np

from fcakg.clustering.discovery.entities import EntitySurvey
from fcakg.clustering.discovery.facts import facts_of
from fcakg.clustering.discovery.roles import RoleSurvey
from fcakg.clustering.scope import Scope
from fcakg.core.bits import Ids
from fcakg.el.evaluation import Evaluator
from fcakg.el.tree import TOP
from fcakg.fca.selection import best, sampled

_SAMPLE, _FACTS = 1000, 150


def contrast_scope(evaluator: Evaluator, ours: Ids, theirs: Ids, roles: set[str]) -> Scope:
    """Both sets as objects, with the facts on these roles that tell them apart best."""
    graph, survey = evaluator.graph, RoleSurvey.of(evaluator.graph)
    allowed = np.repeat(np.array([iri in roles for iri in graph.roles], bool), 2)
    entities = EntitySurvey(replace(survey, used=survey.used & allowed), ours[:0])
    sides = [side[sampled(len(side), _SAMPLE)] for side in (ours, theirs)]
    weights = np.concatenate([np.full(len(side), 1 / max(1, len(side))) for side in sides])
    facts = facts_of(entities, np.concatenate(sides), weights, min(2, len(ours)))
    weights[len(sides[0]) :] *= -1
    gaps = np.round(np.abs(np.einsum("i,ij->j", weights, facts.cells)) * facts.appeal, 6)
    costs = {facts.tree([at]): facts.cost(at) for at in best(gaps, _FACTS).tolist()}
    return Scope.of_facts(evaluator, np.union1d(ours, theirs), costs, TOP)
