"""Probable errors and gaps in a graph, as users get them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import log2
from typing import NamedTuple

from fcakg.core.result import SHOWN, Listing
from fcakg.core.text import Excerpt, abridged, counted
from fcakg.el.expression import Expression
from fcakg.el.tree import Op, Tree
from fcakg.errors import optional_number
from fcakg.graph.index import Index
from fcakg.mining.axiom import Axiom
from fcakg.mining.gaps import Gap, GapEvidence
from fcakg.mining.misstatements import Misstatement
from fcakg.mining.shapes.findings import Findings
from fcakg.mining.wording import entity_text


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

    def __str__(self) -> str:
        verb = "breaks" if self.missing.tree.op in (Op.NOT, Op.AT_MOST) else "lacks"
        return f"{self.missing.names.show(self.entity)} {verb} {self.missing.write(brief=True)}"


class _Lead(NamedTuple):
    score: float
    entity: int
    missing: Tree
    why: GapEvidence | Misstatement


@dataclass(frozen=True, eq=False, repr=False)
class Suspects(Listing[Suspect]):
    """Suspects, the likeliest first. In print, those with one cause share a line."""

    _axioms: Sequence[Axiom]
    _graph: Index
    _gaps: list[tuple[Gap, GapEvidence]]
    _findings: Findings | None = None
    _wrong: Sequence[Misstatement] = ()
    #: An axiom holds all its exceptions, so its suspects share it.
    _signs: dict[object, Axiom] = field(default_factory=dict)

    _columns = ("entity", "name", "missing", "score", "axiom", "support", "confidence", "exception")

    def __len__(self) -> int:
        return len(self._ranked)

    @cached_property
    def _ranked(self) -> list[_Lead]:
        leads = {gap: _Lead(log2(why.total), *gap, why) for gap, why in self._gaps}
        for wrong in self._wrong:
            lead = leads.setdefault(wrong[:2], _Lead(wrong.score, *wrong[:2], wrong))
            leads[wrong[:2]] = lead._replace(score=max(lead.score, wrong.score))
        return sorted(leads.values(), key=lambda lead: -lead.score)

    def _item(self, position: int) -> Suspect:
        score, entity, missing, why = self._ranked[position]
        graph = self._graph
        lacking, exception = Expression(missing, graph.names), graph.term(why.exception)
        return Suspect(graph.term(entity), lacking, round(score, 3), self._sign(why), exception)

    def _sign(self, why: GapEvidence | Misstatement) -> Axiom:
        if isinstance(why, GapEvidence):
            if why.rule not in self._signs:
                self._signs[why.rule] = self._axioms[why.rule]
            return self._signs[why.rule]
        graph, breach = self._graph, why.breach
        sides = Expression(why.premise, graph.names), Expression(why.conclusion, graph.names)
        if breach not in self._signs:
            kept = breach.shape.support.kept if breach.shape.support else 0
            self._signs[breach] = Axiom(*sides, kept, graph.iris(breach.foci))
        return replace(self._signs[breach], conclusion=sides[1])

    @property
    def status(self) -> str:
        """How many suspects there are."""
        return counted(len(self), "suspect")

    def _row(self, suspect: Suspect) -> tuple[object, ...]:
        name, axiom = self._graph.names.show(suspect.entity), suspect.axiom
        sign = str(axiom), axiom.support, axiom.confidence, suspect.exception
        return suspect.entity, name, str(suspect.missing), suspect.score, *sign

    def _excerpt(self, k: int | None = SHOWN) -> Excerpt:
        causes: dict[object, list[int]] = {}
        for position, (_, _, missing, why) in enumerate(self._ranked):
            cause = why.cause if isinstance(why, Misstatement) else (why.rule, missing)
            causes.setdefault(cause, []).append(position)
        first = list(causes.values())[: optional_number("k", k)]
        rows = [["entity", "lacks", "because"]] * bool(first) + list(map(self._line, first))
        shown = sum(map(len, first))
        title = f"{shown:,} of " * (shown < len(self)) + self.status
        return Excerpt(rows, f"{title}, the likeliest first")

    def _line(self, positions: list[int]) -> list[str]:
        names, suspect, why = self._graph.names, self[positions[0]], self._ranked[positions[0]].why
        first = [self._graph.term(self._ranked[at].entity) for at in positions[:2]]
        who = abridged([entity_text(term, names) for term in first], 1, len(positions))
        lacks, axiom = suspect.missing.write(brief=True), suspect.axiom
        if isinstance(why, Misstatement) and self._findings is not None:
            fault = lacks if suspect.exception != suspect.entity else "(wrong statement)"
            return [who, fault, self._findings._line([why.breach])]
        other = names.show(suspect.exception)
        where = f"; not for {other}" * (suspect.exception != suspect.entity)
        share = f"{axiom.support:,} of {axiom.support + len(axiom.exceptions):,}"
        return [who, lacks, f"{axiom._brief()} ({share}{where})"]
