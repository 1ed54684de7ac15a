"""Find the classes hidden in a knowledge graph, and say what they are.

Each public name is imported on first use, so that `import fcakg` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fcakg.errors import FcakgError as FcakgError
from fcakg.errors import InputError as InputError
from fcakg.errors import LimitError as LimitError
from fcakg.errors import UnknownNameError as UnknownNameError

if TYPE_CHECKING:
    from fcakg.graph.model import Graph as Graph

__version__ = "0.1.0"

_HOMES = {
    "ClusterFeatures": "learning.transformer",
    "Context": "fca.context",
    "Endpoint": "graph.readers.endpoint",
    "Expression": "el.expression",
    "Graph": "graph.model",
    "Lattice": "fca.lattice",
    "attributes": "el.queries",
    "axioms": "learning.mining.pipeline",
    "cluster": "clustering.pipeline",
    "cross_validate": "learning.validation",
    "describe": "clustering.commonality",
    "instances": "el.queries",
    "lcs": "el.queries",
    "learn": "learning.fitting",
    "load": "graph.loading",
    "load_clustering": "clustering.saved",
    "mmsc": "el.queries",
    "parse": "el.queries",
}
_PACKAGES = ("analogy", "embeddings", "hypernymy")

__all__ = ["FcakgError", "InputError", "LimitError", "UnknownNameError"]
__all__ += [*_HOMES, *_PACKAGES]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"fcakg.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'fcakg' has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(f"fcakg.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return sorted(__all__)
