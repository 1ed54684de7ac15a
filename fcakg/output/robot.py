"""Classes as a template for ROBOT, the tool with which OBO ontologies are edited."""

from collections.abc import Iterable
from typing import NamedTuple

from fcakg.core import files
from fcakg.core.files import FilePath
from fcakg.el.syntax.notation import Manchester
from fcakg.el.tree import RESTRICTIONS, Tree, subtrees
from fcakg.errors import InputError
from fcakg.graph.index import Index
from fcakg.graph.iris import as_iri
from fcakg.graph.names import Kind, Names

_HEAD = [
    ["ID", "Label", "Equivalent to", "Subclass of", "Comment"],
    ["ID", "LABEL", "EC %", "SC % SPLIT=|", "A rdfs:comment"],
]


class TemplateRow(NamedTuple):
    """A new class, or with no label one that the ontology has."""

    iri: str
    label: str
    equivalent: Tree | None
    parents: tuple[Tree, ...] = ()
    comment: str = ""


class _RobotNames(Names):
    """ROBOT reads a label that only one term has, or else an IRI."""

    def show(self, term: str, kind: Kind = "entity") -> str:
        label = self.labels.get(term)
        is_usable = label and super().show(term, kind) == label and not set(label) & set("'|\\")
        return label if label and is_usable else f"<{as_iri(term)}>"


def robot_template(rows: Iterable[TemplateRow], graph: Index, path: FilePath | None) -> str | None:
    """Write the template with tabs, or for a `.csv` with commas. With no path, give the text."""
    names = graph.names
    writer = Manchester(_RobotNames(names.terms, names.labels, {}, names.data_roles))

    def written(tree: Tree) -> str:
        for part in subtrees(tree):
            if part.op in RESTRICTIONS and part.role.transitive:
                raise InputError(
                    f"a ROBOT template cannot follow {names.plain(part.name)} to any height; "
                    "write OWL instead"
                )
        return writer.write(tree)

    body = [
        [
            as_iri(row.iri),
            row.label,
            "" if row.equivalent is None else written(row.equivalent),
            "|".join(map(written, row.parents)),
            row.comment,
        ]
        for row in rows
    ]
    delimiter = "," if files.suffix(path or "") == ".csv" else "\t"
    return files.deliver(files.csv_text([*_HEAD, *body], delimiter), path)
