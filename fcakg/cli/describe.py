"""`fcakg describe`: what some entities have in common."""

from typing import TYPE_CHECKING, Annotated

import typer

from fcakg.cli.common import Effort, Json, Top, note, say, say_json, say_table
from fcakg.cli.graphs import reads_graph_first
from fcakg.cli.language import Depth, Inverse, Objects, Ranges, Roles, Values, chosen

if TYPE_CHECKING:
    from fcakg.graph.model import Graph


@reads_graph_first
def command(
    graph: "Graph",
    entities: Annotated[
        list[str], typer.Argument(metavar="ENTITY...", help="Labels, prefixed names or IRIs.")
    ],
    depth: Depth = 2,
    objects: Objects = None,
    roles: Roles = None,
    values: Values = False,
    inverse: Inverse = False,
    ranges: Ranges = 0,
    effort: Effort = 1,
    top: Top = 12,
    json: Json = False,
) -> None:
    """Tell what some entities have in common, and who else fits."""
    from fcakg.clustering.clusters import listing
    from fcakg.clustering.commonality import describe
    from fcakg.errors import whole_number

    top, among = whole_number("top", top, 1), chosen(objects)
    found = describe(graph, entities, depth, among, roles, values, inverse, ranges, effort)
    if json:
        say_json(
            {
                "entities": sorted(found.entities),
                "others": sorted(found.others),
                "description": str(found.description),
                "manchester": found.description.manchester(),
                "english": found.description.english(),
                "shared": [{"fact": str(fact), "holds_for": count} for fact, count in found.shared],
            }
        )
        return
    others = sorted(map(graph.names.show, found.others))
    say(f"Entities:     {', '.join(sorted(map(graph.names.show, found.entities)))}")
    say(f"Description:  {found.description}")
    say(f"In English:   {found.description.english()}")
    fitting = f"{len(others):,}: {listing(others[: 2 * top], len(others))}" if others else "nobody"
    say(f"Also fitting: {fitting}")
    if found.shared:
        say()
        say_table(["holds for", "in common"], [(n, fact) for fact, n in found.shared[:top]])
    if depth and not values:
        named = describe(graph, entities, 1, among, roles, True, inverse).shared
        if new := [str(fact) for fact, _ in named if fact not in dict(found.shared)]:
            note(f"Try --values: they also share {' and '.join(new[:2])}.")
