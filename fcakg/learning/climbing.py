"""Beam search over conjunctions and unions of features.

A move puts a feature into a *hole*: beside a part of a hypothesis, or in its place. The examples
that the result covers are `sure | (open & feature)`, so all features are tried in all holes of the
beam by counting bits. ⊤ and ⊥ are among the features, and putting them in drops a part.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fcakg.bits import Bits
from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.tree import BOTTOM, TOP, Op, Tree
from fcakg.learning.effort import Effort
from fcakg.learning.evidence import Evidence
from fcakg.learning.factoring import factored
from fcakg.learning.features import Features, joined, least
from fcakg.learning.prices import SYMBOL, Prices
from fcakg.learning.sample import Sample

_MOST_STEPS = 40
#: The beam also keeps what would be best if a false hit weighed so much more, or so much less.
_LEANINGS = (4.0, 0.25)
_BITS_OF_AN_EXAMPLE = 4.0
_WORK_OF_A_MOVE, _WORK_OF_A_STEP = 3, 100_000


class Candidate(NamedTuple):
    loss: float
    price: float
    tree: Tree
    column: int

    @property
    def rank(self) -> tuple[Any, ...]:
        return round(self.loss, 3), self.tree.length, self.tree.order


class Hole(NamedTuple):
    sure: int
    open: int
    #: The price of the hypothesis around the hole, and the candidate that it was cut from.
    price: float
    origin: Candidate
    fill: Callable[[Tree], Tree]


@dataclass(frozen=True)
class Goal:
    """What a climb tries to explain, and how."""

    examples: int
    evidence: Evidence
    unions: bool
    width: int
    #: How many steps may pass without a better hypothesis.
    patience: int


class Climber:
    def __init__(
        self, evaluator: Evaluator, sample: Sample, prices: Prices, share: float, effort: Effort
    ) -> None:
        self.evaluator, self.sample, self.prices = evaluator, sample, prices
        self.share, self.effort = share, effort
        self._columns = {TOP: sample.everyone, BOTTOM: 0}
        ends = sample.rows([sample.everyone, 0])
        self._ends = Features.of(ends, [-SYMBOL, -SYMBOL], (TOP, BOTTOM).__getitem__)

    def column(self, tree: Tree) -> int:
        if tree not in self._columns:
            if tree.op is Op.AND:
                column = self._meet(tree.parts)
            elif tree.op is Op.OR:
                column = self._join(tree.parts)
            else:
                column = self.sample.select(self.evaluator.mask(tree))
            self._columns[tree] = column
        return self._columns[tree]

    def _meet(self, trees: Iterable[Tree]) -> int:
        column = self.sample.everyone
        for tree in trees:
            column &= self.column(tree)
        return column

    def _join(self, trees: Iterable[Tree]) -> int:
        column = 0
        for tree in trees:
            column |= self.column(tree)
        return column

    def features(self, trees: list[Tree]) -> Features:
        rows = self.sample.rows([self.column(tree) for tree in trees])
        return Features.of(rows, [self.prices.of(factored(t)) for t in trees], trees.__getitem__)

    def judged(self, trees: list[Tree], goal: Goal) -> list[Candidate]:
        columns = [self.column(tree) & goal.examples for tree in trees]
        tallies = np.array([self.sample.tally(column) for column in columns], float).reshape(-1, 2)
        prices = [self.prices.of(factored(tree)) for tree in trees]
        losses = goal.evidence.bits(*tallies.T) + self.share * np.array(prices)
        return list(map(Candidate, losses.tolist(), prices, trees, columns))

    def climb(self, starts: list[Tree], features: Features, goal: Goal) -> list[Candidate]:
        """The hypotheses met on the way from the starts, the best first."""
        features = joined([self._ends, features])
        words = np.ascontiguousarray(features.rows.T)
        beam = self.judged(starts, goal)
        met = {candidate.column: candidate for candidate in reversed(beam)}
        best, idle = min(candidate.loss for candidate in beam), 0
        for _ in range(_MOST_STEPS):
            holes = [hole for each in beam for hole in self._holes(each, goal)]
            moves = self._moves(holes, features, words, goal, best, met)
            beam = []
            for candidate in self.judged(moves, goal):
                rival = met.get(candidate.column)
                if rival is None or candidate.rank < rival.rank:
                    met[candidate.column] = candidate
                    beam.append(candidate)
            reached = min([candidate.loss for candidate in beam], default=best)
            best, idle = min(best, reached), 0 if reached < best - 1e-6 else idle + 1
            if not beam or idle > goal.patience or self.effort.over:
                break
        return sorted(met.values(), key=lambda candidate: candidate.rank)

    def _holes(self, origin: Candidate, goal: Goal) -> Iterator[Hole]:
        stack: list[tuple[Tree, Op | None, int, int, Callable[[Tree], Tree]]]
        stack = [(origin.tree, None, 0, goal.examples, lambda tree: tree)]
        while stack:
            tree, above, sure, open_, fill = stack.pop()
            own, beside = self.column(tree), origin.price + SYMBOL
            yield Hole(sure, open_, origin.price - self.prices.of(factored(tree)), origin, fill)
            if tree is TOP or tree is BOTTOM:
                continue
            if above is not Op.AND:
                yield Hole(sure, open_ & own, beside, origin, partial(_put, fill, Op.AND, [tree]))
            if above is not Op.OR and goal.unions:
                grown = partial(_put, fill, Op.OR, [tree])
                yield Hole(sure | open_ & own, open_ & ~own, beside, origin, grown)
            for part in tree.parts if tree.op in (Op.AND, Op.OR) else ():
                others = [other for other in tree.parts if other is not part]
                inner = partial(_put, fill, tree.op, others)
                if tree.op is Op.AND:
                    stack.append((part, Op.AND, sure, open_ & self._meet(others), inner))
                else:
                    rest = self._join(others)
                    stack.append((part, Op.OR, sure | open_ & rest, open_ & ~rest, inner))

    def _moves(
        self,
        holes: list[Hole],
        features: Features,
        words: Bits,
        goal: Goal,
        best: float,
        met: dict[int, Candidate],
    ) -> list[Tree]:
        """The most promising hypotheses that are one move away and have not been met."""
        holes = list({(h.sure, h.open): h for h in sorted(holes, key=lambda h: -h.price)}.values())
        holes.reverse()
        hits, false_hits = self._tallies(holes, words)
        self.effort.spend(_WORK_OF_A_STEP + hits.size * (_WORK_OF_A_MOVE + len(words) / 4))
        prices = np.array([hole.price for hole in holes], np.float32)[:, None] + features.prices
        before = np.array(
            [(*self.sample.tally(h.origin.column), h.origin.price) for h in holes], np.float32
        )
        better = (
            (hits > before[:, :1]) | (false_hits < before[:, 1:2]) | (prices < before[:, 2:] - 1e-3)
        )
        positives, negatives = self.sample.tally(goal.examples)
        affordable = (best - goal.evidence.bits(positives, 0)) / self.share
        cells = np.flatnonzero(better & (hits > 0) & (prices < affordable + SYMBOL))
        hits, false_hits = (each.ravel()[cells].astype(np.float32) for each in (hits, false_hits))
        prices = prices.ravel()[cells]
        paid = self.share * prices
        rankings = [(goal.evidence.bits(hits, false_hits) + paid, goal.width)]
        for leaning in _LEANINGS if goal.width > 1 else ():
            weight = leaning * positives / max(1, negatives)
            rankings.append(
                (weight * false_hits - hits + paid / _BITS_OF_AN_EXAMPLE, goal.width // 2)
            )
        moves: dict[int, Tree] = {}
        for scores, room in rankings:
            for chosen in least(scores, 8 * room).tolist():
                at, index = divmod(int(cells[chosen]), len(features))
                hole, own = holes[at], self.sample.column(features.rows[index])
                column = hole.sure | hole.open & own
                if column in moves or (
                    column in met and met[column].price <= prices[chosen] + 1e-3
                ):
                    continue
                feature = features.tree(index)
                self._columns[feature] = own
                moves[column] = hole.fill(feature)
                if not (room := room - 1):
                    break
        return list(moves.values())

    def _tallies(self, holes: list[Hole], words: Bits) -> tuple[Any, Any]:
        """For each hole and feature, the positives and the negatives that are covered."""
        sure = np.array([self.sample.tally(hole.sure) for hole in holes], np.uint16)
        counts = np.repeat(sure.T[:, :, None], words.shape[1], axis=2)
        opens = self.sample.rows([hole.open for hole in holes]).T
        for word in range(len(words)):
            counts[int(word >= self.sample.split)] += np.bitwise_count(
                opens[word, :, None] & words[word]
            )
        return counts[0], counts[1]


def _put(fill: Callable[[Tree], Tree], op: Op, others: list[Tree], tree: Tree) -> Tree:
    return fill((build.conjunction if op is Op.AND else build.union)([*others, tree]))
