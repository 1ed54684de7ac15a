"""The stored form of a polysemy model."""

from pathlib import Path

import numpy as np
import pytest

from fcakg import hypernymy
from fcakg.hypernymy import polysemy

#: A model as each format version stores it, with its graph and vectors. Never write these again.
VERSION_1 = Path(__file__).parent / "version-1"
ARRAYS = {
    *("fcakg_polysemy", "sources", "probes", "probe_vectors", "weights", "coefficients", "bias"),
    *(f"{name}_{view}" for name in ("mean", "scale", "support") for view in range(4)),
}


def test_a_model_of_version_1_gives_the_scores_that_it_gave():
    model, isa = polysemy.load(VERSION_1 / "model.npz"), hypernymy.load(VERSION_1 / "pairs.tsv")
    scores = model.score(isa, ["w20", "w21", "w22", "w23", "h00", "new word"])
    assert scores == pytest.approx([0.03262, 0.90659, 0.08666, 0.96734, 0.54941, 0.88127], abs=1e-4)


def test_a_model_of_version_2_gives_the_scores_that_it_gave():
    model = polysemy.load(VERSION_1.with_name("version-2") / "model.npz")
    isa = hypernymy.load(VERSION_1.with_name("version-2") / "pairs.tsv")
    scores = model.score(isa, ["bass", "violin", "spring"])
    assert scores == pytest.approx([0.83968, 0.39889, 0.2133], abs=1e-4)


def test_a_model_is_saved_under_the_same_names(tmp_path):
    polysemy.load(VERSION_1 / "model.npz").save(tmp_path / "model.npz")
    with np.load(VERSION_1 / "model.npz") as old, np.load(tmp_path / "model.npz") as new:
        assert set(old) == set(new) == ARRAYS
        assert all(np.array_equal(old[name], new[name]) for name in ARRAYS - {"sources"})
