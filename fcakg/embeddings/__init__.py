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
    """Open a source of vectors. Only a hub name leads to a download, and only the first time.

    Args:
        source: A file of word vectors, a folder with an ONNX sentence model, or its hub name.
        cache: Whether to keep the vectors on disk between runs.

    Returns:
        `WordVectors` or a `SentenceModel`.

    >>> from pathlib import Path
    >>> from fcakg import embeddings
    >>> _ = Path("words.txt").write_text("hot 1 0\\ndog 0 2\\ndoor 3 3")
    >>> words = embeddings.load("words.txt")
    >>> words.dimensions
    2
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
