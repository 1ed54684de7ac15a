import os
import signal
from itertools import islice

import duckdb
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fcakg.core import bits
from fcakg.errors import OutputError
from fcakg.fca import parquet, streaming
from fcakg.fca.context import Context
from fcakg.fca.lattice import build
from tests.fca import lattice_oracle as oracle


def named(lattice):
    return sorted((concept.size, concept.intent, concept.extent) for concept in lattice)


def read(folder):
    rows = duckdb.read_parquet(str(folder / "*.parquet")).fetchall()
    return [(size, *map(tuple, sides)) for size, *sides in rows]


@given(oracle.contexts(), st.integers(0, 3), st.integers(1, 3))
def test_the_stream_holds_the_lattice(context, min_size, tolerance):
    options = {"min_size": min_size, "tolerance": tolerance}
    found = [(len(c.extent), c.intent, c.extent) for c in streaming.concepts(context, **options)]
    assert sorted(found) == named(build(context, **options))


def test_an_endless_stream_starts_at_once():
    batches = streaming.batches(oracle.context_of(~np.eye(60, dtype=bool)))
    extents = np.concatenate([batch.extents() for batch in islice(batches, 6)])
    assert len(np.unique(extents)) == len(extents) > 1000


@settings(max_examples=10)
@given(oracle.contexts(), st.integers(0, 3), st.integers(1, 2))
def test_parquet_holds_the_lattice(tmp_path_factory, context, min_size, tolerance):
    folder, options = tmp_path_factory.mktemp("out"), {"min_size": min_size, "tolerance": tolerance}
    count = context.to_parquet(folder, **options)
    assert sorted(read(folder)) == named(build(context, **options))
    assert count == len(read(folder))


def test_the_stored_format_is_version_1(tmp_path):
    Context.from_dict({"owl": ["flies"]}).to_parquet(tmp_path / "out")
    (path,) = (tmp_path / "out").iterdir()
    assert path.name == "part-000000.parquet"
    assert [
        row[:2] for row in duckdb.execute("DESCRIBE FROM read_parquet(?)", [str(path)]).fetchall()
    ] == [
        ("size", "INTEGER"),
        ("intent", "VARCHAR[]"),
        ("extent", "VARCHAR[]"),
    ]
    metadata = duckdb.execute("SELECT key, value FROM parquet_kv_metadata(?)", [str(path)])
    assert metadata.fetchall() == [(b"fcakg_concepts", b"1")]


def test_long_lists_keep_their_order(tmp_path):
    context = oracle.random_context(0, 9000, 9, 0.7)
    context.to_parquet(tmp_path / "out")
    assert sorted(read(tmp_path / "out")) == named(build(context))


def test_names_and_paths_stay_text(tmp_path):
    context = Context(["'); --", "ü\n"], ['"', "NULL"], bits.pack([[1, 0], [1, 1]]))
    context.to_parquet(tmp_path / "it's", extents=False)
    assert sorted(read(tmp_path / "it's")) == [(1, ('"', "NULL")), (2, ('"',))]
    assert [path.name for path in tmp_path.iterdir()] == ["it's"]


def test_nothing_is_overwritten_and_a_failure_leaves_nothing(tmp_path, monkeypatch):
    context = oracle.random_context(0, 9, 9, 0.5)
    (tmp_path / "mine").write_text("kept")
    for target in tmp_path, tmp_path / "mine", tmp_path / "no" / "parent":
        with pytest.raises(OutputError):
            context.to_parquet(target)

    def full_disk(job, unit):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(parquet.ParquetJob, "run", full_disk)
    with pytest.raises(OutputError, match="No space"):
        context.to_parquet(tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


def test_worker_processes_write_the_same_even_if_one_is_killed(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    context = oracle.random_context(0, 200, 15, 0.6)
    count = context.to_parquet(tmp_path / "local")
    options = {"threads_per_worker": 1, "dashboard_address": None, "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        victims, unfold = [min(client.run(os.getpid).values())], parquet.parallel.unfold

        def killing(*arguments):
            for number, result in enumerate(unfold(*arguments)):
                if number == 2:
                    os.kill(victims.pop(), signal.SIGKILL)
                yield result

        monkeypatch.setattr(parquet.parallel, "unfold", killing)
        assert context.to_parquet(tmp_path / "remote", client=client) == count
    assert not victims
    assert read(tmp_path / "remote") == read(tmp_path / "local")
