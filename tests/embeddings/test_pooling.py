"""With a network whose token vectors are known: "a b" gives (1, 4) and (3, 0)."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from fcakg import InputError, embeddings
from fcakg.embeddings.cache import VectorCache

TABLE = np.array([[1, 1], [1, 4], [3, 0]], np.float32)
SETTINGS = "1_Pooling/config.json"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    tokenizers = pytest.importorskip("tokenizers")
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0, "a": 1, "b": 2}, "?"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    (tmp_path / "model.onnx").touch()
    session = SimpleNamespace(
        get_inputs=lambda: [SimpleNamespace(name="input_ids")],
        run=lambda _, inputs: [TABLE[inputs["input_ids"]]],
    )
    monkeypatch.setattr(embeddings.SentenceModel, "_session", session)

    def configured(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(json.dumps(content))
        return tmp_path

    return configured


def direction(*vector):
    return pytest.approx(np.array(vector) / np.linalg.norm(vector))


def embedded(folder):
    return embeddings.load(folder).embed("a b").vectors[0]


@pytest.mark.parametrize(
    ("mode", "flags", "vector"),
    [
        ("mean", [], (2, 2)),
        ("cls", ["cls_token"], (1, 4)),
        ("max", ["max_tokens"], (3, 4)),
        ("lasttoken", ["lasttoken"], (3, 0)),
        ("weightedmean", ["weightedmean_tokens"], (7, 4)),
        (["cls", "mean"], ["mean_tokens", "cls_token"], (1, 4, 2, 2)),
        (
            ["max", "mean_sqrt_len_tokens"],
            ["max_tokens", "mean_sqrt_len_tokens"],
            (3, 4, 8**0.5, 8**0.5),
        ),
    ],
)
def test_both_spellings(folder, mode, flags, vector):
    older = {"pooling_mode_max_tokens": False} | {f"pooling_mode_{flag}": True for flag in flags}
    for settings in ({"pooling_mode": mode}, older):
        assert embedded(folder({SETTINGS: settings})) == direction(*vector)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({SETTINGS: {"pooling_mode": "median"}}, "'median' is not among"),
        ({SETTINGS: {"pooling_mode_median": True}}, "is not among"),
        ({SETTINGS: []}, "not a usable sentence model"),
        ({"modules.json": [{"type": "models.Dense", "path": "2_Dense"}]}, "Dense layer"),
        ({"modules.json": [{"type": "models.Pooling", "path": "2_Pooling"}]}, "is missing"),
    ],
)
def test_what_cannot_be_followed_is_refused(folder, files, message):
    with pytest.raises(InputError, match=message):
        embedded(folder(files))


@pytest.mark.parametrize(
    ("settings", "vector"),
    [
        ({"pooling_mode": "mean"}, (0, 1)),
        ({"pooling_mode_cls_token": True}, (0, 1)),
        ({"pooling_mode": "cls"}, (1, 4)),
        ({"pooling_mode_max_tokens": True}, (3, 4)),
    ],
)
def test_a_cache_without_a_variant_is_used_only_if_its_pooling_was_right(folder, settings, vector):
    root = folder({SETTINGS: settings})
    sources = [root / name for name in ("tokenizer.json", "model.onnx", SETTINGS)]
    VectorCache(sources, True).add([("a b", np.array([0, 1], np.float32))])
    assert embedded(root) == direction(*vector)


@pytest.mark.parametrize("status", [404, 503])
def test_a_pooling_that_fails_to_download_is_not_taken_for_none(folder, monkeypatch, status):
    hub, root = pytest.importorskip("huggingface_hub"), folder({})

    def download(_, file):
        if file not in (SETTINGS, "modules.json"):
            return str(root / file)
        cause = OSError()
        cause.response = SimpleNamespace(status_code=status)
        raise hub.errors.LocalEntryNotFoundError("") from cause

    monkeypatch.setattr(hub, "hf_hub_download", download)
    if status == 404:
        assert embedded("some/model") == direction(2, 2)
    else:
        with pytest.raises(InputError, match="Hugging Face"):
            embedded("some/model")
