"""Shares, values and entities, as reports on a graph's health write them."""

from collections.abc import Iterator
from itertools import islice

from fcakg.core.text import cut_short
from fcakg.el.syntax.spelling import visible
from fcakg.graph.index import Index
from fcakg.graph.iris import BLANK
from fcakg.graph.literals import UNORDERED, Literal, is_literal, magnitude
from fcakg.graph.names import Names, local_name
from fcakg.graph.predicates import LANGUAGES
from fcakg.graph.texts import DESCRIPTIONS, LABELS

_LONGEST = 40
#: How many blank nodes are followed up, to one with a name; and how many values are tried.
_STEPS, _LOOKED_AT = 3, 10


def percent(share: float) -> str:
    """A share that reads as all or none only if it is.

    >>> percent(1), percent(0.9996), percent(0.5), percent(0.001)
    ('100%', '>99%', '50%', '<1%')
    """
    return ">99%" if 0.99 < share < 1 else "<1%" if 0 < share < 0.01 else f"{share:.0%}"


def value_text(term: str, names: Names) -> str:
    """An entity's name, a number or date as it is, or other text in quotes; never long."""
    if not is_literal(term):
        return cut_short(names.plain(term), _LONGEST)
    literal = Literal.from_term(term)
    text = visible(cut_short(literal.text, _LONGEST))
    if magnitude(literal)[0] == UNORDERED:
        return f'"{text}"'
    return text.removeprefix("+").removesuffix("T00:00:00Z")


def entity_text(term: str, graph: Index) -> str:
    """Enough to find an entity in the source. A blank node is told by what leads to it."""
    steps = ""
    for _ in range(_STEPS):
        if (node := _nameless(term, graph)) is None:
            break
        roles, holders = graph.statements(node, inverse=True)
        if not len(roles):
            break
        role, holder = int(roles[0]), int(holders[0])
        name = graph.names.show(graph.roles[role], "role")
        is_only = len(graph.successors(holder, role)) == 1
        steps += f"the {name} of " if is_only else f"the {name} {_bracketed(node, graph)} of "
        term = graph.term(holder)
    node = _nameless(term, graph)
    return steps + (_identified(term, graph.names) if node is None else _bracketed(node, graph))


def plain_statements(graph: Index, node: int, inverse: bool = False) -> Iterator[tuple[str, str]]:
    """A node's roles and values, without the types and texts that only some graphs keep as such."""
    for role, end in zip(*graph.statements(node, inverse), strict=True):
        iri = graph.roles[role]
        if not (iri.startswith(LANGUAGES) or iri in LABELS or iri in DESCRIPTIONS):
            yield iri, graph.term(end)


def _nameless(term: str, graph: Index) -> int | None:
    is_nameless = term.startswith(BLANK) and graph.names.labels.get(term) is None
    return graph.node(term) if is_nameless else None


def _bracketed(node: int, graph: Index) -> str:
    """A blank node's first values, much as Turtle writes them."""
    first = islice(plain_statements(graph, node), _LOOKED_AT)
    named = (pair for pair in first if not pair[1].startswith(BLANK))
    said = [
        f"{graph.names.show(role, 'role')} {value_text(value, graph.names)}"
        for role, value in islice(named, 2)
    ]
    return f"[{'; '.join(said)}]"


def _identified(term: str, names: Names) -> str:
    """
    >>> _identified("http://example.org/artist/7/birth", Names())
    '7/birth'
    """
    if is_literal(term) or term.startswith(BLANK):
        return value_text(term, names)
    local, label = local_name(term), names.labels.get(term)
    if "://" in term and (local.isdigit() or names.matches(local, "entity") != [term]):
        local = f"{local_name(term.rstrip('/#').rpartition('/')[0])}/{local}"
    name = cut_short(names.plain(term), _LONGEST)
    if label is None:
        return visible(local)
    return name if _letters(name) == _letters(local) else f"{name} ({visible(local)})"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
