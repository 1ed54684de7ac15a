"""`fcakg lattice`: from a table to its concepts, rules and picture."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcakg import files
from fcakg.cli.common import Json, Svg, note, say, say_json, say_table
from fcakg.cli.dialogue import converse
from fcakg.errors import InputError, one_of, whole_number

if TYPE_CHECKING:
    from fcakg.fca.context import Context
    from fcakg.fca.lattice import Lattice
    from fcakg.fca.rules import Rules

RULES_LISTED = 40


def _flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def _value(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .cxt, .dat, .csv or .tsv file.")],
    format: Annotated[str | None, _value("NAME", "cxt, fimi, table or pairs.", "--format")] = None,
    separator: Annotated[str | None, _value("CHAR", "What parts the cells.")] = None,
    header: Annotated[
        bool | None, _flag("--header/--no-header", "Row 1 names the columns.")
    ] = None,
    names: Annotated[
        bool | None, _flag("--names/--no-names", "Column 1 names the objects.")
    ] = None,
    scale: Annotated[
        list[str] | None,
        _value("COLUMN=SCALE", "Such as age=binned/3, age=ordinal:18,65 or note=drop; repeatable."),
    ] = None,
    clarify: Annotated[bool, _flag("--clarify", "Keep one of equal rows and columns.")] = False,
    reduce: Annotated[bool, _flag("--reduce", "Keep only irreducible rows and columns.")] = False,
    min_size: Annotated[
        int, _value("N", "Only what holds for N objects or more.", "--min-size", "--min-support")
    ] = 0,
    tolerance: Annotated[int, _value("N", "Skip concepts within N objects of another.")] = 1,
    aoc: Annotated[bool, _flag("--aoc", "Only the object and attribute concepts.")] = False,
    implications: Annotated[bool, _flag("--implications", "Print the canonical base.")] = False,
    max_premise: Annotated[int | None, _value("N", "Implications with short premises.")] = None,
    associations: Annotated[bool, _flag("--associations", "Print the Luxenburger base.")] = False,
    min_confidence: Annotated[float | None, _value("SHARE", "For associations (0.5).")] = None,
    explore: Annotated[bool, _flag("--explore", "Explore the attributes by questions.")] = False,
    top: Annotated[int | None, _value("N", "How many to print; 0 is all.", "--top", "-k")] = None,
    svg: Svg = None,
    picture: Annotated[
        Path | None, _value("FILE", "Draw as .svg, .png, .pdf, .tex or .dot.")
    ] = None,
    html: Annotated[
        Path | None, _value("FILE", "Write an explorer that opens in a browser.")
    ] = None,
    labels: Annotated[str, _value("KIND", "In pictures: reduced, full or none.")] = "reduced",
    csv: Annotated[Path | None, _value("FILE", "Write all concepts, or all rules, as CSV.")] = None,
    save: Annotated[Path | None, _value("FILE", "Write the context as .cxt, .csv or .dat.")] = None,
    parquet: Annotated[Path | None, _value("FOLDER", "Stream all concepts to Parquet.")] = None,
    extents: Annotated[bool, _flag("--extents/--no-extents", "In Parquet files.")] = True,
    scheduler: Annotated[str | None, _value("ADDRESS", "Run --parquet on Dask.")] = None,
    json: Json = False,
) -> None:
    """Find the concepts and rules of a table."""
    from fcakg.drawing.diagram import format_of
    from fcakg.fca.context import Context
    from fcakg.fca.picture import LABELS, SUMMARY_SIZE

    implications = implications or (max_premise is not None and not explore)
    associations = associations or min_confidence is not None
    if implications + associations + explore + bool(parquet) > 1:
        raise InputError("choose one of --implications, --associations, --explore and --parquet")
    if parquet and (svg or picture or html or csv or aoc):
        raise InputError("--parquet keeps no lattice; run it without pictures, --csv and --aoc")
    if scheduler and not parquet:
        raise InputError("--scheduler needs --parquet")
    one_of("--labels", labels, LABELS)
    top = None if top is None else whole_number("--top", top)
    if picture:
        format_of(picture)

    separator = "\t" if separator in ("tab", r"\t") else separator
    context = Context.read(
        file, format, separator=separator, header=header, names=names, scales=_scales(scale)
    )
    context = context.reduce() if reduce else context.clarify() if clarify else context
    if save:
        context.write(save)
    if parquet:
        options = {"min_size": min_size, "tolerance": tolerance, "extents": extents}
        _stream(context, parquet, scheduler, options, json)
        return

    rules: Rules[Any] | None = None
    if explore:
        exploration = context.explore()
        converse(exploration, save)
        context, rules = exploration.context, exploration.implications
    elif implications:
        rules = context.implications(min_size, max_premise=max_premise)
    elif associations:
        confidence = 0.5 if min_confidence is None else min_confidence
        rules = context.associations(min_size or 1, confidence)

    if rules is None or svg or picture or html:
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
    for option in options or ():
        if "=" not in option:
            raise InputError(f"--scale takes COLUMN=SCALE, such as age=ordinal, not {option!r}")
    return dict(option.split("=", 1) for option in options) if options else None


def _stream(
    context: "Context", folder: Path, scheduler: str | None, options: dict[str, Any], json: bool
) -> None:
    from fcakg import workers
    from fcakg.fca.naming import counted

    with workers.connected(scheduler) as client:
        count = context.to_parquet(folder, client=client, **options)
    if json:
        say_json(_shape(context) | {"concepts": count, "folder": str(folder)})
    else:
        say(f"{_title(context)}, {counted(count, 'concept')} in {folder}")


def _print_concepts(lattice: "Lattice", top: int | None, csv: Path | None, json: bool) -> None:
    from fcakg.fca.display import write_concepts
    from fcakg.fca.naming import abridged, counted
    from fcakg.fca.picture import readable

    if csv:
        write_concepts(lattice, csv)
    shown = lattice if top == 0 else readable(lattice, top)
    if json:
        listed = [{"size": c.size, "intent": c.intent, "extent": c.extent} for c in shown]
        whole = {"concepts": len(lattice), "exact": lattice.exact, "summary": shown is not lattice}
        say_json(
            _shape(lattice.context) | whole | {"listed": listed, "edges": shown.edges.tolist()}
        )
        return
    say(f"{_title(lattice.context)}, {counted(len(lattice), 'concept')}\n")
    say_table(
        ("size", "intent", "extent"),
        ((c.size, abridged(c.intent, 6) or "∅", abridged(c.extent, 3) or "∅") for c in shown),
    )
    if shown is not lattice:
        note(f"\nThese {len(shown):,} are a summary; --top 0 lists all.")


def _print_rules(
    context: "Context", rules: "Rules[Any]", top: int | None, csv: Path | None, json: bool
) -> None:
    if csv:
        rules.to_csv(csv)
    shown = rules[: RULES_LISTED if top is None else top or None]
    if json:
        say_json(_shape(context) | {"rules": len(rules), "listed": list(map(vars, shown))})
        return
    say(f"{_title(context)}, {rules.heading()}" + "\n" * bool(shown))
    for rule in shown:
        say(rule)
    if len(shown) < len(rules):
        note(f"\nThese are the first {len(shown):,}; --top 0 lists all.")


def _shape(context: "Context") -> dict[str, Any]:
    return {"objects": len(context.objects), "attributes": len(context.attributes)}


def _title(context: "Context") -> str:
    from fcakg.fca.naming import counted

    return ", ".join(map(counted, context.shape, ("object", "attribute")))
