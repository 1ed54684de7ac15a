"""`fcakg profile`: what a graph holds, class by class."""

from typing import TYPE_CHECKING

from fcakg.cli.common import Csv, Json, Limit, Picture, Svg, say_result
from fcakg.cli.graphs import reads_graph

if TYPE_CHECKING:
    from fcakg.graph.model import Graph


@reads_graph
def command(
    graph: "Graph",
    top: Limit = 20,
    svg: Svg = None,
    picture: Picture = None,
    csv: Csv = None,
    json: Json = False,
) -> None:
    """Show each class with its size, its properties and their values."""
    from fcakg.mining.profile import profile

    result = profile(graph)
    if svg:
        result.to_svg(svg, k=top or len(result) or 1)
    if picture:
        result.diagram(top or len(result) or 1).save(picture)
    say_result(result, top, csv, json)
