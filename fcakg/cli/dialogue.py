"""Attribute exploration at the terminal. Questions go to standard error."""

import csv
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from fcakg.cli.common import note
from fcakg.errors import InputError

if TYPE_CHECKING:
    from fcakg.fca.context import Context
    from fcakg.fca.exploration import Exploration
    from fcakg.fca.naming import Universe


def explore(
    context: "Context", source: Path, save: Path | None, kept: Path | None
) -> "Exploration":
    """Ask until all is settled or the user leaves. Each answer is saved at once.

    Unless they are `kept` elsewhere, the answers lie beside the saved context.
    """
    beside = [path.with_name(f"{path.name}.answers.json") for path in (save, source) if path]
    earlier = next(filter(Path.exists, [kept] if kept else beside), None)
    kept = kept or (beside[0] if save else earlier)
    exploration = context.explore(resume=earlier)
    if earlier:
        note(f"Going on from the answers in {earlier}.")
    note(f"Attributes: {', '.join(context.attributes)}")

    def keep() -> None:
        if kept:
            exploration.save(kept)
        if save:
            exploration.context.write(save)

    keep()
    with suppress(EOFError, KeyboardInterrupt):
        while _answer(exploration, context._table.attribute_names):
            keep()
    if not exploration.complete:
        how = "The same command goes on from here" if kept else "Use --answers FILE to resume later"
        note(f"\nStopped with questions open. {how}.")
    return exploration


def _answer(exploration: "Exploration", names: "Universe") -> bool:
    """Put the next question that the scales do not settle. False at the end, or on `quit`."""
    from fcakg.fca.rules import brief_sides

    while question := exploration.question:
        given, then = names.pack(question.premise), names.pack(question.conclusion)
        premise, conclusion = map(", ".join, brief_sides(names, given, then))
        if conclusion and not names.clash(given):
            break
        exploration.accept()
    else:
        return False
    note(f"\nDoes every object{premise and f' with {premise}'} have {conclusion}?")
    if not question.support:
        note("None is known so far. Say yes if there can be none.")
    answer = _ask("yes, no or quit?").lower()
    if answer in ("y", "yes"):
        exploration.accept()
    elif answer in ("n", "no"):
        _refute(exploration, question.premise)
    return answer not in ("q", "quit")


def _refute(exploration: "Exploration", premise: tuple[str, ...]) -> None:
    name = _ask("Name a counterexample:")
    typed = _ask(f"Its {'other ' * bool(premise)}attributes, with commas between:")
    attributes = [cell.strip() for cell in next(csv.reader([typed], skipinitialspace=True))]
    try:
        exploration.refute(name, [*premise, *filter(None, attributes)])
    except InputError as error:
        note(error)


def _ask(prompt: str) -> str:
    print(prompt, end=" ", file=sys.stderr, flush=True)
    return input().strip()
