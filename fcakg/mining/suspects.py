"""Probable errors and gaps in a graph, as users get them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log2

from fcakg.core.result import SHOWN, Listing
from fcakg.core.text import Excerpt, counted
from fcakg.el.expression import Expression
from fcakg.errors import optional_number
from fcakg.graph.index import Index
from fcakg.mining.axiom import Axiom
from fcakg.mining.gaps import Gap, GapEvidence


@dataclass(frozen=True)
class Suspect:
    """An entity that should satisfy `missing`, unless what the graph says of it is wrong.

    Attributes:
        entity: Its IRI.
        missing: What it lacks.
        score: For ranking only. One more means twice the evidence.
        axiom: The axiom that is the strongest sign.
        exception: The entity that breaks the axiom: this one, or one that links to it.
    """

    entity: str
    missing: Expression
    score: float
    axiom: Axiom
    exception: str

    def __str__(self) -> str:
        return f"{self.missing.names.show(self.entity)} lacks {self.missing.write(brief=True)}"


@dataclass(frozen=True, eq=False, repr=False)
class Suspects(Listing[Suspect]):
    """Suspects, the likeliest first."""

    _axioms: Sequence[Axiom]
    _graph: Index
    _gaps: list[tuple[Gap, GapEvidence]]
    #: An axiom holds all its exceptions, so its suspects share it.
    _signs: dict[int, Axiom] = field(default_factory=dict)

    _columns = ("entity", "name", "missing", "score", "axiom", "support", "confidence", "exception")

    def __len__(self) -> int:
        return len(self._gaps)

    def _item(self, position: int) -> Suspect:
        (entity, missing), evidence = self._gaps[position]
        if evidence.rule not in self._signs:
            self._signs[evidence.rule] = self._axioms[evidence.rule]
        graph, axiom = self._graph, self._signs[evidence.rule]
        lacking, score = Expression(missing, graph.names), round(log2(evidence.total), 3)
        return Suspect(graph.term(entity), lacking, score, axiom, graph.term(evidence.exception))

    @property
    def status(self) -> str:
        """How many suspects there are."""
        return counted(len(self), "suspect")

    def _row(self, suspect: Suspect) -> tuple[object, ...]:
        name, axiom = self._graph.names.show(suspect.entity), suspect.axiom
        sign = str(axiom), axiom.support, axiom.confidence, suspect.exception
        return suspect.entity, name, str(suspect.missing), suspect.score, *sign

    def _excerpt(self, k: int | None = SHOWN) -> Excerpt:
        show, first = self._graph.names.show, self[: optional_number("k", k)]
        rows = [["entity", "lacks", "because"]] * bool(first)
        for suspect in first:
            axiom = suspect.axiom
            where = f"; not for {show(suspect.exception)}" * (suspect.exception != suspect.entity)
            share = f"{axiom.support:,} of {axiom.support + len(axiom.exceptions):,}"
            lacking = suspect.missing.write(brief=True)
            rows.append([show(suspect.entity), lacking, f"{axiom._brief()} ({share}{where})"])
        title = f"{len(first):,} of " * (len(first) < len(self)) + self.status
        return Excerpt(rows, f"{title}, the likeliest first")
