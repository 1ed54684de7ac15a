"""What a report says, as plain values. Clusters and facts are positions on its page."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Trait:
    """A fact that is typical of a cluster, in short, and the share of the members that have it."""

    fact: int
    text: str
    share: float


@dataclass(frozen=True)
class Entry:
    """One cluster. Its `heading` is what its `name` adds to the entry that it stands under."""

    cluster: int
    depth: int
    name: str
    heading: str
    description: str
    is_new: bool
    links: Sequence[str]
    typical: Sequence[Trait]
    examples: Sequence[str]


@dataclass(frozen=True)
class Chapter:
    """Some entries under a title."""

    title: str
    entries: Sequence[Entry]


@dataclass(frozen=True)
class FoldedTable:
    """Rows of text, the first being the header, which fold away under a title."""

    title: str
    aside: str
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Appendix:
    """Some tables under a title."""

    title: str
    remark: str
    tables: Sequence[FoldedTable]


@dataclass(frozen=True)
class Report:
    """`picture` is SVG, whose first nodes are the entries of the first chapter."""

    chapters: Sequence[Chapter]
    picture: str
    appendices: Sequence[Appendix]
    notes: Sequence[str]
