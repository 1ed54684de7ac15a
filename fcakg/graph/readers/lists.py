"""A file that lists entities: one a line, or a table such as a query's saved answer."""

from fcakg.core.files import FilePath, read_text, suffix
from fcakg.errors import UnknownNameError
from fcakg.graph.names import Names
from fcakg.tables.containers import holds_tables
from fcakg.tables.headings import KEYS
from fcakg.tables.reading import read_plain_table, report


def listed_entities(path: FilePath, names: Names) -> list[str]:
    """The names in the file, as they are written. A line with # is a comment, unless it is one."""
    if not holds_tables(path):
        lines = filter(None, map(str.strip, read_text(path).splitlines()))
        listed = [line for line in lines if line[0] != "#" or names.matches(line, "entity")]
        if not listed or suffix(path) not in (".csv", ".tsv") or names.matches(listed[0], "entity"):
            return listed
    table = read_plain_table(path, "header", short_rows=True)
    first, column = table.columns[0], table.headed_as(KEYS)
    is_data = column is None and bool(names.matches(first.name, "entity"))
    if not (column or is_data) and len(table.columns) == 1 and first.name[:1] != "?":
        cause = f"unknown entity {first.name!r}; if that is a heading, change it to 'entity'"
        raise UnknownNameError(cause, file=path)
    column = column or first
    table.keep(column.having(bool), "rows without an entity")
    report(table, [column])
    return [first.name] * is_data + column.cells()
