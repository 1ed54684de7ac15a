"""The library's messages name Python arguments, in backticks. Here they become flags."""

import re
from collections.abc import Mapping
from typing import Any

_ARGUMENT = re.compile(r"`(\w+)(?:=([^`]*))?`")

#: The flag for each Python argument of the command that is running.
running: dict[str, str] = {}


def flags_of(command: Any) -> dict[str, str]:
    """A command's flags, by the names of their parameters and by their own words."""
    found = {
        parameter.name.removeprefix("shared_"): max(parameter.opts, key=len)
        for parameter in command.params
        if parameter.opts[0].startswith("-")
    }
    return {flag.lstrip("-").replace("-", "_"): flag for flag in found.values()} | found


def as_flags(text: str, flags: Mapping[str, str] = running) -> str:
    """A message for the command line. An argument that has no flag stays as it is.

    >>> flags = {"infer": "--infer", "skip_errors": "--skip-errors", "k": "--top"}
    >>> as_flags('give `infer="owl"` or `skip_errors=True`, or raise `k`', flags)
    'give --infer owl or --skip-errors, or raise --top'
    """

    def spelled(match: re.Match[str]) -> str:
        name, value = match.groups()
        if value == "False" and f"no_{name}" in flags:
            return flags[f"no_{name}"]
        if name not in flags:
            return match[0]
        if value is None or value == "True":
            return flags[name]
        # Quotes that a shell does not need would only be noise.
        return flags[name] + " " + re.sub(r"""^(["'])([\w.,:=/+@-]+)\1$""", r"\2", value)

    return _ARGUMENT.sub(spelled, text)
