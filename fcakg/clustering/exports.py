"""A clustering for other tools: OWL classes, SHACL shapes and tables."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

from fcakg.clustering.clusters import Cluster
from fcakg.core import bits, files, progress
from fcakg.el import build
from fcakg.el.syntax.english import English
from fcakg.el.syntax.notation import DL, Manchester
from fcakg.el.tree import Tree, subtrees
from fcakg.graph.adjacency import Adjacency
from fcakg.output.owl import DEFAULT_BASE, Annotations, Ontology, checked_base
from fcakg.output.shacl import definition_shapes

if TYPE_CHECKING:
    from fcakg.clustering.result import Clustering


def ontology(result: "Clustering", members: bool, base: str | None) -> Ontology:
    """Each cluster as equivalent to its parents and what it adds, so a reasoner finds the order.

    The empty cluster is `owl:Nothing`. Named, it would be reported as an unsatisfiable class.
    """
    scope = result.scope
    written = Ontology(result.scope.graph, _comment(result), base or DEFAULT_BASE)
    english, manchester = English(result.scope.graph.names), Manchester(result.scope.graph.names)
    classes: list[Tree] = []
    for found, parents in _with_parents(result, "Defining classes"):
        if not found.size:
            break
        added = scope.chosen_by
        if parents:
            within = bits.intersection(result.lattice.extents(parents), scope.width)
            added = scope.describe(found.extent, within, found.description.tree)
        definition = build.conjunction([added, *(classes[parent] for parent in parents)])
        label = _label(found)
        facts: Annotations = {"comment": english.write(label), "size": found.size}
        classes.append(
            written.define(_name(definition), definition, manchester.write(label), facts)
        )
        if members:
            written.add_members(classes[-1], sorted(found.members))
    return written


def shapes(result: "Clustering", base: str | None) -> str:
    """Each cluster as a node shape."""
    space, manchester = checked_base(base or DEFAULT_BASE), Manchester(result.scope.graph.names)
    labels = (_label(found) for found in progress.track(result, "Writing shapes") if found.size)
    definitions = [(f"{space}{_name(tree)}Shape", manchester.write(tree), tree) for tree in labels]
    return definition_shapes(definitions, result.scope.graph, _comment(result))


def records(result: "Clustering") -> list[dict[str, Any]]:
    """Plain values for each cluster."""
    names = result.scope.graph.names
    writers = {
        "description": DL(names).write,
        "manchester": Manchester(names).write,
        "english": English(names).write,
    }
    return [
        {
            "cluster": found.index,
            "size": found.size,
            **{key: write(found.description.tree) for key, write in writers.items()},
            "parents": parents,
            "members": sorted(found.members),
        }
        for found, parents in _with_parents(result, "Describing clusters")
    ]


def table(result: "Clustering") -> str:
    """The records as CSV, each row with the result's tolerance."""
    rows = records(result)
    for row in rows:
        row.update(exact=result.exact, tolerance=result.tolerance)
        row.update(parents=" ".join(map(str, row["parents"])), members=" | ".join(row["members"]))
    return files.csv_text([list(rows[0]), *(list(row.values()) for row in rows)])


def _with_parents(result: "Clustering", doing: str) -> Iterator[tuple[Cluster, list[int]]]:
    upper, lower = result.lattice.edges.T
    parents = Adjacency.of(lower, upper, len(result))
    for index, found in enumerate(progress.track(result, doing)):
        yield found, parents[index].tolist()


def _label(found: Cluster) -> Tree:
    return build.conjunction([found.clustering.scope.chosen_by, found.description.tree])


def _comment(result: "Clustering") -> str:
    return f"Found by fcakg: {result.status}."


def _name(definition: Tree) -> str:
    """A name that follows from the definition, so that merging exports equates nothing new."""
    digests: dict[Tree, str] = {}
    for tree in subtrees(definition):
        parts = sorted(digests[part] for part in tree.parts)
        content = repr((tree.op.name, tree.name, tree.detail, parts))
        digests[tree] = blake2b(content.encode(), digest_size=8).hexdigest()
    return f"Cluster_{digests[definition]}"
