"""One axiom, as users hold it."""

from dataclasses import dataclass, field

from fcakg.core.text import Excerpt, abridged
from fcakg.el.expression import Expression

_NAMED = 20


@dataclass(frozen=True)
class Axiom:
    """`premise ⊑ conclusion`, with what speaks for and against it.

    Attributes:
        premise: The left side.
        conclusion: The right side.
        support: How many entities satisfy both.
        exceptions: The IRIs of the entities that satisfy the premise only.
    """

    premise: Expression
    conclusion: Expression
    support: int
    exceptions: frozenset[str] = field(repr=False)

    @property
    def confidence(self) -> float:
        """The share of the premise's instances that satisfy the conclusion."""
        return self.support / (self.support + len(self.exceptions)) if self.exceptions else 1.0

    def manchester(self) -> str:
        """In Manchester syntax, as Protégé writes a general class axiom.

        Returns:
            The text.

        >>> import fcakg
        >>> fcakg.axioms("examples/family/family.ttl")[6].manchester()
        'spouse some Female SubClassOf Male'
        """
        return f"{self.premise.manchester()} SubClassOf {self.conclusion.manchester()}"

    def __str__(self) -> str:
        return f"{self.premise} ⊑ {self.conclusion}"

    def _brief(self) -> str:
        return f"{self.premise.write(brief=True)} ⊑ {self.conclusion.write(brief=True)}"

    def _repr_html_(self) -> str:
        names = sorted(map(self.premise.names.show, self.exceptions))
        rows = [
            ["axiom", self._brief()],
            ["if", self.premise.english()],
            ["then", self.conclusion.english()],
            ["support", f"{self.support:,}"],
            ["confidence", f"{self.confidence:.3f}"],
            ["exceptions", abridged(names, _NAMED) or "none"],
        ]
        return Excerpt(rows).html()
