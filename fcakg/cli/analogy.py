"""`fcakg analogy`: the commands that read a graph."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fcakg.cli import analogy_models
from fcakg.cli.common import (
    Csv,
    Effort,
    Json,
    Limit,
    Seed,
    Top,
    flag,
    option,
    remark,
    say,
    say_json,
    say_table,
)
from fcakg.cli.graphs import reads_graph, reads_graph_first
from fcakg.cli.protection import WRITES

if TYPE_CHECKING:
    from fcakg.analogy import Filters
    from fcakg.graph.model import Graph

command = typer.Typer(
    no_args_is_help=True, help="Measure a class hierarchy; generate, solve and classify analogies."
)


_Filter = Annotated[
    bool, flag("--filter", "Use only subclass pairs within the bounds; any bound implies this.")
]
_MinInstances = Annotated[float | None, option("X", "A child has more instances than this (1000).")]
_MaxReduction = Annotated[float | None, option("X", "Its reduction ratio is below this (0.85).")]
_MaxOverlap = Annotated[float | None, option("X", "Its class overlap is below this (0.5).")]
_MinEntropy = Annotated[float | None, option("X", "Its parent's entropy is above this (1).")]
_Term = Annotated[str, typer.Argument(help="An entity or a class, by label or IRI.")]


def _filters(wanted: bool, *bounds: float | None) -> "Filters | None":
    from fcakg.analogy import Filters

    given = {k: x for k, x in zip(vars(Filters()), bounds, strict=True) if x is not None}
    return Filters(**given) if wanted or given else None


@command.command("generate")
@reads_graph
def _generate(
    graph: "Graph",
    top: Top = 20,
    level: Annotated[str | None, option("NAME", "Only instance or only class analogies.")] = None,
    kind: Annotated[
        str | None, option("NAME", "sibling, parent-child, distant or same-class.")
    ] = None,
    within: Annotated[str | None, option("NAME", "A class that both sides belong to.")] = None,
    role: Annotated[
        list[str] | None, option("NAME", "Share values by this role; repeatable.")
    ] = None,
    filtered: _Filter = False,
    min_instances: _MinInstances = None,
    max_reduction: _MaxReduction = None,
    max_overlap: _MaxOverlap = None,
    min_entropy: _MinEntropy = None,
    effort: Effort = 1,
    csv: Csv = None,
    json: Json = False,
) -> None:
    """Find analogies, each with its reason."""
    from fcakg import analogy

    filters = _filters(filtered, min_instances, max_reduction, max_overlap, min_entropy)
    found = analogy.generate(
        graph,
        top,
        filters=filters,
        level=level,
        kind=kind,
        within=within,
        roles=role,
        effort=effort,
    )
    remark(found.notes)
    if csv is not None:
        found.to_csv(csv)
    if json:
        say_json(found.records())
        return
    for number, each in enumerate(found, 1):
        say(f"{number}. {each.proportion}")
        say(f"   {each.sentence}")
        sides = each.first_expression, each.second_expression
        say(f"   both: {each.expression}   one: {sides[0]}   the other: {sides[1]}\n")


@command.command("solve")
@reads_graph_first
def _solve(
    graph: "Graph",
    a: _Term,
    b: _Term,
    c: _Term,
    top: Top = 5,
    effort: Effort = 1,
    json: Json = False,
) -> None:
    """Answer "A is to B as C is to what?" from the graph."""
    from fcakg import analogy

    found = analogy.solve(graph, a, b, c, top, effort=effort)
    remark(found.notes)
    if json:
        say_json(found.records())
    elif found:
        say_table(["answer", "score", "reason"], [(s.name, s.score, s.sentence) for s in found])


@command.command("metrics")
@reads_graph
def _metrics(
    graph: "Graph",
    child: Annotated[str | None, option("NAME", "Measure only this class, under --parent.")] = None,
    parent: Annotated[str | None, option("NAME", "A direct parent of --child.")] = None,
    everything: Annotated[bool, flag("--all", "Apply no filter.")] = False,
    min_instances: _MinInstances = None,
    max_reduction: _MaxReduction = None,
    max_overlap: _MaxOverlap = None,
    min_entropy: _MinEntropy = None,
    top: Limit = 20,
    csv: Csv = None,
    json: Json = False,
) -> None:
    """List the subclass pairs that pass the filters, with the paper's four metrics."""
    from fcakg.analogy.hierarchy.metrics import metrics, pair_table

    filters = _filters(False, min_instances, max_reduction, max_overlap, min_entropy)
    if filters and (everything or child or parent):
        raise typer.BadParameter("bounds do not go with --all or --child")
    if child is not None or parent is not None:
        table = pair_table(graph, child, parent)
    else:
        table = metrics(graph) if everything else metrics(graph).passing(filters)
    remark(table.notes)
    if not len(table) and len(metrics(graph)):
        remark(["loosen a bound, such as --min-instances, or list every pair with --all"])
    if csv is not None:
        table.to_csv(csv)
    rows = table[: top or None]
    if json:
        say_json([vars(row) for row in rows])
    elif rows:

        def cell(value: object) -> object:
            return graph.names.show(value, "class") if isinstance(value, str) else value

        header = ["child", "parent", "instances", "reduction", "overlap", "entropy", "sibling"]
        say_table(header, [["" if v is None else cell(v) for v in vars(r).values()] for r in rows])
        if len(rows) < len(table):
            remark([f"{len(table) - len(rows):,} more; raise --top, or write all with --csv"])


@command.command("audit")
@reads_graph
def _audit(graph: "Graph", top: Limit = 10, csv: Csv = None, json: Json = False) -> None:
    """Show what the graph says about subclasses named after their parent, such as red wine."""
    from fcakg.analogy.modelling.compounds import audit

    found = audit(graph)
    rows, counts = found.records(top or None), found.counts
    if csv is not None:
        found.to_csv(csv)
    if json:
        say_json({"pairs": found.pairs, "compounds": len(found), **counts, "rows": rows})
        return
    say(f"{len(found):,} of {found.pairs:,} subclass pairs have the parent's label in the child's.")
    if len(found):
        say(
            f"The graph says what sets the child apart for {counts['explained']:,} "
            f"({found.explained:.1%}): {counts['qualifiers']:,} by a qualifier and "
            f"{counts['statements']:,} by a statement. For {counts['of_instances']:,}, "
            "all instances share a statement."
        )
    for row in rows:
        say("\n{subject} ⊑ {object} ({category})".format_map(row))
        for name, text in list(row.items())[3:]:
            if text:
                say(f"  {name:<11} {text}")


@command.command("dataset")
@reads_graph
def _dataset(
    graph: "Graph",
    output: Annotated[
        Path | None, option("FILE", ".csv, .tsv or .jsonl.", "--output", "-o"), WRITES
    ] = None,
    size: Annotated[int, option("N", "How many quadruples.")] = 200,
    matched: Annotated[
        bool, flag("--matched", "Give negatives parents as close as the positives'.")
    ] = False,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Draw a balanced data set of automatically labelled quadruples."""
    from fcakg import analogy

    rows = analogy.dataset(graph, size, seed=seed, matched=matched)
    remark(rows.notes)
    if output is not None:
        rows.save(output)
        remark([f"wrote {len(rows):,} automatically labelled quadruples to {output}"])
    if json:
        say_json(rows.records())
    elif output is None:
        header = ["quadruple", "kind", "automatic categories"]
        say_table(header, [(row, row.kind, f"{row.category1}, {row.category2}") for row in rows])


command.command("evaluate")(analogy_models.evaluate)
command.command("classify")(analogy_models.classify)
command.command("probe")(analogy_models.probe)
