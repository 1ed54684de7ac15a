"""What the `fcakg hypernymy` commands share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcakg.cli import flags
from fcakg.cli.common import note, option, remark, say_json, say_table
from fcakg.cli.protection import READS
from fcakg.core import files

if TYPE_CHECKING:
    from fcakg.hypernymy import IsAGraph


Store = Annotated[Path, typer.Argument(metavar="STORE", help="A store, or a file of pairs."), READS]
Term = Annotated[str, typer.Argument(metavar="TERM")]
Terms = Annotated[list[str] | None, typer.Argument(metavar="TERM...", show_default=False)]
TermsFile = Annotated[Path | None, option("FILE", "More terms, one a line.", "--terms"), READS]


def opened(store: Store) -> "IsAGraph":
    """The graph. One that was built just now tells what it dropped."""
    from fcakg import hypernymy

    flags.running.setdefault("columns", "fcakg hypernymy build --columns")
    isa = hypernymy.load(store)
    remark(isa._index.graph.notes)
    return isa


def listed(terms: list[str] | None, file: Path | None) -> list[str] | None:
    """The terms on the command line and in a list file; None if neither is given."""
    return [*(terms or []), *files.read_lines(file)] if file else terms or None


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write the rows, and say so."""
    count = files.write_csv(path, header, rows)
    note(f"wrote {count:,} rows to {path}")


def report(
    header: Sequence[str], rows: Iterable[Sequence[Any]], json: bool, csv: Path | None = None
) -> None:
    """Rows as a table, as a JSON list of objects, or in a CSV file."""
    if json or not csv:
        rows = list(rows)
    if csv:
        write_csv(csv, header, rows)
    if json:
        say_json([dict(zip(header, row, strict=True)) for row in rows])
    elif not rows:
        note("none found")
    elif not csv:
        say_table(header, rows)
