"""`fcakg shapes`: the rules that a graph keeps to, as SHACL and ShEx."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fcakg.cli.common import Base, Csv, Json, Limit, Shacl, option, say_result
from fcakg.cli.graphs import reads_graph
from fcakg.cli.language import Objects, chosen
from fcakg.cli.protection import WRITES

if TYPE_CHECKING:
    from fcakg.graph.model import Graph


@reads_graph
def command(
    graph: "Graph",
    objects: Objects = None,
    shacl: Shacl = None,
    shex: Annotated[Path | None, option("FILE", "Write a ShEx schema."), WRITES] = None,
    base: Base = None,
    top: Limit = 20,
    csv: Csv = None,
    json: Json = False,
) -> None:
    """Find the rules that a graph keeps to, as shapes that `check` can hold later data to."""
    from fcakg.mining.shapes.result import shapes

    result = shapes(graph, objects=chosen(objects), base=base)
    if shacl:
        result.to_shacl(shacl)
    if shex:
        result.to_shex(shex)
    say_result(result, top, csv, json)
