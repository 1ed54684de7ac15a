"""The cross table as LaTeX, with the arrow relations of Ganter and Wille (1999, section 1.2)."""

import numpy as np

from fcakg.core import bits
from fcakg.core.bits import Bits, Mask
from fcakg.drawing.text import printable
from fcakg.drawing.tikz import escaped
from fcakg.errors import LimitError
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.order import supersets

#: TeX sets a table as one box, and runs out of room not far beyond this.
MOST_OBJECTS, MOST_ATTRIBUTES = 1_000, 250
#: By cross + 2 × down + 4 × up.
_CELLS = {
    0: "",
    1: r"$\times$",
    2: r"$\swarrow$",
    4: r"$\nearrow$",
    6: r"\rlap{$\swarrow$}$\nearrow$",
}


def down_arrows(rows: Bits, width: int) -> Mask:
    """g ↙ m: g lacks m, and every object that has more than g has m. Transposed, this gives ↗.

    >>> down_arrows(bits.pack([[0, 0], [1, 0]]), 2).tolist()
    [[True, False], [False, True]]
    """
    arrows = np.empty_like(rows)
    for number, row in enumerate(rows):
        richer = rows[supersets(rows, row)]
        arrows[number] = bits.intersection(richer[(richer != row).any(axis=1)], width) & ~row
    return bits.unpack(arrows, width)


def tabular(table: CrossTable, arrows: bool) -> str:
    """A `tabular`. Long attribute names stand upright, for which it needs `graphicx`."""
    height, width = table.shape
    if height > MOST_OBJECTS or width > MOST_ATTRIBUTES:
        raise LimitError(
            f"a LaTeX table holds up to {MOST_OBJECTS:,} objects and {MOST_ATTRIBUTES} attributes,"
            f" and this one has {height:,} and {width:,}; take a subcontext, or reduce it"
        )
    cells = table.to_array().astype(int)
    if arrows:
        cells += 2 * down_arrows(table.rows, width) + 4 * down_arrows(table.columns, height).T
    heading = r"\rotatebox{90}{%s\,}" if any(len(name) > 3 for name in table.attributes) else "%s"
    rows = [["", *(heading % escaped(printable(name)) for name in table.attributes)]]
    for name, row in zip(table.objects, cells.tolist(), strict=True):
        rows.append([f"{{{escaped(printable(name))}}}", *map(_CELLS.__getitem__, row)])
    header, *body = (" & ".join(row) + r" \\ \hline" for row in rows)
    start = rf"\begin{{tabular}}{{|l||{'c|' * width}}} \hline"
    return "\n".join([start, header + r" \hline", *body, r"\end{tabular}", ""])
