"""A file that lists entities: one a line, or a table such as a query's saved answer."""

from fcakg import tables
from fcakg.core.files import FilePath, read_lines, suffix
from fcakg.errors import UnknownNameError
from fcakg.graph.names import Names
from fcakg.graph.readers.layout import node_column


def listed_entities(path: FilePath, names: Names) -> list[str]:
    """The names in the file, as they are written."""
    lines = read_lines(path)
    if not lines or suffix(path) not in (".csv", ".tsv") or names.matches(lines[0], "entity"):
        return lines
    rows = [row for _, row in tables.records(path)]
    column = node_column(rows[0]) if rows else None
    if (
        column is None
        and len(rows) > 1
        and not names.matches(rows[0][0], "entity")
        and names.matches(rows[1][0], "entity")
    ):
        cause = f"unknown entity {rows[0][0]!r}; if that is a heading, change it to 'entity'"
        raise UnknownNameError(cause, file=path)
    body, at = (rows, 0) if column is None else (rows[1:], column)
    return [row[at] for row in body if len(row) > at and row[at]]
