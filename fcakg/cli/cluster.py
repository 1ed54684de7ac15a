"""`fcakg cluster`: find the classes in a graph."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcakg.cli.common import Csv, Json, Svg, Top, note, say, say_json
from fcakg.cli.graphs import reads_graph
from fcakg.cli.language import Depth, Inverse, Objects, Ranges, Roles, Values, chosen

if TYPE_CHECKING:
    from fcakg.clustering.result import Clustering
    from fcakg.graph.model import Graph


def _file(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text)


@reads_graph
def command(
    graph: "Graph",
    depth: Depth = 2,
    objects: Objects = None,
    roles: Roles = None,
    values: Values = False,
    inverse: Inverse = False,
    ranges: Ranges = 0,
    min_size: Annotated[int, typer.Option(metavar="N", help="Leave smaller clusters out.")] = 0,
    max_clusters: Annotated[
        int | None, typer.Option(metavar="N", help="The most clusters to find.")
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Find all clusters, or fail.")] = False,
    engine: Annotated[str, typer.Option(metavar="NAME", help="compiled or concepts.")] = "auto",
    top: Top = 20,
    everything: Annotated[
        bool,
        typer.Option("--all", help="Put every cluster, not the summary, in OWL, SHACL and CSV."),
    ] = False,
    svg: Svg = None,
    png: Annotated[Path | None, _file("Draw the result as PNG.")] = None,
    pdf: Annotated[Path | None, _file("Draw the result as PDF.")] = None,
    dot: Annotated[Path | None, _file("Write the picture as Graphviz source.")] = None,
    html: Annotated[Path | None, _file("Write an explorer that opens in a browser.")] = None,
    owl: Annotated[Path | None, _file("Write OWL classes: RDF/XML, or Turtle for .ttl.")] = None,
    members: Annotated[bool, typer.Option("--members", help="Put the members in the OWL.")] = False,
    base: Annotated[str | None, typer.Option(metavar="IRI", help="The classes' namespace.")] = None,
    shacl: Annotated[Path | None, _file("Write SHACL shapes.")] = None,
    csv: Csv = None,
    save: Annotated[Path | None, _file("Save the whole result as JSON that loads again.")] = None,
    json: Json = False,
) -> None:
    """Find the classes in a graph, and print the ones worth reading."""
    from fcakg.clustering.exports import records
    from fcakg.clustering.pipeline import cluster

    language = {"roles": roles, "values": values, "inverse": inverse, "ranges": ranges}
    budget = {"min_size": min_size, "max_clusters": max_clusters, "exact": exact, "engine": engine}
    options: dict[str, Any] = language | budget
    result = cluster(graph, depth, chosen(objects), **options)
    summary = result.summary(top)
    exported = result if everything else summary
    if json:
        facts = {"status": summary.status, "exact": result.exact, "tolerance": result.tolerance}
        say_json({**facts, "total": len(result), "clusters": records(summary)})
    else:
        say(summary.outline(top, shutil.get_terminal_size((110, 0)).columns))
        _advise(result)
    pictures = {"svg": svg, "png": png, "pdf": pdf, "dot": dot}
    if any(pictures.values()):
        _draw(summary, pictures)
    if html:
        result.to_html(html, k=top)
    if owl:
        ontology = exported.ontology(members, base)
        ontology.deliver(owl)
        note(f"{owl}: {exported.status}. {ontology.profile}")
    if shacl:
        exported.to_shacl(shacl, base=base)
    if csv:
        exported.to_csv(csv)
    if save:
        result.to_json(save)


def _draw(summary: "Clustering", pictures: dict[str, Path | None]) -> None:
    from fcakg.files import write

    diagram = summary.diagram(len(summary))
    for format, path in pictures.items():
        if path:
            write(path, getattr(diagram, format)())


def _advise(result: "Clustering") -> None:
    from fcakg.clustering.advice import missed_groups

    for option, trees in missed_groups(result).items():
        groups = " and ".join(str(result.scope.expression(tree)) for tree in trees)
        note(f"Try --{option}{' 3' * (option == 'ranges')}: it finds groups such as {groups}.")
