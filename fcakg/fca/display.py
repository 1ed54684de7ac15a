"""The first rows of a table, as text and for notebooks."""

from dataclasses import dataclass
from html import escape

from fcakg import bits
from fcakg.fca.context import Context

MOST_ROWS = 30
MOST_COLUMNS = 20


@dataclass(frozen=True)
class Excerpt:
    """Rows of text, the first being the header, and a remark on what was left out."""

    rows: list[list[str]]
    remark: str = ""

    def text(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in self.rows]
        return "\n".join([*lines, self.remark]).strip("\n")

    def html(self) -> str:
        def line(row: list[str], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"

        head, body = line(self.rows[0], "th"), "".join(line(row, "td") for row in self.rows[1:])
        remark = self.remark and f"<p>{escape(self.remark)}</p>"
        return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>{remark}"


def cross_table(context: Context) -> Excerpt:
    """The upper left corner of a context."""
    height, width = min(len(context.objects), MOST_ROWS), min(len(context.attributes), MOST_COLUMNS)
    rows = [["", *(context.attributes[attribute] for attribute in range(width))]]
    for position, row in enumerate(bits.unpack(context.rows[:height], width)):
        rows.append([context.objects[position], *("X" if cross else "." for cross in row)])
    whole = "{:,} × {:,}".format(*context.shape)
    return Excerpt(rows, f"({height} × {width} of {whole})" * ((height, width) != context.shape))
