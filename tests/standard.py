"""Checks of the source and of the public interface. Each yields what falls short."""

import ast
import inspect
import re
import sys
from collections import defaultdict
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path

import networkx

ROOT = Path(__file__).parent.parent
PUBLIC = [
    "fcakg",
    "fcakg.hypernymy",
    "fcakg.hypernymy.polysemy",
    "fcakg.analogy",
    "fcakg.embeddings",
]


@cache
def _modules():
    paths = sorted((ROOT / "fcakg").rglob("*.py"))
    names = (".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths)
    return {
        name.removesuffix(".__init__"): ast.parse(path.read_text(encoding="utf-8"))
        for name, path in zip(names, paths, strict=True)
    }


def _imported(node):
    """The modules that the statements under a node import, unless only for their types."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        inner = (f"{node.module}.{alias.name}" for alias in node.names)
        yield from (name if name in _modules() else node.module for name in inner)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from _imported(child)


def import_circles():
    imports = networkx.DiGraph(
        (name, other)
        for name, tree in _modules().items()
        for other in _imported(tree)
        if other in _modules()
    )
    for circle in networkx.strongly_connected_components(imports):
        if len(circle) > 1:
            yield " -> ".join(edge[0] for edge in networkx.find_cycle(imports.subgraph(circle)))


@cache
def _is_slow(module):
    """Whether importing a module loads a library that takes a noticeable time."""
    if module not in _modules():
        return module.partition(".")[0] not in {*sys.stdlib_module_names, "numpy"}
    statements = [s for s in _modules()[module].body if isinstance(s, ast.Import | ast.ImportFrom)]
    return any(_is_slow(other) for statement in statements for other in _imported(statement))


def needless_late_imports():
    for name, tree in _modules().items():
        functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        late = {other for function in functions for other in _imported(function)}
        if not name.startswith("fcakg.cli"):
            yield from (f"{name}: {m}" for m in sorted(late) if m in _modules() and not _is_slow(m))


def class_names_used_twice():
    homes = defaultdict(list)
    for name, tree in _modules().items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(name)
    yield from (f"{kind} in {', '.join(found)}" for kind, found in homes.items() if len(found) > 1)


def flags_in_the_library():
    for name, tree in _modules().items():
        texts = (n.value for n in ast.walk(tree) if isinstance(n, ast.Constant))
        flags = {f for t in texts if isinstance(t, str) for f in re.findall(r"\s--[a-z-]{2,}", t)}
        # Neo4j's import command has flags of its own.
        if flags and not name.startswith(("fcakg.cli", "fcakg.output.neo4j")):
            yield f"{name}:{''.join(sorted(flags))}"


def public_names(name):
    """A module's functions and classes, those that need an extra too."""
    module = import_module(name)
    names = sorted({*module.__all__, *getattr(module, "_HOMES", ())}, key=str.swapcase)
    found = {name: getattr(module, name) for name in names}
    return {name: it for name, it in found.items() if inspect.isfunction(it) or inspect.isclass(it)}


@cache
def _exported():
    return [thing for module in PUBLIC for thing in public_names(module).values()]


def _public_functions():
    """Each public function and method, and whether it is a property."""
    found = {}
    for thing in _exported():
        members = {"call": thing}
        if inspect.isclass(thing):
            members = {name: inspect.getattr_static(thing, name) for name in dir(thing)}
        for name, member in members.items():
            is_property = isinstance(member, property | cached_property)
            for inner in ("fget", "func", "__func__"):
                member = getattr(member, inner, member)
            ours = inspect.isfunction(member) and member.__module__.startswith("fcakg")
            if ours and not name.startswith("_"):
                found[member] = is_property
    return found.items()


def incomplete_docstrings():
    for thing in _exported():
        if inspect.isclass(thing) and (thing.__doc__ or "").startswith(f"{thing.__name__}("):
            yield f"{thing.__module__}.{thing.__name__}: docstring"
    for function, is_property in _public_functions():
        text, signature = inspect.getdoc(function) or "", inspect.signature(function)
        needed = [] if is_property else [">>> "]
        needed += [f"{name}:" for name in signature.parameters if name not in ("self", "cls")]
        needed += ["Returns:"] * (not is_property and signature.return_annotation is not None)
        if missing := [part for part in needed if part not in text] if text else ["docstring"]:
            yield f"{function.__module__}.{function.__qualname__}: {' '.join(missing)}"


def hidden_options():
    for function, _ in _public_functions():
        parameters = inspect.signature(function).parameters.values()
        if any(part.kind is part.VAR_KEYWORD for part in parameters):
            yield f"{function.__module__}.{function.__qualname__}"


def unexported_results():
    classes = {
        node.name
        for tree in _modules().values()
        for node in tree.body
        if type(node) is ast.ClassDef
    }
    hidden = classes - {thing.__name__ for thing in _exported()}
    for function, _ in _public_functions():
        returned = str(inspect.signature(function).return_annotation)
        words = {
            name.rpartition(".")[2]
            for name in re.findall(r"[\w.]+", returned)
            if "." not in name or name.startswith("fcakg")
        }
        if words & hidden:
            yield f"{function.__module__}.{function.__qualname__}: {' '.join(words & hidden)}"


CHECKS = [
    import_circles,
    needless_late_imports,
    class_names_used_twice,
    flags_in_the_library,
    incomplete_docstrings,
    hidden_options,
    unexported_results,
]
