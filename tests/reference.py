"""Writes docs/reference.md from the docstrings: `make reference`."""

import inspect
import re
from functools import cached_property

from fcakg.core.result import Result
from tests.standard import PUBLIC, ROOT, public_names

PAGE = ROOT / "docs" / "reference.md"
HEAD = """# Reference

Generated from the docstrings by `make reference`; `help()` gives the same, with the types. Modules
that no page of the manual uses are internal. [Commands and errors](commands.md) has the rest.
"""
_PICTURES = ("to_svg", "to_png", "to_pdf", "to_dot", "to_tikz")


def page():
    parts = [HEAD, "## Every result\n", _prose(inspect.getdoc(Result)), *_members(Result, "result")]
    for module in PUBLIC:
        things, anchor = public_names(module), module.replace(".", "")
        index = (f"[`{name}`](#{anchor}{name.lower()})" for name in things)
        parts += [f"## {module}\n", ", ".join(index) + "\n"]
        for name, thing in things.items():
            parts += _entry(f"{module}.{name}", thing)
    return "\n".join(parts)


def _entry(name, thing):
    yield f"### {name}\n"
    is_class = inspect.isclass(thing)
    text = inspect.getdoc(thing) or ""
    if not is_class or "Args:" in text:
        yield f"`{thing.__name__}{_signature(thing)}`\n"
    yield _prose(text)
    if is_class:
        if issubclass(thing, Result):
            yield "It has the methods of [every result](#every-result).\n"
        yield from _members(thing, thing.__name__)


def _members(kind, owner):
    """Its properties in one list, and then its methods."""
    properties, methods = [], []
    for name in (name for name in dir(kind) if not name.startswith("_")):
        member = inspect.getattr_static(kind, name)
        if kind is not Result and member is vars(Result).get(name):
            continue
        function = next(
            (
                getattr(member, part)
                for part in ("fget", "func", "__func__")
                if hasattr(member, part)
            ),
            member,
        )
        if not inspect.isfunction(function) or not function.__module__.startswith("fcakg"):
            continue
        if isinstance(member, property | cached_property):
            summary = (inspect.getdoc(function) or "").split(">>>")[0]
            properties.append(f"- `{name}`: {' '.join(summary.split())}\n")
        elif name == _PICTURES[0]:
            listed = ", ".join(f"`{method}`" for method in _PICTURES)
            methods.append(f"{listed} take a path and the options of `diagram`.\n")
        elif name not in _PICTURES or not hasattr(kind, "diagram"):
            heading = f"#### `{owner}.{name}{_signature(function)}`\n"
            methods += [heading, _prose(inspect.getdoc(function) or "")]
    return ["".join(properties)] * bool(properties) + methods


def _signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name not in ("self", "cls")]
    return str(inspect.Signature(bare))


def _prose(text):
    """A docstring as Markdown. Its examples run as the docstring's, so they are not `pycon`."""
    blocks = []
    for block in text.split("\n\n"):
        title, _, body = block.partition("\n")
        if block.startswith(">>>"):
            block = f"```python\n{block}\n```"
        elif title in ("Args:", "Attributes:"):
            block = re.sub(r"^    ([*\w]+):", r"- `\1`:", body, flags=re.M).replace(
                "\n        ", "\n  "
            )
        elif title in ("Returns:", "Raises:"):
            block = f"{title} {' '.join(body.split())}"
        blocks.append(block)
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
