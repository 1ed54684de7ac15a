"""One axiom, as users hold it."""

from dataclasses import dataclass, field

from fcakg.core.text import Excerpt, abridged
from fcakg.el.expression import Expression

_NAMED = 20


@dataclass(frozen=True)
class Axiom:
    """`premise ⊑ conclusion`: `support` entities satisfy both, the `exceptions` only the first."""

    premise: Expression
    conclusion: Expression
    support: int
    exceptions: frozenset[str] = field(repr=False)

    @property
    def confidence(self) -> float:
        """The share of the premise's instances that satisfy the conclusion."""
        return self.support / (self.support + len(self.exceptions)) if self.exceptions else 1.0

    def manchester(self) -> str:
        """In Manchester syntax, as Protégé writes a general class axiom."""
        return f"{self.premise.manchester()} SubClassOf {self.conclusion.manchester()}"

    def __str__(self) -> str:
        return f"{self.premise} ⊑ {self.conclusion}"

    def _repr_html_(self) -> str:
        names = sorted(map(self.premise.names.show, self.exceptions))
        rows = [
            ["axiom", str(self)],
            ["if", self.premise.english()],
            ["then", self.conclusion.english()],
            ["support", f"{self.support:,}"],
            ["confidence", f"{self.confidence:.3f}"],
            ["exceptions", abridged(names, _NAMED) or "none"],
        ]
        return Excerpt(rows).html()
