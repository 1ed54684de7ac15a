"""Which column of a table holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fcakg.errors import InputError, unknown
from fcakg.graph.readers.cells import WIKIDATA_ID
from fcakg.tables import composed, keyword

#: The usual headers, the surest first.
_SOURCES = ("node1", "subject", "head", "from", "source", "src", "startid", "start", "s", "h")
_TARGETS = (
    "node2",
    "object",
    "tail",
    "to",
    "target",
    "dst",
    "destination",
    "endid",
    "end",
    "o",
    "t",
)
_ROLES = ("predicate", "relation", "relationship", "property", "role", "rel", "p", "r", "edge")
_VAGUE_ROLES = ("label", "type", "interaction")
_NODES = ("id", "iri", "uri", "node", "entity", "item")
_COUNT = re.compile(r"[0-9.]+")
#: More roles than this that all lead to numbers are more likely the far ends of weighted edges.
_MOST_ROLES = 500

Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    """The columns of an edge list or, without a target, of a list of entities."""

    source: int
    role: int | None = None
    target: int | None = None
    header: Row = ()
    #: The other columns by name: they qualify an edge, or they are an entity's statements.
    extras: Sequence[tuple[str, int]] = ()

    def column(self, name: str) -> int | None:
        return _first(self.header, [name])

    @property
    def is_kgtk(self) -> bool:
        return self.column("node1") is not None and self.column("node2") is not None


def _first(header: Row, names: Sequence[str]) -> int | None:
    keys = [keyword(cell) for cell in header]
    return next((keys.index(name) for name in names if name in keys), None)


def node_column(header: Row) -> int | None:
    """Where a table of entities has them, if its header says so. A query's starts with `?`."""
    found = _first([cell.removeprefix("?") for cell in header], _NODES)
    return 0 if found is None and header[0].startswith("?") else found


def role_key(keys: Sequence[Any]) -> Any:
    """Which of an edge's attributes names its role, if any."""
    at = _first(list(map(str, keys)), _ROLES + _VAGUE_ROLES)
    return None if at is None else keys[at]


def _headed(header: Row, source: int, role: int | None = None, target: int | None = None) -> Layout:
    taken = (source, role, target)
    extras = [(name, at) for at, name in enumerate(header) if name and at not in taken]
    return Layout(source, role, target, header, extras)


def by_header(header: Row, columns: Sequence[str]) -> Layout | None:
    """The layout that the user's columns or the usual headers give, if any."""
    if columns:
        return _chosen(header, columns)
    source, target = _first(header, _SOURCES), _first(header, _TARGETS)
    node = _first(header, _NODES)
    if source is not None and target is not None:
        role = _first(header, ("label",) if keyword(header[source]) == "node1" else _ROLES)
        role = _first(header, _ROLES + _VAGUE_ROLES) if role is None else role
        role = source + 1 if role is None and target == source + 2 else role
        return _headed(header, source, role, target)
    return None if node is None else _headed(header, node)


def _chosen(header: Row, columns: Sequence[str]) -> Layout:
    if not 1 <= len(columns) <= 3:
        raise InputError(
            "columns takes source, role and target; or source and target; or the entities' column"
        )
    numbered = all(name.strip().isdecimal() for name in columns)
    places = []
    for name in columns:
        at = int(name) - 1 if numbered else _first(header, [keyword(name)])
        if at is None or not 0 <= at < len(header):
            raise unknown("column", name, header)
        places.append(at)
    source, *rest = places
    role, target = [None, None, *rest][-2:]
    if numbered and target is not None and by_header(header, ()) is None:
        return Layout(source, role, target)
    return _headed(header, source, role, target)


def by_content(rows: Sequence[Row]) -> Layout:
    """The layout of a table that has no header we know, unless it could be read in two ways."""
    rows = [list(map(composed, row)) for row in rows]
    first, rest = rows[0], rows[1:]
    way_out = "say which columns hold source, role and target with --columns (columns=)"
    if len(first) not in (2, 3) and not is_statement(first):
        raise InputError(f"this table has {len(first)} columns and no usual header; {way_out}")
    recurs = not {cell for row in rest for cell in row}.isdisjoint(first)
    if rest and not recurs and not any(re.search(r"[\d/:]", cell) for cell in first):
        raise InputError(
            f"the first row ({', '.join(first)}) may be a header or an edge; {way_out}, "
            "by name if it is a header and by number if not"
        )
    if len(first) == 2:
        return Layout(0, target=1)
    sources, roles, targets = ({row[at] for row in rows if len(row) > at} for at in range(3))
    is_counted = all(map(_COUNT.fullmatch, targets)) and not all(map(_COUNT.fullmatch, sources))
    if is_counted and (len(roles & sources) > 1 or len(roles) > _MOST_ROLES):
        raise InputError(
            "the second column holds entities and the third counts; for is-a pairs use "
            f"'fcakg hypernymy build', or else {way_out}"
        )
    if len(roles & sources) > max(len(targets & sources), len(roles) // 2):
        raise InputError(f"the second column holds entities, where roles are expected; {way_out}")
    return Layout(0, 1, 2)


def is_statement(row: Row) -> bool:
    """Whether a row is as in WD50K: a Wikidata statement, then qualifiers and their values."""
    return len(row) > 2 and all(map(WIKIDATA_ID.fullmatch, row[:2])) and row[1][0] == "P"
