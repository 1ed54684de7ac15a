"""`fcakg classify`: fill in the labels that some entities lack."""

from typing import TYPE_CHECKING, Annotated

from fcakg.cli.common import Csv, Effort, Json, Limit, Seed, flag, option, remark, say, say_json
from fcakg.cli.graphs import reads_graph
from fcakg.cli.language import Depth, Objects, Roles, Syntax, chosen

if TYPE_CHECKING:
    from fcakg.graph.model import Graph


@reads_graph
def command(
    graph: "Graph",
    target: Annotated[str, option("ROLE", "The role or column that states the labels.")],
    objects: Objects = None,
    depth: Depth = 3,
    roles: Roles = None,
    inverse: Annotated[bool, flag("--inverse/--no-inverse", "Read roles backwards too.")] = True,
    model: Annotated[str | None, option("KIND", "linear or boosted; else the better one.")] = None,
    explain: Annotated[
        list[str] | None, option("ENTITY", "Say why this one gets its label; repeatable.")
    ] = None,
    effort: Effort = 1,
    seed: Seed = 0,
    top: Limit = 20,
    syntax: Syntax = "dl",
    csv: Csv = None,
    json: Json = False,
) -> None:
    """Learn the labels of a role or column, and fill in those that are missing."""
    from fcakg.learning.classification.classifier import Classifier

    asked = [graph.names.resolve(entity) for entity in explain or []]
    classifier = Classifier(
        graph,
        target=target,
        depth=depth,
        roles=roles,
        inverse=inverse,
        model=model,
        effort=effort,
        random_state=seed,
    ).fit()
    found, reasons = classifier.fill(chosen(objects)), [classifier.explain(each) for each in asked]
    if json:
        say_json(
            {"status": found.status, "notes": found.notes, "records": found.records()}
            | {"model": classifier.model_, "accuracy": classifier.accuracy_}
            | {"explanations": {reason.entity: reason.records() for reason in reasons}}
        )
    else:
        told = [reason._text(syntax) for reason in reasons]
        say("\n\n".join([found._excerpt(top or None).text(), *told]))
        remark(found.notes)
    if csv:
        found.to_csv(csv)
