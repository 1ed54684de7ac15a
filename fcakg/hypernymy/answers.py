"""What queries return."""

from dataclasses import dataclass
from typing import NamedTuple


class Related(NamedTuple):
    """A term in an answer, and what it is ranked by."""

    term: str
    frequency: int


class Ancestor(NamedTuple):
    """`frequency` is that of the weakest edge on the strongest path of length `depth`."""

    term: str
    depth: int
    frequency: int


class Sibling(NamedTuple):
    """`shared` counts the hypernyms in common."""

    term: str
    shared: int


class Path(NamedTuple):
    """Each term is a hyponym of the next. `frequency` is that of the weakest edge."""

    terms: tuple[str, ...]
    frequency: int


@dataclass(frozen=True)
class Stats:
    """Table 1 of the paper. Components are weakly connected."""

    nodes: int
    edges: int
    components: int
    largest_component: int
    mean_degree: float
