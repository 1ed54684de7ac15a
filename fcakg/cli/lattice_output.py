"""What `fcakg lattice` prints: concepts, rules or subgroups."""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fcakg.cli.common import note, remark, say, say_json, say_table
from fcakg.core import files
from fcakg.core.text import Excerpt, counted

if TYPE_CHECKING:
    from fcakg.fca.context import Context
    from fcakg.fca.lattice import Lattice
    from fcakg.fca.rules import RuleListing
    from fcakg.fca.subgroups.result import Subgroups

RULES_LISTED = 40


def print_concepts(lattice: "Lattice", top: int | None, csv: Path | None, json: bool) -> None:
    from fcakg.fca.views.picture import heading, readable
    from fcakg.fca.views.tables import brief_rows, concept_rows

    if csv:
        rows = ((n, ", ".join(b), ", ".join(a)) for n, a, b in concept_rows(lattice))
        files.write_csv(csv, ("size", "intent", "extent"), rows)
    shown = lattice if top == 0 else readable(lattice, top)
    if json:
        listed = [{"size": c.size, "intent": c.intent, "extent": c.extent} for c in shown]
        whole = {"concepts": len(lattice), "exact": lattice.exact, "summary": shown is not lattice}
        whole["tolerance"] = lattice.tolerance
        say_json(shape(lattice.context) | whole | {"listed": listed, "edges": shown.edges.tolist()})
        return
    say(f"{title(lattice.context)}, {heading(lattice)}\n")
    say_table(("size", "intent", "extent"), brief_rows(shown))
    if shown is not lattice:
        note(f"\nThese {len(shown):,} are a summary; --top 0 lists all.")


def print_rules(
    context: "Context", rules: "RuleListing[Any]", top: int | None, csv: Path | None, json: bool
) -> None:
    if csv:
        rules.to_csv(csv)
    most = RULES_LISTED if top is None else top or None
    remark(rules.notes)
    if json:
        say_json(shape(context) | {"rules": len(rules), "listed": list(map(vars, rules[:most]))})
        return
    readable = rules.readable()
    shown = list(islice(readable, most))
    say(f"{title(context)}, {rules.status}" + "\n" * bool(shown))
    for rule in shown:
        say(rule)
    if next(readable, None):
        note(f"\nThese are the first {len(shown):,}; --top 0 lists all.")
    elif len(shown) < len(rules):
        note(f"\nLeft out, as mere facts of the scales: {len(rules) - len(shown):,}.")


def print_subgroups(
    context: "Context", found: "dict[str, Subgroups]", csv: Path | None, json: bool
) -> None:
    """The best subgroups, a varied set, or both. The CSV file takes the first of these."""
    first = next(iter(found.values()))
    if csv:
        first.to_csv(csv)
    if json:
        whole = {"target": first.target, "mean": first.mean, "exact": first.exact}
        say_json(shape(context) | whole | {kind: some.records() for kind, some in found.items()})
    else:
        say(title(context))
        for some in found.values():
            say(f"\n{some.status}" + "\n" * bool(some))
            say(Excerpt(some._excerpt(None).rows).text())
    remark(dict.fromkeys(text for some in found.values() for text in some.notes))


def shape(context: "Context") -> dict[str, Any]:
    return {"objects": len(context.objects), "attributes": len(context.attributes)}


def title(context: "Context") -> str:
    return ", ".join(map(counted, context.shape, ("object", "attribute")))
