"""Tables whose rows are entities: a table is a class, and a column a role."""

from dataclasses import replace

import numpy as np

from fcakg.core.bits import Ids
from fcakg.graph.iris import COMMENT, INDIVIDUAL, LABEL, OWL, TYPE
from fcakg.graph.readers.cells import MISSING, TEXTS, Speller
from fcakg.graph.readers.edge_lists import Nodes
from fcakg.graph.readers.notation import name_term
from fcakg.graph.statements import Statements
from fcakg.graph.texts import ALSO_LABEL
from fcakg.tables import lists
from fcakg.tables.headings import KEYS
from fcakg.tables.relations import Relation, as_key, find_labels, is_id, relation_named, stem
from fcakg.tables.spelling import keyword, singular, words
from fcakg.tables.table import Column, Table
from fcakg.tables.values import is_missing, is_number, read_text

_NO_CLASSES = words("nodes node vertices entities rows data standardinput")


def exclude(table: Table, excluded: frozenset[str], into: Statements) -> None:
    """Skip the columns with these keywords and their labels, but not a key that only counts."""
    for column in table.columns:
        heading = keyword(column.name)
        is_key = column is table.key or column.meaning == "key" or heading in KEYS
        is_key |= column.is_unique and is_id(column.name)
        if excluded & {heading, heading.removesuffix("label") or heading} and not is_key:
            # The option must still find the role that it names.
            into.add([(name_term(column.name), TYPE, OWL + "ObjectProperty")])
            column.meaning, column.note = "skip", ""


def add_entities(relation: Relation, nodes: Nodes, speller: Speller) -> None:
    """Add a table's rows."""
    table = relation.table
    links = [column for column in table.columns if column.meaning == "link"]
    if len(links) == 2 == sum(column.meaning != "skip" for column in table.columns):
        start, end = (_linked(column, nodes, speller) for column in links)
        speller.add(start, name_term(table.name), end)
        table.remarks.append(f"the role {table.name}, from {links[0].name} to {links[1].name}")
        return

    subjects = speller.names(relation.row_names, relation.prefix)
    classes = _class_columns(table, speller)
    is_class = (len(nodes.relations) > 1 or table.origin == "database") and (
        table.origin != "property graph" and keyword(table.name) not in _NO_CLASSES
    )
    own = name_term(table.name) if is_class else INDIVIDUAL
    speller.add(subjects, TYPE, speller.constant(own, len(subjects)))
    if is_class and (label := _class_label(table, nodes)):
        speller.into.add([(own, LABEL, f'"{label}"')])
    named = "" if table.key else ", named by its number"
    table.remarks.append("each row is an entity" + f" of the class {own}" * is_class + named)
    if table.key:
        repeats = len(table.key.values) < table.height
        table.key.note = "key" + "; rows with one key are one entity" * repeats + table.key.note
    labels = [] if speller.is_kgtk else find_labels(table)
    _add_labels(relation, labels, subjects, speller)
    for at, column in enumerate(table.columns, 1):
        if column.meaning == "link":
            _add_links(column, subjects, _linked(column, nodes, speller), speller)
        elif column.meaning not in ("key", "label", "skip"):
            heading = column.name if table.headed and column.name else f"column{at}"
            predicate = TYPE if column in classes else _predicate(column, heading, speller)
            _add_values(column, predicate, subjects, speller, table)
        if column in labels:
            column.note = column.note + ALSO_LABEL if column.note else "label"


def _class_label(table: Table, nodes: Nodes) -> str | None:
    """The singular of a table's name, unless the label would fall on or clash with another name."""
    label = singular(table.name)
    tables = [relation.table for relation in nodes.relations]
    if label is None or any(keyword(other.name) == keyword(label) for other in tables):
        return None
    for column in (column for other in tables for column in other.columns):
        is_class = column.meaning == "class" or keyword(column.name) in ("type", "class")
        if column.name == table.name or (
            is_class and keyword(label) in map(keyword, column.values)
        ):
            return None
    return None if any(table.name in r.keys for r in nodes.relations if not r.prefix) else label


def _class_columns(table: Table, speller: Speller) -> list[Column]:
    """Those that are stated, or else those headed like `type`, unless they hold numbers."""
    stated = [column for column in table.columns if column.meaning == "class"]
    if stated or table.origin == "property graph":
        return stated
    return [
        column
        for column in table.free()
        if speller.predicate(column.name) == TYPE
        and len(column.name) > 1
        and not all(is_number(cell) or is_missing(cell) for cell in column.values)
    ]


def _predicate(column: Column, heading: str, speller: Speller) -> str:
    """A column that was not chosen as the label or the class is a role, whatever its heading."""
    predicate = speller.predicate(heading)
    is_role = predicate in (TYPE, LABEL) and ":" not in heading and not speller.is_kgtk
    return name_term(heading) if is_role or (column.stated and predicate == COMMENT) else predicate


def _add_labels(relation: Relation, labels: list[Column], subjects: Ids, speller: Speller) -> None:
    key = relation.table.key
    if len(labels) > 1:
        parts = zip(*(column.spread(read_text(column).values) for column in labels), strict=True)
        labels = [Column.of("", (" ".join(filter(None, names)) for names in parts))]
    if not labels and key and relation.prefix and not relation.is_numbered:
        labels = [key]
    for column in labels:
        present = replace(column, values=read_text(column).values)
        speller.add(subjects, LABEL, speller.objects(present, LABEL, False)[0])


def _add_values(
    column: Column, predicate: str, subjects: Ids, speller: Speller, table: Table
) -> None:
    if not any(column.values):
        column.note = "left out: it is empty"
        return
    if speller.is_kgtk or (predicate in TEXTS and not column.stated):
        column.items = "|" if speller.is_kgtk else column.items
        column.kind = column.kind or "text"
    rows, items = lists.items_of(column)
    objects, note = speller.objects(items, predicate, False)
    # A query's answer has the labels of its entities in columns of their own.
    labelled = table.headed_as([keyword(column.name).removesuffix("label")])
    if keyword(column.name).endswith("label") and labelled and labelled.note == "names":
        subjects, predicate = speller.objects(labelled, "", False)[0], LABEL
        objects, note = speller.objects(items, LABEL, False)[0], f"labels of {labelled.name}"
    speller.add(subjects[rows], predicate, objects)
    note = {TYPE: "type", COMMENT: "description"}.get(predicate, note)
    column.note = note + lists.remark(items) * (predicate != TYPE) + column.note


def _linked(column: Column, nodes: Nodes, speller: Speller) -> Ids:
    """The entity that each row of a column refers to."""
    if not column.refers:
        column.note = "link to the entities of these names"
        return speller.names(replace(column, values=read_text(column).values), nodes.prefix(column))
    other = relation_named(column.refers, nodes.relations)
    names, heading = other.row_names, column.refers_to
    theirs = next((c for c in other.table.columns if heading and c.name == heading), names)
    fate = "entities without a class"
    if theirs is names:
        known = other.keys or frozenset(names.values)
        found = [c if c in known else "" if is_missing(c) else as_key(c) for c in column.values]
        loose = sum(cell not in known for cell in found if cell)
    else:
        rows = dict(zip(theirs.cells(), names.cells(), strict=True)) | {"": ""}
        strays = [cell for cell in column.values if cell not in rows and not is_missing(cell)]
        # A value that matches no row must not be taken for a row's key.
        if not any(cell.isdecimal() or cell in other.keys for cell in strays):
            rows |= {cell: cell for cell in strays}
        else:
            fate = "left out"
        found, loose = [rows.get(cell, "") for cell in column.values], len(strays)
    column.note = f"link to {other.table.name}" + f" by its {heading}" * (theirs is not names)
    if loose:
        column.note += f"; {loose:,} of its values are no keys there, and are {fate}"
    return speller.names(replace(column, values=found), other.prefix)


def _add_links(column: Column, subjects: Ids, objects: Ids, speller: Speller) -> None:
    role = name_term(column.name)
    speller.add(subjects, role, objects)
    if is_id(column.name) and np.any(objects != MISSING):
        speller.into.add([(role, LABEL, f'"{" ".join(stem(column.name))}"')])
