"""The score of a missing type, which `complete` and `suspects` share.

It has a ranker of its own, and no chains: premises `∃r.C` say what the short ones would. So it is
learned in a fraction of the time, and without the examples about roles, which would drown its own.
"""

from math import ceil

import numpy as np

from fcakg.core.bits import Ids
from fcakg.graph.adjacency import Adjacency, paired, sorted_set, within
from fcakg.graph.index import Index
from fcakg.mining.completion.chains import ChainRules, batches
from fcakg.mining.completion.fillers import fillers_of
from fcakg.mining.completion.kernel import NONE, Floats
from fcakg.mining.completion.ranker import Examples, Ranker
from fcakg.mining.completion.signs import ANSWERS, Inquiry
from fcakg.mining.completion.training import ENOUGH, FOLDS, joined
from fcakg.mining.web import Triples, Web

#: In each fold, the most entities asked with a hidden type, and without; and the answers of each.
_ASKED, _IDLE, _ANSWERS = 2_000, 500, 24
_AT_ONCE = 2_048


def type_scores(graph: Index, entities: Ids, classes: Ids) -> Floats:
    """The probability that each entity has the class beside it."""
    triples, fillers = Triples.of(graph), fillers_of(graph)
    ranker, inquiry = type_ranker(graph, triples, fillers), _inquiry(triples, fillers)
    scores = np.zeros(len(entities), np.float32)
    for part in batches(sorted_set(entities), _AT_ONCE):
        signs, own = inquiry.signs(part, min(ANSWERS, len(graph.classes))), within(entities, part)
        rows = part.searchsorted(entities[own])
        is_asked = signs.answers[rows] == graph.node_count + classes[own, None]
        scores[own] = (ranker.scores(signs)[rows] * is_asked).sum(axis=1)
    return scores


def type_ranker(graph: Index, triples: Triples, fillers: Adjacency) -> Ranker:
    """Learned by hiding a tenth of the types, or one tenth after another if they are few."""
    typings = np.flatnonzero(triples.roles == len(graph.roles))
    chance, parts = np.random.default_rng(0), []
    fold_of = chance.permutation(len(typings)) % FOLDS
    for fold in range(min(FOLDS, ceil(ENOUGH * FOLDS / max(1, len(typings))))):
        is_hidden = np.zeros(len(triples.roles), bool)
        is_hidden[typings[fold_of == fold]] = True
        given = triples.take(~is_hidden), triples.take(is_hidden), fillers, chance
        parts += [_asked(graph, *given)] if is_hidden.any() else []
    steps = 2 * triples.role_count
    return Ranker.fitted(joined(parts), steps) if parts else Ranker.untrained(steps)


def _inquiry(triples: Triples, fillers: Adjacency) -> Inquiry:
    web = Web.of(triples, fillers)
    return Inquiry(web, ChainRules.none(web), web.step_count - 2)


def _asked(
    graph: Index, kept: Triples, hidden: Triples, fillers: Adjacency, chance: np.random.Generator
) -> Examples:
    """A type that still follows from the hierarchy is no answer, neither right nor wrong."""
    answered = sorted_set(hidden.subjects)
    idle = graph.without_witnesses(np.delete(np.arange(len(graph.entities)), answered))
    samples = chance.permutation(answered)[:_ASKED], chance.permutation(idle)[:_IDLE]
    sizes, queries = [*map(len, samples)], np.concatenate(samples)
    weights = np.array([len(answered), len(idle)]) / np.maximum(1, sizes)
    signs = _inquiry(kept, fillers).signs(queries, min(_ANSWERS, len(graph.classes)))
    pairs = paired(queries[:, None], signs.answers)
    implied = kept.memberships(fillers)
    known = paired(implied.sources, implied.targets + graph.node_count)
    signs.answers[within(pairs.ravel(), known).reshape(pairs.shape)] = NONE
    is_right = within(pairs.ravel(), np.sort(paired(hidden.subjects, hidden.values)))
    is_right = is_right.reshape(pairs.shape) & (signs.answers != NONE)
    return Examples(signs, is_right, (weights / weights[0]).repeat(sizes).astype(np.float32))
