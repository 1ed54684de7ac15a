"""What learning returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

from fcakg.core.bits import Ids, Mask
from fcakg.core.files import FilePath
from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import Expression
from fcakg.el.queries import Entities
from fcakg.el.tree import Tree
from fcakg.graph.model import Graph, graph_of
from fcakg.graph.sources import GraphSource, index_of
from fcakg.learning import views
from fcakg.learning.explanation import Explanation, explain
from fcakg.learning.problem import Problem, example_ids
from fcakg.learning.scores import Scores
from fcakg.learning.separation import Blockers, blockers

if TYPE_CHECKING:
    from fcakg.output.ontology import Ontology


@dataclass(frozen=True, eq=False)
class Outcome:
    """A finished search: its trees, the best first, and the role depth that it reached."""

    problem: Problem
    trees: tuple[Tree, ...]
    depth: int
    timed_out: bool
    #: What the search left of the time limit, for finding the blockers.
    seconds_left: float
    #: Whether even the best tree may be luck.
    weak: bool

    @cached_property
    def blockers(self) -> Blockers:
        return blockers(self.problem, self.depth, self.seconds_left)


class Hypothesis:
    """A learned expression. Its scores are on the examples that it was learned from."""

    def __init__(self, outcome: Outcome, rank: int = 0) -> None:
        self.outcome, self.rank = outcome, rank
        self.expression = Expression(outcome.trees[rank], self.outcome.problem.graph.names)

    @property
    def graph(self) -> Graph:
        return graph_of(self.outcome.problem.graph)

    @property
    def runners_up(self) -> list["Hypothesis"]:
        """The next best hypotheses, in order."""
        ranks = range(self.rank + 1, len(self.outcome.trees))
        return [Hypothesis(self.outcome, rank) for rank in ranks]

    @property
    def timed_out(self) -> bool:
        """Whether the time limit cut the search. If so, another run may give another result."""
        return self.outcome.timed_out

    @cached_property
    def scores(self) -> Scores:
        problem = self.outcome.problem
        return Scores.of(self._covered, problem.positives, problem.negatives)

    @property
    def f1(self) -> float:
        return self.scores.f1

    @property
    def accuracy(self) -> float:
        return self.scores.accuracy

    @property
    def precision(self) -> float:
        return self.scores.precision

    @property
    def recall(self) -> float:
        return self.scores.recall

    @property
    def _covered(self) -> Mask:
        return self.outcome.problem.evaluator.mask(self.expression.tree)

    @property
    def mistakes(self) -> tuple[Ids, Ids]:
        """The ids of the positives that do not match, and of the negatives that do."""
        positives, negatives = self.outcome.problem.positives, self.outcome.problem.negatives
        return positives[~self._covered[positives]], negatives[self._covered[negatives]]

    @property
    def false_negatives(self) -> frozenset[str]:
        """The positives that do not match."""
        return self.outcome.problem.graph.iris(self.mistakes[0])

    @property
    def false_positives(self) -> frozenset[str]:
        """The negatives that match."""
        return self.outcome.problem.graph.iris(self.mistakes[1])

    @property
    def _instances(self) -> Ids:
        matching = self.outcome.problem.evaluator.instances(self.expression.tree)
        return self.outcome.problem.graph.without_witnesses(matching)

    @property
    def size(self) -> int:
        """How many entities of the graph match."""
        return len(self._instances)

    @property
    def instances(self) -> frozenset[str]:
        """All entities of the graph that match."""
        return self.outcome.problem.graph.iris(self._instances)

    @property
    def blockers(self) -> frozenset[str]:
        """The negatives that satisfy every ℰℒ expression that all the positives satisfy, up to
        `blocking_depth`. If there is one, no single such expression separates the examples."""
        return self.outcome.problem.graph.iris(self.outcome.blockers.negatives)

    @property
    def blocking_depth(self) -> int:
        """The depth that was searched, or less if the blockers at that depth take too much work."""
        return self.outcome.blockers.depth

    @property
    def notes(self) -> list[str]:
        """What a reader should know about this result, in sentences."""
        return views.notes(self)

    @overload
    def predict(self, entities: str, graph: GraphSource | None = None) -> bool: ...  # type: ignore[overload-overlap]
    @overload
    def predict(
        self, entities: Iterable[object], graph: GraphSource | None = None
    ) -> list[bool]: ...
    def predict(
        self, entities: Iterable[object] | str, graph: GraphSource | None = None
    ) -> bool | list[bool]:
        """Whether each entity matches, in order; in another graph, if one is given."""
        evaluator = self._evaluator(graph)
        covered = evaluator.mask(self.expression.tree)
        matches: list[bool] = covered[evaluator.graph.names.ids(entities)].tolist()
        return matches[0] if isinstance(entities, str) else matches

    def score(
        self, positives: Entities, negatives: Entities = (), graph: GraphSource | None = None
    ) -> Scores:
        """The scores on other examples."""
        evaluator = self._evaluator(graph)
        examples = example_ids(evaluator.graph, positives, negatives)
        return Scores.of(evaluator.mask(self.expression.tree), *examples)

    def explain(self, entity: object, graph: GraphSource | None = None) -> Explanation:
        """The triples that make an entity match, or the conjuncts that it fails."""
        evaluator = self._evaluator(graph)
        return explain(evaluator, self.expression.tree, int(evaluator.graph.names.ids([entity])[0]))

    def _evaluator(self, graph: GraphSource) -> Evaluator:
        return self.outcome.problem.evaluator if graph is None else Evaluator(index_of(graph))

    def ontology(self, name: str = "Learned", base: str | None = None) -> "Ontology":
        """The OWL ontology behind `to_owl`. Its `profile` says whether it is in OWL 2 EL."""
        return views.ontology(self, name, base)

    def to_owl(
        self,
        path: FilePath | None = None,
        *,
        name: str = "Learned",
        format: str | None = None,
        base: str | None = None,
    ) -> str | None:
        """The expression as a defined class, in RDF/XML, or in Turtle for `.ttl`."""
        return self.ontology(name, base).deliver(path, format)

    def to_dict(self) -> dict[str, Any]:
        """The hypothesis and its runners-up as plain data, ready for JSON."""
        return views.document(self)

    def __repr__(self) -> str:
        return f"<Hypothesis {self.expression}: F1 {self.f1:.3f}, accuracy {self.accuracy:.3f}>"

    def __str__(self) -> str:
        return "\n".join([views.text(self), *self.notes])

    def _repr_html_(self) -> str:
        return views.html(self)
