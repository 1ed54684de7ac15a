"""Vectors for words and phrases, from a GloVe or word2vec file or from a sentence model."""

import re
from pathlib import Path

from fcakg.core.files import FilePath, suffix
from fcakg.embeddings.sentences import SentenceModel
from fcakg.embeddings.vectors import Embedded, Embedder, Vectors, cosine, units
from fcakg.embeddings.words import WordVectors

__all__ = [
    "DEFAULT_MODEL",
    "Embedded",
    "Embedder",
    "SentenceModel",
    "Source",
    "Vectors",
    "WordVectors",
    "cosine",
    "load",
    "units",
]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

#: What every `embeddings=` argument takes.
Source = Embedder | FilePath


def load(source: Source = DEFAULT_MODEL, *, cache: bool = True) -> Embedder:
    """A file of word vectors, a folder with an ONNX sentence model, or that model's hub name.

    Only a hub name leads to a download, and only the first time.
    """
    if isinstance(source, Embedder):
        return source
    if isinstance(source, str) and _is_hub_name(source):
        return SentenceModel.from_hub(source, cache=cache)
    if Path(source).is_dir():
        return SentenceModel(source, cache=cache)
    return WordVectors(source, cache=cache)


def _is_hub_name(text: str) -> bool:
    """Whether this is `owner/model`, and cannot be a mistyped path."""
    return (
        re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", text) is not None
        and not Path(text).parent.exists()
        and suffix(text) not in {".txt", ".vec", ".bin", ".w2v", ".zip"}
    )
