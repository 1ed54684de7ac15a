import numpy as np
import pytest

from fcakg import FcakgError, InputError, embeddings


@pytest.fixture(scope="module")
def model():
    try:
        return embeddings.load(cache=False)
    except FcakgError as error:
        pytest.skip(str(error))


def test_the_similarities_are_the_published_ones(model):
    # The example of the sentence-transformers README, for this model.
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    vectors = model.embed(texts).vectors
    assert vectors.shape == (3, 384)
    assert (vectors @ vectors[0]).tolist() == pytest.approx([1, 0.6660, 0.1046], abs=1e-3)


def test_unknown_words_are_reported(model):
    found = model.embed(["🦩", "a pink 🦩", " ", "word " * 2000])
    assert found.known.tolist() == [False, True, False, True]
    assert found.unknown_words == ("🦩",)


def test_cached_vectors_need_no_network_run(model, tmp_path, monkeypatch):
    monkeypatch.setenv("FCAKG_CACHE", str(tmp_path))
    first = embeddings.load().embed(["hot dog", "cat"]).vectors
    monkeypatch.delattr(embeddings.SentenceModel, "_run")
    assert np.array_equal(embeddings.load().embed(["cat", "hot_dog"]).vectors, first[::-1])


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"tokenizer\.json is missing"):
        embeddings.load(tmp_path)


def test_a_damaged_model_is_refused(tmp_path):
    pytest.importorskip("tokenizers")
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("{")
    with pytest.raises(InputError, match="not a usable sentence model"):
        embeddings.load(tmp_path)


def test_common_words_rank_first(model):
    ranks = model.ranks(["the", "house", "violin", "acromphalus"]).tolist()
    assert ranks == sorted(ranks)
