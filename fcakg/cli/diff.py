"""`fcakg diff`: what changed between two releases of a graph."""

from dataclasses import replace

from fcakg.cli.common import Csv, Json, Limit, say_result
from fcakg.cli.graphs import LoadRequest, reads_two


@reads_two
def command(reading: LoadRequest, top: Limit = 20, csv: Csv = None, json: Json = False) -> None:
    """Show what changed between two releases of a graph, the largest changes first."""
    from fcakg.mining.diff import diff

    old, new, *shared = reading.sources
    graphs = (replace(reading, sources=[release, *shared]).graph() for release in (old, new))
    say_result(diff(*graphs), top, csv, json)
