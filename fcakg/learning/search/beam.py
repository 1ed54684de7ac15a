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

from fcakg.core import bits
from fcakg.core.bits import Bits
from fcakg.core.budget import Meter
from fcakg.el import build
from fcakg.el.evaluation import Evaluator
from fcakg.el.tree import BOTTOM, TOP, Op, Tree
from fcakg.learning.search.mdl import SYMBOL, Floats, Loss, Prices, joins
from fcakg.learning.search.pool import BARRED, FeatureSet, joined, least
from fcakg.learning.search.rewriting import class_names, factored
from fcakg.learning.search.sample import TrainingSample

_MOST_STEPS = 40
#: The beam also keeps what would be best if a false hit weighed so much more, or so much less.
_LEANINGS = (4.0, 0.25)
_BITS_OF_AN_EXAMPLE = 4.0
_COST_OF_A_MOVE, _COST_OF_A_STEP = 30, 1_000_000


class Candidate(NamedTuple):
    """A hypothesis. Its price and joins are those of its factored form."""

    loss: float
    price: float
    joins: int
    tree: Tree
    column: int

    @property
    def rank(self) -> tuple[Any, ...]:
        """Of equal losses, the one that makes do with fewer classes comes first."""
        return round(self.loss, 3), len(class_names(self.tree)), self.tree.order


class Hole(NamedTuple):
    sure: int
    open: int
    #: The price and the joins of the hypothesis around the hole, and what it was cut from.
    price: float
    joins: int
    origin: Candidate
    fill: Callable[[Tree], Tree]


@dataclass(frozen=True)
class Goal:
    """What a climb tries to explain, and how."""

    examples: int
    loss: Loss
    unions: bool
    width: int
    #: How many steps may pass without a better hypothesis.
    patience: int


class Beam:
    """Searches on one sample, and remembers the column of each tree that it meets."""

    def __init__(
        self, evaluator: Evaluator, sample: TrainingSample, prices: Prices, meter: Meter
    ) -> None:
        self.evaluator, self.sample, self.prices = evaluator, sample, prices
        self.meter = meter
        self._columns = {TOP: sample.everyone, BOTTOM: 0}
        ends = sample.rows([sample.everyone, 0])
        self._ends = FeatureSet.of(ends, [-SYMBOL] * 2, [-1] * 2, (TOP, BOTTOM).__getitem__)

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

    def _costs(self, trees: list[Tree]) -> tuple[list[float], list[int]]:
        short = [factored(tree) for tree in trees]
        return [self.prices.of(tree) for tree in short], [joins(tree) for tree in short]

    def features(self, trees: list[Tree]) -> FeatureSet:
        rows = self.sample.rows([self.column(tree) for tree in trees])
        return FeatureSet.of(rows, *self._costs(trees), trees.__getitem__)

    def judged(self, trees: list[Tree], goal: Goal) -> list[Candidate]:
        columns = [self.column(tree) & goal.examples for tree in trees]
        tallies = np.array([self.sample.tally(column) for column in columns], float).reshape(-1, 2)
        prices, counts = self._costs(trees)
        losses = goal.loss.total(tallies[:, 0], tallies[:, 1], np.array(prices), np.array(counts))
        return list(map(Candidate, losses.tolist(), prices, counts, trees, columns))

    def climb(self, starts: list[Tree], features: FeatureSet, goal: Goal) -> list[Candidate]:
        """The hypotheses met on the way from the starts, the best first. The features are in
        order of price."""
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
            if not beam or idle > goal.patience or self.meter.is_over:
                break
        return sorted(met.values(), key=lambda candidate: candidate.rank)

    def _holes(self, origin: Candidate, goal: Goal) -> Iterator[Hole]:
        stack: list[tuple[Tree, Op | None, int, int, Callable[[Tree], Tree]]]
        stack = [(origin.tree, None, 0, goal.examples, lambda tree: tree)]
        while stack:
            tree, above, sure, open_, fill = stack.pop()
            own, short = self.column(tree), factored(tree)
            instead = origin.price - self.prices.of(short), origin.joins - joins(short), origin
            yield Hole(sure, open_, *instead, fill)
            if tree is TOP or tree is BOTTOM:
                continue
            beside = origin.price + SYMBOL, origin.joins + 1, origin
            if above is not Op.AND:
                yield Hole(sure, open_ & own, *beside, partial(_put, fill, Op.AND, [tree]))
            if above is not Op.OR and goal.unions:
                grown = partial(_put, fill, Op.OR, [tree])
                yield Hole(sure | open_ & own, open_ & ~own, *beside, grown)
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
        features: FeatureSet,
        words: Bits,
        goal: Goal,
        best: float,
        met: dict[int, Candidate],
    ) -> list[Tree]:
        """The most promising hypotheses that are one move away and have not been met."""
        cheapest: dict[tuple[int, int], Hole] = {}
        for hole in sorted(holes, key=lambda hole: hole.price):
            cheapest.setdefault((hole.sure, hole.open), hole)
        holes = list(cheapest.values())
        scored = self._scored(holes, features, words, goal, best)
        moves: dict[int, Tree] = {}
        for scores, room in scored:
            for cell in least(scores.ravel(), 8 * room).tolist():
                at, index = divmod(cell, scores.shape[1])
                hole, own = holes[at], bits.number(features.rows[index])
                column, price = hole.sure | hole.open & own, hole.price + features.prices[index]
                if column in moves or (column in met and met[column].price <= price + 1e-3):
                    continue
                feature = features.tree(index)
                self._columns[feature] = own
                moves[column] = hole.fill(feature)
                if not (room := room - 1):
                    break
        return list(moves.values())

    def _scored(
        self, holes: list[Hole], features: FeatureSet, words: Bits, goal: Goal, best: float
    ) -> Iterator[tuple[Floats, int]]:
        """Scores for each hole and feature, the lowest best, and how many moves to take by them."""
        facts = [
            (h.price, h.joins, h.origin.price, *self.sample.tally(h.origin.column)) for h in holes
        ]
        price, count, *before = np.array(facts, np.float32).T[:, :, None]
        dearest = goal.loss.affordable(best) + SYMBOL
        cheap = max(2, features.prices.searchsorted(dearest - holes[0].price))
        hits, false_hits = self._tallies(holes, words[:, :cheap])
        self.meter.spend(_COST_OF_A_STEP + hits.size * (_COST_OF_A_MOVE + 2.5 * len(words)))
        prices, counts = (
            price + features.prices[:cheap],
            np.maximum(count + features.joins[:cheap], 0),
        )
        useful = (prices < before[0] - 1e-3) | (hits > before[1]) | (false_hits < before[2])
        # Adding this is much quicker than assigning through a mask.
        barred = ~(useful & (hits > 0) & (prices < dearest)) * np.float32(BARRED)
        yield goal.loss.total(hits, false_hits, prices, counts) + barred, goal.width
        if goal.width > 1:
            positives, negatives = self.sample.tally(goal.examples)
            base = prices * (goal.loss.share / _BITS_OF_AN_EXAMPLE) - hits + barred
            for leaning in _LEANINGS:
                yield base + false_hits * (leaning * positives / max(1, negatives)), goal.width // 2

    def _tallies(self, holes: list[Hole], words: Bits) -> tuple[Any, Any]:
        """For each hole and feature, the positives and the negatives that are covered."""
        sure = np.array([self.sample.tally(hole.sure) for hole in holes], np.uint16)
        counts = np.repeat(sure.T[:, :, None], words.shape[1], axis=2)
        opens = self.sample.rows([hole.open for hole in holes]).T
        for word in range(len(words)):
            counts[int(word >= self.sample.split)] += np.bitwise_count(
                opens[word, :, None] & words[word]
            )
        return counts[0].astype(np.float32), counts[1].astype(np.float32)


def _put(fill: Callable[[Tree], Tree], op: Op, others: list[Tree], tree: Tree) -> Tree:
    return fill((build.conjunction if op is Op.AND else build.union)([*others, tree]))
