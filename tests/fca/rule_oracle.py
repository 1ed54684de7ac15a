"""Implications from their definitions, on Python sets."""

from itertools import combinations

from hypothesis import strategies as st

from fcakg import Context


@st.composite
def tables(draw, most_objects=8, most_attributes=6):
    """Rows as sets of attribute numbers, and the number of attributes."""
    width = draw(st.integers(0, most_attributes))
    row = st.lists(st.booleans(), min_size=width, max_size=width)
    cells = draw(st.lists(row, max_size=most_objects))
    return [frozenset(m for m in range(width) if row[m]) for row in cells], width


def named(rows, width):
    """The context whose objects and attributes are named by their numbers."""
    return Context.from_dict({g: sorted(row) for g, row in enumerate(rows)}, range(width))


def numbers(names):
    return frozenset(map(int, names))


def subsets(width, most=None):
    sizes = range(min(width, width if most is None else most) + 1)
    return [frozenset(chosen) for size in sizes for chosen in combinations(range(width), size)]


def support(rows, attributes):
    return sum(attributes <= row for row in rows)


def closure(rows, width, attributes):
    return frozenset(range(width)).intersection(*(row for row in rows if attributes <= row))


def follow(implications, attributes):
    grown = attributes.union(*(then for given, then in implications if given <= attributes))
    return attributes if grown == attributes else follow(implications, grown)


def canonical_base(rows, width, background=()):
    """A pseudo-intent is not closed, yet holds the closure of each smaller one that it contains."""
    base = []
    for premise in subsets(width):
        closed = closure(rows, width, premise)
        if closed != premise and follow([*background, *base], premise) == premise:
            base.append((premise, closed - premise))
    return base
