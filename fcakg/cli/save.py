"""`fcakg save`: read a graph once, and keep it as a store."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fcakg.cli.common import Json, Scheduler, flag, option, remark, say, say_json
from fcakg.cli.graphs import LoadRequest, reads_later
from fcakg.cli.language import chosen
from fcakg.cli.protection import READS, WRITES
from fcakg.errors import InputError

if TYPE_CHECKING:
    from fcakg.graph.model import Graph

_AROUND = "Keep only what lies within --hops of a class's instances, or of the entities in a file."


@reads_later
def command(
    reading: LoadRequest,
    to: Annotated[Path, typer.Option(metavar="STORE", help="The store to write."), WRITES],
    memory: Annotated[str | None, option("SIZE", "Keep large arrays on disk, as in 4GB.")] = None,
    around: Annotated[str | None, option("CLASS|FILE", _AROUND), READS] = None,
    inverse: Annotated[bool, flag("--inverse", "With --around, follow edges back too.")] = False,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Save a graph, or a part of a dump, as a store, which opens at once."""
    from fcakg.core import spill
    from fcakg.graph.sources import index_of

    if around is None and (scheduler or inverse):
        raise InputError("--scheduler and --inverse need --around")
    with spill.limited(memory):
        graph = reading.graph() if around is None else _part(reading, around, inverse, scheduler)
        graph.save(to)
    counts = {
        "entities": len(graph.entities),
        "edges": len(index_of(graph).forward.sources),
        "roles": len(graph.roles),
        "classes": len(graph.classes),
    }
    if json:
        say_json({"store": str(to), **counts})
    else:
        say(f"{to}: " + ", ".join(f"{count:,} {name}" for name, count in counts.items()))


def _part(reading: LoadRequest, around: str, inverse: bool, scheduler: str | None) -> "Graph":
    from fcakg.core.files import read_lines
    from fcakg.core.parallel import connected
    from fcakg.graph.sources import extract

    for name in ("infer", "classes", "columns"):
        if name in reading.options:
            raise InputError(f"--{name} needs the whole graph, so it does not go with --around")
    meant = chosen(around)
    with connected(scheduler) as client:
        graph = extract(
            *reading.sources,
            around=read_lines(meant) if isinstance(meant, Path) else meant or [],
            hops=reading.hops,
            inverse=inverse,
            client=client,
            **reading.options,
        )
    remark(graph.notes)
    return graph
