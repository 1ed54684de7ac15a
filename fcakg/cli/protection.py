"""No output may be an input or another output, and each must have a place to go.

A parameter that names files says so in its type, and all commands are checked before they run:

    table: Annotated[Path, option("FILE", "The table."), READS]
    csv: Annotated[Path | None, option("FILE", "Write CSV."), WRITES]
"""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any, get_type_hints

from fcakg.core import files
from fcakg.errors import InputError, OutputError

#: No reader takes these from a folder, so they may be written again beside the input.
_NOT_READ_FROM_FOLDERS = (".svg", ".png", ".pdf", ".tex", ".tikz", ".dot", ".gv", ".html", ".fcakg")


@dataclass(frozen=True)
class Reads:
    """Each value may be a file or folder that is read. Other text, such as a name, does no harm."""


@dataclass(frozen=True)
class Writes:
    """The value is a file to write, or a `folder` that is made if need be.

    `inside` are the patterns of the files that are written in the folder. `updates` tells from the
    command's arguments that writing over an input is meant, and loses nothing.
    """

    folder: bool = False
    inside: tuple[str, ...] = ()
    updates: Callable[[Mapping[str, Any]], bool] = lambda _: False


READS, WRITES = Reads(), Writes()


def uses(command: Callable[..., Any]) -> dict[str, Reads | Writes]:
    """What a command declares that it does with the files of each parameter."""
    return {
        name: use
        for name, kind in get_type_hints(command, include_extras=True).items()
        for use in getattr(kind, "__metadata__", ())
        if isinstance(use, Reads | Writes)
    }


def check(
    declared: Mapping[str, Reads | Writes], arguments: Mapping[str, Any], flags: Mapping[str, str]
) -> bool:
    """Refuse outputs that would destroy something or fail. Tells whether there are outputs."""
    given = [
        (name, use, path) for name, use in declared.items() for path in _paths(arguments[name])
    ]
    inputs = [path for _, use, path in given if isinstance(use, Reads)]
    outputs = [(flags[name], use, path) for name, use, path in given if isinstance(use, Writes)]
    written: list[tuple[str, Path]] = []
    for flag, use, path in outputs:
        if _is_device(path):
            continue
        _check_place(path, use.folder)
        for file in [path, *(file for pattern in use.inside for file in path.glob(pattern))]:
            written.append((flag, file))
            if not use.updates(arguments) and any(_holds(source, file) for source in inputs):
                kind = "folder" if use.folder else "file"
                raise InputError(
                    f"the input is read from it; give {flag} another {kind}", file=file
                )
    for (flag, file), (other_flag, other) in combinations(written, 2):
        if flag != other_flag and _same(file, other):
            raise InputError(
                f"{flag} and {other_flag} would both write it; give each a file", file=file
            )
    files.outputs = {file: flag for flag, file in written}
    return bool(outputs)


def _paths(value: Any) -> Iterator[Path]:
    values = value if isinstance(value, list | tuple) else [value]
    return (Path(each) for each in values if each)


def _is_device(path: Path) -> bool:
    with suppress(OSError):
        return path.is_char_device() or path.is_fifo()
    return False


def _check_place(path: Path, folder: bool) -> None:
    target = Path(os.path.realpath(path))
    try:
        home = target.parent
        if folder:
            home = next(place for place in (target, *target.parents) if place.exists())
        if not folder and target.is_dir():
            cause = "it is a folder"
        elif not home.is_dir():
            cause = f"there is no folder {home if folder else path.parent}"
        elif not os.access(home, os.W_OK | os.X_OK):
            cause = "its folder is read-only"
        else:
            return
    except OSError as error:
        cause = str(error.strerror)
    raise OutputError(f"{path}: cannot be written: {cause}")


def _holds(source: Path, file: Path) -> bool:
    """Whether reading `source` reads what is now in `file`."""
    with suppress(OSError, ValueError):
        if not file.is_file():
            return False
        if str(source) == "-":
            return os.path.samestat(os.fstat(0), file.stat())
        if source.is_dir() and file.suffix.lower() not in _NOT_READ_FROM_FOLDERS:
            # A file of a folder may be a link to elsewhere, as in a model hub's cache.
            folders = {*file.resolve().parents, file.parent.resolve()}
            return any(map(source.samefile, folders))
        return source.samefile(file)
    return False


def _same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one.samefile(other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))
