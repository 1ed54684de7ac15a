"""What learning returns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

from fcakg.core.bits import Ids
from fcakg.core.files import FilePath
from fcakg.core.result import Result
from fcakg.core.text import Excerpt
from fcakg.el.evaluation import Evaluator
from fcakg.el.expression import Expression
from fcakg.el.queries import Entities
from fcakg.graph.model import Graph, graph_of
from fcakg.graph.sources import GraphSource, index_of
from fcakg.learning import diagnosis
from fcakg.learning.explanation import Explanation, explain
from fcakg.learning.fitting import Outcome
from fcakg.learning.problem import Problem, example_ids, named
from fcakg.learning.scores import Scores

if TYPE_CHECKING:
    from fcakg.output.ontology import Ontology


@dataclass(frozen=True, eq=False, repr=False)
class Hypothesis(Result):
    """A learned expression, with its scores on the examples that it was learned from.

    Its records are itself and its runners-up.
    """

    _outcome: Outcome

    _columns = (
        *("expression", "manchester", "english", "length", "depth", "size"),
        *("f1", "accuracy", "precision", "recall", "false_positives", "false_negatives"),
    )

    @property
    def _problem(self) -> Problem:
        return self._outcome.problem

    @property
    def expression(self) -> Expression:
        """The class that was learned."""
        return Expression(self._outcome.trees[0], self._problem.graph.names)

    @property
    def _brief(self) -> str:
        return self.expression.write(brief=True)

    @property
    def graph(self) -> Graph:
        """The graph that it was learned from."""
        return graph_of(self._problem.source or self._problem.graph)

    @property
    def runners_up(self) -> list["Hypothesis"]:
        """The next best hypotheses, without those that only add a part to a better one."""
        outcome, trees = self._outcome, self._outcome.trees
        return [Hypothesis(replace(outcome, trees=trees[rank:])) for rank in range(1, len(trees))]

    @property
    def timed_out(self) -> bool:
        """Whether the time limit cut the search. If so, another run may give another result."""
        return self._outcome.timed_out

    @cached_property
    def scores(self) -> Scores:
        """The counts of right and wrong examples."""
        problem = self._problem
        covered = problem.evaluator.mask(self.expression.tree)
        return Scores._of(covered, problem.positives, problem.negatives)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return self.scores.f1

    @property
    def accuracy(self) -> float:
        """The share of the examples that it gets right."""
        return self.scores.accuracy

    @property
    def precision(self) -> float:
        """The share of positives among the examples that match."""
        return self.scores.precision

    @property
    def recall(self) -> float:
        """The share of the positives that match."""
        return self.scores.recall

    @property
    def _mistakes(self) -> tuple[Ids, Ids]:
        return self._outcome.mistakes(self.expression.tree)

    @property
    def false_negatives(self) -> frozenset[str]:
        """The positives that do not match."""
        return self._problem.graph.iris(self._mistakes[0])

    @property
    def false_positives(self) -> frozenset[str]:
        """The negatives that match."""
        return self._problem.graph.iris(self._mistakes[1])

    @property
    def _instances(self) -> Ids:
        matching = self._problem.evaluator.instances(self.expression.tree)
        return self._problem.graph.without_witnesses(matching)

    @property
    def size(self) -> int:
        """How many entities of the graph match."""
        return len(self._instances)

    @property
    def instances(self) -> frozenset[str]:
        """All entities of the graph that match."""
        return self._problem.graph.iris(self._instances)

    @property
    def blockers(self) -> frozenset[str]:
        """The negatives that satisfy every ℰℒ expression that all the positives satisfy, up to
        `blocking_depth`. If there is one, no single such expression separates the examples."""
        return self._problem.graph.iris(self._outcome.separability.blockers[0])

    @property
    def blocking_depth(self) -> int:
        """The depth that was searched, or less if the blockers at that depth take too much work."""
        return self._outcome.separability.blockers[1]

    @property
    def status(self) -> str:
        """The expression and its scores."""
        return f"Hypothesis {self._brief}: F1 {self.f1:.3f}, accuracy {self.accuracy:.3f}"

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Whether the result may be luck, why it makes errors, and which option would mend them."""
        return tuple(diagnosis.notes(self._outcome))

    @overload
    def predict(self, entities: str, graph: GraphSource | None = None) -> bool: ...  # type: ignore[overload-overlap]
    @overload
    def predict(
        self, entities: Iterable[object], graph: GraphSource | None = None
    ) -> list[bool]: ...
    def predict(
        self, entities: Iterable[object] | str, graph: GraphSource | None = None
    ) -> bool | list[bool]:
        """Whether entities match.

        Args:
            entities: One name, or several.
            graph: Another graph to look at.

        Returns:
            A truth value for each entity, in order, or just one for a single name.

        >>> import fcakg
        >>> women = fcakg.learn("examples/family/family.ttl", "Female", "Male")
        >>> women.predict(["Alpha1", "Alpha2"])
        [True, False]
        """
        evaluator = self._evaluator(graph)
        covered = evaluator.mask(self.expression.tree)
        matches: list[bool] = covered[evaluator.graph.names.ids(entities)].tolist()
        return matches[0] if isinstance(entities, str) else matches

    def score(
        self, positives: Entities, negatives: Entities = (), graph: GraphSource | None = None
    ) -> Scores:
        """The scores on other examples.

        Args:
            positives: Entities that should match.
            negatives: Entities that should not.
            graph: Another graph to look at.

        Returns:
            The counts of right and wrong examples, with F1 and the other rates.

        >>> import fcakg
        >>> women = fcakg.learn("examples/family/family.ttl", "Female", "Male")
        >>> women.score(["Alpha1"], ["Alpha2", "Alpha3"]).precision
        0.5
        """
        evaluator = self._evaluator(graph)
        examples = example_ids(evaluator.graph, positives, negatives)
        return Scores._of(evaluator.mask(self.expression.tree), *examples)

    def explain(self, entity: object, graph: GraphSource | None = None) -> Explanation:
        """Why an entity matches, or does not.

        Args:
            entity: Its IRI, prefixed name or label.
            graph: Another graph to look at.

        Returns:
            The triples that make it match, or the conjuncts that it fails.

        >>> import fcakg
        >>> women = fcakg.learn("examples/family/family.ttl", "Female", "Male")
        >>> print(women.explain("Alpha2"))
        Alpha2 does not match:
          it is not Female
        """
        evaluator = self._evaluator(graph)
        return explain(evaluator, self.expression.tree, int(evaluator.graph.names.ids([entity])[0]))

    def _evaluator(self, graph: GraphSource | None) -> Evaluator:
        return self._problem.evaluator if graph is None else Evaluator(index_of(graph))

    def ontology(self, name: str = "Learned", base: str | None = None) -> "Ontology":
        """The ontology behind `to_owl`.

        Args:
            name: The name of the class, unless it is that of `define`.
            base: Its namespace.

        Returns:
            One defined class. The `profile` says whether it is in OWL 2 EL.

        >>> import fcakg
        >>> fcakg.learn("examples/family/family.ttl", "Female", "Male").ontology().profile
        'The ontology is in the OWL 2 EL profile.'
        """
        from fcakg.learning import exports

        return exports.ontology(self._problem, self.expression, self.scores, name, base)

    def to_owl(
        self,
        path: FilePath | None = None,
        *,
        name: str = "Learned",
        format: str | None = None,
        base: str | None = None,
    ) -> str | None:
        """The expression as a defined class, with its scores as annotations.

        Args:
            path: The file to write.
            name: The name of the class, unless it is that of `define`.
            format: RDF/XML by default, or Turtle for a path that ends in `.ttl`.
            base: The namespace of the class.

        Returns:
            The text, if there is no path.

        >>> import fcakg
        >>> women = fcakg.learn("examples/family/family.ttl", "Female", "Male")
        >>> women.to_owl("women.ttl", name="Woman")
        """
        return self.ontology(name, base).deliver(path, format)

    def to_robot(
        self, path: FilePath | None = None, *, name: str = "Learned", base: str | None = None
    ) -> str | None:
        """The expression as a defined class, in a template for ROBOT.

        Args:
            path: The file to write: with tabs, or with commas if it ends in `.csv`.
            name: The name of the class, unless it is that of `define`.
            base: The namespace of the class.

        Returns:
            The text, if there is no path.

        >>> import fcakg
        >>> women = fcakg.learn("examples/family/family.ttl", "Female", "Male")
        >>> women.to_robot("women.tsv", name="Woman")
        """
        from fcakg.learning import exports

        return exports.template(self._problem, self.expression, name, base, path)

    def to_dict(self) -> dict[str, Any]:
        """All that the text shows, as the command prints it in JSON.

        Returns:
            Its record, with `baseline`, `timed_out`, `blockers`, `notes` and `runners_up`.

        >>> import fcakg
        >>> women = fcakg.learn("examples/family/family.ttl", "Female", "Male")
        >>> women.to_dict()["manchester"]
        'Female'
        """
        (own, *others), baseline = self.records(), self.scores.baseline
        return own | {
            "baseline": {"f1": baseline.f1, "accuracy": baseline.accuracy},
            "timed_out": self.timed_out,
            "blockers": sorted(self.blockers) if diagnosis.fails_to_separate(self._outcome) else [],
            "notes": list(self.notes),
            "runners_up": others,
        }

    def _rows(self) -> Iterator[list[object]]:
        for each in [self, *self.runners_up]:
            found = each.expression
            yield [
                *(str(found), found.manchester(), found.english(), found.length, found.depth),
                *(each.size, each.f1, each.accuracy, each.precision, each.recall),
                *(sorted(each.false_positives), sorted(each.false_negatives)),
            ]

    def _figures(self) -> dict[str, str]:
        if self._problem.labelled:
            figures = {"F1": f"{self.f1:.3f}", "accuracy": f"{self.accuracy:.3f}"}
        else:
            figures = {"recall": f"{self.recall:.3f}", "instances": f"{self.size:,}"}
        return figures | {"length": f"{self.expression.length:,}"}

    def _named_mistakes(self) -> dict[str, str]:
        kinds = zip(("positives missed", "negatives matched"), self._mistakes, strict=True)
        return {kind: named(self._problem.graph, ids) for kind, ids in kinds}

    def _excerpt(self, k: int | None = None) -> Excerpt:
        rows = [
            {"expression": each._brief} | each._figures() | each._named_mistakes()
            for each in [self, *self.runners_up][:k]
        ]
        shown = [name for name in rows[0] if any(row[name] for row in rows)]
        cells = [[row[name] for name in shown] for row in rows]
        return Excerpt([shown, *cells], f"In English: {self.expression.english()}.")

    def _text(self, syntax: str = "dl") -> str:
        """The expression, its scores, its mistakes, and a table of the runners-up."""
        problem, baseline = self._problem, self.scores.baseline
        figures = ", ".join(f"{name} {value}" for name, value in self._figures().items())
        figures += f"; positives {len(problem.positives):,}"
        if problem.labelled:
            figures += f", negatives {len(problem.negatives):,}"
            figures += f" (⊤: F1 {baseline.f1:.3f}, accuracy {baseline.accuracy:.3f})"
        written = self.expression.write(syntax, brief=True), self.expression.english()
        lines = [*dict.fromkeys(written), figures]
        lines += [f"{kind}: {names}" for kind, names in self._named_mistakes().items() if names]
        others = self.runners_up
        if rows := [
            [*h._figures().values(), h.expression.write(syntax, brief=True)] for h in others
        ]:
            lines += ["", Excerpt([[*self._figures(), "runner-up"], *rows]).text()]
        return "\n".join(lines)

    def __str__(self) -> str:
        return "\n".join([self._text(), *self.notes])
