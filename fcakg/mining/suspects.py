"""Probable errors and gaps in a graph, as users get them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log2
from typing import NamedTuple

from fcakg.core.files import FilePath
from fcakg.core.result import SHOWN, Listing
from fcakg.core.text import Excerpt, abridged, counted
from fcakg.el.expression import Expression
from fcakg.el.tree import Op, Tree
from fcakg.errors import InputError, optional_number
from fcakg.graph.index import Index
from fcakg.mining.axiom import Axiom
from fcakg.mining.gaps import Gap, GapEvidence
from fcakg.mining.wording import entity_text
from fcakg.output.robot import TemplateRow, robot_template


@dataclass(frozen=True)
class Suspect:
    """An entity that should satisfy `missing`, unless what the graph says of it is wrong.

    Attributes:
        entity: Its IRI.
        missing: What it lacks. For a wrong statement, such as a second value or an ill-typed one,
            an expression that holds once that is gone.
        score: For ranking only. One more means twice the evidence.
        axiom: The axiom that is the strongest sign.
        exception: The entity that breaks the axiom: this one, or one that links to it.
    """

    entity: str
    missing: Expression
    score: float
    axiom: Axiom
    exception: str

    @property
    def _is_stated(self) -> bool:
        return self.missing.tree.op in (Op.NOT, Op.AT_MOST)

    def __str__(self) -> str:
        verb = "breaks" if self._is_stated else "lacks"
        return f"{self.missing.names.show(self.entity)} {verb} {self.missing.write(brief=True)}"


class Lead(NamedTuple):
    """A suspect by ids, with its reason in words. Those of one `cause` share a line."""

    entity: int
    missing: Tree
    score: float
    axiom: Axiom
    exception: int
    reason: str
    cause: Hashable


@dataclass(frozen=True, eq=False, repr=False)
class Suspects(Listing[Suspect]):
    """Suspects, the likeliest first. In print, those with one cause share a line."""

    _axioms: Sequence[Axiom]
    _graph: Index
    _gaps: list[tuple[Gap, GapEvidence]]
    _leads: Sequence[Lead] = ()
    #: An axiom holds all its exceptions, so its suspects share it.
    _signs: dict[int, Axiom] = field(default_factory=dict)

    _columns = ("entity", "name", "missing", "score", "axiom", "support", "confidence", "exception")

    def __len__(self) -> int:
        return len(self._ranked)

    @cached_property
    def _ranked(self) -> list[tuple[Gap, float, GapEvidence | Lead]]:
        """Each gap once, with its best score. The axioms' reason for it is preferred."""
        found: dict[Gap, tuple[float, GapEvidence | Lead]]
        found = {gap: (log2(why.total), why) for gap, why in self._gaps}
        for lead in sorted(self._leads, key=lambda lead: -lead.score):
            score, why = found.get(lead[:2], (lead.score, lead))
            found[lead[:2]] = max(score, lead.score), why
        return sorted(((gap, *rest) for gap, rest in found.items()), key=lambda it: -it[1])

    def _item(self, position: int) -> Suspect:
        (entity, missing), score, why = self._ranked[position]
        if isinstance(why, GapEvidence) and why.rule not in self._signs:
            self._signs[why.rule] = self._axioms[why.rule]
        graph, axiom = self._graph, why.axiom if isinstance(why, Lead) else self._signs[why.rule]
        lacking, exception = Expression(missing, graph.names), graph.term(why.exception)
        return Suspect(graph.term(entity), lacking, round(score, 3), axiom, exception)

    @property
    def status(self) -> str:
        """How many suspects there are."""
        return counted(len(self), "suspect")

    def to_robot(self, path: FilePath | None = None) -> str | None:
        """For a graph of classes: a ROBOT template that gives each suspect what it lacks.

        Args:
            path: The file to write, with tabs or, for `.csv`, with commas.

        Returns:
            The text, if there is no path.

        >>> import fcakg
        >>> graph = fcakg.load("examples/instruments/instruments.obo", classes=True)
        >>> fcakg.axioms(graph, min_confidence=0.8).suspects().to_robot("lacking.tsv")
        """
        if self._graph.vocabulary.inference != "classes":
            raise InputError("a ROBOT template is about classes; load with `classes=True`")
        rows = (
            TemplateRow(it.entity, "", None, (it.missing.tree,), f"suggested by {it.axiom}")
            for it in self
        )
        return robot_template(rows, self._graph, path)

    def _row(self, suspect: Suspect) -> tuple[object, ...]:
        name, axiom = self._graph.names.show(suspect.entity), suspect.axiom
        sign = str(axiom), axiom.support, axiom.confidence, suspect.exception
        return suspect.entity, name, str(suspect.missing), suspect.score, *sign

    def _excerpt(self, k: int | None = SHOWN) -> Excerpt:
        causes: dict[object, list[int]] = {}
        for position, ((_, missing), _, why) in enumerate(self._ranked):
            cause = why.cause if isinstance(why, Lead) else (why.rule, missing)
            causes.setdefault(cause, []).append(position)
        first = list(causes.values())[: optional_number("k", k)]
        rows = [["entity", "lacks", "because"]] * bool(first) + list(map(self._line, first))
        shown = sum(map(len, first))
        title = f"{shown:,} of " * (shown < len(self)) + self.status
        return Excerpt(rows, f"{title}, the likeliest first")

    def _line(self, positions: list[int]) -> list[str]:
        names, suspect, why = self._graph.names, self[positions[0]], self._ranked[positions[0]][2]
        first = [self._graph.term(self._ranked[at][0][0]) for at in positions[:2]]
        who = abridged([entity_text(term, self._graph) for term in first], 1, len(positions))
        lacks, axiom = suspect.missing.write(brief=True), suspect.axiom
        if isinstance(why, Lead):
            return [who, "(wrong statement)" if suspect._is_stated else lacks, why.reason]
        other = names.show(suspect.exception)
        where = f"; not for {other}" * (suspect.exception != suspect.entity)
        share = f"{axiom.support:,} of {axiom.support + len(axiom.exceptions):,}"
        return [who, lacks, f"{axiom._brief()} ({share}{where})"]
