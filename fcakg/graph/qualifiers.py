"""Statements about statements, such as Wikidata's qualifiers."""

from dataclasses import dataclass
from typing import NamedTuple

from fcakg.graph.rows import TermRows


class Qualified(NamedTuple):
    """One qualifier of one statement. Each field is an IRI, a name or a literal in RDF's syntax.

    Attributes:
        subject: The statement's subject.
        predicate: Its predicate.
        object: Its object.
        qualifier: The predicate that says more about it.
        value: What that says.
    """

    subject: str
    predicate: str
    object: str
    qualifier: str
    value: str


@dataclass(frozen=True, eq=False, repr=False)
class Qualifiers:
    """A graph's statements about statements. A qualifier is no role, and its value no entity."""

    _rows: TermRows

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<Qualifiers: {len(self):,}>"

    def of(self, *statement: str) -> list[Qualified]:
        """The qualifiers of some statements.

        Args:
            statement: The full IRIs of a subject, predicate and object. Give only the first
                ones for more statements, or none for all.

        Returns:
            A row for each qualifier, sorted.

        >>> import fcakg
        >>> fcakg.load("examples/family/family.ttl").qualifiers.of()
        []
        """
        return [Qualified(*row) for row in self._rows.starting_with(*statement)]
