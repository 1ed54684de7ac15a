"""`fcakg save`: read a graph once, and keep it as a store."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fcakg.cli.common import Json, say, say_json
from fcakg.cli.graphs import reads_graph
from fcakg.cli.protection import WRITES

if TYPE_CHECKING:
    from fcakg.graph.model import Graph


@reads_graph
def command(
    graph: "Graph",
    to: Annotated[Path, typer.Option(metavar="STORE", help="The store to write."), WRITES],
    json: Json = False,
) -> None:
    """Save a graph as a store, which opens at once."""
    from fcakg.graph.sources import index_of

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
