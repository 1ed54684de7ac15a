"""`fcakg lattice`: from a table to its concepts, rules and picture."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcakg.cli.common import (
    Columns,
    Html,
    Json,
    Limit,
    Picture,
    Scheduler,
    Svg,
    flag,
    note,
    option,
    remark,
    say,
    say_json,
    say_table,
)
from fcakg.cli.dialogue import converse
from fcakg.cli.protection import READS, WRITES, Writes
from fcakg.core import files
from fcakg.core.text import counted
from fcakg.errors import one_of

if TYPE_CHECKING:
    from fcakg.fca.context import Context
    from fcakg.fca.lattice import Lattice
    from fcakg.fca.rules import RuleListing

RULES_LISTED = 40


def _resumes(given: Mapping[str, Any]) -> bool:
    """Only a .cxt file loses nothing when an exploration writes it back, with more objects."""
    whole = files.suffix(given["file"]) == ".cxt" and not (given["clarify"] or given["reduce"])
    return whole and given["explore"]


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A context, a table or baskets."), READS
    ],
    format: Annotated[
        str | None, option("NAME", "cxt, cex, fimi, baskets, table or pairs.", "--format")
    ] = None,
    separator: Annotated[str | None, option("CHAR", "What parts the cells.")] = None,
    header: Annotated[bool | None, flag("--header/--no-header", "Row 1 names the columns.")] = None,
    names: Annotated[bool | None, flag("--names/--no-names", "Column 1 names the objects.")] = None,
    columns: Columns = None,
    name_column: Annotated[str | None, option("COLUMN", "This one names the objects.")] = None,
    scale: Annotated[
        list[str] | None,
        option("COLUMN=SCALE", "Such as age=binned/3, age=ordinal:18,65 or note=drop; repeatable."),
    ] = None,
    clarify: Annotated[bool, flag("--clarify", "Keep one of equal rows and columns.")] = False,
    reduce: Annotated[bool, flag("--reduce", "Keep only irreducible rows and columns.")] = False,
    min_size: Annotated[
        int, option("N", "Only what holds for N objects or more.", "--min-size", "--min-support")
    ] = 0,
    tolerance: Annotated[int, option("N", "Skip concepts within N objects of another.")] = 1,
    aoc: Annotated[bool, flag("--aoc", "Only the object and attribute concepts.")] = False,
    implications: Annotated[bool, flag("--implications", "Print the canonical base.")] = False,
    max_premise: Annotated[int | None, option("N", "Implications with short premises.")] = None,
    associations: Annotated[bool, flag("--associations", "Print the Luxenburger base.")] = False,
    min_confidence: Annotated[float | None, option("SHARE", "For associations (0.5).")] = None,
    explore: Annotated[bool, flag("--explore", "Explore the attributes by questions.")] = False,
    top: Limit = None,
    svg: Svg = None,
    picture: Picture = None,
    html: Html = None,
    labels: Annotated[str, option("KIND", "In pictures: reduced, full or none.")] = "reduced",
    csv: Annotated[
        Path | None, option("FILE", "Write all concepts, or all rules, as CSV."), WRITES
    ] = None,
    save: Annotated[
        Path | None,
        option("FILE", "Write the context as .cxt, .csv or .dat."),
        Writes(updates=_resumes),
    ] = None,
    parquet: Annotated[
        Path | None, option("FOLDER", "Stream all concepts to Parquet."), Writes(folder=True)
    ] = None,
    extents: Annotated[bool, flag("--extents/--no-extents", "In Parquet files.")] = True,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Find the concepts and rules of a table."""
    from fcakg.drawing.diagram import format_of
    from fcakg.fca.context import Context
    from fcakg.fca.views.picture import LABELS, SUMMARY_SIZE

    implications = implications or (max_premise is not None and not explore)
    associations = associations or min_confidence is not None
    if implications + associations + explore + bool(parquet) > 1:
        raise typer.BadParameter(
            "choose one of --implications, --associations, --explore and --parquet"
        )
    if parquet and (svg or picture or html or csv or aoc):
        raise typer.BadParameter(
            "--parquet keeps no lattice; run it without pictures, --csv and --aoc"
        )
    if scheduler and not parquet:
        raise typer.BadParameter("--scheduler needs --parquet")
    if aoc and (min_size or tolerance != 1):
        raise typer.BadParameter("--aoc does not go with --min-size or --tolerance")
    drawn = svg or picture or html
    if (aoc or tolerance != 1) and (implications or associations or explore) and not drawn:
        raise typer.BadParameter("--aoc and --tolerance choose concepts, not rules")
    if explore and (min_size or max_premise is not None):
        raise typer.BadParameter("--explore does not go with --min-size or --max-premise")
    one_of("--labels", labels, LABELS)
    if picture:
        format_of(picture)

    separator = "\t" if separator in ("tab", r"\t") else separator
    context = Context.read(
        file,
        format,
        separator=separator,
        header=header,
        names=name_column or names,
        scales=_scales(scale),
        columns=",".join(columns or ()),
    )
    remark(context.notes)
    context = context.reduce() if reduce else context.clarify() if clarify else context
    if save:
        context.write(save)
    if parquet:
        options = {"min_size": min_size, "tolerance": tolerance, "extents": extents}
        _stream(context, parquet, scheduler, options, json)
        return

    rules: RuleListing[Any] | None = None
    if explore:
        exploration = context.explore()
        converse(exploration, save)
        context, rules = exploration.context, exploration.implications
    elif implications:
        rules = context.implications(min_size, max_premise=max_premise)
    elif associations:
        confidence = 0.5 if min_confidence is None else min_confidence
        rules = context.associations(min_size or 1, confidence)

    if rules is None or drawn:
        lattice = context.aoc_poset() if aoc else context.lattice(min_size, tolerance=tolerance)
    if svg or picture:
        diagram = lattice.diagram(labels=labels, max_concepts=top or None)
        if svg:
            files.write(svg, diagram.svg())
        if picture:
            diagram.save(picture)
    if html:
        lattice.to_html(html, k=top or SUMMARY_SIZE, title=file.name)
    if rules is None:
        _print_concepts(lattice, top, csv, json)
    else:
        _print_rules(context, rules, 0 if explore else top, csv, json)


def _scales(options: list[str] | None) -> dict[str, str] | None:
    for text in options or ():
        if "=" not in text:
            raise typer.BadParameter(f"--scale takes COLUMN=SCALE, such as age=ordinal: {text!r}")
    return dict(text.split("=", 1) for text in options) if options else None


def _stream(
    context: "Context", folder: Path, scheduler: str | None, options: dict[str, Any], json: bool
) -> None:
    from fcakg.core import parallel

    with parallel.connected(scheduler) as client:
        count = context.to_parquet(folder, client=client, **options)
    if json:
        say_json(_shape(context) | {"concepts": count, "folder": str(folder)})
    else:
        say(f"{_title(context)}, {counted(count, 'concept')} in {folder}")


def _print_concepts(lattice: "Lattice", top: int | None, csv: Path | None, json: bool) -> None:
    from fcakg.fca.views.picture import heading, readable
    from fcakg.fca.views.tables import brief_rows, concept_rows

    if csv:
        rows = ((n, ", ".join(b), ", ".join(a)) for n, a, b in concept_rows(lattice))
        files.write_csv(csv, ("size", "intent", "extent"), rows)
    shown = lattice if top == 0 else readable(lattice, top)
    if json:
        listed = [{"size": c.size, "intent": c.intent, "extent": c.extent} for c in shown]
        whole = {"concepts": len(lattice), "exact": lattice.exact, "summary": shown is not lattice}
        say_json(
            _shape(lattice.context) | whole | {"listed": listed, "edges": shown.edges.tolist()}
        )
        return
    say(f"{_title(lattice.context)}, {heading(lattice)}\n")
    say_table(("size", "intent", "extent"), brief_rows(shown))
    if shown is not lattice:
        note(f"\nThese {len(shown):,} are a summary; --top 0 lists all.")


def _print_rules(
    context: "Context", rules: "RuleListing[Any]", top: int | None, csv: Path | None, json: bool
) -> None:
    if csv:
        rules.to_csv(csv)
    most = RULES_LISTED if top is None else top or None
    if json:
        say_json(_shape(context) | {"rules": len(rules), "listed": list(map(vars, rules[:most]))})
        return
    readable = rules.readable()
    shown = list(islice(readable, most))
    say(f"{_title(context)}, {rules.status}" + "\n" * bool(shown))
    for rule in shown:
        say(rule)
    if next(readable, None):
        note(f"\nThese are the first {len(shown):,}; --top 0 lists all.")
    elif len(shown) < len(rules):
        note(f"\nLeft out, as mere facts of the scales: {len(rules) - len(shown):,}.")


def _shape(context: "Context") -> dict[str, Any]:
    return {"objects": len(context.objects), "attributes": len(context.attributes)}


def _title(context: "Context") -> str:
    return ", ".join(map(counted, context.shape, ("object", "attribute")))
