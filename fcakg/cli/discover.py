"""`fcakg discover`: the kinds of thing in a graph, and the groups that no class states."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fcakg.cli.common import (
    Base,
    Html,
    Json,
    Picture,
    Shacl,
    Svg,
    Top,
    flag,
    note,
    option,
    remark,
    say,
    say_json,
)
from fcakg.cli.graphs import reads_graph
from fcakg.cli.language import Objects, Syntax, chosen
from fcakg.cli.protection import READS, WRITES

if TYPE_CHECKING:
    from fcakg.graph.model import Graph


@reads_graph
def command(
    graph: "Graph",
    top: Top = 20,
    objects: Objects = None,
    schema: Annotated[
        list[Path] | None, option("FILE", "Read this file as schema only; repeatable."), READS
    ] = None,
    syntax: Syntax = "english",
    svg: Svg = None,
    picture: Picture = None,
    html: Html = None,
    csv: Annotated[Path | None, option("FILE", "Write a table for review."), WRITES] = None,
    owl: Annotated[Path | None, option("FILE", "Write the new classes as OWL."), WRITES] = None,
    members: Annotated[bool, flag("--members", "Put the members in the OWL.")] = False,
    base: Base = None,
    shacl: Shacl = None,
    save: Annotated[
        Path | None, option("FILE", "Save the result as JSON that loads again."), WRITES
    ] = None,
    json: Json = False,
) -> None:
    """Tell the main kinds of thing in a graph, and the groups that no class states."""
    from fcakg.clustering.discovery.pipeline import discover
    from fcakg.drawing.diagram import format_of

    if picture:
        format_of(picture)
    result = discover(graph, top, chosen(objects), schema=schema or None)
    if json:
        say_json({"status": result.status, "notes": result.notes, "clusters": result.records()})
    else:
        say(result.outline(top, shutil.get_terminal_size((110, 0)).columns, syntax))
        remark(result.notes)
    if svg:
        result.to_svg(svg, syntax=syntax)
    if picture:
        result.diagram(syntax=syntax).save(picture)
    if html:
        result.to_html(html, k=top)
    if csv:
        result.to_csv(csv)
    if owl:
        ontology = result.ontology(members, base)
        ontology.deliver(owl)
        note(f"{owl}: {ontology.profile}")
    if shacl:
        result.to_shacl(shacl, base=base)
    if save:
        result.to_json(save)
