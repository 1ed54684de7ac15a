"""`fcakg check`: who breaks the shapes, or the graph's own regularities."""

from pathlib import Path
from typing import Annotated

import typer

from fcakg.cli.common import Csv, Json, Limit, option, say_result
from fcakg.cli.graphs import LoadRequest, reads_later
from fcakg.cli.protection import READS, WRITES

FINDINGS = 4


@reads_later
def command(
    reading: LoadRequest,
    shapes: Annotated[Path | None, option("FILE", "The SHACL shapes to check."), READS] = None,
    baseline: Annotated[
        Path | None, option("FILE", "Leave out the findings in this earlier CSV or JSON."), READS
    ] = None,
    severity: Annotated[
        str, option("LEVEL", "The mildest to report: violation, warning or info.")
    ] = "info",
    top: Limit = 20,
    report: Annotated[
        Path | None,
        option("FILE", "Write a SHACL validation report.", "--report", "--shacl"),
        WRITES,
    ] = None,
    csv: Csv = None,
    json: Json = False,
) -> None:
    """Check a graph against shapes, or else against its own regularities.

    The exit code is 4 if there are findings.
    """
    from fcakg.mining.shapes.result import check, load_shapes

    rules = None if shapes is None else load_shapes(shapes)
    graph = reading.graph() if rules is None or reading.options else reading.sources
    findings = check(graph, rules, baseline=baseline, severity=severity)
    if report:
        findings.to_shacl(report)
    say_result(findings, top, csv, json)
    if findings:
        raise typer.Exit(FINDINGS)
