"""How a taxonomy holds the senses of a term.

The most frequent sense goes by the term itself. Each further one is an entity such as
"mouse (device)", whose description is the plain term.
"""

from fcakg.graph.index import Index


def senses_of(graph: Index, term: str) -> list[str]:
    """A term, and then its further senses."""
    described = graph.descriptions
    further = described.terms.starting_with(f"{term} (")
    return [term, *(described.terms[at] for at in further if described.texts[at] == term)]
