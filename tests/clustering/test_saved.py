import base64
import contextlib
import json
import pickle
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fcakg
from fcakg import InputError
from fcakg.clustering import saved
from fcakg.graph.iris import LABEL, TYPE, XSD
from fcakg.graph.sources import index_of
from tests.clustering.test_exports import shop
from tests.clustering.test_pipeline import members
from tests.el.oracle import iris, worlds

VERSION_1 = Path(__file__).with_name("clustering-1.json")


def assert_same(loaded, result):
    assert repr(loaded) == repr(result) and members(loaded) == members(result)
    step = 1 + len(result) // 15
    for one, other in zip(loaded[::step], result[::step], strict=True):
        assert (one.description, one.mmsc, one.added) == (
            other.description,
            other.mmsc,
            other.added,
        )
        assert (one.parents, one.stability) == (other.parents, other.stability)
    assert members(loaded.summary(5)) == members(result.summary(5))


def reloaded(result, folder):
    result.to_json(folder / "result.json")
    return fcakg.load_clustering(folder / "result.json")


@given(worlds(extras=True), st.integers(0, 2), st.integers(2, 20))
def test_a_result_loads_again(tmp_path_factory, world, depth, most):
    objects = iris(world.entities[:3])
    result = fcakg.cluster(world.graph(), depth, objects, max_clusters=most, **world.options)
    assert_same(reloaded(result, tmp_path_factory.getbasetemp()), result)


def test_a_literal_that_an_object_shares_with_a_stranger_is_saved_without_the_stranger(tmp_path):
    triples = [("m", "colour", '"red"'), ("n", "knows", "m"), ("n", "colour", '"blue"')]
    triples += [(stranger, "colour", '"red"') for stranger in ("a", "mm", "z")]
    graph = fcakg.Graph.from_triples(triples)
    result = fcakg.cluster(graph, 2, ["m", "n"], values=True, inverse=True)
    loaded = reloaded(result, tmp_path)
    assert_same(loaded, result)
    assert len(index_of(loaded).forward.sources) == 3


def test_large_results_and_summaries_load_again_and_pickle(result, tmp_path, monkeypatch):
    monkeypatch.setattr(saved, "_LISTED_CLUSTERS", 100)
    for original in (result, result.summary(), fcakg.cluster(shop(), ranges=2, values=True)):
        assert_same(reloaded(original, tmp_path), original)
        assert_same(pickle.loads(pickle.dumps(original)), original)
    assert pickle.loads(pickle.dumps(result[5])) == result[5]


@pytest.mark.parametrize("options", [{"min_size": 5}, {"max_clusters": 150}])
def test_packed_clusters_are_written_in_parts(eu, states, options, tmp_path, monkeypatch):
    monkeypatch.setattr(saved, "_LISTED_CLUSTERS", 1)
    monkeypatch.setattr(saved, "_WORDS_AT_ONCE", 7)
    result = fcakg.cluster(eu, objects=states, **options)
    assert_same(reloaded(result, tmp_path), result)
    content = json.loads(result.to_json())
    packed = zlib.decompress(base64.b64decode(content["clusters"]["packed"]))
    assert packed == result.lattice.extents().astype("<u8").tobytes()
    content["clusters"]["count"] += 1
    (tmp_path / "bad.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match="damaged"):
        fcakg.load_clustering(tmp_path / "bad.json")


def test_a_loaded_result_does_not_guess_about_other_entities(result, tmp_path):
    loaded = reloaded(result.summary(), tmp_path)
    assert loaded.find(["Austria", "Finland"]) == result.find(["Austria", "Finland"])
    loaded = reloaded(fcakg.cluster(result.graph, 1, result.objects, values=True), tmp_path)
    with pytest.raises(InputError, match="its own objects only"):
        loaded.find(["Switzerland"])


@pytest.mark.parametrize("ranges", [0, 1])
def test_no_value_is_saved_that_the_language_cannot_use(tmp_path, ranges):
    triples = [("ann", "ssn", '"111-22"'), ("ann", "illness", "gout"), ("gout", LABEL, '"Podagra"')]
    triples += [(x, "pay", f'"{pay}"^^<{XSD}integer>') for x, pay in [("ann", 4711), ("bob", 815)]]
    graph = fcakg.Graph.from_triples([*triples, ("bob", "pay", '"secret"'), ("gout", TYPE, "Ill")])
    result = fcakg.cluster(graph, objects=["ann", "bob"], ranges=ranges)
    text = result.to_json()
    assert not any(value in text for value in ("111-22", "gout", "Podagra", "secret"))
    assert ("4711" in text) == bool(ranges)
    assert_same(reloaded(result, tmp_path), result)


def test_the_keys_of_version_1_stay():
    def keys(value):
        return {key: keys(part) for key, part in value.items()} if isinstance(value, dict) else None

    old = json.loads(VERSION_1.read_text(encoding="utf-8"))
    new = json.loads(fcakg.cluster(shop(), values=True, inverse=True, ranges=2).to_json())
    for key, inner in keys(old).items():
        assert (inner or {}).keys() <= (keys(new[key]) or {}).keys()
    assert (new["trees"], new["clusters"]) == (old["trees"], old["clusters"])


def test_version_2_opens():
    result = fcakg.load_clustering(VERSION_1.with_name("clustering-2.json"))
    assert [(found.name, found.size) for found in result] == [("everything", 7), ("Light", 3)]
    assert str(result[1].description) == "Concept ⊓ ∃broader⁺.{Optics}" and result[1].is_new


def test_version_1_opens():
    result = fcakg.load_clustering(VERSION_1)
    assert_same(result, fcakg.cluster(shop(), values=True, inverse=True, ranges=2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VERSION_1.read_text(encoding="utf-8")[:200], "line 1: not JSON"),
        ("[]", "not a clustering"),
        ("[" * 100_000, "nested too deeply"),
        ('{"format": "fcakg-clustering", "version": 3}', "version 3.*upgrade"),
        ('{"format": "fcakg-clustering", "version": 1}', "damaged: .* is missing"),
    ],
    ids=range(5),
)
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        fcakg.load_clustering(tmp_path / "bad.json")


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


@settings(max_examples=150)
@given(st.integers(0, 9999), st.sampled_from([None, -1, 0, 2, 10**30, 1.5, "", "x", [], {}, [[]]]))
def test_a_damaged_file_is_refused_or_works(tmp_path_factory, place, wrong):
    content = json.loads(VERSION_1.read_text(encoding="utf-8"))
    places = list(_places(content))
    holder, key = places[place % len(places)]
    holder[key] = wrong
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(content))
    with contextlib.suppress(fcakg.FcakgError):
        result = fcakg.load_clustering(path)
        assert str(result.summary(3)) and result.to_owl() and result[-1].mmsc


def test_what_is_no_saved_file_is_refused(tmp_path):
    (tmp_path / "long.json").write_text("9" * 5000)
    for wrong in (None, '{"format":"fcakg-clustering"}', tmp_path / "long.json"):
        with pytest.raises(fcakg.InputError, match=r"path of a file|not a saved clustering"):
            fcakg.load_clustering(wrong)
