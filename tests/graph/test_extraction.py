"""A part of a dump has the clusters that the whole has."""

import gzip
import json
import os
import signal

import pytest

import fcakg
from bench import generate
from fcakg.errors import InputError
from fcakg.graph.extraction import passes
from fcakg.graph.iris import LABEL, OWL, SUBCLASS, SUBPROPERTY, TYPE, WD, WDT
from fcakg.graph.readers import scanning

EX = generate.NAMESPACE
PETS = f"""
<a:ann> <a:is> <a:Vet> .
<a:ann> <{LABEL}> "Ann"@en .
<a:ann> <a:feeds> _:pet .
<a:ann> <a:note> <a:far> .
_:pet <a:likes> <a:bob> .
_:pet <{TYPE}> <a:Dog> .
<a:bob> <a:likes> <a:far> .
<a:bob> <{LABEL}> "Bob" . # a comment
<a:bob> <{TYPE}> <a:Human> .
<a:Vet> <a:below> <http://e.org/Doctor> .
<a:Medic> <{OWL}equivalentClass> <http://e.org/Doctor> .
<a:Medic> <{LABEL}> "medic"@en .
<a:Dog> <{SUBCLASS}> <a:Animal> .
<a:Cat> <{SUBCLASS}> <a:Animal> .
<a:Animal> <{LABEL}> "animal" .
<a:film> <{LABEL}> "medic" .
<a:is> <{SUBPROPERTY}> <{TYPE}> .
<a:below> <{SUBPROPERTY}> <{SUBCLASS}> .
<a:feeds> <{SUBPROPERTY}> <a:keeps> .
<a:keeps> <{LABEL}> "keeps" .
<a:note> <{TYPE}> <{OWL}AnnotationProperty> .
"""


@pytest.fixture(autouse=True)
def small_units(monkeypatch):
    monkeypatch.setattr(passes, "SPAN_BYTES", 30_011)
    monkeypatch.setattr(scanning, "CHUNK_BYTES", 7_000)


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    return generate.write(tmp_path_factory.mktemp("dump") / "dump.nt", 3_000)


@pytest.fixture
def pets(tmp_path):
    (path := tmp_path / "pets.nt").write_text(PETS)
    return path


def stored(graph, folder):
    graph.save(folder / "graph.fcakg")
    return (folder / "graph.fcakg").read_bytes()


def extents(graph, objects, **options):
    found = fcakg.cluster(graph, objects=objects, **options)
    return {frozenset(cluster.members) for cluster in found}


@pytest.mark.parametrize(("hops", "inverse"), [(0, False), (1, False), (2, False), (1, True)])
def test_the_clusters_are_those_of_the_whole_graph(dump, hops, inverse):
    whole = fcakg.load(dump)
    chosen = sorted(whole.entities)[5::40]
    part = fcakg.extract(dump, around=chosen, hops=hops, inverse=inverse)
    assert len(part.entities) < len(whole.entities)
    options = {"depth": hops, "inverse": inverse}
    assert extents(part, chosen, **options) == extents(whole, chosen, **options)


@pytest.mark.parametrize("size", [4, 5, 61, 62, 63])
def test_spans_hold_each_line_once(pets, tmp_path, monkeypatch, size):
    monkeypatch.setattr(passes, "SPAN_BYTES", size)
    pets.write_bytes(b"\xef\xbb\xbf" + PETS.strip().encode())
    source = passes.Source(pets, "pets.nt", fcakg.graph.options.Options())
    spans = passes.Dump([source], None).spans
    chunks = [it.lines for span in spans for it in scanning.chunks_in(source, [], *span[-2:])]
    assert b"".join(chunks) == PETS.lstrip().encode()


@pytest.mark.parametrize("around", ["a:Medic", "medic", "Doctor", ["Ann"], ["<a:ann>"], "a:ann"])
def test_types_hierarchies_and_labels_come_along(pets, around):
    part = fcakg.extract(pets, around=around, hops=2)
    assert set(part.entities) == {"a:ann", "_:b0", "a:bob"}
    assert "a:Cat" not in part.classes
    keeper = "<a:Medic> and keeps some (animal and <a:likes> some <a:Human>)"
    assert fcakg.instances(part, keeper) == {"a:ann"}
    assert part.names.show("a:bob") == "Bob"


def test_an_entity_that_is_only_pointed_at_is_kept(pets):
    assert set(fcakg.extract(pets, around=["a:far"]).entities) == {"a:far"}


def test_an_excluded_role_is_not_followed(pets):
    part = fcakg.extract(pets, around=["a:ann"], hops=2, exclude_roles=["a:likes", "a:absent"])
    assert set(part.entities) == {"a:ann", "_:b0"}


def test_what_is_missing_is_named(pets):
    assert "nothing is said of a:eve" in fcakg.extract(pets, around=["a:ann", "a:eve"]).notes
    for around, message in [(["a:eve"], "nothing of a:eve"), ("Eve", "its IRI"), ([], "no entity")]:
        with pytest.raises(InputError, match=message):
            fcakg.extract(pets, around=around)
    with pytest.raises(InputError, match="only N-Triples"):
        fcakg.extract("examples/family/family.ttl", around="Female")


def test_a_broken_line_has_its_number_in_the_file(dump, tmp_path):
    lines = dump.read_text().splitlines()
    lines[2_000] = lines[2_500] = "<a:cut> <a:short>"
    (path := tmp_path / "broken.nt").write_text("\n".join(lines))
    with pytest.raises(InputError, match="skip_errors") as raised:
        fcakg.extract(path, around=EX + "Class000")
    assert raised.value.line == 2_001
    notes = fcakg.extract(path, around=EX + "Class000", skip_errors=True).notes
    assert notes == ("broken.nt: skipped 2 broken lines, starting at line 2001",)


def test_wikidata_json_lines(tmp_path, monkeypatch):
    def snak(value):
        content = {"type": "wikibase-entityid", "value": {"id": value}}
        return {"snaktype": "value", "datavalue": content} if value else {"snaktype": "somevalue"}

    def entity(name, label, **claims):
        stated = {
            role: [{"mainsnak": snak(value), "qualifiers": {"P3": [snak("Q9")]}}]
            for role, value in claims.items()
        }
        return {"id": name, "labels": {"en": {"value": label}}, "claims": stated}

    near = [
        entity("Q1", "Ann", P31="Q11", P2="Q2", P4=None),
        entity("Q2", "Bob", P31="Q13"),
        *[entity("Q11", "vet", P279="Q12"), entity("Q12", "doctor"), entity("Q13", "human")],
        *[entity("P2", "knows"), entity("P3", "through")],
    ]
    far = [entity("Q3", "Cy", P31="Q13", P2="Q1"), entity("Q14", "cat", P279="Q15")]
    for name, entities in [("near", near), ("all", far + near)]:
        lines = ",\n".join(map(json.dumps, entities))
        (tmp_path / f"{name}.json.gz").write_bytes(gzip.compress(f"[\n{lines}\n]\n".encode()))
    expected = stored(fcakg.load(tmp_path / "near.json.gz"), tmp_path)
    monkeypatch.setattr(scanning, "CHUNK_BYTES", 1)
    for around in ["Q12", "doctor", ["Q1"]]:
        part = fcakg.extract(tmp_path / "all.json.gz", around=around)
        assert stored(part, tmp_path) == expected
    assert len(part.qualifiers.of(WD + "Q1", WDT + "P2")) == 1


def test_shards_on_dask_give_the_same_store_though_a_worker_dies(
    dump, tmp_path, command, monkeypatch
):
    distributed = pytest.importorskip("distributed")
    lines = dump.read_bytes().splitlines(keepends=True)
    (shards := tmp_path / "shards").mkdir()
    (shards / "0.nt").write_bytes(b"".join(lines[::2]))
    (shards / "1.nt.gz").write_bytes(gzip.compress(b"".join(lines[1::2])))
    expected = stored(fcakg.extract(dump, around=EX + "Class020"), tmp_path)
    local = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, **local) as cluster, cluster.get_client() as client:
        victims, each = [min(client.run(os.getpid).values())], passes.parallel.each

        def killing(work, *arguments):
            for result in each(work, *arguments):
                if victims and work is passes._answers:
                    os.kill(victims.pop(), signal.SIGKILL)
                yield result

        monkeypatch.setattr(passes.parallel, "each", killing)
        more = ["--around", EX + "Class020", "--scheduler", cluster.scheduler_address]
        assert command("save", shards, "--to", tmp_path / "part.fcakg", *more).returncode == 0
    assert not victims
    assert (tmp_path / "part.fcakg").read_bytes() == expected


def test_the_command_takes_a_list_file(pets, tmp_path, command):
    (people := tmp_path / "people.txt").write_text("# Who\na:ann\n")
    save = ["save", pets, "--to", tmp_path / "part.fcakg"]
    assert "3 entities" in command(*save, "--around", people, "--hops", 2).stdout
    assert "whole graph" in command(*save, "--around", people, "--infer", "owl").stderr
    assert "need --around" in command(*save, "--inverse").stderr
