"""The axioms of a graph, as users get them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from fcakg.core import bits, files, progress
from fcakg.core.files import FilePath
from fcakg.core.text import counted
from fcakg.errors import whole_number
from fcakg.mining.axiom import Axiom
from fcakg.mining.gaps import gaps
from fcakg.mining.inventory import Inventory, Rule
from fcakg.mining.listing import SHOWN, Listing, Table
from fcakg.mining.search import Limits
from fcakg.mining.summary import most_telling
from fcakg.mining.suspects import Suspects

if TYPE_CHECKING:
    from fcakg.output.ontology import Ontology

_CONJUNCTS_SHOWN = 3


@dataclass(frozen=True, eq=False, repr=False)
class Axioms(Listing[Axiom]):
    """The axioms of a graph, the best supported first."""

    _inventory: Inventory
    _rules: list[Rule]
    _limits: Limits
    depth: int
    #: Whether every inclusion that holds, with the support asked for, follows from these.
    complete: bool
    #: For each size of premise, the support from which on no short axiom is missing. In a
    #: complete result this is about those with exceptions only.
    coverage: Mapping[int, int]
    #: The whole result, if this is a summary of it.
    _whole: "Axioms | None" = None

    _columns = ("premise", "conclusion", "support", "confidence", "exceptions")

    def __len__(self) -> int:
        return len(self._rules)

    def _rule(self, position: int) -> Axiom:
        inventory, rule = self._inventory, self._rules[position]
        exceptions = bits.ids(inventory.exceptions(rule)) if rule.misses else ()
        premise, conclusion = map(inventory.expression, (rule.premise, rule.conclusion))
        return Axiom(premise, conclusion, rule.support, inventory.graph.iris(exceptions))

    @property
    def status(self) -> str:
        """A sentence that says how many axioms there are, and which are missing."""
        if self._whole is not None:
            return f"{len(self):,} of {self._whole.status}"
        inexact = sum(rule.misses > 0 for rule in self._rules)
        head = f"{counted(len(self), 'axiom')} at depth {self.depth}"
        head += f", {inexact:,} with exceptions" * (self._limits.min_confidence < 1)
        if not self.complete:
            apart = "; disjointness is of the largest classes only" * self._limits.disjoint
            return f"{head}: not a complete base; it covers {self._covered()}{apart}"
        base = f"a complete base{_from(self._limits.min_support)}"
        near = f"; those with exceptions cover {self._covered()}" if self.coverage else ""
        return f"{head}: {base}{near}"

    def _covered(self) -> str:
        longest = {least: size for size, least in self.coverage.items()}
        limits = (
            f"up to {counted(size, 'conjunct')}{_from(least)}" for least, size in longest.items()
        )
        return f"premises of {', and of '.join(limits)}"

    def heading(self) -> str:
        return self.status

    def summary(self, k: int = SHOWN) -> "Axioms":
        """The k axioms that say most, about different things, in the same order."""
        chosen = most_telling(self._inventory, self._rules, whole_number("k", k))
        if len(chosen) == len(self):
            return self
        rules = [self._rules[position] for position in chosen]
        return replace(self, _rules=rules, _whole=self._whole or self, complete=False, coverage={})

    def suspects(self) -> Suspects:
        """The exceptions as probable errors and gaps in the graph, the likeliest first."""
        return Suspects(self, self._inventory.graph, gaps(self._inventory, self._rules))

    def ontology(self, base: str | None = None) -> "Ontology":
        """The axioms as an ontology that is yet to be written."""
        from fcakg.output.owl import DEFAULT_BASE, OwlWriter

        writer = OwlWriter(self._inventory.graph, f"{self.status}.", base or DEFAULT_BASE)
        for axiom in progress.track(self, "Writing axioms"):
            figures = {"support": axiom.support, "confidence": axiom.confidence}
            writer.include(axiom.premise.tree, axiom.conclusion.tree, figures)
        return writer.ontology()

    def to_owl(
        self, path: FilePath | None = None, *, format: str | None = None, base: str | None = None
    ) -> str | None:
        """Subclass axioms annotated with support and confidence: RDF/XML, or Turtle for `.ttl`."""
        return self.ontology(base).deliver(path, format)

    def to_shacl(self, path: FilePath | None = None, *, base: str | None = None) -> str | None:
        """A shape for each axiom, in Turtle. On the graph's source they report the exceptions."""
        from fcakg.output.owl import DEFAULT_BASE, checked_base
        from fcakg.output.shacl import Inclusion, inclusion_shapes

        graph, namespace = self._inventory.graph, checked_base(base or DEFAULT_BASE)
        inclusions = (
            Inclusion(
                f"{namespace}Axiom{position}",
                str(axiom),
                axiom.premise.tree,
                axiom.conclusion.tree,
                f"support {axiom.support}, confidence {axiom.confidence:.6g}",
            )
            for position, axiom in enumerate(progress.track(self, "Writing shapes"))
        )
        return files.deliver(inclusion_shapes(inclusions, graph, f"{self.status}."), path)

    def _values(self, axiom: Axiom) -> tuple[object, ...]:
        sides = str(axiom.premise), str(axiom.conclusion)
        return *sides, axiom.support, axiom.confidence, sorted(axiom.exceptions)

    def table(self, k: int | None = SHOWN) -> Table:
        """The summary as rows to read, with long conclusions cut short; for None, all in full."""
        shown = self if k is None else self.summary(k)
        near, write = self._limits.min_confidence < 1, str if k is None else _abridged
        header = ["support", *["confidence", "exceptions"] * near, "axiom"]
        rows: list[list[object]] = [
            [axiom.support, *[axiom.confidence, len(axiom.exceptions)] * near, write(axiom)]
            for axiom in shown
        ]
        return Table(shown.status, header, rows)


def _from(support: int) -> str:
    return f" from support {support:,} on" * (support > 1)


def _abridged(axiom: Axiom) -> str:
    parts = axiom.conclusion.conjuncts
    if len(parts) <= _CONJUNCTS_SHOWN + 1:
        return str(axiom)
    first = " ⊓ ".join(map(str, parts[:_CONJUNCTS_SHOWN]))
    return f"{axiom.premise} ⊑ {first} ⊓ … ({len(parts) - _CONJUNCTS_SHOWN:,} more)"
