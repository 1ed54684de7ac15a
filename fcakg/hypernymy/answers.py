"""What queries return."""

from dataclasses import dataclass
from typing import NamedTuple


class Related(NamedTuple):
    """A `term` in an answer, and the `frequency` that it is ranked by."""

    term: str
    frequency: int


class Ancestor(NamedTuple):
    """A `term` at `depth` steps, and the `frequency` of the strongest path of that length."""

    term: str
    depth: int
    frequency: int


class Sibling(NamedTuple):
    """A `term`, and the number of `shared` hypernyms."""

    term: str
    shared: int


class Path(NamedTuple):
    """`terms`, each a hyponym of the next, and the `frequency` of the weakest pair."""

    terms: tuple[str, ...]
    frequency: int


@dataclass(frozen=True)
class Stats:
    """Table 1 of the paper.

    Attributes:
        nodes: The terms.
        edges: The pairs.
        components: The weakly connected components.
        largest_component: The terms of the largest.
        mean_degree: The pairs that a term is in, on average.
    """

    nodes: int
    edges: int
    components: int
    largest_component: int
    mean_degree: float
