import os

import numpy as np
import pytest
from hypothesis import given

from fcakg import hypernymy
from fcakg.hypernymy import topology
from tests.hypernymy import oracle


def test_figure_1():
    isa = hypernymy.build((term, up) for term, above in oracle.FIGURE_1.items() for up in above)
    assert isa.topology(["machine", "floppy disk"]).tolist() == [
        [2, 5, 3, 2, 5, 3],
        [1, 4, 3, 1, 2, 1],
    ]


@given(oracle.weighted_pairs())
def test_features_equal_the_definition(pairs):
    isa, graph = oracle.both(pairs)
    assert isa.topology().tolist() == [oracle.topology(graph, term) for term in isa.terms]


@pytest.mark.parametrize("visits", [40, 1 << 20])
@pytest.mark.parametrize(("terms", "count"), [(120, 150), (100, 260), (25, 200)])
def test_shared_stars_and_small_units_change_nothing(monkeypatch, visits, terms, count):
    monkeypatch.setattr(topology, "_UNIT_VISITS", visits)
    isa, graph = oracle.both(oracle.skewed_pairs(count, terms, count))
    assert isa.topology().tolist() == [oracle.topology(graph, term) for term in isa.terms]


def test_terms_come_in_any_order_and_number(example):
    rows = example.topology()[example._index.ids(["pear", "animal", "pear"])]
    assert np.array_equal(example.topology(["pear", "animal", "pear"]), rows)
    assert example.topology([]).shape == (0, 6)
    assert example.topology("pear").shape == (1, 6)


class DiesOnce:
    """Ends the worker that is given the unit that it wraps, the first time."""

    def __init__(self, unit, flag):
        self.unit, self.flag, self.parent = unit, flag, os.getpid()

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        if os.getpid() != self.parent and name == "chains" and not self.flag.exists():
            self.flag.touch()
            os._exit(1)
        return getattr(self.unit, name)


def test_dask_gives_the_local_result_though_a_worker_dies(monkeypatch, tmp_path, command):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(topology, "_UNIT_VISITS", 5000)
    isa, _ = oracle.both(oracle.skewed_pairs(1, 400, 1200))
    local, plan = isa.topology(), topology.plan
    isa.save(tmp_path / "isa.fcakg")
    features = ["hypernymy", "features", tmp_path / "isa.fcakg", "--json"]
    printed = command(*features).stdout

    def with_a_death(*arguments):
        shared, units = plan(*arguments)
        units[len(units) // 2] = DiesOnce(units[len(units) // 2], tmp_path / "died")
        return shared, units

    monkeypatch.setattr(topology, "plan", with_a_death)
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        cluster.get_client() as client,
    ):
        assert np.array_equal(isa.topology(client=client), local)
        assert (tmp_path / "died").exists()
        assert command(*features, "--scheduler", cluster.scheduler_address).stdout == printed
