"""The options that say which entities to look at, and what may be said of them."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from fcakg.cli.protection import READS

Depth = Annotated[int, typer.Option("--depth", "-d", metavar="N", help="How deeply roles nest.")]
Objects = Annotated[
    str | None,
    typer.Option(
        metavar="FILE|EXPRESSION",
        help="Only these entities: a file that lists them, or those that fit an expression.",
    ),
    READS,
]
Roles = Annotated[
    list[str] | None, typer.Option("--role", metavar="NAME", help="Use only this role; repeatable.")
]
Values = Annotated[bool, typer.Option("--values", help="Allow named values: ∃r.{a}.")]
Inverse = Annotated[bool, typer.Option("--inverse", help="Allow roles read backwards: ∃r⁻.C.")]
Ranges = Annotated[
    int, typer.Option(metavar="N", help="Allow N thresholds on each role with numbers or dates.")
]
Syntax = Annotated[
    Literal["english", "dl", "manchester"], typer.Option(help="How to print expressions.")
]


def chosen(objects: str | None) -> list[str] | Path | str | None:
    """What `--objects` means to the library."""
    import os

    from fcakg.core.files import read_lines

    if objects is None:
        return None
    if objects == "-":
        return read_lines(objects)
    is_list = Path(objects).suffix in (".txt", ".csv", ".tsv")
    # Unlike Path.is_file, this takes an expression that is too long for a file name.
    return Path(objects) if is_list or os.path.isfile(objects) else objects  # noqa: PTH113
