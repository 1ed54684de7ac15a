"""Arguments and options that several commands share, written once as a function's parameters.

@takes(study)
def command(study: Study, top: Top = 20) -> None: ...
"""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Any

from typer.models import ArgumentInfo

Command = Callable[..., Any]


def takes(make: Command) -> Callable[[Command], Command]:
    """Put `make`'s parameters in place of a command's first one, which then gets `make`'s result.

    Its arguments come first and its options last.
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


def _is_argument(part: Parameter) -> bool:
    return isinstance(part.annotation.__metadata__[0], ArgumentInfo)
