"""Long jobs on one Dask worker and on two, and on 64 in a simulation from measured times."""

import heapq
import time
import timeit
from collections import deque
from functools import partial
from types import SimpleNamespace
from uuid import uuid4

import pytest

from bench.test_lattices import uniform
from fcakg import Context
from fcakg.core import parallel
from fcakg.fca.parquet import ParquetJob
from fcakg.hypernymy import topology
from tests.hypernymy import oracle

pytestmark = pytest.mark.large


@pytest.fixture(scope="module")
def table():
    """A table whose concepts keep one core busy for over 30 s."""
    return Context.from_array(uniform(90, 42, 0.7))


@pytest.fixture(scope="module")
def isa():
    """A graph whose features keep one core busy for over 30 s."""
    return oracle.both(oracle.skewed_pairs(0, 130_000, 2_600_000))[0]


def one_and_two_workers(benchmark, warm_up, job):
    """Time `job(client=…)` on warm clusters of one-thread processes; returns both results."""
    distributed = pytest.importorskip("distributed")
    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}

    def on_workers(count):
        with (
            distributed.LocalCluster(n_workers=count, **options) as cluster,
            cluster.get_client() as client,
        ):
            warm_up(client=client)
            start = time.perf_counter()
            return job(client=client), time.perf_counter() - start

    (first, one), (second, two) = benchmark.pedantic(lambda: [on_workers(1), on_workers(2)])
    benchmark.extra_info |= {"one worker": one, "two workers": two, "speed-up": one / two}
    return first, second


def test_concepts_on_two_workers(benchmark, table, tmp_path):
    def write(context, client):
        return context.to_parquet(tmp_path / uuid4().hex, extents=False, client=client)

    small = Context.from_array(uniform(50, 30, 0.65))
    first, second = one_and_two_workers(benchmark, partial(write, small), partial(write, table))
    benchmark.extra_info["concepts"] = first
    assert first == second


def test_features_on_two_workers(benchmark, isa):
    some = isa.terms.take(isa._index.ids(None)[::60])
    first, second = one_and_two_workers(benchmark, partial(isa.topology, some), isa.topology)
    assert (first == second).all()


def simulated(units, count):
    """When `parallel.drain` ends on `count` workers, for units given as (seconds, units left)."""
    free, clock = [0.0] * count, SimpleNamespace(now=0.0)

    def submit(batch):
        end = max(clock.now, heapq.heappop(free)) + sum(seconds for seconds, _ in batch)
        heapq.heappush(free, end)

        def result():
            clock.now = max(clock.now, end)
            return [(None, left) for _, left in batch]

        return SimpleNamespace(result=result)

    deque(parallel.drain(deque(units), parallel.Pool(submit, lambda: count, parallel.BATCH)), 0)
    return clock.now


def cpu_seconds(job, *arguments):
    return timeit.timeit(partial(job, *arguments), timer=time.process_time, number=1)


def simulate_64(benchmark, units):
    total = simulated(units, 1)
    benchmark.extra_info |= {"seconds": total, "speed-up": total / simulated(units, 64)}
    assert total == pytest.approx(benchmark.stats["min"], rel=0.25)


def test_concepts_on_64_simulated_workers(benchmark, table, tmp_path, monkeypatch):
    monkeypatch.setenv("FCAKG_THREADS", "1")
    job = ParquetJob.of(table._table, tmp_path, 0, 1, extents=False)

    def timed(unit):
        start = time.process_time()
        _, left = job.run(unit)
        return time.process_time() - start, list(map(timed, left))

    job.run(*job.search.units())
    simulate_64(benchmark, benchmark.pedantic(lambda: list(map(timed, job.search.units()))))


def test_features_on_64_simulated_workers(benchmark, isa):
    """The planning counts as a first unit, which leaves all the others."""
    isa.topology(isa.terms.take(isa._index.ids(None)[:1]))
    plan = partial(topology.plan, isa._index.up, isa._index.down, isa._index.ids(None), 64)
    shared, units = plan()

    def timed():
        return [
            (cpu_seconds(plan), [(cpu_seconds(topology.measure, shared, u), []) for u in units])
        ]

    simulate_64(benchmark, benchmark.pedantic(timed))
