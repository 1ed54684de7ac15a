"""From files of is-a pairs to a graph, by way of DuckDB, which spills what memory cannot hold."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from fcakg.core import progress
from fcakg.core.scratch import temporary_folder
from fcakg.errors import FcakgError, InputError, OutputError
from fcakg.graph.assembly import Pairs
from fcakg.graph.index import Index
from fcakg.graph.terms import Terms
from fcakg.hypernymy import rows
from fcakg.hypernymy.index import isa_graph
from fcakg.hypernymy.layout import PairLayout
from fcakg.hypernymy.sources import Sources
from fcakg.tables.database import Database, connected
from fcakg.tables.schema import Choices

PAPERS_MIN_FREQUENCY = 3
_TERMS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Ingestion:
    """The options of `hypernymy.build`."""

    min_frequency: int | None
    patterns: list[str] | None
    choices: Choices
    memory: str


def ingest(given: Iterable[Any], options: Ingestion) -> Index:
    """The graph of all pairs that pass the options."""
    origins: dict[str, object] = {}
    try:
        with temporary_folder() as folder:
            sources = Sources(Path(folder), options.choices, origins)
            layouts = [layout for source in given for layout in sources.layouts(source)]
            options.choices.check()
            terms, edges, notes = _read(layouts, Path(folder), options)
    except InputError as error:
        if error.file in origins:
            raise InputError(error.cause, file=origins[error.file], line=error.line) from None
        raise
    except FcakgError:
        raise
    except (OSError, duckdb.IOException) as error:
        raise OutputError(f"no room for scratch files: {error}; set TMPDIR elsewhere") from error
    with progress.task("Indexing the graph"):
        return replace(isa_graph(terms, edges), notes=tuple(notes))


def _read(
    layouts: list[PairLayout], scratch: Path, options: Ingestion
) -> tuple[Terms, Pairs, list[str]]:
    if not layouts:
        raise InputError("nothing to build from; give at least one pair")
    for layout in layouts:
        if options.patterns is not None and not layout.has_patterns:
            raise InputError("has no column of patterns to filter by", file=layout.dialect.file)
    least = options.min_frequency
    if least is None:
        least = PAPERS_MIN_FREQUENCY if any(layout.has_counts for layout in layouts) else 1
    with connected(scratch, options.memory) as database:
        with progress.task("Adding up the pairs"):
            _add_up(database, layouts, scratch, options.patterns, least)
        notes = [note for layout in layouts for note in layout.notes]
        notes += _dropped(database, least, options.patterns)
        with progress.task("Numbering the terms"):
            return (*_numbered(database), notes)


def _add_up(
    database: Database,
    layouts: list[PairLayout],
    scratch: Path,
    patterns: list[str] | None,
    least: int,
) -> None:
    """Fill the table `pairs`. A dropped pair leaves a row without terms, to be counted."""

    def run(direct: list[PairLayout], checked: list[PairLayout]) -> None:
        # Each reader in a query costs time and memory, so files that are alike share one.
        alike = defaultdict(list)
        for layout in direct:
            alike[replace(layout, dialect=replace(layout.dialect, file=""))].append(
                layout.dialect.file
            )
        parts = [rows.pairs(rows.direct(*item), item[0], 0, patterns) for item in alike.items()]
        for position, layout in enumerate(checked):
            cells = rows.numbered(layout, scratch / f"rows-{position}.csv")
            parts.append(rows.pairs(cells, layout, position, patterns))
        database.execute(f"""
            CREATE TABLE pairs AS
            SELECT if(kept, hyponym, NULL) AS hyponym, if(kept, hypernym, NULL) AS hypernym,
                   total, loop
            FROM (SELECT hyponym, hypernym, sum(count)::BIGINT AS total,
                         hyponym = hypernym AS loop, total >= {least} AND NOT loop AS kept
                  FROM ({" UNION ALL ".join(parts)}) GROUP BY hyponym, hypernym)""")

    plain = {layout: rows.starts_plainly(layout) for layout in layouts}
    try:
        run([one for one in layouts if plain[one]], [one for one in layouts if not plain[one]])
    except (duckdb.InvalidInputException, duckdb.IOException):
        try:
            run([], layouts)
        except duckdb.InvalidInputException as error:
            if fault := rows.FAULT.search(str(error)):
                file = layouts[int(fault[1])].dialect.file
                raise InputError(fault[3], file=file, line=int(fault[2])) from None
            raise InputError(f"cannot read the pairs: {str(error).splitlines()[0]}") from error


def _dropped(database: Database, least: int, patterns: list[str] | None) -> list[str]:
    """What was left out, in sentences. It is an error if that is everything."""
    ((count, kept, loops, highest),) = database.execute(
        "SELECT count(*), count(hyponym), count_if(loop), max(total) FILTER (NOT loop) FROM pairs"
    ).fetchall()
    if not count and patterns is not None:
        raise InputError(f"no row has one of the patterns {', '.join(patterns)}")
    if highest is None:
        raise InputError("there is no pair of two different terms")
    if not kept:
        raise InputError(f"no pair reaches the minimum frequency {least}; the highest is {highest}")
    reasons = {
        f"pairs below the minimum frequency {least}": count - kept - loops,
        "pairs of a term with itself": loops,
    }
    return [f"dropped {reason}: {number:,}" for reason, number in reasons.items() if number]


def _numbered(database: Database) -> tuple[Terms, Pairs]:
    """The terms of the kept pairs in code point order, and those pairs by the terms' ranks."""
    database.execute("""
        CREATE TABLE terms AS
        SELECT term FROM (SELECT hyponym AS term FROM pairs UNION SELECT hypernym FROM pairs)
        WHERE term IS NOT NULL ORDER BY term""")
    database.execute("""
        CREATE TABLE edges AS
        SELECT lower.rowid::INTEGER AS source, upper.rowid::INTEGER AS target, total
        FROM pairs JOIN terms lower ON hyponym = lower.term
                   JOIN terms upper ON hypernym = upper.term;
        DROP TABLE pairs""")
    ((count,),) = database.execute("SELECT count(*) FROM terms").fetchall()
    text, lengths = bytearray(), [np.zeros(1, np.int64)]
    for start in range(0, count, _TERMS_AT_ONCE):
        some = database.execute(f"""
            SELECT term, strlen(term) AS length FROM terms
            WHERE rowid >= {start} AND rowid < {start + _TERMS_AT_ONCE}""").fetchnumpy()
        text += "".join(np.asarray(some["term"]).tolist()).encode()
        lengths.append(np.asarray(some["length"]))
    terms = Terms(np.frombuffer(text, np.uint8), np.cumsum(np.concatenate(lengths)))
    edges = database.execute("DROP TABLE terms; FROM edges ORDER BY source, target").fetchnumpy()
    return terms, Pairs(*(np.asarray(edges[name]) for name in ("source", "target", "total")))
