"""Sentence models from Hugging Face, run by ONNX Runtime."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from fcakg.core.files import FilePath, read_text
from fcakg.core.parallel import thread_count
from fcakg.embeddings.cache import VectorCache
from fcakg.embeddings.pooling import MODULES, SETTINGS, Pooling
from fcakg.embeddings.vectors import Embedder, Vectors, units
from fcakg.errors import FcakgError, InputError, require

_TOKENIZER = "tokenizer.json"
_NETWORK = "onnx/model.onnx"
_MOST_TOKENS = 256
_BATCH_TOKENS = 1024


class SentenceModel(Embedder):
    """A text's vector is pooled from the network's token vectors, and scaled to length 1.

    Args:
        folder: It holds `tokenizer.json`, and `model.onnx` or `onnx/model.onnx`.
        cache: Whether to keep the vectors on disk between runs.
    """

    def __init__(self, folder: FilePath, *, cache: bool = True) -> None:
        root = Path(folder).absolute()
        self.name = str(root)
        self._network = root / (_NETWORK if (root / _NETWORK).exists() else "model.onnx")
        for needed in (root / _TOKENIZER, self._network):
            if not needed.is_file():
                raise InputError(f"not a sentence model: {needed.name} is missing", file=folder)
        with self._explained():
            description = read_text(root / _TOKENIZER)
            self._tokenizer = require("tokenizers", "embeddings").Tokenizer.from_str(description)
            vocabulary = json.loads(description)["model"]
            self._unknown = vocabulary.get("unk_id")
            if vocabulary.get("unk_token"):
                self._unknown = self._tokenizer.token_to_id(vocabulary["unk_token"])
            self._pooling = Pooling.of(root)
        self._tokenizer.no_padding()
        if self._tokenizer.truncation is None:
            self._tokenizer.enable_truncation(_MOST_TOKENS)
        sources = filter(Path.is_file, [root / _TOKENIZER, self._network, root / SETTINGS])
        self._cache = VectorCache(list(sources), cache, self._pooling.variant)
        self.dimensions = self._cache.dimensions() or self._run([[0]]).shape[1]

    @classmethod
    def from_hub(cls, name: str, *, cache: bool = True, download: bool = True) -> Self:
        """The model of this name, downloaded unless Hugging Face's cache already has it.

        Args:
            name: Its name on Hugging Face, as `owner/model`.
            cache: Whether to keep the vectors on disk between runs.
            download: False refuses a model that is not here yet.

        Returns:
            The model.

        >>> SentenceModel.from_hub("Xenova/all-MiniLM-L6-v2").dimensions  # doctest: +SKIP
        384
        """
        hub = require("huggingface_hub", "embeddings")
        paths = [hub.try_to_load_from_cache(name, file) for file in (_TOKENIZER, _NETWORK)]
        if not all(isinstance(path, str) for path in paths):
            if not download:
                raise InputError(f"{name} is not downloaded yet; name it as the embeddings")
            try:
                # These come first, so that a download that breaks off never passes as whole.
                for file in (SETTINGS, MODULES):
                    _download_if_there(hub, name, file)
                paths = [hub.hf_hub_download(name, file) for file in (_TOKENIZER, _NETWORK)]
            except Exception as error:  # The hub's errors have no common class.
                raise InputError(
                    f"{name!r} is no file or folder, and Hugging Face gave no {_TOKENIZER} and "
                    f"{_NETWORK} under that name ({type(error).__name__})"
                ) from error
        model = cls(Path(paths[0]).parent, cache=cache)
        model.name = name
        return model

    def _ranks(self, texts: list[str]) -> list[int]:
        """By the number of pieces, and then by the rarest of them."""
        size = self._tokenizer.get_vocab_size()
        encodings = self._tokenizer.encode_batch(texts, add_special_tokens=False)
        pieces = (
            [size if i == self._unknown else i for i in one.ids] or [size] for one in encodings
        )
        return [size * (len(ids) - 1) + max(ids) + 1 for ids in pieces]

    def _embed(self, texts: list[str]) -> tuple[dict[str, Vectors], set[str]]:
        tokens, unknown = self._tokens(texts)
        found = self._cache.get(tokens)
        new = dict(self._compute({text: ids for text, ids in tokens.items() if text not in found}))
        self._cache.add(new.items())
        return found | new, unknown

    def _tokens(self, texts: list[str]) -> tuple[dict[str, list[int]], set[str]]:
        """The token ids of the texts that have a known word, and the unknown words."""
        tokens, unknown = {}, set[str]()
        for text, encoding in zip(texts, self._tokenizer.encode_batch(texts), strict=True):
            ids = encoding.ids
            lacking = ids.count(self._unknown)
            if lacking:
                spans = zip(ids, encoding.offsets, strict=True)
                unknown.update(text[a:b] for token, (a, b) in spans if token == self._unknown)
            if lacking < encoding.special_tokens_mask.count(0):
                tokens[text] = ids
        return tokens, unknown

    def _compute(self, tokens: dict[str, list[int]]) -> Iterator[tuple[str, Vectors]]:
        """Texts of one length share a batch, so that no time goes into padding."""
        by_length = defaultdict(list)
        for text, ids in tokens.items():
            by_length[len(ids)].append(text)
        for length, texts in by_length.items():
            step = max(1, _BATCH_TOKENS // length)
            for start in range(0, len(texts), step):
                batch = texts[start : start + step]
                yield from zip(batch, self._run([tokens[text] for text in batch]), strict=True)

    def _run(self, tokens: list[list[int]]) -> Vectors:
        ids = np.array(tokens, np.int64)
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        with self._explained():
            inputs = {wanted.name: offered[wanted.name] for wanted in self._session.get_inputs()}
            output = self._session.run(None, inputs)[0]
        if output.ndim == 3:
            output = self._pooling(output)
        return units(np.asarray(output, np.float32))

    @cached_property
    def _session(self) -> Any:
        # ONNX Runtime reports to its maker unless it is told otherwise before it starts.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        runtime = require("onnxruntime", "embeddings")
        runtime.disable_telemetry_events()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = thread_count()
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        return runtime.InferenceSession(self._network, options, ["CPUExecutionProvider"])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Both libraries raise plain `Exception`s for a damaged model."""
        try:
            yield
        except FcakgError:
            raise
        except Exception as error:
            raise InputError(f"not a usable sentence model: {error}", file=self.name) from error


def _download_if_there(hub: Any, name: str, file: str) -> None:
    try:
        hub.hf_hub_download(name, file)
    except hub.errors.EntryNotFoundError as error:
        # The local kind means that the hub was not reached, unless a mirror said "not found".
        status = getattr(getattr(error.__cause__, "response", None), "status_code", None)
        if isinstance(error, hub.errors.LocalEntryNotFoundError) and status != 404:
            raise
