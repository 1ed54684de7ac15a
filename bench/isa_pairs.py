"""Generated is-a tuples in the proportions of WebIsAGraph: python -m bench.isa_pairs FILE SCALE."""

import sys

import duckdb

NODES, EDGES = 33_030_457, 65_681_899


def write_pairs(path, scale):
    """Rows that give at least `scale` times the paper's nodes and edges, and half as many again.

    Hypernyms follow Zipf's law and hyponyms a milder one. A quarter of the pairs reach the minimum
    frequency only as the sum of two distant rows, and a quarter as many never do.
    """
    nodes, edges = int(NODES * scale * 1.001), int(EDGES * scale * 1.03)
    duckdb.connect().execute(
        f"""
        SET enable_progress_bar = false;
        CREATE MACRO uniform(i, salt) AS hash(2 * i + salt) / 2e0 ** 64;
        CREATE MACRO term(n) AS concat(to_base((hash(n) >> 34)::BIGINT, 26), ' ',
            if(n % 3 = 0, 'of the ', ''), to_base(n::BIGINT + 99999, 26));
        COPY (
            SELECT term(if(i < {nodes}, i, ({nodes} * uniform(i, 0) ** 2)::BIGINT)),
                   term(({nodes} ** uniform(i, 1))::BIGINT),
                   CASE WHEN i < {edges // 4} OR i >= {edges} THEN 2
                        ELSE 3 + (1 / (uniform(-i, 0) + 1e-5))::BIGINT END
            FROM (SELECT if(range < {edges + edges // 4}, range, range - {edges + edges // 4}) AS i
                  FROM range({edges + edges // 2}))
        ) TO '{path}' (DELIMITER '\t', HEADER false)"""
    )


if __name__ == "__main__":
    write_pairs(sys.argv[1], float(sys.argv[2]))
