"""The answers of an attribute exploration, as a JSON file from which it resumes."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.errors import InputError
from fcakg.fca.crosstable import CrossTable
from fcakg.fca.implications import Stated, holding

FORMAT, VERSION = "fcakg exploration", 1

_Names = Sequence[str]


def write(
    path: FilePath, refuting: Mapping[str, _Names], accepted: Sequence[tuple[_Names, _Names]]
) -> None:
    """Write the attributes of each counterexample, and the sides of each accepted implication."""
    content = {
        "format": FORMAT,
        "version": VERSION,
        "counterexamples": refuting,
        "accepted": [{"premise": given, "conclusion": then} for given, then in accepted],
    }
    files.write(path, json.dumps(content, ensure_ascii=False, indent=2) + "\n")


def read(path: FilePath, table: CrossTable) -> tuple[CrossTable, list[str], list[Stated]]:
    """The table with the counterexamples that it lacks, the names of all, and what was accepted."""
    text, names = files.read_text(path), table.attribute_names
    try:
        saved = json.loads(text)
        if (saved["format"], saved["version"]) != (FORMAT, VERSION):
            raise ValueError
        refuting = {name: names.pack(has) for name, has in saved["counterexamples"].items()}
        accepted: list[Stated] = [(one["premise"], one["conclusion"]) for one in saved["accepted"]]
        "".join(refuting).encode()  # JSON can spell half a character, which no file can hold.
        known = set(table.objects)
        new = [name for name in refuting if name not in known]
        rows = np.vstack([table.rows, *map(refuting.__getitem__, new)])
        table = replace(table, objects=(*table.objects, *new), rows=rows, origins=())
        holding(accepted, table)
    except InputError as error:
        raise InputError(f"these answers do not fit the table: {error}", file=path) from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        cause = f"this is not a file of answers, or not of version {VERSION}"
        raise InputError(cause, file=path) from None
    return table, list(refuting), accepted
