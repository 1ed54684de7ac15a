"""`fcakg describe`: what some entities have in common."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fcakg.cli.common import Effort, Json, Top, option, say, say_json
from fcakg.cli.graphs import reads_graph_first
from fcakg.cli.language import Depth, Inverse, Objects, Ranges, Roles, Syntax, Values, chosen
from fcakg.cli.protection import READS
from fcakg.errors import UnknownNameError

if TYPE_CHECKING:
    from fcakg.el.queries import Entities
    from fcakg.graph.model import Graph


@reads_graph_first
def command(
    graph: "Graph",
    entities: Annotated[
        list[str],
        typer.Argument(
            metavar="ENTITY...",
            help="Labels, prefixed names or IRIs; or one class, expression or file.",
        ),
        READS,
    ],
    depth: Depth = 2,
    objects: Objects = None,
    roles: Roles = None,
    values: Values = False,
    inverse: Inverse = False,
    ranges: Ranges = 0,
    effort: Effort = 1,
    against: Annotated[
        list[str] | None,
        option("ENTITY", "Contrast with this entity, class, expression or file; repeatable."),
        READS,
    ] = None,
    top: Top = 12,
    syntax: Syntax = "dl",
    json: Json = False,
) -> None:
    """Tell what some entities have in common, and who else fits."""
    from fcakg.clustering.commonality import describe

    language = roles, values, inverse, ranges
    given, rivals = _group(entities, graph), _group(against, graph) if against else None
    found = describe(graph, given, depth, chosen(objects), *language, effort, rivals)
    if not json:
        say(found.outline(top, syntax))
        return
    say_json(
        {
            "entities": sorted(found.entities),
            "others": sorted(found.others),
            "name": found.name,
            "is_new": found.is_new,
            "description": str(found.description),
            "manchester": found.description.manchester(),
            "english": found.description.english(),
            "shared": found.records(),
            "typical": [{"fact": str(fact), "share": share} for fact, share in found.typical],
            "contrast": [{"fact": str(f), "these": a, "those": b} for f, a, b in found.contrast],
        }
    )


def _group(arguments: list[str], graph: "Graph") -> "Entities":
    """Entities. One argument may also be a file, a class or an expression."""
    from fcakg.el.expression import Expression
    from fcakg.el.queries import selection
    from fcakg.graph.sources import index_of

    held, [first, *rest] = index_of(graph), arguments
    if rest or held.names.matches(first, "entity"):
        return arguments
    try:
        found = selection(held, chosen(first))
    except UnknownNameError:
        # A misspelt entity is likelier than a misspelt class.
        if " " not in first and not isinstance(chosen(first), Path):
            return arguments
        raise
    return found if isinstance(found, Expression) else list(found or ())
