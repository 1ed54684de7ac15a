import gzip

import numpy as np
import pytest

from fcakg import InputError, embeddings
from fcakg.errors import OutputError

WORDS = {"hot": [1, 0], "dog": [0, 2], "Apple": [3, 3], "apple": [4, 0], "naïve": [-1, 0.5]}
GLOVE = "".join(f"{word} {x} {y}\n" for word, (x, y) in WORDS.items()).encode()


def binary(end):
    entries = (w.encode() + b" " + np.array(v, "<f4").tobytes() + end for w, v in WORDS.items())
    return b"5 2\n" + b"".join(entries)


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("FCAKG_CACHE", str(tmp_path / "cache"))

    def written(content, name="words.txt", **options):
        (tmp_path / name).write_bytes(content)
        return embeddings.load(tmp_path / name, **options)

    return written


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("glove.txt.gz", gzip.compress(GLOVE)),
        ("windows.txt", b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b" \r\n\r\n")),
        ("tabs.txt", GLOVE.replace(b" ", b"\t")),
        ("spaced.txt", GLOVE + b". . . 7 7\n"),
        ("word2vec.vec", b"5 2\n" + GLOVE),
        ("word2vec.bin", binary(b"\n")),
        ("gensim.bin.gz", gzip.compress(binary(b""))),
    ],
)
def test_every_format_gives_the_same_vectors(load, name, content):
    assert load(content, name).embed(WORDS).vectors.tolist() == list(WORDS.values())


def test_a_phrase_is_the_mean_of_its_known_words(load):
    found = load(GLOVE).embed(["hot dog", "Hot_DOG", "hot-dog!", "hot zork dog"])
    assert found.vectors.tolist() == [[0.5, 1]] * 4
    assert found.unknown_words == ("zork",)


def test_an_unknown_text_is_reported_and_not_zero(load):
    found = load(GLOVE).embed(["zork", "dog", ""])
    assert found.known.tolist() == [False, True, False]
    assert np.isnan(found.vectors[0]).all()
    assert found.note == "2 of 3 texts have no vector; unknown words: 1, such as 'zork'"
    assert load(GLOVE).embed([]).vectors.shape == (0, 2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "holds no word vectors"),
        ("a.txt", b"a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        ("a.txt", b"a 1 2\nb 0.1 0.2 0.3\n", "line 2"),
        ("a.txt", b"a 1 2\nb 1 nan\n", "line 2"),
        ("a.txt", b"9 2\na 1 2\n", "ends after 1 of its 9 words"),
        ("a.txt", binary(b"\n"), "must end in .bin"),
        ("a.bin", binary(b"")[:-3], "ends after 4 of its 5 words"),
        ("a.bin", GLOVE, "line 1: expected the number of words"),
    ],
)
def test_a_bad_file_is_refused_every_time(load, tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        load(content, name)
    with pytest.raises(InputError, match=message):
        embeddings.load(tmp_path / name)


def test_a_mistyped_path_is_not_taken_for_a_hub_name():
    with pytest.raises(InputError, match="no such file"):
        embeddings.load("vectors/glove.6B.50d.txt")


def test_a_file_is_parsed_once_until_it_changes(load, tmp_path, monkeypatch):
    load(GLOVE)
    assert load(b"dog 9 9 9\n").embed("dog").vectors.tolist() == [[9, 9, 9]]
    monkeypatch.delattr(embeddings.words, "_text_entries")
    assert embeddings.load(tmp_path / "words.txt").dimensions == 3


def test_it_works_without_a_place_for_the_cache(load, tmp_path):
    load(GLOVE, cache=False)
    assert not (tmp_path / "cache").exists()
    (tmp_path / "cache").write_text("in the way")
    assert load(GLOVE).embed("hot").vectors.tolist() == [[1, 0]]


def test_a_damaged_cache_is_named(load, tmp_path):
    load(GLOVE)
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(b"?" * 999)
    with pytest.raises(OutputError, match="delete the file"):
        embeddings.load(tmp_path / "words.txt")


def test_the_files_order_ranks_the_words(load):
    words = load(GLOVE + b"hot_dog 1 1\nape 1 1\n")
    assert words.ranks(["Dog", "Apple", "apple", "hot dog", "zork"]).tolist() == [2, 3, 4, 6, 8]
    assert words.starting_with("ap", 5) == ["apple", "ape"]
    assert words.count_starting_with("hot") == 2
    assert words.most_frequent(2).tolist() == [[1, 0], [0, 2]]


def test_batches_change_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(embeddings.vectors, "_TEXTS_AT_ONCE", 2)
    (tmp_path / "words.txt").write_text("hot 1 0\ndog 0 2\n")
    found = embeddings.load(tmp_path / "words.txt").embed(["hot", "a", "hot-dog", "hot", "b dog"])
    expected = [[1, 0], [np.nan, np.nan], [0.5, 1], [1, 0], [0, 2]]
    np.testing.assert_array_equal(found.vectors, expected)
    assert found.unknown_words == ("a", "b")
