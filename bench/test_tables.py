"""Related tables: a million rows in three files."""

import numpy as np
import pytest

from bench.processes import python
from fcakg.core.files import write_csv

LOAD = """
import sys, time
from fcakg import load
start = time.perf_counter()
graph = load(sys.argv[1])
print(time.perf_counter() - start, len(graph.entities))
"""


def shop(folder, rows):
    """Customers, products and orders, with keys, links, names, categories, numbers and dates."""
    random = np.random.default_rng(0)
    customers, products = rows // 10, rows // 100
    orders = rows - customers - products

    def drawn(limit, count):
        return random.integers(1, limit + 1, count).tolist()

    def named(stem, numbers):
        return (f"{stem} {number}" for number in numbers)

    tables = {
        "customers": {
            "id": range(1, customers + 1),
            "name": named("Customer", range(customers)),
            "city": named("City", drawn(500, customers)),
            "age": drawn(90, customers),
        },
        "products": {
            "id": range(1, products + 1),
            "name": named("Product", range(products)),
            "category": named("Category", drawn(40, products)),
            "price": (f"{cents / 100:.2f}" for cents in drawn(20_000, products)),
        },
        "orders": {
            "id": range(1, orders + 1),
            "customer_id": drawn(customers, orders),
            "product_id": drawn(products, orders),
            "quantity": drawn(9, orders),
            "date": (np.datetime64("2020-01-01") + drawn(2000, orders)).astype(str).tolist(),
        },
    }
    for name, columns in tables.items():
        write_csv(folder / f"{name}.csv", list(columns), zip(*columns.values(), strict=True))


@pytest.mark.parametrize("rows", [1_000_000, pytest.param(10_000_000, marks=pytest.mark.large)])
def test_three_related_files(benchmark, tmp_path, rows):
    shop(tmp_path, rows)
    printed, megabytes = benchmark.pedantic(python, ("-c", LOAD, tmp_path), rounds=1)
    seconds, entities = printed.split()
    assert int(entities) == rows
    benchmark.extra_info.update(seconds=float(seconds), megabytes=megabytes)
