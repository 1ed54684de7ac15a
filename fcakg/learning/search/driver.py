"""The search for a hypothesis: gather features, combine them, refine the useful ones, repeat.

Paths give the first features. Each round then adds rules that cover what the best hypothesis
misses, and features that branch where a useful one does not, until the loss stops falling.
"""

from dataclasses import replace
from itertools import islice

from fcakg.core.budget import Meter
from fcakg.el import build
from fcakg.el.tree import TOP, Op, Tree
from fcakg.learning.problem import Problem
from fcakg.learning.search.beam import Beam, Candidate, Goal
from fcakg.learning.search.counting import counts
from fcakg.learning.search.mdl import RuleLoss
from fcakg.learning.search.paths import COST_OF_A_CELL, Frontier, Paths
from fcakg.learning.search.pool import FeaturePool, FeatureSet
from fcakg.learning.search.refinement import Refiner
from fcakg.learning.search.rewriting import echoes, generalisations, mergers, requantified
from fcakg.learning.search.sample import TrainingSample
from fcakg.learning.separation import BLOCKING_SHARE, separator

#: Shares of all work: for one depth of paths, a round of refining, one of varying, and the mmsc.
_PATH_SHARE, _REFINING_SHARE, _VARYING_SHARE, _MMSC_SHARE = 0.0075, 0.00375, 0.025, 0.0017
BEAM, SHORTLIST, SEEDS = 6, 400, 8
_MOST_ROUNDS, _MOST_RULES, _PERUSED = 12, 12, 60
_COST_OF_A_VARIANT = 100_000
#: Past this depth, paths grow only while the allowance covers them all.
_USUAL_DEPTH = 4
_FEW_JOINS = 3


class Learner:
    """One search, on a sample of a problem's examples."""

    def __init__(
        self,
        problem: Problem,
        sample: TrainingSample,
        meter: Meter,
        earlier: "Learner | None" = None,
    ) -> None:
        self.evaluator, self.language = problem.evaluator, problem.language
        options = self.options = problem.options
        self.sample, self.meter = sample, meter
        self.paths = Paths(problem, sample, meter)
        self.refiner, self.pool = Refiner(self.paths), FeaturePool(sample, options)
        self.beam = Beam(self.evaluator, sample, self.paths.prices, meter)
        self.scale = options.scale
        width = max(2, round(BEAM * self.scale**0.5))
        self.goal = Goal(sample.everyone, sample.loss, options.unions, width, patience=1)
        #: The hypotheses met so far, the best first, and the role depth that is searched.
        self.found: list[Candidate] = (
            earlier.found if earlier else self.beam.judged([TOP], self.goal)
        )
        self.depth, self._earlier = 0, earlier
        self._refined: set[Tree] = set()
        self._varied: set[Tree] = set()

    @property
    def best(self) -> Candidate:
        return self.found[0]

    @property
    def fitted(self) -> bool:
        return self.best.column == self.sample.wanted

    @property
    def convincing(self) -> bool:
        """Whether an exact fit has few parts and is shorter than the labels, so cannot be luck."""
        labels = self.sample.loss.unexplained(*self.sample.tally(self.sample.everyone))
        return bool(self.fitted and self.best.joins <= _FEW_JOINS and self.best.price < labels)

    @property
    def affordable(self) -> float:
        return self.sample.loss.affordable(self.best.loss)

    def run(self) -> None:
        self._deepen()
        # After an earlier search, the first round in vain is already the second.
        idle = int(self._earlier is not None and self.best is self._earlier.best)
        for round_ in range(_MOST_ROUNDS):
            if self.meter.is_over:
                break
            loss = self.best.loss
            self._refine()
            self._cover(afresh=round_ == 0)
            self._combine()
            idle = 0 if self.best.loss < loss - 1e-3 else idle + 1
            if idle > (0 if self.fitted else 1):
                break
        if not self.fitted and self.sample.labelled and not self.meter.is_late:
            self._separate()
        self._echo()
        # A short exact fit cuts the search off early, and would leave it without runners-up.
        # One of these may also be the best guess, which must not depend on how few are asked for.
        count = max(SEEDS, 2 * self.options.runners_up)
        plain = islice(self.pool.telling([self.sample.everyone]), count)
        self._keep(self.beam.judged(list(plain), self.goal))

    def _deepen(self) -> None:
        """Follow paths. A quick climb at depths 1, 2, 4 and so on shows how dear they may get."""
        for features in counts(self.paths) if self.options.counts and self.language.depth else ():
            self.pool.add(features)
        frontier: Frontier | None = self.paths.root()
        while frontier is not None:
            self.depth = int(frontier.depths[0])
            self.pool.add_refinements(self.refiner.at(frontier), self.affordable)
            if self.depth.bit_count() == 1:
                self._polish(TOP)
            if self.depth and self.meter.is_over:
                break
            allowance = self.meter.allowance * _PATH_SHARE / max(1, self.depth) ** 2
            whole = self.depth >= _USUAL_DEPTH and self.options.depth is None
            frontier = self.paths.step(frontier, self.affordable, allowance, whole)
        self.depth = self.options.depth or self.depth
        self._combine()

    def _keep(self, candidates: list[Candidate]) -> None:
        distinct: dict[int, Candidate] = {}
        for candidate in sorted([*self.found, *candidates], key=lambda candidate: candidate.rank):
            distinct.setdefault(candidate.column, candidate)
        self.found = list(distinct.values())

    def _shortlist(self, *contexts: int) -> FeatureSet:
        return self.pool.shortlist(contexts, round(SHORTLIST * self.scale**0.5), self.affordable)

    def _contexts(self) -> list[int]:
        """All examples, those that the best hypothesis covers, and those that it leaves."""
        everyone, column = self.sample.everyone, self.best.column
        return [everyone, column, everyone & ~column]

    def _combine(self) -> None:
        """A wide climb on the most telling features, then a narrow one on all of them."""
        self._vary()
        starts = list(dict.fromkeys([*(each.tree for each in self.found[:2]), TOP]))
        self._keep(self.beam.climb(starts, self._shortlist(*self._contexts()), self.goal))
        self._polish(self.best.tree)

    def _polish(self, tree: Tree) -> None:
        simpler = [general for leaf in _leaves(tree) for general in generalisations(leaf)]
        self.pool.add(self.beam.features(simpler[:_PERUSED]))
        narrow = replace(self.goal, width=1, patience=0)
        self._keep(self.beam.climb([tree], self.pool.up_to(self.affordable), narrow))

    def _cover(self, afresh: bool) -> None:
        """Sequential covering: rule after rule, each for the positives that are still left."""
        if not self.options.unions or self.fitted:
            return
        rules = [] if afresh else [self.best.tree]
        for _ in range(_MOST_RULES):
            left = self.sample.everyone & ~self.beam.column(build.union(rules))
            positives, negatives = self.sample.tally(left)
            if not (positives and negatives) or self.meter.is_over:
                break
            loss = RuleLoss(positives, negatives, self.sample.loss.simplicity)
            goal = Goal(left, loss, False, self.goal.width // 2 + 1, patience=1)
            found = self.beam.climb([TOP], self._shortlist(left), goal)
            self.pool.add(self.beam.features([each.tree for each in found[: 2 * SEEDS]]))
            if found[0].tree is TOP:
                break
            rules.append(found[0].tree)
        if len(rules) > 1:
            self._polish(build.union(rules))

    def _seeds(self, done: set[Tree], count: int) -> list[Tree]:
        """Features not yet worked on: those in use, the most telling and the most hopeful."""
        used = (leaf for each in self.found[:_PERUSED] for leaf in _leaves(each.tree))
        sources = [used, self.pool.telling(self._contexts()), self.pool.hopeful(self._contexts())]
        chosen: list[list[Tree]] = []
        for source in sources:
            chosen.append([])
            for tree in islice((tree for tree in source if tree.depth and tree not in done), count):
                done.add(tree)
                chosen[-1].append(tree)
        return [trees[rank] for rank in range(count) for trees in chosen if rank < len(trees)]

    def _refine(self) -> None:
        """Add a path inside a filler of some features."""
        if not self.depth:
            return
        allowance = self.meter.allowance * _REFINING_SHARE
        seeds = self._seeds(self._refined, round(SEEDS * self.scale))
        frontier = self.paths.within(seeds, allowance)
        for further in (1, 2, 0):
            if frontier is None or self.meter.is_over:
                break
            self.pool.add_refinements(self.refiner.at(frontier), self.affordable)
            if further:
                frontier = self.paths.step(frontier, self.affordable, allowance / further**2)

    def _vary(self) -> None:
        """Try negation, `only` and counts on some features."""
        if self.options.monotone:
            return
        seeds = self._seeds(self._varied, round(2 * SEEDS * self.scale))
        if self.options.unions and (self.options.only or self.options.counts):
            used = dict.fromkeys(leaf for each in self.found[:SEEDS] for leaf in _leaves(each.tree))
            seeds = [*mergers(list(used)[:SEEDS]), *seeds]
        trees, graph = [], self.evaluator.graph
        cells = len(graph.forward.sources) / max(1, len(graph.roles)) + graph.node_count
        each = _COST_OF_A_VARIANT + COST_OF_A_CELL * cells
        room = int(self.meter.allowance * _VARYING_SHARE / each)
        variants = (t for seed in seeds for t in requantified(seed, self.evaluator, self.options))
        for tree in islice(variants, max(_PERUSED, room)):
            if self.meter.is_late:
                break
            self.beam.column(tree)
            trees.append(tree)
        self.pool.add(self.beam.features(trees))

    def _echo(self) -> None:
        """Of classes that do the same on the examples, prefer one that is named anyway."""
        best = None
        while best is not self.best and not self.meter.is_late:
            best = self.best
            self._keep(self.beam.judged(list(islice(echoes(best.tree), _PERUSED)), self.goal))

    def _separate(self) -> None:
        """Ask the mmsc, which finds what no single step leads to, such as ∃r.(A₁ ⊓ … ⊓ A₂₀)."""
        sample, options = self.sample, self.options
        work = int(
            self.meter.allowance * (_MMSC_SHARE if options.simplicity else 2 * BLOCKING_SHARE)
        )
        # With values, the mmsc may just name the examples' own neighbours: a last resort.
        for fully in (False, True):
            if fully and (self.fitted or (options.simplicity and self.best.tree is not TOP)):
                break
            language = replace(self.language, depth=self.depth, values=fully and options.values)
            every_bound = fully and options.every_bound
            meter = Meter(work, self.meter.deadline)
            examples = sample.positives, sample.negatives
            found = separator(self.evaluator, language, every_bound, *examples, meter)
            if not self.meter.is_late and found is not None:
                self._polish(found)


def _leaves(tree: Tree) -> list[Tree]:
    if tree.op in (Op.AND, Op.OR):
        return [leaf for part in tree.parts for leaf in _leaves(part)]
    return [tree]
