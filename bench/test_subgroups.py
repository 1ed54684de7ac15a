"""Subgroups of German credit beside pysubgroup's exhaustive searches, and of a large table.

pysubgroup 0.9 ships the data. It asks for NumPy 1 but runs on 2, so install it with `--no-deps`,
beside pandas, matplotlib, scikit-learn and statsmodels. Both sides get the same conditions. Ours
start from the packed table, and pysubgroup's from its DataFrame.
"""

import timeit
from functools import partial

import numpy as np
import pytest

from fcakg import Context


@pytest.mark.parametrize("conditions", ["pysubgroup's", "ours"])
@pytest.mark.parametrize("target", ["class", "credit_amount"])
def test_german_credit(benchmark, conditions, target):
    ps = pytest.importorskip("pysubgroup")
    import pandas
    from pysubgroup.datasets import get_credit_data

    data = get_credit_data()
    values = data[target] == b"bad" if target == "class" else data[target]
    if conditions == "ours":
        scaled = Context.from_dataframe(data.drop(columns=target).astype(str))
        data = pandas.DataFrame(scaled.to_array()).add_prefix("m")
        selectors = [ps.EqualitySelector(column, True) for column in data]
    else:
        selectors = ps.create_selectors(data, ignore=[target])
    context = Context.from_array(np.transpose([one.covers(data) for one in selectors]))
    data = data.assign(goal=values)
    if target == "class":
        goal, quality, scale = ps.BinaryTarget("goal", True), ps.WRAccQF(), 1
    else:
        goal, quality, scale = ps.NumericTarget("goal"), ps.StandardQFNumeric(1.0), len(data)

    find = partial(context.subgroups, values.to_numpy(), 10)
    found = benchmark.pedantic(lambda: list(find()), rounds=5, warmup_rounds=1)
    # Ours has no limit on the length; the peer gets the least that reaches all ten.
    depth = max(len(one.description) for one in found)
    task = ps.SubgroupDiscoveryTask(data, goal, selectors, quality, 10, depth)
    benchmark.extra_info |= {"conditions": len(selectors), "depth": depth, "best": found[0].quality}
    for search in ps.Apriori(), ps.DFS(ps.BitSetRepresentation):
        start = timeit.default_timer()
        best = search.execute(task).to_descriptions()[0][0] / scale
        benchmark.extra_info[type(search).__name__] = timeit.default_timer() - start
        assert found[0].quality == pytest.approx(best)
    assert find().exact


@pytest.mark.parametrize("objects", [100_000, 1_000_000])
@pytest.mark.parametrize("varied", [False, True])
def test_a_large_table(benchmark, objects, varied):
    random = np.random.default_rng(0)
    answers = random.integers(4, size=(objects, 20, 1))
    table = (answers <= np.arange(3)).reshape(objects, -1)
    values = random.normal(size=objects) + (table[:, 1] & table[:, 4]) + 0.5 * table[:, 9]
    context = Context.from_array(table)
    found = benchmark.pedantic(context.subgroups, (values,), {"varied": varied}, rounds=1)
    benchmark.extra_info |= {"found": len(found), "exact": found.exact}
    assert found
