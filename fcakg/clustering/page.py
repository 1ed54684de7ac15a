"""The explorer of a clustering."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from fcakg.clustering.scope import Scope
from fcakg.core import progress
from fcakg.core.bits import Bits
from fcakg.core.text import counted
from fcakg.drawing.explorer.page import Attributes, Entities, Page, Wording
from fcakg.el import build
from fcakg.el.syntax.english import English
from fcakg.el.syntax.notation import DL, Manchester
from fcakg.el.syntax.sparql import Sparql
from fcakg.el.tree import TOP, Tree
from fcakg.errors import InputError, whole_number
from fcakg.fca.views.page import MOST_ATTRIBUTES, MOST_CONCEPTS, Selection, fitting

if TYPE_CHECKING:
    from fcakg.clustering.result import Clustering

_NOUNS = {
    "cluster": ("cluster", "clusters"),
    "entity": ("entity", "entities"),
    "member": ("member", "members"),
}
_BEYOND = "The query also finds entities that fit the description but were not clustered."


def page(result: "Clustering", k: int, max_clusters: int | None, title: str | None) -> Page:
    """An explorer that opens on a summary of k clusters and holds up to `max_clusters`."""
    scope = result._scope
    most = fitting(MOST_CONCEPTS, scope.width)
    most = most if max_clusters is None else whole_number("max_clusters", max_clusters, 1)
    summary = result.summary(min(whole_number("k", k, 1), most))
    selection = Selection.of(result.lattice, summary.lattice.extents(), most, scope.level.costs)
    trees = _trees(result, summary, selection)
    attributes, positions = _attributes(scope, trees)
    conjuncts = [[positions[part] for part in tree.conjuncts] for tree in trees]

    holds = selection.holds("cluster")
    if result.is_summary:
        holds = f"This file holds {counted(selection.held, 'cluster')} of the summary."
    wording = Wording(title or "Clusters", result.status, holds, "result", _NOUNS)
    if scope.chosen_by is TOP and scope.width < len(scope.graph.entities):
        wording = replace(wording, remarks={"SPARQL": _BEYOND})
    return Page(
        wording,
        _entities(scope, selection),
        attributes,
        selection.clusters(conjuncts, _descriptions(scope, trees)),
        exact=result.tolerance == 1,
        whole=result.tolerance == 1 and selection.held == result.total,
    )


def _trees(result: "Clustering", summary: "Clustering", selection: Selection) -> list[Tree]:
    """The description of each cluster. The summary's read as they do in print and in pictures."""
    known = {found._extent.tobytes(): found.description.tree for found in summary}
    known[summary[0]._extent.tobytes()] = result._scope.common()

    def tree(extent: Bits, index: int | None) -> Tree:
        if extent.tobytes() in known:
            return known[extent.tobytes()]
        return result._scope.describe(extent) if index is None else result._tree(index)

    indices = progress.track(selection.indices, "Describing clusters")
    return [tree(*pair) for pair in zip(selection.extents, indices, strict=True)]


def _attributes(scope: Scope, trees: list[Tree]) -> tuple[Attributes, dict[Tree, int]]:
    """The context's attributes, the simplest first, then the other conjuncts of the trees."""
    level, names = scope.level, scope.graph.names
    count = min(len(level.columns), fitting(MOST_ATTRIBUTES, scope.width))
    columns = {level.tree(index): level.columns[index] for index in range(count)}
    columns.pop(TOP, None)
    for part in (part for tree in trees for part in tree.conjuncts):
        if part not in columns:
            columns[part] = scope.extent(scope.evaluator.mask(part))
    written = {
        "English": list(map(English(names).clause, columns)),
        "DL": list(map(DL(names).write, columns)),
    }
    packed = np.array(list(columns.values()), np.uint64).reshape(-1, level.columns.shape[1])
    complete = level.exact and count == len(level.columns)
    attributes = Attributes(written, packed, complete, [tree.depth for tree in columns])
    return attributes, {tree: at for at, tree in enumerate(columns)}


def _descriptions(scope: Scope, trees: list[Tree]) -> dict[str, list[str]]:
    names, sparql = scope.graph.names, Sparql(scope.graph)
    whole = (build.conjunction([scope.chosen_by, tree]) for tree in trees)
    return {
        "English": list(map(English(names).write, trees)),
        "DL": list(map(DL(names).write, trees)),
        "Manchester": list(map(Manchester(names).write, trees)),
        "SPARQL": [_query(sparql, tree) for tree in whole],
    }


def _query(sparql: Sparql, tree: Tree) -> str:
    try:
        return sparql.write(tree)
    except InputError as error:
        return f"# {error}"


def _entities(scope: Scope, selection: Selection) -> Entities:
    graph, nodes = scope.graph, scope.level.nodes
    named = selection.named(scope.ranking)
    iris = graph.entities.take(nodes[named])
    order = sorted(range(len(iris)), key=lambda at: graph.labels.get(iris[at]) is None)
    iris = [iris[at] for at in order]
    return Entities(scope.width, named[order], list(map(graph.names.plain, iris)), iris)
