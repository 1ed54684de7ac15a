"""`fcakg hypernymy`: from is-a pairs to a graph, senses and a taxonomy."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fcakg.cli.common import (
    Columns,
    Csv,
    Embeddings,
    Json,
    Scheduler,
    flag,
    note,
    option,
    remark,
    say,
    say_json,
)
from fcakg.cli.graphs import reads_graph
from fcakg.cli.isa import Store, Terms, TermsFile, listed, opened, report, write_csv
from fcakg.cli.isa_queries import queries, say_stats
from fcakg.cli.polysemy import polysemy
from fcakg.cli.protection import READS, WRITES, Writes
from fcakg.cli.splicing import takes
from fcakg.errors import InputError

if TYPE_CHECKING:
    from fcakg.graph.model import Graph
    from fcakg.hypernymy import IsAGraph

command = typer.Typer(help="Build, query and disambiguate an is-a graph.", no_args_is_help=True)
command.add_typer(queries)
command.add_typer(polysemy, name="polysemy")

Output = Annotated[
    Path | None, option("FILE", "Save it as a store, NAME.fcakg.", "--output", "-o"), WRITES
]


@command.command()
def build(
    pairs: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="TSV, CSV or WebIsADb files or folders."),
        READS,
    ],
    output: Output = None,
    min_frequency: Annotated[
        int | None, option("N", "Drop rarer pairs; 3 if there are counts, else 1.")
    ] = None,
    pattern: Annotated[list[str] | None, option("ID", "Keep this pattern; repeatable.")] = None,
    patterns: Annotated[
        Path | None, option("FILE", "A list of patterns to keep, or a table of precisions."), READS
    ] = None,
    top_patterns: Annotated[int | None, option("N", "Keep the table's N most precise.")] = None,
    columns: Columns = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Row 1 names the columns.")
    ] = None,
    memory: Annotated[str, option("SIZE", "Beyond this, work spills to disk.")] = "4GB",
    json: Json = False,
) -> None:
    """Add up pairs into a graph, and print its statistics."""
    from fcakg import hypernymy

    if pattern and patterns:
        raise InputError("give --pattern or --patterns, not both")
    isa = hypernymy.build(
        *pairs,
        min_frequency=min_frequency,
        patterns=pattern or patterns,
        top_patterns=top_patterns,
        columns=",".join(columns or ()),
        header=header,
        store=output,
        memory=memory,
    )
    remark(isa.notes)
    say_stats(isa, json)


@command.command()
@takes(opened)
def features(
    isa: "IsAGraph",
    terms: Terms = None,
    terms_file: TermsFile = None,
    embeddings: Embeddings = None,
    vectors: Annotated[bool, flag("--vectors", "Add the term's vector.")] = False,
    scheduler: Scheduler = None,
    csv: Csv = None,
    json: Json = False,
) -> None:
    """Compute the paper's features of some terms, or of all."""
    from fcakg.core import parallel
    from fcakg.hypernymy import textual, topology

    if vectors and not embeddings:
        raise InputError("--vectors needs --embeddings")
    wanted = listed(terms, terms_file)
    with parallel.connected(scheduler) as client:
        counts = isa.topology(wanted, client=client)
    header = ["term", *topology.NAMES]
    spelled = isa.terms if wanted is None else isa.terms.take(isa._index.ids(wanted))
    rows = ([term, *own.tolist()] for term, own in zip(spelled, counts, strict=True))
    if embeddings:
        found = isa.textual(wanted, embeddings)
        remark(found.notes)
        matrix = found.matrix if vectors else found.measures
        header += textual.names(matrix.shape[1])
        cells = textual.cells(matrix, None if json or csv else "-")
        rows = (row + own for row, own in zip(rows, cells, strict=True))
    report(header, rows, json, csv)


@command.command()
def senses(
    store: Store, terms: Terms = None, terms_file: TermsFile = None, json: Json = False
) -> None:
    """Name the senses of some terms."""
    if not (wanted := listed(terms, terms_file)):
        raise InputError("give the terms whose senses you want")
    isa = opened(store)
    found = {term: isa.senses(term) for term in wanted}
    if json:
        say_json({term: own.records() for term, own in found.items()})
        return
    for term, own in found.items():
        say(term if own else f"{term} has no hypernyms")
        for sense in own:
            examples = f"  (like {', '.join(sense.examples[:3])})" if sense.examples else ""
            say(f"  {sense.share:4.0%}  {sense}{examples}")


@command.command()
@takes(opened)
def taxonomy(
    isa: "IsAGraph",
    max_parents: Annotated[int, option("N", "Hypernyms that a sense keeps; 0 is all.")] = 16,
    min_share: Annotated[float, option("SHARE", "The least support of a pair.")] = 0.025,
    stated_only: Annotated[
        bool, flag("--stated-only", "Add no pairs that hyponyms or names imply.")
    ] = False,
    root: Annotated[str | None, option("TERM", "Keep only what lies below this.")] = None,
    skos: Annotated[Path | None, option("FILE", "Write SKOS as .ttl, .nt or .rdf."), WRITES] = None,
    rdfs: Annotated[Path | None, option("FILE", "Write RDFS classes likewise."), WRITES] = None,
    base: Annotated[str | None, option("IRI", "What the terms' IRIs start with.")] = None,
    language: Annotated[str | None, option("TAG", "The language of the labels.")] = None,
    output: Output = None,
    csv: Csv = None,
    json: Json = False,
) -> None:
    """Split terms into senses, and prune to a hierarchy without cycles."""
    from fcakg.output.skos import DEFAULT_BASE

    pruned = isa.taxonomy(
        max_parents or None, min_share=min_share, root=root, stated_only=stated_only
    )
    remark(pruned.notes)
    if skos:
        pruned.to_skos(skos, base or DEFAULT_BASE, language)
    if rdfs:
        pruned.to_rdfs(rdfs, base or DEFAULT_BASE, language)
    if csv:
        write_csv(csv, ("hyponym", "hypernym", "frequency"), pruned.pairs())
    if output:
        pruned.save(output)
    say_stats(pruned, json)


@command.command()
@reads_graph
def types(
    graph: "Graph",
    store: Annotated[Path, option("STORE", "The is-a graph, or its pairs.", "--isa"), READS],
    output: Output = None,
    csv: Csv = None,
    json: Json = False,
) -> None:
    """Give untyped entities classes through their labels."""
    from fcakg.graph.sources import index_of

    typed = opened(store).typed(graph)
    remark(typed.notes[len(graph.notes) :])
    if output:
        typed.save(output)
    if csv or json or not output:
        before, after = index_of(graph), index_of(typed)
        pairs = zip(after.types.sources.tolist(), after.types.targets.tolist(), strict=True)
        new = ((after.entities[e], after.classes[c]) for e, c in pairs if not len(before.types[e]))
        show = after.names.show
        rows = ((term, show(term), show(kind, "class")) for term, kind in new)
        report(("entity", "label", "class"), rows, json, csv)


@command.command()
def neo4j(
    store: Store,
    folder: Annotated[
        Path,
        typer.Argument(metavar="FOLDER"),
        Writes(folder=True, inside=("terms.csv", "pairs.csv", "queries.cypher")),
    ],
    json: Json = False,
) -> None:
    """Write the graph for neo4j-admin, with the queries in Cypher."""
    from fcakg.output.neo4j import IMPORT_COMMAND

    opened(store).to_neo4j(folder)
    if json:
        say_json({"folder": str(folder), "command": IMPORT_COMMAND})
    else:
        note(f"wrote terms.csv, pairs.csv and queries.cypher; in {folder}, run:")
        say(IMPORT_COMMAND)
