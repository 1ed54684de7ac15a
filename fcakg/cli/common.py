"""Options and printing that all commands share."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON in place of text.")]
Top = Annotated[int, typer.Option("--top", "-k", metavar="N", help="How many results to print.")]
Svg = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the result as SVG.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the result as CSV.")]

# A label must not move the cursor or recolour the terminal.
_CONTROLS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160)], " ")


def say(text: object = "") -> None:
    """Print a result."""
    print(str(text).translate(_CONTROLS))


def note(text: object) -> None:
    """Print a remark on standard error, where it stays out of piped results."""
    print(str(text).translate(_CONTROLS), file=sys.stderr)


def say_json(value: object) -> None:
    """Print a result for programs."""
    print(json.dumps(value, ensure_ascii=False, indent=2))


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns: numbers to the right, text to the left."""
    body = list(rows)
    numeric = [all(isinstance(row[i], int | float) for row in body) for i in range(len(header))]
    lines = [list(header), *([_cell(value) for value in row] for row in body)]
    widths = [max(len(line[i]) for line in lines) for i in range(len(header))]
    for line in lines:
        cells = zip(line, widths, numeric, strict=True)
        say("  ".join(c.rjust(w) if right else c.ljust(w) for c, w, right in cells).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if type(value) is int else str(value).replace("\n", " ")
