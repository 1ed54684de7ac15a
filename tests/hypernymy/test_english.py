import sys
from types import SimpleNamespace

import numpy as np
import pytest

from fcakg import InputError
from fcakg.hypernymy import polysemy
from fcakg.hypernymy.polysemy import english
from tests.conftest import ROOT


def test_relatives_are_the_commonest_other_words_of_a_stem():
    counts = english.word_counts()
    assert counts.relatives("giraffe", "giraf", 1) == ["giraffes"]
    assert counts.relatives("qqqzx", "qqqzx", 2) == ["", ""]
    assert counts.zipf("the") > counts.zipf("giraffe") > counts.zipf("qqqzx")


def test_a_missing_model_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(english, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="spacy download en_core_web_lg"):
        english.SpacyVectors()


class Vocab:
    def from_disk(self, folder):
        return self

    def has_vector(self, word):
        return word in ("bass", "fish", "the")

    def get_vector(self, word):
        return np.array([len(word), ord(word[0])], np.float32)


def test_spacys_vectors_are_named_in_the_model(example, tmp_path, monkeypatch):
    (tmp_path / "model-3.8/vocab").mkdir(parents=True)
    (tmp_path / "model-3.8/vocab/vectors").touch()
    installed = SimpleNamespace(origin=tmp_path / "__init__.py")
    monkeypatch.setattr(english, "find_spec", lambda name: installed)
    monkeypatch.setitem(sys.modules, "spacy.vocab", SimpleNamespace(Vocab=Vocab))
    truth = polysemy.ground_truth(example, ROOT / "examples/hypernymy/polysemous.txt")
    polysemy.train(example, truth, "en_core_web_lg").save(tmp_path / "model.npz")
    [source] = polysemy.load(tmp_path / "model.npz").sources
    assert source.name == "en_core_web_lg"
    assert source.ranks(["the", "fish", "bass"]).tolist() == [1, 2, 3]
