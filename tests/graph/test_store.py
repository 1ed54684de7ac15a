import gzip
import json
import mmap
import pickle
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from fcakg import InputError
from fcakg.errors import OutputError
from fcakg.graph.model import graph_of
from tests.graph.helpers import EX, PREFIXES, content, edges, extents
from tests.graphs import load_index

#: `SOURCE`, as format version 1 stores it. Never write this file again.
VERSION_1 = Path(__file__).with_name("version-1.fcakg")
SOURCE = """
    :o a owl:Ontology ; owl:imports :missing ; :by :someone .
    :A rdfs:subClassOf :B . :r rdfs:subPropertyOf :s .
    :a a :A ; rdfs:label "Änn" ; rdfs:comment "one" ; :age 3 ; :r :b {| :since 1990 |} .
"""
#: `SOURCE_2` with `infer="owl"` and `language="de"`, as version 2 stores it. Nor this one.
VERSION_2 = Path(__file__).with_name("version-2.fcakg")
SOURCE_2 = f"""{SOURCE}
    :b :age 03 ; owl:sameAs :c ; :height "2"^^wd:Q11573 ; :r <d> . :r rdfs:range :R .
"""


@pytest.fixture
def graph(turtle):
    return turtle(SOURCE)


def whole_1(graph):
    """What version 1 keeps."""
    words, notes = graph.vocabulary, graph.stored_notes + graph.notes
    spelling = words.types, words.subclasses, words.structural, words.prefixes
    return content(graph), spelling, notes, graph.backward.sources.tolist()


def whole(graph):
    rows = graph.aliases.starting_with(), graph.axioms.starting_with()
    return whole_1(graph), graph.vocabulary, rows


def test_a_store_of_version_1_opens_whole(graph):
    assert whole_1(load_index(VERSION_1)) == whole_1(graph)


def test_a_store_of_version_2_opens_whole(turtle):
    stored, loaded = load_index(VERSION_2), turtle(SOURCE_2, infer="owl", language="de")
    assert whole(stored) == whole(loaded)
    assert stored.spellings(EX + "c") == [EX + "b", EX + "c"] and len(stored.axioms) == 2


def header(path):
    content = path.read_bytes()
    return json.loads(content[24 : 24 + int.from_bytes(content[16:24], "little")])


def test_a_store_has_the_names_and_keys_of_its_fixture(graph, tmp_path):
    graph_of(graph).save(path := tmp_path / "a.fcakg")
    written, pinned = header(path), header(VERSION_2)
    assert list(written) == list(pinned)
    assert all(list(written[key]) == list(pinned[key]) for key in ["arrays", "vocabulary"])


def test_a_small_store_outlives_its_file(graph, tmp_path):
    graph_of(graph).save(path := tmp_path / "a.fcakg")
    opened = load_index(path)
    with path.open("r+b") as raw:
        raw.write(bytes(path.stat().st_size))
    assert whole(opened) == whole(graph)


def test_a_large_store_is_mapped_and_pickles_and_can_be_saved_over(graph, tmp_path, monkeypatch):
    monkeypatch.setattr("fcakg.graph.store.MOST_READ_BYTES", 0)
    path = tmp_path / "any.name"
    graph_of(graph).save(path)
    before, opened = path.read_bytes(), load_index(path)
    assert isinstance(opened.forward.sources.base.obj, mmap.mmap)
    graph_of(opened).save(path)
    assert path.read_bytes() == before
    assert whole(pickle.loads(pickle.dumps(opened))) == whole(graph)


def test_empty_weighted_and_compressed_stores(graph, turtle, file, tmp_path):
    graph_of(turtle("")).save(path := tmp_path / "a.fcakg")
    assert len(load_index(path).entities) == 0
    graph_of(replace(graph, forward=replace(graph.forward, weights=np.array([5, 6, 7])))).save(path)
    packed = file("a.fcakg.gz", gzip.compress(path.read_bytes()))
    assert load_index(packed).forward.weights.tolist() == [5, 6, 7]


def test_a_store_keeps_its_type_predicate(turtle, file, tmp_path):
    text = ":a :job :Cook ; a :Person ; :r :b ; :s :b ."
    graph_of(turtle(text, type_predicates="job")).save(store := tmp_path / "a.fcakg")
    expected = turtle(text, type_predicates="job", exclude_roles="s")
    for options in [{}, {"type_predicates": "job"}]:
        assert whole(load_index(store, exclude_roles="s", **options)) == whole(expected)
    more = file("more.ttl", PREFIXES + ":b :job :Judge .")
    assert extents(load_index(store, more, type_predicates="job")) == {
        "Cook": ["a"],
        "Judge": ["b"],
    }
    with pytest.raises(InputError, match="#type> is a role in the store"):
        load_index(store, more)


def test_a_store_joins_other_sources_and_takes_filters(file):
    more = file("more.ttl", PREFIXES + ":b :r :c .")
    joined = load_index(VERSION_1, more, exclude_roles="age")
    assert edges(joined) == ["a r b", "a s b", "b r c", "b s c"]
    assert (len(joined.qualifiers), joined.labels.get(EX + "a")) == (1, "Änn")
    with pytest.raises(InputError, match="when it is saved"):
        load_index(VERSION_1, language="de")


REOPENED = """
    :m rdfs:subPropertyOf :p . :p rdfs:subPropertyOf :q . :e owl:equivalentProperty :m .
    :a :m :b, :c ; :p :c, :d ; :q :b ; :n 1 ; a :A, owl:NamedIndividual . :b :n 1.0 ; :k 01 .
    :A owl:equivalentClass :B ; rdfs:subClassOf [ owl:onProperty :k ; owl:someValuesFrom :C ] .
    :o a owl:Ontology ; :q :a . :d owl:sameAs :f . :p rdfs:range :D . :c skos:prefLabel "Cy" .
    :note a owl:AnnotationProperty .
"""


@pytest.mark.parametrize("saved", [{}, {"infer": "owl"}])
@pytest.mark.parametrize("joined", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"infer": "owl"},
        {"type_predicates": "m"},
        *({"exclude_roles": name} for name in ["m", "p", "n", "prefLabel", "rdf:type"]),
    ],
)
def test_a_store_gives_what_its_source_gives(file, tmp_path, saved, joined, options):
    def seen(graph):
        words, spellings = graph.vocabulary, graph.aliases.starting_with()
        return content(graph), list(graph.classes), words.equivalences, words.structural, spellings

    source = file("a.ttl", PREFIXES + REOPENED)
    more = [file("more.ttl", PREFIXES + ":f :m :g ; :note :h ; :n +1 ; a :B .")] * joined
    graph_of(load_index(source, **saved)).save(path := tmp_path / "a.fcakg")
    if saved and options.keys() - {"infer"}:
        with pytest.raises(InputError, match="holds what follows"):
            load_index(path, *more, **options)
    else:
        expected = load_index(source, *more, **saved | options)
        assert seen(load_index(path, *more, **options)) == seen(expected)


@pytest.mark.parametrize(
    "options", [{"exclude_roles": "r"}, {"exclude_roles": "rdfs:label"}, {"infer": "owl"}]
)
def test_a_store_of_version_1_refuses_what_it_cannot_give(options):
    with pytest.raises(InputError, match="when it is saved"):
        load_index(VERSION_1, **options)


def test_saving_never_replaces_a_file_of_another_kind(graph, file, tmp_path):
    with pytest.raises(OutputError, match="not a store"):
        graph_of(graph).save(path := file("source.ttl", "mine"))
    assert path.read_text() == "mine"
    with pytest.raises(OutputError, match="not compressed"):
        graph_of(graph).save(tmp_path / "a.fcakg.gz")


def test_damage_is_refused_unless_it_is_in_the_padding(graph, file):
    intact, chance, refused = VERSION_1.read_bytes(), random.Random(0), 0
    for _ in range(150):
        at = chance.randrange(len(intact))
        flipped = intact[:at] + bytes([intact[at] ^ 1 << chance.randrange(8)]) + intact[at + 1 :]
        try:
            damaged = file("a.fcakg", chance.choice([flipped, intact[:at]]))
            assert whole_1(load_index(damaged)) == whole_1(graph)
        except InputError:
            refused += 1
    assert refused > 100


def test_an_id_out_of_range_is_refused_though_its_checksum_fits(graph, tmp_path):
    graph.forward.targets[0] = -1
    graph_of(graph).save(path := tmp_path / "a.fcakg")
    unverified = load_index(path, verify=False)
    for use in (
        unverified.verify,
        lambda: load_index(path),
        lambda: graph_of(unverified).save(path),
    ):
        with pytest.raises(InputError, match="out of range"):
            use()


def test_text_that_is_not_utf_8_is_refused(graph, tmp_path):
    texts = replace(graph.labels.texts, text=graph.labels.texts.text[::-1])
    graph_of(replace(graph, labels=replace(graph.labels, texts=texts))).save(
        path := tmp_path / "a.fcakg"
    )
    with pytest.raises(InputError, match="damaged"):
        load_index(path)


def test_a_later_version_asks_for_an_upgrade(file):
    intact = VERSION_1.read_bytes()
    with pytest.raises(InputError, match="upgrade fcakg"):
        load_index(file("a.fcakg", intact[:8] + b"\x09" + intact[9:]))


def test_the_save_command(command, file, tmp_path):
    source, store = file("a.ttl", PREFIXES + SOURCE), tmp_path / "a.fcakg"
    done = command("save", source, "--to", store, "--exclude-role", "age", "--json")
    assert json.loads(done.stdout)["edges"] == len(edges(load_index(store))) == 2
    assert "owl:imports" in done.stderr
    refused = command("save", source, "--to", store, "--seed-entity", "Q1")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "need --endpoint" in refused.stderr


def test_notes_are_printed_by_the_load_that_made_them_and_kept(graph, command, tmp_path):
    graph_of(graph).save(tmp_path / "a.fcakg")
    assert command("save", tmp_path / "a.fcakg", VERSION_1, "--to", tmp_path / "b").stderr == ""
    assert graph.notes and load_index(tmp_path / "b").stored_notes == 2 * graph.notes


def test_no_export_replaces_a_source(command, tmp_path):
    source, text = tmp_path / "a.ttl", "<urn:a> <urn:r> <urn:b> ."
    source.write_text(text)
    (tmp_path / "link.ttl").symlink_to(source)
    for name, target in [("cluster", source), ("axioms", tmp_path / "link.ttl")]:
        done = command(name, source, "--owl", target)
        assert done.returncode == 1 and "give --owl another file" in done.stderr
    assert source.read_text() == text
