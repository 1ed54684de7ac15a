"""A file of pairs as an SQL query that gives `hyponym`, `hypernym` and `count`.

DuckDB reads a regular file by itself. If it or a check stumbles, `numbered` copies the rows with
their line numbers through the forgiving reader, and the same checks then pass or name the line.
"""

import csv
import io
import json
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from fcakg.core import files, progress
from fcakg.core.files import FilePath
from fcakg.errors import InputError
from fcakg.hypernymy.layout import IGNORED, PairLayout
from fcakg.tables.database import read_csv, text
from fcakg.tables.dialect import records
from fcakg.tables.spelling import GUARD

MOST_ROW_BYTES = 1 << 26
#: How a failed check reads in DuckDB's message: the file's position, the line and the cause.
FAULT = re.compile(r"fault (\d+):(\d+): (.*)")
#: Files that were joined end to end have a byte order mark where each began.
_BOM = "chr(65279)"

#: WebIsADb's words around the head of the hyponym, and around that of the hypernym.
_MODIFIERS = ("ipremod", "ipostmod", "cpremod", "cpostmod")
_VARIANTS = json.dumps([dict.fromkeys([*_MODIFIERS, "frequency", "pids"], "VARCHAR")])


def starts_plainly(layout: PairLayout) -> bool:
    """Whether DuckDB can be trusted to skip exactly the lines above the pairs.

    If a quoted cell there has a line break, or the line ends differ, it loses rows in silence.
    """
    with (
        files.reading(layout.dialect.file) as raw,
        io.TextIOWrapper(raw, "utf-8", newline="") as text,
    ):
        lines = list(islice(text, layout.first_line))
    ends = {line[len(line.rstrip("\r\n")) :] for line in lines}
    is_regular = len(ends - {""}) < 2 and not (layout.dialect.dotted or layout.dialect.verbatim)
    return is_regular and not any(line.count('"') % 2 for line in lines[:-1])


def direct(layout: PairLayout, paths: Sequence[FilePath]) -> str:
    """The cells of files that have one layout, read where they lie."""
    bare = _between_tabs if layout.dialect.separator == "\t" else _between_commas
    cells = [f"trim({bare(f'c{column}')}) AS {name}" for column, name in _used(layout)]
    source = _read_csv(
        paths, layout, len(layout.columns), layout.dialect.separator, layout.first_line - 1
    )
    return f"SELECT 0 AS line, {', '.join(cells)} FROM {source}"


def numbered(layout: PairLayout, copy: Path) -> str:
    """The cells of a file, read from a regular copy that is written here."""
    width, used = len(layout.columns), _used(layout)
    needed = used[-1][0] + 1
    with copy.open("w", encoding="utf-8", newline="") as text:
        writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
        rows = records(layout.dialect.batches())
        for line, cells in progress.track(rows, f"Checking the rows of {layout.dialect.file}"):
            if line < layout.first_line:
                continue
            if len(cells) < needed or any(cells[width:]):
                cause = f"expected {width} cells, but this row has {len(cells)}"
                raise InputError(cause, file=layout.dialect.file, line=line)
            writer.writerow([line, *(cells[column].replace("\r", "\n") for column, _ in used)])
    names = ", ".join(f"c{i} AS {name}" for i, (_, name) in enumerate(used, 1))
    return f"SELECT c0 AS line, {names} FROM {_read_csv([copy], layout, len(used) + 1, ',', 0)}"


def pairs(cells: str, layout: PairLayout, position: int, patterns: list[str] | None) -> str:
    """The checked pairs among the `cells`, of rows that have one of the patterns."""

    def fault(*cause: str) -> str:
        return f"error(concat('fault {position}:', line, ': ', {', '.join(cause)}))"

    def term(end: str, before: str, after: str) -> str:
        words = ", ".join(f"nullif(trim({name}), '')" for name in (before, end, after))
        whole = f"concat_ws(' ', {words})" if "modifications" in layout.columns else end
        if layout.headings and layout.dialect.separator == ",":
            # As in the files that we write.
            guarded = f"""starts_with({end}, '''') AND
                regexp_matches({end}, {text("^" + GUARD.pattern)})"""
            whole = f"if({guarded}, {end}[2:], {whole})"
        return f"""CASE
            WHEN coalesce({end}, '') = '' THEN {fault(text(f"the {end} is missing"))}
            WHEN contains({end}, chr(10)) OR contains({end}, chr(13))
            THEN {fault(text(f"the {end} runs over several lines; check its quotes"))}
            ELSE nfc_normalize(replace(replace({whole}, chr(160), ' '), {_BOM}, '')) END AS {end}"""

    if "modifications" in layout.columns:
        variants = f"""CASE
            WHEN json_valid(modifications) AND starts_with(modifications, '[')
            THEN from_json(modifications, {text(_VARIANTS)})
            ELSE {fault(text("the modifications are not a JSON list"))} END"""
        cells = f"""
            SELECT line, hyponym, hypernym, v.*, v.frequency AS count, v.pids AS pattern
            FROM (SELECT line, hyponym, hypernym, unnest({variants}) AS v FROM ({cells}))"""
    count = "1"
    if layout.has_counts:
        # Where a comma may be the decimal mark, 1,234 is ambiguous.
        groups = (
            r"[ '\x{a0}\x{202f}]" if layout.dialect.separator == ";" else r"[ ,'\x{a0}\x{202f}]"
        )
        grouped = text(rf"[1-9]\d{{0,2}}({groups}\d{{3}}){{1,3}}")
        cause = "' is not a whole number in digits"
        if "count" in layout.columns:
            at = layout.columns.index("count") + 1
            cause += f'; if the column holds no counts, give `columns="{at}=skip"`'
        count = rf"""CASE
            WHEN regexp_full_match(count, '\+?\d{{1,12}}(\.0|\.00)?') THEN count::BIGINT
            WHEN regexp_full_match(count, '\d{{1,12}},00?') THEN split_part(count, ',', 1)::BIGINT
            WHEN regexp_full_match(count, '\d(\.\d+)?[eE]\+?(0?\d|1[01])')
                 AND try_cast(count AS DOUBLE) % 1 = 0 THEN count::DOUBLE::BIGINT
            WHEN regexp_full_match(count, {grouped})
            THEN regexp_replace(count, '\D', '', 'g')::BIGINT
            ELSE {fault(text("the count '"), "count", text(cause))}
            END"""
    ends = ["hyponym", "hypernym", *(["count"] if layout.has_counts else [])]
    filled = " OR ".join(f"{name} <> ''" for name in ends)
    wanted = [f"({filled})"]
    if layout.headings:
        # Files that were joined end to end repeat their header.
        hyponym, hypernym = map(text, layout.headings)
        same = f"hypernym = {hypernym} AND ltrim(hyponym, {_BOM}) = {hyponym}"
        wanted.append(f"({same}) IS NOT TRUE")
    if patterns is not None:
        names = ", ".join(text(pattern.lower()) for pattern in patterns)
        listed = "string_split(replace(lower(pattern), '; ', ';'), ';')"
        wanted.append(f"list_has_any({listed}, [{names}]::VARCHAR[])")
    return f"""
        SELECT {term("hyponym", *_MODIFIERS[:2])}, {term("hypernym", *_MODIFIERS[2:])},
               {count} AS count
        FROM ({cells}) WHERE {" AND ".join(wanted)}"""


def _used(layout: PairLayout) -> list[tuple[int, str]]:
    return [(column, name) for column, name in enumerate(layout.columns) if name != IGNORED]


def _between_tabs(cell: str) -> str:
    """Between tabs, a quote is text unless it encloses the whole cell."""
    return f"""CASE WHEN starts_with({cell}, '"') AND regexp_full_match({cell}, '"([^"]|"")*"')
        THEN replace({cell}[2:-2], '""', '"') ELSE {cell} END"""


def _between_commas(cell: str) -> str:
    """DuckDB takes a tab around a cell for text, and a quote too if several spaces come first."""
    return f"""CASE WHEN contains({cell}, chr(9)) OR contains({cell}, '  "')
        THEN error('irregular') ELSE {cell} END"""


def _read_csv(
    paths: Sequence[FilePath], layout: PairLayout, width: int, separator: str, skip: int
) -> str:
    # Only WebIsADb lists its sources in each row, and room for long rows costs time.
    long = len(layout.columns) > 4 or "modifications" in layout.columns
    room = f", max_line_size={MOST_ROW_BYTES}, buffer_size={2 * MOST_ROW_BYTES}" if long else ""
    return read_csv(paths, width, separator, skip, room)
