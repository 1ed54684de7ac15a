"""What the `fcakg hypernymy` commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcakg import files
from fcakg.cli.common import note, option, remark, say_json, say_table

if TYPE_CHECKING:
    from fcakg.hypernymy import IsAGraph


Store = Annotated[Path, typer.Argument(metavar="STORE", help="A store, or a file of pairs.")]
Term = Annotated[str, typer.Argument(metavar="TERM")]
Terms = Annotated[list[str] | None, typer.Argument(metavar="TERM...", show_default=False)]
TermsFile = Annotated[Path | None, option("FILE", "More terms, one a line.", "--terms")]


def opened(store: Path) -> "IsAGraph":
    """The graph. One that was built just now tells what it dropped."""
    from fcakg import hypernymy

    isa = hypernymy.load(store)
    remark(isa.fresh_notes)
    return isa


def listed(terms: list[str] | None, file: Path | None) -> list[str]:
    """The terms on the command line and in a list file."""
    return [*(terms or []), *(files.read_lines(file) if file else [])]


def report(
    header: Sequence[str], rows: Sequence[Sequence[Any]], json: bool, csv: Path | None = None
) -> None:
    """Rows as a table, as a JSON list of objects, or in a CSV file."""
    if csv:
        files.write(csv, files.csv_text([header, *rows]))
    if json:
        say_json([dict(zip(header, row, strict=True)) for row in rows])
    elif csv:
        note(f"wrote {len(rows):,} rows to {csv}")
    elif rows:
        say_table(header, rows)
    else:
        note("none found")
