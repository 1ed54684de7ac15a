"""`fcakg learn`: find an expression that fits some examples."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcakg.cli.common import Json, Top, note, say, say_json
from fcakg.cli.graphs import reads_graph
from fcakg.cli.language import Inverse, Roles, chosen
from fcakg.errors import InputError, whole_number

if TYPE_CHECKING:
    from fcakg.graph.model import Graph


def _examples(*flags: str, kind: str) -> Any:
    text = f"The {kind} examples: a file with one a line, an entity or an expression; repeatable."
    return typer.Option(*flags, metavar="FILE|NAME", help=text)


def _flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


def _number(text: str, metavar: str = "N") -> Any:
    return typer.Option(metavar=metavar, help=text)


@reads_graph
def command(
    graph: "Graph",
    positives: Annotated[list[str], _examples("--positives", "-p", kind="positive")],
    negatives: Annotated[list[str] | None, _examples("--negatives", "-n", kind="negative")] = None,
    depth: Annotated[
        int | None,
        typer.Option("--depth", "-d", metavar="N", help="The greatest depth; else as needed."),
    ] = None,
    roles: Roles = None,
    el: Annotated[bool, _flag("--el", "Plain ℰℒ: no unions, values or thresholds.")] = False,
    unions: Annotated[bool | None, _flag("--unions/--no-unions", "Allow C ⊔ D (on).")] = None,
    values: Annotated[bool | None, _flag("--values/--no-values", "Allow ∃r.{a} (on).")] = None,
    ranges: Annotated[bool | None, _flag("--ranges/--no-ranges", "Allow ∃r.[≥ 5] (on).")] = None,
    inverse: Inverse = False,
    negation: Annotated[bool, _flag("--negation", "Allow ¬C.")] = False,
    only: Annotated[bool, _flag("--only", "Allow ∀r.C.")] = False,
    counts: Annotated[bool, _flag("--counts", "Allow ≥n r.C and ≤n r.C.")] = False,
    simplicity: Annotated[float, _number("Above 1 is shorter; 0 fits all it can.", "X")] = 1,
    effort: Annotated[float, _number("The work to do, as a multiple of the usual.", "X")] = 1,
    time_limit: Annotated[float, _number("Answer after so long at the latest.", "SECONDS")] = 60,
    top: Top = 5,
    explain: Annotated[
        list[str] | None,
        typer.Option(metavar="ENTITY", help="Say whether this one matches, and why; repeatable."),
    ] = None,
    folds: Annotated[int | None, _number("Also cross-validate, with N folds.")] = None,
    seed: Annotated[int, _number("Shuffles the folds.")] = 0,
    owl: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the class: RDF/XML, or .ttl.")
    ] = None,
    name: Annotated[str, typer.Option(metavar="TEXT", help="The class's name.")] = "Learned",
    base: Annotated[str | None, typer.Option(metavar="IRI", help="Its namespace.")] = None,
    json: Json = False,
) -> None:
    """Learn a class expression from examples."""
    from fcakg.learning import views
    from fcakg.learning.fitting import learn
    from fcakg.learning.validation import cross_validate

    switches = {"unions": unions, "values": values, "ranges": ranges}
    options: dict[str, Any] = {key: on for key, on in switches.items() if on is not None}
    options |= {"el": el, "depth": depth, "roles": roles, "inverse": inverse}
    options |= {"negation": negation, "only": only, "counts": counts}
    options |= {"simplicity": simplicity, "effort": effort, "time_limit": time_limit}
    examples = _entities(graph, positives), _entities(graph, negatives or [])
    found = learn(graph, *examples, runners_up=whole_number("top", top, 1) - 1, **options)
    reasons = [found.explain(entity) for entity in explain or []]
    tested = None if folds is None else cross_validate(graph, *examples, folds, seed, **options)
    if json:
        extras = {"explanations": [reason.to_dict() for reason in reasons]}
        say_json(found.to_dict() | extras | {"cross_validation": tested and tested.to_dict()})
    else:
        say("\n\n".join(map(str, [views.text(found), *reasons, *([tested] if tested else [])])))
        for remark in found.notes:
            note(remark)
    if owl:
        ontology = found.ontology(name, base)
        ontology.deliver(owl)
        note(f"{owl}: {ontology.profile}")


def _entities(graph: "Graph", arguments: list[str]) -> list[str]:
    from fcakg.el.queries import entity_ids
    from fcakg.errors import UnknownNameError

    found = []
    for argument in arguments:
        listed = chosen(argument)
        try:
            ids = entity_ids(graph, listed)
        except UnknownNameError as error:
            if isinstance(listed, str):
                raise
            raise UnknownNameError(error.cause, file=argument) from None
        if not len(ids):
            raise InputError(f"there are no examples in {argument!r}")
        found += graph.entities.take(ids)
    return found
