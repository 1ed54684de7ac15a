"""Attribute exploration at the terminal. Questions go to standard error."""

import csv
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from fcakg.cli.common import note
from fcakg.errors import InputError

if TYPE_CHECKING:
    from fcakg.fca.exploration import Exploration


def converse(exploration: "Exploration", save: Path | None) -> None:
    """Ask until all is settled or the user leaves. Each counterexample is saved at once."""
    from fcakg.fca.rules import brief_sides

    names = exploration.context._table.attribute_names
    note(f"Attributes: {', '.join(names.names)}")
    with suppress(EOFError, KeyboardInterrupt):
        while question := exploration.question:
            given, then = names.pack(question.premise), names.pack(question.conclusion)
            premise, conclusion = map(", ".join, brief_sides(names, given, then))
            if not conclusion or names.clash(given):
                exploration.accept()  # The scales say so.
                continue
            note(f"\nDoes every object{premise and f' with {premise}'} have {conclusion}?")
            if not question.support:
                note("None is known so far. Say yes if there can be none.")
            answer = _ask("yes, no or quit?").lower()
            if answer in ("q", "quit"):
                break
            if answer in ("y", "yes"):
                exploration.accept()
            elif answer in ("n", "no") and _refute(exploration, question.premise) and save:
                exploration.context.write(save)
    if not exploration.complete:
        note("\nStopped with questions open.")


def _refute(exploration: "Exploration", premise: tuple[str, ...]) -> bool:
    name = _ask("Name a counterexample:")
    typed = _ask(f"Its {'other ' * bool(premise)}attributes, with commas between:")
    attributes = [cell.strip() for cell in next(csv.reader([typed], skipinitialspace=True))]
    try:
        exploration.refute(name, [*premise, *filter(None, attributes)])
    except InputError as error:
        note(error)
        return False
    return True


def _ask(prompt: str) -> str:
    print(prompt, end=" ", file=sys.stderr, flush=True)
    return input().strip()
