"""The JSON form of a clustering. See docs/formats.md."""

import base64
import json
import zlib
from typing import TYPE_CHECKING, Any

import numpy as np

from fcakg.clustering.excerpt import excerpt, vocabulary_entry
from fcakg.core import bits, progress
from fcakg.el.tree import Tree, subtrees
from fcakg.fca.lattice import Lattice
from fcakg.output.digests import OPERATORS

if TYPE_CHECKING:
    from fcakg.clustering.result import Clustering

FORMAT, VERSION = "fcakg-clustering", 2
#: Past either number, clusters are written as packed bits and not one by one.
_LISTED_CLUSTERS, _LISTED_MEMBERS = 5_000, 5_000_000
_WORDS_AT_ONCE = 1 << 22


def dumps(result: "Clustering") -> str:
    scope, level, language = result._scope, result._scope.level, result._scope.language
    listed = len(result) <= _LISTED_CLUSTERS and result.lattice.sizes.sum() <= _LISTED_MEMBERS
    described = range(len(result) if listed else 0)
    descriptions = [result._tree(index) for index in progress.track(described, "Describing")]
    attributes = [level.tree(index) for index in range(len(level.columns))]
    kinds = result._kinds or ()
    trees = list(subtrees(scope.chosen_by, *attributes, *descriptions, *kinds, *result._names))
    number = {tree: index for index, tree in enumerate(trees)}
    saved = {
        "format": FORMAT,
        "version": VERSION,
        "status": result.status,
        "exact": result.exact,
        "tolerance": result.tolerance,
        "min_size": result.min_size,
        "total": result.total,
        "is_summary": result.is_summary,
        "notes": result.notes,
        "kinds": None if result._kinds is None else [number[kind] for kind in kinds],
        "names": [[number[tree], name] for tree, name in result._names.items()],
        "language": {
            "depth": language.depth,
            "roles": [[role.iri, role.inverse] for role in language.roles],
            "values": language.values,
            "thresholds": language.thresholds,
        },
        "objects": scope.graph.entities.take(level.nodes),
        "chosen_by": number[scope.chosen_by],
        "clusters": _packed(result.lattice, scope.width)
        if not listed
        else [
            {
                "description": str(found.description),
                "tree": number[tree],
                "members": bits.ids(found._extent).tolist(),
            }
            for found, tree in zip(result, descriptions, strict=True)
        ],
        "attributes": {
            "exact": level.exact,
            "trees": [number[tree] for tree in attributes],
            "costs": level.costs.tolist(),
        },
        "trees": [_entry(tree, number) for tree in trees],
        "vocabulary": vocabulary_entry(scope.graph.vocabulary),
        "graph": excerpt(scope, list(subtrees(*attributes, *descriptions))),
    }
    return json.dumps(saved, ensure_ascii=False, separators=(",", ":"))


def _packed(lattice: Lattice, width: int) -> dict[str, Any]:
    """A few extents at a time, since all of them may take gigabytes."""
    deflater, step = zlib.compressobj(1), max(1, _WORDS_AT_ONCE // bits.words(width))
    parts = []
    for first in progress.track(range(0, len(lattice), step), "Packing clusters"):
        extents = lattice.extents(np.arange(first, min(first + step, len(lattice))))
        parts.append(deflater.compress(extents.astype("<u8").tobytes()))
    packed = base64.b64encode(b"".join([*parts, deflater.flush()])).decode()
    return {"count": len(lattice), "packed": packed}


def _entry(tree: Tree, number: dict[Tree, int]) -> list[Any]:
    return [OPERATORS[tree.op], tree.name, tree.detail, [number[part] for part in tree.parts]]
