"""Arguments and options that several commands share, written once as a function's parameters.

@takes(study)
def command(study: Study, top: Top = 20) -> None: ...
"""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Any

from typer.models import ArgumentInfo

from fcakg.errors import InputError

Command = Callable[..., Any]


def takes(make: Command) -> Callable[[Command], Command]:
    """Put `make`'s parameters in place of a command's first one, which then gets `make`'s result.

    Its arguments come first and its options last. The files that it reads are `protect`ed.
    """

    def decorate(command: Command) -> Command:
        _, *own = signature(command).parameters.values()
        # A command is free to use the same names, if the options are spelled out and differ.
        taken = {part.name for part in own}
        shared = {
            f"shared_{name}" if name in taken else name: part
            for name, part in signature(make).parameters.items()
        }

        def run(**arguments: Any) -> Any:
            given = {part.name: arguments.pop(name) for name, part in shared.items()}
            for part in filter(_names_files, shared.values()):
                files = given[part.name] or []
                protect(files if isinstance(files, list) else [files], arguments)
            return command(make(**given), **arguments)

        renamed = [part.replace(name=name) for name, part in shared.items()]
        first = list(filter(_is_argument, renamed))
        parameters = [*first, *own, *(part for part in renamed if part not in first)]
        run.__name__, run.__doc__ = command.__name__, command.__doc__
        run.__annotations__ = {part.name: part.annotation for part in parameters}
        by_name = [part.replace(kind=Parameter.KEYWORD_ONLY) for part in parameters]
        run.__signature__ = Signature(by_name)  # type: ignore[attr-defined]
        return run

    return decorate


def protect(sources: Iterable[Any], outputs: Mapping[str, Any]) -> None:
    """No export may replace a source. `--to` writes a store, which looks at what it replaces."""
    for source in sources:
        for name, path in outputs.items():
            with suppress(OSError):
                is_file = isinstance(path, Path) and isinstance(source, str | os.PathLike)
                if name != "to" and is_file and path.samefile(source):
                    option = "--" + name.replace("_", "-")
                    raise InputError(
                        f"the input is read from it; give {option} another file", file=path
                    )


def _is_argument(part: Parameter) -> bool:
    return isinstance(part.annotation.__metadata__[0], ArgumentInfo)


def _names_files(part: Parameter) -> bool:
    return _is_argument(part) or part.annotation.__metadata__[0].metavar == "FILE"
