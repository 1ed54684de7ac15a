"""Shares, values and entities, as reports on a graph's health write them."""

from fcakg.core.text import cut_short
from fcakg.el.syntax.spelling import visible
from fcakg.graph.iris import BLANK
from fcakg.graph.literals import UNORDERED, Literal, is_literal, magnitude
from fcakg.graph.names import Names, local_name

_LONGEST = 40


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


def entity_text(term: str, names: Names) -> str:
    """Enough of a name and an identifier to find an entity in the source.

    >>> entity_text("http://example.org/artist/7/birth", Names())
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
